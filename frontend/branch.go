package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// A string that cannot be cast is a mistake in the query, unless it stands in a branch.
// There it fails only for a row that takes the branch.

// noteFailing finds the failing constants that typing a call has made of its arguments.
func (b *binder) noteFailing(call *ir.Expr, args []*ir.Expr) {
	if len(args) == 1 && call == args[0] {
		return
	}
	for _, e := range append([]*ir.Expr{call}, call.Args...) {
		if sqlfunc.IsFailing(e) && !slices.Contains(args, e) {
			b.failing = append(b.failing, e)
		}
	}
}

func (b *binder) reportFailing() {
	for _, e := range b.failing {
		b.errorAt(e.Pos, "%s", sqlfunc.FailureOf(e))
	}
}

// inBranch runs bind for an expression that rows may never reach.
func (b *binder) inBranch(bind func() *ir.Expr) *ir.Expr {
	before := len(b.failing)
	e := bind()
	b.failing = b.failing[:before]
	return e
}

// firstThenBranches binds a call that always computes its first argument, and the others only if need be.
func (s scope) firstThenBranches(at ast.Node, name string, trees []ast.Expr) *ir.Expr {
	split := min(len(trees), 1)
	first := s.exprs(trees[:split]...)
	return s.inBranch(func() *ir.Expr { return s.call(at, name, append(first, s.exprs(trees[split:]...)...)...) })
}

func (s scope) conjunction(n *ast.ConjunctionExpression) *ir.Expr {
	name := "or"
	if n.Type == ast.ConjunctionAnd {
		name = "and"
	}
	bind := func() *ir.Expr { return s.call(n, name, s.exprs(n.Operands...)...) }
	// A filter's conditions are tested in any order, so a build should not pass with one that fails.
	if name == "and" && s.filtering[n] && s.params.isAheadOfTime {
		return bind()
	}
	return s.inBranch(bind)
}

// tried binds TRY. What is computed outside the expression, before its row's turn, could not be caught.
func (s scope) tried(n *ast.OperatorExpression) *ir.Expr {
	e := s.inBranch(func() *ir.Expr { return s.expr(n.Operands[0]) })
	if hasAggregate(e) || hasWindow(e) || hasSubquery(e) || hasUnnest(e) {
		return s.errorf(n, "TRY takes no aggregate, window function, subquery or unnest")
	}
	return s.typed(n, []*ir.Expr{e}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.Bind("try", pos, e) })
}
