package structs

import (
	"reflect"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// copyForNested returns nil unless all that is in the type is supported. outer has the types that it is within.
func (own OwnTypes) copyForNested(t reflect.Type, outer []reflect.Type) valueCopy {
	if slices.Contains(outer, t) || len(outer) >= ir.MaxDepth {
		return nil
	}
	outer = append(slices.Clip(outer), t)
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		elements := own.partFor(t.Elem(), outer)
		if elements.values == nil || t.Kind() == reflect.Array && t.Len() == 0 {
			return nil
		}
		return &listCopy{goType: t, elements: elements, offsets: []int{0}}
	case reflect.Map:
		entries := &structCopy{}
		outer = append(outer, nil) // the entry is a level too
		for i, inner := range []reflect.Type{t.Key(), t.Elem()} {
			entries.declared = append(entries.declared, govalue.Field{SQLName: []string{"key", "value"}[i]})
			entries.fields = append(entries.fields, own.partFor(inner, outer))
		}
		if !entries.isSupported() {
			return nil
		}
		return &listCopy{goType: t, elements: &part{values: entries}, offsets: []int{0}}
	}
	c := own.structCopyFor(t, outer)
	if !c.isSupported() {
		return nil
	}
	return c
}

// listCopy holds slices, arrays or maps. One that is nil is empty.
type listCopy struct {
	goType reflect.Type
	// Row i has the elements from offsets[i] up to offsets[i+1]. A map's are a structCopy of keys and values.
	elements *part
	offsets  []int
}

func (c *listCopy) grow(rows int) { c.offsets = slices.Grow(c.offsets, rows) }
func (c *listCopy) skip()         { c.offsets = append(c.offsets, len(c.elements.nulls)) }

func (c *listCopy) add(v reflect.Value) {
	if v.Kind() == reflect.Map {
		c.addEntries(v)
	} else {
		for i := range v.Len() {
			c.elements.add(v.Index(i))
		}
	}
	c.offsets = append(c.offsets, len(c.elements.nulls))
}

func (c *listCopy) addEntries(v reflect.Value) {
	entry := c.elements.values.(*structCopy).fields
	for key, value := range v.Seq2() {
		entry[0].add(key)
		entry[1].add(value)
		c.elements.nulls = append(c.elements.nulls, false)
	}
}

func (c *listCopy) sqlType() ir.Type {
	element := c.elements.values.sqlType()
	switch c.goType.Kind() {
	case reflect.Array:
		return ir.ArrayType(element, c.elements.nullable, c.goType.Len())
	case reflect.Map:
		entry := element.Fields()
		return ir.MapType(entry[0].Type, entry[1].Type, entry[1].Nullable)
	}
	return ir.ListType(element, c.elements.nullable)
}

func (c *listCopy) readsAs(t ir.Type) bool {
	return t.HasElements() && c.elements.values.readsAs(t.Element().Type)
}

func (c *listCopy) at(row int, as ir.Type) (ir.Const, error) {
	first := c.offsets[row]
	value, err := Nest(as, c.offsets[row+1]-first, func(i int) (ir.Datum, error) { return c.elements.at(first+i, as.Element().Type) })
	if err != nil || c.goType.Kind() != reflect.Map {
		return value, err
	}
	return SortedEntries(as, value), nil
}

// structCopy holds each field's values apart.
type structCopy struct {
	declared []govalue.Field
	fields   []*part
	// matches has, for each SQL type that was asked for, the result of match.
	matches sync.Map
}

func (own OwnTypes) structCopyFor(t reflect.Type, outer []reflect.Type) *structCopy {
	c := &structCopy{declared: govalue.Fields(t, own.isValue)}
	for _, declared := range c.declared {
		field := own.partFor(declared.Type, outer)
		field.nullable = field.nullable || isBehindPointer(t, declared.Index)
		c.fields = append(c.fields, field)
	}
	return c
}

func (c *structCopy) isSupported() bool {
	return len(c.fields) > 0 && !slices.ContainsFunc(c.fields, func(field *part) bool { return field.values == nil })
}

func (c *structCopy) grow(rows int) {
	for _, field := range c.fields {
		field.grow(rows)
	}
}

func (c *structCopy) skip() {
	for _, field := range c.fields {
		field.addNull()
	}
}

func (c *structCopy) add(v reflect.Value) {
	for i, field := range c.fields {
		field.addField(v, &c.declared[i])
	}
}

// sqlType numbers the later of two fields that are named alike, as columns are.
func (c *structCopy) sqlType() ir.Type {
	names := format.NameSet{}
	fields := make([]ir.Field, len(c.fields))
	for i, field := range c.fields {
		fields[i] = ir.Field{Name: names.Claim(c.declared[i].SQLName), Type: field.values.sqlType(), Nullable: field.nullable}
	}
	return ir.StructType(fields...)
}

// match returns the index of the Go field for each of a SQL struct's, or -1.
func (c *structCopy) match(t ir.Type) []int {
	if known, isKnown := c.matches.Load(t); isKnown {
		return known.([]int)
	}
	names := format.NameSet{}
	numbered := slices.Clone(c.declared)
	for i := range numbered {
		numbered[i].SQLName = names.Claim(numbered[i].SQLName)
	}
	indices := make([]int, len(t.Fields()))
	for i, field := range t.Fields() {
		indices[i] = govalue.FindField(numbered, field.Name)
		if t.IsTuple() && len(indices) == len(numbered) {
			indices[i] = i
		}
	}
	c.matches.Store(t, indices)
	return indices
}

func (c *structCopy) readsAs(t ir.Type) bool {
	if t.Kind != ir.Struct {
		return false
	}
	for i, index := range c.match(t) {
		wanted := t.Fields()[i].Type
		if wanted.Kind != ir.Null && (index < 0 || !c.fields[index].values.readsAs(wanted)) {
			return false
		}
	}
	return true
}

func (c *structCopy) at(row int, as ir.Type) (ir.Const, error) {
	indices := c.match(as)
	return Nest(as, len(indices), func(i int) (ir.Datum, error) {
		wanted := as.Fields()[i].Type
		if wanted.Kind == ir.Null { // it is not to be read
			return ir.NullDatum(wanted), nil
		}
		return c.fields[indices[i]].at(row, wanted)
	})
}

// findMisfit takes values at a place that cannot be read as a type. It returns the innermost part of that type which is to blame.
func findMisfit(values valueCopy, t ir.Type, place string) (string, ir.Type) {
	if list, isList := values.(*listCopy); isList && t.HasElements() {
		return findMisfit(list.elements.values, t.Element().Type, place+"[]")
	}
	if c, isStruct := values.(*structCopy); isStruct && t.Kind == ir.Struct {
		for i, index := range c.match(t) {
			wanted := t.Fields()[i]
			switch {
			case wanted.Type.Kind == ir.Null:
			case index < 0:
				return place + "." + wanted.Name, wanted.Type
			case !c.fields[index].values.readsAs(wanted.Type):
				return findMisfit(c.fields[index].values, wanted.Type, place+"."+wanted.Name)
			}
		}
	}
	return place, t
}
