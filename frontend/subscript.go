package frontend

import (
	"math"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// element binds x[index].
func (s scope) element(at ast.Node, of, index ast.Expr) *ir.Expr {
	key := s.expr(index)
	if call, ok := of.(*ast.FunctionExpression); ok && strings.EqualFold(call.FunctionName, "predict_all") {
		return s.predict(call, key)
	}
	x := s.expr(of)
	switch {
	case x.Type.IsList():
		return s.call(at, "list_extract", x, key)
	case x.Type.Kind == ir.Map:
		return s.call(at, "map_extract_value", x, key)
	case x.Type.Kind == ir.JSON:
		return s.jsonSubscript(at, x, key)
	case x.Type.Kind == ir.Struct:
		return s.call(at, "struct_extract", x, key)
	}
	s.countTerms(s.size(key))
	return s.call(at, "[]", x, key, key)
}

// slice binds x[first:last:step], whose step may be left out.
func (s scope) slice(at ast.Node, trees []ast.Expr) *ir.Expr {
	x, step := s.expr(trees[0]), s.exprs(trees[3:]...)
	ends := []*ir.Expr{ir.BigIntLiteral(1), ir.BigIntLiteral(-1)}
	if len(step) > 0 {
		s.countTerms(2 * s.size(step[0]))
		falls := s.call(at, "<", step[0], ir.BigIntLiteral(0))
		ends = []*ir.Expr{s.call(at, "case", falls, ir.BigIntLiteral(math.MaxInt32), ends[0]), s.call(at, "case", falls, ends[0], ends[1])}
	}
	for i, end := range trees[1:3] {
		if !isLeftOut(end) {
			ends[i] = s.expr(end)
		}
	}
	switch {
	case x.Type.IsList():
		return s.call(at, "list_slice", append([]*ir.Expr{x, ends[0], ends[1]}, step...)...)
	case len(step) > 0 && x != invalid:
		return s.unsupported(at, "a step in a slice of anything but a list")
	}
	return s.call(at, "[]", x, ends[0], ends[1])
}

// isLeftOut tells the empty list that the parser gives for an end of a slice that is not written.
func isLeftOut(end ast.Expr) bool {
	list, ok := end.(*ast.FunctionExpression)
	return ok && list.FunctionName == "list_value" && len(list.Arguments) == 0
}
