package scan

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/localpath"
	"github.com/gqc-dev/gqc/ir"
)

// Source is where a table's files are.
type Source interface {
	// open is given the engine's footers. A file that cannot be read is no error yet.
	open(ctx context.Context, shared *Footers, filter Filter) (*Table, error)
}

type localSource []string

// FromPaths is the local files that some patterns name.
func FromPaths(patterns []string) Source { return localSource(slices.Clone(patterns)) }

func (s localSource) open(ctx context.Context, shared *Footers, filter Filter) (*Table, error) {
	patterns := make([]string, len(s))
	for i, pattern := range s {
		if err := localpath.CheckInput(pattern); err != nil {
			return nil, err
		}
		patterns[i] = filepath.ToSlash(pattern)
	}
	return shared.load(ctx, localFS{}, patterns, filter)
}

// localFS takes any path that the system does, which os.DirFS does not. Relative ones start from its folder, if it has one.
type localFS struct{ folder string }

func (l localFS) Open(name string) (fs.File, error)          { return os.Open(l.path(name)) }
func (l localFS) Stat(name string) (fs.FileInfo, error)      { return os.Stat(l.path(name)) }
func (l localFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(l.path(name)) }

func (l localFS) path(name string) string {
	if l.folder == "" || filepath.IsAbs(name) {
		return name
	}
	return l.folder + string(filepath.Separator) + name
}

// fsSource keeps its own footers, since its paths mean nothing to another.
type fsSource struct {
	fsys     fs.FS
	patterns []string
	footers  *Footers
}

// FromFS is the files of fsys that some patterns name.
func FromFS(fsys fs.FS, patterns []string) Source {
	s := &fsSource{fsys: fsys, footers: NewFooters()}
	for _, pattern := range patterns {
		s.patterns = append(s.patterns, strings.TrimPrefix(strings.TrimSuffix(pattern, "/"), "./"))
	}
	return s
}

func (s *fsSource) open(ctx context.Context, _ *Footers, filter Filter) (*Table, error) {
	return s.footers.load(ctx, s.fsys, s.patterns, filter)
}

// FromReader is one file, whose bytes never change. Errors call it by the name.
func FromReader(name string, r io.ReaderAt, size int64) Source {
	return FromFS(readerFile{io.NewSectionReader(r, 0, size), name}, []string{name})
}

// readerFile is a file, its description, and the file system that holds nothing else.
type readerFile struct {
	*io.SectionReader
	name string
}

func (f readerFile) Open(string) (fs.File, error) { return f, nil }
func (f readerFile) Stat() (fs.FileInfo, error)   { return f, nil }
func (f readerFile) Close() error                 { return nil }
func (f readerFile) Name() string                 { return f.name }
func (f readerFile) Mode() fs.FileMode            { return 0o444 }
func (f readerFile) ModTime() time.Time           { return time.Unix(0, 0) }
func (f readerFile) IsDir() bool                  { return false }
func (f readerFile) Sys() any                     { return nil }

type unsupportedSource struct {
	Source
	columns []ir.TableColumn
}

// WithUnsupported gives a source's files further columns, which it is an error to use.
func WithUnsupported(source Source, columns []ir.TableColumn) Source {
	return unsupportedSource{source, columns}
}

func (s unsupportedSource) open(ctx context.Context, shared *Footers, filter Filter) (*Table, error) {
	t, err := s.Source.open(ctx, shared, filter)
	for i := 0; err == nil && i < len(t.Files); i++ {
		f := *t.Files[i]
		for _, c := range s.columns {
			f.Columns = append(slices.Clip(f.Columns), &Column{TableColumn: c})
		}
		t.Files[i] = &f
	}
	return t, err
}
