package table

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Table is the files that some patterns matched at one moment, less those of pruned partitions.
// As a Source, it is those same files.
type Table struct {
	// Key is the same for every listing of the same patterns.
	Key   string
	Files []*File

	identity *store.Identity
	filter   Filter
	// pruned are those of the other files that were listed. Their footers need not have been read.
	pruned []*File
	// listAll is set if there are pruned files that were not listed.
	listAll func(context.Context) ([]*File, error)
	// log is nil unless the table has one.
	log *tableLog
}

func (t *Table) open(ctx context.Context, o *Opener, r request) (*Table, error) {
	if t.log != nil && t.log.surveyed != nil {
		return o.openSnapshot(ctx, t.Key, t.log.store, t.log.surveyed, r)
	}
	opened := &Table{Key: t.Key, Files: slices.Clone(t.Files), identity: t.identity, filter: r.Filter, log: t.log}
	if r.withoutPartitions {
		for i, f := range t.Files {
			opened.Files[i] = new(*f)
			opened.Files[i].partitions = nil
		}
	}
	opened.prune((*File).Partitions)
	return opened, nil
}

// Identity tells the table's source from others with the same Key. It is nil for local files.
func (t *Table) Identity() *store.Identity { return t.identity }

// IsLocal reports whether every file can be found by its path.
func (t *Table) IsLocal() bool { return t.identity == nil }

// Layout is that of the table's first file, or nil. It tells what a table that is in no file is made of.
func (t *Table) Layout() format.Layout {
	if len(t.Files) == 0 {
		return nil
	}
	return t.Files[0].header.Layout
}

// Rows counts the rows of all the files.
func (t *Table) Rows() (rows int64) {
	for _, f := range t.Files {
		rows += f.liveRows()
	}
	return rows + t.log.describedRows()
}

// Extent counts the splits that have rows, and those rows. Unlike Rows, it leaves out what was not assigned.
func (t *Table) Extent() (splits, rows int64) {
	for _, f := range t.Files {
		for s := range f.eachSplit {
			splits++
			rows += s.Rows()
		}
	}
	return splits, rows
}

// Err returns the first reason why a footer could not be read.
func (t *Table) Err() error {
	for _, f := range t.Files {
		if f.err != nil {
			return f.err
		}
	}
	return nil
}

func (t *Table) readable() []*File {
	return slices.DeleteFunc(slices.Clone(t.Files), func(f *File) bool { return f.err != nil })
}
