package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// The arguments of "only" are a scalar subquery's value and its number of rows.
func typeOnly(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return []ir.Type{args[0].Type, ir.BigInt.Type()}, args[0].Type, nil
}

func lowerOnly(c *call) Value {
	rows := c.Lower(c.expr.Args[1])
	c.fail(c.And(rows.Valid, c.Op(ir.OpGt, rows.Data, c.Int(1))), "a subquery that is used as a value has more than one row")
	return c.Lower(c.expr.Args[0])
}

func lowerRowCount(c *call, args []Value) *ir.Value {
	c.fail(c.Op(ir.OpLt, args[0].Data, c.Int(0)), "LIMIT and OFFSET cannot be negative")
	return args[0].Data
}

func lowerPosition(c *call, _ []Value) *ir.Value { return c.Input(ir.OpPosition, ir.I64, 0) }

// IsPosition reports whether e tells where its row is in the source.
func IsPosition(e *ir.Expr) bool { return e.IsCall("row_position") || e.IsCall("row_turn") }

// lowerTurn orders the rows that series have made of one row of the source, which all have its position.
// The outermost has the upper 48 bits, and three more fit below, if they are of lists.
func lowerTurn(c *call, _ []Value) *ir.Value {
	const firstShift, bitsOfOthers = 79, 26
	turn := c.Zero(ir.I128)
	for i, number := range c.Turns[:min(len(c.Turns), 4)] {
		shift := c.Convert(c.Int(int64(firstShift-i*bitsOfOthers)), ir.I128)
		turn = c.Op(ir.OpAdd, turn, c.Op(ir.OpShiftLeft, c.Convert(number, ir.I128), shift))
	}
	return turn
}
