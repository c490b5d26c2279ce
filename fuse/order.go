package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// orderShared marks the shared rows that must be read in the order in which they were made: they have
// an order, and some reference shows it. Keeping it takes a sort, since threads append in any order.
func orderShared(u *unit) {
	seen := map[*ir.Shared]bool{}
	noteSeenOrders(u.plan.Root, true, seen)
	all := u.plan.Shared()
	for _, shared := range all {
		noteSeenOrders(shared.Input, seen[shared], seen)
	}
	for _, shared := range slices.Backward(all) {
		shared.Ordered = seen[shared] && hasOrder(shared.Input)
	}
}

// noteSeenOrders finds the references below n whose order matters, given whether n's does.
func noteSeenOrders(n ir.Node, isSeen bool, seen map[*ir.Shared]bool) {
	switch n := n.(type) {
	case *ir.Reference:
		seen[n.Shared] = seen[n.Shared] || isSeen
	case *ir.Join:
		noteSeenOrders(probeSide(n), isSeen, seen)
		noteSeenOrders(buildSide(n), false, seen)
		return
	case *ir.Aggregate, *ir.Sort:
		isSeen = false
	case *ir.Window:
		isSeen = takesRowsAsTheyCome(n)
	}
	isSeen = isSeen || usesPosition(n)
	for _, input := range n.Inputs() {
		noteSeenOrders(*input, isSeen, seen)
	}
}

// hasOrder is false for rows that come in no particular order anyway.
func hasOrder(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.Aggregate:
		return false
	case *ir.Reference:
		return n.Shared.Ordered
	case *ir.Join:
		return hasOrder(probeSide(n))
	case *ir.Filter:
		return hasOrder(n.Input)
	case *ir.Project:
		return hasOrder(n.Input)
	}
	return true
}

func takesRowsAsTheyCome(n *ir.Window) bool {
	return !slices.ContainsFunc(n.Calls, func(call ir.Definition) bool {
		_, over := call.Expr.Window()
		return len(over.Order) > 0
	})
}

func usesPosition(n ir.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(e **ir.Expr) bool { return sqlfunc.IsPosition(*e) })
}
