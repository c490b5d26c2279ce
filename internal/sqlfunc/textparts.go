package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
)

// spaces is Unicode's category Zs, which is what DuckDB trims.
const spaces = " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

func trimming(sides int64) function {
	return function{
		typing: overloads(signature(ir.Varchar, ir.Varchar), signature(ir.Varchar, ir.Varchar, ir.Varchar)),
		strict: func(c *call, args []Value) *ir.Value {
			set := c.text(spaces)
			if len(args) == 2 {
				set = args[1].Data
			}
			return c.Op(ir.OpTrim, args[0].Data, set, c.Int(sides))
		},
	}
}

// A negative count is of the characters to leave out at the other end.
func lowerLeft(c *call, args []Value) *ir.Value {
	s, count := args[0].Data, args[1].Data
	c.fail(c.Op(ir.OpGt, count, c.Int(math.MaxUint32)), "a substring's start or length is out of range")
	end := c.Select(c.Op(ir.OpLt, count, c.Int(0)), c.Op(ir.OpAdd, c.Op(ir.OpLength, s), count), count)
	return c.Op(ir.OpSlice, s, c.Int(0), end)
}

func lowerRight(c *call, args []Value) *ir.Value {
	s, count := args[0].Data, c.atLeast(args[1].Data, -math.MaxInt64)
	from := c.Op(ir.OpSub, c.Select(c.Op(ir.OpLt, count, c.Int(0)), c.Int(0), c.Op(ir.OpLength, s)), count)
	return c.Op(ir.OpSlice, s, from, c.Int(math.MaxUint32))
}

// lowerSubscript takes the characters from one place to another, either of which counts from the end if it is negative.
func lowerSubscript(c *call, args []Value) *ir.Value {
	s := args[0].Data
	place := func(n *ir.Value) *ir.Value {
		return c.Select(c.Op(ir.OpLt, n, c.Int(0)), c.plus(c.Op(ir.OpAdd, c.Op(ir.OpLength, s), n), 1), n)
	}
	return c.Op(ir.OpSlice, s, c.plus(c.atLeast(place(args[1].Data), 1), -1), place(args[2].Data))
}

// splitElement is one element of string_split, and builds no list. It differs from split_part in that a part that is not there is NULL, and that a NULL separator is nowhere.
func (c *call) splitElement(s, separator, n Value) Value {
	c.live = c.And(s.Valid, n.Valid)
	by, size := c.OrZero(separator), func(v *ir.Value) *ir.Value { return c.Op(ir.OpSize, v) }
	removed := c.minus(size(s.Data), size(c.build(ir.OpReplace, s.Data, by, c.text(""))))
	parts := c.plus(c.Op(ir.OpDiv, removed, size(by)), 1)
	parts = c.Select(c.And(separator.Valid, c.Op(ir.OpEq, by, c.text(""))), c.atLeast(c.Op(ir.OpLength, s.Data), 1), parts)
	missing := c.Or(c.Op(ir.OpEq, n.Data, c.Int(0)), c.Op(ir.OpOutside, n.Data, c.minus(c.Int(0), parts), parts))
	return Value{c.expr.Type, c.Select(separator.Valid, c.Op(ir.OpSplit, s.Data, by, n.Data), s.Data), c.And(c.live, c.Not(missing))}
}

func lowerContains(c *call, args []Value) *ir.Value {
	return c.Op(ir.OpGe, c.Op(ir.OpFind, args[0].Data, args[1].Data, c.Int(0)), c.Int(0))
}

func lowerStrpos(c *call, args []Value) *ir.Value {
	s, part := args[0].Data, args[1].Data
	before := c.Select(c.Op(ir.OpEq, part, c.text("")), c.Int(0), c.Op(ir.OpLength, c.Op(ir.OpSplit, s, part, c.Int(1))))
	return c.Select(lowerContains(c, args), c.Op(ir.OpAdd, before, c.Int(1)), c.Int(0))
}

func lowerASCII(c *call, args []Value) *ir.Value {
	return c.atLeast(c.Op(ir.OpCodePoint, args[0].Data), 0)
}

func lowerChr(c *call, args []Value) *ir.Value {
	s := c.Op(ir.OpCharacter, args[0].Data)
	c.fail(c.Op(ir.OpNe, c.Op(ir.OpCodePoint, s), args[0].Data), "chr is given a number that is no code point")
	return s
}
