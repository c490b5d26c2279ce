package cpu

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// kernel returns the loop for a pure op. The common ones have a loop of their own; the rest go
// through ir.Eval, which every loop here must agree with.
func kernel(room *stringRoom, v *ir.Value, args []vec.Vector, out vec.Vector) func(n int) {
	loop := firstLoop(textKernel(room, v.Op, args, out), patternKernel(room, v, args, out), mathKernel(v.Op, args, out), machineKernel(v.Op, args, out), castKernel(room, v.Op, args, out))
	loop = firstLoop(loop, nestedKernel(room, v.Op, args, out), jsonKernel(room, v, args, out), codingKernel(room, v.Op, args, out), zoneKernel(v.Op, args, out))
	switch rep := v.Args[len(v.Args)-1].Rep; {
	case loop != nil:
	case v.Op == ir.OpSelect:
		loop = selectors[rep](args, out)
	case v.Op == ir.OpChoose:
		loop = choosers[rep](args, out)
	case rep == ir.Bool:
		loop = boolKernel(v.Op, args, out)
	case v.Args[0].Rep == ir.Str:
		loop = textComparison(v.Op, args, out)
	case rep == ir.I64:
		loop = intKernel(v, args, out)
	case rep == ir.I128:
		loop = wideKernel(v, args, out)
	case rep == ir.F64:
		loop = floatKernel(v, args, out)
	}
	if loop == nil {
		loop = evaluators[v.Rep](v, args, out)
	}
	return loop
}

type (
	selector  = func(args []vec.Vector, out vec.Vector) func(int)
	evaluator = func(v *ir.Value, args []vec.Vector, out vec.Vector) func(int)
)

var (
	selectors = map[ir.Rep]selector{
		ir.Bool: either[bool], ir.I64: either[int64], ir.I128: either[int128.Int], ir.F64: either[float64], ir.Str: either[string],
	}
	choosers = map[ir.Rep]selector{
		ir.Bool: choose[bool], ir.I64: choose[int64], ir.I128: choose[int128.Int], ir.F64: choose[float64], ir.Str: choose[string],
	}
	evaluators = map[ir.Rep]evaluator{
		ir.Bool: evaluate[bool], ir.I64: evaluate[int64], ir.I128: evaluate[int128.Int], ir.F64: evaluate[float64], ir.Str: evaluate[string],
	}
)

func evaluate[T column.Machine](v *ir.Value, args []vec.Vector, out vec.Vector) func(int) {
	results, operands := vec.Values[T](out), make([]ir.Const, len(args))
	return func(n int) {
		for i := range n {
			for j, arg := range args {
				operands[j] = arg.At(i)
			}
			results[i] = column.FromConst[T](ir.Eval(v.Op, v.Rep, operands...))
		}
	}
}

func either[T vec.Element](args []vec.Vector, out vec.Vector) func(int) {
	return ternary(args, out, func(out []T, condition []bool, then, otherwise []T) {
		switch {
		case !hasBool(condition, false):
			copy(out, then)
		case !hasBool(condition, true):
			copy(out, otherwise)
		default:
			sides := [2][]T{otherwise, then} // so that nothing branches on the condition
			for i, c := range condition[:len(out)] {
				out[i] = sides[vec.Index(c)][i]
			}
		}
	})
}

// ternary, binary and unary adapt a loop over slices of equal length to registers.
func ternary[R, A, B vec.Element](args []vec.Vector, out vec.Vector, loop func([]R, []A, []B, []B)) func(int) {
	r, a, b, c := out.(*vec.Of[R]), args[0].(*vec.Of[A]), args[1].(*vec.Of[B]), args[2].(*vec.Of[B])
	return func(n int) { loop(r.Values[:n], a.Values[:n], b.Values[:n], c.Values[:n]) }
}

func binary[R, A vec.Element](args []vec.Vector, out vec.Vector, loop func([]R, []A, []A)) func(int) {
	r, a, b := out.(*vec.Of[R]), args[0].(*vec.Of[A]), args[1].(*vec.Of[A])
	return func(n int) { loop(r.Values[:n], a.Values[:n], b.Values[:n]) }
}

func unary[R, A vec.Element](args []vec.Vector, out vec.Vector, loop func([]R, []A)) func(int) {
	r, a := out.(*vec.Of[R]), args[0].(*vec.Of[A])
	return func(n int) { loop(r.Values[:n], a.Values[:n]) }
}

// each1 and each2 call a function for each row, which suits those that cost more than a call.
func each1[R, A vec.Element](args []vec.Vector, out vec.Vector, f func(A) R) func(int) {
	r, a := out.(*vec.Of[R]), args[0].(*vec.Of[A])
	return func(n int) {
		for i, x := range a.Values[:n] {
			r.Values[i] = f(x)
		}
	}
}

func each2[R, A vec.Element](args []vec.Vector, out vec.Vector, f func(A, A) R) func(int) {
	return binary(args, out, func(out []R, x, y []A) {
		for i := range out {
			out[i] = f(x[i], y[i])
		}
	})
}

