package fuse

import (
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// keepIntervalKeys has a group show its key as one of its rows has it. The key itself is only a length, in which a day is 24 hours.
func keepIntervalKeys(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok {
		return node
	}
	for i, key := range n.Keys {
		if key.Column.Type.HasInterval() {
			shown := *sqlfunc.Must("min", key.Expr)
			shown.Nullable = key.Expr.Nullable
			n.Keys[i] = plan.Define(key.Expr)
			n.Aggregates = append(n.Aggregates, ir.Definition{Column: key.Column, Expr: &shown})
		}
	}
	return n
}
