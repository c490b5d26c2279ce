package gofunc

import (
	"go/ast"
	"go/types"
	"math/bits"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

func (t *translator) index(e *ast.IndexExpr) place {
	if _, isMap := t.underlying(t.typeOf(e.X)).(*types.Map); isMap {
		element, _ := t.lookUp(e)
		return element
	}
	container, _ := t.through(t.place(e.X), t.typeOf(e.X), e)
	index := t.scalar(e.Index)
	if _, isArray := container.options[0].(aggregate); !isArray {
		container = placeOf(t.load(container, e))
	}
	last := t.Op(ir.OpSub, t.length(container.options[0], e), t.Int(1))
	t.panicIf(t.Op(ir.OpOutside, index, t.Int(0), last), e, "index out of range")
	return t.indexed(container, index, t.typeOf(e), e)
}

// indexed takes an array, or a string or a slice that has been loaded.
func (t *translator) indexed(container place, index *ir.Value, element types.Type, at ast.Node) place {
	switch c := container.options[0].(type) {
	case *ir.Value:
		return placeOf(t.Op(ir.OpByteAt, c, index))
	case aggregate:
		if len(c) > 0 {
			return t.element(container, index)
		}
	case *slice:
		if read := t.lists[c.memory]; read != nil {
			return placeOf(read(t.Op(ir.OpAdd, index, c.offset())))
		}
		if len(*c.memory) > 0 {
			return among(*c.memory, t.Op(ir.OpAdd, index, c.offset()))
		}
	}
	if pair, ok := element.(*types.Tuple); ok {
		element = pair.At(0).Type()
	}
	return placeOf(t.allocate(t.zero(element, at))) // no run gets to use it
}

func (t *translator) length(value node, at ast.Node) *ir.Value {
	switch v := value.(type) {
	case *ir.Value:
		return t.Op(ir.OpSize, v)
	case aggregate:
		return t.Int(int64(len(v)))
	case *slice:
		return v.length()
	case *table:
		return t.Int(int64(len(v.keys)))
	case *pointer:
		return t.length(v.to.options[0], at)
	}
	t.unsupported(at, "the length of this")
	return nil
}

func (t *translator) sliceOfArray(array place, at ast.Node) *slice {
	var options []node
	for _, option := range array.options {
		options = append(options, t.sliceOf(option.(aggregate)))
	}
	return t.loadSlice(place{options, array.index}, at)
}

func (t *translator) sliced(e *ast.SliceExpr) node {
	p, _ := t.through(t.place(e.X), t.typeOf(e.X), e)
	var whole node
	if _, isArray := p.options[0].(aggregate); isArray {
		whole = t.sliceOfArray(p, e)
	} else {
		whole = t.load(p, e)
	}
	bound := func(given ast.Expr, otherwise *ir.Value) *ir.Value {
		if given == nil {
			return otherwise
		}
		return t.scalar(given)
	}
	length := t.length(whole, e)
	room := length
	s, isSlice := whole.(*slice)
	if isSlice {
		room = s.capacity()
	}
	low, high, most := bound(e.Low, t.Int(0)), bound(e.High, length), bound(e.Max, room)
	inOrder := t.And(t.Op(ir.OpLe, t.Int(0), low), t.Op(ir.OpLe, low, high), t.Op(ir.OpLe, high, most), t.Op(ir.OpLe, most, room))
	t.panicIf(t.Not(inOrder), e, "slice bounds out of range")
	if !isSlice {
		return t.Op(ir.OpBetween, whole.(*ir.Value), low, high)
	}
	return &slice{s.memory, aggregate{t.Op(ir.OpAdd, low, s.offset()), t.Op(ir.OpSub, high, low), t.Op(ir.OpSub, most, low)}}
}

func (t *translator) mapLiteral(e *ast.CompositeLit, of *types.Map) *table {
	type entry struct {
		key     *ir.Value
		element node
	}
	var entries []entry
	for _, element := range e.Elts {
		pair := element.(*ast.KeyValueExpr)
		key, ok := t.expressionAs(pair.Key, of.Key()).(*ir.Value)
		if !ok || t.info.Types[pair.Key].Value == nil || key.Rep != ir.I64 && key.Rep != ir.Str {
			t.unsupported(pair.Key, "a key of a map other than a constant integer or string")
		}
		entries = append(entries, entry{key, t.expressionAs(pair.Value, of.Elem())})
	}
	slices.SortFunc(entries, func(a, b entry) int { return ir.Compare(a.key.Const, b.key.Const) })
	m := &table{}
	for _, entry := range entries {
		m.keys = append(m.keys, entry.key)
		m.elements = append(m.elements, entry.element)
	}
	return m
}

func (t *translator) lookUp(e *ast.IndexExpr) (element place, found *ir.Value) {
	of := t.underlying(t.typeOf(e.X)).(*types.Map)
	m, key := t.expression(e.X).(*table), t.expressionAs(e.Index, of.Key())
	missing := t.zero(of.Elem(), e)
	if len(m.keys) == 0 {
		return placeOf(missing), t.Bool(false)
	}
	at := t.lastNotAbove(m.keys, key.(*ir.Value))
	found = t.Op(ir.OpEq, t.constantAt(m.keys, at), key.(*ir.Value))
	return among(append(slices.Clip(m.elements), missing), t.Select(found, at, t.Int(int64(len(m.keys))))), found
}

func (t *translator) constantAt(constants []*ir.Value, index *ir.Value) *ir.Value {
	return t.Op(ir.OpChoose, append([]*ir.Value{index}, constants...)...)
}

// lastNotAbove returns the index of the last of some sorted constants that is at most x, or else 0.
// Each step of its search finds another bit of that, and needs only the constants that it could try.
func (t *translator) lastNotAbove(sorted []*ir.Value, x *ir.Value) *ir.Value {
	found := t.Int(0)
	for step := 1 << bits.Len(uint(len(sorted)-1)) >> 1; step > 0; step /= 2 {
		var tried []*ir.Value
		for i := step; i < len(sorted); i += 2 * step {
			tried = append(tried, sorted[i])
		}
		goesUp := t.And(t.Op(ir.OpLt, found, t.Int(int64(len(tried)))), t.Op(ir.OpLe, t.constantAt(tried, found), x))
		found = t.Op(ir.OpAdd, t.Op(ir.OpAdd, found, found), t.Convert(goesUp, ir.I64))
	}
	return found
}
