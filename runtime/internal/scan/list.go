// Package scan finds Parquet files, reads their footers, and plans which pages to read.
// It also decodes pages on the host.
package scan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// list expands files, folders and globs. The files of each come in the order of their names.
func list(patterns []string) ([]string, error) {
	var paths []string
	for _, pattern := range patterns {
		found, err := expand(pattern)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no Parquet files match %q", pattern)
		}
		slices.Sort(found)
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		return nil, errors.New("no Parquet files were named")
	}
	return paths, nil
}

func expand(pattern string) ([]string, error) {
	info, err := os.Stat(pattern)
	switch {
	case err == nil && info.IsDir():
		return listFolder(pattern)
	case err == nil:
		return []string{pattern}, nil
	case strings.Contains(pattern, "://"):
		return nil, fmt.Errorf("%s: only local files are supported", pattern)
	case strings.ContainsAny(pattern, "*?[{"):
		found, err := doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		return slices.DeleteFunc(found, func(path string) bool { return IsHidden(filepath.Base(path)) }), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", pattern, fs.ErrNotExist)
	}
	return nil, err
}

// IsHidden reports whether a name is of the kind that writers give to markers and unfinished files.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func listFolder(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case IsHidden(entry.Name()):
		case entry.IsDir() || entry.Type() == fs.ModeSymlink && isFolder(path):
			inner, err := listFolder(path)
			if err != nil {
				return nil, err
			}
			paths = append(paths, inner...)
		case strings.EqualFold(filepath.Ext(path), ".parquet"):
			paths = append(paths, path)
		}
	}
	return paths, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
