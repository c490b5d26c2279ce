package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/power"
	"github.com/gqc-dev/gqc/ir"
)

// Products, and over frames the aggregates of bits, are made of sums of integers, and so can be merged in any order.

// summandFunctions compute what a row adds to those sums.
func summandFunctions() map[string]function {
	return map[string]function{
		"ln_fixed":     {typing: signature(ir.HugeInt, ir.Double), strict: oneOp(ir.OpLnFixed), internal: true},
		"sign_bit":     {typing: signature(ir.BigInt, ir.Double), strict: lowerSignBit, internal: true},
		"bit_word":     {typing: giving(ir.BigInt), strict: lowerBitWord, internal: true},
		"bit_counters": {typing: giving(ir.HugeInt), strict: lowerBitCounters, internal: true},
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

// One sum counts the ones at three places of a number, each in a counter that is wide enough for four trillion rows.
const counters, counterBits = 3, 42

func typeBitAggregate(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.IsInteger() {
		return typeOfArgument(args)
	}
	if len(args) == 1 && args[0].Type.Kind == ir.Null {
		return signature(ir.BigInt, ir.BigInt)(args)
	}
	return nil, ir.Type{}, errNoMatch
}

// lowerBitWord takes a number, which of its words to give, and the bits to flip in that.
func lowerBitWord(c *call, args []Value) *ir.Value {
	word := c.Convert(args[0].Data, ir.I64)
	if args[1].Data.Const.Int() > 0 {
		word = c.Op(ir.OpHigh, args[0].Data)
	}
	return c.Op(ir.OpBitXor, word, args[2].Data)
}

// lowerBitCounters puts the bits of a number from a place on into a counter each, as far as they are in one word.
func lowerBitCounters(c *call, args []Value) *ir.Value {
	first, word := args[1].Data.Const.Int(), c.Convert(args[0].Data, ir.I64)
	if first >= 64 {
		word = c.Op(ir.OpHigh, args[0].Data)
	}
	choices := []*ir.Value{c.Op(ir.OpBitAnd, c.Op(ir.OpShiftUnsigned, word, c.Int(first%64)), c.Int(1<<counters-1))}
	for bits := range int64(1 << counters) {
		var spread int128.Int
		for counter := range uint(counters) {
			spread = spread.Add(int128.From64(bits >> counter & 1).ShiftLeft(counter * counterBits))
		}
		choices = append(choices, c.integer(ir.I128, spread))
	}
	return c.Op(ir.OpChoose, choices...)
}

// onesAt counts the values that have the bit at a place.
func (a *aggregateCall) onesAt(place int64) *ir.Value {
	counter := place % 64 % counters
	counts := a.sumOf(Must("bit_counters", a.expr.Args[0], ir.BigIntLiteral(place-counter)))
	low, high := a.Convert(counts, ir.I64), a.Op(ir.OpHigh, counts)
	switch counter {
	case 1:
		low = a.Op(ir.OpBitOr, a.Op(ir.OpShiftUnsigned, low, a.Int(counterBits)), a.Op(ir.OpShiftLeft, high, a.Int(64-counterBits)))
	case 2:
		low = a.Op(ir.OpShiftUnsigned, high, a.Int(2*counterBits-64))
	}
	return a.Op(ir.OpBitAnd, low, a.Int(1<<counterBits-1))
}

// bitAggregate is computed for a group by a merge of words, with some bits flipped before and after. For a frame, isSet
// decides each bit by how many values have it.
type bitAggregate struct {
	merge   ir.Merge
	flipped int64
	isSet   func(a *aggregateCall, ones *ir.Value) *ir.Value
}

func (b bitAggregate) aggregate() aggregate {
	return aggregate{typing: typeBitAggregate, result: func(a *aggregateCall) *ir.Value {
		if a.expr.Type.Rep() == ir.I64 {
			return b.word(a, 0)
		}
		low := a.Op(ir.OpLow, a.Convert(b.word(a, 0), ir.I128))
		return a.Op(ir.OpAdd, a.mul(a.Convert(b.word(a, 1), ir.I128), a.integer(ir.I128, int128.Int{Hi: 1})), low)
	}}
}

func (b bitAggregate) word(a *aggregateCall, number int64) *ir.Value {
	if !a.framed {
		own := Must("bit_word", a.expr.Args[0], ir.BigIntLiteral(number), ir.BigIntLiteral(b.flipped))
		merged := a.read(Part{Accumulator: ir.Accumulator{Merge: b.merge, Rep: ir.I64}, input: wholeValue, args: []*ir.Expr{own}})
		return a.Op(ir.OpBitXor, merged, a.Int(b.flipped))
	}
	word, bits := a.Int(0), int64(a.expr.Type.Bits())
	for place := 64 * number; place < min(bits, 64*number+64); place++ {
		weight := int64(1) << (place % 64)
		if place == bits-1 && !a.expr.Type.IsUnsigned() {
			weight = -weight
		}
		word = a.Op(ir.OpBitOr, word, a.Select(b.isSet(a, a.onesAt(place)), a.Int(weight), a.Int(0)))
	}
	return word
}

func inAll(a *aggregateCall, ones *ir.Value) *ir.Value { return a.Op(ir.OpEq, ones, a.count()) }
func inAny(a *aggregateCall, ones *ir.Value) *ir.Value { return a.Op(ir.OpNe, ones, a.Int(0)) }
func inOdd(a *aggregateCall, ones *ir.Value) *ir.Value {
	return a.Op(ir.OpNe, a.Op(ir.OpBitAnd, ones, a.Int(1)), a.Int(0))
}
