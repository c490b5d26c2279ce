package commit

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// View is how a reader lists folders. Where a swap is under way or was interrupted, it shows that write's
// old files until the write is committed, and then its new ones.
type View struct {
	fsys   fs.FS
	flags  map[run]string     // the path of each run's flag, as it was first seen
	stored map[string]string  // where the files are that were set aside
	writes map[run]*seenWrite // in an object store
}

// ErrMovedOn ends a listing that a write has overtaken. A reader returns it once it has given up listing again.
var ErrMovedOn = errors.New("writes keep changing the folder while it is listed")

// Read calls list with a view, and again whenever a write that it has met is committed or undone meanwhile.
func Read[T any](fsys fs.FS, list func(*View) (T, error)) (T, error) {
	writes := map[run]*seenWrite{}
	for range 100 {
		v := &View{fsys: fsys, flags: map[run]string{}, stored: map[string]string{}, writes: writes}
		listed, err := list(v)
		if errors.Is(err, errMetWrite) {
			continue
		}
		if !errors.Is(err, ErrMovedOn) && v.isCurrent() && v.writesAreAsSeen() {
			return listed, err
		}
		clear(writes)
	}
	var none T
	return none, ErrMovedOn
}

func (v *View) isCurrent() bool {
	for _, flag := range v.flags {
		if !v.exists(flag) {
			return false
		}
	}
	return true
}

func (v *View) exists(file string) bool {
	_, err := fs.Stat(v.fsys, file)
	return err == nil
}

// Stored returns the path at which a file that ReadDir has shown can be opened.
func (v *View) Stored(file string) string {
	if aside, ok := v.stored[file]; ok {
		return aside
	}
	return file
}

// HasMarkers reports whether a folder's entries show a write. If not, a View would show them as they are.
func HasMarkers(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_, isMarker := parseMarker(entry.Name())
		return isMarker
	})
}

// ReadDir is fs.ReadDir, as the view shows the folder.
func (v *View) ReadDir(folder string) ([]fs.DirEntry, error) {
	if localpath.IsURL(folder) {
		return v.readObjects(folder)
	}
	entries, err := fs.ReadDir(v.fsys, folder)
	if err != nil {
		return nil, err
	}
	var uncommitted []run
	for _, entry := range entries {
		m, ok := parseMarker(entry.Name())
		if !ok || localpath.IsHidden(entry.Name()) {
			continue
		}
		if v.flags[m.run] == "" {
			if err := v.findFlag(folder, entry.Name(), m); err != nil {
				return nil, err
			}
			return v.ReadDir(folder) // the entries must be newer than the flag
		}
		if path.Base(v.flags[m.run]) == m.run.undoFlag() {
			uncommitted = append(uncommitted, m.run)
		}
	}
	for _, r := range uncommitted {
		entries = v.undo(r, folder, entries)
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, isMarker := parseMarker(entry.Name())
		return isMarker
	}), nil
}

func (v *View) findFlag(folder, name string, m marker) error {
	for _, flag := range []string{m.run.undoFlag(), m.run.doneFlag()} {
		// An fs.FS takes only a clean path, and after a link only the other leads to the root.
		upwards := localpath.Join(folder, m.toRoot()+flag)
		for _, file := range []string{path.Clean(upwards), upwards} {
			if v.exists(file) {
				v.flags[m.run] = file
				return nil
			}
		}
	}
	if file := localpath.Join(folder, name); v.exists(file) {
		return orphanError(file)
	}
	return ErrMovedOn
}

// undo returns a folder's entries as they were before a run.
func (v *View) undo(r run, folder string, entries []fs.DirEntry) []fs.DirEntry {
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return r.added(entry.Name()) })
	for i, entry := range entries {
		if original, ok := r.original(entry.Name()); ok {
			v.stored[localpath.Join(folder, original)] = localpath.Join(folder, entry.Name())
			entries[i] = renamedEntry{entry, original}
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

type renamedEntry struct {
	fs.DirEntry
	name string
}

func (e renamedEntry) Name() string { return e.name }
