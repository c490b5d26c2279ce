package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// nearest is the right side of a join that is a correlated ORDER BY with LIMIT 1, as which an ASOF join arrives too.
// It is tied to the left side by equalities and one inequality, so one sort of both sides finds every match.
type nearest struct {
	// rows uses nothing of the left side. moved has those of its columns that did.
	rows  ir.Node
	moved ir.Substitution

	keys []sided
	time sided
	// order picks among the rows that meet those. If isByTime, it only breaks the ties of the nearest time.
	order    []ir.SortKey
	isByTime bool
	// checks fail for every row if they fail for the one that is picked.
	checks []*ir.Expr
}

// sided is a comparison of a value of a join's left side with one of its right.
type sided struct {
	name        string
	left, right *ir.Expr
}

// looksBack reports whether an inequality asks for right values below the left one.
func (s sided) looksBack() bool { return s.name[0] == '>' }

// takesEqual reports whether an inequality also holds for equal values.
func (s sided) takesEqual() bool { return s.name == "<=" || s.name == ">=" }

// findNearest returns nil for a right side of another form. It changes nothing.
func findNearest(left columnSet, limit *ir.Limit) *nearest {
	sort, isSorted := limit.Input.(*ir.Sort)
	if !isSorted || len(limit.Per) > 0 || !limit.Count.Equal(ir.BigIntLiteral(1)) {
		return nil
	}
	if offset, _ := knownCount(limit.Offset); limit.Offset.Kind != ir.Literal || offset != 0 {
		return nil
	}
	n := &nearest{moved: ir.Substitution{}}
	var conditions []*ir.Expr
	n.rows = n.detach(sort.Input, left, &conditions)
	if slices.ContainsFunc(ir.FreeColumns(n.rows), func(c *ir.Column) bool { return left[c] }) {
		return nil
	}
	for _, key := range sort.Keys {
		key.Expr = n.moved.Apply(key.Expr)
		if left.touches(key.Expr) {
			return nil
		}
		n.order = append(n.order, key)
	}
	if !n.classify(conjuncts(conditions), left, columnsOf(n.rows)) {
		return nil
	}
	return n
}

// detach returns rows without the conditions and the columns at their top that use the left side.
func (n *nearest) detach(rows ir.Node, left columnSet, conditions *[]*ir.Expr) ir.Node {
	switch rows := rows.(type) {
	case *ir.Filter:
		input := n.detach(rows.Input, left, conditions)
		tied, own := ir.Partition(applyAll(n.moved, rows.Conditions), left.touches)
		*conditions = append(*conditions, tied...)
		return filtered(input, own)
	case *ir.Project:
		project := &ir.Project{Input: n.detach(rows.Input, left, conditions)}
		for _, d := range rows.Columns {
			d.Expr = n.moved.Apply(d.Expr)
			if left.touches(d.Expr) {
				n.moved[d.Column] = d.Expr
			} else {
				project.Columns = append(project.Columns, d)
			}
		}
		return project
	case *ir.Series:
		input := n.detach(rows.Input, left, conditions)
		return &ir.Series{Input: input, Count: n.moved.Apply(rows.Count), Number: rows.Number}
	case *ir.Sort:
		return n.detach(rows.Input, left, conditions)
	}
	return rows
}

// classify gives each condition its part, and reports whether all have one.
func (n *nearest) classify(conditions []*ir.Expr, left, right columnSet) bool {
	var inequalities []sided
	for _, e := range conditions {
		if !right.touches(e) {
			n.checks = append(n.checks, e)
			continue
		}
		if !isEquality(e) && (!isComparison(e) || e.Name == "<>") {
			return false
		}
		s := sided{e.Name, e.Args[0], e.Args[1]}
		if right.touches(s.left) {
			s.left, s.right = s.right, s.left
			if !isEquality(e) {
				s.name = comparisons[e.Name].swapped
			}
		}
		switch {
		case right.touches(s.left) || left.touches(s.right) || s.left.Type.Rep() != s.right.Type.Rep():
			return false
		case isEquality(e):
			n.keys = append(n.keys, s)
		default:
			inequalities = append(inequalities, s)
		}
	}
	first, own := n.order[0], definitionsIn(n.rows)
	isOfFirstKey := func(s sided) bool { return own.Apply(sqlfunc.SortKey(s.right)).Equal(own.Apply(first.Expr)) }
	i := slices.IndexFunc(inequalities, func(s sided) bool { return isOfFirstKey(s) && s.looksBack() == first.Descending })
	if i >= 0 {
		n.time, n.isByTime, n.order = inequalities[i], true, n.order[1:]
		for _, s := range slices.Delete(inequalities, i, i+1) {
			if !isOfFirstKey(s) || s.looksBack() == first.Descending {
				return false
			}
			n.checks = append(n.checks, sqlfunc.Must(s.name, s.left, s.right)) // how far to look
		}
		return true
	}
	if len(inequalities) == 1 {
		n.time = inequalities[0]
	}
	return len(inequalities) == 1
}

// definitionsIn returns the values of the columns that the topmost projection adds, if there is one.
func definitionsIn(n ir.Node) ir.Substitution {
	if project, ok := n.(*ir.Project); ok {
		return ir.SubstitutionOf(project.Columns)
	}
	return nil
}

