package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// decorrelate rewrites every join whose right side uses the left's columns, innermost first.
// Filters and projections at the top of that side move into the join. Whatever remains is computed
// once for all the distinct values that the left has, and joined back on them, after Neumann and
// Kemper's "Unnesting Arbitrary Queries".
func decorrelate(u *unit) {
	rewriteNodes(func(plan *ir.Plan, n ir.Node) ir.Node {
		if join, ok := n.(*ir.Join); ok {
			return decorrelateJoin(plan, join)
		}
		return n
	})(u)
	u.correlated = false
}

// decorrelateJoin returns what stands for one join, in which the right side uses no column of the left.
func decorrelateJoin(plan *ir.Plan, join *ir.Join) ir.Node {
	used := ir.FreeColumns(join.Right)
	for _, padded := range join.PaddedRight { // into which a projection may have moved
		padded.Expr.Walk(func(e *ir.Expr) {
			if e.Kind == ir.ColumnRef {
				used = append(used, e.Column)
			}
		})
	}
	d := &domain{plan: plan, join: join, outer: setOf(used).among(join.Left)}
	if _, isAlone := join.Right.(*ir.OneRow); isAlone && join.Kind == ir.Inner {
		return filtered(join.Left, join.Conditions)
	}
	if len(d.outer) == 0 {
		return join
	}
	switch right := join.Right.(type) {
	case *ir.Filter:
		join.Right = right.Input
		join.Conditions = slices.Concat(right.Conditions, join.Conditions)
		return decorrelateJoin(plan, join)
	case *ir.Sort:
		join.Right = right.Input
		return decorrelateJoin(plan, join)
	case *ir.Project:
		if slices.ContainsFunc(exprsOf(right.Columns), mentionsPosition) { // which would become the left side's
			break
		}
		ir.SubstitutionOf(right.Columns).ApplyTo(join)
		join.Right = right.Input
		if join.Kind == ir.Inner {
			return &ir.Project{Input: decorrelateJoin(plan, join), Columns: right.Columns}
		}
		return decorrelateJoin(plan, join)
	case *ir.Series:
		if join.Kind == ir.Inner {
			right.Input = decorrelateJoin(plan, &ir.Join{Left: join.Left, Right: right.Input})
			return filtered(right, join.Conditions)
		}
		isUnconditional := !slices.ContainsFunc(join.Conditions, func(e *ir.Expr) bool { return !e.Equal(ir.BooleanLiteral(true)) })
		if join.Kind == ir.Left && isUnconditional && isOneRow(right.Input) {
			return paddedSeries(plan, join, right)
		}
	case *ir.Limit:
		if found := findNearest(columnsOf(join.Left), right); found != nil {
			return found.join(plan, join, ir.ColumnsOf(right))
		}
	case *ir.Aggregate:
		if len(right.Keys) == 0 && join.Kind == ir.Inner {
			if rows := scalarOfNearest(plan, join.Left, right); rows != nil {
				return filtered(rows, join.Conditions)
			}
			keys := d.group(right)
			return filtered(d.padEmptyGroups(join.Left, nil, right, keys), join.Conditions)
		}
	}
	right, values := d.extend(join.Right)
	join.Right = right
	join.Conditions = append(d.agree(nil, values), join.Conditions...)
	for i, padded := range join.PaddedRight {
		join.PaddedRight[i].Expr = values.Apply(padded.Expr)
	}
	return join
}

func isOneRow(n ir.Node) bool {
	if project, ok := n.(*ir.Project); ok {
		return isOneRow(project.Input)
	}
	_, is := n.(*ir.OneRow)
	return is
}

// paddedSeries is a left join with all of a series: one that is empty has one turn, for the NULLs.
func paddedSeries(plan *ir.Plan, join *ir.Join, series *ir.Series) ir.Node {
	isFound := sqlfunc.Must("<", series.Number.Ref(), series.Count)
	series.Input = decorrelateJoin(plan, &ir.Join{Left: join.Left, Right: series.Input})
	series.Count = sqlfunc.Must("greatest", series.Count, ir.BigIntLiteral(1))
	padded := &ir.Project{Input: series}
	for _, d := range join.PaddedRight {
		padded.Columns = append(padded.Columns, ir.Definition{Column: d.Column, Expr: onlyIf(isFound, d.Expr)})
	}
	return padded
}

