package govalue

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Field is a Go struct's field that stands for a column, or for a field of a SQL struct.
type Field struct {
	reflect.StructField
	SQLName string
}

// Fields lists a struct's exported fields. Those of an embedded struct count as the outer one's, unless
// isValue says that it is a single value, as a time.Time is.
func Fields(t reflect.Type, isValue func(reflect.Type) bool) (fields []Field) {
	// closed is the latest embedded field whose own fields do not count.
	var closed []int
	for _, declared := range reflect.VisibleFields(t) {
		if closed != nil && len(declared.Index) > len(closed) && slices.Equal(declared.Index[:len(closed)], closed) {
			continue
		}
		valueType, _ := Unwrap(declared.Type)
		name, isHidden := taggedName(declared.Tag)
		isUntagged := name == "" && !isHidden
		if declared.Anonymous && valueType.Kind() == reflect.Struct && !isValue(valueType) && isUntagged && !IsNullType(declared.Type) {
			continue
		}
		closed = declared.Index
		if !declared.IsExported() || isHidden {
			continue
		}
		if isUntagged {
			name = snakeCase(declared.Name)
		}
		fields = append(fields, Field{declared, name})
	}
	return fields
}

// SQLName returns what SQL calls a struct's field, and whether its tag hides it.
func SQLName(goName string, tag reflect.StructTag) (name string, isHidden bool) {
	name, isHidden = taggedName(tag)
	return cmp.Or(name, snakeCase(goName)), isHidden
}

// taggedName takes a gqc tag whole, so that it can hold any name.
func taggedName(tag reflect.StructTag) (name string, isHidden bool) {
	if exact := tag.Get("gqc"); exact != "" {
		return exact, false
	}
	for _, key := range []string{"db", "json"} {
		name, _, _ := strings.Cut(tag.Get(key), ",")
		if name != "" {
			return name, name == "-"
		}
	}
	return "", false
}

// FindField returns the index of the field that a SQL name means, or -1. Names match in any case, and
// the field's name in Go serves where none has that name in SQL.
func FindField(fields []Field, name string) int {
	index := slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.SQLName, name) })
	if index >= 0 {
		return index
	}
	return slices.IndexFunc(fields, func(f Field) bool { return strings.EqualFold(f.Name, name) && f.SQLName == snakeCase(f.Name) })
}

// In returns the field's value in a struct. It is false if the field is behind an embedded pointer that is nil.
func (f *Field) In(structure reflect.Value) (reflect.Value, bool) {
	v, err := structure.FieldByIndexErr(f.Index)
	return v, err == nil
}

// ValueIn is In for where speed does not matter. It gives nil in place of false.
func (f *Field) ValueIn(structure reflect.Value) any {
	v, isThere := f.In(structure)
	if !isThere {
		return nil
	}
	return v.Interface()
}

// snakeCase undoes how generated code names a field: OrderID is order_id, and URLs is urls.
func snakeCase(name string) string {
	letters := []rune(name)
	var snake []rune
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' {
			rest := letters[i+1:]
			startsWord := len(rest) > 0 && unicode.IsLower(rest[0]) && string(rest) != "s"
			if startsWord || !unicode.IsUpper(letters[i-1]) {
				snake = append(snake, '_')
			}
		}
		snake = append(snake, unicode.ToLower(letter))
	}
	return string(snake)
}

// deepestWrapping ends the unwrapping of a pointer type that points to itself.
const deepestWrapping = 8

// Unwrap returns the type inside any pointers and Null types, and whether there are some.
func Unwrap(t reflect.Type) (_ reflect.Type, nullable bool) {
	for range deepestWrapping {
		switch {
		case t.Kind() == reflect.Pointer:
			t = t.Elem()
		case IsNullType(t):
			t = t.Field(0).Type
		default:
			return t, nullable
		}
		nullable = true
	}
	return t, nullable
}

// Inside is Unwrap for a value. It is false for NULL.
func Inside(v reflect.Value) (_ reflect.Value, valid bool) {
	for range deepestWrapping {
		switch {
		case v.Kind() == reflect.Pointer:
			if v.IsNil() {
				return v, false
			}
			v = v.Elem()
		case IsNullType(v.Type()):
			if !v.Field(1).Bool() {
				return v, false
			}
			v = v.Field(0)
		default:
			return v, true
		}
	}
	return v, true
}
