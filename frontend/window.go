package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func hasWindow(e *ir.Expr) bool { return e.Find(ir.WindowCall) != nil }

// windowSynonyms are the other names that functions have before OVER.
var windowSynonyms = map[string]string{"count_star": "count", "rank_dense": "dense_rank", "first": "first_value", "last": "last_value"}

func (s scope) window(n *ast.WindowExpression) *ir.Expr {
	name, known := sqlfunc.Resolve(n.FunctionName)
	if usual, ok := windowSynonyms[name]; ok {
		name = usual
	}
	isAggregate := sqlfunc.IsAggregate(name)
	switch {
	case s.noWindows != "":
		return s.errorf(n, "a window function is not allowed in %s", s.noWindows)
	case known && !isAggregate && !slices.Contains(sqlfunc.WindowNames(), name):
		return s.errorf(n, "%s is no aggregate or window function, and so takes no OVER", n.FunctionName)
	case !isAggregate && !slices.Contains(sqlfunc.WindowNames(), name):
		return s.unknownFunction(n, "window function", n.FunctionName, sqlfunc.WindowNames())
	case n.Schema != "":
		return s.unsupported(n, "a qualified window function")
	case !isAggregate && (n.Distinct || n.FilterExpr != nil):
		return s.errorf(n, "DISTINCT and FILTER are for aggregates, and %s is not one", name)
	case n.HasIgnoreNulls && !sqlfunc.CanIgnoreNulls(name):
		return s.errorf(n, "%s takes no IGNORE NULLS or RESPECT NULLS", name)
	}
	s.noWindows = "another window function"
	mistakes := len(s.found)
	args, over := s.aggregated(n, name, inOrder(n.FunctionName, n.Arguments, 0), n.FilterExpr), s.over(n)
	switch {
	case name == "list":
		args = s.listed(n, n.Arguments, n.FilterExpr, n.ArgOrders, n.Distinct)
		args = append(args[:min(len(args), 3)], sqlfunc.OrderArguments(s.callOrder(n, &over))...) // in place of listed's own order
	case sqlfunc.TakesOrder(name):
		keys := s.callOrder(n, &over)
		args = s.ordered(n, name, args, slices.Concat(keys, over.Within), n.Distinct)
		// The keys that the window has taken were there only to be checked.
		args = args[:max(len(args)-len(sqlfunc.OrderArguments(over.Within)), 1)]
	case len(n.ArgOrders) == 0:
	case name == "any_value":
		name, over.IgnoreNulls, over.Within = "first_value", true, s.sortKeys(n.ArgOrders)
	case isAggregate && sqlfunc.HeedsOrder(name), name == "dense_rank":
		return s.unsupported(n, "ORDER BY in a call of "+name)
	case isAggregate:
		s.sortKeys(n.ArgOrders) // for its mistakes, since the order makes no difference
	case over.Exclude != ir.ExcludeNothing && !strings.HasSuffix(name, "_value"), over.IgnoreNulls && (name == "lag" || name == "lead"):
		return s.unsupported(n, "ORDER BY in a call of "+name+" with EXCLUDE or IGNORE NULLS")
	default:
		over.Within = s.sortKeys(n.ArgOrders)
	}
	if len(s.found) > mistakes || s.input.broken {
		return invalid
	}
	call := func(args []*ir.Expr) *ir.Expr {
		f := s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindWindow(name, pos, args...) })
		return s.callOver(n, over, s.distinctIf(n.Distinct && name != "list", n, f))
	}
	if sqlfunc.IsQuantile(name) && len(args) == 2 && args[1].Type.IsList() {
		return s.quantiles(n, args[0], args[1], call)
	}
	return call(args)
}

// callOrder moves the order of a whole partition into the call, since fuse computes that as a group. Any other window takes the call's order.
func (s scope) callOrder(n *ast.WindowExpression, over *ir.Over) []ir.SortKey {
	keys := s.sortKeys(n.ArgOrders)
	if !over.IsWhole() {
		over.Within = keys
		return nil
	}
	if !n.Distinct {
		keys = append(keys, over.Order...)
	}
	*over = ir.Over{Partition: over.Partition}
	return keys
}

