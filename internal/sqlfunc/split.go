package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// splitFunctions make lists of the parts of a text.
func splitFunctions() map[string]function {
	return map[string]function{
		"string_split": {
			typing: typeSplit, general: lowerSplit, nullable: firstNullable,
			synonyms: []string{"str_split", "split", "string_to_array"},
		},
		"regexp_split_to_array": regexpSplit.function("string_split_regex", "str_split_regex"),
		"regexp_extract_all":    regexpExtractAll.function(),
	}
}

func typeSplit(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, part, err := signature(ir.Varchar, ir.Varchar, ir.Varchar)(args)
	return params, ir.ListType(part, false), err
}

func lowerSplit(c *call) Value {
	s := c.Lower(c.expr.Args[0])
	return Value{c.expr.Type, c.split(s, c.Lower(c.expr.Args[1])), s.Valid}
}

// split finds an empty separator between any two characters, and one that is NULL nowhere.
func (c *call) split(s, separator Value) *ir.Value {
	whole, width := c.OrZero(s), c.Op(ir.OpSize, separator.Data)
	size := c.Op(ir.OpSize, whole)
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.Loop([]*ir.Value{c.Int(0)}, nil, func(loop *ir.Value, carried []*ir.Value) []*ir.Value {
			from := carried[0]
			next := c.either(c.Op(ir.OpEq, width, c.Int(0)), func() *ir.Value {
				end := c.Op(ir.OpAdd, from, c.characterWidth(whole, from))
				return c.Select(c.Op(ir.OpLt, end, size), end, c.Int(-1))
			}, func() *ir.Value { return c.Op(ir.OpFind, whole, separator.Data, from) })
			found := c.And(separator.Valid, c.Op(ir.OpGe, next, c.Int(0)))
			add(Value{s.Type, c.Op(ir.OpBetween, whole, from, c.Select(found, c.minus(next, width), size)), c.Bool(true)})
			c.When(c.Not(found), func() { c.Break(loop) })
			return []*ir.Value{next}
		})
	})
}

// characterWidth is the bytes of the character at an offset.
func (c *call) characterWidth(s, at *ir.Value) *ir.Value {
	first, width := c.Op(ir.OpByteAt, s, at), c.Int(1)
	for _, least := range []int64{0xc0, 0xe0, 0xf0} {
		width = c.Op(ir.OpAdd, width, c.Convert(c.Op(ir.OpGe, first, c.Int(least)), ir.I64))
	}
	return width
}
