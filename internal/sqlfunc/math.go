package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
)

func mathFunctions() map[string]function {
	power := ofDoubles(ir.OpPow, 2)
	return map[string]function{
		"sqrt":  ofDoubles(ir.OpSqrt, 1),
		"cbrt":  ofDoubles(ir.OpCbrt, 1),
		"exp":   ofDoubles(ir.OpExp, 1),
		"ln":    ofDoubles(ir.OpLn, 1),
		"log2":  ofDoubles(ir.OpLog2, 1),
		"log10": ofDoubles(ir.OpLog10, 1),
		"log":   {typing: overloads(doubles(1), doubles(2)), strict: lowerLog},
		"pow":   power, "power": power, "**": power, "^": power,

		"sin":   ofDoubles(ir.OpSin, 1),
		"cos":   ofDoubles(ir.OpCos, 1),
		"tan":   ofDoubles(ir.OpTan, 1),
		"sinh":  ofDoubles(ir.OpSinh, 1),
		"cosh":  ofDoubles(ir.OpCosh, 1),
		"tanh":  ofDoubles(ir.OpTanh, 1),
		"atan2": ofDoubles(ir.OpAtan2, 2),
		"atan":  ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpAtan2, x, c.Float(1)) }),
		"asin":  ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpAtan2, x, c.otherLeg(x)) }),
		"acos":  ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpAtan2, c.otherLeg(x), x) }),
		"cot":   ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpDiv, c.Float(1), c.Op(ir.OpTan, x)) }),

		"pi":      {typing: doubles(0), strict: func(c *call, _ []Value) *ir.Value { return c.Float(math.Pi) }},
		"degrees": ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpMul, x, c.Float(180/math.Pi)) }),
		"radians": ofDouble(func(c *call, x *ir.Value) *ir.Value { return c.Op(ir.OpMul, x, c.Float(math.Pi/180)) }),

		"sign":     {typing: typeSign, strict: lowerSign},
		"isnan":    {typing: signature(ir.Boolean, ir.Double), strict: func(c *call, args []Value) *ir.Value { return c.isNaN(args[0].Data) }},
		"isinf":    {typing: typeFiniteness, strict: lowerIsInf},
		"isfinite": {typing: typeFiniteness, strict: lowerIsFinite},
		"greatest": {typing: typeGreatest, general: extreme(ir.OpGt), nullable: allNullable},
		"least":    {typing: typeGreatest, general: extreme(ir.OpLt), nullable: allNullable},
	}
}

// typeGreatest leaves out intervals, which DuckDB's greatest and least order unlike its comparisons.
func typeGreatest(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := typeCoalesce(args)
	if t.HasInterval() {
		err = errNoMatch
	}
	return params, t, err
}

func ofDouble(lower func(c *call, x *ir.Value) *ir.Value) function {
	return function{typing: doubles(1), strict: func(c *call, args []Value) *ir.Value { return lower(c, args[0].Data) }}
}

func ofDoubles(op ir.Op, count int) function {
	return function{typing: doubles(count), strict: oneOp(op)}
}

func lowerLog(c *call, args []Value) *ir.Value {
	if len(args) == 1 {
		return c.Op(ir.OpLog10, args[0].Data)
	}
	return c.Op(ir.OpDiv, c.Op(ir.OpLog10, args[1].Data), c.Op(ir.OpLog10, args[0].Data))
}

// otherLeg is the root of 1 - x², in a form that keeps its digits where x is near 1.
func (c *call) otherLeg(x *ir.Value) *ir.Value {
	return c.Op(ir.OpSqrt, c.Op(ir.OpMul, c.minus(c.Float(1), x), c.Op(ir.OpAdd, c.Float(1), x)))
}

func typeSign(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeSameNumber(args)
	return params, ir.TinyInt.Type(), err
}

func lowerSign(c *call, args []Value) *ir.Value {
	x := args[0].Data
	positive := c.Op(ir.OpGt, x, c.Zero(x.Rep))
	if x.Rep == ir.F64 {
		positive = c.And(positive, c.Not(c.isNaN(x)))
	}
	return c.minus(c.Convert(positive, ir.I64), c.Convert(c.Op(ir.OpLt, x, c.Zero(x.Rep)), ir.I64))
}

func typeFiniteness(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.IsTemporal() {
		return typeAnyTest(args)
	}
	return signature(ir.Boolean, ir.Double)(args)
}

func lowerIsInf(c *call, args []Value) *ir.Value {
	if args[0].Type.IsTemporal() {
		return c.outside(args[0].Data, args[0].Type)
	}
	return c.Op(ir.OpEq, c.Op(ir.OpAbs, args[0].Data), c.Float(math.Inf(1)))
}

func lowerIsFinite(c *call, args []Value) *ir.Value {
	if args[0].Type.IsTemporal() {
		return c.Not(lowerIsInf(c, args))
	}
	return c.isFinite(args[0].Data)
}

// extreme lowers greatest and least, which skip NULLs, and keep the first of equal values.
func extreme(beats ir.Op) func(*call) Value {
	return func(c *call) Value {
		best := c.Lower(c.expr.Args[0])
		for _, arg := range c.expr.Args[1:] {
			v := c.Lower(arg)
			wins := c.And(v.Valid, c.Or(c.Not(best.Valid), c.compare(beats, v, best)))
			best.Data, best.Valid = c.Select(wins, v.Data, best.Data), c.Or(best.Valid, v.Valid)
		}
		return best
	}
}
