package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

// This file reads and builds nested values, by the layouts of internal/scalar/nested. No other lowering knows those.

// itemCount is how many elements a list or a map has. One that is NULL has none.
func (l *Lowerer) itemCount(list Value) *ir.Value {
	var count *ir.Value
	switch layout := list.Type.Layout(); {
	case list.Type.Kind == ir.Array:
		count = l.Int(int64(list.Type.Length()))
	case layout == nested.Varying:
		places := l.Op(ir.OpShiftRight, l.place(list.Data, l.Int(0)), l.Int(2))
		count = l.Select(l.Op(ir.OpGt, places, l.Int(0)), l.Op(ir.OpSub, places, l.Int(1)), l.Int(0))
	default:
		count = l.Op(ir.OpDiv, l.Op(ir.OpMul, l.Op(ir.OpSize, list.Data), l.Int(8)), l.Int(8*int64(layout)+1))
	}
	return l.Select(list.Valid, count, l.Int(0))
}

// place reads one of those that a varying value starts with. It is negative at the end of a NULL.
func (l *Lowerer) place(value, index *ir.Value) *ir.Value {
	return l.Op(ir.OpSignedAt, value, l.Op(ir.OpMul, index, l.Int(nested.PlaceBytes)), l.Int(nested.PlaceBytes))
}

// element returns the one of a list or a map at an index from 0. It means nothing unless that is below itemCount.
func (l *Lowerer) element(list Value, index *ir.Value) Value {
	field, layout := list.Type.Element(), list.Type.Layout()
	if layout == nested.Varying {
		return l.varyingItem(list.Data, field, index)
	}
	width := l.Int(int64(layout))
	v := Value{field.Type, l.scalarAt(list.Data, l.Op(ir.OpMul, index, width), field.Type), l.Bool(true)}
	if field.Nullable {
		bitmap := l.Op(ir.OpMul, l.itemCount(list), width)
		bits := l.Op(ir.OpByteAt, list.Data, l.Op(ir.OpAdd, bitmap, l.Op(ir.OpShiftRight, index, l.Int(3))))
		bit := l.Op(ir.OpShiftRight, bits, l.Op(ir.OpBitAnd, index, l.Int(7)))
		v.Valid = l.Op(ir.OpNe, l.Op(ir.OpBitAnd, bit, l.Int(1)), l.Int(0))
	}
	return v
}

// isFull reports whether a list of a type that has a width holds no NULL.
func (l *Lowerer) isFull(list Value) *ir.Value {
	if !list.Type.Element().Nullable {
		return l.Bool(true)
	}
	return l.Op(ir.OpFull, list.Data, l.Int(int64(list.Type.Layout())))
}

// field returns one of a struct's, which is NULL also if the struct is.
func (l *Lowerer) field(of Value, index int) Value {
	v := l.varyingItem(of.Data, of.Type.Fields()[index], l.Int(int64(index)))
	v.Valid = l.And(of.Valid, v.Valid)
	return v
}

func (l *Lowerer) varyingItem(value *ir.Value, field ir.Field, index *ir.Value) Value {
	start := l.Op(ir.OpBitAnd, l.place(value, index), l.Int(nested.NullBit-1))
	end := l.place(value, l.Op(ir.OpAdd, index, l.Int(1)))
	v := Value{Type: field.Type, Valid: l.Bool(true)}
	if field.Nullable {
		v.Valid = l.Op(ir.OpGe, end, l.Int(0))
	}
	if field.Type.Rep() == ir.Str {
		v.Data = l.Op(ir.OpBetween, value, start, end)
	} else {
		v.Data = l.scalarAt(value, start, field.Type)
	}
	return v
}

// scalarAt is ir.Type.ReadItem, for a type that has a width.
func (l *Lowerer) scalarAt(value, offset *ir.Value, t ir.Type) *ir.Value {
	width := int64(t.Width())
	bits := l.Op(ir.OpSignedAt, value, offset, l.Int(min(width, 8)))
	switch {
	case t.Kind == ir.Boolean:
		return l.Op(ir.OpNe, bits, l.Int(0))
	case t.Kind == ir.Float:
		return l.Op(ir.OpBitsSingle, bits)
	case t.Kind == ir.Double:
		return l.Op(ir.OpBitsDouble, bits)
	case t.Rep() == ir.I64 && t.IsUnsigned():
		return l.Op(ir.OpBitAnd, bits, l.Int(1<<(8*width)-1))
	case t.Rep() == ir.I64:
		return bits
	}
	low := l.Op(ir.OpLow, l.Convert(bits, ir.I128))
	if width == 8 {
		return low
	}
	high := l.Convert(l.Op(ir.OpSignedAt, value, l.Op(ir.OpAdd, offset, l.Int(8)), l.Int(8)), ir.I128)
	return l.Op(ir.OpBitOr, l.Op(ir.OpShiftLeft, high, l.Convert(l.Int(64), ir.I128)), low)
}

