package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// itemsOf returns what stands in the brackets of a "row" or a "list_value".
func itemsOf(tree ast.Expr, constructor string) (items []ast.Expr, ok bool) {
	if call, ok := tree.(*ast.FunctionExpression); ok && call.Schema == "" && call.FunctionName == constructor && len(call.Arguments) > 0 {
		return argumentsOf(call), true
	}
	return nil, false
}

func isRow(tree ast.Expr) bool {
	_, ok := itemsOf(tree, "row")
	return ok
}

// rowIsAmong binds whether a row equals any of some others. In rows, as in DuckDB, NULL equals NULL.
func (s scope) rowIsAmong(at ast.Node, row ast.Expr, others ...ast.Expr) *ir.Expr {
	fields, _ := itemsOf(row, "row")
	var alternatives []*ir.Expr
	for _, other := range others {
		theirs, _ := itemsOf(other, "row")
		if len(theirs) != len(fields) {
			return s.errorf(other, "this should be a row of %d values", len(fields))
		}
		var tests []*ir.Expr
		for i, field := range fields {
			tests = append(tests, s.call(at, "not_distinct", s.compared(field, theirs[i])...))
		}
		alternatives = append(alternatives, s.call(at, "and", tests...))
	}
	return s.call(at, "or", alternatives...)
}

// isRowEquality reports whether n tests two written rows for equality. Their fields are then compared one by one, and can be keys of a join.
func isRowEquality(n *ast.ComparisonExpression) bool {
	isEquality := slices.Contains([]ast.ExpressionType{ast.CompareEqual, ast.CompareNotDistinctFrom, ast.CompareNotEqual, ast.CompareDistinctFrom}, n.Type)
	return isEquality && isRow(n.Left) && isRow(n.Right)
}

func (s scope) rowComparison(n *ast.ComparisonExpression) *ir.Expr {
	same := s.rowIsAmong(n, n.Left, n.Right)
	if n.Type == ast.CompareNotEqual || n.Type == ast.CompareDistinctFrom {
		return s.call(n, "not", same)
	}
	return same
}

func (s scope) isIn(n *ast.OperatorExpression) *ir.Expr {
	if !slices.ContainsFunc(n.Operands, func(operand ast.Expr) bool { return !isRow(operand) }) {
		return s.rowIsAmong(n, n.Operands[0], n.Operands[1:]...)
	}
	return s.equality(n, "in", s.compared(n.Operands...)...)
}

// inBrackets binds "x IN [a, b]", which unlike IN with parentheses is never made NULL by an item.
func (s scope) inBrackets(at ast.Node, x ast.Expr, items []ast.Expr) *ir.Expr {
	values := s.compared(append([]ast.Expr{x}, items...)...)
	if !slices.Contains(values, invalid) && slices.ContainsFunc(values[1:], func(e *ir.Expr) bool { return e.Nullable }) {
		return s.call(at, "list_contains", s.call(at, "list_value", values[1:]...), values[0])
	}
	return s.call(at, "in", values...)
}
