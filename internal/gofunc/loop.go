package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gqc-dev/gqc/ir"
)

// repeat is a loop with the three parts of a for statement.
func (t *translator) repeat(label string, condition func() *ir.Value, body, post func()) {
	t.loop(func(end *target) {
		t.branch(t.Not(condition()), func() { t.leave(end) }, nil)
		if !t.ended {
			t.block(func(next *target) { t.within(jump{label, end, next}, body) })
		}
		if !t.ended {
			post()
		}
	})
}

func (t *translator) forLoop(s *ast.ForStmt, label string) {
	t.statement(s.Init, "")
	condition := func() *ir.Value {
		if s.Cond == nil {
			return t.Bool(true)
		}
		return t.scalar(s.Cond)
	}
	t.repeat(label, condition, func() { t.statements(s.Body.List) }, func() { t.statement(s.Post, "") })
}

// sequence is what a range statement goes over.
type sequence struct {
	length *ir.Value
	// kind is that of the length.
	kind scalar
	// at returns an element, and how far it is to the next.
	at func(index *ir.Value) (element node, width *ir.Value)
}

func (t *translator) rangeLoop(s *ast.RangeStmt, label string) {
	over := t.sequence(s)
	next := t.allocate(t.Int(0)).(*cell)
	condition := func() *ir.Value { return t.order(token.LSS, next.value, over.length, over.kind) }
	t.repeat(label, condition, func() {
		index := next.value
		element, width := over.at(index)
		next.value = t.Op(ir.OpAdd, index, width)
		assignKey, assignElement := t.assigner(s.Key), t.assigner(s.Value)
		assignKey(index)
		assignElement(element)
		t.statements(s.Body.List)
	}, func() {})
}

func (t *translator) sequence(s *ast.RangeStmt) sequence {
	of, value := t.typeOf(s.X), t.expression(s.X)
	if p, ok := value.(*pointer); ok {
		array := t.underlying(t.underlying(of).(*types.Pointer).Elem())
		value, of = t.sliceOfArray(p.to, s), types.NewSlice(elementType(array))
	}
	over := sequence{kind: scalars[types.Int]}
	switch u := t.underlying(of).(type) {
	case *types.Array, *types.Slice:
		over.length = t.length(value, s)
		over.at = func(index *ir.Value) (node, *ir.Value) {
			if s.Value == nil {
				return nil, t.Int(1)
			}
			return t.load(t.indexed(placeOf(value), index, elementType(u), s), s), t.Int(1)
		}
	case *types.Basic:
		over.length, over.kind = value.(*ir.Value), t.scalarOf(of, s)
		over.at = func(*ir.Value) (node, *ir.Value) { return nil, t.Int(1) }
		if over.kind.rep == ir.Str {
			return t.runesOf(over.length, s)
		}
	default:
		t.unsupported(s, "a range over a map, a channel or a function")
	}
	return over
}

func (t *translator) runesOf(text *ir.Value, at ast.Node) sequence {
	decode := t.standIn("unicode/utf8", "decodeAt")
	return sequence{t.Op(ir.OpSize, text), scalars[types.Int], func(offset *ir.Value) (node, *ir.Value) {
		decoded := t.apply(decode, aggregate{text, offset}, at)
		return decoded[0], decoded[1].(*ir.Value)
	}}
}
