package table

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Reading is all that decides a file's rows besides its bytes: its partitions, or what its table's log says of it.
type Reading struct {
	partitions Partitions
	// logged is nil unless the table has a log.
	logged *logEntry
}

// Reading can change with the table's other files, or with its log.
func (f *File) Reading() Reading { return Reading{f.partitions, f.logged} }

// Equal reports whether the same bytes give the same rows in both.
func (r Reading) Equal(other Reading) bool {
	a, b := r.logged, other.logged
	if a == nil || b == nil {
		return a == b && slices.Equal(r.partitions, other.partitions)
	}
	return a.schema.Digest == b.schema.Digest && a.deletesKey == b.deletesKey && slices.Equal(a.entry.Values, b.entry.Values)
}

// LeavesOut reports whether a file that was read so would have been left out, whether or not there is one.
func (t *Table) LeavesOut(r Reading) bool {
	if r.logged != nil {
		return t.filter != nil && !t.filter(r.logged)
	}
	return !t.filter.keeps(r.partitions)
}

// logEntry is what a log says of a file.
type logEntry struct {
	schema *snapshot.Schema
	entry  *snapshot.File
	// deletesKey is that of the entry's Deletes, which a worker is not sent.
	deletesKey string
	// binding is set once the file's footer has been read.
	binding *snapshot.Binding
}

// Stats implements Known.
func (e *logEntry) Stats(field ir.Field) format.Stats { return e.schema.Stats(e.entry, field) }

// MayHold implements Known.
func (e *logEntry) MayHold(field ir.Field, values []ir.Const) bool {
	return e.schema.MayHold(e.entry, field, values)
}

// bind finds the table's fields in those of its files whose footers have been read.
func bind(files []*File) {
	bindings := map[*format.Schema]*snapshot.Binding{}
	for _, f := range files {
		stored := f.header.Schema
		if f.logged == nil || stored == nil {
			continue
		}
		if bindings[stored] == nil {
			bindings[stored] = f.logged.schema.Bind(stored)
		}
		f.logged.binding = bindings[stored]
	}
}

// loggedColumn is File.column for a table with a log.
func (f *File) loggedColumn(field ir.Field) (format.Column, *format.StoredColumn, error) {
	found, err := f.logged.binding.Column(field, f.logged.entry.Values)
	switch {
	case err != nil:
		return format.Column{}, nil, err
	case found.Constant != nil:
		return f.constant(field, *found.Constant)
	}
	c, stored, err := f.storedColumn(found.Stored)
	switch {
	case err != nil:
	case stored == nil:
		return f.constant(field, ir.NullDatum(field.Type))
	case found.Adapt != nil:
		c.Decoder = &adaptedDecoder{stored: c.Decoder, Column: found}
	}
	return c, stored, err
}

// storedFields returns what the files with this one's schema may read for some fields, and whether the host adapts any of it.
func (f *File) storedFields(fields []ir.Field) (stored []ir.Field, adapts bool) {
	if f.logged == nil {
		return fields, false
	}
	for _, field := range fields {
		found, _ := f.logged.binding.Column(field, nil) // the scan reports it
		if found.Stored != (ir.Field{}) {
			stored = append(stored, found.Stored)
			adapts = adapts || found.Adapt != nil
		}
	}
	return stored, adapts
}
