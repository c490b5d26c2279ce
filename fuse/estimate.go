package fuse

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// unknownRows stands for the size of a table that has no statistics.
const unknownRows = 1e6

// unknownSeries stands for the length of a series that is not a constant.
const unknownSeries = 100

// estimator guesses how many rows operators give, taking values to be uniform and independent.
type estimator struct {
	plan    *ir.Plan
	known   map[ir.Node]float64
	copied  map[*ir.Column]*ir.Expr // the definitions that are plain copies
	makers  map[*ir.Column]ir.Node
	domains map[*ir.Column]*[]*ir.Column // scanned columns, and all that the query equates them with
	filters map[ir.Node]*ir.Filter       // by their inputs
}

// newEstimator knows the plan, and any trees that are not attached to it yet.
func newEstimator(plan *ir.Plan, detached ...ir.Node) *estimator {
	e := &estimator{
		plan:    plan,
		known:   map[ir.Node]float64{},
		copied:  map[*ir.Column]*ir.Expr{},
		makers:  map[*ir.Column]ir.Node{},
		domains: map[*ir.Column]*[]*ir.Column{},
		filters: map[ir.Node]*ir.Filter{},
	}
	var equalities []*ir.Expr
	visit := func(n ir.Node) {
		e.noteColumns(n)
		for _, place := range n.Exprs() {
			if isEquality(*place) {
				equalities = append(equalities, *place)
			}
		}
		if join, ok := n.(*ir.Join); ok {
			equalities = append(equalities, keyConditions(join)...)
		}
	}
	plan.Walk(visit)
	for _, n := range detached {
		(&ir.Plan{Root: n}).Walk(visit)
	}
	for _, equality := range equalities {
		a, b := e.domains[e.origin(equality.Args[0])], e.domains[e.origin(equality.Args[1])]
		if a != nil && b != nil && a != b {
			*a = append(*a, *b...)
			for _, c := range *b {
				e.domains[c] = a
			}
		}
	}
	return e
}

// estimatorOf knows only one tree.
func estimatorOf(plan *ir.Plan, n ir.Node) *estimator {
	return newEstimator(&ir.Plan{Root: n, Context: plan.Context})
}

func (e *estimator) noteColumns(n ir.Node) {
	for _, c := range n.Defines() {
		e.makers[*c] = n
	}
	var definitions []ir.Definition
	switch n := n.(type) {
	case *ir.Scan:
		for _, c := range n.Columns {
			e.domains[c] = &[]*ir.Column{c}
		}
	case *ir.Filter:
		e.filters[n.Input] = n
	case *ir.Project:
		definitions = n.Columns
	case *ir.Aggregate:
		definitions = n.Keys
	case *ir.Reference:
		definitions = n.Columns
	case *ir.Join:
		definitions = slices.Concat(n.PaddedLeft, n.PaddedRight)
	case *ir.Union: // whose first branch stands for all
		for i, c := range n.Columns {
			if value := n.Branches[0].Values[i]; !isRowless(value) {
				definitions = append(definitions, ir.Definition{Column: c, Expr: value})
			}
		}
	}
	for _, d := range definitions {
		e.copied[d.Column] = d.Expr
	}
}

// origin returns the scanned column that x copies, or nil.
func (e *estimator) origin(x *ir.Expr) *ir.Column {
	switch {
	case x.IsCall("cast"):
		return e.origin(x.Args[0])
	case x.Kind != ir.ColumnRef:
		return nil
	case e.domains[x.Column] != nil:
		return x.Column
	case e.copied[x.Column] != nil:
		return e.origin(e.copied[x.Column])
	}
	return nil
}

// tableRows is the size of a scanned column's table.
func (e *estimator) tableRows(c *ir.Column) float64 { return e.rows(e.makers[c]) }

// domain is how many values x and its equals are drawn from. A footer bounds a column's distinct
// values only by its range and its rows, so where that says nothing, the smallest such table is
// taken to hold the key that the others refer to.
func (e *estimator) domain(x *ir.Expr) float64 {
	c := e.origin(x)
	if c == nil {
		return e.computedDomain(x)
	}
	counted, key := 1.0, math.Inf(1)
	for _, member := range *e.domains[c] {
		if distinct := float64(member.Statistics.Distinct); 0 < distinct && distinct < 0.9*e.tableRows(member) {
			counted = max(counted, distinct)
		} else {
			key = min(key, e.tableRows(member))
		}
	}
	if math.IsInf(key, 1) {
		return counted
	}
	return max(counted, key)
}

