package arrow

import (
	"cmp"
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// arraySource is an array within a nested column, of a program's or of a file's.
type arraySource interface {
	// slice returns so many of its rows, given its own SQL type. A nested array comes without its children.
	slice(first, count int, t ir.Type) (rawArray, error)
	// child returns a struct's field or a list's elements, and the child's row that the array's first stands at,
	// unless the array has offsets.
	child(index int) (child arraySource, offset int, err error)
	// fault turns what is wrong with an array into an error of the source's.
	fault(err error) error
}

var errBadListOffsets = errors.New("the offsets of its lists are out of order")

// importMatch makes a column of so many rows of a nested one. It reads only the arrays that the match needs.
// reserve, which may be nil, is told of the memory that this takes.
func importMatch(source arraySource, m *format.Match, first, count int, reserve func(int64) error) (c column.Column, err error) {
	n := &column.Nester{Reserve: reserve}
	// structs has the NULLs of those that a path leads through.
	var structs []column.Column
	for _, index := range m.Route {
		raw, err := source.slice(first, count, ir.Type{})
		if err != nil {
			return c, err
		}
		validity, err := raw.validity()
		if err != nil {
			return c, source.fault(err)
		}
		if validity.Bits != nil {
			structs = append(structs, column.Column{Validity: validity})
		}
		var offset int
		source, offset, err = source.child(index)
		if err != nil {
			return c, err
		}
		first += offset
	}
	parts := m.NewParts()
	if m.Type.IsNested() {
		n.Fail(fill(n, &parts, source, m, first, count))
		clearNulls(parts.Valid, structs)
		return n.Pack(&parts, count)
	}
	c, err = importLeaf(source, m, first, count)
	if err != nil || len(structs) == 0 || c.CountNulls(count) == count {
		return c, err
	}
	if fillValid(n, &parts, c, count) {
		clearNulls(parts.Valid, structs)
		c.Validity = column.BitmapOf(parts.Valid)
	}
	return c, n.Err()
}

func clearNulls(valid []bool, structs []column.Column) {
	for _, outer := range structs {
		for row := range valid {
			valid[row] = valid[row] && outer.Validity.Has(row)
		}
	}
}

func importLeaf(source arraySource, m *format.Match, first, count int) (column.Column, error) {
	raw, err := source.slice(first, count, m.Stored.Type)
	if err != nil {
		return column.Column{}, err
	}
	values, err := raw.importAs(m.Stored.Type)
	switch {
	case err != nil:
		return values, source.fault(err)
	case m.Conversion != nil:
		return m.Conversion.Column(values, count)
	}
	return values, nil
}

// fillValid is false if the nester has failed.
func fillValid(n *column.Nester, parts *column.Parts, c column.Column, count int) bool {
	if !column.Grow(n, &parts.Valid, count) {
		return false
	}
	parts.Valid = parts.Valid[:count]
	c.CopyValidity(parts.Valid, 0)
	return true
}

// fill gives some parts a slot for each of so many rows of an array.
func fill(n *column.Nester, parts *column.Parts, source arraySource, m *format.Match, first, count int) error {
	if parts.Absent || count == 0 {
		return nil
	}
	if !m.Type.IsNested() {
		values, err := importLeaf(source, m, first, count)
		if err == nil && fillValid(n, parts, values, count) {
			n.Append(parts, values.Values, parts.Valid)
		}
		return cmp.Or(err, n.Err())
	}
	raw, err := source.slice(first, count, m.Stored.Type)
	if err != nil {
		return err
	}
	validity, err := raw.validity()
	if err != nil || !fillValid(n, parts, column.Column{Validity: validity}, count) {
		return cmp.Or(n.Err(), source.fault(err))
	}
	if m.Type.HasElements() {
		return fillElements(n, parts, source, m, &raw, first)
	}
	for i := range m.Items {
		if m.Items[i].Stored == nil {
			continue
		}
		field, offset, err := source.child(m.Items[i].Stored.Index)
		if err == nil {
			err = fill(n, &parts.Items[i], field, &m.Items[i], offset+first, count)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fillElements takes the lists that start at the row first of their source.
func fillElements(n *column.Nester, parts *column.Parts, source arraySource, m *format.Match, lists *rawArray, first int) error {
	child, offset, err := source.child(0)
	if err != nil || !column.Grow(n, &parts.Offsets, lists.rows+1) {
		return cmp.Or(err, n.Err())
	}
	offsets := parts.Offsets[:lists.rows+1]
	switch {
	case m.Stored.Type.Kind == ir.Array:
		for i := range offsets {
			offsets[i] = (offset + first + i) * m.Stored.Type.Length()
		}
	case lists.dataType.ID() == arrow.LARGE_LIST:
		err = copyOffsets[int64](offsets, lists)
	default:
		err = copyOffsets[int32](offsets, lists)
	}
	if err != nil {
		return source.fault(err)
	}
	start := offsets[0]
	for i := range offsets {
		offsets[i] -= start
	}
	parts.Offsets = offsets
	return fill(n, &parts.Items[0], child, &m.Items[0], start, offsets[lists.rows])
}

func copyOffsets[T int32 | int64](offsets []int, lists *rawArray) error {
	stored, err := elements[T](lists, len(offsets))
	if err != nil {
		return err
	}
	if stored[0] < 0 || !slices.IsSorted(stored) || int64(stored[lists.rows]) > mostRows {
		return errBadListOffsets
	}
	for i, offset := range stored {
		offsets[i] = int(offset)
	}
	return nil
}

// programArray is an arraySource in a program's batch.
type programArray struct {
	importer *importer
	data     arrow.ArrayData
}

func (a programArray) slice(first, count int, t ir.Type) (rawArray, error) {
	if a.data.Offset() < 0 || first > a.data.Len()-count {
		return rawArray{}, errShortBuffer
	}
	raw, err := a.importer.rawOf(a.data, t)
	raw.offset += first
	raw.rows = count
	return raw, err
}

func (a programArray) child(index int) (arraySource, int, error) {
	if index >= len(a.data.Children()) {
		return nil, 0, errors.New("an array lacks the children that its type has")
	}
	return programArray{a.importer, a.data.Children()[index]}, a.data.Offset(), nil
}

func (programArray) fault(err error) error { return err }
