package sqlfunc

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// A call of one of these is a draw. It is a hash of the run's seed and of its arguments, which are BIGINTs: a number that the frontend gives
// the call, and then what fuse adds to tell its row from all others. So it has one value for a row, however often and wherever it is computed.
func drawFunctions() map[string]function {
	return map[string]function{
		"random": {typing: giving(ir.Double), strict: lowerRandom},
		"uuid":   {typing: giving(ir.UUID), strict: lowerRandomUUID, synonyms: []string{"gen_random_uuid", "uuidv4"}},
	}
}

// Draws reports whether a name that Resolve returned is that of such a function.
func Draws(name string) bool { return name == "random" || name == "uuid" }

// IsDraw reports whether e is a call of one.
func IsDraw(e *ir.Expr) bool { return e.Kind == ir.Call && e.User == nil && Draws(e.Name) }

// HasDraw reports whether any part of e is.
func HasDraw(e *ir.Expr) bool { return IsDraw(e) || slices.ContainsFunc(e.Args, HasDraw) }

// drawn returns two words of random bits.
func (c *call) drawn(args []Value) (high, low *ir.Value) {
	seed := c.unwritten(ir.Param{Seed: true}, "seed", ir.HugeInt)
	high, low = c.Op(ir.OpHigh, seed), c.Convert(seed, ir.I64)
	for _, arg := range args {
		high, low = c.Op(ir.OpHash, c.Op(ir.OpBitXor, high, arg.Data)), c.Op(ir.OpHash, c.Op(ir.OpAdd, low, arg.Data))
	}
	return high, low
}

func lowerRandom(c *call, args []Value) *ir.Value {
	const digits = 53
	bits, _ := c.drawn(args)
	return c.Op(ir.OpMul, c.Convert(c.Op(ir.OpShiftUnsigned, bits, c.Int(64-digits)), ir.F64), c.Float(math.Ldexp(1, -digits)))
}

// lowerRandomUUID makes one of version 4.
func lowerRandomUUID(c *call, args []Value) *ir.Value {
	const versionBits, version, variant = 0xf000, 0x4000, math.MinInt64
	high, low := c.drawn(args)
	high = c.Op(ir.OpBitOr, c.Op(ir.OpBitAnd, high, c.Int(^versionBits)), c.Int(version))
	low = c.Op(ir.OpBitOr, c.Op(ir.OpShiftUnsigned, low, c.Int(2)), c.Int(variant))
	return c.Op(ir.OpAdd, c.Op(ir.OpShiftLeft, c.Convert(high, ir.I128), c.Convert(c.Int(64), ir.I128)), c.Op(ir.OpLow, c.Convert(low, ir.I128)))
}
