package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (s scope) explicitCast(n *ast.CastExpression) *ir.Expr {
	spelled := n.CastType
	if spelled == nil {
		spelled = &ast.TypeExpression{TypeName: n.ResolvedType}
	}
	t, err := supportedType(spelled)
	switch {
	case err != nil:
		return s.errorf(n, "%v", err)
	case isInterval(n):
		return s.valueOf(s.operand(n))
	}
	if parameter, isParameter := n.Child.(*ast.ParameterExpression); isParameter {
		s.typeByUse(parameter)
	}
	e := s.expr(n.Child)
	if n.TryCast {
		return s.typed(n, []*ir.Expr{e}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.TryCast(e, t, pos) })
	}
	return s.cast(n, e, sqlfunc.AsStrictAs(t, e.Type))
}
