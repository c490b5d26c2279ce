package frontend

import (
	"math"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// variable is one of a lambda's, by the name that SQL gives it.
type variable struct {
	name  string
	value *ir.Expr
}

// variable returns nil unless a lambda around the expression has one of this name.
func (s scope) variable(name string) *ir.Expr {
	for _, v := range slices.Backward(s.variables) {
		if strings.EqualFold(v.name, name) {
			return v.value
		}
	}
	return nil
}

// lambdaCall binds a function whose second argument is a lambda.
func (s scope) lambdaCall(n *ast.FunctionExpression, name string, trees []ast.Expr) *ir.Expr {
	reduces := name == "list_reduce"
	if len(trees) != 2 && (!reduces || len(trees) != 3) {
		return s.errorf(n, "%s takes a list and a lambda", n.FunctionName)
	}
	lambda, ok := trees[1].(*ast.LambdaExpression)
	if !ok || lambda.SyntaxType != ast.LambdaKeyword {
		return s.errorf(trees[1], "this should be a lambda, as in lambda x: x + 1")
	}
	list := s.expr(trees[0])
	element, err := sqlfunc.ElementOf(list)
	switch {
	case list == invalid:
		return invalid
	case err != nil:
		return s.errorf(trees[0], "%v", err)
	case !reduces:
		return s.call(n, name, append([]*ir.Expr{list}, s.lambda(lambda, 1, element, placeField)...)...)
	}
	first := s.exprs(trees[2:]...)
	soFar := ir.Field{Type: element.Type, Nullable: true}
	if len(first) > 0 && first[0].Type.Kind != ir.Null {
		soFar.Type = first[0].Type
	}
	// What the body makes of the first value decides the type that is carried.
	soFar.Type = sqlfunc.WithNulls(soFar.Type, true)
	body := s.lambda(lambda, 2, soFar, element, placeField)[3]
	if body == invalid {
		return invalid
	}
	if wider, err := sqlfunc.CommonType([]*ir.Expr{{Type: soFar.Type}, body}, false); err == nil {
		soFar.Type = sqlfunc.WithNulls(wider, true)
	}
	return s.call(n, name, slices.Concat([]*ir.Expr{list}, s.lambda(lambda, 2, soFar, element, placeField), first)...)
}

var placeField = ir.Field{Type: ir.BigInt.Type()}

// lambda returns a variable for each field, and then the body. SQL names at least so many of those.
func (s scope) lambda(n *ast.LambdaExpression, least int, fields ...ir.Field) []*ir.Expr {
	names, isRow := itemsOf(n.LHS, "row")
	if !isRow {
		names = []ast.Expr{n.LHS}
	}
	variables := s.newVariables(fields...)
	defer func() { s.openVariables -= len(fields) }()
	if len(names) < least || len(names) > len(fields) {
		return append(variables, s.errorf(n, "this lambda takes %d or %d variables", least, len(fields)))
	}
	s.variables = slices.Clone(s.variables)
	for i, name := range names {
		ref, ok := name.(*ast.ColumnRefExpression)
		if !ok || len(ref.ColumnNames) > 1 {
			return append(variables, s.errorf(name, "a lambda's variable is a plain name"))
		}
		s.variables = append(s.variables, variable{ref.ColumnNames[0], variables[i]})
	}
	body := s.inBranch(func() *ir.Expr { return s.expr(n.Expr) })
	if problem := outsideLambda(body, variables); problem != "" {
		body = s.unsupported(n, problem+" in a lambda")
	}
	return append(variables, body)
}

// newVariables numbers some after all that are open, which may be those of a macro's caller. They stay open.
func (b *binder) newVariables(fields ...ir.Field) (variables []*ir.Expr) {
	for _, field := range fields {
		variables = append(variables, ir.NewVariable(b.openVariables, field))
		b.openVariables++
	}
	return variables
}

// outsideLambda names what in a body would have to be computed outside it, where its variables mean nothing.
func outsideLambda(body *ir.Expr, variables []*ir.Expr) (problem string) {
	body.Walk(func(e *ir.Expr) {
		switch e.Kind {
		case ir.Subquery:
			problem = "a subquery"
		case ir.Unnest:
			problem = "unnest"
		case ir.AggregateCall, ir.WindowCall:
			e.Walk(func(part *ir.Expr) {
				if slices.ContainsFunc(variables, part.Equal) {
					problem = "an aggregate or a window function of a variable"
				}
			})
		}
	})
	return problem
}

// anyElement binds "x op ANY (list)", which is false where the list is NULL or empty.
func (s scope) anyElement(n *ast.SubqueryExpression, tree ast.Expr) *ir.Expr {
	x, list := s.expr(n.Child), s.expr(tree)
	element, err := sqlfunc.ElementOf(list)
	switch {
	case list == invalid:
		return invalid
	case err != nil:
		return s.errorf(tree, "%v", err)
	}
	variables := s.newVariables(element, placeField)
	defer func() { s.openVariables -= len(variables) }()
	return s.call(n, "list_any", list, variables[0], variables[1], s.call(n, comparisonNames[n.ComparisonType], x, variables[0]))
}

// asOutermost numbers the variables in e as if there were no lambda around it.
func asOutermost(e *ir.Expr) *ir.Expr {
	isWritten := func(e *ir.Expr) bool { return e.Kind == ir.Variable && e.Value.Int() >= 0 }
	first := int64(math.MaxInt64)
	e.Walk(func(part *ir.Expr) {
		if isWritten(part) {
			first = min(first, part.Value.Int())
		}
	})
	if first == 0 || first == math.MaxInt64 {
		return e
	}
	var renumber func(e *ir.Expr) *ir.Expr
	renumber = func(e *ir.Expr) *ir.Expr {
		if isWritten(e) {
			return ir.NewVariable(int(e.Value.Int()-first), ir.Field{Type: e.Type, Nullable: e.Nullable})
		}
		return e.MapArgs(renumber)
	}
	return renumber(e)
}
