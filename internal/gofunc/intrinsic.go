package gofunc

import (
	"go/ast"
	"slices"
	"unicode"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// intrinsic calls a function that has no body: one of the stand-ins' ops, or a class of characters.
func (t *translator) intrinsic(f *function, args []*ir.Value, at ast.Node) *ir.Value {
	if isIn := runeClasses[f.declared.FullName()]; isIn != nil {
		return t.isInClass(isIn, args[0])
	}
	name, _ := directive(f.syntax.(*ast.FuncDecl).Doc, "op")
	index := slices.IndexFunc(ir.Ops(), func(op ir.Op) bool { return op.String() == name })
	if index < 0 || !t.isInStandIn(f.syntax.Pos()) {
		t.unsupported(at, "a call of "+f.declared.Name()+", which has no body in Go,")
	}
	op := ir.Ops()[index]
	if op == ir.OpSpellExact {
		args[0] = t.Convert(args[0], ir.I128)
	}
	result := t.Op(op, args...)
	if op == ir.OpRepeat || op == ir.OpReplace {
		return t.built(result, text.MaxSize, at)
	}
	return result
}

var runeClasses = map[string]func(rune) bool{
	"unicode.IsDigit": unicode.IsDigit, "unicode.IsLetter": unicode.IsLetter, "unicode.IsLower": unicode.IsLower,
	"unicode.IsNumber": unicode.IsNumber, "unicode.IsPunct": unicode.IsPunct, "unicode.IsUpper": unicode.IsUpper,
}

// isInClass searches the places where runes start to be in a class, and where they stop.
func (t *translator) isInClass(isIn func(rune) bool, r *ir.Value) *ir.Value {
	edges := []*ir.Value{t.Int(0)}
	for next := rune(1); next <= unicode.MaxRune; next++ {
		if wasIn := len(edges)%2 == 0; isIn(next) != wasIn {
			edges = append(edges, t.Int(int64(next)))
		}
	}
	return t.Op(ir.OpEq, t.Op(ir.OpBitAnd, t.lastNotAbove(edges, r), t.Int(1)), t.Int(1))
}
