package csv

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// NewWriter is a format.NewWriter.
func NewWriter(pool *format.Pool, out io.Writer, fields []ir.Field, options format.WriteOptions) (format.Writer, error) {
	p, err := punctuationOf(cmp.Or(options.Delimiter, ","))
	if err != nil {
		return nil, err
	}
	lines := format.Lines{RowBytes: 1 + (format.SpelledBytes+int64(len(p.delimiter))-1)*int64(len(fields))}
	if !options.OmitHeader {
		for i, field := range fields {
			lines.Header = p.appendText(append(lines.Header, p.before(i)...), field.Name)
		}
		lines.Header = append(lines.Header, '\n')
	}
	lines.Append = func(dst []byte, batch *column.Batch) ([]byte, error) {
		cells := make([]format.Cell, len(fields))
		for i, field := range fields {
			cells[i] = format.Cell{Before: p.before(i), Spell: p.speller(field.Type, batch.Columns[i], column.String(options.Zone))}
		}
		return format.AppendLines(dst, batch, cells, "", "\n"), nil
	}
	return lines.NewWriter(pool, out, options.Compression), nil
}

// punctuation is a delimiter, and what must be quoted because of it.
type punctuation struct {
	delimiter  string
	needsQuote [256]bool
}

func punctuationOf(delimiter string) (*punctuation, error) {
	if strings.ContainsAny(delimiter, "\"\r\n") {
		return nil, fmt.Errorf("the delimiter of CSV cannot hold a quote or a line break, and %q does", delimiter)
	}
	p := &punctuation{delimiter: delimiter}
	for _, b := range []byte(delimiter + "\"#\r\n") {
		p.needsQuote[b] = true
	}
	return p, nil
}

func (p *punctuation) before(column int) string {
	if column == 0 {
		return ""
	}
	return p.delimiter
}

func (p *punctuation) speller(t ir.Type, c column.Column, zone string) format.Speller {
	text, isText := c.Values.(*column.Text)
	if isText && format.IsText(t) {
		return func(dst []byte, row int) []byte { return p.appendText(dst, text.At(row)) }
	}
	spell := format.NewSpeller(t, c, zone)
	quote := p.appendText
	if t.Rep() != ir.Str {
		if strings.Trim(p.delimiter, ",;|\t") == "" { // which no number or time has
			return spell
		}
		quote = p.appendPlain
	}
	var spelled []byte
	return func(dst []byte, row int) []byte {
		spelled = spell(spelled[:0], row)
		return quote(dst, column.String(spelled))
	}
}

var startsFormula = [256]bool{'=': true, '+': true, '-': true, '@': true}

func (p *punctuation) appendText(dst []byte, text string) []byte {
	if text == "" || startsFormula[text[0]] {
		return appendQuoted(dst, text)
	}
	return p.appendPlain(dst, text)
}

func (p *punctuation) appendPlain(dst []byte, text string) []byte {
	for i := range len(text) {
		if p.needsQuote[text[i]] {
			return appendQuoted(dst, text)
		}
	}
	return append(dst, text...)
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	dst = append(dst, strings.ReplaceAll(text, `"`, `""`)...)
	return append(dst, '"')
}
