package compiler

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// Sources are tables by their names, which match in any case.
type Sources map[string]runtime.Source

// ErrTableSpelling is for a table that is not given as NewSources takes it.
var ErrTableSpelling = errors.New("table takes NAME=PATH")

// NewSources takes folders of tables, and tables as NAME=PATH. A name that is repeated has all its paths.
func NewSources(folders, tables []string) (Sources, error) {
	return newSources(folders, tables, runtime.Parquet)
}

// NewConfinedSources is NewSources, but no link leads a table of the folders out of the allowed ones.
func NewConfinedSources(folders, tables []string, allowed Folders) (Sources, error) {
	return newSources(folders, tables, allowed.parquet)
}

func newSources(folders, tables []string, inFolder func(paths ...string) runtime.Source) (Sources, error) {
	sources := Sources{}
	for _, folder := range folders {
		if err := sources.addFolder(folder, inFolder); err != nil {
			return nil, err
		}
	}
	paths := map[string][]string{}
	for _, table := range tables {
		name, path, _ := strings.Cut(table, "=")
		if name == "" || path == "" || localpath.IsURL(name) {
			return nil, fmt.Errorf("%w, not %q", ErrTableSpelling, localpath.Redact(table))
		}
		key := strings.ToLower(name)
		paths[key] = append(paths[key], path)
		sources.Set(name, runtime.Parquet(paths[key]...))
	}
	return sources, nil
}

// Find returns a table and its name as it was given, or nil.
func (s Sources) Find(name string) (string, runtime.Source) {
	for known, source := range s {
		if strings.EqualFold(known, name) {
			return known, source
		}
	}
	return name, nil
}

// Set adds a table, in place of any with that name.
func (s Sources) Set(name string, source runtime.Source) {
	known, _ := s.Find(name)
	delete(s, known)
	s[name] = source
}

// AddFolder makes a table of each Parquet or Arrow file and each folder in a folder.
func (s Sources) AddFolder(folder string) error { return s.addFolder(folder, runtime.Parquet) }

func (s Sources) addFolder(folder string, parquet func(paths ...string) runtime.Source) error {
	tree, entries, err := openFolder(folder)
	if err != nil {
		return err
	}
	found := Sources{}
	folded := map[string]bool{}
	for _, entry := range entries {
		path := joinPath(folder, entry.Name())
		name, err := tableAt(tree, path, entry)
		if err != nil {
			return err
		}
		if name == "" {
			continue
		}
		if folded[strings.ToLower(name)] {
			return fmt.Errorf("%s holds two tables named %s", folder, name)
		}
		folded[strings.ToLower(name)] = true
		found[name] = parquet(path)
	}
	arrowFiles := arrowFilesIn(folder, entries)
	if len(found)+len(arrowFiles) == 0 {
		return fmt.Errorf("%s holds no Parquet files or folders, and no Arrow files", folder)
	}
	maps.DeleteFunc(s, func(name string, _ runtime.Source) bool { return folded[strings.ToLower(name)] })
	maps.Copy(s, found)
	for _, paths := range arrowFiles {
		base := filepath.Base(paths[0])
		name := strings.TrimSuffix(base, filepath.Ext(base))
		_, other := s.Find(name)
		switch {
		case other != nil: // the file is likely to be an export of that table
		case len(paths) > 1:
			return fmt.Errorf("%s holds two tables named %s", folder, name)
		default:
			s[name] = parquet(paths[0])
		}
	}
	return nil
}

// arrowFilesIn returns the paths of a folder's Arrow files, by the names of their tables in lower case.
func arrowFilesIn(folder string, entries []os.DirEntry) map[string][]string {
	paths := map[string][]string{}
	for _, entry := range entries {
		name := entry.Name()
		if localpath.HasArrowSuffix(name) && !localpath.IsHidden(name) && !entry.IsDir() {
			table := strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
			paths[table] = append(paths[table], joinPath(folder, name))
		}
	}
	return paths
}

// tableAt returns the name of the table that an entry of a folder is, or "".
func tableAt(tree fs.FS, path string, entry fs.DirEntry) (string, error) {
	name := entry.Name()
	if localpath.IsHidden(name) {
		return "", nil
	}
	if localpath.HasParquetSuffix(name) {
		return strings.TrimSuffix(name, filepath.Ext(name)), nil
	}
	if isFolder(tree, path, entry) {
		return name, nil
	}
	isParquet := looksLikeParquet(tree, path)
	switch {
	case !isParquet:
		return "", nil
	case localpath.IsDataName(name):
		return name, nil
	}
	return "", fmt.Errorf("%s is a Parquet file with an unusual suffix, so it is ambiguous whether it is a table: "+
		"rename or move it, or name each table by its path", path)
}
