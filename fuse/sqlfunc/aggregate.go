package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/int128"
	"github.com/gqc-dev/gqc/ir"
)

// aggregate is defined by how its result follows from parts, which its calls may share.
type aggregate struct {
	typing typingRule
	result func(a *aggregateCall) *ir.Value
	total  bool // has a value for no rows
}

var aggregates = map[string]aggregate{
	"count": {typing: typeCount, result: (*aggregateCall).count, total: true},
	"sum":   {typing: typeSum, result: (*aggregateCall).sum},
	"avg":   {typing: typeAverage, result: (*aggregateCall).average},
	"min":   {typing: typeExtreme, result: func(a *aggregateCall) *ir.Value { return a.extreme(ir.Least) }},
	"max":   {typing: typeExtreme, result: func(a *aggregateCall) *ir.Value { return a.extreme(ir.Greatest) }},
}

var aggregateSynonyms = map[string]string{"mean": "avg"}

// IsAggregate reports whether a name that Resolve returned is an aggregate's.
func IsAggregate(name string) bool { return aggregates[name].result != nil }

// BindAggregate types a call. Without GROUP BY it may see no rows, which makes it nullable.
func BindAggregate(name string, pos ir.Pos, grouped bool, args ...*ir.Expr) (*ir.Expr, error) {
	a := aggregates[name]
	e, err := bindCall(&ir.Expr{Kind: ir.AggregateCall, Name: name, Pos: pos}, a.typing, args)
	if err == nil {
		e.Nullable = !a.total && (!grouped || anyNullable(e.Args))
	}
	return e, err
}

func typeCount(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.BigInt.Type(), nil
	}
	params, _, err := typeExtreme(args)
	return params, ir.BigInt.Type(), err
}

func typeSum(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 {
		return nil, ir.Type{}, errNoMatch
	}
	switch t := args[0].Type; {
	case t.Kind == ir.Boolean || t.Kind == ir.Null:
		return []ir.Type{ir.Integer.Type()}, ir.HugeInt.Type(), nil
	case t.IsInteger():
		return []ir.Type{t}, ir.HugeInt.Type(), nil
	case t.Kind == ir.Decimal:
		return []ir.Type{t}, ir.DecimalType(ir.MaxPrecision, t.Scale), nil
	case t.IsFloat():
		return []ir.Type{t}, ir.Double.Type(), nil
	}
	return nil, ir.Type{}, errNoMatch
}

func typeAverage(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeSum(args)
	if err == nil && args[0].Type.Kind == ir.Boolean {
		err = errNoMatch
	}
	return params, ir.Double.Type(), err
}

