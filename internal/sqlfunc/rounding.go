package sqlfunc

import (
	"errors"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// direction is the way that a function rounds.
type direction uint8

const (
	halfAway direction = iota
	halfEven
	towardsZero
	down
	up
)

func roundingFunctions() map[string]function {
	rounding := func(d direction, synonyms ...string) function {
		return function{typing: d.typing, strict: d.lower, folds: true, synonyms: synonyms}
	}
	return map[string]function{
		"round":      rounding(halfAway),
		"round_even": rounding(halfEven, "roundbankers"),
		"trunc":      rounding(towardsZero),
		"floor":      rounding(down),
		"ceil":       rounding(up, "ceiling"),
	}
}

func (d direction) takesDigits() bool { return d != down && d != up }

func (d direction) typing(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	withDigits := len(args) == 2 && d.takesDigits() && converts(args[1], ir.Integer.Type())
	if !withDigits && (len(args) != 1 || d == halfEven) || !args[0].Type.IsNumeric() && args[0].Type.Kind != ir.Null {
		return nil, ir.Type{}, errNoMatch
	}
	t, digits := d.operand(args[0].Type), 0
	if withDigits && t.IsExact() {
		constant, err := Cast(args[1], ir.Integer.Type(), ir.Pos{})
		if err != nil {
			return nil, ir.Type{}, err
		}
		if constant.Kind != ir.Literal || constant.Value.Null && t.Kind == ir.Decimal {
			return nil, ir.Type{}, errors.New("the digits to round an integer or a decimal to must be a constant number")
		}
		digits = int(constant.Value.Int())
	}
	result := t
	if t.Kind == ir.Decimal {
		result.Scale = min(max(digits, 0), t.Scale)
		if carries := t.Scale == 0 && digits < 0 && -digits <= t.Precision && d != towardsZero; carries {
			result.Precision = min(t.Precision+1, ir.MaxPrecision)
		}
	}
	return []ir.Type{t, ir.Integer.Type()}[:len(args)], result, nil
}

// operand is the type in which a value of type t is rounded.
func (d direction) operand(t ir.Type) ir.Type {
	switch {
	case t.IsFloat() || t.Kind == ir.Decimal:
		return t
	case !d.takesDigits():
		return ir.Double.Type()
	case t.Kind == ir.Null:
		return ir.BigInt.Type()
	case t.IsUnsigned() && d != towardsZero:
		return firstCovering(t, t, ir.BigInt)
	}
	return t
}

func (d direction) lower(c *call, args []Value) *ir.Value {
	switch x := args[0]; {
	case x.Type.IsFloat() && len(args) == 1:
		return d.wholeFloat(c, x.Data)
	case x.Type.IsFloat():
		return d.floatToDigits(c, x.Data, args[1].Data)
	case len(args) == 1:
		return d.exactToDigits(c, x, 0)
	}
	return d.exactToDigits(c, args[0], int(args[1].Data.Const.Int()))
}

func (d direction) wholeFloat(c *call, x *ir.Value) *ir.Value {
	if d == up {
		return c.Op(ir.OpNeg, c.Op(ir.OpFloor, c.Op(ir.OpNeg, x)))
	}
	return c.Op([...]ir.Op{halfAway: ir.OpRound, halfEven: ir.OpRoundEven, towardsZero: ir.OpTrunc, down: ir.OpFloor}[d], x)
}

// floatToDigits leaves x as it is where scaling it overflows.
func (d direction) floatToDigits(c *call, x, digits *ir.Value) *ir.Value {
	factor := c.Op(ir.OpPow, c.Float(10), c.Op(ir.OpAbs, c.Convert(digits, ir.F64)))
	scaled := func(there, back ir.Op, otherwise *ir.Value) *ir.Value {
		result := c.Op(back, d.wholeFloat(c, c.Op(there, x, factor)), factor)
		return c.Select(c.isFinite(result), result, otherwise)
	}
	result := c.either(c.Op(ir.OpLt, digits, c.Int(0)), func() *ir.Value {
		vanishes := c.And(c.Bool(d != towardsZero), c.Op(ir.OpEq, factor, c.Float(math.Inf(1))))
		return scaled(ir.OpDiv, ir.OpMul, c.Select(c.And(vanishes, c.isFinite(x)), c.Float(0), x))
	}, func() *ir.Value { return scaled(ir.OpMul, ir.OpDiv, x) })
	return c.rounded(result, c.expr.Type)
}

func (d direction) exactToDigits(c *call, v Value, digits int) *ir.Value {
	t, dropped := c.expr.Type, v.Type.Scale-digits
	switch {
	case dropped <= 0:
		return v.Data
	case dropped > v.Type.AsDecimal().Precision:
		return c.Zero(t.Rep())
	}
	rep := t.Rep()
	if dropped > ir.MaxNarrowPrecision {
		rep = ir.I128
	}
	x := d.divide(c, c.Convert(v.Data, rep), int128.Pow10(dropped))
	if digits < 0 {
		x = c.checked(ir.OpMul, x, c.integer(rep, int128.Pow10(-digits)), t, c.overflow("rounding"))
	}
	return c.Convert(x, t.Rep())
}

// divide rounds the quotient of x and a power of ten.
func (d direction) divide(c *call, x *ir.Value, divisor int128.Int) *ir.Value {
	quotient := c.Op(ir.OpDiv, x, c.integer(x.Rep, divisor))
	if d == towardsZero {
		return quotient
	}
	rest := c.minus(x, c.Op(ir.OpMul, quotient, c.integer(x.Rep, divisor)))
	var rises, falls *ir.Value
	switch half, _ := divisor.DivRem(int128.From64(2)); d {
	case down:
		rises, falls = c.Bool(false), c.Op(ir.OpLt, rest, c.Zero(x.Rep))
	case up:
		rises, falls = c.Op(ir.OpGt, rest, c.Zero(x.Rep)), c.Bool(false)
	case halfEven: // an odd quotient tips a half over
		rest = c.Op(ir.OpAdd, rest, c.Op(ir.OpRem, quotient, c.integer(x.Rep, int128.From64(2))))
		rises, falls = c.Op(ir.OpGt, rest, c.integer(x.Rep, half)), c.Op(ir.OpLt, rest, c.integer(x.Rep, half.Neg()))
	default:
		rises, falls = c.Op(ir.OpGe, rest, c.integer(x.Rep, half)), c.Op(ir.OpLe, rest, c.integer(x.Rep, half.Neg()))
	}
	return c.Op(ir.OpAdd, quotient, c.Convert(c.minus(c.Convert(rises, ir.I64), c.Convert(falls, ir.I64)), x.Rep))
}