// callOver gives a window to the call f, or to each of the calls that it is made of.
func (b *binder) callOver(at ast.Node, over ir.Over, f *ir.Expr) *ir.Expr {
	if f == invalid || f.Find(ir.AggregateCall) == nil {
		return f
	}
	if f.Kind == ir.AggregateCall {
		return b.typed(at, f.Args, func(ir.Pos) (*ir.Expr, error) { return sqlfunc.CallOver(over, f) })
	}
	made := f.MapArgs(func(part *ir.Expr) *ir.Expr { return b.callOver(at, over, part) })
	if slices.Contains(made.Args, invalid) {
		return invalid
	}
	return made
}

var exclusions = map[ast.WindowExcludeClause]ir.Exclusion{
	ast.WindowExcludeCurrentRow: ir.ExcludeRow, ast.WindowExcludeGroup: ir.ExcludeGroup, ast.WindowExcludeTies: ir.ExcludeTies,
}

// countedBounds are those whose offset is a whole number.
var countedBounds = map[ast.WindowBoundary]ir.BoundKind{
	ast.WindowExprPrecedingRows: ir.RowsBefore, ast.WindowExprFollowingRows: ir.RowsAfter,
	ast.WindowExprPrecedingGroups: ir.GroupsBefore, ast.WindowExprFollowingGroups: ir.GroupsAfter,
}

func (s scope) over(n *ast.WindowExpression) ir.Over {
	over := ir.Over{IgnoreNulls: n.IgnoreNulls, Exclude: exclusions[n.ExcludeClause]}
	for _, key := range s.exprs(n.Partitions...) {
		over.Partition = append(over.Partition, orderable(key))
	}
	over.Order = s.sortKeys(n.Orders)
	over.Start, over.End = s.frameBound(n, n.FrameStart, n.StartExpr, over.Order), s.frameBound(n, n.FrameEnd, n.EndExpr, over.Order)

	// The order key is compared with the bounds' values in one type.
	var compared []**ir.Expr
	for _, bound := range []*ir.Bound{&over.Start, &over.End} {
		if bound.Kind >= ir.ValueBefore {
			compared = append(compared, &bound.Value)
		}
	}
	if len(compared) > 0 {
		compared = append(compared, &over.Order[0].Expr)
		same := s.call(n, "in", *compared[0], *compared[1], over.Order[0].Expr)
		for i := 0; i < len(compared) && same != invalid; i++ {
			*compared[i] = same.Args[i]
		}
	}
	return over
}

func (s scope) frameBound(n *ast.WindowExpression, kind ast.WindowBoundary, offset ast.Expr, order []ir.SortKey) ir.Bound {
	switch kind {
	case ast.WindowUnboundedPreceding, ast.WindowUnboundedFollowing:
	case ast.WindowCurrentRowRows:
		return ir.Bound{Kind: ir.CurrentRow}
	case ast.WindowCurrentRowRange, ast.WindowCurrentRowGroups:
		return ir.Bound{Kind: ir.Peers}
	case ast.WindowExprPrecedingRange, ast.WindowExprFollowingRange:
		if len(order) == 1 {
			return s.rangeBound(n.Orders[0].Expression, order[0], offset, strings.Contains(string(kind), "PRECEDING"))
		}
		s.errorf(n, "a RANGE with an offset needs exactly one ORDER BY term")
	default:
		return ir.Bound{Kind: countedBounds[kind], Value: s.cast(offset, s.expr(offset), ir.BigInt.Type())}
	}
	return ir.Bound{Kind: ir.Unbounded}
}

func (s scope) rangeBound(keyTree ast.Expr, key ir.SortKey, offset ast.Expr, precedes bool) ir.Bound {
	bound, subtract, operator := ir.Bound{Kind: ir.ValueAfter}, precedes != key.Descending, "+"
	if precedes {
		bound.Kind = ir.ValueBefore
	}
	if subtract {
		operator = "-"
	}
	switch {
	case key.Expr.Type.IsTime() || key.Expr.IsCall("interval_field"):
		bound.Value = s.unsupported(offset, "a RANGE over times of day or intervals")
	case isInterval(offset):
		bound.Value = s.addInterval(offset, keyTree, offset, subtract)
	default:
		bound.Value = s.call(offset, operator, key.Expr, s.expr(offset))
	}
	return bound
}
