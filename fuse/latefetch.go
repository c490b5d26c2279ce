package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// These decide where a second scan pays. It reads a row group for each row that it fetches.
const (
	usualGroupRows = 120_000
	mostFetched    = 1024
)

// fetchLate leaves out of a scan the columns that only a few of its rows come to need: those that a top-k keeps, or
// that a look-up finds. A second scan gets those columns, in a join on the row's number in its table. That is valid
// because the number is unique, and the same in both scans. The runtime reads only the rows whose numbers the join has.
func fetchLate(u *unit) {
	f := &lateFetcher{plan: u.plan, estimates: newEstimator(u.plan)}
	rewriteNodes(f.topK)(u)
	f.lookUp()
}

type lateFetcher struct {
	plan      *ir.Plan
	estimates *estimator
}

func (f *lateFetcher) topK(_ *ir.Plan, n ir.Node) ir.Node {
	limit, ok := n.(*ir.Limit)
	if !ok || len(limit.Per) > 0 {
		return n
	}
	sort, ok := limit.Input.(*ir.Sort)
	if !ok {
		return n
	}
	count := 1.0 // a parameter is taken to be small
	if limit.Count.Kind == ir.Literal {
		count = float64(limit.Count.Value.Int())
	}
	if limit.Count.Kind == ir.Literal && limit.Count.Value.Null || count > mostFetched {
		return n
	}
	var best *deferral
	eachDeferral([]*ir.Node{&limit.Input}, &sort.Input, func(d *deferral) {
		if d.pays(count) && (best == nil || d.saving() > best.saving()) {
			best = d
		}
	})
	if best == nil {
		return n
	}
	return f.apply(best, &n, false)
}

// lookUp is for a query that only shows the few rows that a condition finds. If the estimate is wrong, all
// that it finds are joined and sorted, which costs little beside handing them to the caller.
func (f *lateFetcher) lookUp() {
	place := &f.plan.Root
	for {
		switch n := (*place).(type) {
		case *ir.Project, *ir.Sort:
			place = n.Inputs()[0]
			continue
		case *ir.Limit:
			if _, isTopK := n.Input.(*ir.Sort); !isTopK {
				place = &n.Input
				continue
			}
		case *ir.Filter:
			scan, ok := n.Input.(*ir.Scan)
			d := newDeferral([]*ir.Node{place}, &n.Input)
			if ok && scan.Rows > 0 && d.pays(4*f.found(n, scan)) {
				*place = f.apply(d, place, true)
			}
		}
		return
	}
}

// found estimates the rows that a filter leaves, by the one condition that names the fewest values.
func (f *lateFetcher) found(n *ir.Filter, scan *ir.Scan) float64 {
	rows := float64(scan.Rows)
	for _, condition := range n.Conditions {
		switch {
		case listed(condition) == nil:
		case isLongKey(condition):
			return 1
		default:
			rows = min(rows, float64(scan.Rows)*f.estimates.fraction(condition))
		}
	}
	return rows
}

// isLongKey reports whether a condition asks for one long string, of a column that is not known to have few.
func isLongKey(condition *ir.Expr) bool {
	const leastLength = 16
	return condition.IsCall("=") && len(condition.Args[1].Value.Str) >= leastLength && listed(condition).Statistics.Distinct == 0
}

// deferral is what can wait of one scan, until its rows have passed some operators.
type deferral struct {
	place *ir.Node
	// scan is nil if place holds something else.
	scan *ir.Scan
	// early has the columns that those operators use.
	early columnSet
	// projects are among them, the highest first. Their other columns can wait too.
	projects []*ir.Project
	joined   bool
}

// eachDeferral visits the scans whose columns pass unchanged through the operators at and below place.
func eachDeferral(above []*ir.Node, place *ir.Node, visit func(*deferral)) {
	const deepest = 64
	if len(above) > deepest {
		return
	}
	var inputs []*ir.Node
	switch n := (*place).(type) {
	case *ir.Scan:
		visit(newDeferral(above, place))
	case *ir.Filter, *ir.Project:
		inputs = n.Inputs()
	case *ir.Join:
		if n.Kind == ir.Inner {
			inputs = n.Inputs()
		} else if n.Kind != ir.Full {
			inputs = n.Inputs()[:1]
		}
	}
	for _, input := range inputs {
		eachDeferral(append(slices.Clip(above), place), input, visit)
	}
}

