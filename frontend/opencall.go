package frontend

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// A number as written has the narrowest type that holds it, which would be a poor one for the parameter
// beside it: 0.2 is a DECIMAL(2,1). So a call of only such numbers and untyped parameters stays open.
// It adapts as a NULL does, and the type that it is cast to suggests the parameters' types.
// By the last round every parameter has a type, and so no plan holds an open call.

var (
	// The result of each of these has about the type of its operands.
	arithmeticCalls = []string{"+", "-", "*", "//", "%", "negate", "identity", "abs"}
	choosingCalls   = []string{"case", "coalesce", "nullif", "greatest", "least"}
	comparingCalls  = []string{"=", "<>", "<", "<=", ">", ">=", "not_distinct", "in"}
)

// openScale is the digits after the point that a compiled query allows where only a written fraction tells of any.
const openScale = 6

// isOpen reports whether e is a parameter that has no type yet, or an open call.
func isOpen(e *ir.Expr) bool {
	return e.Type.Kind == ir.Null && (e.Kind == ir.ParamRef || e.Kind == ir.Call && e.Untyped)
}

// operandsOf leaves out the conditions of a CASE.
func operandsOf(name string, args []*ir.Expr) []*ir.Expr {
	if name == "case" {
		return sqlfunc.CaseResults(args)
	}
	return args
}

// openCall returns nil for a call that can be typed as usual.
func (ps *parameters) openCall(name string, args []*ir.Expr) *ir.Expr {
	isArithmetic, isComparison := slices.Contains(arithmeticCalls, name), slices.Contains(comparingCalls, name)
	operands := operandsOf(name, args)
	canBeOpen := isArithmetic || isComparison || slices.Contains(choosingCalls, name)
	if !canBeOpen || !slices.ContainsFunc(operands, isOpen) || slices.Contains(args, invalid) {
		return nil
	}
	var numbers []ir.Type
	for _, operand := range operands {
		switch {
		case operand.Type.Kind == ir.Null:
		case operand.Type.IsExact() && sqlfunc.Fold(operand).Kind == ir.Literal:
			numbers = append(numbers, operand.Type)
		default:
			return nil
		}
	}
	if isArithmetic {
		numbers = append(numbers, ir.Integer.Type()) // which tells at least that they are numbers
	}
	call := &ir.Expr{Kind: ir.Call, Name: name, Nullable: true, Untyped: true, Args: args}
	ps.eachOperand(call, func(p *parameter) { p.beside = append(p.beside, numbers...) })
	if isComparison {
		call.Type, call.Untyped = ir.Boolean.Type(), false
	}
	return call
}

// eachOperand visits the parameters that keep e open.
func (ps *parameters) eachOperand(e *ir.Expr, visit func(*parameter)) {
	switch {
	case !isOpen(e):
	case e.Kind == ir.ParamRef:
		visit(ps.find(e.Name))
	default:
		for _, operand := range operandsOf(e.Name, e.Args) {
			ps.eachOperand(operand, visit)
		}
	}
}

// suggest notes the types that would let e be a value of the type t.
func (ps *parameters) suggest(e *ir.Expr, t ir.Type) {
	switch {
	case !isOpen(e) || t.Kind == ir.Null:
	case e.Kind == ir.ParamRef:
		p := ps.find(e.Name)
		if suited := ps.suitedType(p, t); suited.Kind != ir.Null {
			p.suggested = append(p.suggested, &ir.Expr{Type: suited})
		}
	case e.Name == "//" || e.Name == "%": // which mean something else for fractions
	case t.IsTemporal() && (e.Name == "+" || e.Name == "-"):
		day, days := e.Args[0], e.Args[1]
		if e.Name == "+" && !isOpen(day) {
			day, days = days, day
		}
		ps.suggest(day, ir.Date.Type())
		ps.suggest(days, ir.Integer.Type())
	case t.IsNumeric() || slices.Contains(choosingCalls, e.Name):
		for _, operand := range operandsOf(e.Name, e.Args) {
			ps.suggest(operand, t)
		}
	}
}

// suitedType returns a type for a parameter in an open call whose value is a t, or none.
// It leaves room, since an operand may be greater than the result.
func (ps *parameters) suitedType(p *parameter, t ir.Type) ir.Type {
	written := commonOfNumbers(p.beside)
	switch {
	case t.Kind == ir.Decimal:
		return roomyDecimal(t.Precision-t.Scale, max(t.Scale, written.Scale))
	case t.IsInteger() && ir.Integer.Type().Covers(t) && (written.Kind == ir.Null || written.Kind == ir.Integer):
		return ir.Integer.Type()
	case t.IsInteger() && written.Kind == ir.Null:
		return t
	case t.IsInteger():
		return ps.typeBesideNumbers(p)
	case t.Kind == ir.Date || t.IsFloat() || written.Kind == ir.Null:
		return t
	}
	return ir.Null.Type()
}

// typeBesideNumbers returns the type of a parameter of which only written numbers tell, or none.
func (ps *parameters) typeBesideNumbers(p *parameter) ir.Type {
	switch written := commonOfNumbers(p.beside); {
	case written.Kind == ir.Null || written.Kind == ir.HugeInt:
		return written
	case written.Kind == ir.Decimal && ps.isAheadOfTime:
		return roomyDecimal(written.Precision-written.Scale, max(written.Scale, openScale))
	case p.List && !ir.BigInt.Type().Covers(written): // since a list is never cast
		return written
	}
	return ir.BigInt.Type()
}

func commonOfNumbers(types []ir.Type) ir.Type {
	var values []*ir.Expr
	for _, t := range types {
		values = append(values, &ir.Expr{Type: t})
	}
	return commonOrFirst(values)
}

func roomyDecimal(whole, scale int) ir.Type {
	return ir.DecimalType(min(max(whole, ir.MaxNarrowPrecision)+scale, ir.MaxPrecision), scale)
}
