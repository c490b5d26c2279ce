package table

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Assignment names some of a table's splits, in a form that another process can be sent.
type Assignment []AssignedFile

// AssignedFile is some splits of one version of a file.
type AssignedFile struct {
	Path   string
	Format format.Name
	Text   *format.TextOptions
	Stamp  store.Stamp
	Splits []int
	// FirstRow is the number of the file's first row in the client's table.
	FirstRow int64
	// Partitions depend on the table's other files, so only the client can work them out.
	Partitions Partitions
	Store      store.Address
	// Logged is nil unless the table has a log.
	Logged *AssignedEntry
}

// AssignedEntry is what a table's log says of a file. Workers read no log, so all have the client's snapshot.
type AssignedEntry struct {
	// Fields and Matching are the table's schema. Only the first file of an assignment has them.
	Fields   []snapshot.Field
	Matching snapshot.Matching

	Values     []snapshot.FieldValue
	Deleted    *snapshot.Deleted
	DeletesKey string
}

// BareSplits returns all the splits that have rows, with no columns.
func (t *Table) BareSplits() (all []Split) {
	for _, f := range t.Files {
		all = append(all, f.BareSplits()...)
	}
	return all
}

// Divide cuts splits into at most n runs, with about as many rows each.
func Divide(splits []Split, n int) (runs [][]Split) {
	left := Rows(splits)
	for ; len(splits) > 0; n-- {
		count, rows := 1, splits[0].Rows()
		for count < len(splits) && (n == 1 || rows+splits[count].Rows()/2 < left/int64(n)) {
			rows += splits[count].Rows()
			count++
		}
		runs = append(runs, splits[:count])
		splits = splits[count:]
		left -= rows
	}
	return runs
}

// Assign names some splits.
func Assign(splits []Split) (files Assignment) {
	for i, s := range splits {
		if i == 0 || s.File != splits[i-1].File {
			files = append(files, s.owner.assigned())
		}
		last := &files[len(files)-1]
		last.Splits = append(last.Splits, s.Index)
	}
	if len(files) > 0 && files[0].Logged != nil {
		schema := splits[0].owner.logged.schema
		files[0].Logged.Fields, files[0].Logged.Matching = schema.Fields, schema.Matching
	}
	return files
}

func (f *File) assigned() AssignedFile {
	a := AssignedFile{Path: f.Path(), Format: f.format, Text: f.text, Stamp: f.Version().Stamp(), Partitions: f.partitions}
	a.FirstRow = f.firstRow
	if f.object.Store != nil {
		a.Store = f.object.Store.Address()
	}
	if f.logged != nil {
		a.Logged = &AssignedEntry{Values: f.logged.entry.Values, Deleted: f.deleted, DeletesKey: f.logged.deletesKey}
	}
	return a
}

// key is the same for the same splits of the same files, whatever their table's log says of them.
func (a Assignment) key() string {
	digest := sha256.New()
	for _, f := range a {
		_, _ = fmt.Fprintf(digest, "%q %v %#v %v %v %v\n", f.Path, f.Format, f.Text, f.Stamp, f.Splits, f.Store) // a hash takes all
	}
	return string(digest.Sum(nil))
}

// Only returns a table that has just the assigned splits. Its resident columns are its own.
func (t *Table) Only(assignment Assignment) (*Table, error) {
	files := make(map[string]*File, len(t.Files))
	for _, f := range t.Files {
		files[f.Path()] = f
	}
	only := &Table{Key: assignment.key(), identity: t.identity}
	for _, assigned := range assignment {
		f := *files[assigned.Path]
		all := f.header.SplitRows
		if assigned.Stamp != f.Version().Stamp() || slices.Max(assigned.Splits) >= len(all) {
			return nil, fmt.Errorf("%w, or is another file on this worker", f.object.ErrChanged())
		}
		f.partitions = assigned.Partitions
		f.firstRow = assigned.FirstRow
		f.storedRows = all
		f.header.SplitRows = make([]int64, len(all))
		for _, index := range assigned.Splits {
			f.header.SplitRows[index] = all[index]
		}
		only.Files = append(only.Files, &f)
	}
	return only, nil
}

// OpenAssigned opens files for a client whose working directory is folder.
func (o *Opener) OpenAssigned(ctx context.Context, folder string, assignment Assignment) (*Table, error) {
	var from *store.Store
	if len(assignment) > 0 { // a table's files all have the same
		var err error
		from, err = assignment[0].Store.Open(ctx, folder)
		if err != nil {
			return nil, err
		}
	}
	t := &Table{}
	var schema *snapshot.Schema
	for _, assigned := range assignment {
		f := &File{object: store.Object{Store: from, Path: assigned.Path}, format: assigned.Format, text: assigned.Text, opener: o}
		t.Files = append(t.Files, f)
		logged := assigned.Logged
		if logged == nil {
			continue
		}
		if schema == nil {
			schema = snapshot.NewSchema(logged.Fields, logged.Matching)
		}
		f.logged = &logEntry{schema: schema, entry: &snapshot.File{Path: f.Path(), Values: logged.Values}, deletesKey: logged.DeletesKey}
		f.deleted = logged.Deleted
	}
	if err := o.describe(ctx, t.Files); err != nil {
		return nil, err
	}
	if err := t.Err(); err != nil {
		return nil, fmt.Errorf("%w; workers must see the client's files at the same paths", err)
	}
	bind(t.Files)
	return t.Only(assignment)
}

// CheckUnseenChanges fails if a local file has changed in a way that workers cannot tell: with its size and time kept.
func (t *Table) CheckUnseenChanges(ctx context.Context) error {
	return forEach(ctx, t.Files, (*File).hasFooterAtHand, func(f *File) error {
		now, err := f.object.Store.Stat(f.Path())
		if err != nil {
			return nil // a worker that missed the file has said so
		}
		if now.Stamp() == f.Version().Stamp() && !f.Version().LooksLike(now) {
			return f.object.ErrChanged()
		}
		return nil
	})
}
