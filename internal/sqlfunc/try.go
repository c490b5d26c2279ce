package sqlfunc

import "github.com/gqc-dev/gqc/ir"

func tryFunctions() map[string]function {
	return map[string]function{"try": {typing: typeOfArgument, general: lowerTry, nullable: always, internal: true}}
}

func lowerTry(c *call) Value {
	arg := c.expr.Args[0]
	arg.Walk(func(e *ir.Expr) {
		if e.Kind == ir.ColumnRef {
			c.Lower(e) // a column is computed at its first use, and its failures are not the argument's
		}
	})
	results := c.Try(func() []*ir.Value {
		v := c.Lower(arg)
		return []*ir.Value{v.Data, v.Valid}
	}, c.Zero(arg.Type.Rep()), c.Bool(false))
	return Value{c.expr.Type, results[0], results[1]}
}
