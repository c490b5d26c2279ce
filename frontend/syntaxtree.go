package frontend

import (
	"math"
	"reflect"
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// boundNode stands in a tree for what the binder has found already, such as one column of a COLUMNS.
// Its one name is for naming results.
type boundNode struct {
	ast.ColumnRefExpression
	bind func(scope) *ir.Expr
}

func newBoundNode(at ast.Node, name string, bind func(scope) *ir.Expr) *boundNode {
	n := &boundNode{bind: bind}
	n.ColumnNames = []string{name}
	n.SetSpan(ast.Span{Start: at.Pos(), End: at.End()})
	return n
}

func nodeOf(at ast.Node, e *ir.Expr) *boundNode {
	return newBoundNode(at, "", func(scope) *ir.Expr { return e })
}

// mapOperands returns a copy of an expression with each of its operands replaced. It does not enter a subquery.
// Trees are shared, by rounds of binding and by goroutines, so none is ever changed.
func mapOperands(tree ast.Expr, replace func(ast.Expr) ast.Expr) ast.Expr {
	var places []*ast.Expr
	list := func(exprs *[]ast.Expr) {
		*exprs = slices.Clone(*exprs)
		for i := range *exprs {
			places = append(places, &(*exprs)[i])
		}
	}
	call := func(args *[]ast.FunctionArgument, orders ...*[]ast.OrderByNode) {
		*args = slices.Clone(*args)
		for i := range *args {
			places = append(places, &(*args)[i].Expr)
		}
		for _, keys := range orders {
			*keys = slices.Clone(*keys)
			for i := range *keys {
				places = append(places, &(*keys)[i].Expression)
			}
		}
	}
	switch n := tree.(type) {
	case *ast.FunctionExpression:
		c := *n
		call(&c.Arguments, &c.OrderBys)
		tree, places = &c, append(places, &c.Filter)
	case *ast.WindowExpression:
		c := *n
		call(&c.Arguments, &c.Orders, &c.ArgOrders)
		list(&c.Partitions)
		tree, places = &c, append(places, &c.FilterExpr, &c.StartExpr, &c.EndExpr)
	case *ast.OperatorExpression:
		c := *n
		list(&c.Operands)
		tree = &c
	case *ast.ConjunctionExpression:
		c := *n
		list(&c.Operands)
		tree = &c
	case *ast.CaseExpression:
		c := *n
		c.CaseChecks = slices.Clone(c.CaseChecks)
		for i := range c.CaseChecks {
			places = append(places, &c.CaseChecks[i].When, &c.CaseChecks[i].Then)
		}
		tree, places = &c, append(places, &c.ElseExpr)
	case *ast.ComparisonExpression:
		c := *n
		tree, places = &c, []*ast.Expr{&c.Left, &c.Right}
	case *ast.BetweenExpression:
		c := *n
		tree, places = &c, []*ast.Expr{&c.Input, &c.Lower, &c.Upper}
	case *ast.CastExpression:
		c := *n
		tree, places = &c, []*ast.Expr{&c.Child}
	case *ast.SubqueryExpression:
		c := *n
		tree, places = &c, []*ast.Expr{&c.Child}
	case *ast.LambdaExpression:
		c := *n
		tree, places = &c, []*ast.Expr{&c.Expr}
	}
	for _, place := range places {
		if *place != nil {
			*place = replace(*place)
		}
	}
	return tree
}

// isAbsent is for a node's children, among which the parser leaves nil pointers.
func isAbsent(n ast.Node) bool { return n == nil || reflect.ValueOf(n).IsNil() }

// extent returns the text that a node and its children cover. Nodes that the parser made up have none.
func extent(n ast.Node) (start, end int) {
	start = math.MaxInt
	if isAbsent(n) {
		return start, 0
	}
	if n.End() > 0 {
		start, end = n.Pos(), n.End()
	}
	if _, isWindow := n.(*ast.WindowExpression); isWindow { // whose parts may stand in a WINDOW clause
		return start, end
	}
	for _, child := range n.Children() {
		childStart, childEnd := extent(child)
		start, end = min(start, childStart), max(end, childEnd)
	}
	return start, end
}
