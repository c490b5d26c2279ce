package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// deriveKeys computes once for each group the keys that follow from the others: constants, and functions of keys that
// are columns. A float is no such column, since its two zeros are one key and a function may tell them apart.
func deriveKeys(_ *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok || len(n.Keys) < 2 {
		return node
	}
	columns, keyOf := columnSet{}, ir.Substitution{}
	for _, key := range n.Keys {
		if key.Expr.Kind == ir.ColumnRef && !hasUnlikeEquals(key.Expr) {
			columns[key.Expr.Column] = true
			keyOf[key.Expr.Column] = key.Column.Ref()
		}
	}
	var kept, derived []ir.Definition
	for i, key := range n.Keys {
		isLastLeft := len(kept) == 0 && i == len(n.Keys)-1 // with no key there would be a group even of no rows
		if key.Expr.Kind == ir.ColumnRef || hasUnlikeEquals(key.Expr) || !columns.covers(key.Expr) || isLastLeft {
			kept = append(kept, key)
		} else {
			derived = append(derived, ir.Definition{Column: key.Column, Expr: keyOf.Apply(key.Expr)})
		}
	}
	if len(derived) == 0 {
		return node
	}
	n.Keys = kept
	return &ir.Project{Input: n, Columns: derived}
}

// leastShiftedSums is how many sums take more accumulators than the sum, the count and the extreme that replace them.
const leastShiftedSums = 3

// shareShiftedSums computes sum(x + c), for several constants, from the sum and the count of x. Some row's addition
// overflows exactly if that of the greatest or the least x does, so that one is still made.
func shareShiftedSums(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok || len(n.Aggregates) < leastShiftedSums {
		return node
	}
	uses := map[uint64]int{}
	for _, d := range n.Aggregates {
		if side := shiftedSide(d.Expr); side >= 0 {
			uses[d.Expr.Args[0].Args[side].Hash()]++
		}
	}
	var shifted []ir.Definition
	n.Aggregates = slices.DeleteFunc(n.Aggregates, func(d ir.Definition) bool {
		side := shiftedSide(d.Expr)
		shares := side >= 0 && uses[d.Expr.Args[0].Args[side].Hash()] >= leastShiftedSums
		if shares {
			shifted = append(shifted, d)
		}
		return shares
	})
	if len(shifted) == 0 {
		return node
	}
	groups := grouping{plan, n}
	for i, d := range shifted {
		side, addition := shiftedSide(d.Expr), d.Expr.Args[0].Copy()
		x, shift := addition.Args[side], addition.Args[1-side].Value.Bits
		if addition.Name == "-" {
			shift = shift.Neg()
		}
		extreme := "max"
		if shift.Hi < 0 {
			extreme = "min"
		}
		addition.Args[side] = groups.call(extreme, x)
		addition.Nullable = addition.Nullable || addition.Args[side].Nullable
		each := ir.NewLiteral(ir.HugeInt.Type(), ir.Datum{Const: ir.WideConst(ir.I128, shift)})
		shifted[i].Expr = sqlfunc.Must("shifted_sum", groups.call("sum", x), groups.call("count", x), each, addition)
	}
	return &ir.Project{Input: n, Columns: shifted}
}

// shiftedSide returns which operand x is in sum(x + c), sum(c + x) or sum(x - c) of integers to 64 bits, and else -1.
func shiftedSide(call *ir.Expr) int {
	if call.Name != "sum" || call.Distinct {
		return -1
	}
	addition := call.Args[0]
	if !addition.IsCall("+") && !addition.IsCall("-") || !addition.Type.IsInteger() || addition.Type.Rep() != ir.I64 || len(addition.Args) != 2 {
		return -1
	}
	for side, x := range addition.Args {
		constant := addition.Args[1-side]
		isShift := constant.Kind == ir.Literal && !constant.Value.Null && (side == 0 || addition.Name == "+")
		if isShift && x.Type == addition.Type && constant.Type == addition.Type {
			return side
		}
	}
	return -1
}
