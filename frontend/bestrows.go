package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// asksForBestRows reports whether a call is of min, max, arg_min or arg_max, with a number of rows after its own arguments.
func asksForBestRows(name string, arguments int) bool {
	return arguments == 2 && (name == "min" || name == "max") || arguments == 3 && (name == "arg_min" || name == "arg_max")
}

// bestRows binds such a call as a list that stops after so many.
func (s scope) bestRows(n *ast.FunctionExpression, name string, args []*ir.Expr) *ir.Expr {
	value, key := args[0], args[len(args)-2]
	most := sqlfunc.Fold(s.cast(n, args[len(args)-1], ir.BigInt.Type()))
	switch {
	case slices.Contains(args, invalid) || most == invalid:
		return invalid
	case n.Distinct:
		return s.unsupported(n, "DISTINCT in a call of "+name+" for several rows")
	case !sqlfunc.IsConstant(most):
		return s.errorf(n, "the number of rows for %s must be a constant or a parameter", name)
	}
	counts := s.call(n, "not", s.call(n, "or", s.call(n, "is_null", value), s.call(n, "is_null", key)))
	order := []ir.SortKey{{Expr: orderable(key), Descending: strings.HasSuffix(name, "max")}}
	return s.aggregateOf(n, "list", append([]*ir.Expr{s.trueOrNull(n, counts), value, most}, sqlfunc.OrderArguments(order)...))
}
