package cpu

import (
	"math"

	"github.com/gqc-dev/gqc/internal/calendar"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// mathKernel returns nil for an op of another kind.
func mathKernel(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpMonths:
		return each1(args, out, ir.Months)
	case ir.OpMonthStart:
		return each1(args, out, calendar.FirstOfMonth)
	case ir.OpSqrt:
		return each1(args, out, math.Sqrt)
	case ir.OpFloor:
		return each1(args, out, math.Floor)
	}
	return nil
}
