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
