package writer

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// valueSet is a chunk's values that are not NULL, in their Parquet type. Ranges of them are [from, to).
type valueSet interface {
	len() int
	// index gives each value a code in the dictionary, and is false if that would grow too large.
	index(d *dictionary) bool
	// pageEnd returns where a PLAIN page that starts at a value is full.
	pageEnd(from int) int
	appendPlain(dst []byte, from, to int) []byte
	// extremes returns the indices of the least and the greatest value in a range, or of a NaN.
	// d is nil unless the values have been indexed.
	extremes(from, to int, d *dictionary) (least, greatest int)
	compare(i, j int) int
	// bounds returns two values as statistics hold them, and is false if there are no true bounds.
	bounds(least, greatest int) (lower, upper []byte, ok bool)
}

// piece is one batch's part of a column.
type piece struct {
	column.Column
	rows int
}

// gather returns values that lie in the workspace, or in their only piece.
func (w *workspace) gather(t ir.Type, pieces []piece, rows int) (valueSet, error) {
	switch pieces[0].Values.(type) {
	case column.Array[bool]:
		return booleans(gatherArrays(view[bool](&w.values, rows), pieces)), nil
	case column.Array[int8]:
		return gatherWidened[int8](view[int32](&w.values, rows), pieces), nil
	case column.Array[int16]:
		return gatherWidened[int16](view[int32](&w.values, rows), pieces), nil
	case column.Array[uint8]:
		return gatherWidened[uint8](view[int32](&w.values, rows), pieces), nil
	case column.Array[uint16]:
		return gatherWidened[uint16](view[int32](&w.values, rows), pieces), nil
	case column.Array[int32]:
		return gatherNumbers[int32](w, pieces, rows), nil
	case column.Array[uint32]:
		return gatherNumbers[uint32](w, pieces, rows), nil
	case column.Array[int64]:
		return gatherNumbers[int64](w, pieces, rows), nil
	case column.Array[uint64]:
		return gatherNumbers[uint64](w, pieces, rows), nil
	case column.Array[float32]:
		return gatherNumbers[float32](w, pieces, rows), nil
	case column.Array[float64]:
		return gatherNumbers[float64](w, pieces, rows), nil
	case column.Array[int128.Int]:
		if t.Kind == ir.Interval {
			return w.gatherIntervals(pieces)
		}
		return w.gatherWide(t, pieces)
	case *column.Text, column.Array[string]:
		return w.gatherStrings(pieces)
	}
	panic(fmt.Sprintf("parquet: %T is no layout of a result", pieces[0].Values))
}

// view returns an empty slice with room for n values, in a buffer that serves each type in turn.
func view[T bool | number](buffer *[]uint64, n int) []T {
	var value T
	*buffer = slices.Grow((*buffer)[:0], n*int(unsafe.Sizeof(value))/wordBytes+1)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*buffer))), n)[:0]
}

func gatherNumbers[T number](w *workspace, pieces []piece, rows int) numbers[T] {
	if len(pieces) == 1 && !pieces[0].MayHaveNulls() {
		return numbers[T](pieces[0].Values.(column.Array[T]))
	}
	return gatherArrays(view[T](&w.values, rows), pieces)
}

func gatherArrays[T bool | number](dst []T, pieces []piece) []T {
	for _, p := range pieces {
		values := p.Values.(column.Array[T])
		if !p.MayHaveNulls() {
			dst = append(dst, values...)
			continue
		}
		for row, value := range values {
			if p.Validity.Has(row) {
				dst = append(dst, value)
			}
		}
	}
	return dst
}

func gatherWidened[From int8 | int16 | uint8 | uint16](dst []int32, pieces []piece) numbers[int32] {
	for _, p := range pieces {
		for row, value := range p.Values.(column.Array[From]) {
			if p.Validity.Has(row) {
				dst = append(dst, int32(value))
			}
		}
	}
	return dst
}

// booleans are too small to gain from a dictionary.
type booleans []bool

func (v booleans) len() int               { return len(v) }
func (v booleans) index(*dictionary) bool { return false }
func (v booleans) pageEnd(int) int        { return len(v) }

func (v booleans) appendPlain(dst []byte, from, to int) []byte {
	return column.AppendBits(dst, v[from:to])
}

func (v booleans) extremes(from, to int, _ *dictionary) (least, greatest int) {
	return from + max(slices.Index(v[from:to], false), 0), from + max(slices.Index(v[from:to], true), 0)
}

func (v booleans) compare(i, j int) int {
	return ir.Compare(ir.BoolConst(v[i]), ir.BoolConst(v[j]))
}

func (v booleans) bounds(least, greatest int) (lower, upper []byte, ok bool) {
	return v.appendPlain(nil, least, least+1), v.appendPlain(nil, greatest, greatest+1), true
}
