package compiler

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// FileCatalog describes tables by their files' footers, for one statement.
type FileCatalog struct {
	// Snapshots holds each table that was looked up, so that the statement runs on the files it was compiled for.
	Snapshots map[string]runtime.Source

	// Listings may be replaced, before any lookup, by those of other statements over the same sources.
	Listings *Listings
	// Functions may be set before any lookup.
	Functions []*ir.UserFunction

	sources  Sources
	confine  func(runtime.Source) runtime.Source // for the files that a statement names; nil if it may name any
	snapshot func(runtime.Source) (*runtime.Snapshot, error)
	lookups  []lookup
}

// Listings lists each table once, for statements that are compiled together. Goroutines may share it.
type Listings struct {
	byName sync.Map // to a function that remembers its result
}

func (l *Listings) get(name string, list func() (*runtime.Snapshot, error)) (*runtime.Snapshot, error) {
	once, _ := l.byName.LoadOrStore(name, sync.OnceValues(list))
	return once.(func() (*runtime.Snapshot, error))()
}

// lookup is a question that a catalog answered.
type lookup struct {
	name   string
	files  frontend.Files // with no paths, for a table by its name
	answer *ir.Table
}

// NewFileCatalog returns a catalog of the sources, and of any files that a statement names.
func NewFileCatalog(ctx context.Context, engine *runtime.Engine, sources Sources) *FileCatalog {
	ctx = localpath.LookingOnce(ctx)
	snapshot := func(source runtime.Source) (*runtime.Snapshot, error) { return engine.Snapshot(ctx, source) }
	return &FileCatalog{Snapshots: map[string]runtime.Source{}, Listings: &Listings{}, sources: sources, snapshot: snapshot}
}

// NewConfinedCatalog returns a catalog of the sources, and of files in the allowed folders.
func NewConfinedCatalog(ctx context.Context, engine *runtime.Engine, sources Sources, allowed Folders) *FileCatalog {
	c := NewFileCatalog(ctx, engine, sources)
	c.confine = allowed.confine
	return c
}

// TableNames implements frontend.Catalog.
func (c *FileCatalog) TableNames() []string { return slices.Sorted(maps.Keys(c.sources)) }

// Table implements frontend.Catalog.
func (c *FileCatalog) Table(name string) (*ir.Table, error) { return c.describe(lookup{name: name}) }

// View implements frontend.Catalog.
func (c *FileCatalog) View(string) *frontend.View { return nil }

// Definitions implements frontend.Catalog.
func (c *FileCatalog) Definitions() frontend.Definitions {
	return frontend.Definitions{Functions: c.Functions}
}

// Files implements frontend.Catalog.
func (c *FileCatalog) Files(files frontend.Files) (*ir.Table, error) {
	return c.describe(lookup{name: spellFiles(files), files: files})
}

// describe adds statistics to an answer, which takes a look at every row group.
func (c *FileCatalog) describe(l lookup) (*ir.Table, error) {
	table, err := c.answer(l)
	if table == nil {
		return nil, err
	}
	described := *table
	described.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		stats := c.Snapshots[table.Name].(*runtime.Snapshot).Stats(column.Name)
		described.Columns[i].Statistics = ir.ParseStatistics(column.Type, stats.Min.V, stats.Max.V, stats.Distinct)
	}
	return &described, nil
}

// find returns the name and the source of the table that a lookup asks for. The source is nil if there is none.
func (c *FileCatalog) find(l lookup) (name string, source runtime.Source, err error) {
	name, source = c.sources.Find(l.name)
	if l.files.Paths == nil {
		return name, source, nil
	}
	source, err = sourceOf(l.files)
	if err == nil && c.confine != nil {
		source = c.confine(source)
	}
	return name, source, err
}

// list returns a table's files, as the first to ask for them has found them.
func (c *FileCatalog) list(name string, source runtime.Source) (*runtime.Snapshot, error) {
	return c.Listings.get(name, func() (*runtime.Snapshot, error) { return c.snapshot(source) })
}

func (c *FileCatalog) answer(l lookup) (*ir.Table, error) {
	name, source, err := c.find(l)
	if err != nil {
		return nil, err
	}
	if source != nil {
		snapshot, err := c.list(name, source)
		if err != nil {
			return nil, err
		}
		c.Snapshots[name] = snapshot
		l.answer = tableOf(name, snapshot)
	}
	c.lookups = append(c.lookups, l)
	return l.answer, nil
}

func tableOf(name string, snapshot *runtime.Snapshot) *ir.Table {
	columns := snapshot.Columns()
	table := &ir.Table{Name: name, Rows: snapshot.Rows(), Columns: slices.Grow([]ir.TableColumn(nil), len(columns))}
	for _, c := range columns {
		column := ir.TableColumn{Field: ir.Field{Name: c.Name, Nullable: c.Nullable}}
		if t, ok := ir.ParseType(c.ExactType()); ok {
			column.Type = t
		} else {
			column.Unsupported = c.Type
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// Recorded returns a test of whether another catalog gives the answers that this one has given,
// with tables of about the same sizes, in which case a statement's plan suits both.
func (c *FileCatalog) Recorded() func(*FileCatalog) bool {
	lookups, functions := slices.Clone(c.lookups), c.Functions
	return func(other *FileCatalog) bool {
		other.anticipateLookups(lookups)
		return slices.Equal(functions, other.Functions) && !slices.ContainsFunc(lookups, other.answersOtherwise)
	}
}

// answersOtherwise reports whether a table has other columns than an earlier catalog found, or far more or fewer rows.
func (c *FileCatalog) answersOtherwise(earlier lookup) bool {
	then := earlier.answer
	now, err := c.answer(lookup{name: earlier.name, files: earlier.files})
	if now == nil || then == nil {
		return err != nil || now != then
	}
	return now.Name != then.Name || !slices.Equal(now.Columns, then.Columns) || max(now.Rows, then.Rows)/2 > min(now.Rows, then.Rows)
}

var _ frontend.Catalog = (*FileCatalog)(nil)
