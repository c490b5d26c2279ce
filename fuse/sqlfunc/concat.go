package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/text"
	"github.com/gqc-dev/gqc/ir"
)

// build adds an op that builds a string, and fails if that is too long.
func (c *call) build(op ir.Op, args ...*ir.Value) *ir.Value {
	s := c.Op(op, args...)
	c.fail(c.Op(ir.OpEq, s, c.text(text.TooLong)), fmt.Sprintf("a string would be longer than %d MiB", text.MaxSize>>20))
	return s
}

func (c *call) text(s string) *ir.Value { return c.Const(ir.StrConst(s)) }

func typeConcatOperator(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	t := ir.Varchar.Type()
	if args[0].Type.Kind == ir.Blob && args[1].Type.Kind == ir.Blob {
		t = ir.Blob.Type()
	}
	if slices.ContainsFunc(args, func(e *ir.Expr) bool { return e.Type.Kind == ir.Null && e.Kind != ir.ParamRef }) {
		return []ir.Type{args[0].Type, args[1].Type}, ir.Null.Type(), nil
	}
	return repeat(t, args), t, nil
}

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
