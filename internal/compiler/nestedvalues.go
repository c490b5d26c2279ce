package compiler

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// nestedTypes returns the type of each value that is a slice, an array, a struct or a map.
func nestedTypes(values map[string]any) (own []ir.Field) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if t := nestedType(values[name]); t.IsNested() {
			own = append(own, ir.Field{Name: name, Type: t})
		}
	}
	return own
}

// nestedType returns no type for any other value. All that is in one can be NULL.
func nestedType(value any) ir.Type {
	t := typeOfAll([]any{value}, reflect.TypeFor[any](), 0)
	if !t.IsNested() || t.Depth() > ir.MaxDepth {
		return ir.Null.Type()
	}
	return t
}

// widerList is ownType for the elements of a list, or of lists within it.
func widerList(t ir.Type, values []any) ir.Type {
	if !t.IsList() {
		return ownType(t, values)
	}
	var elements []any
	for _, list := range values {
		elements = append(elements, elementsOf(list)...)
	}
	elements = slices.DeleteFunc(elements, func(element any) bool {
		plain, _ := govalue.Plain(element)
		return plain == nil
	})
	wider := widerList(t.Element().Type, elements)
	if wider.Kind == ir.Null {
		return wider
	}
	return t.WithFields(ir.Field{Type: wider, Nullable: true})
}

// typeOfAll returns a type for the values in one place of a nested one, or else none. Where they are all NULL,
// or there are none, their Go type decides. The first value's shape does, and running the query checks the rest.
func typeOfAll(values []any, declared reflect.Type, depth int) ir.Type {
	var plains []any
	for _, value := range values {
		if plain, _ := govalue.Plain(value); plain != nil { // running the query reports a bad value
			plains = append(plains, plain)
		}
	}
	if len(plains) == 0 {
		inner, _ := govalue.Unwrap(declared)
		zero, _ := govalue.Plain(reflect.Zero(inner).Interface())
		if zero == nil {
			return ir.Integer.Type()
		}
		plains = []any{zero}
	}
	if t := singleType(plains); t.Kind != ir.Null || depth > ir.MaxDepth {
		return t
	}
	first := reflect.ValueOf(plains[0])
	switch first.Kind() {
	case reflect.Slice, reflect.Array:
		return listType(plains, depth)
	case reflect.Map:
		return mapType(plains, depth)
	case reflect.Struct:
		return structType(plains, depth)
	}
	return ir.Null.Type()
}

var valueStructs = map[reflect.Type]ir.Kind{
	reflect.TypeFor[time.Time](): ir.Timestamp, reflect.TypeFor[runtime.Date](): ir.Date,
	reflect.TypeFor[runtime.Interval](): ir.Interval, reflect.TypeFor[runtime.Decimal](): ir.Decimal,
}

func valueStructKind(t reflect.Type) ir.Kind {
	for known, kind := range valueStructs {
		if t.ConvertibleTo(known) {
			return kind
		}
	}
	return ir.Null
}

// singleType returns none for values that are nested themselves.
func singleType(plains []any) ir.Type {
	switch plains[0].(type) {
	case bool:
		return ir.Boolean.Type()
	case string:
		return ir.Varchar.Type()
	case []byte:
		return ir.Blob.Type()
	case json.RawMessage:
		return ir.JSON.Type()
	case time.Duration:
		return ir.Time.Type()
	case runtime.UUID:
		return ir.UUID.Type()
	case int64, uint64, float32, float64:
		return numberType(plains)
	}
	kind := valueStructKind(reflect.TypeOf(plains[0]))
	if kind == ir.Decimal {
		return numberType(plains)
	}
	return kind.Type()
}

func numberType(plains []any) ir.Type {
	goType := reflect.TypeOf(plains[0])
	isAlike := !slices.ContainsFunc(plains, func(plain any) bool { return reflect.TypeOf(plain) != goType })
	kind, isBasic := map[reflect.Kind]ir.Kind{reflect.Int64: ir.BigInt, reflect.Float32: ir.Float, reflect.Float64: ir.Double}[goType.Kind()]
	if isAlike && isBasic {
		return kind.Type()
	}
	var all digits
	for _, plain := range plains {
		if value, decimal := reflect.ValueOf(plain), reflect.TypeFor[runtime.Decimal](); value.CanConvert(decimal) {
			plain = value.Convert(decimal).Interface()
		}
		text, _ := numeralOf(plain)
		all.add(text, plain)
	}
	return all.narrowestType()
}

// mostItems ends the work on a value that holds itself. With more, a value is past its limit in any case.
const mostItems = nested.MaxSize / nested.PlaceBytes

func listType(lists []any, depth int) ir.Type {
	goType := reflect.TypeOf(lists[0])
	var elements []any
	for _, list := range lists {
		elements = append(elements, elementsOf(list)...)
		if len(elements) > mostItems {
			return ir.Null.Type()
		}
	}
	element := typeOfAll(elements, goType.Elem(), depth+1)
	switch {
	case element.Kind == ir.Null:
		return element
	case goType.Kind() == reflect.Array && goType.Len() > 0:
		return ir.ArrayType(element, true, goType.Len())
	}
	return ir.ListType(element, true)
}

// mapType makes a struct of a map[string]any, whose values need not be alike.
func mapType(all []any, depth int) ir.Type {
	if first, isStruct := all[0].(map[string]any); isStruct && len(first) > 0 {
		names := slices.Sorted(maps.Keys(first))
		return fieldsType(all, names, depth, func(value any, index int) (any, reflect.Type) {
			fields, _ := value.(map[string]any)
			return fields[names[index]], reflect.TypeFor[any]()
		})
	}
	goType := reflect.TypeOf(all[0])
	var keys, values []any
	for _, m := range all {
		if reflect.TypeOf(m) != goType || len(keys) > mostItems {
			return ir.Null.Type()
		}
		for key, value := range reflect.ValueOf(m).Seq2() {
			keys = append(keys, key.Interface())
			values = append(values, value.Interface())
		}
	}
	key, value := typeOfAll(keys, goType.Key(), depth+1), typeOfAll(values, goType.Elem(), depth+1)
	if key.Kind == ir.Null || value.Kind == ir.Null {
		return ir.Null.Type()
	}
	return ir.MapType(key, value, true)
}

func structType(all []any, depth int) ir.Type {
	goType := reflect.TypeOf(all[0])
	fields := govalue.Fields(goType, func(t reflect.Type) bool { return valueStructKind(t) != ir.Null })
	var names []string
	for _, field := range fields {
		names = append(names, field.SQLName)
	}
	return fieldsType(all, names, depth, func(value any, index int) (any, reflect.Type) {
		if reflect.TypeOf(value) != goType {
			return nil, fields[index].Type
		}
		return fields[index].ValueIn(reflect.ValueOf(value)), fields[index].Type
	})
}

func fieldsType(all []any, names []string, depth int, fieldOf func(value any, index int) (any, reflect.Type)) ir.Type {
	var fields []ir.Field
	taken := map[string]bool{"": true}
	for i, name := range names {
		values := make([]any, len(all))
		var declared reflect.Type
		for j, value := range all {
			values[j], declared = fieldOf(value, i)
		}
		t := typeOfAll(values, declared, depth+1)
		if t.Kind == ir.Null || taken[strings.ToLower(name)] {
			return ir.Null.Type()
		}
		taken[strings.ToLower(name)] = true
		fields = append(fields, ir.Field{Name: name, Type: t, Nullable: true})
	}
	if len(fields) == 0 {
		return ir.Null.Type()
	}
	return ir.StructType(fields...)
}
