package arrow

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// A struct or an array that is NULL still has a slot in each of its children. Those slots are its padding, and
// take memory that the batch did not.
const mostPadding = nested.MaxSize

// paddingOf returns about how many bytes Arrow has for a NULL of a type.
func paddingOf(t ir.Type) int64 {
	const offsetBytes = 4
	var bytes int64
	switch t.Kind {
	case ir.Array:
		bytes = int64(t.Length()) * paddingOf(t.Element().Type)
	case ir.Struct:
		for _, field := range t.Fields() {
			bytes += paddingOf(field.Type)
		}
	default:
		bytes = int64(max(t.Width(), offsetBytes))
	}
	return min(bytes, mostPadding+1)
}

// exportNested returns a nested array's buffers after its validity, and its children.
func exportNested(field ir.Field, to arrow.DataType, c column.Column, rows int) ([]*memory.Buffer, []arrow.ArrayData, error) {
	t := field.Type
	// A struct or an array with no bytes is NULL, or is itself padding.
	values := make([]string, rows)
	var padding int64
	paddingOfOne := paddingOf(t)
	for row := range values {
		if !c.IsNull(row) {
			values[row] = c.StringAt(row)
		}
		if values[row] == "" && (t.Kind == ir.Struct || t.Kind == ir.Array) {
			padding += paddingOfOne
		}
	}
	if padding > mostPadding {
		return nil, nil, fmt.Errorf("column %q: Arrow would need more than %d MiB for the NULLs of the type %s in one batch", field.Name, mostPadding>>20, t)
	}
	var buffers []*memory.Buffer
	var children []arrow.ArrayData
	for i, inner := range format.NamedFields(t) {
		items := &column.Unnester{}
		items.Reset(inner.Type)
		switch t.Kind {
		case ir.Struct:
			unnestField(items, values, i, inner.Nullable)
		case ir.Array:
			unnestArrays(items, values, t.Length(), inner.Nullable)
		default:
			buffers = append(buffers, exportBuffer(unnestLists(items, values)))
		}
		unnested, err := items.Column()
		if err != nil {
			return nil, nil, fmt.Errorf("column %q: %w", field.Name, err)
		}
		inner.Name = field.Name // for errors
		child, err := exportColumn(inner, to.(arrow.NestedType).Fields()[i].Type, unnested, items.Len())
		if err != nil {
			return nil, nil, err
		}
		children = append(children, child)
	}
	return buffers, children, nil
}

// unnestField and unnestArrays pad with zeros where the schema allows no NULL.
func unnestField(items *column.Unnester, structs []string, index int, nullable bool) {
	for _, value := range structs {
		if value == "" {
			items.Add("", !nullable)
		} else {
			items.Add(nested.Varying.Item(value, index))
		}
	}
}

func unnestArrays(items *column.Unnester, arrays []string, length int, nullable bool) {
	for row, value := range arrays {
		items.AddElements(value)
		for items.Len() < (row+1)*length {
			items.Add("", !nullable)
		}
	}
}

func unnestLists(items *column.Unnester, lists []string) (offsets []int32) {
	offsets = make([]int32, len(lists)+1)
	for row, value := range lists {
		items.AddElements(value)
		offsets[row+1] = int32(items.Len())
	}
	return offsets
}
