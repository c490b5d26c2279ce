package compiler

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/atomicfile"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
)

// Output is a generated file.
type Output struct {
	Path string
	Text []byte
	// kernels, if set, are compiled for the text when it is written.
	kernels *prebuilt.Plan
	// obsolete is set for a generated file that is to be removed.
	obsolete bool
}

// Outputs are the files of one run of the compiler.
type Outputs []Output

// Stale returns the paths whose contents on disk are not the generated ones.
func (outputs Outputs) Stale() (paths []string) {
	for _, o := range outputs {
		if !o.isOnDisk() {
			paths = append(paths, o.Path)
		}
	}
	return paths
}

// isOnDisk reports whether the disk is as o wants it. It ignores line endings.
func (o Output) isOnDisk() bool {
	current, err := os.ReadFile(o.Path)
	if o.obsolete {
		return errors.Is(err, fs.ErrNotExist)
	}
	if o.kernels != nil {
		return o.kernels.IsMetBy(current)
	}
	return bytes.Equal(bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")), o.Text)
}

// Write puts the stale files in place, once all of them have been written, and then removes the obsolete ones.
func (outputs Outputs) Write(ctx context.Context) (err error) {
	var files []*atomicfile.File
	var obsolete []string
	for _, o := range slices.DeleteFunc(slices.Clone(outputs), Output.isOnDisk) {
		if o.obsolete {
			obsolete = append(obsolete, o.Path)
			continue
		}
		if o.kernels != nil {
			o.Text, err = o.kernels.Compile(ctx)
			if err != nil {
				return err
			}
		}
		if err := os.MkdirAll(filepath.Dir(o.Path), 0o777); err != nil {
			return err
		}
		file, err := atomicfile.Create(o.Path, 0o666)
		if err != nil {
			return err
		}
		defer file.Discard()
		if _, err := file.Write(o.Text); err != nil {
			return err
		}
		files = append(files, file)
	}
	for _, file := range files {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	for _, path := range obsolete {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
