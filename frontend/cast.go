package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

func (s scope) explicitCast(n *ast.CastExpression) *ir.Expr {
	if n.TryCast {
		return s.unsupported(n, "TRY_CAST")
	}
	spelled := n.CastType
	if spelled == nil {
		spelled = &ast.TypeExpression{TypeName: n.ResolvedType}
	}
	t, unsupported, err := resolveType(spelled)
	switch {
	case err != nil:
		return s.errorf(n, "%v", err)
	case unsupported == "INTERVAL":
		return s.unsupported(n, intervalOutOfPlace)
	case unsupported != "":
		return s.unsupported(n, "the type "+unsupported)
	}
	return s.cast(n, s.expr(n.Child), t)
}
