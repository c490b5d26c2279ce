package fuse

import (
	"math"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// rankLimit leaves two kinds of Limit: at the root, and right above a Sort. Any other takes rows in
// the order of their source. One that counts in partitions becomes a filter on each row's number.
func rankLimit(plan *ir.Plan, n ir.Node) ir.Node {
	limit, ok := n.(*ir.Limit)
	if !ok || n == plan.Root {
		return n
	}
	sort, ok := limit.Input.(*ir.Sort)
	if !ok {
		sort = &ir.Sort{Input: limit.Input, Keys: sourceOrder(limit.Input)}
	}
	limit.Input = sort
	if len(limit.Per) == 0 {
		return limit
	}
	offset, count := bounds(limit)
	number := sqlfunc.MustWindow(ir.Over{Partition: limit.Per, Order: sort.Keys}, "row_number")
	numbered := plan.Windowed(sort.Input, &number)
	return filtered(numbered, []*ir.Expr{sqlfunc.Must(">", number, offset), sqlfunc.Must("<=", sqlfunc.Must("-", number, offset), count)})
}

// bounds returns a limit's two numbers, checked and never NULL.
func bounds(n *ir.Limit) (offset, count *ir.Expr) {
	bound := func(e *ir.Expr, absent int64) *ir.Expr {
		checked := sqlfunc.Must("row_count", sqlfunc.Must("coalesce", e, ir.BigIntLiteral(absent)))
		checked.Pos = e.Pos
		return checked
	}
	return bound(n.Offset, 0), bound(n.Count, math.MaxInt64)
}