// join replaces one whose right side is n. What it returns has that one's very columns.
func (n *nearest) join(plan *ir.Plan, join *ir.Join, right []*ir.Column) ir.Node {
	leftRows, inLeft := plan.Clone(join.Left, nil)
	rightRows, inRight := plan.Clone(n.matchable(), nil)
	both := plan.NewPairedUnion(leftRows, rightRows)
	isRight := both.Add(ir.BooleanLiteral(false), ir.BooleanLiteral(true))
	over := ir.Over{End: ir.Bound{Kind: ir.CurrentRow}}
	for _, key := range n.keys {
		over.Partition = append(over.Partition, both.Add(inLeft.Apply(key.left), inRight.Apply(key.right)))
	}
	// A left row with no time comes first, where it has no match.
	time := both.Add(sqlfunc.SortKey(inLeft.Apply(n.time.left)), sqlfunc.SortKey(inRight.Apply(n.time.right)))
	over.Order = []ir.SortKey{
		{Expr: time, Descending: !n.time.looksBack(), NullsFirst: true},
		{Expr: isRight, Descending: n.time.takesEqual()}, // so that a left row sees the right ones of its own time only then
	}
	order := slices.Clone(n.order)
	for i, key := range order {
		order[i].Expr = inRight.Apply(key.Expr)
	}
	picker, picking := sqlfunc.LastWhere, isRight
	if n.isByTime {
		for _, key := range order { // backwards, since the last row is taken
			over.Order = append(over.Order, ir.SortKey{Expr: both.Add(nil, key.Expr), Descending: !key.Descending, NullsFirst: !key.NullsFirst})
		}
	} else {
		rank := sqlfunc.MustWindow(ir.Over{Order: order}, "row_number")
		both.Branches[1].Input = plan.Windowed(rightRows, &rank)
		picker, picking = sqlfunc.WhereLeast, both.Add(ir.NullLiteral(rank.Type), rank)
	}
	window := &ir.Window{Input: both.Union}
	picked := func(e *ir.Expr) *ir.Expr {
		d := plan.Define(sqlfunc.MustWindow(over, picker, picking, e))
		window.Calls = append(window.Calls, d)
		return d.Column.Ref()
	}

	columns := &ir.Project{Input: filtered(window, []*ir.Expr{sqlfunc.Must("not", isRight)})}
	for _, c := range ir.ColumnsOf(join.Left) {
		columns.Columns = append(columns.Columns, ir.Definition{Column: c, Expr: both.Add(inLeft[c], nil)})
	}
	values := ir.Substitution{}
	for _, c := range ir.ColumnsOf(n.rows) {
		values[c] = picked(both.Add(nil, inRight[c]))
		if !c.Nullable {
			values[c] = sqlfunc.Must("coalesce", values[c], ir.ZeroLiteral(c.Type))
		}
	}
	valueOf := func(e *ir.Expr) *ir.Expr { return values.Apply(n.moved.Apply(e)) }
	matches := []*ir.Expr{isKnown(picked(isRight))}
	for _, e := range slices.Concat(n.checks, join.Conditions) {
		matches = append(matches, valueOf(e))
	}
	return joinOfOneMatch(join, columns, matches, right, valueOf)
}

// matchable leaves out the right rows with a NULL that matches nothing.
func (n *nearest) matchable() ir.Node {
	known := []*ir.Expr{isKnown(n.time.right)}
	for _, key := range n.keys {
		if key.name == "=" {
			known = append(known, isKnown(key.right))
		}
	}
	return filtered(n.rows, known)
}

// joinOfOneMatch finishes a join, given its left rows each with their only candidate. Each of matches guards the later ones.
func joinOfOneMatch(join *ir.Join, rows ir.Node, matches []*ir.Expr, right []*ir.Column, valueOf func(*ir.Expr) *ir.Expr) ir.Node {
	isMatched := matches[0]
	for _, e := range matches[1:] {
		isMatched = sqlfunc.Must("case", isMatched, sqlfunc.Must("coalesce", e, ir.BooleanLiteral(false)), ir.BooleanLiteral(false))
	}
	project := &ir.Project{Input: rows}
	switch join.Kind {
	case ir.Inner:
		project.Input = filtered(rows, []*ir.Expr{isMatched})
		for _, c := range right {
			project.Columns = append(project.Columns, ir.Definition{Column: c, Expr: valueOf(c.Ref())})
		}
	case ir.Left:
		for _, d := range join.PaddedRight {
			project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: onlyIf(isMatched, valueOf(d.Expr))})
		}
	case ir.Semi:
		return filtered(rows, []*ir.Expr{isMatched})
	case ir.Anti:
		return filtered(rows, []*ir.Expr{sqlfunc.Must("not", isMatched)})
	default:
		project.Columns = []ir.Definition{{Column: join.Mark, Expr: isMatched}}
	}
	return project
}

// scalarOfNearest spares a scalar subquery the grouping that checks for a second row, by making it a left join. It returns nil for any other.
func scalarOfNearest(plan *ir.Plan, left ir.Node, summary *ir.Aggregate) ir.Node {
	below := summary.Input
	for project, ok := below.(*ir.Project); ok; project, ok = below.(*ir.Project) {
		below = project.Input
	}
	limit, ok := below.(*ir.Limit)
	if !ok || findNearest(columnsOf(left), limit) == nil {
		return nil
	}
	join, project := &ir.Join{Kind: ir.Left, Left: left, Right: summary.Input}, &ir.Project{}
	for _, d := range summary.Aggregates {
		var value *ir.Expr
		switch call := d.Expr; {
		case call.Name == "count" && len(call.Args) == 0:
			value = ir.BigIntLiteral(1)
		case call.Name == "max", call.Name == "arg_max" && call.Args[1].Equal(sqlfunc.SortKey(call.Args[0])):
			value = call.Args[0]
		default:
			return nil
		}
		padded := plan.Define(value)
		padded.Column.Nullable = true
		join.PaddedRight = append(join.PaddedRight, padded)
		project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: orEmpty(d.Expr, padded.Column.Ref())})
	}
	project.Input = decorrelateJoin(plan, join)
	return project
}
