package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// operand is a value, or else an interval that has been taken apart to compute with.
type operand struct {
	tree  ast.Expr
	value *ir.Expr
	// parts are an interval's months, days and microseconds, as BIGINTs.
	parts []*ir.Expr
}

func (o operand) isInterval() bool { return o.value == nil }

func (o operand) isString() bool {
	return !o.isInterval() && o.value.Untyped && o.value.Type.Kind == ir.Varchar
}

// mayBeInterval reports whether o is a string, or a parameter that has no type yet.
func (o operand) mayBeInterval() bool {
	return o.isString() || !o.isInterval() && o.value.Kind == ir.ParamRef && o.value.Type.Kind == ir.Null
}

func (o operand) isTimestamp() bool {
	return !o.isInterval() && o.value.Type.IsTemporal() && o.value.Type.Kind != ir.Date
}

func (s scope) operand(tree ast.Expr) operand {
	switch n := tree.(type) {
	case *ast.FunctionExpression:
		s.countTerms(1)
		return s.unpacked(s.callOperand(n))
	case *ast.CastExpression:
		if isInterval(n) {
			return s.castToInterval(n)
		}
	}
	return s.unpacked(operand{tree: tree, value: s.expr(tree)})
}

func (s scope) operands(trees ...ast.Expr) []operand {
	bound := make([]operand, len(trees))
	for i, tree := range trees {
		bound[i] = s.operand(tree)
	}
	return bound
}

func (s scope) valueOf(o operand) *ir.Expr {
	if o.isInterval() {
		return s.packed(o)
	}
	return o.value
}

func (s scope) valuesOf(operands ...operand) []*ir.Expr {
	values := make([]*ir.Expr, len(operands))
	for i, o := range operands {
		values[i] = s.valueOf(o)
	}
	return values
}

// packed makes a value of an interval that is not used where it is made.
func (s scope) packed(o operand) *ir.Expr {
	return sqlfunc.Fold(s.call(o.tree, "make_interval", o.parts...))
}

// unpacked takes a value apart if it is an interval.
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

func isPacked(e *ir.Expr) bool { return e.Type.Kind == ir.Interval }

// compared binds values that are to be compared. Intervals compare by their lengths.
func (s scope) compared(trees ...ast.Expr) []*ir.Expr {
	operands := s.operands(trees...)
	if slices.ContainsFunc(operands, operand.isInterval) {
		for i, o := range operands {
			operands[i].value = sqlfunc.Fold(s.call(o.tree, "interval_length", s.asInterval(o).parts...))
		}
	}
	return s.valuesOf(operands...)
}

// orderable returns what to sort or partition by in place of e.
func orderable(e *ir.Expr) *ir.Expr {
	if isPacked(e) {
		return sqlfunc.Must("interval_field", e, ir.BigIntLiteral(sqlfunc.IntervalLength))
	}
	return e
}
