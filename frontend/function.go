package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func argumentsOf(n *ast.FunctionExpression) (args []ast.Expr) {
	for _, arg := range n.Arguments {
		args = append(args, arg.Expr)
	}
	return args
}

func (s scope) function(n *ast.FunctionExpression) *ir.Expr {
	for _, arg := range n.Arguments {
		if arg.Name != "" {
			return s.unsupported(arg.Expr, "a named argument")
		}
	}
	spelled, args := strings.ToLower(n.FunctionName), argumentsOf(n)
	if spelled == "count_star" {
		spelled = "count"
	}
	name, known := sqlfunc.Resolve(spelled)
	switch {
	case n.Schema != "" || n.ExportState || len(n.OrderBys) > 0:
		return s.unsupported(n, "a qualified function, or ORDER BY in a call,")
	case sqlfunc.IsAggregate(name):
		return s.aggregate(n, name)
	case n.Distinct || n.Filter != nil:
		return s.errorf(n, "DISTINCT and FILTER are for aggregates, and %s is not a supported one", name)
	}
	if e := s.syntax(n, spelled, args); e != nil {
		return e
	}
	switch {
	case known:
		return s.call(n, name, s.exprs(args...)...)
	case spelled == "~~*" || spelled == "!~~*" || spelled == "ilike_escape":
		return s.unsupported(n, "ILIKE")
	case n.IsOperator:
		return s.unsupported(n, "the operator "+spelled)
	case intervalUnit(n) != "":
		return s.unsupported(n, intervalOutOfPlace)
	}
	return s.errorf(n, "the function %q is unknown or not supported%s", n.FunctionName, suggest(name, sqlfunc.Names()))
}

// syntax binds the calls that the parser makes of operators and keywords. It returns nil for others.
func (s scope) syntax(n *ast.FunctionExpression, name string, args []ast.Expr) *ir.Expr {
	switch {
	case name == "+" && len(args) == 1:
		return s.call(n, "identity", s.expr(args[0]))
	case name == "-" && len(args) == 1:
		return s.call(n, "negate", s.expr(args[0]))
	case (name == "+" || name == "-") && len(args) == 2 && isInterval(args[1]):
		return s.addInterval(n, args[0], args[1], name == "-")
	case name == "+" && len(args) == 2 && isInterval(args[0]):
		return s.addInterval(n, args[1], args[0], false)
	case name == "~~" && len(args) == 2, name == "like_escape" && len(args) == 3:
		return s.call(n, "like", s.exprs(args...)...)
	case name == "!~~" && len(args) == 2:
		return s.call(n, "not", s.call(n, "like", s.exprs(args...)...))
	case name == "if" && len(args) == 3:
		return s.call(n, "case", s.exprs(args...)...)
	case name == "contains" && len(args) == 2:
		// A written call starts before its first argument; "x IN $list" starts at the list.
		if list, ok := args[0].(*ast.ParameterExpression); ok && n.Pos() == list.Pos() {
			return s.inListParameter(args[1], list)
		}
	}
	return nil
}

func (s scope) aggregate(n *ast.FunctionExpression, name string) *ir.Expr {
	inner := s.in("another aggregate")
	args := inner.exprs(argumentsOf(n)...)
	if n.Filter != nil {
		// Every aggregate ignores NULLs.
		if len(args) == 0 && name == "count" {
			args = append(args, ir.BigIntLiteral(1))
		}
		for i, arg := range args {
			args[i] = s.call(n, "case", inner.condition(n.Filter), s.cast(n, arg, arg.Type), ir.NullLiteral(arg.Type))
		}
	}
	switch {
	case s.belongsToOuter(args):
		return s.unsupported(n, "an aggregate of only an outer query's columns")
	case s.noAggregates != "":
		return s.errorf(n, "an aggregate is not allowed in %s", s.noAggregates)
	}
	e := s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindAggregate(name, pos, s.grouped, args...) })
	if e != invalid && n.Distinct && len(args) > 0 && name != "min" && name != "max" {
		e.Distinct = true
	}
	return e
}

func (s scope) belongsToOuter(args []*ir.Expr) bool {
	own, outer := false, false
	for _, arg := range args {
		arg.Walk(func(e *ir.Expr) {
			if e.Kind == ir.ColumnRef {
				own, outer = own || s.input.has(e.Column), true
			}
		})
	}
	return outer && !own
}
