package structs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Nest makes a value of a nested type from so many items of a program's, and checks all that kernels take on trust.
func Nest(t ir.Type, count int, itemOf func(index int) (ir.Datum, error)) (ir.Const, error) {
	if t.Kind == ir.Array && count != t.Length() {
		return ir.Const{}, fmt.Errorf("a list of %d elements does not fit %s", count, format.TypeInError(t))
	}
	b := nested.Builder{Layout: t.Layout()}
	for i := range count {
		field := t.ItemField(i)
		item, err := itemOf(i)
		if err == nil && item.Null && !field.Nullable && field.Type.Kind != ir.Null {
			err = errors.New("it cannot be NULL")
		}
		switch {
		case err != nil:
			return ir.Const{}, InItem(t, i, err)
		case item.Null:
			b.AddNull()
		default:
			b.Bytes = field.Type.AppendItem(b.Bytes, item.Const)
			b.EndItem()
		}
		if b.Size() > nested.MaxSize {
			return ir.Const{}, fmt.Errorf("it takes more than the %d MiB that a nested value may", nested.MaxSize>>20)
		}
	}
	value := ir.StrConst(column.String(b.Finish(make([]byte, 0, b.Size()))))
	if t.Kind == ir.Map {
		return value, checkKeys(t, value)
	}
	return value, nil
}

// InItem says where in a nested value an error is. Elements count from 0, as in Go.
func InItem(t ir.Type, index int, err error) error {
	switch {
	case t.Kind == ir.Map:
		return fmt.Errorf("an entry: %w", err)
	case t.Kind == ir.Struct && !t.IsTuple():
		return fmt.Errorf("field %q: %w", t.Fields()[index].Name, err)
	}
	return fmt.Errorf("element %d: %w", index, err)
}

// SortedEntries orders a map by its keys. Go's maps have no order, and equal ones must give equal values.
func SortedEntries(t ir.Type, value ir.Const) ir.Const {
	entries, _ := sortByKey(t, value)
	return t.Nest(entries...)
}

func checkKeys(t ir.Type, value ir.Const) error {
	entries, keyOf := sortByKey(t, value)
	keyType := t.Element().Type.Fields()[0].Type
	for i := 1; i < len(entries) && keyType.Kind != ir.Null; i++ {
		if ir.Compare(keyOf(entries[i-1]), keyOf(entries[i])) == 0 {
			return fmt.Errorf("the map has the key %.40s twice", keyType.Text(keyOf(entries[i])))
		}
	}
	return nil
}

func sortByKey(t ir.Type, value ir.Const) (entries []ir.Datum, keyOf func(entry ir.Datum) ir.Const) {
	keyType := t.Element().Type.Fields()[0].Type
	keyOf = func(entry ir.Datum) ir.Const {
		key, valid := nested.Varying.Item(entry.Str, 0)
		if !valid { // it was not to be read
			return ir.Const{}
		}
		return keyType.ReadItem(key)
	}
	entries = t.Items(value.Str)
	slices.SortFunc(entries, func(a, b ir.Datum) int { return ir.Compare(keyOf(a), keyOf(b)) })
	return entries, keyOf
}
