package gofunc

import (
	"go/ast"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// node is a Go value, or the memory that holds one. It is an *ir.Value, or one of the types below.
// Only memory has cells: loading it gives the same shape with their values in their places.
type node any

type (
	// cell is a scalar that can be assigned to.
	cell struct{ value *ir.Value }
	// aggregate is a struct's fields, an array's elements, or a call's results.
	aggregate []node
	// slice is a range of some memory, which stays the same for as long as a variable holds the slice.
	slice struct {
		memory *aggregate
		// bounds has the offset, the length and the capacity.
		bounds aggregate
	}
	// table is a map, which is never assigned to. Its keys are constants, in order.
	table struct {
		keys     []*ir.Value
		elements aggregate
	}
	pointer struct{ to place }
	// null is a nil pointer or function.
	null struct{}
	// ambient is what the device library passes around by itself: the text being built, or the watch on a search.
	ambient struct{}
)

// place is where a value is: the one of its options that index numbers. With one option it needs no index.
type place struct {
	options []node
	index   *ir.Value
}

func placeOf(n node) place { return place{options: []node{n}} }

// part returns the place of a field, or of the element at a constant index.
func (p place) part(i int) place {
	parts := make([]node, len(p.options))
	for k, option := range p.options {
		parts[k] = option.(aggregate)[i]
	}
	return place{parts, p.index}
}

// among returns the place of one of some elements. An index that is out of range has failed the query already.
func among(elements []node, index *ir.Value) place {
	if index.Op == ir.OpConst {
		return placeOf(elements[ir.Chosen(index.Const.Int(), len(elements))])
	}
	return place{elements, index}
}

// element returns the place of an element of an array that is not empty.
func (t *translator) element(array place, index *ir.Value) place {
	length := len(array.options[0].(aggregate))
	if index.Op == ir.OpConst {
		return array.part(ir.Chosen(index.Const.Int(), length))
	}
	var all []node
	for _, option := range array.options {
		all = append(all, option.(aggregate)...)
	}
	if len(array.options) > 1 {
		index = t.Op(ir.OpAdd, t.Op(ir.OpMul, array.index, t.Int(int64(length))), index)
	}
	return place{all, index}
}

func (t *translator) sliceOf(memory aggregate) *slice {
	length := t.Int(int64(len(memory)))
	return &slice{&memory, aggregate{t.Int(0), length, length}}
}

func (s *slice) offset() *ir.Value   { return s.bounds[0].(*ir.Value) }
func (s *slice) length() *ir.Value   { return s.bounds[1].(*ir.Value) }
func (s *slice) capacity() *ir.Value { return s.bounds[2].(*ir.Value) }

func (t *translator) load(p place, at ast.Node) node {
	switch first := p.options[0].(type) {
	case *cell, *ir.Value:
		return t.loadScalar(p)
	case aggregate:
		parts := make(aggregate, len(first))
		for i := range parts {
			parts[i] = t.load(p.part(i), at)
		}
		return parts
	case *slice:
		return t.loadSlice(p, at)
	default:
		if slices.ContainsFunc(p.options, func(other node) bool { return other != first }) {
			t.unsupported(at, "choosing among pointers, maps or functions")
		}
		return first
	}
}

func (t *translator) loadScalar(p place) *ir.Value {
	values := leaves(aggregate(p.options))
	if len(values) == 1 {
		return values[0]
	}
	return t.Op(ir.OpChoose, append([]*ir.Value{p.index}, values...)...)
}

// loadSlice puts the memory of several options end to end.
func (t *translator) loadSlice(p place, at ast.Node) *slice {
	if len(p.options) == 1 {
		only := p.options[0].(*slice)
		return &slice{only.memory, t.load(placeOf(only.bounds), at).(aggregate)}
	}
	var memory aggregate
	var bounds []node
	for _, option := range p.options {
		s, ok := t.load(placeOf(option), at).(*slice)
		if !ok {
			t.unsupported(at, "choosing between the bytes of a string and another slice")
		}
		if t.lists[s.memory] != nil {
			t.unsupported(at, "choosing between a slice that SQL has passed and another")
		}
		bounds = append(bounds, aggregate{t.Op(ir.OpAdd, s.offset(), t.Int(int64(len(memory)))), s.length(), s.capacity()})
		memory = append(memory, *s.memory...)
	}
	return &slice{&memory, t.load(place{bounds, p.index}, at).(aggregate)}
}

func (t *translator) store(p place, value node, at ast.Node) {
	for i, option := range p.options {
		isChosen := t.Bool(true)
		if len(p.options) > 1 {
			isChosen = t.Op(ir.OpEq, p.index, t.Int(int64(i)))
		}
		t.storeIf(isChosen, option, value, at)
	}
}

func (t *translator) storeIf(condition *ir.Value, memory, value node, at ast.Node) {
	switch memory := memory.(type) {
	case *ir.Value:
		t.refuse(at, "a gqc function can assign only to its own variables, of at most %d values each, and not to a map, a string's bytes or a list that SQL has passed", maxCells)
	case *cell:
		if scalar, ok := value.(*ir.Value); ok {
			memory.value = t.Select(condition, scalar, memory.value)
			return
		}
	case aggregate:
		for i, part := range value.(aggregate) {
			t.storeIf(condition, memory[i], part, at)
		}
		return
	case *slice:
		if other, ok := value.(*slice); ok && other.memory == memory.memory {
			t.storeIf(condition, memory.bounds, other.bounds, at)
			return
		}
	default:
		if memory == value {
			return
		}
	}
	t.refuse(at, "in a gqc function a slice, a map, a pointer or a function gets its value where it is declared, and cannot be returned")
}

// allocate returns memory that holds a value, until the scope ends. That of a large one cannot be assigned to.
func (t *translator) allocate(value node) node {
	if scalarCount(value) > maxCells {
		return value
	}
	return mapLeaves(value, func(v *ir.Value) node {
		t.cells = append(t.cells, &cell{v})
		return t.cells[len(t.cells)-1]
	})
}

// mapLeaves copies a value with other scalars. It does not go into what the value refers to.
func mapLeaves(n node, replace func(*ir.Value) node) node {
	switch n := n.(type) {
	case *ir.Value:
		return replace(n)
	case *cell:
		return replace(n.value)
	case aggregate:
		parts := make(aggregate, len(n))
		for i, part := range n {
			parts[i] = mapLeaves(part, replace)
		}
		return parts
	case *slice:
		return &slice{n.memory, mapLeaves(n.bounds, replace).(aggregate)}
	}
	return n
}

// leaves returns the scalars of a value, in order.
func leaves(n node) (all []*ir.Value) {
	mapLeaves(n, func(v *ir.Value) node {
		all = append(all, v)
		return v
	})
	return all
}

// withLeaves returns a value of the same shape, and takes its scalars from the front of some.
func withLeaves(shape node, scalars *[]*ir.Value) node {
	return mapLeaves(shape, func(*ir.Value) node {
		first := (*scalars)[0]
		*scalars = (*scalars)[1:]
		return first
	})
}

func scalarCount(n node) int { return len(leaves(n)) }
