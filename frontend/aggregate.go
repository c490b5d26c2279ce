package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"
	"strings"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (s scope) aggregate(n *ast.FunctionExpression, name string) *ir.Expr {
	arguments := n.Arguments
	if isWithinGroup(n) {
		arguments = []ast.FunctionArgument{{Expr: n.OrderBys[0].Expression}, n.Arguments[0]}
	}
	args := s.in("another aggregate").aggregated(n, name, arguments, n.Filter)
	if isWithinGroup(n) && n.OrderBys[0].Type == ast.OrderDescending {
		args[1] = s.fromGreatest(n, args[1])
	}
	switch {
	case s.belongsToOuter(args):
		return s.unsupported(n, "an aggregate of only an outer query's columns")
	case s.noAggregates != "":
		return s.errorf(n, "an aggregate is not allowed in %s", s.noAggregates)
	}
	e := s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindAggregate(name, pos, s.alwaysHasRows, args...) })
	return s.distinctIf(n.Distinct, n, e)
}

// isWithinGroup reports whether the parser made a call of percentile_cont or percentile_disc.
func isWithinGroup(n *ast.FunctionExpression) bool {
	return strings.HasPrefix(n.FunctionName, "quantile_") && len(n.Arguments) == 1 && len(n.OrderBys) == 1
}

// fromGreatest turns a quantile's fraction around. Zero has no sign, and is the other end.
func (b *binder) fromGreatest(at ast.Node, fraction *ir.Expr) *ir.Expr {
	if isZero := sqlfunc.Fold(b.call(at, "=", fraction, ir.BigIntLiteral(0))); isZero.Equal(ir.BooleanLiteral(true)) {
		return ir.BigIntLiteral(1)
	}
	return sqlfunc.Fold(b.call(at, "negate", fraction))
}

// aggregated binds the arguments of an aggregate. A row that fails its FILTER gets a NULL for the first, and so does not count.
func (s scope) aggregated(at ast.Node, name string, arguments []ast.FunctionArgument, filter ast.Expr) (args []*ir.Expr) {
	for i, arg := range arguments {
		if args = append(args, s.expr(arg.Expr)); arg.Name != "" {
			args[i] = s.unsupported(arg.Expr, "a named argument")
		} else if i > 0 { // a quantile needs a constant
			args[i] = sqlfunc.Fold(args[i])
		}
	}
	if filter != nil && len(args) == 0 && name == "count" {
		args = append(args, ir.BigIntLiteral(1))
	}
	if filter != nil && len(args) > 0 {
		args[0] = s.call(at, "case", s.condition(filter), s.cast(at, args[0], args[0].Type), ir.NullLiteral(args[0].Type))
	}
	return args
}

func (b *binder) distinctIf(distinct bool, at ast.Node, call *ir.Expr) *ir.Expr {
	if !distinct || call == invalid || sqlfunc.IgnoresRepeats(call) {
		return call
	} else if len(call.Args) > 1 && call.Args[1].Kind != ir.Literal {
		return b.unsupported(at, "DISTINCT in an aggregate of two columns")
	}
	call.Distinct = true
	return call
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
