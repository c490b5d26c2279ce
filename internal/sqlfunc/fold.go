package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
)

// Fold returns e as a literal if it is a constant that cannot fail, and else e itself. What depends on the session's zone is none.
func Fold(e *ir.Expr) *ir.Expr { return FoldIn(e, zone.All) }

// FoldIn is Fold where the session's zone is known. Only UTC has rules that no update can change.
func FoldIn(e *ir.Expr, session string) *ir.Expr {
	constant := e.Kind == ir.Call
	e.Walk(func(part *ir.Expr) {
		constant = constant && (part.Kind == ir.Call || part.Kind == ir.Literal || part.Kind == ir.Variable) && !IsPosition(part)
	})
	if !constant {
		return e
	}
	l := &Lowerer{Builder: ir.NewBuilder(), Query: &ir.Query{Zone: session}}
	v := l.Lower(e)
	yields, ok := runAhead(l.Finish(l.OrZero(v), v.Valid))
	if !ok {
		return e
	}
	folded := ir.NewLiteral(e.Type, ir.Datum{Const: yields[0], Null: !yields[1].Bool()})
	folded.Pos = e.Pos
	return folded
}

// maxFoldedBytes keeps a large nested constant out of the program's text.
const maxFoldedBytes = 64 << 10

// runAhead computes a region that has no input, and is quick. The builder has folded all that it can but loops.
func runAhead(r *ir.Region) (yields []ir.Const, ok bool) {
	hasLoop, mayBeSlow, hasInput := false, false, false
	r.Walk(func(v *ir.Value) {
		hasLoop = hasLoop || v.Op == ir.OpLoop
		mayBeSlow = mayBeSlow || v.Op.Searches() || v.Op == ir.OpRepeat || v.Op == ir.OpConcat
		hasInput = hasInput || v.Op.Info().Operand != ir.NoOperand
	})
	if mayBeSlow || hasInput || len(r.Values) > 0 && !hasLoop {
		return nil, false
	}
	yields, failed := new(ir.Interpreter).Run(r)
	return yields, failed == nil && (!hasLoop || len(yields[0].Str) <= maxFoldedBytes)
}
