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

// usesPosition reports whether one of an operator's own expressions is its row's position.
func usesPosition(n ir.Node) bool {
	return slices.ContainsFunc(n.Exprs(), func(e **ir.Expr) bool { return sqlfunc.IsPosition(*e) })
}

// sourceOrder returns what tells the order in which an operator's rows come: their position,
// and their turn if a series may have made several of one.
func sourceOrder(n ir.Node) []ir.SortKey {
	keys := []ir.SortKey{{Expr: sqlfunc.Must("row_position")}}
	if repeatsRows(n, map[*ir.Shared]bool{}) {
		keys = append(keys, ir.SortKey{Expr: sqlfunc.Must("row_turn")})
	}
	return keys
}

func repeatsRows(n ir.Node, seen map[*ir.Shared]bool) bool {
	switch n := n.(type) {
	case *ir.Aggregate:
		return false
	case *ir.Reference:
		if seen[n.Shared] {
			return false
		}
		seen[n.Shared] = true
		return repeatsRows(n.Shared.Input, seen) // which may yet be inlined
	case *ir.Series:
		if !isSource(n) {
			return true
		}
	}
	return slices.ContainsFunc(n.Inputs(), func(input *ir.Node) bool { return repeatsRows(*input, seen) })
}

// noteOrder gives rows their sourceOrder as columns, so that it outlasts a sort.
func noteOrder(plan *ir.Plan, input ir.Node) (ir.Node, []ir.SortKey) {
	project, keys := &ir.Project{Input: input}, sourceOrder(input)
	for i, key := range keys {
		project.Columns = append(project.Columns, plan.Define(key.Expr))
		keys[i].Expr = project.Columns[i].Column.Ref()
	}
	return project, keys
}

// mentionsPosition reports whether any part of e is its row's position.
func mentionsPosition(e *ir.Expr) (mentions bool) {
	e.Walk(func(part *ir.Expr) { mentions = mentions || sqlfunc.IsPosition(part) })
	return mentions
}
