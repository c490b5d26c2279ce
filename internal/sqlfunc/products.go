package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/power"
	"github.com/gqc-dev/gqc/ir"
)

// Products and the aggregates of bits are made of sums of integers, and so can be merged in any order, and taken over frames.

// summandFunctions compute what a row adds to those sums.
func summandFunctions() map[string]function {
	return map[string]function{
		"ln_fixed":  {typing: signature(ir.HugeInt, ir.Double), strict: oneOp(ir.OpLnFixed), internal: true},
		"sign_bit":  {typing: signature(ir.BigInt, ir.Double), strict: lowerSignBit, internal: true},
		"bit_lanes": {typing: signature(ir.HugeInt, ir.HugeInt, ir.BigInt), strict: lowerBitLanes, internal: true},
	}
}

// sumOf adds up an integer that is too small to overflow its own type.
func (a *aggregateCall) sumOf(summand *ir.Expr) *ir.Value {
	return a.read(Part{Accumulator: ir.Accumulator{Merge: ir.Sum, Rep: summand.Type.Rep()}, input: wholeValue, args: []*ir.Expr{summand}})
}

func lowerSignBit(c *call, args []Value) *ir.Value {
	return c.Op(ir.OpShiftUnsigned, c.Op(ir.OpDoubleBits, args[0].Data), c.Int(63))
}

// product sums logarithms that have enough bits to spare for a product that is a float to come out exactly.
func (a *aggregateCall) product() *ir.Value {
	x := a.expr.Args[0]
	logarithm, unit := a.sumOf(Must("ln_fixed", x)), a.Float(1.0/power.FixedOne)
	rough := a.Convert(logarithm, ir.F64)
	rest := a.Convert(a.minus(logarithm, a.Convert(rough, ir.I128)), ir.F64)
	size := a.Op(ir.OpExpOfSum, a.mul(rough, unit), a.mul(rest, unit))

	// A zero, an infinity or a NaN has no logarithm, and decides the result.
	least, greatest := a.of("min", Must("abs", x)), a.of("max", Must("abs", x))
	hasZero, isFinite := a.Op(ir.OpEq, least, a.Float(0)), a.isFinite(greatest)
	size = a.Select(a.And(isFinite, a.Not(hasZero)), size, a.mul(least, greatest))
	isNegative := a.Op(ir.OpNe, a.Op(ir.OpBitAnd, a.sumOf(Must("sign_bit", x)), a.Int(1)), a.Int(0))
	return a.Select(isNegative, a.Op(ir.OpNeg, size), size)
}

func (a *aggregateCall) geometricMean() *ir.Value {
	return a.Op(ir.OpExp, a.of("avg", Must("ln", a.expr.Args[0])))
}

// One sum counts the ones at three places of a number, each in a lane that is wide enough for four trillion rows.
const lanes, laneBits = 3, 42

func typeBitAggregate(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.IsInteger() {
		return typeExtreme(args)
	}
	if len(args) == 1 && args[0].Type.Kind == ir.Null {
		return signature(ir.BigInt, ir.BigInt)(args)
	}
	return nil, ir.Type{}, errNoMatch
}

func (c *call) wide(n int64) *ir.Value { return c.integer(ir.I128, int128.From64(n)) }

// lowerBitLanes puts the bits of a number from a place on into a lane each.
func lowerBitLanes(c *call, args []Value) *ir.Value {
	first, spread := args[1].Data.Const.Int(), c.wide(0)
	for lane := range min(lanes, 128-first) {
		bit := c.Op(ir.OpBitAnd, c.Op(ir.OpShiftRight, args[0].Data, c.wide(first+lane)), c.wide(1))
		spread = c.Op(ir.OpBitOr, spread, c.Op(ir.OpShiftLeft, bit, c.wide(lane*laneBits)))
	}
	return spread
}

// ofBits sets each bit of the result by how many values have it.
func ofBits(isSet func(a *aggregateCall, ones *ir.Value) *ir.Value) aggregate {
	return aggregate{typing: typeBitAggregate, result: func(a *aggregateCall) *ir.Value {
		t, result := a.expr.Type, a.wide(0)
		for place := range int64(t.Bits()) {
			lane := place % lanes
			counts := a.sumOf(Must("bit_lanes", a.expr.Args[0], ir.BigIntLiteral(place-lane)))
			ones := a.Op(ir.OpBitAnd, a.Convert(a.Op(ir.OpShiftRight, counts, a.wide(lane*laneBits)), ir.I64), a.Int(1<<laneBits-1))
			weight := a.wide(1)
			if place == int64(t.Bits())-1 && !t.IsUnsigned() {
				weight = a.wide(-1)
			}
			result = a.Op(ir.OpBitOr, result, a.Select(isSet(a, ones), a.Op(ir.OpShiftLeft, weight, a.wide(place)), a.wide(0)))
		}
		return a.Convert(result, t.Rep())
	}}
}

func inAll(a *aggregateCall, ones *ir.Value) *ir.Value { return a.Op(ir.OpEq, ones, a.count()) }
func inAny(a *aggregateCall, ones *ir.Value) *ir.Value { return a.Op(ir.OpNe, ones, a.Int(0)) }
func inOdd(a *aggregateCall, ones *ir.Value) *ir.Value {
	return a.Op(ir.OpNe, a.Op(ir.OpBitAnd, ones, a.Int(1)), a.Int(0))
}
