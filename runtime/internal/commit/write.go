package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gqc-dev/gqc/internal/base/atomicfile"
	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// Mode says which data a write removes.
type Mode int

const (
	// Replace removes our own files from the partitions that get new ones, and refuses anyone else's there.
	Replace Mode = iota
	// Append removes no rows.
	Append
	// Overwrite removes every data file.
	Overwrite
)

// Key is one level of partitions.
type Key struct {
	Name string
	// Respell takes what follows the equals sign in a folder's name, and returns this write's spelling
	// of the same value, or "" if it has none.
	Respell func(text string) string
}

// Options describe a write.
type Options struct {
	Mode Mode
	Keys []Key
	// IsForeign looks into a file that is named as ours are, and reports whether another program wrote it.
	IsForeign func(fs.File) (bool, error)
}

// File is a whole, synced file in the stage.
type File struct {
	Name string
	// Partition is like "a=1/b=2", or "." for the root. If there are keys, a file for the root is a placeholder:
	// it has no rows, and is kept only while the data set has no other file.
	Partition string
	Size      int64
}

// Write is one write to a data set, from before its first file until its commit.
type Write struct {
	options Options
	root    string // absolute, and without links
	stage   string
	run     run
	created bool        // whether there was no root
	early   *inspection // of the data set as it was at the start
}

// CheckFile refuses a single file that lies in a table with a log, which we would not keep.
// A log that is still empty names no files, so a new one may be put beside it.
func CheckFile(path string) error {
	format, root := localpath.ManagedTable(path)
	if format == "" {
		return nil
	}
	_, err := os.Lstat(path)
	if isAbsent(err) && hasEmptyLog(format, root) {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, managedError(format, root))
}

func hasEmptyLog(format, root string) bool {
	log, ok := map[string]string{"Delta": "_delta_log", "Hudi": ".hoodie"}[format]
	if !ok {
		return false
	}
	names, err := namesIn(filepath.Join(root, log))
	return err == nil && len(names) == 0
}

func managedError(format, root string) error {
	return fmt.Errorf("%s is a table in the %s format, which gqc does not write", root, format)
}

// Begin makes the stage, and refuses all that can be refused before the partitions are known.
func Begin(ctx context.Context, folder string, options Options) (*Write, error) {
	if format, root := localpath.ManagedTable(folder); format != "" {
		return nil, fmt.Errorf("cannot write to %s: %w", folder, managedError(format, root))
	}
	w := &Write{options: options, root: localpath.Resolve(folder), run: newRun()}
	w.stage = atomicfile.HiddenIn(w.root)
	if err := w.begin(ctx); err != nil {
		w.Discard()
		return nil, w.failure(err)
	}
	return w, nil
}

func (w *Write) begin(ctx context.Context) error {
	_, err := os.Lstat(w.root)
	w.created = errors.Is(err, fs.ErrNotExist)
	if err := makeRoot(w.root); err != nil {
		return err
	}
	// The new rows may be bound for a folder that few can read.
	if err := os.Mkdir(w.stage, 0o700); err != nil {
		return err
	}
	return whileLocked(ctx, w.root, func() (err error) {
		w.early, err = w.inspect(ctx)
		return err
	})
}

func (w *Write) inspect(ctx context.Context) (*inspection, error) {
	return newInspection(ctx, localFolders{w}, w.root, w.run, w.options)
}

// makeRoot is os.MkdirAll, and syncs what it makes.
func makeRoot(folder string) error {
	parent := filepath.Dir(folder)
	_, err := os.Stat(folder)
	if !errors.Is(err, fs.ErrNotExist) || parent == folder {
		return err
	}
	if err := makeRoot(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return syncFolder(parent)
}

// Stage returns the folder for the new files. Their names must not end as those of data files do,
// since some readers' wildcards enter hidden folders. Once the stage is gone, nobody may make it again.
func (w *Write) Stage() string { return w.stage }

// Check refuses a partition that Commit would refuse, so that a write can fail as soon as it meets one.
func (w *Write) Check(partition string) error {
	_, err := w.early.locate(partition)
	var busy *busyError
	if err == nil || errors.As(err, &busy) { // Commit will wait its turn
		return nil
	}
	return w.failure(err)
}

// Commit puts the files in place, each partition's in their order. Unless its error says otherwise,
// a commit that fails has changed nothing.
func (w *Write) Commit(ctx context.Context, files []File) error {
	var tidying error
	err := whileLocked(ctx, w.root, func() error {
		if format, root := localpath.ManagedTable(w.root); format != "" {
			return managedError(format, root)
		}
		inspected, err := w.inspect(ctx)
		if err != nil {
			return err
		}
		p, err := newPlan(inspected, files)
		if err != nil {
			return err
		}
		s := &swap{root: w.root, stage: w.stage, run: w.run}
		if err := s.apply(ctx, p); err != nil {
			return s.undoAfter(err)
		}
		tidying = s.finish()
		return nil
	})
	if err != nil {
		return w.failure(err)
	}
	if tidying != nil {
		return fmt.Errorf("the new rows are in %s, but what is left of the old ones could not be cleared: %w", w.root, tidying)
	}
	return nil
}

func (w *Write) failure(err error) error { return fmt.Errorf("cannot write to %s: %w", w.root, err) }

// StageError explains an error on a file of the stage.
func StageError(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the write's staging folder, or a file in it, was removed: %w", err)
	}
	return err
}

// Discard removes whatever has not been put in place.
func (w *Write) Discard() {
	_ = os.RemoveAll(w.stage)
	if w.created {
		_ = os.Remove(w.root) // which fails unless it is empty
	}
}
