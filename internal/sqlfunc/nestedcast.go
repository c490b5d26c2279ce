package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// castNested is cast from or to a nested type. One that only tries makes NULLs of the items that it cannot cast.
func (c *call) castNested(v Value, to ir.Type) *ir.Value {
	v.Valid = c.live
	switch {
	case to.Kind == ir.Varchar:
		return c.writeText(func(w textWriter) { w.nested(v) })
	case v.Type.Kind == ir.Varchar:
		return c.nestedFromText(v, to)
	case WithNulls(to, true).Covers(v.Type):
		c.requireFilled(v, to)
		return v.Data
	case to.Kind == ir.Struct:
		return c.collect(to, func(add func(Value)) {
			for i, source := range fieldSources(v.Type, to) {
				item := c.null(to.Fields()[i].Type)
				if source >= 0 {
					item = c.field(v, source)
				}
				add(c.castItem(item, to.Fields()[i], v.Valid))
			}
		})
	case v.Type.Kind == ir.Struct:
		return c.mapOfFields(v, to)
	}
	if to.Kind == ir.Array {
		c.requireLength(c.itemCount(v), to)
	}
	if to.Kind == ir.Array && WithNulls(listOf(to.Element()), true).Covers(v.Type) {
		c.requireFilled(v, to)
		return v.Data
	}
	if to.Kind == ir.Map {
		c.requireKeys(c.itemCount(v), to, func(index *ir.Value) Value { return c.field(c.element(v, index), 0) })
		v.Valid = c.live
	}
	cast := c.collect(to, func(add func(Value)) {
		c.eachElement(v, func(element Value, _ *ir.Value) { add(c.castItem(element, to.Element(), c.Bool(true))) })
	})
	if to.Kind == ir.Map && !elementType(to).Fields()[0].Type.Covers(elementType(v.Type).Fields()[0].Type) {
		c.requireDistinctKeys(Value{to, cast, c.live})
	}
	return cast
}

func (c *call) requireLength(count *ir.Value, array ir.Type) {
	c.fail(c.Op(ir.OpNe, count, c.Int(int64(array.Length()))), fmt.Sprintf("a list of another length is cast to %s", array))
}

// castItem makes a field or an element. wanted is false where the value that it is for is NULL.
func (c *call) castItem(item Value, to ir.Field, wanted *ir.Value) Value {
	inner := c.on(item)
	data := c.Zero(to.Type.Rep())
	if !item.Valid.IsConst(ir.BoolConst(false)) {
		data = inner.cast(item, to.Type)
	}
	if !to.Nullable {
		c.FailIf(c.And(wanted, c.Not(inner.live)), unwantedNull)
	}
	return Value{to.Type, data, inner.live}
}

const unwantedNull = "a list, a map or a struct holds a NULL where it cannot"

// requireFilled fails for a NULL where a type has none. That type has the value's own bytes, so nothing is copied.
func (c *call) requireFilled(v Value, to ir.Type) {
	check := func(item Value, field ir.Field) {
		if !field.Nullable {
			c.FailIf(c.And(v.Valid, c.Not(item.Valid)), unwantedNull)
		}
		c.requireFilled(item, field.Type)
	}
	switch {
	case !to.IsNested() || to.Covers(v.Type):
	case to.Layout() > nested.Varying:
		check(Value{Valid: c.isFull(v)}, to.Element())
	case to.HasElements():
		c.eachElement(v, func(element Value, _ *ir.Value) { check(element, to.Element()) })
	default:
		for i, field := range to.Fields() {
			check(c.field(v, i), field)
		}
	}
}

// requireKeys fails unless each of some values is cast to a key of a map. A cast that only tries then gives NULL as a whole.
func (c *call) requireKeys(count *ir.Value, to ir.Type, at func(index *ir.Value) Value) {
	key, _ := entryOf(to)
	key.Nullable = true
	all := c.foldIndices(count, []*ir.Value{c.Bool(true)}, func(index *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
		return []*ir.Value{c.And(carried[0], c.castItem(at(index), key, nil).Valid)}
	})
	c.fail(c.Not(all[0]), nullKey)
}

func (c *call) mapOfFields(v Value, to ir.Type) *ir.Value {
	key, value := entryOf(to)
	var names []*ir.Value
	for _, field := range v.Type.Fields() {
		names = append(names, c.text(field.Name))
	}
	c.requireKeys(c.Int(int64(len(names))), to, func(index *ir.Value) Value {
		return Value{ir.Varchar.Type(), c.Op(ir.OpChoose, append([]*ir.Value{index}, names...)...), v.Valid}
	})
	v.Valid = c.live
	entries := c.collect(to, func(add func(Value)) {
		for i := range names {
			name := Value{ir.Varchar.Type(), names[i], v.Valid}
			add(c.entry(to, c.castItem(name, key, v.Valid), c.castItem(c.field(v, i), value, v.Valid)))
		}
	})
	if key.Type.Kind != ir.Varchar {
		c.requireDistinctKeys(Value{to, entries, c.live})
	}
	return entries
}

// nested puts the text of a nested value, as ir.Type.AppendText spells it.
func (w textWriter) nested(v Value) {
	opening, closing := v.Type.Brackets()
	w.put(w.text(opening))
	if v.Type.HasElements() {
		w.eachElement(v, func(element Value, index *ir.Value) {
			w.putIf(w.Op(ir.OpGt, index, w.Int(0)), w.text(", "))
			if v.Type.IsList() {
				w.item(element, v.Type)
				return
			}
			w.item(w.field(element, 0), element.Type)
			w.put(w.text("="))
			w.item(w.field(element, 1), element.Type)
		})
	} else {
		separator := ""
		for i, field := range v.Type.Fields() {
			w.put(w.text(separator + field.Label()))
			w.item(w.field(v, i), v.Type)
			separator = ", "
		}
	}
	w.put(w.text(closing))
}

func (w textWriter) item(v Value, of ir.Type) {
	w.putIf(w.Not(v.Valid), w.text("NULL"))
	w.When(v.Valid, func() {
		if v.Type.IsNested() {
			w.nested(v)
			return
		}
		spelled := w.on(v).cast(v, ir.Varchar.Type())
		if of.MayQuote(v.Type) {
			spelled = w.Op(ir.OpQuoted, spelled)
		}
		w.put(spelled)
	})
}
