package ir

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/power"
)

// The pure ops of the calendar and of mathematics.
const (
	// Days count from 1970-01-01, and months from January of year 0.
	OpMonths     Op = firstMathOp + iota // the month that a day is in
	OpMonthStart                         // the first day of a month

	// Of integers. A shift takes its count modulo the width, and to the right keeps the sign.
	OpBitAnd
	OpBitOr
	OpBitXor
	OpShiftLeft
	OpShiftRight

	// OpHash scrambles an i64 or a string into an i64. It is the same on every device, so answers may depend on it.
	OpHash

	// OpForest takes a forest.Model, the number of one of its outputs, and all of its features. It is that output's margin.
	OpForest

	// Outside their domains these give NaN or an infinity, as in C.
	OpSqrt
	OpFloor
	OpExp
	OpLn
	OpLog2
	OpLog10
	OpPow
	OpExpOfSum // of a float, and what it lacks
	OpLnFixed  // an i128 in units of power.FixedOne, of the size of a float; 0 if it is not finite

	// These are each machine's own, so their last digits may differ.
	OpCbrt
	OpSin
	OpCos
	OpTan
	OpAtan2
	OpSinh
	OpCosh
	OpTanh
	OpAsinh
	OpAcosh
	OpAtanh
	OpLog1p
	OpExpm1
	OpErf
	OpErfc
	OpGamma
	OpLogGamma
	OpHypot
	OpRemainder

	firstMachineOp
)

var mathOps = map[Op]OpInfo{
	OpExpOfSum: fixed("exponential.of.sum", F64, F64, F64).costly().computedBy(func(hi, lo, _ Const) Const {
		return FloatConst(power.ExpOfSum(hi.Float(), lo.Float()))
	}),
	OpLnFixed: fixed("ln.fixed", I128, F64).costly().computedBy(func(x, _, _ Const) Const { return WideConst(I128, LnFixed(x.Float())) }),

	OpMonths:     fixed("months", I64, I64).computedBy(func(day, _, _ Const) Const { return IntConst(calendar.Months(day.Int())) }),
	OpMonthStart: fixed("monthstart", I64, I64).computedBy(func(month, _, _ Const) Const { return IntConst(calendar.FirstOfMonth(month.Int())) }),

	OpBitAnd:     bitwise("bit.and", func(a, b uint64) uint64 { return a & b }),
	OpBitOr:      bitwise("bit.or", func(a, b uint64) uint64 { return a | b }),
	OpBitXor:     bitwise("bit.xor", func(a, b uint64) uint64 { return a ^ b }),
	OpShiftLeft:  shift("shift.left", int128.Int.ShiftLeft),
	OpShiftRight: shift("shift.right", int128.Int.ShiftRight),

	OpHash: generic("hash", 1<<I64|1<<Str, I64, same).computedBy(hashOf).costly(),

	OpForest: {Name: "forest", result: F64, Costly: true},

	OpSqrt:  ofFloat("sqrt", OpSqrt),
	OpFloor: ofFloat("floor", OpFloor),
	OpExp:   ofFloat("exponential", OpExp).costly(),
	OpLn:    ofFloat("ln", OpLn).costly(),
	OpLog2:  ofFloat("log.two", OpLog2).costly(),
	OpLog10: ofFloat("log.ten", OpLog10).costly(),
	OpPow:   ofTwoFloats("power", power.Pow).costly(),
	OpCbrt:  ofFloat("cbrt", OpCbrt).costly(),
	OpSin:   ofFloat("sin", OpSin).costly(),
	OpCos:   ofFloat("cos", OpCos).costly(),
	OpTan:   ofFloat("tan", OpTan).costly(),
	OpAtan2: ofTwoFloats("atan2", math.Atan2).costly(),
	OpSinh:  ofFloat("sinh", OpSinh).costly(),
	OpCosh:  ofFloat("cosh", OpCosh).costly(),
	OpTanh:  ofFloat("tanh", OpTanh).costly(),

	OpAsinh:     ofFloat("asinh", OpAsinh).costly(),
	OpAcosh:     ofFloat("acosh", OpAcosh).costly(),
	OpAtanh:     ofFloat("atanh", OpAtanh).costly(),
	OpLog1p:     ofFloat("log1p", OpLog1p).costly(),
	OpExpm1:     ofFloat("expm1", OpExpm1).costly(),
	OpErf:       ofFloat("erf", OpErf).costly(),
	OpErfc:      ofFloat("erfc", OpErfc).costly(),
	OpGamma:     ofFloat("tgamma", OpGamma).costly(),
	OpLogGamma:  ofFloat("lgamma", OpLogGamma).costly(),
	OpHypot:     ofTwoFloats("hypot", math.Hypot).costly(),
	OpRemainder: ofTwoFloats("remainder", math.Remainder).costly(),
}

