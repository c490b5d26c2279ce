package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func argumentsOf(n *ast.FunctionExpression) (args []ast.Expr) {
	for _, arg := range n.Arguments {
		args = append(args, arg.Expr)
	}
	return args
}

// isPlain reports whether a call has nothing but arguments without names.
func isPlain(n *ast.FunctionExpression) bool {
	return !n.ExportState && len(n.OrderBys) == 0 && !n.Distinct && n.Filter == nil && !slices.ContainsFunc(n.Arguments, isNamed)
}

// qualifiers returns the names before a function's, each of which has a dot after it.
func qualifiers(n *ast.FunctionExpression) []string {
	if len(n.Qualification) > 0 {
		return slices.Clone(n.Qualification)
	}
	return slices.DeleteFunc([]string{n.Catalog, n.Schema}, func(name string) bool { return name == "" })
}

// isBuiltIn reports whether the names before a function's or a type's are none, or the schema main, which holds them all.
func isBuiltIn(qualifiers []string) bool {
	return len(qualifiers) == 0 || len(qualifiers) == 1 && strings.EqualFold(qualifiers[0], "main")
}

// undotted turns x.f(y) into f(x, y).
func undotted(n *ast.FunctionExpression) *ast.FunctionExpression {
	column := &ast.ColumnRefExpression{ColumnNames: qualifiers(n)}
	if isBuiltIn(column.ColumnNames) {
		return n
	}
	column.SetSpan(n.Span)
	call := *n
	call.Arguments = append([]ast.FunctionArgument{{Expr: column}}, n.Arguments...)
	return &call
}

// callOperand is where the binding of every call starts. A macro or a Go function hides all others of its name.
// Next come the calls that can make or take an interval, and function has the rest.
func (s scope) callOperand(n *ast.FunctionExpression) operand {
	n = undotted(n)
	if value := s.userCall(n); value != nil {
		return operand{tree: n, value: value}
	}
	n = positionalCall(n)
	name, _ := sqlfunc.Resolve(n.FunctionName)
	trees := argumentsOf(n)
	var value *ir.Expr
	switch {
	case name == "predict" || name == "predict_all":
		value = s.predict(n)
	case !isPlain(n):
		value = s.function(n)
	case intervalUnit(n) != "":
		return s.countedInterval(n)
	case name == "-" && len(trees) == 1:
		return s.negation(n, s.operand(trees[0]))
	case slices.Contains([]string{"+", "-", "*", "/"}, name) && len(trees) == 2:
		return s.arithmetic(n, name, s.operand(trees[0]), s.operand(trees[1]))
	case name == "date_part" && len(trees) == 2:
		unit := s.expr(trees[0])
		value = s.part(n, name, []*ir.Expr{unit}, unit, s.operand(trees[1]))
	case sqlfunc.IsPartOfInterval(name) && len(trees) == 1:
		value = s.part(n, name, nil, sqlfunc.TextLiteral(name), s.operand(trees[0]))
	case name == "time_bucket" && len(trees) > 0:
		value = s.timeBucket(n, s.asInterval(s.operand(trees[0])), s.operands(trees[1:]...))
	default:
		value = s.function(n)
	}
	return operand{tree: n, value: value}
}

func (s scope) function(n *ast.FunctionExpression) *ir.Expr {
	spelled, args := strings.ToLower(n.FunctionName), argumentsOf(n)
	if spelled == "count_star" && len(args) == 0 {
		spelled = "count"
	}
	name, known := sqlfunc.Resolve(spelled)
	n = s.withPivotFilter(n, name)
	if isPlain(n) {
		if e := s.syntax(n, spelled, args); e != nil {
			return e
		}
	}
	firstNamed, takesNames := sqlfunc.TakesNames(name)
	named := slices.IndexFunc(n.Arguments, isNamed)
	switch {
	case slices.Contains(sqlfunc.JSONForms, name):
		return s.jsonForm(n, name)
	case isUnnest(name):
		return s.unnest(n)
	case takesNames && !n.Distinct && n.Filter == nil && len(n.OrderBys) == 0:
		return s.namedCall(n, name, firstNamed)
	case !known && name != "first" && name != "last":
		return s.refuseFunction(n, spelled)
	case named >= 0:
		return s.refuseNamed(args[named], spelled)
	case n.ExportState:
		return s.unsupported(n, "EXPORT_STATE")
	case name == "first" || name == "last" || name == "any_value" && len(n.OrderBys) > 0:
		return s.picked(n, name)
	case name == "list":
		return s.aggregateOf(n, name, s.in("another aggregate").listed(n, n.Arguments, n.Filter, n.OrderBys, n.Distinct))
	case len(n.OrderBys) > 0 && !sqlfunc.TakesOrder(name) && (!sqlfunc.IsAggregate(name) || sqlfunc.HeedsOrder(name)):
		return s.unsupported(n, "ORDER BY in a call of "+spelled)
	case sqlfunc.IsAggregate(name):
		return s.aggregate(n, name)
	case n.Distinct || n.Filter != nil:
		return s.errorf(n, "DISTINCT and FILTER are for aggregates, and %s is not one", name)
	case strings.HasPrefix(name, "regexp_"):
		return s.regexp(n, name, s.exprs(args...))
	case sqlfunc.TakesLambda(name):
		return s.lambdaCall(n, name, args)
	case name == "list_extract" && len(args) == 2:
		return s.element(n, args[0], args[1])
	case name == "list_slice" && (len(args) == 3 || len(args) == 4):
		return s.slice(n, args)
	case sqlfunc.Draws(name):
		return s.draw(n, name)
	case name == "coalesce":
		return s.firstThenBranches(n, name, args)
	}
	return s.call(n, name, s.exprs(args...)...)
}