// domain is the distinct values of the columns that a join's right side takes from its left.
type domain struct {
	plan  *ir.Plan
	join  *ir.Join
	outer []*ir.Column

	distinct ir.Reuse
	keys     []ir.Definition // of distinct
	// recursions has the IDs of those that have been extended.
	recursions []int
}

func (d *domain) isUsedBy(n ir.Node) bool {
	return d.readsExtendedRecursion(n) || slices.ContainsFunc(ir.FreeColumns(n), func(c *ir.Column) bool { return slices.Contains(d.outer, c) })
}

// rows returns the domain as a relation, and which of its columns stands for each outer one.
func (d *domain) rows() (ir.Node, ir.Substitution) {
	if d.distinct == nil {
		var left ir.Reuse
		d.join.Left, left = shareInPlace(d.plan, d.join.Left, false)
		input, copies := left()
		for _, c := range d.outer {
			d.keys = append(d.keys, d.plan.Define(copies[c]))
		}
		distinct := &ir.Aggregate{Input: input, Keys: slices.Clone(d.keys)}
		d.distinct = d.plan.Share(distinct, ir.ColumnsOf(distinct), false)
	}
	use, copies := d.distinct()
	values := ir.Substitution{}
	for i, c := range d.outer {
		values[c] = copies[d.keys[i].Column]
	}
	return use, values
}

// agree returns the conditions that two rows are for the same outer values.
func (d *domain) agree(a, b ir.Substitution) (conditions []*ir.Expr) {
	for _, c := range d.outer {
		conditions = append(conditions, same(a.Apply(c.Ref()), b[c]))
	}
	return conditions
}

// extend returns the rows that n has for each of the domain's values, and maybe for others, each
// with those values as columns.
func (d *domain) extend(n ir.Node) (_ ir.Node, values ir.Substitution) {
	if !d.isUsedBy(n) {
		rows, values := d.rows()
		return &ir.Join{Left: n, Right: rows}, values
	}
	switch n := n.(type) {
	case *ir.Join:
		return d.extendJoin(n)
	case *ir.Union:
		return n, d.extendUnion(n)
	case *ir.Recursion:
		return n, d.extendRecursion(n)
	case *ir.Working:
		return n, d.extendWorking(n)
	case *ir.Aggregate:
		keyless := len(n.Keys) == 0
		values = d.group(n)
		if !keyless {
			return n, values
		}
		rows, all := d.rows()
		return d.padEmptyGroups(rows, all, n, values), all
	case *ir.Filter:
		values = d.equate(n)
	}
	if input := n.Inputs()[0]; values == nil {
		*input, values = d.extend(*input)
	}
	outer := applyAll(values, references(d.outer))
	switch n := n.(type) {
	case *ir.Limit:
		n.Per = append(n.Per, outer...)
	case *ir.Window:
		for i, call := range n.Calls {
			f, over := call.Expr.Window()
			over.Partition = append(over.Partition, outer...)
			n.Calls[i].Expr = over.Call(f)
		}
	}
	values.ApplyTo(n)
	return n, values
}

// equate spares a filter the domain if it sets every outer column equal to a value of its input.
// It declines when the left side is so small that joining with the domain saves much of the work.
func (d *domain) equate(n *ir.Filter) ir.Substitution {
	if d.isUsedBy(n.Input) {
		return nil
	}
	own, project := columnsOf(n.Input), &ir.Project{Input: n.Input}
	values := ir.Substitution{}
	for _, c := range d.outer {
		inner := equalOf(c, n.Conditions, own)
		if inner == nil {
			return nil
		}
		definition := d.plan.Define(inner)
		project.Columns = append(project.Columns, definition)
		values[c] = definition.Column.Ref()
	}
	estimates := newEstimator(d.plan, d.join)
	if 4*estimates.rows(d.join.Left) < estimates.groups(n.Input, exprsOf(project.Columns)) {
		return nil
	}
	for i, e := range n.Conditions {
		// An equality of a value with itself would mislead the estimates.
		replaced := ir.SubstitutionOf(project.Columns).Apply(values.Apply(e))
		if e.IsCall("=") && replaced.Args[0].Equal(replaced.Args[1]) {
			n.Conditions[i] = isKnown(replaced.Args[0])
		}
	}
	n.Input = project
	return values
}

