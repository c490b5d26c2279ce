package arrow

import (
	"fmt"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// recordBatchLimit is the most that a record batch of a result has.
var recordBatchLimit = format.BundleLimit{Rows: 1 << 16, Bytes: 16 << 20}

// IsWorthARecordBatch reports whether a batch is too large to gain from being copied into one with others.
func IsWorthARecordBatch(batch *column.Batch) bool {
	return batch.Rows >= recordBatchLimit.Rows/8 || batch.Bytes() >= recordBatchLimit.Bytes/8
}

// Exporter makes record batches of a result's batches. Goroutines may share it.
type Exporter struct {
	fields []ir.Field
	schema *arrow.Schema
	// Limit is where a record batch must end.
	Limit format.BundleLimit
}

// NewExporter returns an exporter of batches with the fields.
func NewExporter(fields []ir.Field) *Exporter {
	e := &Exporter{fields, SchemaOf(fields), recordBatchLimit}
	for _, field := range fields {
		e.Limit.Rows = min(e.Limit.Rows, int(max(e.Limit.Bytes/max(paddingOf(field.Type), 1), 1)))
	}
	return e
}

// Export returns a record batch that shares the batch's memory wherever their layouts agree.
func (e *Exporter) Export(batch *column.Batch) (arrow.RecordBatch, error) {
	arrays := make([]arrow.Array, len(e.fields))
	for i, field := range e.fields {
		data, err := exportColumn(field, e.schema.Field(i).Type, batch.Columns[i], batch.Rows)
		if err != nil {
			return nil, err
		}
		arrays[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(e.schema, arrays, int64(batch.Rows)), nil
}

func exportColumn(field ir.Field, to arrow.DataType, c column.Column, rows int) (arrow.ArrayData, error) {
	validity, nulls := exportValidity(c, rows)
	buffers := []*memory.Buffer{validity}
	if field.Type.IsNested() {
		offsets, children, err := exportNested(field, to, c, rows)
		if err != nil {
			return nil, err
		}
		return array.NewData(to, rows, append(buffers, offsets...), children, nulls, 0), nil
	}
	if err := format.CheckUTF8(field, c, rows); err != nil {
		return nil, err
	}
	values, err := exportValues(field.Type, to, c, rows)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", field.Name, err)
	}
	return array.NewData(to, rows, append(buffers, values...), nil, nulls, 0), nil
}

// exportValidity copies only a bitmap that starts within a byte.
func exportValidity(c column.Column, rows int) (_ *memory.Buffer, nulls int) {
	if !c.MayHaveNulls() {
		return nil, 0
	}
	validity := c.Validity.From(0)
	bits := validity.Bits
	if validity.Offset > 0 {
		valid := make([]bool, rows)
		c.CopyValidity(valid, 0)
		bits = column.AppendBits(nil, valid)
	}
	return memory.NewBufferBytes(bits[:(rows+7)/8]), rows - bitutil.CountSetBits(bits, 0, rows)
}

// exportBuffer views values as a buffer.
func exportBuffer[T any](values []T) *memory.Buffer {
	var value T
	return memory.NewBufferBytes(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value))))
}

func exportValues(t ir.Type, to arrow.DataType, c column.Column, rows int) ([]*memory.Buffer, error) {
	if t.Rep() == ir.Str {
		text, isText := c.Values.(*column.Text)
		if !isText {
			return exportLongStrings(c, rows)
		}
		return []*memory.Buffer{exportBuffer(text.Offsets), exportBuffer(text.Data)}, nil
	}
	values, err := exportFixed(t, to, c, rows)
	return []*memory.Buffer{values}, err
}

// exportLongStrings is for a slice of strings that were too many for a Text.
func exportLongStrings(c column.Column, rows int) ([]*memory.Buffer, error) {
	packed, _ := column.Narrow(ir.Blob.Type(), c.Values) // only integers can fail
	text, isText := packed.(*column.Text)
	if !isText {
		return nil, fmt.Errorf("a value of %d bytes is too long for Arrow", len(c.At(rows-1, ir.Str).Str))
	}
	return []*memory.Buffer{exportBuffer(text.Offsets), exportBuffer(text.Data)}, nil
}

func exportFixed(t ir.Type, to arrow.DataType, c column.Column, rows int) (*memory.Buffer, error) {
	switch {
	case t.Kind == ir.Interval:
		return exportIntervals(to, c, rows)
	case t.Kind == ir.UUID:
		ids := make([][16]byte, rows)
		for row, id := range c.Values.(column.Array[int128.Int]) {
			ids[row] = ir.WideConst(ir.I128, id).UUID()
		}
		return exportBuffer(ids), nil
	case t.Kind == ir.Decimal && t.Rep() == ir.I64:
		wide := make([]int128.Int, rows)
		column.Copy(wide, c.Values, 0)
		return exportBuffer(wide), nil
	}
	return exportArray(c.Values), checkExportedRange(t, to, c)
}

func exportArray(values column.Values) *memory.Buffer {
	switch values := values.(type) {
	case column.Array[bool]:
		return exportBuffer(column.AppendBits(nil, values))
	case column.Array[int8]:
		return exportBuffer(values)
	case column.Array[int16]:
		return exportBuffer(values)
	case column.Array[int32]:
		return exportBuffer(values)
	case column.Array[int64]:
		return exportBuffer(values)
	case column.Array[uint8]:
		return exportBuffer(values)
	case column.Array[uint16]:
		return exportBuffer(values)
	case column.Array[uint32]:
		return exportBuffer(values)
	case column.Array[uint64]:
		return exportBuffer(values)
	case column.Array[float32]:
		return exportBuffer(values)
	case column.Array[float64]:
		return exportBuffer(values)
	}
	return exportBuffer(values.(column.Array[int128.Int]))
}

// checkExportedRange refuses the values that SQL's type has and Arrow's has not.
func checkExportedRange(t ir.Type, to arrow.DataType, c column.Column) error {
	switch {
	case t.IsTime():
		day := t.TicksPerDay()
		for row, ticks := range c.Values.(column.Array[int64]) {
			if ticks >= day && !c.IsNull(row) {
				return fmt.Errorf("%s is past the end of Arrow's %s; cast the column to VARCHAR, or use an earlier time", t.Text(ir.IntConst(ticks)), to)
			}
		}
	case t.Kind == ir.HugeInt:
		least, greatest := t.AsDecimal().Range()
		for row, value := range c.Values.(column.Array[int128.Int]) {
			if (value.Less(least) || greatest.Less(value)) && !c.IsNull(row) {
				return fmt.Errorf("%s has more digits than Arrow's %s", c.At(row, ir.I128), to)
			}
		}
	}
	return nil
}

func exportIntervals(to arrow.DataType, c column.Column, rows int) (*memory.Buffer, error) {
	intervals := make([]arrow.MonthDayNanoInterval, rows)
	for row, packed := range c.Values.(column.Array[int128.Int]) {
		if c.IsNull(row) {
			continue
		}
		value := ir.WideConst(ir.I128, packed)
		months, days, micros := value.Interval()
		if micros*1000/1000 != micros {
			return nil, fmt.Errorf("%s has more hours than Arrow's %s", ir.Interval.Type().Text(value), to)
		}
		intervals[row] = arrow.MonthDayNanoInterval{Months: months, Days: days, Nanoseconds: micros * 1000}
	}
	return exportBuffer(intervals), nil
}
