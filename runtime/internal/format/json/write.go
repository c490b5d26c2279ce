package json

import (
	"bytes"
	"encoding/json"
	"io"
	"math"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// NewWriter is a format.NewWriter.
func NewWriter(pool *format.Pool, out io.Writer, fields []ir.Field, options format.WriteOptions) (format.Writer, error) {
	fields = format.UniqueNames(fields)
	zone := column.String(options.Zone)
	lines := format.Lines{RowBytes: 2}
	keys := make([]string, len(fields))
	before := "{"
	for i, field := range fields {
		keys[i] = before + string(appendEscaped(nil, field.Name)) + ":"
		lines.RowBytes += int64(len(keys[i])) + format.SpelledBytes
		before = ","
	}
	lines.Append = func(dst []byte, batch *column.Batch) ([]byte, error) {
		cells := make([]format.Cell, len(fields))
		var nestedColumns []*nestedColumn
		for i, field := range fields {
			if err := format.CheckUTF8(field, batch.Columns[i], batch.Rows); err != nil {
				return nil, err
			}
			cells[i].Before = keys[i]
			if !field.Type.IsNested() {
				cells[i].Spell = speller(field.Type, batch.Columns[i], zone)
				continue
			}
			n := &nestedColumn{field: field, zone: zone}
			cells[i].Spell = n.speller(batch.Columns[i])
			nestedColumns = append(nestedColumns, n)
		}
		dst = format.AppendLines(dst, batch, cells, "null", "}\n")
		for _, n := range nestedColumns {
			if n.err != nil {
				return nil, n.err
			}
		}
		return dst, nil
	}
	return lines.NewWriter(pool, out, options.Compression), nil
}

func speller(t ir.Type, c column.Column, zone string) format.Speller {
	if t.Kind == ir.Decimal {
		t.Precision = max(t.Precision, t.Scale+1) // JSON needs a digit before the point
	}
	bare := format.NewSpeller(t, c, zone)
	var spelled []byte
	quoted := func(dst []byte, row int) []byte {
		spelled = bare(spelled[:0], row)
		return appendString(dst, column.String(spelled))
	}
	switch {
	case t.IsExact() || t.Kind == ir.Boolean:
		return bare
	case t.IsFloat():
		return func(dst []byte, row int) []byte {
			if math.Abs(c.At(row, ir.F64).Float()) <= math.MaxFloat64 {
				return bare(dst, row)
			}
			return quoted(dst, row)
		}
	case t.Kind == ir.JSON:
		return func(dst []byte, row int) []byte {
			spelled = bare(spelled[:0], row)
			out := bytes.NewBuffer(dst)
			if json.Compact(out, spelled) != nil {
				return quoted(dst, row)
			}
			return out.Bytes()
		}
	}
	return quoted
}

// appendString leaves to the library the text that it may escape. 0xE2 starts the separators of lines and paragraphs.
func appendString(dst []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' || c == 0xE2 {
			return appendEscaped(dst, text)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}

func appendEscaped(dst []byte, text string) []byte {
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
