package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (s scope) aggregate(n *ast.FunctionExpression, name string) *ir.Expr {
	arguments := n.Arguments
	if isWithinGroup(n) {
		arguments = append([]ast.FunctionArgument{{Expr: n.OrderBys[0].Expression}}, n.Arguments...)
	}
	inner := s.in("another aggregate")
	args := inner.aggregated(n, name, arguments, n.Filter)
	if asksForBestRows(name, len(args)) && len(n.OrderBys) == 0 {
		return s.bestRows(n, name, args)
	}
	if sqlfunc.TakesOrder(name) {
		args = s.ordered(n, name, args, inner.sortKeys(n.OrderBys), n.Distinct)
	} else if isWithinGroup(n) && n.OrderBys[0].Type == ast.OrderDescending {
		args[1] = s.fromGreatest(n, args[1])
	} else {
		inner.sortKeys(n.OrderBys) // for its mistakes, since the order makes no difference
	}
	if sqlfunc.IsQuantile(name) && len(args) == 2 && args[1].Type.IsList() {
		return s.quantiles(n, args[0], args[1], func(args []*ir.Expr) *ir.Expr { return s.aggregateOf(n, name, args) })
	}
	return s.aggregateOf(n, name, args)
}

// quantiles binds the list of those at several fractions.
func (s scope) quantiles(n ast.Node, x, fractions *ir.Expr, call func(args []*ir.Expr) *ir.Expr) *ir.Expr {
	if fractions.Kind != ir.Literal || fractions.Value.Str == "" {
		return s.errorf(n, "a quantile takes one constant from -1 to 1, or a list of some")
	}
	var each []*ir.Expr
	for _, fraction := range fractions.Type.Items(fractions.Value.Str) {
		s.countTerms(s.size(x))
		each = append(each, call([]*ir.Expr{x, ir.NewLiteral(fractions.Type.Element().Type, fraction)}))
	}
	list := s.call(n, "list_value", each...)
	if list == invalid || !each[0].Nullable {
		return list
	}
	return s.call(n, "case", s.call(n, "is_null", each[0]), ir.NullLiteral(list.Type), list)
}

func (s scope) aggregateOf(n *ast.FunctionExpression, name string, args []*ir.Expr) *ir.Expr {
	switch {
	case s.belongsToOuter(args):
		return s.unsupported(n, "an aggregate of only an outer query's columns")
	case s.noAggregates != "":
		return s.errorf(n, "an aggregate is not allowed in %s", s.noAggregates)
	}
	e := s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindAggregate(name, pos, s.alwaysHasRows, args...) })
	return s.distinctIf(n.Distinct && name != "list", n, e)
}

// isWithinGroup reports whether the parser made a call of percentile_cont, percentile_disc or mode, with WITHIN GROUP.
func isWithinGroup(n *ast.FunctionExpression) bool {
	isQuantile := strings.HasPrefix(n.FunctionName, "quantile_") && len(n.Arguments) == 1
	return len(n.OrderBys) == 1 && (isQuantile || strings.EqualFold(n.FunctionName, "mode") && len(n.Arguments) == 0)
}

// fromGreatest turns a quantile's fraction around. Zero has no sign, and is the other end.
func (b *binder) fromGreatest(at ast.Node, fraction *ir.Expr) *ir.Expr {
	if isOpen(fraction) {
		fraction = b.cast(at, fraction, ir.Double.Type())
	}
	isZero := sqlfunc.Fold(b.call(at, "=", fraction, ir.BigIntLiteral(0)))
	if isZero.Equal(ir.BooleanLiteral(true)) {
		return ir.BigIntLiteral(1)
	}
	if fraction.Kind != ir.Literal {
		return b.call(at, "case", isZero, ir.BigIntLiteral(1), b.call(at, "negate", fraction))
	}
	return sqlfunc.Fold(b.call(at, "negate", fraction))
}

// aggregated binds the arguments of an aggregate. A row that fails its FILTER gets a NULL for the first, and so does not count.
func (s scope) aggregated(at ast.Node, name string, arguments []ast.FunctionArgument, filter ast.Expr) (args []*ir.Expr) {
	for i, arg := range arguments {
		e := s.expr(arg.Expr)
		if isNamed(arg) {
			e = s.refuseNamed(arg.Expr, name)
		} else if i > 0 { // a quantile needs a constant
			e = sqlfunc.Fold(e)
		}
		args = append(args, e)
	}
	if filter != nil && len(args) == 0 && name == "count" {
		args = append(args, ir.BigIntLiteral(1))
	}
	if filter != nil && len(args) > 0 {
		counted := &args[0]
		if sqlfunc.KeepsNulls(name) {
			counted = &args[len(args)-1]
		}
		*counted = s.call(at, "case", s.condition(filter), s.cast(at, *counted, (*counted).Type), ir.NullLiteral((*counted).Type))
	}
	return args
}

func (b *binder) distinctIf(distinct bool, at ast.Node, call *ir.Expr) *ir.Expr {
	switch {
	case !distinct || call == invalid || sqlfunc.IgnoresRepeats(call):
		return call
	case call.IsCall("coalesce"): // of an aggregate, and its value for no rows
		return b.call(at, "coalesce", b.distinctIf(true, at, call.Args[0]), call.Args[1])
	case call.Name == "histogram":
		return b.unsupported(at, "DISTINCT in a histogram")
	case call.Kind != ir.AggregateCall || len(call.Args) > 1 && !sqlfunc.IsConstant(call.Args[1]):
		return b.unsupported(at, "DISTINCT in an aggregate of two columns")
	}
	call.Distinct = true
	return call
}

// belongsToOuter reports whether some arguments use columns, and all of those are an outer query's.
func (s scope) belongsToOuter(args []*ir.Expr) bool {
	used := map[*ir.Column]bool{}
	noteColumns(used, args...)
	for c := range used {
		if s.input.has(c) {
			return false
		}
	}
	return len(used) > 0
}
