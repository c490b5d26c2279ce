package cpu

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// machineKernel returns nil for an op of another kind, or a rare one.
func machineKernel(op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpDivUnsigned:
		return each2(args, out, ir.DivUnsigned)
	case ir.OpRemUnsigned:
		return each2(args, out, ir.RemUnsigned)
	case ir.OpMulHigh:
		return each2(args, out, ir.MulHigh)
	case ir.OpShiftUnsigned:
		return each2(args, out, ir.ShiftUnsigned)
	case ir.OpDoubleBits:
		return unary(args, out, func(out []int64, x []float64) {
			for i := range out {
				out[i] = int64(math.Float64bits(x[i]))
			}
		})
	case ir.OpByteAt:
		return eachPlace(args, out, ir.ByteAt)
	case ir.OpWordAt:
		return eachPlace(args, out, ir.WordAt)
	case ir.OpSignedAt:
		return ternary(args, out, func(out []int64, s []string, places, widths []int64) {
			for i := range out {
				out[i] = ir.SignedAt(s[i], places[i], widths[i])
			}
		})
	case ir.OpBetween:
		return ternary(args, out, func(out, s []string, from, to []int64) {
			for i := range out {
				out[i] = ir.Between(s[i], from[i], to[i])
			}
		})
	}
	return nil
}

func eachPlace(args []vec.Vector, out vec.Vector, at func(s string, place int64) int64) func(int) {
	places := args[1].(*vec.Of[int64])
	return unary(args, out, func(out []int64, s []string) {
		for i := range out {
			out[i] = at(s[i], places.Values[i])
		}
	})
}

func choose[T vec.Element](args []vec.Vector, out vec.Vector) func(int) {
	choices := make([]*vec.Of[T], len(args)-1)
	for i, arg := range args[1:] {
		choices[i] = arg.(*vec.Of[T])
	}
	return unary(args, out, func(out []T, indices []int64) {
		for i, index := range indices {
			out[i] = choices[ir.Chosen(index, len(choices))].Values[i]
		}
	})
}

// lookUp is choose among constants, which then need no registers.
func lookUp(v *ir.Value, index, out vec.Vector) func(int) {
	array, element := vec.New(v.Rep, len(v.Args)-1), vec.New(v.Rep, 0)
	for i, arg := range v.Args[1:] {
		element.View(array, i, i+1)
		element.Fill(arg.Const)
	}
	indices, places := index.(*vec.Of[int64]), make([]int32, out.Len())
	return func(n int) {
		for i, index := range indices.Values[:n] {
			places[i] = int32(ir.Chosen(index, array.Len()))
		}
		out.Gather(array, places[:n])
	}
}
