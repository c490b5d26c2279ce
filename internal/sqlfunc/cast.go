package sqlfunc

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Casts to or from text, and those that rebuild a nested value, have names of their own, since they keep neither order nor distinctness.
func castFunctions() map[string]function {
	return map[string]function{
		"cast":        {strict: lowerCast, internal: true},
		"cast_text":   {strict: lowerCast, internal: true},
		"cast_nested": {strict: lowerCast, internal: true},
		"try_cast":    {strict: lowerCast, tries: true, nullable: always, internal: true},
		"failing":     {general: lowerFailing, nullable: never, internal: true},
	}
}

// limitError is a problem that comes of a limit of gqc's own.
type limitError string

func (e limitError) Error() string { return string(e) }

// Failing returns a constant of the type t that is an error for any row that needs its value.
func Failing(t ir.Type, pos ir.Pos, problem error) *ir.Expr {
	message := TextLiteral(problem.Error())
	return &ir.Expr{Kind: ir.Call, Name: "failing", Type: t, Pos: pos, Args: []*ir.Expr{message, ir.BooleanLiteral(errors.As(problem, new(limitError)))}}
}

// IsFailing reports whether Failing made e.
func IsFailing(e *ir.Expr) bool { return e.IsCall("failing") }

// FailureOf returns the message of a Failing constant.
func FailureOf(e *ir.Expr) string { return e.Args[0].Value.Str }

func lowerFailing(c *call) Value {
	if c.expr.Args[1].Value.Bool() {
		c.refuse(c.Bool(true), FailureOf(c.expr))
	} else {
		c.fail(c.Bool(true), FailureOf(c.expr))
	}
	return Value{c.expr.Type, c.Zero(c.expr.Type.Rep()), c.Bool(true)}
}

func lowerCast(c *call, args []Value) *ir.Value { return c.cast(args[0], c.expr.Type) }

func (c *call) cast(v Value, to ir.Type) *ir.Value {
	from, x := v.Type, v.Data
	message := fmt.Sprintf("a %s value is out of range for %s", from, to)
	switch {
	case to.Covers(from) && from.Scale == to.Scale:
		return c.Convert(x, to.Rep())
	case from.Kind == ir.Null:
		return c.Zero(to.Rep())
	case isJSONCast(from, to):
		return c.castJSON(v, to)
	case from.IsNested() || to.IsNested():
		return c.castNested(v, to)
	case to.Kind == ir.Varchar:
		return c.toText(v)
	case from.Kind == ir.Varchar:
		return c.fromText(x, to)
	case to.Kind == ir.Boolean:
		return c.Op(ir.OpNe, x, c.Zero(x.Rep))
	case from.Kind == ir.Boolean:
		return c.cast(Value{Type: ir.DecimalType(1, 0), Data: c.Convert(x, ir.I64)}, to)
	case to.IsTemporal():
		return c.toTemporal(x, from, to, message)
	case to.IsTime():
		return c.toTime(x, from, to)
	case from.IsExact() && to.IsExact():
		return c.rescale(x, from, to, message)
	case from.IsExact():
		return c.exactToFloat(x, from, to)
	case to.IsExact():
		return c.floatToExact(x, to, message)
	}
	single := c.Op(ir.OpSingle, x)
	c.fail(c.And(c.isFinite(x), c.Not(c.isFinite(single))), message)
	return single
}

// rescale converts between integers and decimals, rounding halves away from zero.
func (c *call) rescale(x *ir.Value, from, to ir.Type, message string) *ir.Value {
	x = c.Convert(x, max(from.Rep(), to.Rep()))
	factor := c.integer(x.Rep, int128.Pow10(max(to.Scale-from.Scale, from.Scale-to.Scale)))
	switch {
	case to.Covers(from):
		x = c.Op(ir.OpMul, x, factor)
	case to.Scale > from.Scale:
		x = c.checked(ir.OpMul, x, factor, to, message)
	default:
		if to.Scale < from.Scale {
			// At most 38 digits plus half a factor: there is room.
			half := c.Op(ir.OpDiv, factor, c.integer(x.Rep, int128.From64(2)))
			away := c.Select(c.Op(ir.OpLt, x, c.Zero(x.Rep)), c.Op(ir.OpSub, c.Zero(x.Rep), half), half)
			x = c.Op(ir.OpDiv, c.Op(ir.OpAdd, x, away), factor)
		}
		c.fail(c.outside(x, to), message)
	}
	return c.Convert(x, to.Rep())
}

