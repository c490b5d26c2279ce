package output

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// measuredRows decide the columns' widths; the rest stream.
const measuredRows = 1000

type tableWriter struct {
	out     *bufio.Writer
	fields  []ir.Field
	widths  []int // nil until the header is written
	waiting [][]string
	rows    int64
}

func (w *tableWriter) Write(columns []vec.Column, rows int) error {
	for row := range rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			if cells[i] = "NULL"; !column.IsNull(row) {
				cells[i] = printable(w.fields[i].Type.Text(column.Data.At(row)))
			}
		}
		w.waiting, w.rows = append(w.waiting, cells), w.rows+1
		if len(w.waiting) == measuredRows {
			w.print()
		}
	}
	return w.out.Flush()
}

// printable keeps a value on its line, and control codes away from the terminal.
func printable(s string) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return strconv.Quote(s)
	}
	return s
}

func (w *tableWriter) print() {
	if w.widths == nil {
		var names, rules []string
		for i, field := range w.fields {
			names = append(names, printable(field.Name))
			width := utf8.RuneCountInString(names[i])
			for _, cells := range w.waiting {
				width = max(width, utf8.RuneCountInString(cells[i]))
			}
			w.widths, rules = append(w.widths, width), append(rules, strings.Repeat("-", width))
		}
		w.waiting = append([][]string{names, rules}, w.waiting...)
	}
	for _, cells := range w.waiting {
		for i, cell := range cells {
			padding := strings.Repeat(" ", max(w.widths[i]-utf8.RuneCountInString(cell), 0))
			if w.fields[i].Type.IsNumeric() {
				cells[i] = padding + cell
			} else if i < len(cells)-1 {
				cells[i] = cell + padding
			}
		}
		_, _ = w.out.WriteString(strings.Join(cells, "  ") + "\n") // Flush returns the error
	}
	w.waiting = w.waiting[:0]
}

func (w *tableWriter) Close() error {
	w.print()
	noun := "rows"
	if w.rows == 1 {
		noun = "row"
	}
	_, _ = fmt.Fprintf(w.out, "(%d %s)\n", w.rows, noun)
	return w.out.Flush()
}
