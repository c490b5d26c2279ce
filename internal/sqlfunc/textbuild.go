package sqlfunc

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// build adds an op that builds a string, and fails if that is too long.
func (c *call) build(op ir.Op, args ...*ir.Value) *ir.Value { return c.withinLimit(c.Op(op, args...)) }

func (c *call) withinLimit(s *ir.Value) *ir.Value {
	c.refuse(c.Op(ir.OpEq, s, c.text(text.TooLong)), "a string would be too long")
	return s
}

func typeConcatOperator(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	t := ir.Varchar.Type()
	if args[0].Type.Kind == ir.Blob && args[1].Type.Kind == ir.Blob {
		t = ir.Blob.Type()
	}
	if slices.ContainsFunc(args, isNull) {
		return []ir.Type{args[0].Type, args[1].Type}, ir.Null.Type(), nil
	}
	return repeat(t, args), t, nil
}

// isNull tells a NULL with no type from a parameter that has none yet.
func isNull(e *ir.Expr) bool { return e.Type.Kind == ir.Null && e.Kind != ir.ParamRef }

func lowerConcatOperator(c *call, args []Value) *ir.Value {
	if t := c.expr.Type; t.Kind == ir.Null {
		return c.Zero(t.Rep())
	}
	return c.concat(args[0].Data, args[1].Data)
}

func typeConcat(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.Type{}, errNoMatch
	}
	return repeat(ir.Varchar.Type(), args), ir.Varchar.Type(), nil
}

func lowerConcat(c *call) Value {
	all := c.text("")
	for _, arg := range c.expr.Args {
		all = c.concat(all, c.OrZero(c.Lower(arg)))
	}
	return Value{c.expr.Type, all, c.live}
}

func (c *call) concat(a, b *ir.Value) *ir.Value {
	switch empty := c.text(""); empty {
	case a:
		return b
	case b:
		return a
	}
	return c.build(ir.OpConcat, a, b)
}

func typeConcatWS(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) < 2 || !converts(args[0], ir.Varchar.Type()) {
		return nil, ir.Type{}, errNoMatch
	}
	return typeConcat(args)
}

func lowerConcatWS(c *call) Value {
	separator, all, started := c.Lower(c.expr.Args[0]), c.text(""), c.Bool(false)
	c.live = separator.Valid
	for _, arg := range c.expr.Args[1:] {
		v := c.Lower(arg)
		all = c.concat(c.concat(all, c.Select(c.And(started, v.Valid), separator.Data, c.text(""))), c.OrZero(v))
		started = c.Or(started, v.Valid)
	}
	return Value{c.expr.Type, all, c.live}
}

func lowerReplace(c *call, args []Value) *ir.Value {
	return c.build(ir.OpReplace, args[0].Data, args[1].Data, args[2].Data)
}

func typeRepeat(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) > 0 && (args[0].Type.Kind == ir.Blob || isNull(args[0])) {
		return signature(ir.Blob, ir.Blob, ir.BigInt)(args)
	}
	return signature(ir.Varchar, ir.Varchar, ir.BigInt)(args)
}

// repeated builds nothing for a NULL, whose count may be huge.
func (c *call) repeated(s, count *ir.Value) *ir.Value {
	return c.build(ir.OpRepeat, s, c.Select(c.live, count, c.Int(0)))
}

func lowerRepeat(c *call, args []Value) *ir.Value { return c.repeated(args[0].Data, args[1].Data) }

// padding cuts or fills a string to a length, at one side.
func padding(side int64) function {
	return function{typing: signature(ir.Varchar, ir.Varchar, ir.Integer, ir.Varchar), strict: func(c *call, args []Value) *ir.Value {
		s, length, fill := args[0].Data, args[1].Data, args[2].Data
		missing, each := c.Op(ir.OpSub, length, c.Op(ir.OpLength, s)), c.Op(ir.OpLength, fill)
		c.fail(c.And(c.Op(ir.OpGt, missing, c.Int(0)), c.Op(ir.OpEq, each, c.Int(0))), "there is nothing to pad a string with")
		count := c.Op(ir.OpDiv, c.Op(ir.OpAdd, missing, c.Op(ir.OpSub, each, c.Int(1))), each)
		pad, kept := c.Op(ir.OpSlice, c.repeated(fill, count), c.Int(0), missing), c.Op(ir.OpSlice, s, c.Int(0), length)
		if side == text.Leading {
			return c.concat(pad, kept)
		}
		return c.concat(kept, pad)
	}}
}