func (c *call) exactToFloat(x *ir.Value, from, to ir.Type) *ir.Value {
	convert := func(v *ir.Value) *ir.Value {
		if to.Kind == ir.Float && v.Rep == ir.I64 {
			return c.Op(ir.OpSingle, v) // rounding through a double could differ
		}
		return c.rounded(c.Convert(v, ir.F64), to)
	}
	if from.Scale == 0 {
		return convert(x)
	}
	divisor := c.rounded(c.Float(powerOfTen(from.Scale)), to)
	unscale := func(v *ir.Value) *ir.Value { return c.rounded(c.Op(ir.OpDiv, convert(v), divisor), to) }
	// One division is enough where the float holds both of its operands.
	exact, mostExactScale := int128.From64(1<<53), 22
	if to.Kind == ir.Float {
		exact, mostExactScale = int128.From64(1<<24), 10
	}
	if from.Scale > mostExactScale {
		return c.nearestQuotient(x, from.Scale, to)
	}
	if _, greatest := from.Range(); greatest.Less(exact) {
		return unscale(x)
	}
	isInexact := c.Op(ir.OpOutside, x, c.integer(x.Rep, exact.Neg()), c.integer(x.Rep, exact))
	return c.either(isInexact, func() *ir.Value { return c.nearestQuotient(x, from.Scale, to) }, func() *ir.Value { return unscale(x) })
}

// nearestQuotient divides an integer by a power of ten, where a float cannot hold both. It takes each as the sum of two
// doubles, and corrects a first quotient by what that leaves over.
func (c *call) nearestQuotient(x *ir.Value, scale int, to ir.Type) *ir.Value {
	split := func(n *ir.Value) (rough, rest *ir.Value) {
		rough = c.Convert(n, ir.F64)
		return rough, c.Convert(c.minus(n, c.Convert(rough, n.Rep)), ir.F64)
	}
	dividend, dividendRest := split(x)
	divisor, divisorRest := split(c.integer(ir.I128, int128.Pow10(scale)))
	first := c.Op(ir.OpDiv, dividend, divisor)
	negated := c.Op(ir.OpNeg, first)
	left := c.Op(ir.OpFMA, negated, divisorRest, c.Op(ir.OpAdd, c.Op(ir.OpFMA, negated, divisor, dividend), dividendRest))
	correction := c.Op(ir.OpDiv, left, divisor)
	nearest := c.Op(ir.OpAdd, first, correction)
	if to.Kind != ir.Float {
		return nearest
	}
	// To round twice does no harm if an inexact double is made odd, on the side of the true value.
	lost, bits := c.minus(correction, c.minus(nearest, first)), c.Op(ir.OpDoubleBits, nearest)
	isShort := c.Op(ir.OpEq, c.Op(ir.OpLt, lost, c.Float(0)), c.Op(ir.OpLt, nearest, c.Float(0)))
	odd := c.Op(ir.OpBitOr, c.Select(isShort, bits, c.plus(bits, -1)), c.Int(1))
	return c.Op(ir.OpSingle, c.Select(c.Op(ir.OpEq, lost, c.Float(0)), nearest, c.Op(ir.OpBitsDouble, odd)))
}

func (c *call) floatToExact(x *ir.Value, to ir.Type, message string) *ir.Value {
	var whole, fits *ir.Value
	if to.Kind == ir.Decimal {
		whole = c.Op(ir.OpRound, c.Op(ir.OpMul, x, c.Float(powerOfTen(to.Scale))))
		fits = c.Op(ir.OpLt, c.Op(ir.OpAbs, whole), c.Float(powerOfTen(to.Precision)))
	} else {
		whole = c.Op(ir.OpRoundEven, x)
		lo, hi := to.Range()
		least := lo.Float64()
		if to.Kind == ir.HugeInt {
			least = math.Nextafter(least, 0)
		}
		// hi+1 is a power of two, and the sum rounds to it where hi itself is not a float.
		fits = c.And(c.Op(ir.OpGe, whole, c.Float(least)), c.Op(ir.OpLt, whole, c.Float(hi.Float64()+1)))
	}
	c.fail(c.Not(fits), message)
	return c.Convert(whole, to.Rep())
}

// powerOfTen is the nearest double. math.Pow10 multiplies two of them above 1e31, and can miss it.
func powerOfTen(n int) float64 {
	f, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
	return f
}
