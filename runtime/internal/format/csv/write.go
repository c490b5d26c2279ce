// Package csv writes rows as CSV, as DuckDB does by default: a header, commas between values, and a line feed after each row.
//
// NULL is an empty field, and the empty string is "", which encoding/csv would not tell apart. Text that a
// spreadsheet may take for a formula is quoted too. Nothing is added to a value, and text need not be UTF-8.
package csv

import (
	"io"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// NewWriter is a format.NewWriter.
func NewWriter(pool *format.Pool, out io.Writer, fields []ir.Field, options format.WriteOptions) (format.Writer, error) {
	lines := format.Lines{RowBytes: 1 + format.SpelledBytes*int64(len(fields))}
	for i, field := range fields {
		lines.Header = appendText(append(lines.Header, separator(i)...), field.Name)
	}
	lines.Header = append(lines.Header, '\n')
	lines.Append = func(dst []byte, batch *column.Batch) ([]byte, error) {
		cells := make([]format.Cell, len(fields))
		for i, field := range fields {
			cells[i] = format.Cell{Before: separator(i), Spell: speller(field.Type, batch.Columns[i])}
		}
		return format.AppendLines(dst, batch, cells, "", "\n"), nil
	}
	return lines.NewWriter(pool, out, options.Compression), nil
}

func separator(before int) string {
	if before == 0 {
		return ""
	}
	return ","
}

func speller(t ir.Type, c column.Column) format.Speller {
	text, isText := c.Values.(*column.Text)
	if isText && format.IsText(t) {
		return func(dst []byte, row int) []byte { return appendText(dst, text.At(row)) }
	}
	spell := format.NewSpeller(t, c)
	if t.Rep() != ir.Str {
		return spell
	}
	var spelled []byte
	return func(dst []byte, row int) []byte {
		spelled = spell(spelled[:0], row)
		return appendText(dst, column.String(spelled))
	}
}

func appendText(dst []byte, text string) []byte {
	if !needsQuotes(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	dst = append(dst, strings.ReplaceAll(text, `"`, `""`)...)
	return append(dst, '"')
}

var (
	isSpecial     = [256]bool{',': true, '"': true, '#': true, '\n': true, '\r': true}
	startsFormula = [256]bool{'=': true, '+': true, '-': true, '@': true}
)

func needsQuotes(text string) bool {
	for i := range len(text) {
		if isSpecial[text[i]] {
			return true
		}
	}
	return text == "" || startsFormula[text[0]]
}
