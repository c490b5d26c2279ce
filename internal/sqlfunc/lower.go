package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Value is a SQL value in SSA. Data may be anything where Valid is false.
type Value struct {
	Type        ir.Type
	Data, Valid *ir.Value
}

// Lowerer turns expressions into SSA.
type Lowerer struct {
	*ir.Builder
	// Query holds the parameters, and receives the lists.
	Query *ir.Query
	// Column gives a column's value in the current row.
	Column func(*ir.Column) Value
	// Turns are the numbers of the series that the current row is in, outermost first.
	Turns []*ir.Value

	bindings []binding
}

// Lower adds the ops that compute e.
func (l *Lowerer) Lower(e *ir.Expr) Value {
	if e.Pos != (ir.Pos{}) {
		defer func(outer ir.Pos) { l.Pos = outer }(l.Pos)
		l.Pos = e.Pos
	}
	var v Value
	switch e.Kind {
	case ir.ColumnRef:
		v = l.Column(e.Column)
	case ir.Literal:
		v = Value{e.Type, l.Const(e.Value.Const), l.Bool(!e.Value.Null)}
	case ir.Variable:
		v = l.variable(e)
	case ir.ParamRef:
		i := l.Query.ParamIndex(e.Name)
		v = Value{e.Type, l.Input(ir.OpParam, e.Type.Rep(), i), l.Input(ir.OpGiven, ir.Bool, i)}
	default:
		v = l.lowerCall(e)
	}
	if !e.Nullable {
		v.Valid = l.Bool(true)
	}
	return v
}

// unwritten reads a parameter that the runtime gives, which it names and adds to the query if need be.
func (l *Lowerer) unwritten(p ir.Param, purpose string, kind ir.Kind) *ir.Value {
	q := l.Query
	index := slices.IndexFunc(q.Params, func(known ir.Param) bool {
		known.Field = p.Field
		return known == p
	})
	if index < 0 {
		index = len(q.Params)
		p.Field = ir.Field{Name: fmt.Sprintf("%s %d", purpose, index+1), Type: kind.Type()}
		q.Params = append(slices.Clip(q.Params), p)
	}
	return l.Input(ir.OpParam, kind.Type().Rep(), index)
}

// IsTrue lowers a condition, for which NULL counts as false.
func (l *Lowerer) IsTrue(e *ir.Expr) *ir.Value {
	v := l.Lower(e)
	return l.And(v.Valid, v.Data)
}

// OrZero returns v's data, or zero if v is NULL.
func (l *Lowerer) OrZero(v Value) *ir.Value { return l.Select(v.Valid, v.Data, l.Zero(v.Data.Rep)) }

func (l *Lowerer) lowerCall(e *ir.Expr) Value {
	f := definitionOf(e)
	c := &call{Lowerer: l, expr: e, live: l.Bool(true)}
	if f.general != nil {
		return f.general(c)
	}
	args := make([]Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = l.Lower(arg)
		c.live = l.And(c.live, args[i].Valid)
	}
	if c.live.IsConst(ir.BoolConst(false)) {
		return Value{e.Type, l.Zero(e.Type.Rep()), c.live}
	}
	data := f.strict(c, args)
	return Value{e.Type, data, c.live}
}

// call is one function call being lowered.
type call struct {
	*Lowerer
	expr *ir.Expr
	live *ir.Value // false where the result is NULL, so that nothing may fail
}

func (c *call) lowerArguments() (values []Value) {
	for _, arg := range c.expr.Args {
		values = append(values, c.Lower(arg))
	}
	return values
}

// fail raises an error for the rows that are live and meet a condition. A function that tries makes those NULL instead.
func (c *call) fail(condition *ir.Value, message string) {
	if functions[c.expr.Name].tries {
		c.live = c.And(c.live, c.Not(condition))
		return
	}
	c.FailIf(c.And(c.live, condition), message)
}

// refuse is fail for a limit of gqc's own. DuckDB has a value there, so TRY does not catch it.
func (c *call) refuse(condition *ir.Value, message string) {
	if functions[c.expr.Name].tries { // which never fails
		c.fail(condition, message)
		return
	}
	c.RefuseIf(c.And(c.live, condition), message)
}

// outside reports whether the integer v is not a value of t.
func (c *call) outside(v *ir.Value, t ir.Type) *ir.Value {
	lo, hi := t.Range()
	least, greatest := int128.Min, int128.Max
	if v.Rep == ir.I64 {
		least, greatest = ir.BigInt.Type().Range()
	}
	if lo.Less(least) {
		lo = least
	}
	if greatest.Less(hi) {
		hi = greatest
	}
	if lo == least && hi == greatest {
		return c.Bool(false)
	}
	return c.Op(ir.OpOutside, v, c.integer(v.Rep, lo), c.integer(v.Rep, hi))
}

var overflowTests = map[ir.Op]ir.Op{ir.OpAdd: ir.OpAddOverflows, ir.OpSub: ir.OpSubOverflows, ir.OpMul: ir.OpMulOverflows}

// checked adds, subtracts or multiplies, and fails unless the result is a value of t.
func (c *call) checked(op ir.Op, x, y *ir.Value, t ir.Type, message string) *ir.Value {
	result := c.Op(op, x, y)
	bad := c.outside(result, t)
	// Two 32-bit operands cannot wrap 64 bits unless they are unsigned factors.
	if small := t.IsInteger() && t.Bits() <= 32 && (op != ir.OpMul || t.Kind != ir.UInteger); !small {
		bad = c.Or(c.Op(overflowTests[op], x, y), bad)
	}
	c.fail(bad, message)
	return result
}

// rounded gives a FLOAT its precision. For + - * and /, that equals computing in single precision.
func (c *call) rounded(v *ir.Value, t ir.Type) *ir.Value {
	if t.Kind == ir.Float {
		return c.Op(ir.OpSingle, v)
	}
	return v
}
