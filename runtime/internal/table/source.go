package table

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Source is where a table's rows are.
type Source interface {
	// open finds the files. One that cannot be read is no error yet.
	open(ctx context.Context, o *Opener, r request) (*Table, error)
}

// Needs is what a query wants of a table. The zero Needs is all of it.
type Needs struct {
	Filter Filter
	// Fields are those that the query reads. They matter only with a Filter.
	Fields []ir.Field
}

// request says which of a source's files are wanted, and how.
type request struct {
	Needs
	withoutPartitions bool
	// confined is set if nothing may be reached outside the folders of within.
	confined bool
	within   []string
	formatRequest
	logRequest
}

func joinKey(parts ...string) string { return strings.Join(parts, "\x00") }

type pathSource struct{ patterns []string }

// FromPaths is the files that some patterns name.
func FromPaths(patterns []string) Source { return pathSource{slices.Clone(patterns)} }

func (s pathSource) open(ctx context.Context, o *Opener, r request) (*Table, error) {
	if s.HasURLs() {
		return o.openURLs(ctx, s.patterns, r)
	}
	patterns := make([]string, len(s.patterns))
	for i, pattern := range s.patterns {
		if pattern == "" {
			return nil, fmt.Errorf("the path of the %s files is empty", r.usualFormat())
		}
		patterns[i] = filepath.ToSlash(pattern)
	}
	if r.confined {
		return o.openIn(ctx, store.Confined("", r.within), patterns, r)
	}
	return o.openIn(ctx, store.Local(""), patterns, r)
}

type storeSource struct {
	store    *store.Store
	patterns []string
}

// FromFS is the files of fsys that some patterns name.
func FromFS(fsys fs.FS, patterns []string) Source {
	s := &storeSource{store: store.FromFS(fsys)}
	for _, pattern := range patterns {
		s.patterns = append(s.patterns, strings.TrimPrefix(strings.TrimSuffix(pattern, "/"), "./"))
	}
	return s
}

// FromReader is one file, whose bytes never change. Errors call it by the name.
func FromReader(name string, r io.ReaderAt, size int64) Source {
	return &storeSource{store: store.FromReader(name, r, size), patterns: []string{name}}
}

func (s *storeSource) open(ctx context.Context, o *Opener, r request) (*Table, error) {
	return o.openIn(ctx, s.store, s.patterns, r)
}

// FromMemory is rows that are in no file. Errors call them by the name.
func FromMemory(name string, described format.Header) Source {
	f := &File{object: store.Object{Path: name}, header: described}
	return &Table{Key: name, Files: []*File{f}, identity: new(store.Identity)}
}

// Failed is a source whose every use is an error.
func Failed(err error) Source { return failedSource{err} }

type failedSource struct{ err error }

func (s failedSource) open(context.Context, *Opener, request) (*Table, error) { return nil, s.err }

// variant is a source that is opened in another way.
type variant struct {
	Source
	// name tells its rows from those of the source. It is empty if they are the same.
	name   string
	change func(*request)
}

// WithoutPartitions is a source in which the names of folders mean nothing.
func WithoutPartitions(source Source) Source {
	return &variant{source, "without partitions", func(r *request) { r.withoutPartitions = true }}
}

// Within is a source whose paths reach nothing outside some folders.
func Within(folders []string, source Source) Source {
	folders = slices.Clone(folders)
	return &variant{source, "", func(r *request) { r.confined, r.within = true, folders }}
}

func (v *variant) open(ctx context.Context, o *Opener, r request) (*Table, error) {
	v.change(&r)
	t, err := v.Source.open(ctx, o, r)
	if err != nil {
		return nil, err
	}
	if v.name != "" {
		t.Key = joinKey(t.Key, "", v.name)
	}
	return t, nil
}
