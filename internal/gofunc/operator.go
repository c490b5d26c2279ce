package gofunc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

var arithmeticOps = map[token.Token]ir.Op{
	token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
	token.AND: ir.OpBitAnd, token.OR: ir.OpBitOr, token.XOR: ir.OpBitXor,
}

var unsignedOps = map[token.Token]ir.Op{token.QUO: ir.OpDivUnsigned, token.REM: ir.OpRemUnsigned}

// arithmetic takes the type of y too, which in a shift is its own.
func (t *translator) arithmetic(operator token.Token, x, y *ir.Value, kind scalar, ofY types.Type, at ast.Node) *ir.Value {
	op := arithmeticOps[operator]
	switch {
	case kind.rep == ir.Str:
		return t.built(t.Op(ir.OpConcat, x, y), text.MaxJoinedSize, at)
	case kind.rep == ir.F64:
		return t.wrap(t.Op(op, x, y), kind)
	case operator == token.SHL || operator == token.SHR:
		if count := t.scalarOf(ofY, at); !count.unsigned {
			t.panicIf(t.Op(ir.OpLt, y, t.Int(0)), at, "negative shift amount")
		}
		return t.shift(operator, x, y, kind)
	case operator == token.AND_NOT:
		return t.Op(ir.OpBitAnd, x, t.Op(ir.OpBitXor, y, t.Int(-1)))
	case operator == token.QUO || operator == token.REM:
		t.panicIf(t.Op(ir.OpEq, y, t.Int(0)), at, "integer divide by zero")
		if kind.isWord() {
			return t.Op(unsignedOps[operator], x, y)
		}
	case operator == token.AND || operator == token.OR || operator == token.XOR:
		return t.Op(op, x, y)
	}
	return t.wrap(t.Op(op, x, y), kind)
}

// built checks a string that an op has made.
func (t *translator) built(s *ir.Value, limit int, at ast.Node) *ir.Value {
	if t.library == nil {
		t.RefuseIf(t.Op(ir.OpEq, s, t.Const(ir.StrConst(text.TooLong))), t.message(at, fmt.Sprintf("a string would be longer than %d MiB", limit>>20)))
	}
	return s
}

// wrap brings a number into the range of its type, or rounds it to that.
func (t *translator) wrap(x *ir.Value, kind scalar) *ir.Value {
	switch {
	case kind.bits == 64:
		return x
	case kind.rep == ir.F64:
		return t.Op(ir.OpSingle, x)
	case kind.unsigned:
		return t.Op(ir.OpBitAnd, x, t.Int(1<<kind.bits-1))
	}
	unused := t.Int(64 - kind.bits)
	return t.Op(ir.OpShiftRight, t.Op(ir.OpShiftLeft, x, unused), unused)
}

// shift moves every bit out if the count is large enough, where the IR's ops would take it modulo 64.
func (t *translator) shift(operator token.Token, x, count *ir.Value, kind scalar) *ir.Value {
	isLarge := t.Op(ir.OpOutside, count, t.Int(0), t.Int(63))
	switch {
	case operator == token.SHL:
		return t.Select(isLarge, t.Int(0), t.wrap(t.Op(ir.OpShiftLeft, x, count), kind))
	case kind.isWord():
		return t.Select(isLarge, t.Int(0), t.Op(ir.OpShiftUnsigned, x, count))
	}
	return t.Op(ir.OpShiftRight, x, t.Select(isLarge, t.Int(63), count))
}

// isNaN relies on the IR's order, in which NaN is greatest.
func (t *translator) isNaN(x *ir.Value) *ir.Value { return t.Op(ir.OpGt, x, t.Float(math.Inf(1))) }

func (t *translator) order(operator token.Token, x, y *ir.Value, kind scalar) *ir.Value {
	if operator == token.GTR || operator == token.GEQ {
		x, y = y, x
	}
	op := ir.OpLe
	if operator == token.LSS || operator == token.GTR {
		op = ir.OpLt
	}
	switch {
	case kind.rep == ir.F64:
		return t.And(t.Op(op, x, y), t.Not(t.isNaN(y)))
	case kind.isWord():
		return t.Op(op, t.Op(ir.OpBitXor, x, t.Int(math.MinInt64)), t.Op(ir.OpBitXor, y, t.Int(math.MinInt64)))
	}
	return t.Op(op, x, y)
}

