// Package texttable writes rows as a table for people to read: a header, a rule, aligned columns and a count.
//
// The first rows decide the columns' widths, so they wait until there are enough. The rest stream, and a longer
// value among them pushes its line out. Characters that a terminal would act on are escaped.
package texttable

import (
	"fmt"
	"io"

	"github.com/gqc-dev/gqc/internal/base/grid"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// measuredRows decide the columns' widths.
const measuredRows = 1000

type writer struct {
	pool   *format.Pool
	out    io.Writer
	fields []ir.Field
	zone   string
	rows   int64
	first  *format.Gatherer
	lines  format.Writer // nil until the widths are known
}

// NewWriter is a format.NewWriter.
func NewWriter(pool *format.Pool, out io.Writer, fields []ir.Field, options format.WriteOptions) (format.Writer, error) {
	w := &writer{pool: pool, out: out, fields: fields, zone: column.String(options.Zone)}
	w.first = pool.NewGatherer(format.BundleLimit{Rows: measuredRows, Bytes: pool.Share(16, 64<<20)}, w.writeBundle)
	return w, nil
}

func (w *writer) Write(batch *column.Batch) error {
	w.rows += int64(batch.Rows)
	if w.lines != nil {
		return w.lines.Write(batch)
	}
	err := w.first.Write(batch)
	if err != nil || w.lines == nil {
		return err
	}
	return w.first.Flush()
}

func (w *writer) writeBundle(bundle format.Bundle) error {
	if w.lines == nil {
		w.start(bundle.Batches)
	}
	return w.lines.Write(column.Concat(bundle.Batches))
}

func (w *writer) start(measured []*column.Batch) {
	layout := make([]grid.Column, len(w.fields))
	names := make([]string, len(w.fields))
	for i, field := range w.fields {
		layout[i].Right = field.Type.IsNumeric()
		names[i] = grid.Printable(field.Name)
	}
	grid.Widen(layout, names)
	for _, batch := range measured {
		for row := range batch.Rows {
			grid.Widen(layout, w.cells(batch, row))
		}
	}
	header := grid.Line(layout, names) + grid.Line(layout, grid.Rule(layout))
	lines := format.Lines{Header: []byte(header), RowBytes: int64(len(header))}
	lines.Append = func(dst []byte, batch *column.Batch) ([]byte, error) {
		for row := range batch.Rows {
			dst = append(dst, grid.Line(layout, w.cells(batch, row))...)
		}
		return dst, nil
	}
	w.lines = lines.NewWriter(w.pool, w.out, format.Uncompressed)
}

func (w *writer) cells(batch *column.Batch, row int) []string {
	cells := make([]string, len(w.fields))
	for i, c := range batch.Columns {
		t := w.fields[i].Type
		cells[i] = "NULL"
		if !c.IsNull(row) {
			cells[i] = grid.Printable(string(t.AppendTextIn(nil, c.At(row, t.Rep()), w.zone)))
		}
	}
	return cells
}

func (w *writer) Close() error {
	if err := w.first.Flush(); err != nil {
		return err
	}
	if w.lines == nil {
		w.start(nil)
	}
	if err := w.lines.Close(); err != nil {
		return err
	}
	noun := "rows"
	if w.rows == 1 {
		noun = "row"
	}
	_, err := fmt.Fprintf(w.out, "(%d %s)\n", w.rows, noun)
	return err
}
