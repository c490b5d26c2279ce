package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// RefuseManagedObjects fails for a folder of an object store that is a table with a log, or lies in one, or whose
// bucket is not there. What the writer may not list shows no table.
func RefuseManagedObjects(fsys fs.FS, folder string) error {
	bucket, _ := localpath.SplitURL(folder)
	type place struct{ folder, log string }
	var places []place
	for ; ; folder = localpath.Dir(folder) {
		places = append(places, place{folder, "_delta_log"}, place{folder, ".hoodie"}, place{folder, "metadata"})
		if localpath.Dir(folder) == folder {
			break
		}
	}
	return sideBySide(append(places, place{folder: bucket}), func(p place) error {
		if p.log == "" {
			if _, err := fs.Stat(fsys, bucket); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("no such bucket: %w", err)
			}
		} else if format := localpath.LogFormat(fsys, p.folder, p.log); format != "" {
			return managedError(format, p.folder)
		}
		return nil
	})
}

// listObjects is list for a folder of an object store.
func listObjects(fsys fs.FS, folder string, own run) (*listing, error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &listing{}
	for _, entry := range entries {
		name := entry.Name()
		if format := localpath.LogFormat(fsys, folder, name); format != "" {
			return nil, managedError(format, folder)
		}
		m, isMarker := parseMarker(name)
		switch {
		case isMarker && m.run != own:
			return nil, &busyError{root: rootOf(folder, m), marker: localpath.Join(folder, name)}
		case isMarker || localpath.IsHidden(name):
		case entry.IsDir():
			l.folders = append(l.folders, name)
		case localpath.IsDataName(name):
			isData, err := isDataObject(fsys, localpath.Join(folder, name))
			if err != nil {
				return nil, err
			}
			if isData {
				l.data = append(l.data, name)
			}
		}
	}
	return l, nil
}

func isDataObject(fsys fs.FS, url string) (bool, error) {
	if localpath.HasParquetSuffix(url) {
		return true, nil
	}
	file, err := fsys.Open(url)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	return localpath.HasParquetMagic(file)
}

// objectFolders is a data set in an object store. Goroutines may share it, and it asks for nothing twice.
type objectFolders struct {
	fsys      fs.FS
	root      string
	run       run
	isForeign func(fs.File) (bool, error)
	// These have functions that remember their results.
	listings, writers sync.Map
}

func (t *objectFolders) list(folder string) (*listing, error) {
	once, _ := t.listings.LoadOrStore(folder, sync.OnceValues(func() (*listing, error) {
		return listObjects(t.fsys, localpath.Join(t.root, folder), t.run)
	}))
	return once.(func() (*listing, error))()
}

func (t *objectFolders) hasOtherWriter(file string) (bool, error) {
	once, _ := t.writers.LoadOrStore(file, sync.OnceValues(func() (bool, error) {
		opened, err := t.fsys.Open(localpath.Join(t.root, file))
		if err != nil {
			return false, err
		}
		defer func() { _ = opened.Close() }()
		return t.isForeign(opened)
	}))
	return once.(func() (bool, error))()
}

// listAll lists folders side by side, and returns their data files and their folders. The inspection comes upon any error.
func (t *objectFolders) listAll(folders []string) (data, below []string) {
	_ = sideBySide(folders, func(folder string) error {
		_, err := t.list(folder)
		return err
	})
	for _, folder := range folders {
		l, err := t.list(folder)
		if err != nil {
			return nil, nil
		}
		for _, name := range l.data {
			data = append(data, path.Join(folder, name))
		}
		for _, name := range l.folders {
			below = append(below, path.Join(folder, name))
		}
	}
	return data, below
}

// inspect looks at what a write of some partitions depends on. It asks for that side by side, a level at a time.
func (w *ObjectWrite) inspect(ctx context.Context, fsys fs.FS, own run, partitions []string) (*inspection, error) {
	if err := RefuseManagedObjects(fsys, w.root); err != nil {
		return nil, err
	}
	t := &objectFolders{fsys: fsys, root: w.root, run: own, isForeign: w.options.IsForeign}
	for level := []string{"."}; len(level) > 0 && w.options.Mode == Overwrite; {
		_, level = t.listAll(level)
	}
	if len(w.options.Keys) == 0 {
		t.askWriters(w.options.Mode, []string{"."})
	}
	s, err := newInspection(ctx, t, w.root, own, w.options)
	if err != nil || len(s.Keys) == 0 {
		return s, err
	}
	level := []string{"."}
	for depth := range s.Keys {
		level = s.foldersOf(level, partitions, depth)
		t.listAll(level)
	}
	t.askWriters(s.Mode, level)
	return s, nil
}

// askWriters reads side by side the footers that a replacement of some folders will look at.
func (t *objectFolders) askWriters(mode Mode, folders []string) {
	if mode != Replace {
		return
	}
	files, _ := t.listAll(folders)
	files = slices.DeleteFunc(files, func(file string) bool { return !partPattern.MatchString(path.Base(file)) })
	_ = sideBySide(files, func(file string) error { // the inspection comes upon any error
		_, err := t.hasOtherWriter(file)
		return err
	})
}

// foldersOf returns the folders in some parents that are at a depth on the way to any of some partitions.
func (s *inspection) foldersOf(parents, partitions []string, depth int) (folders []string) {
	valuesOf := func(folder string, count int, spell func(level int, text string) string) (values string) {
		for level, name := range levels(folder)[:count] {
			values += "/" + spell(level, valueOf(name))
		}
		return values
	}
	wanted := map[string]bool{}
	for _, partition := range partitions {
		if partition != "." {
			wanted[valuesOf(partition, depth+1, func(_ int, text string) string { return text })] = true
		}
	}
	for _, parent := range parents {
		above := valuesOf(parent, depth, func(level int, text string) string { return s.Keys[level].Respell(text) })
		found, _ := s.partitionsIn(parent) // the inspection comes upon any error
		for value, names := range found {
			for _, name := range names {
				if wanted[above+"/"+value] {
					folders = append(folders, path.Join(parent, name))
				}
			}
		}
	}
	return folders
}
