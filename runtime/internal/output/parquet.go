package output

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

const (
	// A row group is held in memory until it is whole.
	rowGroupBytes = 32 << 20
	convertedRows = 1024
)

type parquetWriter struct {
	out     *parquet.GenericWriter[any]
	fields  []ir.Field
	values  []parquet.Value
	pending int
}

// orderedGroup keeps the result's order of columns, which a parquet.Group would sort by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func newParquet(w io.Writer, fields []ir.Field) *parquetWriter {
	root := orderedGroup{Group: parquet.Group{}}
	fields = slices.Clone(fields)
	for i, field := range fields {
		if field.Type.Kind == ir.HugeInt { // Parquet has no such integer
			fields[i].Type = ir.DecimalType(ir.MaxPrecision, 0)
		}
		node := parquet.Encoded(parquetNode(fields[i].Type), &parquet.Plain)
		if field.Nullable {
			node = parquet.Optional(node)
		}
		root.Group[field.Name] = node
		root.fields = append(root.fields, parquet.Group{field.Name: node}.Fields()[0])
	}
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("result", root), parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1))
	return &parquetWriter{out: out, fields: fields}
}

func isSmallDecimal(t ir.Type) bool { return t.Kind == ir.Decimal && t.Precision <= 9 }

func parquetNode(t ir.Type) parquet.Node {
	switch {
	case t.Kind == ir.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case t.IsUnsigned():
		return parquet.Uint(t.Bits())
	case t.IsInteger():
		return parquet.Int(t.Bits())
	case t.Kind == ir.Float:
		return parquet.Leaf(parquet.FloatType)
	case t.Kind == ir.Double:
		return parquet.Leaf(parquet.DoubleType)
	case isSmallDecimal(t):
		return parquet.Decimal(t.Scale, t.Precision, parquet.Int32Type)
	case t.Kind == ir.Decimal && t.Rep() == ir.I64:
		return parquet.Decimal(t.Scale, t.Precision, parquet.Int64Type)
	case t.Kind == ir.Decimal:
		return parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(16))
	case t.Kind == ir.Date:
		return parquet.Date()
	case t.Kind == ir.Timestamp:
		return parquet.TimestampAdjusted(parquet.Microsecond, false)
	}
	return parquet.String()
}

func parquetValue(t ir.Type, c ir.Const) (parquet.Value, error) {
	switch {
	case t.Kind == ir.Boolean:
		return parquet.BooleanValue(c.Bool()), nil
	case t.Kind == ir.Float:
		return parquet.FloatValue(float32(c.Float())), nil
	case t.Kind == ir.Double:
		return parquet.DoubleValue(c.Float()), nil
	case t.Kind == ir.Varchar:
		return parquet.ByteArrayValue([]byte(c.Str)), nil
	case t.Kind == ir.Date || t.IsInteger() && t.Bits() <= 32 || isSmallDecimal(t):
		return parquet.Int32Value(int32(c.Int())), nil
	case t.Kind != ir.Decimal || t.Rep() == ir.I64:
		return parquet.Int64Value(c.Int()), nil
	case !t.Holds(c.Bits):
		return parquet.Value{}, fmt.Errorf("%s has more digits than Parquet's %s", c, t)
	}
	bytes := binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(c.Bits.Hi))
	return parquet.FixedLenByteArrayValue(binary.BigEndian.AppendUint64(bytes, c.Bits.Lo)), nil
}

func (w *parquetWriter) Write(columns []vec.Column, rows int) error {
	for from := 0; from < rows; from += convertedRows {
		for i, column := range columns {
			if err := w.writeColumn(i, column, from, min(from+convertedRows, rows)); err != nil {
				return fmt.Errorf("column %q: %w", w.fields[i].Name, err)
			}
		}
		if w.pending >= rowGroupBytes {
			w.pending = 0
			if err := w.out.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *parquetWriter) writeColumn(index int, column vec.Column, from, to int) error {
	field := w.fields[index]
	w.values = w.values[:0]
	for row := from; row < to; row++ {
		value, level := parquet.Value{}, 0
		if !column.IsNull(row) {
			c := column.Data.At(row)
			var err error
			if value, err = parquetValue(field.Type, c); err != nil {
				return err
			}
			level, w.pending = vec.Index(field.Nullable), w.pending+len(c.Str)
		}
		w.values, w.pending = append(w.values, value.Level(0, level, index)), w.pending+8
	}
	_, err := w.out.ColumnWriters()[index].WriteRowValues(w.values)
	return err
}

func (w *parquetWriter) Close() error { return w.out.Close() }
