package format

import (
	"context"
	"fmt"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Projection is the columns that a scan reads of one file.
type Projection struct {
	// Object has no store for rows that are in memory.
	Object  *store.Object
	Header  *Header
	Columns []Column
}

// NewProjection takes columns whose decoders no other projection has.
func NewProjection(object *store.Object, header *Header, columns []Column) *Projection {
	if layout, ok := header.Layout.(RowWise); ok {
		layout.Project(columns)
	}
	return &Projection{Object: object, Header: header, Columns: columns}
}

// Column is where a file's values for one field are: it is a constant, or else it is stored.
type Column struct {
	// Name is as the file spells it. It may be a path.
	Name string
	// Constant is a partition's value, or the NULL of a column that the file lacks.
	Constant *column.Constant
	Decoder  Decoder
	Chunks   Chunks
}

// Chunk returns the column's part of a split.
func (c *Column) Chunk(split int) Chunk {
	if c.Constant != nil {
		return Chunk{Stats: ExactStats(ir.Datum(*c.Constant))}
	}
	return c.Decoder.Chunk(c.Chunks, split)
}

// Ranges returns where the column's part of a split is stored.
func (c *Column) Ranges(split int) []store.Range {
	if scattered, ok := c.Decoder.(Scattered); ok {
		return scattered.Ranges(c.Chunks, split)
	}
	return []store.Range{c.Chunk(split).Range}
}

// Split is rows of a file that are skipped or read together, and the columns to read of them.
type Split struct {
	File  *Projection
	Index int
}

// Rows counts the split's rows.
func (s Split) Rows() int64 { return s.File.Header.SplitRows[s.Index] }

// Chunk returns the split's part of one of the projection's columns.
func (s Split) Chunk(column int) Chunk { return s.File.Columns[column].Chunk(s.Index) }

// Ranges returns where all the split's chunks are stored.
func (s Split) Ranges() (ranges []store.Range) {
	for i := range s.File.Columns {
		ranges = append(ranges, s.File.Columns[i].Ranges(s.Index)...)
	}
	return ranges
}

// StoredBytes is the size of all the split's chunks.
func (s Split) StoredBytes() (total int64) {
	for column := range s.File.Columns {
		total += s.Chunk(column).Size
	}
	return total
}

// Wrap adds the place in the data to an error about one of the projection's columns.
func (s Split) Wrap(column int, err error) error {
	f := s.File
	return fmt.Errorf("%s: column %q, %s %d: %w", f.Object.Path, ir.PathText(f.Columns[column].Name), f.Header.Layout.SplitName(), s.Index, err)
}

// Whole returns the span of all the split's rows.
func (s Split) Whole() Span { return Span{Split: s, Count: s.Rows()} }

// Span is a range of a split's rows.
type Span struct {
	Split
	First, Count int64
	// Located is the format's own note of where the rows are stored, once it has looked.
	Located any
	// Preloaded, if set, is bytes of the file that have been read already.
	Preloaded *store.Preloaded
}

// Open opens the span's file.
func (s *Span) Open(ctx context.Context) (*store.Handle, error) {
	h, err := s.File.Object.Open(ctx)
	if err != nil {
		return nil, err
	}
	h.Use(s.Preloaded)
	return h, nil
}

// Part is a span that was cut from a split.
type Part struct {
	Span Span
	// Bytes is what it takes, stored and decompressed together, with a Chunk's Assembly. Scratch is as a Chunk's.
	Bytes, Scratch int64
}

// CutEvenly is Layout.Cut for a format that can read any range of rows.
func CutEvenly(s Split, bytes int64) (parts []Part) {
	var total int64
	for column := range s.File.Columns {
		chunk := s.Chunk(column)
		total += chunk.Size + chunk.RawSize
	}
	rowBytes := total/s.Rows() + 1
	step := min(max(bytes/rowBytes, 1), s.Rows())
	for first := int64(0); first < s.Rows(); first += step {
		count := min(step, s.Rows()-first)
		parts = append(parts, Part{Span: Span{Split: s, First: first, Count: count}, Bytes: count * rowBytes})
	}
	return parts
}

// Deliver is the end of Reader.Read for a format that has a span's stored columns whole. It adds the constants,
// refuses NULLs that a field forbids, and gives visit the rows in batches.
func Deliver(ctx context.Context, span *Span, columns []column.Column, options *ReadOptions, visit func(*column.Batch) error) error {
	whole := &column.Batch{Rows: int(span.Count), Columns: columns}
	for i, field := range options.Fields {
		constant := span.File.Columns[i].Constant
		switch {
		case constant != nil:
			columns[i] = column.Column{Values: constant}
		case field.Nullable:
		case columns[i].CountNulls(whole.Rows) > 0:
			return span.Wrap(i, ErrNull)
		default:
			columns[i].Validity = column.Bitmap{}
		}
	}
	for from := 0; from < whole.Rows; {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		to := from + min(options.BatchRows, whole.Rows-from)
		if err := visit(whole.Slice(from, to)); err != nil {
			return err
		}
		from = to
	}
	return nil
}
