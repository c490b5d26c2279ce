package format

import (
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Speller appends the value that one column has in a row, where it is not NULL.
type Speller func(dst []byte, row int) []byte

// IsText reports whether the bytes of a value of t are its spelling.
func IsText(t ir.Type) bool { return t.Kind == ir.Varchar || t.Kind == ir.JSON }

// NewSpeller spells as t.AppendTextIn does, and the commonest types faster.
func NewSpeller(t ir.Type, c column.Column, zone string) Speller {
	var quick Speller
	switch values := c.Values.(type) {
	case *column.Text:
		if IsText(t) {
			quick = func(dst []byte, row int) []byte { return append(dst, values.At(row)...) }
		}
	case column.Array[int32]:
		quick = integerSpeller(t, values)
	case column.Array[int64]:
		quick = integerSpeller(t, values)
	}
	if quick != nil {
		return quick
	}
	rep := t.Rep()
	return func(dst []byte, row int) []byte { return t.AppendTextIn(dst, c.At(row, rep), zone) }
}

// integerSpeller returns nil for a type that has no quick way.
func integerSpeller[T int32 | int64](t ir.Type, values column.Array[T]) Speller {
	switch {
	case t.IsExact() && t.Scale == 0:
		return func(dst []byte, row int) []byte { return strconv.AppendInt(dst, int64(values[row]), 10) }
	case t.Kind == ir.Decimal && t.Scale < t.Precision:
		scale := t.Scale
		return func(dst []byte, row int) []byte { return appendDecimal(dst, int64(values[row]), scale) }
	case t.Kind == ir.Date:
		return func(dst []byte, row int) []byte { return appendDate(dst, int64(values[row])) }
	}
	return nil
}

func appendDecimal(dst []byte, unscaled int64, scale int) []byte {
	size := uint64(unscaled)
	if unscaled < 0 {
		dst, size = append(dst, '-'), -size
	}
	var digits [24]byte
	start := len(digits)
	for range scale {
		start--
		digits[start] = '0' + byte(size%10)
		size /= 10
	}
	return append(append(strconv.AppendUint(dst, size, 10), '.'), digits[start:]...)
}

// The days of the years that have four digits.
var firstPlainDay, lastPlainDay = calendar.Days(1, 1, 1), calendar.Days(9999, 12, 31)

func appendDate(dst []byte, days int64) []byte {
	if days < firstPlainDay || days > lastPlainDay {
		return ir.Date.Type().AppendText(dst, ir.IntConst(days))
	}
	year, month, day := calendar.Civil(days)
	digit := func(n int64) byte { return '0' + byte(uint32(n)%10) }
	return append(dst, digit(year/1000), digit(year/100), digit(year/10), digit(year), '-', digit(month/10), digit(month), '-', digit(day/10), digit(day))
}

// Cell is one column's place in each line.
type Cell struct {
	Before string
	Spell  Speller
}

// AppendLines appends for each row its cells and then end.
func AppendLines(dst []byte, batch *column.Batch, cells []Cell, null, end string) []byte {
	for row := range batch.Rows {
		for i := range cells {
			cell := &cells[i]
			if len(cell.Before) == 1 { // which saves a call
				dst = append(dst, cell.Before[0])
			} else {
				dst = append(dst, cell.Before...)
			}
			if batch.Columns[i].Validity.Has(row) {
				dst = cell.Spell(dst, row)
			} else {
				dst = append(dst, null...)
			}
		}
		dst = append(dst, end...)
	}
	return dst
}
