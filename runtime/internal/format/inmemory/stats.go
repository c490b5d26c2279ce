package inmemory

import (
	"cmp"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// statsOf finds what a Parquet writer would have put in the footer.
func statsOf(c column.Column, rows int, t ir.Type) format.Stats {
	nulls := c.CountNulls(rows)
	stats := format.Stats{AnyNull: nulls > 0, AnyFilled: nulls < rows, Nulls: int64(nulls)}
	if !stats.AnyFilled || t.IsNested() { // whose bytes are not in the order of its values
		return stats
	}
	rep := t.Rep()
	var bounds column.Column
	switch rep {
	case ir.Bool:
		bounds.Values = boundsOf(c, rows, func(a, b bool) bool { return b && !a })
	case ir.I64:
		bounds.Values = boundsOf(c, rows, cmp.Less[int64])
	case ir.I128:
		bounds.Values = boundsOf(c, rows, int128.Int.Less)
	case ir.F64:
		bounds.Values = boundsOf(c, rows, cmp.Less[float64])
	default:
		bounds.Values = boundsOf(c, rows, cmp.Less[string])
	}
	stats.Min = bounds.At(0, rep)
	stats.Max = bounds.At(1, rep)
	// To cmp.Less, NaN is the least float.
	stats.Bounded = rep != ir.F64 || !math.IsNaN(stats.Min.Float())
	return stats
}

// boundsOf returns the least and the greatest of the values that are not NULL.
func boundsOf[T column.Machine](c column.Column, rows int, less func(a, b T) bool) column.Array[T] {
	var least, greatest T
	found := false
	buffer := make([]T, min(rows, 1024))
	for first := 0; first < rows; first += len(buffer) {
		values := buffer[:min(len(buffer), rows-first)]
		column.Copy(values, c.Values, first)
		for i, value := range values {
			switch {
			case !c.Validity.Has(first + i):
			case !found:
				least, greatest = value, value
				found = true
			case less(value, least):
				least = value
			case less(greatest, value):
				greatest = value
			}
		}
	}
	return column.Array[T]{least, greatest}
}