func newDeferral(above []*ir.Node, place *ir.Node) *deferral {
	d := &deferral{place: place, early: columnSet{}}
	d.scan, _ = (*place).(*ir.Scan)
	for _, operator := range above {
		project, isProject := (*operator).(*ir.Project)
		if !isProject {
			_, isJoin := (*operator).(*ir.Join)
			d.joined = d.joined || isJoin
			for _, e := range (*operator).Exprs() {
				d.early.add(*e)
			}
			continue
		}
		d.projects = append(d.projects, project)
		for _, definition := range project.Columns {
			if d.early[definition.Column] || mentionsPosition(definition.Expr) {
				d.early[definition.Column] = true
				d.early.add(definition.Expr)
			}
		}
	}
	return d
}

// widths estimates the bytes of a row that are read early, and those that can wait.
func (d *deferral) widths() (early, late float64) {
	for _, c := range d.scan.Columns {
		width := 8.0
		if c.Type.Rep() == ir.Str {
			width = 32
		}
		if d.early[c] {
			early += width
		} else {
			late += width
		}
	}
	return early, late
}

// pays reports whether to fetch so many rows late. A table of unknown size is taken to be large, unless it is joined.
func (d *deferral) pays(fetched float64) bool {
	early, late := d.widths()
	if late < max(early, 32) {
		return false
	}
	if d.scan.Rows == 0 {
		return !d.joined
	}
	return float64(d.scan.Rows) >= max(fetched, 2)*usualGroupRows
}

func (d *deferral) saving() float64 {
	_, late := d.widths()
	return late * float64(d.scan.Rows)
}

// apply returns the rows of top with their late columns, in top's order or else in the table's.
func (f *lateFetcher) apply(d *deferral, top *ir.Node, inTableOrder bool) ir.Node {
	early, late := &ir.Scan{Table: d.scan.Table, Rows: d.scan.Rows, Hints: d.scan.Hints}, &ir.Scan{Table: d.scan.Table, Rows: d.scan.Rows}
	for _, c := range d.scan.Columns {
		if d.early[c] {
			early.Columns = append(early.Columns, c)
		} else {
			late.Columns = append(late.Columns, c)
		}
	}
	found, foundNumber := numbered(f.plan, early)
	fetched, fetchedNumber := numbered(f.plan, late)
	*d.place = found

	few, order := *top, foundNumber
	if !inTableOrder {
		rank := f.plan.Define(sqlfunc.Must("row_position"))
		few = &ir.Project{Input: few, Columns: []ir.Definition{rank}}
		order = rank.Column.Ref()
	}
	var rows ir.Node = &ir.Join{Kind: ir.Inner, Left: fetched, Right: few, Keys: []ir.JoinKey{{Left: fetchedNumber, Right: foundNumber}}}
	for _, project := range slices.Backward(d.projects) {
		waiting := slices.DeleteFunc(slices.Clone(project.Columns), func(c ir.Definition) bool { return d.early[c.Column] })
		project.Columns = slices.DeleteFunc(project.Columns, func(c ir.Definition) bool { return !d.early[c.Column] })
		rows = &ir.Project{Input: rows, Columns: waiting}
	}
	return &ir.Sort{Input: rows, Keys: []ir.SortKey{{Expr: order}}}
}

// numbered gives a scan's rows their numbers in the table, in the form that ir.Value.IsRowNumber knows.
func numbered(plan *ir.Plan, scan *ir.Scan) (rows ir.Node, number *ir.Expr) {
	d := plan.Define(sqlfunc.Must("%", sqlfunc.Must("row_position"), ir.BigIntLiteral(ir.PositionsPerPipeline)))
	return &ir.Project{Input: scan, Columns: []ir.Definition{d}}, d.Column.Ref()
}
