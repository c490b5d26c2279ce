package format

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Format is a way to keep rows in a file.
type Format interface {
	// Describe reads what a file says of its rows. It need not check that the file is unchanged.
	Describe(ctx context.Context, h *store.Handle, budget *Budget) (*Footer, error)
}

// Name is how people call a format.
type Name string

// The formats that a table's files can have.
const (
	Parquet Name = "Parquet"
	Arrow   Name = "Arrow"
	CSV     Name = "CSV"
	JSON    Name = "JSON"
)

// installed has the formats whose packages the program imports.
var installed = map[Name]Format{}

// Install makes a format's files readable. It is for a package's init.
func Install(name Name, f Format) { installed[name] = f }

// Installed returns a format, if the program has it.
func Installed(name Name) (Format, error) {
	f, ok := installed[name]
	switch {
	case ok:
		return f, nil
	case name == Arrow:
		return nil, errors.New(`to read Arrow files, a program must import "github.com/gqc-dev/gqc/runtime/arrowio"`)
	}
	return nil, fmt.Errorf("%w: the format %q", errors.ErrUnsupported, name)
}

// Footer is all that is kept of a file's description.
type Footer struct {
	Header
	// Chunks has an element for each of the schema's columns. They are the bulk of a footer.
	Chunks []Chunks
}

// Header is the small part of a footer, which a table has for each of its files.
type Header struct {
	Schema *Schema
	Layout Layout
	// SplitRows counts the rows of each split, and Rows those of all.
	SplitRows []int64
	Rows      int64
	// OnlyNulls tells, for each column, whether it has rows and all are NULL. It is nil if no column is so.
	OnlyNulls []bool
	// Untyped likewise tells whether sniffing saw no value of a column, so that its type is only a default.
	Untyped []bool
}

// IsUntyped reports whether the file gives no reason for a column's type.
func (h *Header) IsUntyped(index int) bool {
	return h.HasOnlyNulls(index) || h.Untyped != nil && h.Untyped[index]
}

// HasOnlyNulls reports whether all of a column's values are known to be NULL.
func (h *Header) HasOnlyNulls(index int) bool { return h.OnlyNulls != nil && h.OnlyNulls[index] }

// MarkOnlyNulls is for a format that is describing a file.
func (h *Header) MarkOnlyNulls(index int) {
	if h.OnlyNulls == nil {
		h.OnlyNulls = make([]bool, len(h.Schema.Columns))
	}
	h.OnlyNulls[index] = true
}

// Bytes is about what the header takes, without its schema.
func (h *Header) Bytes() int64 {
	return int64(8*len(h.SplitRows)+len(h.OnlyNulls)+len(h.Untyped)) + h.Layout.Bytes()
}

// Chunks describes one column's chunks, packed as its format likes, since a table can have millions.
type Chunks string

// SizeOf is the memory that some columns' chunks take.
func SizeOf(columns []Chunks) (bytes int64) {
	const overhead = 24
	for _, chunks := range columns {
		bytes += overhead + int64(len(chunks))
	}
	return bytes
}

// Layout is what only its format knows of a file.
type Layout interface {
	// Decoder returns how to read one of the schema's columns as a field, whose name may be a path into it.
	// It fails if their types do not agree.
	Decoder(index int, as ir.Field) (Decoder, error)
	// Cut divides a split into parts of about so many bytes, with their Assembly, as far as the format lets it.
	// It fails if the file cannot hold the rows that the split claims.
	Cut(ctx context.Context, s Split, bytes int64) ([]Part, error)
	// NewReader returns a reader for any files of the same format.
	NewReader(options ReadOptions) Reader
	// SplitName is what the format calls a split.
	SplitName() string
	// Bytes is about what the layout takes.
	Bytes() int64
}

// RowWise is a Layout whose columns all lie in the same bytes.
type RowWise interface {
	// Project is shown the columns that a scan reads, so that their chunks count those bytes once.
	Project(columns []Column)
}

// Loose is a Layout whose types are sniffed, and whose columns can be read as others.
type Loose interface {
	// Unite returns a type for a column that two files give different ones.
	Unite(a, b ir.Type) ir.Type
	// Placeholder is the column of a table whose files are all empty.
	Placeholder() ir.Field
}

// Decoder is a stored column, as it is read for one field. Only its format's reader can decode with it.
type Decoder interface {
	// Chunk unpacks the description of one chunk, with statistics in the field's type.
	Chunk(chunks Chunks, split int) Chunk
}

// Chunk is one column's part of one split.
type Chunk struct {
	// Range is where it is stored.
	store.Range
	// RawSize is about what it takes once it is decompressed, and Scratch what a device needs besides to do that.
	RawSize, Scratch int64
	// Assembly is about what a device needs to make nested values of it.
	Assembly int64
	Stats    Stats
}

// Scattered is a Decoder whose chunks lie in several ranges. A Chunk's own then has only their start and their total size.
type Scattered interface {
	Ranges(chunks Chunks, split int) []store.Range
}

// Reader decodes on the host. It is for one goroutine, and keeps its buffers from one span to the next.
type Reader interface {
	// Read gives visit the rows of a span, until the format finds their end. A batch is valid until visit returns.
	// No row is given before its file is known to be unchanged.
	Read(ctx context.Context, span *Span, visit func(*column.Batch) error) error
	// Close gives the buffers back.
	Close()
}

// LazyReader is a Reader that heeds ReadOptions.Lazy.
type LazyReader interface {
	// Load fills in a column of the batch that is being visited.
	Load(column int) error
}

// ReadOptions is what a Reader is made with.
type ReadOptions struct {
	// Fields are those that the spans' columns were chosen for.
	Fields []ir.Field
	// BatchRows is the most rows in a batch.
	BatchRows int
	// Lazy lets a LazyReader leave a batch's columns without Values until they are asked for. It then reads
	// no page of which nothing is asked.
	Lazy bool
	// Account is charged for the buffers.
	Account         *memory.Account
	VerifyChecksums bool
	Meter           *Meter
}

// Meter measures one reader's reads of data.
type Meter struct {
	// Bytes counts what is read, and Decoded what the host unpacks that to.
	Bytes, Decoded *atomic.Int64
	// Time is how long the reads have taken, and Loading how long a LazyReader's loads have, by Clock, which may be nil.
	Time, Loading time.Duration
	Clock         *timeline.Recorder
}

// Read fills p from an offset.
func (m *Meter) Read(h *store.Handle, p []byte, offset int64) error {
	start := m.Clock.Now()
	m.Bytes.Add(int64(len(p)))
	err := h.Read(p, offset)
	m.Time += m.Clock.Now() - start
	return err
}

// ErrNull is the error for a NULL where the schema allows none.
var ErrNull = column.ErrNull

// Damaged returns an error about bytes that are not what their format says.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", store.ErrDamaged, fmt.Sprintf(format, args...))
}
