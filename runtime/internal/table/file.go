package table

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"weak"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// File is one version of a file, as a part of one table.
type File struct {
	object store.Object
	format format.Name
	// text is nil unless the file is read with options for CSV or JSON.
	text *format.TextOptions
	// opener is nil for rows in memory, which have no footer to fetch.
	opener *Opener
	// header has no schema until the footer has been read. err is why it could not be.
	header format.Header
	err    error
	// footer finds the rest of the footer with no look in the cache, for as long as anything keeps it.
	footer weak.Pointer[Described]
	// partitions give columns their values. Until the table is settled, they are all that the path has.
	partitions Partitions
	held       heldChunks
	// logged is nil unless the table has a log.
	logged *logEntry
	// deleted is nil if no row is. Table.Hold finds that out, unless it was assigned.
	deleted      *snapshot.Deleted
	knowsDeleted bool
	// firstRow is the number in its table of the file's first row. Table.Hold sets it, unless it was assigned.
	firstRow int64
	// storedRows is set if only some splits were assigned. It counts the rows of all, where the header has 0 for the others.
	storedRows []int64
}

// Path is how errors call the file.
func (f *File) Path() string { return f.object.Path }

// Version is that of the bytes that the table has.
func (f *File) Version() store.Version { return f.object.Version }

// Partitions are those that give the file's rows values.
func (f *File) Partitions() Partitions { return f.partitions }

// bytes is about what a File takes, without its schema and its chunks.
func (f *File) bytes() int64 {
	const fixed, perPartition = 600, 48
	total := int64(fixed + len(f.Path()) + perPartition*len(f.partitions))
	if f.header.Schema != nil {
		total += f.header.Bytes()
	}
	if f.logged != nil {
		total += f.logged.entry.Bytes()
	}
	return total
}

// Split is rows of one of a table's files that are skipped or read together: one of its format's splits, or a range of one.
type Split struct {
	format.Split
	// FirstRow is the number of its first row in the table, which must have been held.
	FirstRow int64

	owner *File
	// start is the place in the file of the format's split.
	start int64
	// It has count of the stored rows, after the first skipped. Of those, gaps are deleted.
	skipped, count, gaps int64
}

// Rows counts the split's rows, without those that are deleted.
func (s Split) Rows() int64 { return s.count - s.gaps }

// Whole returns the span of all the split's rows, with those that are deleted.
func (s Split) Whole() format.Span {
	return format.Span{Split: s.Split, First: s.skipped, Count: s.count}
}

// Slice returns the split's rows from first up to end.
func (s Split) Slice(first, end int64) Split {
	from, to := s.start+s.skipped, s.start+s.skipped+s.count
	return s.storedSlice(s.owner.deleted.AfterLive(from, to, first)-s.start, s.owner.deleted.AfterLive(from, to, end)-s.start)
}

// Rows counts the rows of some splits.
func Rows(splits []Split) (rows int64) {
	for _, s := range splits {
		rows += s.Rows()
	}
	return rows
}

// BareSplits returns the splits that have rows, with no columns.
func (f *File) BareSplits() []Split { return f.splitsOf(nil) }

// Splits returns the splits that have rows, with a column for each field. The table must hold those: see Table.Hold.
func (f *File) Splits(fields []ir.Field) ([]Split, error) {
	if f.header.Rows == 0 {
		return nil, nil // writers guess at the columns of an empty file
	}
	columns := make([]format.Column, len(fields))
	for i, field := range fields {
		c, stored, err := f.column(field)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path(), err)
		}
		columns[i] = c
		if stored != nil {
			columns[i].Chunks = f.held.of(stored)
		}
	}
	return f.splitsOf(columns), nil
}

func (f *File) splitsOf(columns []format.Column) []Split {
	projection := format.NewProjection(&f.object, &f.header, columns)
	splits := make([]Split, 0, len(f.header.SplitRows))
	for s := range f.eachSplit {
		s.File = projection
		splits = append(splits, s)
	}
	return splits
}

