package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// rankFrames serves the calls that need more of a moving frame than its rows in the window's order: quantiles, those
// with an ORDER BY of their own, and those of distinct values. Earlier windows tell each row its rank, or where its value last occurred.
func rankFrames(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Window)
	if !ok || !slices.ContainsFunc(n.Calls, needsRanks) {
		return node
	}
	r := &frameRanker{}
	if slices.ContainsFunc(n.Calls, hasNoOrder) {
		n.Input, r.position = noteOrder(plan, n.Input)
	}
	rows := expandSlidingSums(plan, n)
	var args []**ir.Expr
	for i, d := range n.Calls {
		call := d.Expr.Copy()
		if needsRanks(d) {
			call = r.rewrite(call.Window())
		}
		n.Calls[i].Expr = call
		for j := range call.Args {
			args = append(args, &call.Args[j])
		}
	}
	n.Input = plan.Windowed(n.Input, args...)
	if r.position != nil { // a window with no order sees its rows as they came
		n.Input = &ir.Sort{Input: n.Input, Keys: r.position}
	}
	return rows
}

// expandSlidingSums gives n the calls that its sums of distinct values are made of, and returns its rows with those sums.
func expandSlidingSums(plan *ir.Plan, n *ir.Window) ir.Node {
	var parts []ir.Definition
	var extract func(e *ir.Expr) *ir.Expr
	extract = func(e *ir.Expr) *ir.Expr {
		if e.Kind != ir.WindowCall {
			return e.MapArgs(extract)
		}
		parts = append(parts, plan.Define(e))
		return parts[len(parts)-1].Column.Ref()
	}
	sums := &ir.Project{Input: n}
	n.Calls = slices.DeleteFunc(n.Calls, func(d ir.Definition) bool {
		f, over := d.Expr.Window()
		sum := sqlfunc.SlidingDistinctSum(over, f)
		if sum != nil {
			sums.Columns = append(sums.Columns, ir.Definition{Column: d.Column, Expr: extract(sum)})
		}
		return sum != nil
	})
	n.Calls = append(n.Calls, parts...)
	if len(parts) == 0 {
		return n
	}
	return sums
}

func needsRanks(call ir.Definition) bool {
	f, over := call.Expr.Window()
	return len(over.Within) > 0 || !sqlfunc.FoldsFrames(f)
}

func hasNoOrder(call ir.Definition) bool {
	_, over := call.Expr.Window()
	return len(over.Order) == 0
}

type frameRanker struct {
	// position is each row's place in its source, if any call has no order.
	position []ir.SortKey
}

// orderOf returns the order in which a window sees its rows.
func (r *frameRanker) orderOf(over ir.Over) []ir.SortKey {
	if len(over.Order) == 0 {
		return r.position
	}
	return over.Order
}

// rewrite returns a call that has other window calls in its arguments.
func (r *frameRanker) rewrite(f *ir.Expr, over ir.Over) *ir.Expr {
	if f.Distinct || sqlfunc.IsOfDistinct(f) {
		r.takeEachOnce(f, &over)
		if f.Name == "count" {
			return over.Call(f)
		}
	}
	own := over.Within
	switch {
	case isQuantile(f):
		own = []ir.SortKey{{Expr: sqlfunc.SortKey(f.Args[0]), Descending: sqlfunc.CountsFromGreatest(f.Args[1])}}
	case len(own) == 0:
		return over.Call(f)
	}
	ranking := ir.Over{Partition: over.Partition, Order: own, End: ir.Bound{Kind: ir.Peers}}
	switch f.Name {
	case "rank", "percent_rank":
		over.Within = []ir.SortKey{{Expr: sqlfunc.MustWindow(ranking, "rank")}}
	case "cume_dist":
		over.Within = []ir.SortKey{{Expr: sqlfunc.MustWindow(ranking, "count")}}
	default:
		over.Within = nil
	}
	if !isQuantile(f) {
		ranking.Order = slices.Concat(own, r.orderOf(over))
	}
	if !isQuantile(f) && sqlfunc.SkipsNulls(f, over) && f.Args[0].Nullable {
		ranking.Order = slices.Insert(ranking.Order, 0, ir.SortKey{Expr: sqlfunc.Must("is_null", f.Args[0])})
	}
	over.Within = slices.Insert(over.Within, 0, ir.SortKey{Expr: sqlfunc.MustWindow(ranking, "row_number")})
	return over.Call(f)
}

// takeEachOnce makes a plain call of one of distinct values, in place. A frame from the partition's start
// needs only the first row with each value, and one to its end only the last. Any other is counted by an ordering.
func (r *frameRanker) takeEachOnce(f *ir.Expr, over *ir.Over) {
	f.Args = slices.Clone(f.Args)
	f.Distinct = false
	values := f.Args[:1]
	switch f.Name {
	case "approx_count_distinct":
		f.Name = "count"
	case "list":
		values, f.Args[2] = f.Args[:2], ir.BooleanLiteral(false)
	}
	number := sqlfunc.MustWindow(ir.Over{Partition: over.Partition, Order: r.orderOf(*over)}, "row_number")
	if len(over.Order) > 0 && (countsRows(over.Start) || countsRows(over.End)) { // so that both sorts leave ties in one order
		over.Order = append(slices.Clip(over.Order), ir.SortKey{Expr: number})
	}
	alike := ir.Over{Partition: slices.Concat(over.Partition, values), Order: []ir.SortKey{{Expr: number}}}
	if over.Start.Kind != ir.Unbounded && over.End.Kind != ir.Unbounded {
		earlier := sqlfunc.Must("coalesce", sqlfunc.MustWindow(alike, "lag", number), ir.BigIntLiteral(0))
		over.Within = []ir.SortKey{{Expr: sqlfunc.Must("case", isKnown(f.Args[0]), earlier, number)}}
		return
	}
	alike.Order[0].Descending = over.Start.Kind != ir.Unbounded
	f.Args[0] = onlyIf(sqlfunc.Must("=", sqlfunc.MustWindow(alike, "row_number"), ir.BigIntLiteral(1)), f.Args[0])
}

func countsRows(b ir.Bound) bool {
	return b.Kind == ir.CurrentRow || b.Kind == ir.RowsBefore || b.Kind == ir.RowsAfter
}
