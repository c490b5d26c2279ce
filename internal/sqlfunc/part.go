package sqlfunc

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// Part is one accumulator of a group, or one summary of a frame, and what each row gives it.
type Part struct {
	Accumulator ir.Accumulator
	input       partInput
	// A row counts where none of args is NULL. Its value is made of those at x and y.
	args []*ir.Expr
	x, y int
}

type partInput uint8

const (
	eachRow partInput = iota
	// NULLs are counted rather than values, so that a column without any costs nothing.
	eachNull
	eachValue
	wholeValue
	// Halves are summed apart so that neither sum can wrap, and an overflow shows at the end.
	highHalf
	lowHalf
	product
	highOfProduct
	// These are for frames alone.
	comoment
	ordering
)

// countOfRows is the part that counts every row.
var countOfRows = Part{Accumulator: ir.Accumulator{Merge: ir.Sum, Rep: ir.I64}, input: eachRow}

// countOfValues returns the part that counts the rows in which none of some expressions is NULL.
func countOfValues(args ...*ir.Expr) Part {
	return Part{Accumulator: countOfRows.Accumulator, input: eachValue, args: args}
}

// Equal reports whether two parts always hold the same value.
func (p Part) Equal(other Part) bool {
	return p.Accumulator == other.Accumulator && p.input == other.input && p.x == other.x && p.y == other.y && slices.EqualFunc(p.args, other.args, (*ir.Expr).Equal)
}

// operands returns the current row's x and y, which are zero where it does not count.
func (p Part) operands(l *Lowerer) (x, y, counts *ir.Value) {
	values := make([]Value, len(p.args))
	counts = l.Bool(true)
	for i, arg := range p.args {
		values[i] = l.Lower(arg)
		counts = l.And(counts, values[i].Valid)
	}
	x, y = values[p.x].Data, values[p.y].Data
	if p.Accumulator.Merge != ir.Sum {
		return x, y, counts
	}
	return l.OrZero(Value{Data: x, Valid: counts}), l.OrZero(Value{Data: y, Valid: counts}), counts
}

// given returns what the current row gives the accumulator, and whether it gives anything.
func (p Part) given(l *Lowerer) (v, gives *ir.Value) {
	always := l.Bool(true)
	if p.input == eachRow {
		return l.Int(1), always
	}
	x, y, counts := p.operands(l)
	times := func() *ir.Value {
		return l.Op(ir.OpMul, l.Convert(x, max(x.Rep, ir.I128)), l.Convert(y, max(y.Rep, ir.I128)))
	}
	switch {
	case p.input == eachNull:
		return l.Int(1), l.Not(counts)
	case p.input == eachValue:
		return l.Int(1), counts
	case p.input == highHalf:
		return l.Op(ir.OpHigh, x), always
	case p.input == lowHalf:
		return l.Op(ir.OpLow, x), always
	case p.input == product:
		return times(), always
	case p.input == highOfProduct:
		return l.Op(ir.OpHigh, times()), always
	case p.Accumulator.Merge == ir.Sum:
		return x, always
	case x.Rep == ir.F64:
		return l.Op(ir.OpFloatKey, x), counts
	}
	return l.Convert(x, p.Accumulator.Rep), counts
}

// Feed accumulates the current row into a group's accumulator.
func (p Part) Feed(l *Lowerer, group *ir.Value, index int) {
	v, gives := p.given(l)
	l.When(gives, func() { l.Accumulate(group, index, v) })
}