// equalOf returns a value of some columns that one of the conditions sets equal to c, and that cannot fail, or else nil.
func equalOf(c *ir.Column, conditions []*ir.Expr, columns columnSet) *ir.Expr {
	for _, e := range conditions {
		if !isEquality(e) {
			continue
		}
		for side, value := range e.Args {
			other := e.Args[1-side]
			if value.Equal(c.Ref()) && columns.owns(other) && cannotFail(other) {
				return other
			}
		}
	}
	return nil
}

// group adds the outer values to an aggregate's keys.
func (d *domain) group(n *ir.Aggregate) (keys ir.Substitution) {
	var values ir.Substitution
	n.Input, values = d.extend(n.Input)
	values.ApplyTo(n)
	keys = ir.Substitution{}
	for _, c := range d.outer {
		key := d.plan.Define(values[c])
		n.Keys = append(n.Keys, key)
		keys[c] = key.Column.Ref()
		n.Sets = slices.Clone(n.Sets)
		for i, set := range n.Sets {
			n.Sets[i] = append(slices.Clip(set), len(n.Keys)-1)
		}
	}
	return keys
}

// padEmptyGroups gives each row of left its group of an aggregate that had no keys, and so had a
// row even for no input: a count of 0, and NULL for the rest.
func (d *domain) padEmptyGroups(left ir.Node, values ir.Substitution, n *ir.Aggregate, keys ir.Substitution) ir.Node {
	join := &ir.Join{Kind: ir.Left, Left: left, Right: n, Conditions: d.agree(values, keys)}
	project := &ir.Project{Input: join}
	for i, call := range n.Aggregates {
		n.Aggregates[i] = d.plan.Define(call.Expr)
		padded := d.plan.Pad(n.Aggregates[i].Column)
		join.PaddedRight = append(join.PaddedRight, padded)
		project.Columns = append(project.Columns, ir.Definition{Column: call.Column, Expr: orEmpty(call.Expr, padded.Column.Ref())})
	}
	return project
}

// orEmpty replaces a NULL by what an aggregate call gives for no rows.
func orEmpty(call, value *ir.Expr) *ir.Expr {
	if call.Name == "count" || call.Name == "approx_count_distinct" {
		return sqlfunc.Must("coalesce", value, ir.BigIntLiteral(0))
	}
	return value
}

func (d *domain) extendUnion(n *ir.Union) ir.Substitution {
	values := ir.Substitution{}
	for i := range n.Branches {
		branch := &n.Branches[i]
		var own ir.Substitution
		branch.Input, own = d.extend(branch.Input)
		for j, e := range branch.Values {
			branch.Values[j] = own.Apply(e)
		}
		for _, c := range d.outer {
			branch.Values = append(branch.Values, own[c])
		}
	}
	for _, c := range d.outer {
		column := d.plan.Pad(c).Column
		n.Columns = append(n.Columns, column)
		values[c] = column.Ref()
	}
	return values
}

func (d *domain) extendJoin(n *ir.Join) (ir.Node, ir.Substitution) {
	var left, right ir.Substitution
	rightNeeds := n.Kind == ir.Full || d.isUsedBy(n.Right) || slices.ContainsFunc(exprsOf(n.PaddedRight), setOf(d.outer).touches)
	if n.Kind != ir.Inner || !rightNeeds || d.isUsedBy(n.Left) {
		n.Left, left = d.extend(n.Left)
	}
	if rightNeeds {
		n.Right, right = d.extend(n.Right)
		for i, padded := range n.PaddedRight {
			n.PaddedRight[i].Expr = right.Apply(padded.Expr)
		}
	}
	if left == nil {
		right.ApplyTo(n)
		return n, right
	}
	left.ApplyTo(n)
	if right != nil {
		n.Conditions = append(d.agree(left, right), n.Conditions...)
	}
	if n.Kind != ir.Full {
		return n, left
	}
	project, values := &ir.Project{Input: n}, ir.Substitution{}
	for _, c := range d.outer {
		a, b := d.plan.Pad(left[c].Column), d.plan.Pad(right[c].Column)
		either := d.plan.Define(sqlfunc.Must("coalesce", a.Column.Ref(), b.Column.Ref()))
		n.PaddedLeft = append(n.PaddedLeft, a)
		n.PaddedRight = append(n.PaddedRight, b)
		project.Columns = append(project.Columns, either)
		values[c] = either.Column.Ref()
	}
	return project, values
}
