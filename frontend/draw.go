package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// draw binds a call of random or uuid. Each has a number, which an alias for it keeps.
func (s scope) draw(n *ast.FunctionExpression, name string) *ir.Expr {
	switch {
	case len(n.Arguments) > 0:
		return s.errorf(n, "%s takes no arguments", n.FunctionName)
	case len(s.variables) > 0:
		return s.unsupported(n, n.FunctionName+" in a lambda")
	}
	key := subqueryKey{n, s.input.node, s.expansion}
	if s.bound[key] == nil {
		s.bound[key] = s.newDraw(n, name)
	}
	return s.bound[key]
}

func (b *binder) newDraw(at ast.Node, name string) *ir.Expr {
	b.draws++
	return b.call(at, name, ir.BigIntLiteral(b.draws))
}

// asWritten leaves out the numbers of e's draws, so that it equals a key of GROUP BY that is spelled the same.
func asWritten(e *ir.Expr) *ir.Expr {
	if sqlfunc.IsDraw(e) {
		return e.MapArgs(func(*ir.Expr) *ir.Expr { return ir.BigIntLiteral(0) })
	}
	return e.MapArgs(asWritten)
}