func (e *estimator) computedDomain(x *ir.Expr) float64 {
	switch {
	case x.Type.Kind == ir.Boolean:
		return 2
	case x.Kind == ir.ColumnRef && e.copied[x.Column] != nil:
		return e.domain(e.copied[x.Column])
	case x.Kind == ir.ColumnRef && e.makers[x.Column] != nil:
		if union, ok := e.makers[x.Column].(*ir.Union); ok {
			return float64(len(union.Branches))
		}
		return e.rows(e.makers[x.Column])
	}
	most := 1.0
	for _, arg := range x.Args {
		most = max(most, e.domain(arg))
	}
	switch {
	case x.IsCall("date_part"):
		return min(most, 30)
	case x.IsCall("hash_bucket"):
		return float64(x.Args[1].Value.Int())
	case x.IsCall("magnitude"): // values spread over a few powers of two
		return min(most, math.Ldexp(8, int(x.Args[2].Value.Int())))
	case x.IsCall(">>") && x.Args[0].IsCall("stable_hash"):
		return min(most, sqlfunc.SketchRegisters)
	}
	return most
}

// groups is how many distinct values of the keys n has. Those of one table have no more than its rows.
func (e *estimator) groups(n ir.Node, keys []*ir.Expr) float64 {
	product := 1.0
	for len(keys) > 0 {
		var own []*ir.Expr
		scan := e.makers[e.origin(keys[0])]
		own, keys = ir.Partition(keys, func(key *ir.Expr) bool { return e.makers[e.origin(key)] == scan })
		values := 1.0
		for _, key := range own {
			values *= e.filteredDomain(key)
		}
		if scan != nil {
			values = min(values, e.rows(scan))
		}
		product *= values
	}
	return min(product, e.rows(n))
}

// filteredDomain is how many values of x are left by the conditions on its column alone.
func (e *estimator) filteredDomain(x *ir.Expr) float64 {
	c := e.origin(x)
	filter := e.filters[e.makers[c]]
	if filter == nil {
		return e.domain(x)
	}
	own, _ := ir.Partition(filter.Conditions, columnSet{c: true}.owns)
	return max(e.domain(x)*e.selectivity(own...), 1)
}

func (e *estimator) rows(n ir.Node) float64 {
	e.plan.StopIfCancelled()
	rows, ok := e.known[n]
	if !ok {
		rows = min(max(e.estimate(n), 1), 1e30)
		e.known[n] = rows
	}
	return rows
}

func (e *estimator) estimate(n ir.Node) (rows float64) {
	switch n := n.(type) {
	case *ir.Scan:
		if n.Rows == 0 {
			return unknownRows
		}
		return float64(n.Rows)
	case *ir.Reference:
		return e.rows(n.Shared.Input)
	case *ir.Recursion:
		return turns * e.rows(n.Base.Input)
	case *ir.Working:
		return workingRows
	case *ir.Series:
		if n.Count.Kind == ir.Literal {
			return e.rows(n.Input) * float64(n.Count.Value.Int())
		}
		return e.rows(n.Input) * unknownSeries
	case *ir.Filter:
		return e.rows(n.Input) * e.selectivity(n.Conditions...)
	case *ir.Aggregate:
		return e.groups(n.Input, exprsOf(n.Keys))
	case *ir.Limit:
		if n.Count.Kind == ir.Literal && !n.Count.Value.Null {
			return min(e.rows(n.Input), float64(n.Count.Value.Int())*e.groups(n.Input, n.Per))
		}
	case *ir.Join:
		return e.joined(n)
	}
	for _, input := range n.Inputs() {
		rows += e.rows(*input)
	}
	return rows
}

// pairs is how many pairs of rows a join matches.
func (e *estimator) pairs(n *ir.Join) float64 {
	g := newJoinGraph(e, &ir.Join{Left: n.Left, Right: n.Right, Conditions: slices.Concat(keyConditions(n), n.Conditions)})
	return g.rows(g.all())
}

func (e *estimator) joined(n *ir.Join) float64 {
	left := e.rows(n.Left)
	switch n.Kind {
	case ir.Inner:
		return e.pairs(n)
	case ir.Left:
		return max(left, e.pairs(n))
	case ir.Full:
		return max(left, e.rows(n.Right), e.pairs(n))
	case ir.Semi:
		return min(left, e.pairs(n))
	case ir.Anti:
		return max(left/4, left-e.pairs(n))
	}
	return left
}
