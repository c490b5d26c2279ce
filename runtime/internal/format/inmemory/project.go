package inmemory

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// loadNested makes what a scan asks for out of a nested column's whole values.
func (l *layout) loadNested(stored *format.StoredColumn, as ir.Field) ([]column.Column, error) {
	m, err := stored.Match(as)
	if err != nil {
		return nil, err
	}
	if load := l.columns[stored.Index].LoadMatch; load != nil {
		return load(stored, m)
	}
	if m.Route == nil && as.Type == stored.Type {
		return l.columns[stored.Index].Load(stored, as)
	}
	whole, err := l.Decoder(stored.Index, stored.Field)
	if err != nil {
		return nil, err
	}
	projected := make([]column.Column, len(l.splitRows))
	for i, c := range whole.(*loaded).values {
		projected[i], err = column.Collect(as.Type, int(l.splitRows[i]), func(row int) (ir.Datum, error) {
			value, t := ir.Datum{Const: c.At(row, ir.Str), Null: c.IsNull(row)}, stored.Type
			for _, index := range m.Route {
				value, t = itemOf(value, t, index), t.Fields()[index].Type
			}
			return project(value, m)
		})
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", ir.PathText(as.Name), err)
		}
	}
	return projected, nil
}

// itemOf takes a value of the nested type t. The field of a NULL is NULL.
func itemOf(value ir.Datum, t ir.Type, index int) ir.Datum {
	itemType := t.ItemField(index).Type
	if !value.Null {
		if bytes, valid := t.Layout().Item(value.Str, index); valid {
			return ir.Datum{Const: itemType.ReadItem(bytes)}
		}
	}
	return ir.NullDatum(itemType)
}

// project turns a value of a match's stored type into one of its field's.
func project(value ir.Datum, m *format.Match) (ir.Datum, error) {
	switch {
	case value.Null && !m.Nullable && m.Type.Kind != ir.Null:
		return value, format.ErrNull
	case value.Null:
		return ir.NullDatum(m.Type), nil
	case m.Conversion != nil:
		converted, err := m.Conversion.Value(value.Bits)
		return ir.Datum{Const: converted}, err
	case !m.Type.IsNested():
		value.Rep = m.Type.Rep()
		return value, nil
	case m.Type.Covers(m.Stored.Type):
		return value, nil
	}
	return projectItems(value, m)
}

func projectItems(value ir.Datum, m *format.Match) (_ ir.Datum, err error) {
	from, count := m.Stored.Type, len(m.Items)
	if from.Kind != ir.Struct {
		count = from.Layout().Count(value.Str)
	}
	if m.Type.Kind == ir.Array && count != m.Type.Length() {
		return value, column.ErrArrayLength
	}
	items := make([]ir.Datum, count)
	for i := 0; i < count && err == nil; i++ {
		item := &m.Items[min(i, len(m.Items)-1)]
		switch {
		case item.Stored == nil:
			items[i] = ir.NullDatum(item.Type)
		case from.Kind == ir.Struct:
			items[i] = itemOf(value, from, item.Stored.Index)
		default:
			items[i] = itemOf(value, from, i)
		}
		items[i], err = project(items[i], item)
	}
	if err != nil {
		return value, err
	}
	made := m.Type.Nest(items...)
	if len(made.Str) > nested.MaxSize {
		return value, column.ErrHugeValue
	}
	return ir.Datum{Const: made}, nil
}
