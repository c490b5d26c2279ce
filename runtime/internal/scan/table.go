package scan

import (
	"context"
	"io/fs"
	"runtime"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"
)

// Table is the files that some patterns matched at one moment, less those of pruned partitions.
// As a Source, it is those same files.
type Table struct {
	// Key is the same for every listing of the same patterns.
	Key   string
	Files []*File

	footers *Footers // stands for the file system
	filter  Filter
}

func (t *Table) open(_ context.Context, _ *Footers, filter Filter) (*Table, error) {
	kept := slices.DeleteFunc(slices.Clone(t.Files), func(f *File) bool { return filter != nil && !filter(f.partitions) })
	return &Table{t.Key, kept, t.footers, filter}, nil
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

// Footers opens tables, and remembers the footers of files that have not changed.
type Footers struct {
	recent *lru.Cache[string, *File]
}

// NewFooters returns an empty cache.
func NewFooters() *Footers {
	recent, _ := lru.New[string, *File](1 << 15) // fails only for a size below 1
	return &Footers{recent}
}

// Open lists a source's files, and reads the footers of those that the filter keeps.
func (c *Footers) Open(ctx context.Context, source Source, filter Filter) (*Table, error) {
	t, err := source.open(ctx, c, filter)
	if err != nil {
		return nil, err
	}
	return t, t.Err()
}

// Survey opens all of a source. A bad file in a partition is left to the queries that do not prune it.
func (c *Footers) Survey(ctx context.Context, source Source) (*Table, error) {
	t, err := source.open(ctx, c, nil)
	if err != nil {
		return nil, err
	}
	certain := slices.ContainsFunc(t.Files, func(f *File) bool { return f.err != nil && len(f.partitions) == 0 })
	if certain || len(t.readable()) == 0 {
		return nil, t.Err()
	}
	return t, nil
}

func (t *Table) readable() []*File {
	return slices.DeleteFunc(slices.Clone(t.Files), func(f *File) bool { return f.err != nil })
}

func (c *Footers) load(ctx context.Context, fsys fs.FS, patterns []string, filter Filter) (*Table, error) {
	paths, err := list(ctx, fsys, patterns, filter)
	if err != nil {
		return nil, err
	}
	t := &Table{Key: strings.Join(patterns, "\x00"), footers: c, filter: filter}
	return t, t.read(ctx, fsys, paths)
}

// read gives the table its files.
func (t *Table) read(ctx context.Context, fsys fs.FS, paths []string) error {
	c := t.footers
	t.Files = make([]*File, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		if ctx.Err() != nil {
			break
		}
		if known, ok := c.recent.Get(path); ok && known.isIn(fsys) && known.isCurrent(fs.Stat(fsys, path)) {
			t.Files[i] = known
			continue
		}
		readers.Go(func() error {
			if t.Files[i] = readFile(fsys, path); t.Files[i].err == nil {
				c.recent.Add(path, t.Files[i])
			}
			return nil
		})
	}
	_ = readers.Wait() // each file keeps its own error
	return context.Cause(ctx)
}