// eachSplit yields those that have rows, without their projection.
func (f *File) eachSplit(yield func(Split) bool) {
	var start, before int64
	for i, rows := range f.header.SplitRows {
		s := Split{Split: format.Split{Index: i}, owner: f, start: start, count: rows, FirstRow: f.firstRow + start - before}
		through := f.deleted.Before(start + rows)
		s.gaps = through - before
		if s.Rows() > 0 && !yield(s) {
			return
		}
		start, before = start+rows, through
		if f.storedRows != nil {
			start += f.storedRows[i] - rows
			before = f.deleted.Before(start)
		}
	}
}

// SplitsThat returns the splits of all the files, with a column for each field, that pass a test. Each of the
// goroutines that share the work makes a test of its own.
func (t *Table) SplitsThat(ctx context.Context, fields []ir.Field, newTest func() func(Split) bool) ([]Split, error) {
	const splitsPerWorker = 100 // which take about as long as waking a core does
	count, _ := t.Extent()
	workers := min(int(count/splitsPerWorker)+1, runtime.GOMAXPROCS(0))
	kept := make([][]Split, len(t.Files))
	errs := make([]error, len(t.Files))
	err := shareOut(ctx, len(t.Files), workers, func() func(int) error {
		passes := newTest()
		return func(i int) error {
			kept[i], errs[i] = t.Files[i].Splits(fields)
			kept[i] = slices.DeleteFunc(kept[i], func(s Split) bool { return !passes(s) })
			return nil
		}
	})
	return slices.Concat(kept...), cmp.Or(err, cmp.Or(errs...))
}

// Fits checks, as far as the footer tells, that the file can be read as these fields.
func (f *File) Fits(fields []ir.Field) error {
	splits, err := f.Splits(fields)
	for _, s := range splits {
		for i, field := range fields {
			if field.Nullable {
				continue
			}
			stats := s.Chunk(i).Stats
			if stats.AnyNull && stats.Nulls > 0 {
				return s.Wrap(i, format.ErrNull)
			}
		}
	}
	return err
}

// column finds a field's values: in the file's partitions, or else in the file, or else they are NULL.
// stored is set in the second case, and the column then still lacks its chunks.
func (f *File) column(field ir.Field) (_ format.Column, stored *format.StoredColumn, _ error) {
	if f.logged != nil {
		return f.loggedColumn(field)
	}
	if p := f.partitions.keyOf(field); p != nil {
		value, err := p.value(field)
		if err != nil {
			return format.Column{}, nil, err
		}
		return f.constant(field, value)
	}
	return f.storedColumn(field)
}

// storedColumn is column for a field that has the file's own names.
func (f *File) storedColumn(field ir.Field) (format.Column, *format.StoredColumn, error) {
	stored := f.header.Schema.ColumnOf(field.Name)
	var part *format.StoredColumn
	var spelled string
	if stored != nil {
		part, spelled, _ = stored.Follow(field.Name)
	}
	switch {
	case part == nil && !field.Nullable:
		return format.Column{}, nil, fmt.Errorf("the file has no column %q, and the schema says NOT NULL", ir.PathText(field.Name))
	case part == nil || part.AllNull && field.Nullable:
		return f.constant(field, ir.NullDatum(field.Type))
	}
	decoder, err := f.header.Layout.Decoder(stored.Index, field)
	if err != nil && field.Nullable && f.header.HasOnlyNulls(stored.Index) { // its writer had no value to take a type from
		return f.constant(field, ir.NullDatum(field.Type))
	}
	return format.Column{Name: spelled, Decoder: decoder}, stored, err
}

func (f *File) constant(field ir.Field, value ir.Datum) (format.Column, *format.StoredColumn, error) {
	// No stored bytes confirm the count of a constant's rows, so one that would take days to scan is not believed.
	const mostRows = 1 << 40
	for i, rows := range f.header.SplitRows {
		if rows > mostRows {
			return format.Column{}, nil, format.Damaged("%s %d claims %d rows", f.header.Layout.SplitName(), i, rows)
		}
	}
	return format.Column{Name: field.Name, Constant: new(column.Constant(value))}, nil, nil
}
