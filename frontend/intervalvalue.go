package frontend

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// An interval that is not used where it is made is packed into a value.

func isPacked(e *ir.Expr) bool { return e.Type.Kind == ir.Interval }

// refuseIntervals is for a use that would tell a day from 24 hours. It reports whether any of the values has one.
func (b *binder) refuseIntervals(pos ir.Pos, use string, values ...*ir.Expr) bool {
	found := slices.ContainsFunc(values, func(e *ir.Expr) bool { return e.Type.HasInterval() })
	if found {
		b.errorAt(pos, "an INTERVAL is not supported %s; epoch() gives its seconds", use)
	}
	return found
}

func (s scope) packed(o operand) *ir.Expr {
	return sqlfunc.Fold(s.call(o.tree, "make_interval", o.parts...))
}

func (s scope) unpacked(o operand) operand {
	if o.isInterval() || !isPacked(o.value) {
		return o
	}
	interval := operand{tree: o.tree}
	for _, field := range []int64{sqlfunc.IntervalMonths, sqlfunc.IntervalDays, sqlfunc.IntervalMicros} {
		s.countTerms(s.size(o.value))
		interval.parts = append(interval.parts, sqlfunc.Fold(s.call(o.tree, "interval_field", o.value, ir.BigIntLiteral(field))))
	}
	return interval
}

// orderable returns what to sort or partition by in place of e.
func orderable(e *ir.Expr) *ir.Expr {
	if isPacked(e) {
		return sqlfunc.Must("interval_field", e, ir.BigIntLiteral(sqlfunc.IntervalLength))
	}
	return e
}
