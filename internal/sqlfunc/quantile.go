package sqlfunc

import (
	"errors"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// A quantile's second argument is a fraction that is the same for all rows. A negative one counts from the greatest value.
func typeQuantile(continuous bool) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 2 {
			return nil, ir.Type{}, errNoMatch
		}
		fraction, t := args[1], args[0].Type
		isFraction := IsConstant(fraction) && (fraction.Type.IsNumeric() || fraction.Type.Kind == ir.Null)
		if !isFraction || fraction.Kind == ir.Literal && (fraction.Value.Null || !(math.Abs(floatOf(fraction)) <= 1)) {
			return nil, t, errors.New(badFraction)
		}
		fractionType := fraction.Type
		if continuous || fractionType.Kind != ir.Decimal || fractionType.Rep() != ir.I64 {
			fractionType = ir.Double.Type()
		}
		if !continuous {
			return []ir.Type{t, fractionType}, t, nil
		}
		t, ok := interpolated(t)
		if !ok {
			return nil, t, errNoMatch
		}
		return []ir.Type{t, fractionType}, t, nil
	}
}

const badFraction = "a quantile takes one constant or parameter from -1 to 1"

// IsQuantile reports whether the aggregate with this name takes a fraction.
func IsQuantile(name string) bool {
	return name == "quantile_cont" || name == "quantile_disc" || name == "approx_quantile"
}

// typeApproximateQuantile keeps whole numbers and dates, so what lies between two is rounded.
func typeApproximateQuantile(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := typeQuantile(true)(args)
	if err != nil {
		return nil, t, err
	}
	switch own := args[0].Type; {
	case own.Kind == ir.Float:
		t = ir.Double.Type()
	case own.Kind == ir.UBigInt:
		t = ir.HugeInt.Type()
	case own.IsUnsigned() || own.Kind == ir.Null:
		t = ir.BigInt.Type()
	default:
		t = own
	}
	return []ir.Type{t, params[1]}, t, nil
}

func floatOf(literal *ir.Expr) float64 {
	if literal.Type.IsFloat() {
		return literal.Value.Float()
	}
	return literal.Value.Bits.Float64() / math.Pow10(literal.Type.Scale)
}

// CountsFromGreatest reports whether a quantile's fraction is a negative constant, for which the values are to be sorted in descending order.
func CountsFromGreatest(fraction *ir.Expr) bool {
	return fraction.Kind == ir.Literal && floatOf(fraction) < 0
}

// interpolated returns the type of a value between two of type t, if there is such a thing.
func interpolated(t ir.Type) (ir.Type, bool) {
	switch {
	case t.IsInteger() || t.Kind == ir.Null:
		return ir.Double.Type(), true
	case t.Kind == ir.Date:
		return ir.Timestamp.Type(), true
	}
	return t, t.IsNumeric() || t.IsTemporal() || t.Kind == ir.Time || t.Kind == ir.Interval
}

func typeMedian(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 || args[0].Type.IsTime() && args[0].Type.Kind != ir.Time {
		return nil, ir.Type{}, errNoMatch
	}
	t, _ := interpolated(args[0].Type)
	return []ir.Type{t}, t, nil
}

func medianAsQuantile(x *ir.Expr) (name string, args []*ir.Expr) {
	args = []*ir.Expr{x, double(0.5)}
	if _, ok := interpolated(x.Type); ok {
		return "quantile_cont", args
	}
	return "quantile_disc", args
}

// QuantileRows returns the numbers, from 1, of the sorted values that a quantile of so many needs: one, or
// two to interpolate between.
func QuantileRows(quantile, count *ir.Expr) []*ir.Expr {
	row := func(which int64) *ir.Expr {
		fraction := quantile.Args[1]
		if fraction.Kind == ir.Literal {
			return Must("quantile_row", count, fraction, ir.BigIntLiteral(which))
		}
		// The order is ascending, whatever the sign turns out to be.
		zero, _ := Cast(ir.BigIntLiteral(0), fraction.Type, ir.Pos{}) // as any integer can be
		checked := Must("case", Must("<=", Must("abs", fraction), double(1)), fraction, Failing(fraction.Type, quantile.Pos, errors.New(badFraction)))
		number := Must("quantile_row", count, checked, ir.BigIntLiteral(which))
		return Must("case", Must("<", fraction, zero), Must("-", Must("+", count, ir.BigIntLiteral(1)), number), number)
	}
	if quantile.Name == "quantile_disc" {
		return []*ir.Expr{row(discreteRow)}
	}
	return []*ir.Expr{row(rowBelow), row(rowAbove)}
}

