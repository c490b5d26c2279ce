package store

import (
	"io"
	"io/fs"
	"time"
)

// Store is a tree of files.
type Store struct {
	fsys     fs.FS
	identity *Identity
}

// Identity stands for a store in caches, which point to it weakly. The pointer gives it an allocation of its own.
type Identity struct{ _ *byte }

// Local is this machine's files. Relative paths start in folder, or if that is empty in the working directory.
func Local(folder string) *Store { return &Store{fsys: localFS{folder: folder}} }

// Confined is Local, but reaches nothing outside the allowed folders.
func Confined(folder string, allowed []string) *Store {
	return &Store{fsys: localFS{folder: folder, within: confine(allowed, folder)}}
}

// FromFS is the files of fsys.
func FromFS(fsys fs.FS) *Store { return &Store{fsys: fsys, identity: new(Identity)} }

// FromReader is one file with this name, whose bytes never change.
func FromReader(name string, r io.ReaderAt, size int64) *Store {
	return FromFS(readerFile{io.NewSectionReader(r, 0, size), name})
}

// FS lists the store.
func (s *Store) FS() fs.FS { return s.fsys }

// Identity is nil for local files and remote objects, whose versions tell apart the files that one path can mean.
func (s *Store) Identity() *Identity { return s.identity }

// LocalPath returns the path that the system knows a name by, if the store is local.
// It says nothing of whether the file may be read.
func (s *Store) LocalPath(name string) (path string, isLocal bool) {
	local, isLocal := s.fsys.(localFS)
	return local.systemPath(name), isLocal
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
