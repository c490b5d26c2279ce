package localpath

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A managed table is a folder whose log says which of its files hold live rows.

// The formats of managed tables.
const (
	Delta   = "Delta"
	Iceberg = "Iceberg"
	Hudi    = "Hudi"
)

// ManagedTable returns the format, and the table's folder, if a local path is such a table
// or lies inside one, as it is spelled or through links. The path need not exist.
func ManagedTable(path string) (format, root string) { return managedTable(path, localFormat) }

func localFormat(folder string) string { return TableFormat(os.DirFS(folder), ".") }

func managedTable(path string, formatOf func(folder string) string) (format, root string) {
	spellings := []string{Resolve(path)}
	hasParent := slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..")
	spelled, err := filepath.Abs(path)
	if err == nil && !hasParent && spelled != spellings[0] {
		spellings = append(spellings, spelled)
	}
	for _, folder := range spellings {
		for {
			format := formatOf(folder)
			if format != "" {
				return format, folder
			}
			parent := filepath.Dir(folder)
			if parent == folder {
				break
			}
			folder = parent
		}
	}
	return "", ""
}

type formatsKey struct{}

// LookingOnce returns a context for listing one statement's tables, which mostly lie in the same folders.
// Under it, RefuseManaged looks at each folder once.
func LookingOnce(ctx context.Context) context.Context {
	var formats sync.Map
	return context.WithValue(ctx, formatsKey{}, func(folder string) string {
		format, known := formats.Load(folder)
		if !known {
			format = localFormat(folder)
			formats.Store(folder, format)
		}
		return format.(string)
	})
}

// RefuseManaged fails for a local folder that is a managed table, or lies inside one.
func RefuseManaged(ctx context.Context, folder string) error {
	formatOf, remembers := ctx.Value(formatsKey{}).(func(string) string)
	if !remembers {
		formatOf = localFormat
	}
	format, root := managedTable(folder, formatOf)
	if format == "" {
		return nil
	}
	return ManagedError(format, root)
}

// ErrManaged is wrapped by a ManagedError.
var ErrManaged = errors.New("its folder also holds rows that were deleted or replaced, which only the table's log tells apart")

// ManagedError is the refusal to read a managed table as plain files.
func ManagedError(format, root string) error {
	if format == Hudi {
		return fmt.Errorf("%s: Hudi tables are not supported: %w", root, ErrManaged)
	}
	return fmt.Errorf("%s: this %s table can be read only whole, as a table of its own with that one path: %w", root, format, ErrManaged)
}

// Resolve returns an absolute path without links. The end of the path, from where it does not exist, is kept.
func Resolve(path string) string {
	if !filepath.IsAbs(path) {
		// Joining would clean the path, and ".." means something else after a link.
		working, _ := os.Getwd()
		path = working + string(filepath.Separator) + path
	}
	missing := ""
	for {
		resolved, err := filepath.EvalSymlinks(path)
		if err == nil {
			return filepath.Join(resolved, missing)
		}
		parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
		if parent == "" {
			return filepath.Join(path, missing)
		}
		path = parent
		missing = filepath.Join(name, missing)
	}
}

// TableFormat returns the format of the managed table that a folder is, or "".
func TableFormat(fsys fs.FS, folder string) string {
	for _, name := range []string{"_delta_log", ".hoodie", "metadata"} {
		format := LogFormat(fsys, folder, name)
		if format != "" {
			return format
		}
	}
	return ""
}

// LogFormat returns the format of the managed table whose log is the named entry of a folder, or "".
// For any other name it does not touch the file system.
func LogFormat(fsys fs.FS, folder, name string) string {
	isFolder := func() bool {
		info, err := fs.Stat(fsys, Join(folder, name))
		return err == nil && info.IsDir()
	}
	switch {
	case name == "_delta_log" && isFolder():
		return Delta
	case name == ".hoodie" && isFolder():
		return Hudi
	case name == "metadata" && isFolder():
		entries, _ := fs.ReadDir(fsys, Join(folder, name)) // a folder that cannot be read shows no table
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return IsIcebergMetadata(entry.Name()) }) {
			return Iceberg
		}
	}
	return ""
}

// IsIcebergMetadata reports whether a file is named as the metadata of an Iceberg table is.
func IsIcebergMetadata(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".metadata.json")
}

// Join is path.Join, but leaves ".." alone, since what it means after a link is not in the text.
func Join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case name == ".":
		return folder
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}
