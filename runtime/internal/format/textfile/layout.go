package textfile

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Syntax is what one format knows of a file that has been surveyed.
type Syntax interface {
	// Column says how one of the file's is read as a field. It fails if it cannot be.
	Column(stored *format.StoredColumn, as ir.Field) (*Column, error)
	// NewSplitter is for one goroutine. A column is nil if it is not to be read.
	NewSplitter(columns []*Column) Splitter
	// Grammar describes the records to a device.
	Grammar() Grammar
	// Loosest is a column that takes any value.
	Loosest() ir.Field
	// Bytes is about what it takes.
	Bytes() int64
}

// Splitter takes records apart.
type Splitter interface {
	// Split puts the values of so many records, which start at a place, into cells. It returns the place after them.
	Split(text string, at, records int, cells *Cells) (next int, err error)
}

// Grammar is how records are told apart, and their fields.
type Grammar struct {
	IsJSON bool
	// Dialect is a CSV file's. SkipsEmptyLines is false if those are rows.
	Dialect         cell.Dialect
	SkipsEmptyLines bool
}

// Column is one of a file's, as it is read for a field.
type Column struct {
	ir.Field
	// Rule is of no use for a nested field, which the splitter packs.
	Rule cell.Rule
	// Index is the place of its field in a CSV record.
	Index int
	// Keys lead to its value in a JSON record.
	Keys []string
	// Advice ends the error for a bad value.
	Advice string

	layout *layout
	// scan is set for one column of each scan, which accounts for the text that they all share.
	scan *scan
}

// scan is what the readers of one scan of a file have in common.
type scan struct{ stream stream }

// Chunk implements format.Decoder.
func (c *Column) Chunk(_ format.Chunks, split int) format.Chunk {
	chunk := format.Chunk{Stats: format.Stats{AnyNull: true, AnyFilled: true}}
	if c.scan == nil {
		return chunk
	}
	text := c.layout.runs.ofSplit(split)
	chunk.RawSize = text.Size // which a device keeps while it decodes
	if !c.layout.runs.coding.isStream() {
		chunk.Range = text
	}
	return chunk
}

type layout struct {
	runs   *Runs
	schema *format.Schema
	syntax Syntax
}

// Footer describes a file with these runs. untyped marks the columns of which no value was seen.
func (r *Runs) Footer(columns []format.StoredColumn, untyped []bool, syntax Syntax) *format.Footer {
	l := &layout{runs: r, schema: format.NewSchema(columns), syntax: syntax}
	footer := &format.Footer{Header: format.Header{Schema: l.schema, Layout: l, Rows: r.Rows()}}
	footer.Chunks = slices.Repeat([]format.Chunks{"-"}, len(columns)) // an empty one is of a column that cannot be read
	for i, first := range r.splits[:len(r.splits)-1] {
		footer.SplitRows = append(footer.SplitRows, r.marks[r.splits[i+1]].row-r.marks[first].row)
	}
	footer.Untyped = untyped
	return footer
}

func (l *layout) Decoder(index int, as ir.Field) (format.Decoder, error) {
	c, err := l.syntax.Column(&l.schema.Columns[index], as)
	if err != nil {
		return nil, err
	}
	c.layout = l
	return c, nil
}

// Project implements format.RowWise.
func (l *layout) Project(columns []format.Column) {
	for _, c := range columns {
		if c.Constant == nil {
			c.Decoder.(*Column).scan = &scan{}
			return
		}
	}
}

// Unite implements format.Loose.
func (l *layout) Unite(a, b ir.Type) ir.Type {
	isWhole := func(t ir.Type) bool { return t.Kind == ir.BigInt || t.Kind == ir.HugeInt }
	isAlike := a.IsTemporal() && b.IsTemporal() || (isWhole(a) || a.Kind == ir.Double) && (isWhole(b) || b.Kind == ir.Double)
	switch {
	case a == b || isAlike:
		return format.CommonType(a, b)
	case isString(a) && isString(b):
		return ir.Varchar.Type()
	}
	return l.syntax.Loosest().Type
}

// Placeholder implements format.Loose.
func (l *layout) Placeholder() ir.Field { return l.syntax.Loosest() }

// isString is true of the types that JSON spells as strings.
func isString(t ir.Type) bool {
	return t.Kind == ir.Varchar || t.Kind == ir.UUID || t.IsTemporal() || t.IsTime()
}

func (l *layout) Cut(_ context.Context, s format.Split, bytes int64) (parts []format.Part, _ error) {
	r := l.runs
	start, last := r.splits[s.Index], r.splits[s.Index+1]
	for first := start; first < last; {
		end := r.after(first, last, bytes/2)
		span := format.Span{Split: s, First: r.marks[first].row - r.marks[start].row, Count: r.marks[end].row - r.marks[first].row}
		parts = append(parts, format.Part{Span: span, Bytes: 2 * r.between(first, end).Size})
		first = end
	}
	return parts, nil
}

func (*layout) SplitName() string { return "part" }

func (l *layout) Bytes() int64 { return l.runs.bytes() + l.syntax.Bytes() }

// columnsOf returns one for each of a projection's, which is nil for a constant. The scan is nil if all are.
func columnsOf(p *format.Projection) (columns []*Column, shared *scan) {
	columns = make([]*Column, len(p.Columns))
	for i, c := range p.Columns {
		if c.Constant != nil {
			continue
		}
		columns[i] = c.Decoder.(*Column)
		if shared == nil {
			shared = columns[i].scan
		}
	}
	return columns, shared
}
