package compiler

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// Folders are where SQL that is not trusted may name files. They are absolute, so that a change of the working
// directory allows nothing new. A URL allows those below it.
type Folders []string

// With returns the folders and one more.
func (f Folders) With(folder string) (Folders, error) {
	if localpath.IsURL(folder) {
		if err := localpath.CheckPrefix(folder); err != nil {
			return nil, err
		}
		return append(slices.Clip(f), folder), nil
	}
	info, err := os.Stat(folder)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", folder)
	}
	if filepath.IsAbs(folder) {
		return append(slices.Clip(f), folder), nil
	}
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// SQL may spell the working directory with its links or without. Joining would take ".." by its text.
	relative := string(filepath.Separator) + folder
	return slices.Compact(append(slices.Clip(f), working+relative, localpath.Resolve(working)+relative)), nil
}

func (f Folders) files(paths ...string) runtime.Source { return f.confine(runtime.Files(paths...)) }

func (f Folders) confine(source runtime.Source) runtime.Source { return runtime.Within(f, source) }