func typeExtreme(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 {
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{args[0].Type}, args[0].Type, nil
}

// Part is one accumulator and what each row gives it.
type Part struct {
	Accumulator ir.Accumulator
	input       partInput
	arg         *ir.Expr // nil when counting rows
}

type partInput uint8

const (
	eachRow partInput = iota
	// NULLs are counted rather than values, so that a column without any costs nothing.
	eachNull
	wholeValue
	// Halves are summed apart so that neither sum can wrap, and an overflow shows at the end.
	highHalf
	lowHalf
)

// Equal reports whether two parts always hold the same value.
func (p Part) Equal(other Part) bool {
	return p.Accumulator == other.Accumulator && p.input == other.input && (p.arg == nil || p.arg.Equal(other.arg))
}

// Feed accumulates the current row into a group's accumulator.
func (p Part) Feed(l *Lowerer, group *ir.Value, index int) {
	if p.input == eachRow {
		l.Accumulate(group, index, l.Int(1))
		return
	}
	v := l.Lower(p.arg)
	switch {
	case p.input == eachNull:
		l.When(l.Not(v.Valid), func() { l.Accumulate(group, index, l.Int(1)) })
	case p.input == highHalf:
		l.Accumulate(group, index, l.Op(ir.OpHigh, l.OrZero(v)))
	case p.input == lowHalf:
		l.Accumulate(group, index, l.Op(ir.OpLow, l.OrZero(v)))
	case p.Accumulator.Merge == ir.Sum:
		l.Accumulate(group, index, l.OrZero(v))
	case v.Data.Rep == ir.F64:
		l.When(v.Valid, func() { l.Accumulate(group, index, l.Op(ir.OpFloatKey, v.Data)) })
	default:
		l.When(v.Valid, func() { l.Accumulate(group, index, l.Convert(v.Data, p.Accumulator.Rep)) })
	}
}

// Parts returns what an aggregate call needs accumulated.
func Parts(e *ir.Expr) (parts []Part) {
	scratch := &Lowerer{Builder: ir.NewBuilder()}
	scratch.Finalize(e, func(p Part) *ir.Value {
		parts = append(parts, p)
		return scratch.Input(ir.OpField, p.Accumulator.Rep, len(parts))
	})
	return parts
}

// Finalize computes an aggregate call from the values of its parts.
func (l *Lowerer) Finalize(e *ir.Expr, read func(Part) *ir.Value) Value {
	l.Pos = e.Pos
	a := &aggregateCall{call{l, e, l.Bool(true)}, read}
	if e.Nullable {
		a.live = l.Op(ir.OpGt, a.count(), l.Int(0))
	}
	return Value{e.Type, aggregates[e.Name].result(a), a.live}
}

type aggregateCall struct {
	call
	read func(Part) *ir.Value
}

func (a *aggregateCall) part(merge ir.Merge, rep ir.Rep, input partInput) *ir.Value {
	p := Part{Accumulator: ir.Accumulator{Merge: merge, Rep: rep}, input: input}
	if input != eachRow {
		p.arg = a.expr.Args[0]
	}
	return a.read(p)
}

func (a *aggregateCall) count() *ir.Value {
	rows := a.part(ir.Sum, ir.I64, eachRow)
	// An argument that is computed may fail, so it is not left out even if it is never NULL.
	if args := a.expr.Args; anyNullable(args) || a.expr.Name == "count" && len(args) > 0 && args[0].Kind == ir.Call {
		return a.minus(rows, a.part(ir.Sum, ir.I64, eachNull))
	}
	return rows
}

func (a *aggregateCall) sum() *ir.Value {
	switch a.expr.Args[0].Type.Rep() {
	case ir.F64:
		return a.part(ir.Sum, ir.F64, wholeValue)
	case ir.I64:
		return a.part(ir.Sum, ir.I128, wholeValue)
	}
	low := a.part(ir.Sum, ir.I128, lowHalf)
	high := a.Op(ir.OpAdd, a.part(ir.Sum, ir.I128, highHalf), a.Convert(a.Op(ir.OpHigh, low), ir.I128))
	sum := a.Op(ir.OpAdd, a.Op(ir.OpMul, high, a.integer(ir.I128, int128.Int{Hi: 1})), a.Op(ir.OpLow, low))
	bad := a.outside(high, ir.BigInt.Type())
	if a.expr.Type.Kind == ir.Decimal {
		bad = a.Or(bad, a.outside(sum, a.expr.Type))
	}
	a.fail(bad, "overflow in a sum")
	return sum
}

func (a *aggregateCall) average() *ir.Value {
	divisor := a.Op(ir.OpMul, a.Convert(a.count(), ir.F64), a.Float(math.Pow10(a.expr.Args[0].Type.Scale)))
	return a.Op(ir.OpDiv, a.Convert(a.sum(), ir.F64), divisor)
}

func (a *aggregateCall) extreme(merge ir.Merge) *ir.Value {
	switch rep := a.expr.Type.Rep(); rep {
	case ir.F64:
		return a.Op(ir.OpKeyFloat, a.part(merge, ir.I64, wholeValue))
	case ir.Bool:
		return a.Op(ir.OpNe, a.part(merge, ir.I64, wholeValue), a.Int(0))
	default:
		return a.part(merge, rep, wholeValue)
	}
}
