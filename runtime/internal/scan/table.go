package scan

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/ir"
)

// Table is the files that some patterns matched at one moment.
type Table struct {
	// Key is the same for every listing of the same patterns.
	Key   string
	Files []*File
}

// Footers opens tables, and remembers the footers of files that have not changed.
type Footers struct {
	recent *lru.Cache[string, *File]
}

// NewFooters returns an empty cache.
func NewFooters() *Footers {
	recent, _ := lru.New[string, *File](1 << 15) // fails only for a size below 1
	return &Footers{recent}
}

// Open lists the files and reads their footers.
func (c *Footers) Open(ctx context.Context, patterns []string) (*Table, error) {
	paths, err := list(patterns)
	if err != nil {
		return nil, err
	}
	t := &Table{Key: strings.Join(patterns, "\x00"), Files: make([]*File, len(paths))}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if ctx.Err() != nil {
			break
		}
		if known, ok := c.recent.Get(path); ok && known.isCurrent(os.Stat(path)) {
			t.Files[i] = known
			continue
		}
		readers.Go(func() (err error) {
			if t.Files[i], err = readFile(path); err == nil {
				c.recent.Add(path, t.Files[i])
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	return t, context.Cause(ctx)
}

// Group is one row group, and the columns to read of it.
type Group struct {
	File    *File
	Index   int
	Columns []*Column
}

// Rows counts the group's rows.
func (g Group) Rows() int64 { return g.File.groupRows[g.Index] }

// Rows counts the rows of some row groups.
func Rows(groups []Group) (rows int64) {
	for _, g := range groups {
		rows += g.Rows()
	}
	return rows
}

// Chunk returns the group's part of one of its Columns.
func (g Group) Chunk(column int) *Chunk { return &g.Columns[column].chunks[g.Index] }

// Wrap adds the place in the data to an error about one of the group's Columns.
func (g Group) Wrap(column int, err error) error {
	return fmt.Errorf("%s: column %q, row group %d: %w", g.File.Path, g.Columns[column].Name, g.Index, err)
}

// Groups returns the file's row groups, after checking that it has the fields.
func (f *File) Groups(fields []ir.Field) ([]Group, error) {
	columns := make([]*Column, len(fields))
	for i, field := range fields {
		var err error
		if columns[i], err = f.column(field); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
	}
	groups := make([]Group, 0, len(f.groupRows))
	for i, rows := range f.groupRows {
		if rows > 0 {
			groups = append(groups, Group{f, i, columns})
		}
	}
	return groups, nil
}

// Find returns the column with this name, in any case, or nil.
func (f *File) Find(name string) (found *Column) {
	for _, c := range f.Columns {
		if c.Name == name {
			return c
		}
		if found == nil && strings.EqualFold(c.Name, name) {
			found = c
		}
	}
	return found
}

func (f *File) column(field ir.Field) (*Column, error) {
	c := f.Find(field.Name)
	switch {
	case c == nil:
		return nil, fmt.Errorf("the file has no column %q", field.Name)
	case c.Unsupported == "" && Widens(c.Type, field.Type):
	case c.Unsupported == "BLOB" && c.Storage == Bytes && field.Type.Kind == ir.Varchar: // old writers leave text unmarked
	default:
		return nil, fmt.Errorf("column %q is %s in the file, and %s in the schema", c.Name, c.TypeName(), field.Type)
	}
	return c, nil
}

// Widens reports whether values stored as one type can be read as another without any arithmetic.
func Widens(stored, declared ir.Type) bool {
	return declared.Covers(stored) && declared.Scale == stored.Scale
}
