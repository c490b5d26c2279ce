package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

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
