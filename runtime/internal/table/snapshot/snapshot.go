package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Format reads one kind of log.
type Format interface {
	// Load takes a table's folder, or else a file that the format knows it by.
	Load(r *Reader, path string, at Selector) (*Snapshot, error)
}

// installed has the formats whose packages the program imports, by their names.
var installed = map[string]Format{}

// Install makes a format's tables readable. It is for a package's init.
func Install(name string, f Format) { installed[name] = f }

// Installed returns a format, if the program has it.
func Installed(name string) (Format, error) {
	f, ok := installed[name]
	switch {
	case ok:
		return f, nil
	case name == "Iceberg":
		return nil, errors.New(`to read Iceberg tables, a program must import "github.com/gqc-dev/gqc/runtime/iceberg"`)
	}
	return nil, fmt.Errorf("%w: %s tables", errors.ErrUnsupported, name)
}

// Selector chooses one of a table's snapshots. The zero Selector chooses the latest.
type Selector struct {
	// HasID is set if ID is Delta's version, or the ID of Iceberg's snapshot.
	HasID bool
	ID    int64

	// The others are for Iceberg alone.

	// Time, unless it is zero, chooses the snapshot that was current then.
	Time time.Time
	// Ref is a branch or a tag.
	Ref string
	// Metadata is the version of a metadata file, or the name of a file that has it.
	Metadata string
	// MovedPaths looks for files in the table's own folders, even if their paths are not below its location.
	MovedPaths bool
}

// Key is the same only for selectors that choose alike.
func (s Selector) Key() string {
	return fmt.Sprintf("%t %d %s %q %q %t", s.HasID, s.ID, s.Time.UTC(), s.Ref, s.Metadata, s.MovedPaths)
}

// Snapshot is a table at one moment.
type Snapshot struct {
	Schema *Schema
	Files  []*File
	// Summary merges the statistics of the files that have some, for each of the schema's columns.
	// Distinct is known only for a column that has one value in each file.
	Summary func() []format.Stats
	// Seen has, for each file, the version that a query of this snapshot has found it at, or nil.
	Seen []atomic.Pointer[store.Version]
}

// File is a data file, in Parquet.
type File struct {
	Path string
	// Rows counts those that are stored. It is known only if the file HasStats.
	Rows int64
	// Values are those that its partition gives some fields.
	Values []FieldValue
	// Buckets say what the values of some fields hash to.
	Buckets []Bucket
	Stats   PackedStats
	// Deletes is nil if no row is deleted.
	Deletes Deletes
}

// FieldValue is the value of the field with an ID.
type FieldValue struct {
	ID    int32
	Value ir.Datum
}

// Bucket is a file's place among those that share out a field's values by a hash.
type Bucket struct {
	ID     int32
	Number int64
	// Of gives the number for a value of the field's own type.
	Of func(ir.Const) int64
}

// Deletes is how to find which rows of a file are deleted.
type Deletes interface {
	// Key is the same, for one data file, only if the same rows are deleted.
	Key() string
	// Estimate is about how many are.
	Estimate() int64
	// Load finds them, among so many rows.
	Load(r *Reader, f *File, rows int64) (*Deleted, error)
}

// New refuses a file that is listed twice, since neither format says what that means.
func New(schema *Schema, files []*File) (*Snapshot, error) {
	seen := make(map[string]bool, len(files))
	for _, f := range files {
		if seen[f.Path] {
			return nil, format.Damaged("the table lists %s twice", f.Path)
		}
		seen[f.Path] = true
	}
	s := &Snapshot{Schema: schema, Files: files, Seen: make([]atomic.Pointer[store.Version], len(files))}
	s.Summary = sync.OnceValue(func() []format.Stats { return summarise(schema, files) })
	return s, nil
}

// Bytes is about what the snapshot takes.
func (s *Snapshot) Bytes() int64 {
	const perVersion = 200
	total := s.Schema.Described.Bytes() + perVersion*int64(len(s.Seen))
	for _, f := range s.Files {
		total += f.Bytes()
	}
	return total
}

// Bytes is about what the file's description takes.
func (f *File) Bytes() int64 {
	const fixed, perValue, perBucket, perDeletes = 180, 56, 24, 200
	total := fixed + len(f.Path) + len(f.Stats) + perBucket*len(f.Buckets)
	for _, v := range f.Values {
		total += perValue + len(v.Value.Str)
	}
	if f.Deletes != nil {
		total += perDeletes + len(f.Deletes.Key())
	}
	return int64(total)
}

// HasStats reports whether the log says anything of the file's rows.
func (f *File) HasStats() bool { return f.Stats != "" }

// DeletesKey is empty if no row is deleted.
func (f *File) DeletesKey() string {
	if f.Deletes == nil {
		return ""
	}
	return f.Deletes.Key()
}

func valueOf(values []FieldValue, id int32) (ir.Datum, bool) {
	i := slices.IndexFunc(values, func(v FieldValue) bool { return v.ID == id })
	if i < 0 {
		return ir.Datum{}, false
	}
	return values[i].Value, true
}