// FloatFunctions computes the ops of this file that take one float.
var FloatFunctions = map[Op]func(float64) float64{
	OpSqrt: math.Sqrt, OpFloor: math.Floor, OpExp: power.Exp, OpLn: power.Ln, OpLog2: power.Log2, OpLog10: power.Log10,
	OpCbrt: math.Cbrt, OpSin: math.Sin, OpCos: math.Cos, OpTan: math.Tan,
	OpSinh: hyperbolic(math.Sinh), OpCosh: hyperbolic(math.Cosh), OpTanh: math.Tanh,
	OpAsinh: math.Asinh, OpAcosh: math.Acosh, OpAtanh: math.Atanh, OpLog1p: math.Log1p, OpExpm1: math.Expm1,
	OpErf: math.Erf, OpErfc: math.Erfc, OpGamma: math.Gamma, OpLogGamma: logGamma,
}

func logGamma(x float64) float64 {
	size, _ := math.Lgamma(x)
	return size
}

// hyperbolic keeps Go's sinh and cosh from overflowing before their results do.
func hyperbolic(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if math.Abs(x) > 700 {
			return f(x/2) * power.Exp(math.Abs(x)/2)
		}
		return f(x)
	}
}

func bitwise(name string, f func(a, b uint64) uint64) OpInfo {
	return generic(name, integers, same, same, same).computedBy(func(a, b, _ Const) Const {
		return WideConst(a.Rep, int128.Int{Lo: f(a.Bits.Lo, b.Bits.Lo), Hi: int64(f(uint64(a.Bits.Hi), uint64(b.Bits.Hi)))})
	})
}

func shift(name string, f func(x int128.Int, count uint) int128.Int) OpInfo {
	return generic(name, integers, same, same, same).computedBy(func(x, count, _ Const) Const {
		width := uint(128)
		if x.Rep == I64 {
			width = 64
		}
		return WideConst(x.Rep, f(x.Bits, uint(count.Bits.Lo)%width))
	})
}

func ofFloat(name string, op Op) OpInfo {
	f := FloatFunctions[op]
	return fixed(name, F64, F64).computedBy(func(x, _, _ Const) Const { return FloatConst(f(x.Float())) })
}

func ofTwoFloats(name string, f func(x, y float64) float64) OpInfo {
	return fixed(name, F64, F64, F64).computedBy(func(x, y, _ Const) Const { return FloatConst(f(x.Float(), y.Float())) })
}

func (info OpInfo) costly() OpInfo {
	info.Costly = true
	return info
}

func evalForest(model forest.Model, output int64, features []Const) Const {
	bins, margin := make([]uint16, len(features)), make([]float64, 1)
	for i, feature := range features {
		bins[i] = model.Bin(i, feature.Float())
	}
	model.Margins(margin, output, bins)
	return FloatConst(margin[0])
}

// LnFixed is the ln.fixed op.
func LnFixed(x float64) int128.Int {
	hi, lo := power.LnFixed(x)
	return int128.FromFloat64(hi).Add(int128.FromFloat64(lo))
}