func (t *translator) equal(x, y node, of types.Type, at ast.Node) *ir.Value {
	same := t.Bool(true)
	switch u := t.underlying(of).(type) {
	case *types.Struct:
		for i, field := range x.(aggregate) {
			if u.Field(i).Name() != "_" {
				same = t.And(same, t.equal(field, y.(aggregate)[i], u.Field(i).Type(), at))
			}
		}
	case *types.Array:
		for i, element := range x.(aggregate) {
			same = t.And(same, t.equal(element, y.(aggregate)[i], u.Elem(), at))
		}
	case *types.Pointer, *types.Signature:
		if x != (null{}) && y != (null{}) {
			t.unsupported(at, "comparing two pointers")
		}
		return t.Bool(x == y)
	case *types.Slice, *types.Map:
		t.unsupported(at, "comparing a slice or a map with nil")
	default:
		same = t.Op(ir.OpEq, x.(*ir.Value), y.(*ir.Value))
		if t.scalarOf(of, at).rep == ir.F64 {
			same = t.And(same, t.Not(t.isNaN(y.(*ir.Value))))
		}
	}
	return same
}

// extreme is min, for the operator <, or max. Of floats it takes any NaN, and tells the zeros apart.
func (t *translator) extreme(operator token.Token, x, y *ir.Value, kind scalar) *ir.Value {
	if kind.rep != ir.F64 {
		return t.Select(t.order(operator, y, x, kind), y, x)
	}
	beats := t.order(operator, t.Op(ir.OpFloatKey, y), t.Op(ir.OpFloatKey, x), scalars[types.Int64])
	return t.Select(t.Or(t.isNaN(y), t.And(beats, t.Not(t.isNaN(x)))), y, x)
}

func (t *translator) conversion(e *ast.CallExpr) node {
	from, to := t.typeOf(e.Args[0]), t.typeOf(e)
	if t.info.Types[e.Args[0]].IsNil() || types.IsInterface(to) {
		return t.expressionAs(e.Args[0], to)
	}
	value := t.expression(e.Args[0])
	x, isScalar := value.(*ir.Value)
	_, fromBasic := t.underlying(from).(*types.Basic)
	_, toBasic := t.underlying(to).(*types.Basic)
	switch {
	case types.IdenticalIgnoreTags(t.underlying(from), t.underlying(to)):
		return value
	case fromBasic && toBasic:
		return t.convert(x, t.scalarOf(from, e), t.scalarOf(to, e))
	case isScalar && x.Rep == ir.Str && (toBasic || types.Identical(t.underlying(to), byteSlice)):
		return x // the bytes of a string, which cannot be assigned to
	}
	t.unsupported(e, "converting "+typeName(from)+" to "+typeName(to))
	return nil
}

var byteSlice = types.NewSlice(types.Universe.Lookup("byte").Type())

func (t *translator) convert(x *ir.Value, from, to scalar) *ir.Value {
	switch {
	case to.rep == ir.Str:
		return t.Op(ir.OpCharacter, x)
	case from.rep == to.rep && from.fits(to):
		return x
	case from.rep == to.rep:
		return t.wrap(x, to)
	case to.rep == ir.F64:
		return t.toFloat(x, from, to)
	case to.isWord():
		isHigh := t.Op(ir.OpGe, x, t.Float(0x1p63))
		high := t.Op(ir.OpBitXor, t.Convert(t.Op(ir.OpSub, x, t.Float(0x1p63)), ir.I64), t.Int(math.MinInt64))
		return t.Select(isHigh, high, t.Convert(x, ir.I64))
	}
	return t.wrap(t.Convert(x, ir.I64), to)
}

func (s scalar) fits(in scalar) bool {
	return s.unsigned == in.unsigned && s.bits <= in.bits || s.unsigned && s.bits < in.bits
}

func (t *translator) toFloat(x *ir.Value, from, to scalar) *ir.Value {
	nearest := func(n *ir.Value) *ir.Value {
		if to.bits == 32 {
			return t.Op(ir.OpSingle, n)
		}
		return t.Convert(n, ir.F64)
	}
	if !from.isWord() {
		return nearest(x)
	}
	// The half keeps the last bit, which decides a tie.
	half := t.Op(ir.OpBitOr, t.Op(ir.OpShiftUnsigned, x, t.Int(1)), t.Op(ir.OpBitAnd, x, t.Int(1)))
	return t.Select(t.Op(ir.OpLt, x, t.Int(0)), t.Op(ir.OpMul, nearest(half), t.Float(2)), nearest(x))
}
