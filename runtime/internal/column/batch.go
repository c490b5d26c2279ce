package column

import (
	"math/bits"

	"github.com/gqc-dev/gqc/ir"
)

// Batch is some rows, held a column at a time.
type Batch struct {
	Rows    int
	Columns []Column
}

// Column is values that may be NULL. The value in a NULL's place may be any that its layout allows.
type Column struct {
	Values   Values
	Validity Bitmap
}

// Slice returns a view of the rows in [from, to).
func (b *Batch) Slice(from, to int) *Batch {
	view := &Batch{Rows: to - from, Columns: make([]Column, len(b.Columns))}
	for i, c := range b.Columns {
		view.Columns[i] = c.Slice(from, to)
	}
	return view
}

// Bytes is the memory that the batch's rows take.
func (b *Batch) Bytes() (total int64) {
	for _, c := range b.Columns {
		total += c.Bytes(b.Rows)
	}
	return total
}

// TextBytes is the part of Bytes that is the contents of strings.
func (b *Batch) TextBytes() (total int64) {
	for _, c := range b.Columns {
		total += c.Values.textBytes()
	}
	return total
}

// Slice returns a view of the rows in [from, to).
func (c Column) Slice(from, to int) Column {
	return Column{c.Values.slice(from, to), c.Validity.From(from)}
}

// Bytes is the memory that a column of so many rows takes. A dictionary counts in full.
func (c Column) Bytes(rows int) int64 {
	total := c.Values.fixedBytes() + c.Values.textBytes()
	if c.Validity.Bits != nil {
		total += int64(rows+7) / 8
	}
	return total
}

// MayHaveNulls is false if no row is NULL.
func (c Column) MayHaveNulls() bool { return c.Validity.Bits != nil || c.isNullConstant() }

// IsNull reports whether a row is NULL.
func (c Column) IsNull(row int) bool { return !c.Validity.Has(row) || c.isNullConstant() }

func (c Column) isNullConstant() bool {
	constant, ok := c.Values.(*Constant)
	return ok && constant.Null
}

// CountNulls counts the NULLs of a column with so many rows.
func (c Column) CountNulls(rows int) int {
	if c.isNullConstant() {
		return rows
	}
	if c.Validity.Bits == nil {
		return 0
	}
	filled := 0
	for row := 0; row < rows; {
		place := c.Validity.Offset + row
		if place%8 == 0 && row+8 <= rows {
			filled += bits.OnesCount8(c.Validity.Bits[place/8])
			row += 8
			continue
		}
		filled += int(bit(c.Validity.Has(row)))
		row++
	}
	return rows - filled
}

// At returns a row's value in a machine type. It is for where speed does not matter.
func (c Column) At(row int, rep ir.Rep) ir.Const {
	value := c.Values.at(row)
	value.Rep = rep // integers of any width have the same bits
	return value
}

// CopyValidity sets valid[i] to whether the row first+i is not NULL.
func (c Column) CopyValidity(valid []bool, first int) {
	if c.Validity.Bits == nil {
		fill(valid, !c.isNullConstant())
		return
	}
	c.Validity.unpack(valid, first)
}

// GatherValidity sets valid[i] to whether the row first+rows[i] is not NULL.
func (c Column) GatherValidity(valid []bool, first int, rows []int32) {
	if c.Validity.Bits == nil {
		fill(valid[:len(rows)], !c.isNullConstant())
		return
	}
	for i, row := range rows {
		valid[i] = c.Validity.Has(first + int(row))
	}
}

func fill[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}
