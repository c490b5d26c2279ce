package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// nestedKernel returns nil for an op that does not serve nested values.
func nestedKernel(room *stringRoom, op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpOrder:
		return building3(room, args, out, nested.AppendOrder)
	case ir.OpFirsts:
		return building1(room, args, out, nested.AppendFirsts)
	case ir.OpParseItems:
		return building2(room, args, out, nested.AppendParsed)
	case ir.OpForestBins:
		return building2(room, args, out, forest.AppendBins)
	case ir.OpForestWalk:
		var walker forest.Walker
		outputs, bins := args[1].(*vec.Of[int64]), args[2].(*vec.Of[string])
		return unary(args, out, func(out []float64, models []string) {
			for i := range out {
				out[i] = walker.Margin(models[i], outputs.Values[i], bins.Values[i])
			}
		})
	case ir.OpPairSum:
		forms := args[2].(*vec.Of[int64])
		return binary(args, out, func(out []float64, a, b []string) {
			for i := range out {
				out[i] = nested.PairSum(a[i], b[i], forms.Values[i])
			}
		})
	case ir.OpFull:
		widths := args[1].(*vec.Of[int64])
		return unary(args, out, func(out []bool, lists []string) {
			for i := range out {
				out[i] = nested.IsFull(lists[i], widths.Values[i])
			}
		})
	case ir.OpQuoted:
		return building1(room, args, out, nested.AppendQuoted)
	}
	return nil
}
