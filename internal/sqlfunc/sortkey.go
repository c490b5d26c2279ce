package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// Equal nested values have equal bytes, once their floats and intervals are canonical. Their order is that of their sort keys' bytes.
// As in DuckDB, a NULL within one equals another, and is greater than any value.

// SortKey returns what to sort by in the place of e.
func SortKey(e *ir.Expr) *ir.Expr {
	if e.Type.IsNested() {
		return Must("sort_key", e)
	}
	return e
}

func lowerSortKey(c *call, args []Value) *ir.Value { return c.sortKey(args[0]) }

// What stands before each item of a key, and after a list's last.
const endMark, valueMark, nullMark = 0, 1, 2

func (c *call) sortKey(v Value) *ir.Value { return c.writeText(func(w textWriter) { w.key(v) }) }

// key puts bytes that order as v does, and that start no other value's.
func (w textWriter) key(v Value) {
	word := func(x *ir.Value, width int) { w.Emit(w.into, w.Bool(true), x, width) }
	item := func(v Value) {
		word(w.Select(v.Valid, w.Int(valueMark), w.Int(nullMark)), 1)
		w.When(v.Valid, func() { w.key(v) })
	}
	switch {
	case v.Type.HasElements():
		w.eachElement(v, func(element Value, _ *ir.Value) { item(element) })
		word(w.Int(endMark), 1)
	case v.Type.Kind == ir.Struct:
		for i := range v.Type.Fields() {
			item(w.field(v, i))
		}
	case v.Type.Rep() == ir.Str:
		w.put(w.build(ir.OpReplace, v.Data, w.text("\x00"), w.text("\x00\x01")))
		word(w.Int(0), 2)
	case v.Type.Kind == ir.Interval:
		word(w.orderedBytes(Value{Data: w.Op(ir.OpHigh, v.Data)}), 8)
	case v.Type.Rep() == ir.I128:
		word(w.orderedBytes(Value{Data: w.Op(ir.OpHigh, v.Data)}), 8)
		word(w.Op(ir.OpReverseBytes, w.Convert(v.Data, ir.I64)), 8)
	default:
		word(w.orderedBytes(v), 8)
	}
}

// orderedBytes returns a word whose bytes, lowest first, order as a bool, an i64 or a float does.
func (l *Lowerer) orderedBytes(v Value) *ir.Value {
	x := v.Data
	if x.Rep == ir.F64 {
		x = l.Op(ir.OpFloatKey, l.Op(ir.OpAdd, x, l.Float(0))) // adding 0 turns -0 into 0
	}
	return l.Op(ir.OpReverseBytes, l.Op(ir.OpBitXor, l.Convert(x, ir.I64), l.Int(math.MinInt64)))
}

// Canonical returns the data of a nested value with one zero and one NaN, and of an interval as its length. It leaves any other value as it is.
func (l *Lowerer) Canonical(v Value) *ir.Value {
	if v.Type.Kind == ir.Interval {
		return l.inMicrosAlone(v.Data)
	}
	if !v.Type.IsNested() || !v.Type.HasUnlikeEquals() {
		return v.Data
	}
	return l.Collect(v.Type.Layout(), func(into *ir.Value) {
		add := func(item Value, _ *ir.Value) { l.emit(into, l.canonicalItem(item)) }
		if v.Type.HasElements() {
			l.eachElement(v, add)
			return
		}
		for i := range v.Type.Fields() {
			add(l.field(v, i), nil)
		}
	})
}

func (l *Lowerer) canonicalItem(v Value) Value {
	if v.Type.IsFloat() {
		v.Data = l.Op(ir.OpKeyFloat, l.Op(ir.OpFloatKey, l.Op(ir.OpAdd, v.Data, l.Float(0))))
	}
	v.Data = l.Canonical(v)
	return v
}

// compare applies a comparison op to two values of one type.
func (c *call) compare(op ir.Op, x, y Value) *ir.Value {
	if x.Type.IsNested() && op != ir.OpEq && op != ir.OpNe {
		return c.Op(op, c.sortKey(x), c.sortKey(y))
	}
	return c.Compare(op, c.Canonical(x), c.Canonical(y))
}

// orderOf returns the indices of a list's elements in their order.
func (c *call) orderOf(list Value, descending, nullsFirst bool) Value {
	keys := c.withinSize(c.Collect(nested.Varying, func(into *ir.Value) {
		c.eachElement(list, func(v Value, _ *ir.Value) {
			switch {
			case v.Type.IsNested() || v.Type.Rep() == ir.I128:
				c.Emit(into, v.Valid, c.sortKey(v), 0)
			case v.Type.Rep() == ir.Str:
				c.emit(into, v)
			default:
				c.Emit(into, v.Valid, c.orderedBytes(v), 8)
			}
		})
	}))
	return Value{indexList, c.Op(ir.OpOrder, keys, c.Bool(descending), c.Bool(nullsFirst)), list.Valid}
}

// firstsOf returns, for each value that body adds, the index of the first that equals it.
func (c *call) firstsOf(body func(add func(Value))) Value {
	keys := c.withinSize(c.Collect(nested.Varying, func(into *ir.Value) {
		body(func(v Value) { c.emit(into, c.canonicalItem(v)) })
	}))
	return Value{indexList, c.Op(ir.OpFirsts, keys), c.Bool(true)}
}

var indexList = ir.ListType(ir.Integer.Type(), false)
