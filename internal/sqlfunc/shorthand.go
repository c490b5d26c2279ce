package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// This file has short names for the ops that lowerings of every family use. None of them checks anything, and their integers wrap.

func (c *call) integer(rep ir.Rep, v int128.Int) *ir.Value { return c.Const(ir.WideConst(rep, v)) }

func (c *call) text(s string) *ir.Value { return c.Const(ir.StrConst(s)) }

func (c *call) null(t ir.Type) Value { return Value{t, c.Zero(t.Rep()), c.Bool(false)} }

func (c *call) plus(v *ir.Value, n int64) *ir.Value  { return c.Op(ir.OpAdd, v, c.Int(n)) }
func (c *call) times(v *ir.Value, n int64) *ir.Value { return c.Op(ir.OpMul, v, c.Int(n)) }
func (c *call) floor(v *ir.Value, n int64) *ir.Value { return c.Op(ir.OpFloorDiv, v, c.Int(n)) }
func (c *call) minus(x, y *ir.Value) *ir.Value       { return c.Op(ir.OpSub, x, y) }

func (c *call) modulo(v *ir.Value, n int64) *ir.Value { return c.minus(v, c.times(c.floor(v, n), n)) }

// quotient and remainder go towards zero, where floor and modulo go down.
func (c *call) quotient(v *ir.Value, n int64) *ir.Value  { return c.Op(ir.OpDiv, v, c.Int(n)) }
func (c *call) remainder(v *ir.Value, n int64) *ir.Value { return c.Op(ir.OpRem, v, c.Int(n)) }

func (c *call) mul(product *ir.Value, factors ...*ir.Value) *ir.Value {
	for _, factor := range factors {
		product = c.Op(ir.OpMul, product, factor)
	}
	return product
}

func (c *call) atLeast(v *ir.Value, least int64) *ir.Value {
	return c.Select(c.Op(ir.OpLt, v, c.Int(least)), c.Int(least), v)
}

func (c *call) atMost(v, most *ir.Value) *ir.Value { return c.Select(c.Op(ir.OpGt, v, most), most, v) }

// magnitudeOf leaves the least integer as it is, which is right if that is taken as unsigned.
func (c *call) magnitudeOf(n *ir.Value) *ir.Value {
	zero := c.Zero(n.Rep)
	return c.Select(c.Op(ir.OpLt, n, zero), c.minus(zero, n), n)
}

func (c *call) notWithin(x *ir.Value, least, greatest int64) *ir.Value {
	return c.Op(ir.OpOutside, x, c.Int(least), c.Int(greatest))
}

func (c *call) isFinite(x *ir.Value) *ir.Value {
	return c.Op(ir.OpLt, c.Op(ir.OpAbs, x), c.Float(math.Inf(1)))
}

func (c *call) isNaN(x *ir.Value) *ir.Value { return c.Op(ir.OpGt, x, c.Float(math.Inf(1))) }

// either is If for one value.
func (l *Lowerer) either(condition *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	return l.If(condition, func() []*ir.Value { return []*ir.Value{then()} }, func() []*ir.Value { return []*ir.Value{otherwise()} })[0]
}

// choose computes only the value that the condition picks.
func (c *call) choose(condition *ir.Value, then, otherwise func() Value) Value {
	yield := func(branch func() Value) func() []*ir.Value {
		return func() []*ir.Value {
			v := branch()
			return []*ir.Value{v.Data, v.Valid}
		}
	}
	results := c.If(condition, yield(then), yield(otherwise))
	return Value{c.expr.Type, results[0], results[1]}
}

// oneOp lowers a function that is an op of the same arguments.
func oneOp(op ir.Op) func(*call, []Value) *ir.Value {
	return func(c *call, args []Value) *ir.Value {
		data := make([]*ir.Value, len(args))
		for i, arg := range args {
			data[i] = arg.Data
		}
		return c.Op(op, data...)
	}
}

func lowerUnchanged(_ *call, args []Value) *ir.Value { return args[0].Data }
