package compiler

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/internal/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// Sources are tables by their names, which match in any case.
type Sources map[string]runtime.Source

// ErrTableSpelling is for a table that is not given as NewSources takes it.
var ErrTableSpelling = errors.New("table takes NAME=PATH")

// NewSources takes folders of tables, and tables as NAME=PATH. A name that is repeated has all its paths.
func NewSources(folders, tables []string) (Sources, error) {
	sources := Sources{}
	for _, folder := range folders {
		if err := sources.AddFolder(folder); err != nil {
			return nil, err
		}
	}
	paths := map[string][]string{}
	for _, table := range tables {
		name, path, _ := strings.Cut(table, "=")
		if name == "" || path == "" {
			return nil, fmt.Errorf("%w, not %q", ErrTableSpelling, table)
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

// AddFolder makes a table of each Parquet file and each folder in a folder.
func (s Sources) AddFolder(folder string) error {
	if err := localpath.CheckInput(folder); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	found := Sources{}
	for _, entry := range entries {
		path, name := filepath.Join(folder, entry.Name()), entry.Name()
		if localpath.IsHidden(name) {
			continue
		}
		if strings.EqualFold(filepath.Ext(name), ".parquet") {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		} else if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		if _, other := found.Find(name); other != nil {
			return fmt.Errorf("%s holds two tables named %s", folder, name)
		}
		found[name] = runtime.Parquet(path)
		s.Set(name, found[name])
	}
	if len(found) == 0 {
		return fmt.Errorf("%s holds no Parquet files or folders", folder)
	}
	return nil
}
