package table

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// A deleted row is stored, and is decoded with its neighbours, but it has no number in its table. So only what
// decodes knows of it: splits, limits, resident columns and tasks all count the rows that are left.

// Gaps is the deleted rows of a span. The zero Gaps has none.
type Gaps struct {
	deleted *snapshot.Deleted
	// first is the place in the file of the span's first row.
	first int64
}

// Count returns how many of the span's rows from first up to end are deleted.
func (g Gaps) Count(first, end int64) int64 { return g.deleted.Between(g.first+first, g.first+end) }

// From goes through those from a row of the span on, and numbers them from that row.
func (g Gaps) From(first int64) *snapshot.Cursor { return g.deleted.From(g.first + first) }

// gapsFrom returns those of a span that starts at one of the format's split's rows.
func (s Split) gapsFrom(row int64) Gaps { return Gaps{s.owner.deleted, s.start + row} }

// numberAt returns the number in the table of the first row that is left, from one of the format's split's rows on.
func (s Split) numberAt(row int64) int64 {
	return s.FirstRow + row - s.skipped - s.gapsFrom(0).Count(s.skipped, row)
}

// storedSlice returns those of the split's rows that the format's split has from first up to end.
func (s Split) storedSlice(first, end int64) Split {
	s.FirstRow = s.numberAt(first)
	s.skipped, s.count = first, end-first
	s.gaps = s.gapsFrom(0).Count(first, end)
	return s
}

// HasDeletedRows reports whether a table that is held has any.
func (t *Table) HasDeletedRows() bool {
	return slices.ContainsFunc(t.Files, func(f *File) bool { return f.deleted != nil })
}

// liveRows counts the file's rows that are left. Until its table is held, that is an estimate.
func (f *File) liveRows() int64 {
	if f.awaitsDeletes() {
		return max(f.header.Rows-f.logged.entry.Deletes.Estimate(), 0)
	}
	return f.header.Rows - f.deleted.Before(f.header.Rows)
}

func (f *File) awaitsDeletes() bool {
	return f.logged != nil && f.logged.entry.Deletes != nil && !f.knowsDeleted
}

// findDeleted gives the files their deleted rows, and counts those.
func findDeleted(ctx context.Context, files []*File, account *memory.Account) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.deleted == nil && !f.awaitsDeletes() })
	if len(files) == 0 {
		return nil
	}
	r := files[0].opener.newLogReader(ctx, files[0].object.Store)
	defer r.Account.Close()
	return r.ForEach(len(files), func(i int) (err error) {
		f := files[i]
		if f.awaitsDeletes() {
			f.deleted, err = r.DeletedOf(f.logged.entry, f.Version(), f.header.Rows)
			f.knowsDeleted = true
		}
		if err != nil {
			return err
		}
		if err := account.Take(f.deleted.Bytes()); err != nil {
			return fmt.Errorf("cannot hold the places of the deleted rows: %w", err)
		}
		return nil
	})
}
