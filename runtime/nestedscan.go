package runtime

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format/structs"
)

// filler converts a value's bytes into a place that holds its type's zero. It keeps none of them.
type filler func(place reflect.Value, value string) error

// compositeCell is for a slice, an array, a struct or a map. It makes a new one for each value, so that rows share nothing.
type compositeCell struct {
	destination
	fill filler
	held reflect.Value
	null bool
}

func newCompositeCell(d destination, fill filler) cell {
	return &compositeCell{destination: d, fill: fill, held: reflect.New(d.leaf).Elem()}
}

func (c *compositeCell) load(from *column.Column, row int) error {
	c.null = from.IsNull(row)
	if c.null {
		return c.checkNullable()
	}
	c.held.SetZero()
	return c.fill(c.held, from.StringAt(row))
}

func (c *compositeCell) store(target any) { c.set(target, c.held, c.null) }

// isComposite reports whether a Go type has parts that SQL's nested types can stand for.
func isComposite(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		return t != rawJSONType
	case reflect.Struct:
		return !isValueStruct(t)
	}
	return false
}

// isValueStruct reports whether a struct is a single value in SQL.
func isValueStruct(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{timeType, dateType, decimalType, intervalType}, t.ConvertibleTo)
}

// decodesJSON reports whether a JSON column is decoded for a Go type, and not given as text.
func decodesJSON(t reflect.Type) bool {
	isText := t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
	decodesItself := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	return t != rawJSONType && t.Kind() != reflect.Interface && (!isText || decodesItself)
}

func fillFromJSON(place reflect.Value, text string) error {
	return json.Unmarshal([]byte(text), place.Addr().Interface())
}

func fillerOf(t ir.Type, to reflect.Type) filler {
	switch {
	case t.Kind == ir.Struct && to.Kind() == reflect.Struct:
		return structFiller(t, to)
	case t.Kind == ir.Struct && to.Kind() == reflect.Map && to.Key().Kind() == reflect.String && !t.IsTuple():
		return fieldsByNameFiller(t, to)
	case t.Kind == ir.Map && to.Kind() == reflect.Map:
		return mapFiller(t, to)
	case t.HasElements() && (to.Kind() == reflect.Slice || to.Kind() == reflect.Array):
		return listFiller(t, to)
	}
	return failingFiller(fmt.Errorf("a %s does not fit %s", t, to))
}

func failingFiller(err error) filler { return func(reflect.Value, string) error { return err } }

// itemScanner converts one kind of item as a column of its type would be.
type itemScanner struct {
	of      ir.Type
	layout  nested.Layout
	cell    cell
	current column.Constant
	column  column.Column
}

// newItemScanner is for the item with an index in values of a nested type, or for all of a list's.
func newItemScanner(of ir.Type, index int, to reflect.Type) *itemScanner {
	s := &itemScanner{of: of, layout: of.Layout(), cell: newCell(of.ItemField(index).Type, reflect.PointerTo(to))}
	s.column.Values = &s.current
	return s
}

func (s *itemScanner) scan(place reflect.Value, value string, index int) error {
	item, valid := s.layout.Item(value, index)
	s.current = column.Constant{Null: !valid}
	if valid {
		s.current.Const = s.of.ItemField(index).Type.ReadItem(item)
	}
	err := s.cell.load(&s.column, 0)
	s.current = column.Constant{}
	if err != nil {
		return structs.InItem(s.of, index, err)
	}
	s.cell.store(place.Addr().Interface())
	return nil
}

func listFiller(t ir.Type, to reflect.Type) filler {
	element := newItemScanner(t, 0, to.Elem())
	direct, _ := element.cell.(elementFiller)
	return func(place reflect.Value, list string) error {
		count := element.layout.Count(list)
		switch {
		case to.Kind() == reflect.Slice && count == 0:
			place.Set(reflect.MakeSlice(to, 0, 0))
		case to.Kind() == reflect.Slice:
			place.Grow(count)
			place.SetLen(count)
		case count != to.Len():
			return fmt.Errorf("a list of %d elements does not fit %s", count, to)
		}
		if count == 0 || direct != nil && direct.fillElements(place.Index(0).Addr().UnsafePointer(), element.layout, list) {
			return nil
		}
		for i := range count {
			if err := element.scan(place.Index(i), list, i); err != nil {
				return err
			}
		}
		return nil
	}
}

// elementFiller is a cell that can convert all of a list's elements without reflection.
type elementFiller interface {
	// fillElements is given the first of as many zeros of the cell's target. It is false if they must be converted one by one.
	fillElements(first unsafe.Pointer, layout nested.Layout, list string) bool
}

// fillElements leaves it to the slow way to say what does not fit.
func (c *typedCell[T]) fillElements(first unsafe.Pointer, layout nested.Layout, list string) bool {
	element := c.target.Elem()
	isBare := element == c.leaf
	isNull := govalue.IsNullType(element) && element.Field(0).Type == c.leaf
	if !isBare && !isNull || c.leaf.Kind() != reflect.TypeFor[T]().Kind() || c.leaf.Size() != reflect.TypeFor[T]().Size() {
		return false
	}
	count := layout.Count(list)
	hasSameBytes := isBare && itemKinds[c.sqlType.Kind] == c.leaf.Kind() && c.leaf != reflect.TypeFor[time.Duration]()
	if items, isDense := column.DenseItems(layout, list); isDense && hasSameBytes {
		copy(unsafe.Slice((*byte)(first), len(items)), items)
		return true
	}
	for i := range count {
		item, valid := layout.Item(list, i)
		if !valid && c.nullable {
			continue
		}
		if !valid {
			return false
		}
		value, fits := c.convert(c.sqlType, c.sqlType.ReadItem(item))
		switch {
		case !fits:
			return false
		case isBare:
			unsafe.Slice((*T)(first), count)[i] = value
		default:
			unsafe.Slice((*Null[T])(first), count)[i] = NotNull(value)
		}
	}
	return true
}

