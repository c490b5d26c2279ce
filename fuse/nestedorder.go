package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// orderNested has whatever puts nested values in order use their sort keys. Later passes then order
// only what has the order of its bytes, and where they take the min of a nested value, they mean any.
func orderNested(_ *ir.Plan, node ir.Node) ir.Node {
	switch n := node.(type) {
	case *ir.Sort:
		n.Keys = bySortKeys(n.Keys)
	case *ir.Aggregate:
		for i, call := range n.Aggregates {
			n.Aggregates[i].Expr = callBySortKeys(call.Expr)
		}
	case *ir.Window:
		for i, call := range n.Calls {
			f, over := call.Expr.Window()
			over.Order, over.Within = bySortKeys(over.Order), bySortKeys(over.Within)
			n.Calls[i].Expr = over.Call(callBySortKeys(f))
		}
	}
	return node
}

func bySortKeys(keys []ir.SortKey) []ir.SortKey {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].Expr = sqlfunc.SortKey(keys[i].Expr)
	}
	return keys
}

func callBySortKeys(original *ir.Expr) *ir.Expr {
	call := *original
	switch {
	case (call.Name == "min" || call.Name == "max") && call.Type.IsNested():
		call.Name, call.Args = "arg_"+call.Name, []*ir.Expr{call.Args[0], sqlfunc.SortKey(call.Args[0])}
	case call.Name == "arg_min" || call.Name == "arg_max":
		call.Args = []*ir.Expr{call.Args[0], sqlfunc.SortKey(call.Args[1])}
	case sqlfunc.TakesOrder(call.Name):
		order := sqlfunc.OrderArguments(bySortKeys(sqlfunc.OrderOf(original)))
		call.Args = slices.Concat(call.Args[:len(call.Args)-len(order)], order)
	}
	return &call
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
