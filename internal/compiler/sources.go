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
	return newSources(folders, tables, runtime.Files)
}

// NewConfinedSources is NewSources, but no link leads a table of the folders out of the allowed ones.
func NewConfinedSources(folders, tables []string, allowed Folders) (Sources, error) {
	return newSources(folders, tables, allowed.files)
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
		sources.Set(name, runtime.Files(paths[key]...))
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

// AddFolder makes a table of each Parquet, Arrow, CSV or JSON file and each folder in a folder.
func (s Sources) AddFolder(folder string) error { return s.addFolder(folder, runtime.Files) }

func (s Sources) addFolder(folder string, files func(paths ...string) runtime.Source) error {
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
		found[name] = files(path)
	}
	arrowFiles, textFiles := filesIn(folder, entries, arrowTable), filesIn(folder, entries, textTable)
	if len(found)+len(arrowFiles)+len(textFiles) == 0 {
		return fmt.Errorf("%s holds no Parquet files or folders, and no Arrow, CSV or JSON files", folder)
	}
	maps.DeleteFunc(s, func(name string, _ runtime.Source) bool { return folded[strings.ToLower(name)] })
	maps.Copy(s, found)
	for _, named := range append(arrowFiles, textFiles...) {
		_, other := s.Find(named.table)
		switch {
		case other != nil: // the file is likely to be an export of that table
		case len(named.paths) > 1: // which only a query for it has to hear of
			s[named.table] = runtime.ParquetFS(failingFS{fmt.Errorf("%s holds two tables named %s", folder, named.table)})
		default:
			s[named.table] = files(named.paths[0])
		}
	}
	return nil
}

type failingFS struct{ err error }

func (f failingFS) Open(string) (fs.File, error) { return nil, f.err }

// namedFiles is those of a folder that give one name to a table.
type namedFiles struct {
	table string
	paths []string
}

// filesIn groups a folder's files by the tables that they name. tableOf gives "" for a file to leave out.
func filesIn(folder string, entries []os.DirEntry, tableOf func(name string) string) (all []*namedFiles) {
	byTable := map[string]*namedFiles{}
	for _, entry := range entries {
		table := tableOf(entry.Name())
		if table == "" || localpath.IsHidden(entry.Name()) || entry.IsDir() {
			continue
		}
		named := byTable[strings.ToLower(table)]
		if named == nil {
			named = &namedFiles{table: table}
			byTable[strings.ToLower(table)] = named
			all = append(all, named)
		}
		named.paths = append(named.paths, joinPath(folder, entry.Name()))
	}
	return all
}

func arrowTable(name string) string {
	if !localpath.HasArrowSuffix(name) {
		return ""
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func textTable(name string) string {
	if localpath.TextFormat(name) == "" {
		return ""
	}
	return localpath.WithoutTextSuffix(name)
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
