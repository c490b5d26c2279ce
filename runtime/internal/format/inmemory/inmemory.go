package inmemory

import (
	"context"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// SplitRows is the most rows that a split should have, so that every core gets some.
const SplitRows = 1 << 17

// Column is one column of a table.
type Column struct {
	format.StoredColumn
	OnlyNulls bool
	// Load returns the values of each split, as a field. They must never change. It is given the column as
	// the table names it, and the field's name may be a path into that. It is nil if nothing of the column can be read.
	Load func(stored *format.StoredColumn, as ir.Field) ([]column.Column, error)
}

// Describe makes a table whose splits have so many rows.
func Describe(columns []Column, splitRows []int64) format.Header {
	stored := make([]format.StoredColumn, len(columns))
	for i, c := range columns {
		stored[i] = c.StoredColumn
	}
	l := &layout{schema: format.NewSchema(stored), columns: columns, splitRows: splitRows}
	header := format.Header{Schema: l.schema, Layout: l, SplitRows: splitRows}
	for _, rows := range splitRows {
		header.Rows += rows
	}
	for i, c := range columns {
		if c.OnlyNulls && header.Rows > 0 {
			header.MarkOnlyNulls(i)
		}
	}
	return header
}

type layout struct {
	schema    *format.Schema
	columns   []Column
	splitRows []int64
	// loads has a function that loads once, for each loadKey.
	loads sync.Map
}

type loadKey struct {
	index int
	as    ir.Field
}

// loaded is a column in one type, and its format.Decoder.
type loaded struct {
	values []column.Column
	chunks []format.Chunk
}

func (l *layout) Decoder(index int, as ir.Field) (format.Decoder, error) {
	load := sync.OnceValues(func() (*loaded, error) { return l.load(index, as) })
	key := loadKey{index, as}
	key.as.Name = format.FoldName(as.Name)
	first, _ := l.loads.LoadOrStore(key, load)
	return first.(func() (*loaded, error))()
}

func (l *layout) load(index int, as ir.Field) (*loaded, error) {
	stored := &l.schema.Columns[index]
	if l.columns[index].Load == nil {
		_, err := stored.Widening(as.Type)
		return nil, err
	}
	values, err := l.columns[index].Load(stored, as)
	if err != nil {
		return nil, err
	}
	chunks := make([]format.Chunk, len(values))
	for i, c := range values {
		rows := int(l.splitRows[i])
		chunks[i] = format.Chunk{RawSize: ownBytes(c, rows), Stats: statsOf(c, rows, as.Type)}
	}
	return &loaded{values, chunks}, nil
}

// ownBytes leaves out a dictionary, which would be no smaller for a part of the split.
func ownBytes(c column.Column, rows int) int64 {
	if coded, ok := c.Values.(*column.Coded); ok {
		c.Values = coded.Codes
	}
	return c.Bytes(rows)
}

func (c *loaded) Chunk(_ format.Chunks, split int) format.Chunk { return c.chunks[split] }

func (*layout) Cut(_ context.Context, s format.Split, bytes int64) ([]format.Part, error) {
	return format.CutEvenly(s, bytes), nil
}

func (*layout) SplitName() string { return "batch" }

// Bytes is 0, since the rows are the program's memory, and not a query's.
func (*layout) Bytes() int64 { return 0 }

func (*layout) NewReader(options format.ReadOptions) format.Reader { return &reader{options} }

type reader struct{ options format.ReadOptions }

func (r *reader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	columns := make([]column.Column, len(span.File.Columns))
	for i, c := range span.File.Columns {
		if c.Constant == nil {
			columns[i] = c.Decoder.(*loaded).values[span.Index].Slice(int(span.First), int(span.First+span.Count))
		}
	}
	return format.Deliver(ctx, span, columns, &r.options, visit)
}

func (*reader) Close() {}
