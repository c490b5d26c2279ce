package frontend

import (
	"encoding/hex"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

func (b *binder) literal(n *ast.ConstantExpression) *ir.Expr {
	text := n.Literal.Text
	var candidates []ir.Type // the first that holds the value is its type
	switch n.Literal.Kind {
	case ast.LiteralNull:
		return ir.NullLiteral(ir.Null.Type())
	case ast.LiteralBoolean:
		candidates = []ir.Type{ir.Boolean.Type()}
	case ast.LiteralString:
		candidates = []ir.Type{ir.Varchar.Type()}
	case ast.LiteralInteger:
		text = strings.ReplaceAll(text, "_", "")
		candidates = []ir.Type{ir.Integer.Type(), ir.BigInt.Type(), ir.HugeInt.Type()}
	case ast.LiteralNumeric:
		text = strings.ReplaceAll(text, "_", "")
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		candidates = []ir.Type{ir.Double.Type()}
		if precision := len(whole) + len(fraction); precision <= ir.MaxPrecision && !strings.ContainsAny(text, "eE") {
			candidates[0] = ir.DecimalType(precision, len(fraction))
		}
	case ast.LiteralHex:
		blob, err := hex.DecodeString(text)
		if err != nil {
			return b.errorf(n, "%q is not pairs of hexadecimal digits", text)
		}
		candidates = []ir.Type{ir.Blob.Type()}
		text = candidates[0].Text(ir.StrConst(string(blob)))
	default:
		return b.unsupported(n, "a BIT constant")
	}
	for _, t := range candidates {
		if c, _, err := t.ParseText(text); err == nil {
			e := ir.NewLiteral(t, ir.Datum{Const: c})
			e.Pos, e.Untyped = b.pos(n), t.IsInteger() || t.Kind == ir.Varchar
			return e
		}
	}
	return b.errorf(n, "the number %s is too large", text)
}
