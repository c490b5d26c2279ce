package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/atomicfile"
)

// swap changes a data set, in the steps that the package's comment lists. Its root is locked.
type swap struct {
	root    string
	stage   string
	run     run
	folders []string // that it has claimed, or begun to
}

// Tests replace these.
var (
	// beforeStep can stop or fail a swap between any two changes to the file system.
	beforeStep = func() error { return nil }
	syncFolder = atomicfile.SyncFolder
)

func (s *swap) path(folder, name string) string { return filepath.Join(s.root, folder, name) }

// apply goes as far as the step that commits.
func (s *swap) apply(ctx context.Context, p *plan) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A change of one step has nothing to undo, and need not stop other readers.
	oneStep := p.isOneStep()
	flag := s.run.undoFlag()
	if oneStep {
		flag = s.run.doneFlag()
	}
	if err := create(s.path(".", flag), ""); err != nil {
		return err
	}
	if err := syncFolder(s.root); err != nil {
		return err
	}
	if err := s.claim(ctx, p, oneStep); err != nil {
		return err
	}
	if err := s.setAside(p); err != nil {
		return err
	}
	if err := s.moveIn(p); err != nil {
		return err
	}
	if oneStep {
		return nil
	}
	return rename(s.path(".", flag), s.path(".", s.run.doneFlag()))
}

// claim marks each folder that will change, and then makes sure that it is as the plan found it.
func (s *swap) claim(ctx context.Context, p *plan, hidden bool) error {
	folders := &folderMaker{root: s.root, models: p.models, ready: map[string]bool{".": true}, names: map[string][]string{}}
	for _, folder := range slices.Sorted(maps.Keys(p.changes)) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		s.folders = append(s.folders, folder)
		if err := folders.make(folder); err != nil {
			return err
		}
		name := marker{s.run, len(levels(folder))}.name(hidden)
		if err := create(s.path(folder, name), markerText); err != nil {
			return err
		}
		l, err := list(s.root, folder, s.run)
		if err != nil {
			return err
		}
		c := p.changes[folder]
		if !slices.Equal(l.data, c.seen) {
			return &busyError{}
		}
		for _, file := range c.added {
			if err := file.setAccess(s.staged(file), s.path(folder, "")); err != nil {
				return StageError(err)
			}
		}
	}
	// A new folder's own name is in its parent.
	return s.sync(slices.Collect(maps.Keys(folders.ready)))
}

func (s *swap) staged(a addition) string { return filepath.Join(s.stage, a.staged.Name) }

func (a addition) setAccess(staged, folder string) error {
	if a.model == nil {
		return atomicfile.InheritGroup(staged, folder)
	}
	return atomicfile.CopyAccess(staged, a.model.path, a.model.info)
}

func (s *swap) setAside(p *plan) error {
	info, err := os.Lstat(s.path(".", successName))
	if err == nil && info.Mode().IsRegular() {
		if err := rename(s.path(".", successName), s.path(".", s.run.aside(successName))); err != nil {
			return err
		}
	}
	for _, folder := range s.folders {
		for _, name := range p.changes[folder].removed {
			if err := rename(s.path(folder, name), s.path(folder, s.run.aside(name))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *swap) moveIn(p *plan) error {
	for _, folder := range s.folders {
		for _, file := range p.changes[folder].added {
			if err := rename(s.staged(file), s.path(folder, file.name)); err != nil {
				return StageError(err)
			}
		}
	}
	return s.sync(s.folders)
}

// undoAfter undoes a swap that has failed, and returns the error to report.
func (s *swap) undoAfter(failure error) error {
	if err := s.undo(); err != nil {
		return fmt.Errorf("%s; the next write will put the old files back, which failed too: %w", failure.Error(), err)
	}
	return failure
}

func (s *swap) sync(folders []string) error {
	for _, folder := range folders {
		err := syncFolder(s.path(folder, ""))
		if err != nil && !isAbsent(err) {
			return err
		}
	}
	return nil
}

// folderMaker makes partitions' folders.
type folderMaker struct {
	root   string
	models map[string]string
	ready  map[string]bool
	names  map[string][]string // the sorted entries of parents
}

func (f *folderMaker) make(folder string) error {
	if f.ready[folder] {
		return nil
	}
	if err := f.make(path.Dir(folder)); err != nil {
		return err
	}
	f.ready[folder] = true
	if err := beforeStep(); err != nil {
		return err
	}
	full := filepath.Join(f.root, folder)
	err := os.Mkdir(full, 0o777)
	if errors.Is(err, fs.ErrExist) {
		return f.checkExisting(full)
	}
	if err != nil || f.models[folder] == "" {
		return err
	}
	model := filepath.Join(f.root, f.models[folder])
	info, err := os.Stat(model)
	if err != nil {
		return err
	}
	return atomicfile.CopyAccess(full, model, info)
}

// checkExisting makes sure that a folder has this very name. Where a file system ignores case, k=a would also be k=A.
func (f *folderMaker) checkExisting(full string) error {
	parent, name := filepath.Split(full)
	_, listed := slices.BinarySearch(f.names[parent], name)
	if !listed {
		names, err := namesIn(parent)
		if err != nil {
			return err
		}
		f.names[parent] = names
		listed = slices.Contains(names, name)
	}
	if !listed {
		return fmt.Errorf("this file system cannot tell %s from a name that is there already", full)
	}
	info, err := os.Lstat(full)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", full)
	}
	return err
}

func create(path, text string) error {
	if err := beforeStep(); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func rename(from, to string) error {
	if err := beforeStep(); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func remove(path string) error {
	if err := beforeStep(); err != nil {
		return err
	}
	err := os.Remove(path)
	if isAbsent(err) {
		return nil
	}
	return err
}
