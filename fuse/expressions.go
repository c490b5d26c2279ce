package fuse

import (
	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// rewriteExprs makes a pass of a rule, which it applies to every expression, innermost first.
func rewriteExprs(rule func(*ir.Expr) *ir.Expr) func(*unit) {
	var rewrite func(*ir.Expr) *ir.Expr
	rewrite = func(e *ir.Expr) *ir.Expr { return rule(e.MapArgs(rewrite)) }
	return func(u *unit) {
		u.plan.Walk(func(n ir.Node) {
			for _, place := range n.Exprs() {
				*place = rewrite(*place)
			}
		})
	}
}

func foldConstants(u *unit) {
	rewriteExprs(func(e *ir.Expr) *ir.Expr { return folded(e, u.plan.Zone) })(u)
}

// folded leaves a call that would fail alone, since no row may ever reach it.
func folded(e *ir.Expr, session string) *ir.Expr {
	for _, arg := range e.Args {
		if arg.Kind != ir.Literal {
			return e
		}
	}
	return sqlfunc.FoldIn(e, session)
}

// comparisons gives each comparison's op, and the name it has with its operands swapped.
var comparisons = map[string]struct {
	op      ir.Op
	swapped string
}{
	"=": {ir.OpEq, "="}, "<>": {ir.OpNe, "<>"},
	"<": {ir.OpLt, ">"}, "<=": {ir.OpLe, ">="}, ">": {ir.OpGt, "<"}, ">=": {ir.OpGe, "<="},
}

func isComparison(e *ir.Expr) bool {
	_, ok := comparisons[e.Name]
	return ok && e.Kind == ir.Call
}

// narrowComparison compares a value in its own type instead of widening it in every row. That is
// valid when the cast keeps values and order, and the constant is a value of the narrow type.
func narrowComparison(e *ir.Expr) *ir.Expr {
	if !isComparison(e) {
		return e
	}
	for side, cast := range e.Args {
		constant := e.Args[1-side]
		if !cast.IsCall("cast") || constant.Kind != ir.Literal || constant.Value.Null {
			continue
		}
		if narrow := narrowed(constant, cast.Args[0].Type); narrow != nil {
			e.Args[side], e.Args[1-side] = cast.Args[0], narrow
			break
		}
	}
	return e
}

// narrowed returns the literal as a value of a type that its own type extends, or nil.
func narrowed(literal *ir.Expr, t ir.Type) *ir.Expr {
	if t.Kind == ir.Date && literal.Type.Kind == ir.Timestamp && literal.Value.Int()%calendar.Day == 0 {
		return ir.NewLiteral(t, ir.Datum{Const: ir.IntConst(literal.Value.Int() / calendar.Day)})
	}
	if t.IsExact() && literal.Type.Covers(t) {
		if c, exact, err := t.ParseText(literal.Type.Text(literal.Value.Const)); exact && err == nil {
			return ir.NewLiteral(t, ir.Datum{Const: c})
		}
	}
	return nil
}
