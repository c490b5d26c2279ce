package table

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// A few columns of a table with a log are not stored in a form that a format can give, such as a struct with a
// field that has a default. The host decodes those, and adapts them a value at a time. A scan has one kind of reader,
// so all the table's files then have an adaptedLayout.

// adaptedDecoder is a column that needs that.
type adaptedDecoder struct {
	stored format.Decoder
	snapshot.Column
}

// Chunk implements format.Decoder.
func (d *adaptedDecoder) Chunk(chunks format.Chunks, split int) format.Chunk {
	chunk := d.stored.Chunk(chunks, split)
	chunk.Stats = format.Stats{AnyNull: chunk.Stats.AnyNull, AnyFilled: chunk.Stats.AnyFilled}
	return chunk
}

// Ranges implements format.Scattered.
func (d *adaptedDecoder) Ranges(chunks format.Chunks, split int) []store.Range {
	c := format.Column{Decoder: d.stored, Chunks: chunks}
	return c.Ranges(split)
}

type adaptedLayout struct{ format.Layout }

func (f *File) isAdapted() bool {
	_, ok := f.header.Layout.(adaptedLayout)
	return ok
}

// asStored returns a projection as the file's own format reads it.
func asStored(p *format.Projection) *format.Projection {
	header := *p.Header
	header.Layout = header.Layout.(adaptedLayout).Layout
	stored := *p
	stored.Header, stored.Columns = &header, slices.Clone(p.Columns)
	for i, c := range stored.Columns {
		if d, ok := c.Decoder.(*adaptedDecoder); ok {
			stored.Columns[i].Decoder = d.stored
		}
	}
	return &stored
}

// Cut implements format.Layout.
func (l adaptedLayout) Cut(ctx context.Context, s format.Split, bytes int64) ([]format.Part, error) {
	parts, err := l.Layout.Cut(ctx, format.Split{File: asStored(s.File), Index: s.Index}, bytes)
	for i := range parts {
		parts[i].Span.Split = s
	}
	return parts, err
}

// NewReader implements format.Layout.
func (adaptedLayout) NewReader(options format.ReadOptions) format.Reader {
	const mostRows = 8 << 10 // so that adapted values are few enough to go uncounted
	options.BatchRows, options.Lazy = min(options.BatchRows, mostRows), false
	return adaptingReader{options}
}

type adaptingReader struct{ options format.ReadOptions }

func (adaptingReader) Close() {}

func (r adaptingReader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	options := r.options
	options.Fields = slices.Clone(options.Fields)
	adapted := map[int]*adaptedDecoder{}
	for i, c := range span.File.Columns {
		if d, ok := c.Decoder.(*adaptedDecoder); ok {
			adapted[i], options.Fields[i] = d, d.Stored
		}
	}
	storedSpan := *span
	storedSpan.File = asStored(span.File)
	reader := storedSpan.File.Header.Layout.NewReader(options)
	defer reader.Close()
	return reader.Read(ctx, &storedSpan, func(stored *column.Batch) (err error) {
		batch := &column.Batch{Rows: stored.Rows, Columns: slices.Clone(stored.Columns)}
		for i, d := range adapted {
			t := r.options.Fields[i].Type
			batch.Columns[i], err = column.Collect(t, batch.Rows, func(row int) (ir.Datum, error) { return d.At(stored.Columns[i], row) })
			if err != nil {
				return span.Wrap(i, err)
			}
		}
		return visit(batch)
	})
}
