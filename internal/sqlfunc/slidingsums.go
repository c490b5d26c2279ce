package sqlfunc

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// slidingWidth returns how many rows a frame has away from its partition's edges, or nil unless that is the same for all rows.
func slidingWidth(x *expander, over ir.Over) *ir.Expr {
	offset := func(b ir.Bound) *ir.Expr {
		switch {
		case b.Kind == ir.CurrentRow:
			return ir.BigIntLiteral(0)
		case b.Kind != ir.RowsBefore && b.Kind != ir.RowsAfter || !IsConstant(b.Value):
			return nil
		case b.Kind == ir.RowsBefore:
			return x.call("negate", x.cast(b.Value, ir.HugeInt.Type()))
		}
		return x.cast(b.Value, ir.HugeInt.Type())
	}
	start, end := offset(over.Start), offset(over.End)
	if start == nil || end == nil || over.Exclude != ir.ExcludeNothing || len(over.Order) == 0 {
		return nil
	}
	return x.call("+", x.call("-", end, start), ir.BigIntLiteral(1))
}

// SlidingDistinctSum computes a sum or a mean of distinct exact numbers from other window calls, or returns nil.
//
// A row and the next with its value are a pair if they fit in one frame. No pair then has a row on either side of a frame. So each value
// in a frame either ends a run of pairs there, or has a pair that starts before the frame's end and does not finish before it.
func SlidingDistinctSum(over ir.Over, f *ir.Expr) *ir.Expr {
	if !f.Distinct || f.Name != "sum" && f.Name != "avg" || !f.Args[0].Type.IsExact() || f.Args[0].Type.Rep() != ir.I64 {
		return nil
	}
	x, value := &expander{pos: f.Pos}, f.Args[0] // whose calls suit any exact number
	width := slidingWidth(x, over)
	if width == nil {
		return nil
	}
	number := MustWindow(ir.Over{Partition: over.Partition, Order: over.Order}, "row_number")
	alike := ir.Over{Partition: append(slices.Clip(over.Partition), value), Order: []ir.SortKey{{Expr: number}}}
	isPaired := func(neighbour string) *ir.Expr {
		distance := x.call("abs", x.call("-", MustWindow(alike, neighbour, number), number))
		return x.call("and", x.call("not", x.call("is_null", value)), x.call("<", distance, width))
	}
	frame := over
	frame.Order = append(slices.Clip(over.Order), ir.SortKey{Expr: number}) // so that both sorts leave ties in one order
	upToEnd := frame
	upToEnd.Start = ir.Bound{}
	zero := ir.ZeroLiteral(value.Type)
	sumOfPaired := func(neighbour string) *ir.Expr {
		return MustWindow(upToEnd, "sum", x.call("case", isPaired(neighbour), value, zero))
	}
	unfinished := x.call("-", sumOfPaired("lead"), sumOfPaired("lag"))
	sum := x.call("+", MustWindow(frame, "sum", x.call("case", isPaired("lead"), zero, value)), unfinished)
	if f.Name == "sum" {
		return x.cast(sum, f.Type)
	}
	count := Must("count", value)
	count.Distinct = true
	return x.call("mean_of", sum, over.Call(count))
}