// orderKernel makes all six comparisons from two loops, each of which sets out[i] to whether its test gives want.
func orderKernel[T vec.Element](op ir.Op, args []vec.Vector, out vec.Vector, equal, less func(out []bool, x, y []T, want bool)) func(int) {
	test := less
	switch op {
	case ir.OpEq, ir.OpNe:
		test = equal
	case ir.OpGt, ir.OpLe:
		args = []vec.Vector{args[1], args[0]}
	case ir.OpLt, ir.OpGe:
	default:
		return nil
	}
	want := op == ir.OpEq || op == ir.OpLt || op == ir.OpGt
	return binary(args, out, func(out []bool, x, y []T) { test(out, x, y, want) })
}

func equalIntegers(out []bool, x, y []int64, want bool) {
	x, y = x[:len(out)], y[:len(out)]
	i := 0
	for ; i+4 <= len(out); i += 4 {
		r, a, b := (*[4]bool)(out[i:i+4]), (*[4]int64)(x[i:i+4]), (*[4]int64)(y[i:i+4])
		r[0], r[1], r[2], r[3] = a[0] == b[0], a[1] == b[1], a[2] == b[2], a[3] == b[3]
	}
	for ; i < len(out); i++ {
		out[i] = x[i] == y[i]
	}
	if !want {
		not(out, out)
	}
}

func lessIntegers(out []bool, x, y []int64, want bool) {
	x, y = x[:len(out)], y[:len(out)]
	i := 0
	for ; i+4 <= len(out); i += 4 {
		r, a, b := (*[4]bool)(out[i:i+4]), (*[4]int64)(x[i:i+4]), (*[4]int64)(y[i:i+4])
		r[0], r[1], r[2], r[3] = a[0] < b[0], a[1] < b[1], a[2] < b[2], a[3] < b[3]
	}
	for ; i < len(out); i++ {
		out[i] = x[i] < y[i]
	}
	if !want {
		not(out, out)
	}
}

func arithmeticKernel[T int64 | float64](op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpAdd:
		return binary(args, out, func(out, x, y []T) {
			x, y = x[:len(out)], y[:len(out)]
			for i := range out {
				out[i] = x[i] + y[i]
			}
		})
	case ir.OpSub:
		return binary(args, out, func(out, x, y []T) {
			x, y = x[:len(out)], y[:len(out)]
			for i := range out {
				out[i] = x[i] - y[i]
			}
		})
	case ir.OpMul:
		return binary(args, out, func(out, x, y []T) {
			x, y = x[:len(out)], y[:len(out)]
			for i := range out {
				out[i] = x[i] * y[i]
			}
		})
	}
	return nil
}

func firstLoop(loops ...func(int)) func(int) {
	if i := slices.IndexFunc(loops, func(loop func(int)) bool { return loop != nil }); i >= 0 {
		return loops[i]
	}
	return nil
}

func floatKernel(v *ir.Value, args []vec.Vector, out vec.Vector) func(int) {
	if f := map[ir.Op]func(float64) float64{
		ir.OpNeg: func(x float64) float64 { return -x }, ir.OpSingle: func(x float64) float64 { return float64(float32(x)) },
		ir.OpAbs: math.Abs, ir.OpRound: math.Round, ir.OpRoundEven: math.RoundToEven, ir.OpTrunc: math.Trunc,
	}[v.Op]; f != nil {
		return each1(args, out, f)
	}
	switch {
	case v.Op == ir.OpDiv:
		return binary(args, out, func(out, x, y []float64) {
			for i := range out {
				out[i] = x[i] / y[i]
			}
		})
	case v.Op == ir.OpFloatKey:
		return unary(args, out, func(out []int64, x []float64) {
			for i := range out {
				out[i] = ir.FloatKey(x[i])
			}
		})
	case v.Op == ir.OpConvert && v.Rep == ir.I64:
		return each1(args, out, ir.TruncateFloat)
	}
	return firstLoop(orderKernel(v.Op, args, out, equalFloats, lessFloats), arithmeticKernel[float64](v.Op, args, out))
}

func equalFloats(out []bool, x, y []float64, want bool) {
	for i := range out {
		bothNaN := vec.Index(math.IsNaN(x[i])) & vec.Index(math.IsNaN(y[i]))
		out[i] = (vec.Index(x[i] == y[i])|bothNaN != 0) == want
	}
}

// lessFloats puts NaN last.
func lessFloats(out []bool, x, y []float64, want bool) {
	for i := range out {
		out[i] = (vec.Index(x[i] >= y[i])|vec.Index(math.IsNaN(x[i])) == 0) == want
	}
}

func member(rep ir.Rep, list []ir.Const, x, out vec.Vector) func(int) {
	return map[ir.Rep]func([]ir.Const, vec.Vector, vec.Vector) func(int){
		ir.Bool: search[bool], ir.I64: search[int64], ir.I128: search[int128.Int], ir.F64: search[float64], ir.Str: search[string],
	}[rep](list, x, out)
}

func search[T column.Machine](list []ir.Const, x, out vec.Vector) func(int) {
	sorted, order := make([]T, len(list)), x.(*vec.Of[T]).Order()
	for i, c := range list {
		sorted[i] = column.FromConst[T](c)
	}
	return each1([]vec.Vector{x}, out, func(value T) bool {
		_, found := slices.BinarySearchFunc(sorted, value, order)
		return found
	})
}