// refuseFunction says why a call that sqlfunc does not know by name cannot be bound.
func (s scope) refuseFunction(n *ast.FunctionExpression, name string) *ir.Expr {
	_, isClock := sqlfunc.Clocks[name]
	switch {
	case n.IsOperator:
		return s.unsupported(n, "the operator "+name)
	case isClock || name == "count_star":
		return s.errorf(n, "%s takes no arguments", name)
	case name == "if":
		return s.errorf(n, "if takes a condition and two values, and nothing else")
	case slices.Contains(sqlfunc.WindowNames(), name):
		return s.errorf(n, "the window function %q needs OVER", n.FunctionName)
	}
	return s.unknownFunction(n, "function", n.FunctionName, append(sqlfunc.Names(), s.definitions().names()...))
}

// syntax binds the calls that the parser makes of operators and keywords. It returns nil for others.
func (s scope) syntax(n *ast.FunctionExpression, name string, args []ast.Expr) *ir.Expr {
	switch {
	case name == "+" && len(args) == 1:
		return s.call(n, "identity", s.expr(args[0]))
	case name == "~~" && len(args) == 2, name == "like_escape" && len(args) == 3:
		return s.call(n, "like", s.exprs(args...)...)
	case name == "!~~" && len(args) == 2:
		return s.call(n, "not", s.call(n, "like", s.exprs(args...)...))
	case name == "~~*" && len(args) == 2, name == "ilike_escape" && len(args) == 3:
		return s.call(n, "ilike", s.exprs(args...)...)
	case name == "!~~*" && len(args) == 2:
		return s.call(n, "not", s.call(n, "ilike", s.exprs(args...)...))
	case name == "~~~" && len(args) == 2:
		return s.call(n, "glob", s.exprs(args...)...)
	case name == "^@":
		return s.call(n, "starts_with", s.exprs(args...)...)
	case name == "~" && len(args) == 1:
		return s.call(n, "complement", s.expr(args[0]))
	case name == "||":
		return s.call(n, name, s.exprs(args...)...)
	case name == "range" || name == "generate_series":
		return s.call(n, "series_list", append(s.seriesArguments(n, name), ir.BooleanLiteral(name == "generate_series"))...)
	case name == "generate_subscripts" && len(args) == 2:
		return s.subscripts(n, s.exprs(args...))
	case name == "typeof" && len(args) == 1:
		return s.typeName(args[0])
	case isClockCall(name, args):
		return s.clock(n, sqlfunc.Clocks[name])
	case name == "age" && len(args) == 1:
		return s.call(n, name, s.clock(n, ir.Date), s.expr(args[0]))
	case name == "if" && len(args) == 3:
		return s.firstThenBranches(n, "case", args)
	case name == "contains" && len(args) == 2:
		// A written call starts before its first argument; "x IN $list" starts at the list.
		if list, ok := args[0].(*ast.ParameterExpression); ok && n.Pos() == list.Pos() {
			return s.inListParameter(args[1], list)
		} else if items, ok := itemsOf(args[0], "list_value"); ok {
			return s.inBrackets(n, args[1], items)
		}
	}
	return nil
}

// regexp folds the constants of a call. One that is an expression could be taken for a key of GROUP BY.
func (s scope) regexp(n *ast.FunctionExpression, name string, args []*ir.Expr) *ir.Expr {
	for i := 1; i < len(args); i++ {
		args[i] = sqlfunc.Fold(args[i])
	}
	return s.call(n, name, args...)
}
