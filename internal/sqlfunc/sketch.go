package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// sketchFunctions are what fuse builds histograms and sketches of. Each gives the same bits on every device.
func sketchFunctions() map[string]function {
	return map[string]function{
		"stable_hash":     {typing: giving(ir.BigInt), strict: lowerStableHash, internal: true},
		"hash_bucket":     {typing: giving(ir.BigInt), strict: lowerHashBucket, internal: true},
		"magnitude":       {typing: giving(ir.BigInt), strict: lowerMagnitude, internal: true},
		"sketch_estimate": {typing: giving(ir.BigInt), strict: lowerSketchEstimate, internal: true},
		"shifted_sum":     {typing: giving(ir.HugeInt), strict: lowerShiftedSum, internal: true},
	}
}

// lowerStableHash gives equal values of one type the same hash.
func lowerStableHash(c *call, args []Value) *ir.Value {
	x := c.Canonical(args[0])
	switch x.Rep {
	case ir.Bool:
		x = c.Convert(x, ir.I64)
	case ir.F64:
		x = c.Op(ir.OpFloatKey, c.Op(ir.OpAdd, x, c.Float(0))) // adding 0 turns -0 into 0
	case ir.I128:
		x = c.Op(ir.OpBitXor, c.Op(ir.OpHash, c.Op(ir.OpHigh, x)), c.Convert(x, ir.I64))
	}
	return c.Op(ir.OpHash, x)
}

// The arguments of "hash_bucket" are a value and a number of buckets, less than 2^31. They count from 0.
func lowerHashBucket(c *call, args []Value) *ir.Value {
	fraction := c.Op(ir.OpBitAnd, lowerStableHash(c, args), c.Int(math.MaxUint32))
	return c.Op(ir.OpShiftRight, c.Op(ir.OpMul, fraction, args[1].Data), c.Int(32))
}

// HasMagnitude reports whether "magnitude" takes a type.
func HasMagnitude(t ir.Type) bool { return t.IsNumeric() || t.IsTemporal() || t.IsTime() }

// The arguments of "magnitude" are x, a finite origin of its type, and a number of bits. It is the sign, the exponent and so
// many bits of the distance from the origin to x. A greater x never has a lesser one.
func lowerMagnitude(c *call, args []Value) *ir.Value {
	const fractionBits = 52
	distance := c.minus(c.orderedFloat(args[0].Data), c.orderedFloat(args[1].Data))
	return c.Op(ir.OpShiftRight, c.Op(ir.OpFloatKey, distance), c.minus(c.Int(fractionBits), args[2].Data))
}

// orderedFloat is near a number, and never less for a greater one. Converting an i128 rounds twice, which may not keep its order.
func (c *call) orderedFloat(x *ir.Value) *ir.Value {
	if x.Rep != ir.I128 {
		return c.Convert(x, ir.F64)
	}
	// Beyond 64 bits only the upper half counts. It is rounded away from zero, so that it stays beyond the narrow values.
	high := c.Convert(c.Op(ir.OpHigh, x), ir.F64)
	away := c.Select(c.Op(ir.OpLt, x, c.integer(ir.I128, int128.Int{})), high, c.Op(ir.OpAdd, high, c.Float(1)))
	return c.Select(c.outside(x, ir.BigInt.Type()), c.Op(ir.OpMul, away, c.Float(0x1p64)), c.Convert(c.Convert(x, ir.I64), ir.F64))
}

// A sketch splits hashes among its registers by their first bits, and keeps the least of the rest in each.
// Its standard error is one over the root of their number: 1.6%.
const (
	SketchRegisters = 1 << registerBits
	registerBits    = 12
	keptBits        = 64 - registerBits
)

// SketchEntry returns the register of x, which is NULL if x is, and what x offers to it, which is never NULL.
func SketchEntry(x *ir.Expr) (register, hash *ir.Expr) {
	whole := Must("stable_hash", x)
	kept := Must("&", whole, ir.BigIntLiteral(1<<keptBits-1))
	return Must(">>", whole, ir.BigIntLiteral(keptBits)), Must("coalesce", kept, ir.BigIntLiteral(0))
}

// The arguments of "sketch_estimate" are the number of registers that are filled, and the sum of their hashes.
//
// Laid end to end, the registers are a line on which the hashes fall at random. Each has been searched up to its first hash,
// or to its end. The likeliest density is the number of hashes found, over the length that was searched.
func lowerSketchEstimate(c *call, args []Value) *ir.Value {
	filled := c.Convert(args[0].Data, ir.F64)
	untilHashes := c.Op(ir.OpMul, c.Convert(args[1].Data, ir.F64), c.Float(1.0/(1<<keptBits)))
	searched := c.Op(ir.OpAdd, c.minus(c.Float(SketchRegisters), filled), untilHashes)
	estimate := c.Op(ir.OpDiv, c.Op(ir.OpMul, filled, c.Float(SketchRegisters)), searched)
	return c.Convert(c.Op(ir.OpRound, estimate), ir.I64)
}

// The arguments of "shifted_sum" are a sum of 64-bit values, their number, what is added to each, and one of the additions,
// which is there only to overflow.
func lowerShiftedSum(c *call, args []Value) *ir.Value {
	return c.Op(ir.OpAdd, args[0].Data, c.Op(ir.OpMul, c.Convert(args[1].Data, ir.I128), args[2].Data))
}
