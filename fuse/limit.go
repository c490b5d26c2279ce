package fuse

import (
	"math"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// rankLimit leaves two kinds of Limit: at the root, and right above a Sort. Any other takes rows in
// the order of their source. One that counts in partitions becomes a filter on each row's distance,
// once sorted, from the first of its partition.
func rankLimit(plan *ir.Plan, n ir.Node) ir.Node {
	limit, ok := n.(*ir.Limit)
	if !ok || n == plan.Root {
		return n
	}
	sort, ok := limit.Input.(*ir.Sort)
	if !ok {
		sort = &ir.Sort{Input: limit.Input, Keys: []ir.SortKey{{Expr: sqlfunc.Must("row_position")}}}
	}
	if limit.Input = sort; len(limit.Per) == 0 {
		return limit
	}
	for _, e := range limit.Per {
		sort.Keys = append([]ir.SortKey{{Expr: e}}, sort.Keys...)
	}
	position := plan.Define(sqlfunc.Must("row_position"))
	rows, reuse := shareInPlace(plan, &ir.Project{Input: sort, Columns: []ir.Definition{position}}, true)
	again, copies := reuse()
	first := plan.Define(sqlfunc.Must("min", copies[position.Column]))
	firsts := &ir.Aggregate{Input: again, Aggregates: []ir.Definition{first}}
	join := &ir.Join{Left: rows, Right: firsts}
	for _, e := range limit.Per {
		key := plan.Define(copies.Apply(e))
		firsts.Keys, join.Conditions = append(firsts.Keys, key), append(join.Conditions, same(e, key.Column.Ref()))
	}
	offset, count := bounds(limit)
	rank := sqlfunc.Must("-", sqlfunc.Must("-", position.Column.Ref(), first.Column.Ref()), offset)
	return filtered(join, []*ir.Expr{sqlfunc.Must(">=", rank, ir.BigIntLiteral(0)), sqlfunc.Must("<", rank, count)})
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
