package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (s scope) sortKeys(orders []ast.OrderByNode) (keys []ir.SortKey) {
	for _, order := range orders {
		keys = append(keys, sortKey(order, s.expr(order.Expression)))
	}
	return keys
}

// picked binds first or last, or any_value with an order, which is the first that is not NULL.
func (s scope) picked(n *ast.FunctionExpression, name string) *ir.Expr {
	if len(n.Arguments) != 1 || n.Distinct {
		return s.errorf(n, "%s takes one argument, and no DISTINCT", name)
	}
	inner := s.in("another aggregate")
	x, counts := inner.expr(n.Arguments[0].Expr), ir.BooleanLiteral(true)
	if n.Filter != nil {
		counts = inner.condition(n.Filter)
	}
	if name == "any_value" {
		name, counts = "first", s.call(n, "and", counts, s.call(n, "not", s.call(n, "is_null", x)))
	}
	return s.aggregateOf(n, name, append([]*ir.Expr{s.trueOrNull(n, counts), x}, sqlfunc.OrderArguments(inner.sortKeys(n.OrderBys))...))
}

// trueOrNull is for the first argument of an aggregate, since a row counts unless that is NULL.
func (b *binder) trueOrNull(at ast.Node, counts *ir.Expr) *ir.Expr {
	if counts.Kind == ir.Literal && counts.Value.Bool() {
		return counts
	}
	return b.call(at, "case", counts, ir.BooleanLiteral(true), ir.NullLiteral(ir.Boolean.Type()))
}

// listed returns the arguments of the aggregate list.
func (s scope) listed(at ast.Node, arguments []ast.FunctionArgument, filter ast.Expr, orders []ast.OrderByNode, distinct bool) []*ir.Expr {
	if len(arguments) != 1 {
		return []*ir.Expr{s.errorf(at, "list takes one argument")}
	}
	x, counts, keys := s.expr(arguments[0].Expr), ir.BooleanLiteral(true), s.sortKeys(orders)
	if filter != nil {
		counts = s.condition(filter)
	}
	if distinct && x != invalid && slices.ContainsFunc(keys, func(key ir.SortKey) bool { return !key.Expr.Equal(x) }) {
		x = s.errorf(at, "with DISTINCT, an aggregate can be ordered only by its argument")
	}
	return append([]*ir.Expr{s.trueOrNull(at, counts), x, ir.BooleanLiteral(distinct)}, sqlfunc.OrderArguments(keys)...)
}

// ordered completes the arguments of mode or string_agg.
func (b *binder) ordered(at ast.Node, name string, args []*ir.Expr, keys []ir.SortKey, distinct bool) []*ir.Expr {
	if name == "string_agg" && len(args) == 1 {
		args = append(args, sqlfunc.TextLiteral(","))
	}
	switch {
	case name == "mode" && (len(args) != 1 || distinct):
		return []*ir.Expr{b.errorf(at, "mode takes one argument, and no DISTINCT")}
	case name == "string_agg" && len(args) != 2:
		return []*ir.Expr{b.errorf(at, "string_agg takes a value, and optionally a separator")}
	case distinct && args[0].Type.HasUnlikeEquals(): // whose zeros are one value, and two texts
		return []*ir.Expr{b.errorf(at, "string_agg of DISTINCT floats or intervals is not supported; cast them to VARCHAR")}
	}
	for i := 0; i < len(keys) && distinct && args[0] != invalid; i++ {
		if !isFiltered(args[0], keys[i].Expr) {
			return []*ir.Expr{b.errorf(at, "with DISTINCT, an aggregate can be ordered only by its argument")}
		}
		keys[i].Expr = args[0]
	}
	return append(args, sqlfunc.OrderArguments(keys)...)
}

// isFiltered reports whether arg is e wherever it is not NULL.
func isFiltered(arg, e *ir.Expr) bool {
	return arg.Equal(e) || arg.IsCall("case") && len(arg.Args) == 3 && arg.Args[1].Equal(e) && arg.Args[2].Equal(ir.NullLiteral(e.Type))
}