// emit is ir.Type.AppendItem.
func (l *Lowerer) emit(into *ir.Value, v Value) {
	bits := v.Data
	switch v.Type.Kind {
	case ir.Float:
		bits = l.Op(ir.OpSingleBits, bits)
	case ir.Double:
		bits = l.Op(ir.OpDoubleBits, bits)
	case ir.Boolean, ir.UBigInt:
		bits = l.Convert(bits, ir.I64)
	}
	l.Emit(into, v.Valid, bits, v.Type.Width())
}

// collect builds a value of the nested type t from the items that body adds, each of which must be of its type already.
func (c *call) collect(t ir.Type, body func(add func(Value))) *ir.Value {
	return c.withinSize(c.Collect(t.Layout(), func(into *ir.Value) {
		body(func(item Value) { c.emit(into, item) })
	}))
}

// nest is collect for items that are at hand.
func (c *call) nest(t ir.Type, items ...Value) *ir.Value {
	return c.collect(t, func(add func(Value)) {
		for _, item := range items {
			add(item)
		}
	})
}

// textWriter puts the parts of a text, or of any other bytes, one after another.
type textWriter struct {
	*call
	into *ir.Value
}

func (c *call) writeText(body func(textWriter)) *ir.Value {
	return c.withinSize(c.Collect(nested.Joined, func(into *ir.Value) { body(textWriter{c, into}) }))
}

func (w textWriter) put(s *ir.Value) { w.putIf(w.Bool(true), s) }

func (w textWriter) putIf(condition, s *ir.Value) {
	if !condition.IsConst(ir.BoolConst(false)) && !s.IsConst(ir.StrConst("")) {
		w.Emit(w.into, condition, s, 0)
	}
}

// withinSize fails a query also where it only tries a cast, since the value is not at fault.
func (c *call) withinSize(built *ir.Value) *ir.Value {
	c.RefuseIf(c.Op(ir.OpEq, built, c.text(text.TooLong)), tooLarge)
	return built
}

var tooLarge = fmt.Sprintf("a list, a map, a struct or the text of one would take more than %d MiB", nested.MaxSize>>20)

// foldIndices runs body for each index from 0 that is below count. body returns what the next turn carries, and the last turn's is the result.
// It may call stop, which ends the loop with some other values if a condition is true.
func (l *Lowerer) foldIndices(count *ir.Value, initial []*ir.Value, body func(index *ir.Value, carried []*ir.Value, stop stopper) []*ir.Value) []*ir.Value {
	if count.IsConst(ir.IntConst(0)) {
		return initial
	}
	return l.Loop(append([]*ir.Value{l.Int(0)}, initial...), ir.RepsOf(initial), func(loop *ir.Value, carried []*ir.Value) []*ir.Value {
		stop := func(condition *ir.Value, results ...*ir.Value) {
			l.When(condition, func() { l.Break(loop, results...) })
		}
		index := carried[0]
		stop(l.Op(ir.OpGe, index, count), carried[1:]...)
		next := body(index, carried[1:], stop)
		return append([]*ir.Value{l.Op(ir.OpAdd, index, l.Int(1))}, next...)
	})
}

type stopper func(condition *ir.Value, results ...*ir.Value)

// eachIndex is foldIndices for a body that carries nothing.
func (l *Lowerer) eachIndex(count *ir.Value, body func(index *ir.Value)) {
	l.foldIndices(count, nil, func(index *ir.Value, _ []*ir.Value, _ stopper) []*ir.Value {
		body(index)
		return nil
	})
}

// eachElement runs body for each of a list or a map, in order.
func (l *Lowerer) eachElement(list Value, body func(element Value, index *ir.Value)) {
	l.eachIndex(l.itemCount(list), func(index *ir.Value) { body(l.element(list, index), index) })
}

// on returns the call for work on one of its items, which cannot fail where that is NULL.
func (c *call) on(item Value) *call { return &call{c.Lowerer, c.expr, item.Valid} }
