package output

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// lineWriter writes a line for each row.
type lineWriter struct {
	out    *bufio.Writer
	fields []ir.Field
	header []byte
	// A line is before[0], a value, before[1], a value, and so on, then end.
	before    []string
	end, null string
	spell     func(line []byte, t ir.Type, c ir.Const) []byte
}

func (w *lineWriter) Write(columns []vec.Column, rows int) error {
	line := w.header
	w.header = nil
	for row := range rows {
		for i, column := range columns {
			if line = append(line, w.before[i]...); column.IsNull(row) {
				line = append(line, w.null...)
			} else {
				line = w.spell(line, w.fields[i].Type, column.Data.At(row))
			}
		}
		line = append(line, w.end...)
		if _, err := w.out.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	return w.out.Flush()
}

func (w *lineWriter) Close() error {
	_, _ = w.out.Write(w.header) // Flush returns its error
	return w.out.Flush()
}

func newCSV(out *bufio.Writer, fields []ir.Field) *lineWriter {
	w := &lineWriter{out: out, fields: fields, end: "\n", spell: appendCSV}
	for i, field := range fields {
		w.before = append(w.before, ","[:min(i, 1)])
		w.header = appendCSV(append(w.header, w.before[i]...), ir.Varchar.Type(), ir.StrConst(field.Name))
	}
	w.header = append(w.header, w.end...)
	return w
}

// appendCSV quotes the empty string, which encoding/csv would not tell from NULL.
func appendCSV(line []byte, t ir.Type, c ir.Const) []byte {
	if t.Kind != ir.Varchar || !needsQuotes(c.Str) {
		return t.AppendText(line, c)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(c.Str, `"`, `""`)...), '"')
}

func needsQuotes(s string) bool {
	for i := range len(s) {
		if c := s[i]; c <= ',' && (c == ',' || c == '"' || c == '#' || c == '\n' || c == '\r') {
			return true
		}
	}
	return s == ""
}

func newJSON(out *bufio.Writer, fields []ir.Field) *lineWriter {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	quote := func(s string) []byte {
		quoted.Reset()
		_ = encoder.Encode(s) // any string can be encoded
		return bytes.TrimSpace(quoted.Bytes())
	}
	w := &lineWriter{out: out, fields: fields, end: "}\n", null: "null"}
	w.spell = func(line []byte, t ir.Type, c ir.Const) []byte {
		if t.Kind == ir.Varchar || t.IsTemporal() || t.IsFloat() && !(math.Abs(c.Float()) <= math.MaxFloat64) {
			return append(line, quote(t.Text(c))...)
		}
		t.Precision++ // JSON needs a digit before the point
		return t.AppendText(line, c)
	}
	separator := "{"
	for _, field := range fields {
		w.before, separator = append(w.before, separator+string(quote(field.Name))+":"), ","
	}
	return w
}
