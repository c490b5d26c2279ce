package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
	"github.com/gqc-dev/gqc/ir"
)

// These functions mark every match by replacing it, with bytes that no text has, and then cut the text at the marks.
const markStart, markEnd = "\xfe", "\xff"

var (
	regexpExtractAll = regexpFunction{task: regex.TakeAll, third: []ir.Kind{ir.Integer}, lower: lowerExtractAll}
	regexpSplit      = regexpFunction{task: regex.Split, lower: lowerRegexpSplit}
)

func lowerExtractAll(c *call, args []Value, pattern *ir.Value, _ bool) *ir.Value {
	group := int64(0)
	if len(args) == 3 {
		group = args[2].Data.Const.Int()
	}
	marked := c.build(ir.OpRewriteAll, args[0].Data, pattern, c.text(fmt.Sprintf(`%s\%d%s`, markStart, group, markEnd)))
	element := c.expr.Type.Element()
	hasGroup := c.Bool(!element.Nullable)
	if element.Nullable && pattern.Op != ir.OpConst {
		hasGroup = c.Op(ir.OpEq, c.Op(ir.OpByteAt, pattern, c.Int(regex.MayLackGroupAt)), c.Int(0))
	}
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.Loop([]*ir.Value{c.Int(0)}, nil, func(loop *ir.Value, from []*ir.Value) []*ir.Value {
			start := c.Op(ir.OpFind, marked, c.text(markStart), from[0])
			end := c.Op(ir.OpFind, marked, c.text(markEnd), start)
			c.When(c.Op(ir.OpLt, end, c.Int(0)), func() { c.Break(loop) })
			isFilled := c.Op(ir.OpGt, c.plus(end, -1), start)
			add(Value{element.Type, c.Op(ir.OpBetween, marked, start, c.plus(end, -1)), c.Or(hasGroup, isFilled)})
			return []*ir.Value{end}
		})
	})
}

func lowerRegexpSplit(c *call, args []Value, pattern *ir.Value, _ bool) *ir.Value {
	marked := Value{args[0].Type, c.build(ir.OpRewriteAll, args[0].Data, pattern, c.text(markEnd)), c.live}
	return c.split(marked, Value{marked.Type, c.text(markEnd), c.Bool(true)})
}
