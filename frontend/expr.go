package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

var comparisonNames = map[ast.ExpressionType]string{
	ast.CompareEqual: "=", ast.CompareNotEqual: "<>", ast.CompareNotDistinctFrom: "not_distinct",
	ast.CompareLessThan: "<", ast.CompareLessThanOrEqual: "<=",
	ast.CompareGreaterThan: ">", ast.CompareGreaterThanOrEqual: ">=",
}

func (s scope) expr(tree ast.Expr) *ir.Expr {
	s.countTerms(1)
	switch n := tree.(type) {
	case *ast.ColumnRefExpression:
		return s.columnRef(n)
	case *ast.ConstantExpression:
		return s.literal(n)
	case *ast.ParameterExpression:
		return s.parameter(n, false)
	case *ast.FunctionExpression:
		return s.values(s.callOperand(n))[0]
	case *ast.OperatorExpression:
		return s.operator(n)
	case *ast.CastExpression:
		return s.explicitCast(n)
	case *ast.ComparisonExpression:
		if isRow(n.Left) {
			return s.rowComparison(n)
		} else if n.Type == ast.CompareDistinctFrom {
			return s.call(n, "not", s.call(n, "not_distinct", s.compared(n.Left, n.Right)...))
		}
		return s.call(n, comparisonNames[n.Type], s.compared(n.Left, n.Right)...)
	case *ast.ConjunctionExpression:
		if n.Type == ast.ConjunctionAnd {
			return s.call(n, "and", s.exprs(n.Operands...)...)
		}
		return s.call(n, "or", s.exprs(n.Operands...)...)
	case *ast.BetweenExpression:
		return s.between(n)
	case *ast.CaseExpression:
		var args []*ir.Expr
		for _, check := range n.CaseChecks {
			args = append(args, s.exprs(check.When, check.Then)...)
		}
		return s.call(n, "case", append(args, s.expr(n.ElseExpr))...)
	case *ast.SubqueryExpression:
		return s.subquery(n)
	case *ast.WindowExpression:
		return s.window(n)
	case *ast.CollateExpression:
		return s.unsupported(n, "COLLATE")
	case *ast.StarExpression:
		return s.unsupported(n, "* or COLUMNS inside an expression")
	}
	return s.unsupported(tree, "this kind of expression")
}

func (s scope) exprs(trees ...ast.Expr) []*ir.Expr {
	bound := make([]*ir.Expr, len(trees))
	for i, tree := range trees {
		bound[i] = s.expr(tree)
	}
	return bound
}

// condition binds an expression that rows must make true.
func (s scope) condition(tree ast.Expr) *ir.Expr {
	s.noteFiltering(tree)
	return s.cast(tree, s.expr(tree), ir.Boolean.Type())
}

func (b *binder) noteFiltering(tree ast.Expr) {
	b.filtering[tree] = true
	if n, ok := tree.(*ast.ConjunctionExpression); ok {
		for _, operand := range n.Operands {
			b.noteFiltering(operand)
		}
	}
}

// typed runs one of sqlfunc's typing functions on args, and reports its error at a node.
func (b *binder) typed(at ast.Node, args []*ir.Expr, bind func(ir.Pos) (*ir.Expr, error)) *ir.Expr {
	if slices.Contains(args, invalid) {
		return invalid
	}
	e, err := bind(b.pos(at))
	if err != nil {
		return b.errorf(at, "%v", err)
	}
	b.params.learn(e)
	return e
}

func (b *binder) call(at ast.Node, name string, args ...*ir.Expr) *ir.Expr {
	if b.refusesArguments(at, name, args) {
		return invalid
	}
	return b.typed(at, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.Bind(name, pos, args...) })
}

func (b *binder) cast(at ast.Node, e *ir.Expr, t ir.Type) *ir.Expr {
	return b.typed(at, []*ir.Expr{e}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.Cast(e, t, pos) })
}

func (s scope) operator(n *ast.OperatorExpression) *ir.Expr {
	switch n.Type {
	case ast.OperatorNot:
		return s.call(n, "not", s.exprs(n.Operands...)...)
	case ast.OperatorIsNull:
		return s.call(n, "is_null", s.exprs(n.Operands...)...)
	case ast.OperatorIsNotNull:
		return s.call(n, "not", s.call(n, "is_null", s.exprs(n.Operands...)...))
	case ast.OperatorCoalesce:
		return s.call(n, "coalesce", s.exprs(n.Operands...)...)
	case ast.GroupingFunction:
		return s.groupingOf(n)
	case ast.ArrayExtract:
		return s.element(n)
	case ast.ArraySlice:
		return s.slice(n)
	case ast.CompareIn:
		return s.isIn(n)
	case ast.CompareNotIn:
		return s.call(n, "not", s.isIn(n))
	}
	return s.unsupported(n, strings.ReplaceAll(strings.TrimPrefix(string(n.Type), "OPERATOR_"), "_", " "))
}

// between compares all three values in one type, as DuckDB does.
func (s scope) between(n *ast.BetweenExpression) *ir.Expr {
	same := s.call(n, "in", s.compared(n.Input, n.Lower, n.Upper)...)
	if same == invalid {
		return invalid
	}
	s.countTerms(s.size(same.Args[0]))
	return s.call(n, "and", s.call(n, ">=", same.Args[0], same.Args[1]), s.call(n, "<=", same.Args[0], same.Args[2]))
}

// inListParameter binds "x IN $list". The list's elements take the type of x.
func (s scope) inListParameter(x ast.Expr, list *ast.ParameterExpression) *ir.Expr {
	e := s.call(list, "in", s.expr(x), s.parameter(list, true))
	if e != invalid && e.Args[1].IsCall("cast") && e.Args[1].Args[0].Type.Kind != ir.Null {
		return s.errorf(list, "$%s is a list of %s elsewhere; cast this value to that type", list.Identifier(), e.Args[1].Args[0].Type)
	}
	return e
}
