// Package atomicfile writes files and folders that appear only when they are whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a hidden file beside its final path.
type File struct {
	*os.File
	path string
}

// Prefix starts the name of all that is unfinished.
const Prefix = ".gqc-"

// HiddenIn returns a new path in a folder, which readers of data sets skip.
func HiddenIn(folder string) string { return filepath.Join(folder, Prefix+rand.Text()+".tmp") }

// Create starts a file. One that it will replace lends it its permissions.
func Create(path string, mode fs.FileMode) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
		}
	}
	file, err := os.OpenFile(HiddenIn(filepath.Dir(path)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &File{file, path}, nil
}

// Commit puts the file in place.
func (f *File) Commit() error {
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), f.path)
}

// Discard removes the file unless it was committed.
func (f *File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
