package commit

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// seenWrite is a write to an object store, as a reader first found it.
type seenWrite struct {
	lock      string
	committed bool
	// removed has the URLs of the old files, once it is committed.
	removed map[string]bool
}

// forget has a store that remembers its listings ask again.
func (v *View) forget() {
	if remembering, ok := v.fsys.(interface{ Forget() }); ok {
		remembering.Forget()
	}
}

// readLock fails with ErrMovedOn unless the lock is a run's.
func (v *View) readLock(url string, r run) (committed bool, err error) {
	v.forget()
	content, err := v.readObject(url)
	if err != nil {
		return false, err
	}
	seen, err := parseRecord(content, url)
	if err == nil && seen.Run != r {
		return false, ErrMovedOn
	}
	return seen.Committed, err
}

// readObject tries again, since a lock is renewed while it is read.
func (v *View) readObject(url string) (content []byte, err error) {
	for range 3 {
		content, err = fs.ReadFile(v.fsys, url)
		if err == nil {
			return content, nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMovedOn
	}
	return nil, err
}

func rootOf(folder string, m marker) string {
	for range m.depth {
		folder = localpath.Dir(folder)
	}
	return localpath.Dir(localpath.Join(folder, lockName))
}

// findWrite learns how far the write has got whose marker is in a folder.
func (v *View) findWrite(folder, name string, m marker) (err error) {
	root := rootOf(folder, m)
	w := &seenWrite{lock: localpath.Join(root, lockName), removed: map[string]bool{}}
	w.committed, err = v.readLock(w.lock, m.run)
	if file := localpath.Join(folder, name); errors.Is(err, ErrMovedOn) && v.exists(file) {
		return orphanError(file)
	}
	if err != nil {
		return err
	}
	if w.committed {
		url := localpath.Join(root, m.run.journalName())
		content, err := v.readObject(url)
		if err != nil {
			return err
		}
		j, err := parseJournal(content, m.run, url)
		if err != nil {
			return err
		}
		for _, file := range j.Removed {
			w.removed[localpath.Join(root, file)] = true
		}
	}
	v.writes[m.run] = w
	return nil
}

// readObjects is ReadDir for a folder of an object store, where old and new files lie side by side during a swap.
func (v *View) readObjects(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(v.fsys, folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		m, ok := parseMarker(entry.Name())
		if ok && !localpath.IsHidden(entry.Name()) && v.writes[m.run] == nil {
			if err := v.findWrite(folder, entry.Name(), m); err != nil {
				return nil, err
			}
			return nil, errMetWrite // every listing must be newer than what is known of the write
		}
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, isHidden := parseMarker(entry.Name())
		for r, w := range v.writes {
			isHidden = isHidden || !w.committed && r.added(entry.Name()) || w.removed[localpath.Join(folder, entry.Name())]
		}
		return isHidden
	}), nil
}

var errMetWrite = errors.New("the listing met a write")

// writesAreAsSeen reports whether no write that the view has met has been committed or ended since.
func (v *View) writesAreAsSeen() bool {
	for r, w := range v.writes {
		committed, err := v.readLock(w.lock, r)
		if err != nil || committed != w.committed {
			return false
		}
	}
	return true
}
