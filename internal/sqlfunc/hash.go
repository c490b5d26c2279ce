package sqlfunc

import (
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/ir"
)

// hash gives DuckDB's own values, since users keep them, and sample by them.

const (
	hashFactor     = 0xd6e8feb86659fd93 - 1<<64
	hashOfNull     = 0xbf58476d1ce4e5b9 - 1<<64
	textHashSeed   = 0xe17a1465
	textSizeFactor = 0xc6a4a7935bd1e995 - 1<<64
)

func typeHash(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.Type{}, errNoMatch
	}
	for _, arg := range args {
		if err := checkHashable(arg.Type); err != nil {
			return nil, ir.Type{}, err
		}
	}
	return typesOf(args), ir.UBigInt.Type(), nil
}

func checkHashable(t ir.Type) error {
	if t.Kind == ir.TimeTZ || t.Kind == ir.Interval {
		return fmt.Errorf("hash of a %s is not supported", t)
	}
	if !t.IsNested() {
		return nil
	}
	for _, field := range t.Fields() {
		if err := checkHashable(field.Type); err != nil {
			return err
		}
	}
	return nil
}

func lowerHash(c *call) Value {
	var hash *ir.Value
	for _, arg := range c.expr.Args {
		hash = c.hashAfter(hash, c.Lower(arg))
	}
	return Value{c.expr.Type, c.Op(ir.OpLow, c.Convert(hash, ir.I128)), c.Bool(true)}
}

func (c *call) stirred(x *ir.Value) *ir.Value {
	return c.Op(ir.OpBitXor, x, c.Op(ir.OpShiftUnsigned, x, c.Int(32)))
}

func (c *call) scrambled(x *ir.Value) *ir.Value {
	return c.stirred(c.times(c.stirred(c.times(c.stirred(x), hashFactor)), hashFactor))
}

func (c *call) combined(before, hash *ir.Value) *ir.Value {
	if before == nil {
		return hash
	}
	return c.Op(ir.OpBitXor, c.times(c.stirred(before), hashFactor), hash)
}

// hashAfter adds a value to the hash of those before it, which is nil if there are none. A struct adds each of its
// fields, and a list the hash of each element.
func (c *call) hashAfter(before *ir.Value, v Value) *ir.Value {
	switch {
	case v.Type.Kind == ir.Struct:
		for i := range v.Type.Fields() {
			before = c.hashAfter(before, c.field(v, i))
		}
		return before
	case v.Type.HasElements():
		isFirst := before == nil
		if isFirst {
			before = c.Int(hashOfNull)
		}
		return c.foldIndices(c.itemCount(v), []*ir.Value{before}, func(i *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
			own := c.hashAfter(nil, c.element(v, i))
			return []*ir.Value{c.Select(c.And(c.Bool(isFirst), c.Op(ir.OpEq, i, c.Int(0))), own, c.combined(carried[0], own))}
		})[0]
	}
	return c.combined(before, c.Select(v.Valid, c.scalarHash(v), c.Int(hashOfNull)))
}

func (c *call) scalarHash(v Value) *ir.Value {
	t, x := v.Type, v.Data
	ofFloat := func(toBits ir.Op, nan int64) *ir.Value {
		return c.scrambled(c.Select(c.isNaN(x), c.Int(nan), c.Op(toBits, c.Op(ir.OpAdd, x, c.Float(0))))) // adding 0 turns -0 into 0
	}
	switch {
	case x.Rep == ir.Str:
		return c.textHash(c.OrZero(v))
	case t.Kind == ir.Float:
		return ofFloat(ir.OpSingleBits, 0x7fc<<20)
	case t.Kind == ir.Double:
		return ofFloat(ir.OpDoubleBits, 0x7ff8<<48)
	case x.Rep == ir.I128:
		return c.Op(ir.OpBitXor, c.scrambled(c.Convert(x, ir.I64)), c.scrambled(c.Op(ir.OpHigh, x)))
	case t.IsInteger() && t.Bits() <= 32, t.Kind == ir.Date, t.Kind == ir.Decimal && t.Precision <= 9:
		return c.scrambled(c.Op(ir.OpBitAnd, x, c.Int(math.MaxUint32)))
	}
	return c.scrambled(c.Convert(x, ir.I64))
}

func (c *call) textHash(s *ir.Value) *ir.Value {
	size := c.Op(ir.OpSize, s)
	add := func(hash, word *ir.Value) *ir.Value { return c.times(c.Op(ir.OpBitXor, hash, word), hashFactor) }
	words, seed := c.floor(size, 8), c.Op(ir.OpBitXor, c.Int(textHashSeed), c.times(size, textSizeFactor))
	hash := c.foldIndices(words, []*ir.Value{seed}, func(i *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
		return []*ir.Value{add(carried[0], c.Op(ir.OpWordAt, s, i))}
	})[0]
	rest := c.Int(0)
	for i := range int64(7) {
		rest = c.Op(ir.OpBitOr, rest, c.Op(ir.OpShiftLeft, c.Op(ir.OpByteAt, s, c.plus(c.times(words, 8), i)), c.Int(8*i)))
	}
	return c.scrambled(c.Select(c.Op(ir.OpEq, c.modulo(size, 8), c.Int(0)), hash, add(hash, rest)))
}
