package cpu

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/internal/scalar/power"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// mathKernel returns nil for an op of another kind.
func mathKernel(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpHash:
		if args[0].Rep() == ir.Str {
			return each1(args, out, ir.HashText)
		}
		return each1(args, out, ir.HashInt)
	case ir.OpMonths:
		return each1(args, out, calendar.Months)
	case ir.OpMonthStart:
		return each1(args, out, calendar.FirstOfMonth)
	case ir.OpForest:
		return forestKernel(args, out)
	case ir.OpPow:
		return each2(args, out, power.Pow)
	case ir.OpExpOfSum:
		return each2(args, out, power.ExpOfSum)
	case ir.OpLnFixed:
		return each1(args, out, ir.LnFixed)
	case ir.OpAtan2:
		return each2(args, out, math.Atan2)
	}
	if f := ir.FloatFunctions[op]; f != nil {
		return each1(args, out, f)
	}
	return nil
}

// forestKernel takes each run of rows that have the same output. The model is a parameter, and so the same for all.
func forestKernel(args []vec.Vector, out vec.Vector) func(int) {
	models, outputs, features := args[0].(*vec.Of[string]), args[1].(*vec.Of[int64]), args[2:]
	bins := make([]uint16, out.Len()*len(features))
	return func(n int) {
		model := forest.Model(models.Values[0])
		for i, feature := range features {
			for row, x := range vec.Values[float64](feature)[:n] {
				bins[row*len(features)+i] = model.Bin(i, x)
			}
		}
		for first, end := 0, 0; first < n; first = end {
			for end < n && outputs.Values[end] == outputs.Values[first] {
				end++
			}
			model.Margins(vec.Values[float64](out)[first:end], outputs.Values[first], bins[first*len(features):end*len(features)])
		}
	}
}
