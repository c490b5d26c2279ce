package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// chooseJoinKeys takes the equalities between a join's sides out of its conditions.
func chooseJoinKeys(_ *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Join)
	if !ok {
		return node
	}
	left, right := columnsOf(n.Left), columnsOf(n.Right)
	n.Conditions = slices.DeleteFunc(conjuncts(n.Conditions), func(e *ir.Expr) bool {
		a, b, isKey := keySides(e, left, right)
		if isKey {
			n.Keys = append(n.Keys, ir.JoinKey{Left: a, Right: b, NullsMatch: e.Name != "=" && a.Nullable && b.Nullable})
		}
		return isKey
	})
	return n
}

// keySides returns the operands of a condition, the left side's first, if it is an equality between a join's two sides.
func keySides(e *ir.Expr, left, right columnSet) (a, b *ir.Expr, isKey bool) {
	if !isEquality(e) {
		return nil, nil, false
	}
	a, b = e.Args[0], e.Args[1]
	if !left.owns(a) {
		a, b = b, a
	}
	return a, b, left.owns(a) && right.owns(b)
}

// keyConditions returns a join's keys as the equalities that they were, for estimates.
func keyConditions(n *ir.Join) (conditions []*ir.Expr) {
	for _, key := range n.Keys {
		conditions = append(conditions, sqlfunc.Must("=", key.Left, key.Right))
	}
	return conditions
}
