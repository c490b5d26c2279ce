package commit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// patience is how long a writer waits for others. They hold the lock only to inspect and to swap,
// so one that keeps it for this long has most likely been stopped.
var patience = 30 * time.Second

// busyError says that the writer of a data set inside or around ours is at work in a folder, or died there.
// It is empty if that writer has already left.
type busyError struct {
	root   string
	marker string
}

func (*busyError) Error() string { return "another write is changing the same folder" }

// whileLocked runs work with the root's lock, once any dead writer's swap has been ended.
// If work meets a writer with another root, it waits for that one, and runs work again.
func whileLocked(ctx context.Context, root string, work func() error) error {
	tooLong := fmt.Errorf("another write has kept it locked for %v; try again once that has ended", patience)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, tooLong)
	defer cancel()
	for {
		err := withLock(ctx, root, work)
		var busy *busyError
		if !errors.As(err, &busy) {
			return err
		}
		// Nobody waits while holding a lock, so there is no deadlock.
		if busy.root != "" {
			err := withLock(ctx, busy.root, busy.checkMarkerIsGone)
			if err != nil && !isAbsent(err) {
				return err
			}
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

func (e *busyError) checkMarkerIsGone() error {
	if _, err := os.Lstat(e.marker); err == nil {
		return orphanError(e.marker)
	}
	return nil
}

// pause is of a random length, so that two writers that gave way to each other do not meet again.
func pause(ctx context.Context) error { return pauseUpTo(ctx, 20*time.Millisecond) }

func pauseUpTo(ctx context.Context, longest time.Duration) error {
	select {
	case <-time.After(rand.N(longest)):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func withLock(ctx context.Context, root string, work func() error) error {
	for {
		lock, err := tryLock(root)
		if err != nil {
			return err
		}
		if lock != nil {
			defer removeLock(lock)
			break
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
	if err := recoverRoot(root); err != nil {
		return fmt.Errorf("recovering from an interrupted write: %w", err)
	}
	return work()
}

// tryLock returns nil if another writer has the lock. The system frees that of a writer that dies.
func tryLock(root string) (*os.File, error) {
	path := filepath.Join(root, lockName)
	file, err := openLock(path)
	if file == nil {
		return nil, err
	}
	locked, err := lockFile(file)
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	// The last holder removes the file, perhaps after we have opened it.
	opened, _ := file.Stat() // SameFile takes nil
	named, _ := os.Stat(path)
	if !locked || !os.SameFile(opened, named) {
		return nil, file.Close()
	}
	return file, nil
}

// openLock returns nil if the file went away meanwhile.
func openLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		// Whoever may write to the data set must be able to lock it, whatever our umask.
		if folder, err := os.Stat(filepath.Dir(path)); err == nil {
			_ = file.Chmod(folder.Mode().Perm()&0o666 | 0o644)
		}
	}
	if !errors.Is(err, os.ErrExist) {
		return file, err
	}
	file, err = os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, os.ErrPermission) {
		file, err = os.Open(path) // which is enough for all but NFS
	}
	if isAbsent(err) {
		return nil, nil
	}
	return file, err
}
