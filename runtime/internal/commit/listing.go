package commit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// listing is what a reader would see of one folder.
type listing struct {
	data    []string
	folders []string
	links   map[string]bool // which of both are links
	// aliases are links to folders of the data set, or above it. They add no rows, since a file is read once.
	aliases []string
}

// localFolders is the data set of a local write.
type localFolders struct{ write *Write }

func (t localFolders) list(folder string) (*listing, error) {
	return list(t.write.root, folder, t.write.run)
}

// hasOtherWriter leaves a file that cannot be read to its name.
func (t localFolders) hasOtherWriter(file string) (bool, error) {
	opened, err := os.Open(filepath.Join(t.write.root, file))
	if err != nil {
		return false, nil
	}
	defer func() { _ = opened.Close() }()
	isForeign, _ := t.write.options.IsForeign(opened)
	return isForeign, nil
}

// list fails on a table with a log, and with a *busyError on another run's marker. A folder that is gone is empty.
func list(root, folder string, own run) (*listing, error) {
	path := filepath.Join(root, folder)
	entries, err := os.ReadDir(path)
	if err != nil && !isAbsent(err) && !isClosed(folder, err) {
		return nil, err
	}
	l := &listing{}
	for _, entry := range entries {
		name := entry.Name()
		if format := localpath.LogFormat(os.DirFS(path), ".", name); format != "" {
			return nil, managedError(format, path)
		}
		m, isMarker := parseMarker(name)
		if isMarker && m.run != own {
			return nil, &busyError{root: filepath.Join(localpath.Resolve(path), m.toRoot()), marker: filepath.Join(path, name)}
		}
		if isMarker || localpath.IsHidden(name) {
			continue
		}
		if err := l.add(root, filepath.Join(path, name), entry.Type()); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *listing) add(root, path string, kind fs.FileMode) error {
	name := filepath.Base(path)
	if kind == fs.ModeSymlink {
		target, err := os.Stat(path)
		if err != nil {
			return nil // it leads to no data
		}
		if target.IsDir() && isAlias(root, localpath.Resolve(path)) {
			l.aliases = append(l.aliases, name)
			return nil
		}
		if l.links == nil {
			l.links = map[string]bool{}
		}
		l.links[name] = true
		kind = target.Mode().Type()
	}
	if kind.IsDir() {
		l.folders = append(l.folders, name)
		return nil
	}
	if !kind.IsRegular() || !localpath.IsDataName(name) {
		return nil
	}
	isData := localpath.HasParquetSuffix(name)
	if !isData {
		var err error
		isData, err = localpath.LooksLikeParquet(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if isData {
		l.data = append(l.data, name)
	}
	return nil
}

func isAlias(root, target string) bool {
	relative, err := filepath.Rel(root, target)
	if err != nil {
		return false
	}
	names := levels(filepath.ToSlash(relative))
	isAbove := len(names) > 0 && names[len(names)-1] == ".."
	return isAbove || !slices.ContainsFunc(names, localpath.IsHidden) // which ".." is too
}