const (
	discreteRow = iota
	rowBelow
	rowAbove
)

func typeQuantileRow(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return []ir.Type{ir.BigInt.Type(), args[1].Type, ir.BigInt.Type()}, ir.BigInt.Type(), nil
}

func lowerQuantileRow(c *call, args []Value) *ir.Value {
	count, fraction := args[0].Data, args[1].Data
	if which := args[2].Data.Const.Int(); which != discreteRow {
		below, beyond := c.quantilePlace(count, fraction)
		return c.Op(ir.OpAdd, c.plus(below, 1), c.Convert(c.And(c.Bool(which == rowAbove), c.Op(ir.OpGt, beyond, c.Float(0))), ir.I64))
	}
	var after *ir.Value
	if fraction.Rep == ir.F64 {
		n := c.Convert(count, ir.F64)
		after = c.Convert(c.minus(n, c.Op(ir.OpMul, n, c.Op(ir.OpAbs, fraction))), ir.I64)
	} else {
		one := int128.Pow10(args[1].Type.Scale)
		rest := c.minus(c.integer(ir.I128, one), c.Convert(c.magnitudeOf(fraction), ir.I128))
		after = c.Convert(c.Op(ir.OpDiv, c.Op(ir.OpMul, c.Convert(count, ir.I128), rest), c.integer(ir.I128, one)), ir.I64)
	}
	return c.Select(c.Op(ir.OpLt, after, count), c.minus(count, after), c.Int(1))
}

// quantilePlace returns the index of the value at or below a quantile, and how far towards the next it lies.
func (c *call) quantilePlace(count, fraction *ir.Value) (index, beyond *ir.Value) {
	place := c.Op(ir.OpMul, c.Convert(c.plus(count, -1), ir.F64), c.Op(ir.OpAbs, fraction))
	return c.Convert(place, ir.I64), c.minus(place, c.Op(ir.OpTrunc, place))
}

// The arguments of "interpolate" are the values in a quantile's two rows, the count and the fraction.
func typeInterpolate(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return []ir.Type{args[0].Type, args[0].Type, ir.BigInt.Type(), ir.Double.Type()}, args[0].Type, nil
}

// lowerInterpolate rounds each type as DuckDB does, but keeps a time, or a wide number, between its two.
func lowerInterpolate(c *call, args []Value) *ir.Value {
	t, first, second := c.expr.Type, args[0].Data, args[1].Data
	_, beyond := c.quantilePlace(args[2].Data, args[3].Data)
	weighted := func(v, weight *ir.Value) *ir.Value { return c.Op(ir.OpMul, c.Convert(v, ir.F64), weight) }
	between := c.Op(ir.OpAdd, weighted(first, c.minus(c.Float(1), beyond)), weighted(second, beyond))
	switch {
	case t.IsFloat():
		return c.Select(c.Op(ir.OpEq, beyond, c.Float(0)), first, c.rounded(between, t))
	case t.Kind == ir.Interval:
		return c.betweenIntervals(first, second, beyond)
	case t.Rep() == ir.I128:
		c.fail(c.Op(ir.OpSubOverflows, second, first), "overflow in a quantile")
		between = c.Op(ir.OpAdd, first, c.Convert(weighted(c.minus(second, first), beyond), ir.I128))
	case t.Kind == ir.Decimal:
		return c.decimalBetween(first, second, beyond)
	default:
		c.refuse(c.And(c.Op(ir.OpNe, first, second), c.Or(c.outside(first, t), c.outside(second, t))), "interpolating an infinite date or timestamp is not supported")
		between = c.Convert(c.Op(ir.OpRound, between), ir.I64)
	}
	ascending := c.Op(ir.OpLt, first, second)
	least, greatest := c.Select(ascending, first, second), c.Select(ascending, second, first)
	return c.Select(c.Op(ir.OpLt, between, least), least, c.Select(c.Op(ir.OpGt, between, greatest), greatest, between))
}

// decimalBetween rounds its sum to a DOUBLE, as DuckDB does. Only that rounding can take it past the type's greatest value.
func (c *call) decimalBetween(first, second, beyond *ir.Value) *ir.Value {
	from := c.Convert(first, ir.F64)
	between := c.Convert(c.Op(ir.OpFMA, c.minus(c.Convert(second, ir.F64), from), beyond, from), ir.I64)
	return c.Select(c.Or(c.Op(ir.OpEq, beyond, c.Float(0)), c.outside(between, c.expr.Type)), first, between)
}
