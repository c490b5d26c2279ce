package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// Summary returns the kind that holds the part for frames, and the types of its fields.
// Those are as narrow as they can be, since every row carries them through the sort.
func (p Part) Summary() (ir.SummaryKind, []ir.Rep) {
	switch a := p.Accumulator; {
	case p.input == comoment:
		return ir.Comoment, []ir.Rep{ir.F64, ir.F64, ir.Bool}
	case p.input == ordering:
		return ir.Ordering, []ir.Rep{ir.I64}
	case p.input == eachNull || p.input == eachValue:
		return ir.Trues, []ir.Rep{ir.Bool}
	case a.Merge == ir.Sum && a.Rep == ir.I128 && p.input == wholeValue && p.args[p.x].Type.Rep() == ir.I64:
		return ir.WideTotal, []ir.Rep{ir.I64}
	case a.Merge == ir.Sum:
		return ir.Total, []ir.Rep{a.Rep}
	case a.Merge == ir.Least:
		return ir.Lowest, []ir.Rep{a.Rep, ir.Bool}
	default:
		return ir.Highest, []ir.Rep{a.Rep, ir.Bool}
	}
}

// Fields computes those of the part's summary for the current row.
func (p Part) Fields(l *Lowerer) []*ir.Value {
	kind, reps := p.Summary()
	if kind == ir.Comoment {
		x, y, counts := p.operands(l)
		return []*ir.Value{l.Convert(x, ir.F64), l.Convert(y, ir.F64), counts}
	}
	v, gives := p.given(l)
	if kind == ir.Trues {
		return []*ir.Value{gives}
	}
	v = l.OrZero(Value{Data: l.Convert(v, reps[0]), Valid: gives})
	return []*ir.Value{v, gives}[:len(reps)]
}
