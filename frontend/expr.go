package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

var comparisonNames = map[ast.ExpressionType]string{
	ast.CompareEqual: "=", ast.CompareNotEqual: "<>", ast.CompareNotDistinctFrom: "not_distinct",
	ast.CompareLessThan: "<", ast.CompareLessThanOrEqual: "<=",
	ast.CompareGreaterThan: ">", ast.CompareGreaterThanOrEqual: ">=",
}

func (s scope) expr(tree ast.Expr) *ir.Expr {
	e := s.exprByKind(tree)
	isInAggregate := s.noAggregates == "another aggregate"
	if !s.padsKeys || isInAggregate || e.Kind != ir.Call || e.Nullable {
		return e
	}
	// It may turn out to be a key that a grouping set makes NULL, which the type of a list of it must allow.
	padded := *e
	padded.Nullable = true
	return &padded
}

func (s scope) exprByKind(tree ast.Expr) *ir.Expr {
	s.plan.StopIfCancelled()
	s.countTerms(1)
	switch n := tree.(type) {
	case *ast.ColumnRefExpression:
		return s.columnRef(n)
	case *boundNode:
		return n.bind(s)
	case *ast.ConstantExpression:
		return s.literal(n)
	case *ast.ParameterExpression:
		return s.scalarParameter(n)
	case *ast.FunctionExpression:
		return s.valueOf(s.callOperand(n))
	case *ast.OperatorExpression:
		return s.operator(n)
	case *ast.CastExpression:
		return s.explicitCast(n)
	case *ast.ComparisonExpression:
		return s.comparison(n)
	case *ast.ConjunctionExpression:
		return s.conjunction(n)
	case *ast.BetweenExpression:
		return s.between(n)
	case *ast.CaseExpression:
		var trees []ast.Expr
		for _, check := range n.CaseChecks {
			trees = append(trees, check.When, check.Then)
		}
		return s.firstThenBranches(n, "case", append(trees, n.ElseExpr))
	case *ast.SubqueryExpression:
		return s.subquery(n)
	case *ast.WindowExpression:
		return s.window(n)
	case *ast.CollateExpression:
		return s.unsupported(n, "COLLATE")
	case *ast.StarExpression:
		return s.refuseStar(n)
	case *ast.LambdaExpression:
		if n.SyntaxType == ast.LambdaKeyword {
			return s.errorf(n, "a lambda is only for list_transform, list_filter and list_reduce")
		}
		return s.arrow(n)
	case *ast.PositionalReferenceExpression:
		return s.positional(n)
	case *ast.DefaultExpression:
		return s.unsupported(n, "DEFAULT")
	case *ast.TypeExpression:
		return s.unsupported(n, "a type as a value")
	}
	return s.unsupported(tree, fmt.Sprintf("a %T", tree))
}

// positional binds #1.
func (s scope) positional(n *ast.PositionalReferenceExpression) *ir.Expr {
	columns := s.input.columns
	switch {
	case s.input.broken:
		return invalid
	case slices.ContainsFunc(columns, func(c namedColumn) bool { return c.merged }):
		return s.unsupported(n, "a column by its position, after a join with USING,")
	case n.Index < 1 || int(n.Index) > len(columns):
		return s.errorf(n, "there is no column #%d: FROM has %d", n.Index, len(columns))
	}
	return s.use(n, columns[n.Index-1])
}

func (b *binder) refuseStar(n *ast.StarExpression) *ir.Expr {
	switch {
	case isAll(n):
		return b.unsupported(n, "ORDER BY ALL in a call")
	case n.Columns:
		return b.errorf(n, "COLUMNS can stand in the SELECT list, WHERE, ORDER BY, DISTINCT ON, PIVOT and UNPIVOT, and not here")
	}
	return b.unsupported(n, "* other than as an item of the SELECT list")
}

func (s scope) comparison(n *ast.ComparisonExpression) *ir.Expr {
	if isRowEquality(n) {
		return s.rowComparison(n)
	}
	values := s.compared(n.Left, n.Right)
	switch n.Type {
	case ast.CompareDistinctFrom:
		return s.call(n, "not", s.equality(n, "not_distinct", values...))
	case ast.CompareEqual, ast.CompareNotEqual, ast.CompareNotDistinctFrom:
		return s.equality(n, comparisonNames[n.Type], values...)
	}
	return s.call(n, comparisonNames[n.Type], values...)
}

// equality is call for a test of equality, for which DuckDB casts more readily than for a test of order.
func (b *binder) equality(at ast.Node, name string, values ...*ir.Expr) *ir.Expr {
	t, isForced := sqlfunc.ForcedType(values)
	if isForced && !slices.Contains(values, invalid) {
		for i, value := range values {
			values[i] = b.cast(at, value, t)
		}
	}
	return b.call(at, name, values...)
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
	if e.Type.IsNested() { // whose functions may repeat an argument for each of its fields
		b.requireSmall(e)
	}
	b.noteFailing(e, args)
	if err := b.params.learn(e); err != nil {
		return b.errorf(at, "%v", err)
	}
	return e
}

func (b *binder) call(at ast.Node, name string, args ...*ir.Expr) *ir.Expr {
	if open := b.params.openCall(name, args); open != nil {
		return open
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
		return s.isNull(n, n.Operands[0])
	case ast.OperatorIsNotNull:
		return s.call(n, "not", s.isNull(n, n.Operands[0]))
	case ast.OperatorCoalesce:
		return s.firstThenBranches(n, "coalesce", n.Operands)
	case ast.OperatorTry:
		return s.tried(n)
	case ast.GroupingFunction:
		return s.groupingOf(n)
	case ast.ArrayExtract:
		return s.element(n, n.Operands[0], n.Operands[1])
	case ast.ArraySlice:
		return s.slice(n, n.Operands)
	case ast.StructExtract:
		return s.dot(n)
	case ast.OperatorUnpack:
		return s.errorf(n, "*COLUMNS and UNPACK spread a COLUMNS among the arguments of a call, and cannot stand here")
	case ast.ArrayConstructor:
		return s.call(n, "list_value", s.exprs(n.Operands...)...)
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

func (s scope) isNull(at ast.Node, tree ast.Expr) *ir.Expr {
	if n, isParameter := tree.(*ast.ParameterExpression); isParameter {
		return s.call(at, "is_null", s.parameter(n)) // which may be a list
	}
	return s.call(at, "is_null", s.expr(tree))
}
