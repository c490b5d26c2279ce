package frontend

import (
	"maps"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// needsBothSides reports whether a subquery in a join's conditions cannot be computed for one side alone.
func needsBothSides(n *ir.Join) (needs bool) {
	for _, condition := range n.Conditions {
		condition.Walk(func(e *ir.Expr) { needs = needs || e.Kind == ir.Subquery && sideFor(n, e) == nil })
	}
	return needs
}

// matching returns the rows of one side that pass a join's conditions, for a row of the other. Those with no subquery
// come first, so that the subqueries are computed only for the pairs that pass them.
func matching(side ir.Node, conditions []*ir.Expr) ir.Node {
	others, plain := ir.Partition(conditions, hasSubquery)
	if len(plain) > 0 {
		side = &ir.Filter{Input: side, Conditions: plain}
	}
	return &ir.Filter{Input: side, Conditions: others}
}

// asLateral returns an outer, semi or anti join in which the conditions are a filter of the right side, where a subquery sees both.
// A full join is a left one, and the right rows that have no match.
func (b *binder) asLateral(n *ir.Join) ir.Node {
	if n.Kind != ir.Full {
		n.Right, n.Conditions = matching(n.Right, n.Conditions), nil
		return n
	}
	sides := func(padded []ir.Definition) (columns []*ir.Column) {
		for _, d := range padded {
			columns = append(columns, d.Expr.Column)
		}
		return columns
	}
	leftColumns, rightColumns := sides(n.PaddedLeft), sides(n.PaddedRight)
	reuseLeft, reuseRight := b.shareHoisted(n.Left, leftColumns), b.shareHoisted(n.Right, rightColumns)
	copyJoin := func() (left, right ir.Node, copies ir.Substitution, conditions []*ir.Expr) {
		left, copies = reuseLeft()
		right, rightCopies := reuseRight()
		maps.Copy(copies, rightCopies)
		for _, condition := range n.Conditions {
			conditions = append(conditions, copies.Apply(condition))
		}
		return left, right, copies, conditions
	}

	left, right, copies, conditions := copyJoin()
	leftJoin := &ir.Join{Kind: ir.Left, Left: left, Right: matching(right, conditions)}
	matched := ir.Branch{Input: leftJoin}
	for _, c := range leftColumns {
		matched.Values = append(matched.Values, copies[c])
	}
	for _, c := range rightColumns {
		padded := b.plan.Pad(copies[c].Column)
		leftJoin.PaddedRight = append(leftJoin.PaddedRight, padded)
		matched.Values = append(matched.Values, padded.Column.Ref())
	}

	left, right, copies, conditions = copyJoin()
	unmatched := ir.Branch{Input: &ir.Join{Kind: ir.Anti, Left: right, Right: matching(left, conditions)}}
	for _, c := range leftColumns {
		unmatched.Values = append(unmatched.Values, ir.NullLiteral(c.Type))
	}
	for _, c := range rightColumns {
		unmatched.Values = append(unmatched.Values, copies[c])
	}

	union := &ir.Union{Branches: []ir.Branch{matched, unmatched}}
	for _, d := range slices.Concat(n.PaddedLeft, n.PaddedRight) {
		union.Columns = append(union.Columns, d.Column)
	}
	return union
}

// shareHoisted is for a part of a FROM clause, whose subqueries the end of its query would not reach once it is shared.
func (b *binder) shareHoisted(n ir.Node, columns []*ir.Column) ir.Reuse {
	b.hoist(n)
	return b.plan.Share(n, columns, false)
}