// itemKinds has the Go types whose bytes are those of an item.
var itemKinds = map[ir.Kind]reflect.Kind{
	ir.TinyInt: reflect.Int8, ir.SmallInt: reflect.Int16, ir.Integer: reflect.Int32, ir.BigInt: reflect.Int64,
	ir.UTinyInt: reflect.Uint8, ir.USmallInt: reflect.Uint16, ir.UInteger: reflect.Uint32, ir.UBigInt: reflect.Uint64,
	ir.Float: reflect.Float32, ir.Double: reflect.Float64,
}

// structFiller wants a SQL field for each of Go's, so that a misspelled one does not stay zero. It passes over the others.
func structFiller(t ir.Type, to reflect.Type) filler {
	fields := govalue.Fields(to, isValueStruct)
	if len(fields) == 0 && len(t.Fields()) > 0 || t.IsTuple() && len(fields) != len(t.Fields()) {
		return failingFiller(fmt.Errorf("a %s does not fit %s, which has %d exported fields", t, to, len(fields)))
	}
	indices := make([]int, len(fields))
	scanners := make([]*itemScanner, len(fields))
	for i, field := range t.Fields() {
		match := govalue.FindField(fields, field.Name)
		if t.IsTuple() {
			match = i
		}
		if match >= 0 {
			indices[match], scanners[match] = i, newItemScanner(t, i, fields[match].Type)
		}
	}
	if unmatched := slices.Index(scanners, nil); unmatched >= 0 {
		return failingFiller(fmt.Errorf("%s has no field %q for %s.%s", t, fields[unmatched].SQLName, to, fields[unmatched].Name))
	}
	return func(place reflect.Value, value string) error {
		for i, scanner := range scanners {
			field, err := fieldToSet(place, fields[i].Index)
			if err != nil {
				return err
			}
			if err := scanner.scan(field, value, indices[i]); err != nil {
				return err
			}
		}
		return nil
	}
}

// fieldToSet gives each embedded pointer on the way a value.
func fieldToSet(place reflect.Value, index []int) (reflect.Value, error) {
	for _, i := range index {
		if place.Kind() == reflect.Pointer && place.IsNil() {
			if !place.CanSet() {
				return place, fmt.Errorf("the embedded %s is not exported, and cannot be set", place.Type())
			}
			place.Set(reflect.New(place.Type().Elem()))
		}
		place = reflect.Indirect(place).Field(i)
	}
	return place, nil
}

func fieldsByNameFiller(t ir.Type, to reflect.Type) filler {
	var names []reflect.Value
	var scanners []*itemScanner
	for i, field := range t.Fields() {
		names = append(names, reflect.ValueOf(field.Name).Convert(to.Key()))
		scanners = append(scanners, newItemScanner(t, i, to.Elem()))
	}
	field := reflect.New(to.Elem()).Elem()
	return func(place reflect.Value, value string) error {
		place.Set(reflect.MakeMapWithSize(to, len(names)))
		for i, scanner := range scanners {
			if err := scanner.scan(field, value, i); err != nil {
				return err
			}
			place.SetMapIndex(names[i], field)
		}
		return nil
	}
}

func mapFiller(t ir.Type, to reflect.Type) filler {
	keys, values := newItemScanner(t.Element().Type, 0, to.Key()), newItemScanner(t.Element().Type, 1, to.Elem())
	key, value := reflect.New(to.Key()).Elem(), reflect.New(to.Elem()).Elem()
	return func(place reflect.Value, entries string) error {
		count := nested.Varying.Count(entries)
		place.Set(reflect.MakeMapWithSize(to, count))
		for i := range count {
			entry, _ := nested.Varying.Item(entries, i)
			if err := cmp.Or(keys.scan(key, entry, 0), values.scan(value, entry, 1)); err != nil {
				return err
			}
			if !key.Comparable() {
				return fmt.Errorf("a %s does not fit %s, since Go cannot compare its keys; take it as a slice of structs with a Key and a Value", t, to)
			}
			place.SetMapIndex(key, value)
		}
		if place.Len() < count {
			return fmt.Errorf("two keys of a %s are the same in a %s", t, to)
		}
		return nil
	}
}

// nestedToAny gives a []any for a list or a tuple, a map[string]any for a struct, and for a map one that suits its keys.
func nestedToAny[T any](t ir.Type, value string, convert func(ir.Type, ir.Const) (T, bool)) any {
	layout := t.Layout()
	items := make([]any, layout.Count(value))
	for i := range items {
		itemType := t.ItemField(i).Type
		item, valid := layout.Item(value, i)
		if valid {
			items[i], _ = convert(itemType, itemType.ReadItem(item)) // everything fits
		}
	}
	if t.Kind == ir.Struct && !t.IsTuple() {
		fields := make(map[string]any, len(items))
		for i, field := range t.Fields() {
			fields[field.Name] = items[i]
		}
		return fields
	}
	if t.Kind != ir.Map {
		return items
	}
	switch key := t.Element().Type.Fields()[0].Type; {
	case key.Kind == ir.Varchar:
		return mapOfEntries[string](items)
	case key.Rep() != ir.Str:
		return mapOfEntries[any](items)
	}
	return items
}

// mapOfEntries leaves the entries as they are if a file has given two of them one key.
func mapOfEntries[Key comparable](entries []any) any {
	byKey := make(map[Key]any, len(entries))
	for _, entry := range entries {
		fields := entry.(map[string]any)
		byKey[fields["key"].(Key)] = fields["value"]
	}
	if len(byKey) < len(entries) {
		return entries
	}
	return byKey
}
