package commit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// An object store renames nothing, and frees no dead writer's lock. So the swap there has other steps:
//
//  1. It takes the lock, which is an object that it keeps renewing (lease.go).
//  2. It writes a journal of all that it will add and remove (journal.go).
//  3. It claims each folder that will change, with a marker.
//  4. It has the store copy the staged files in, beside the old ones.
//  5. It notes in the lock that it is committed. This one conditional put commits the write.
//  6. It removes the old files, the markers, the journal and the lock.
//
// A View that meets a marker reads the lock, and hides the new files until step 5 and the old ones from then on.

// Bucket is an object store. Its paths are URLs.
type Bucket interface {
	// Look gives a function the objects as they are from now on. It asks for each listing once.
	Look(ctx context.Context, look func(fs.FS) error) error
	Get(ctx context.Context, url string) (content []byte, tag string, err error)
	Put(ctx context.Context, url, content string) error
	// Swap is Put for an object that has a tag, or with "" is absent. Else it fails with an fs.ErrExist.
	Swap(ctx context.Context, url, content, tag string) error
	Copy(ctx context.Context, url, from string, size int64) error
	// Delete leaves an object that has another tag, unless that is "".
	Delete(ctx context.Context, url, tag string) error
	// Clear removes everything below a folder.
	Clear(ctx context.Context, folder string) error
}

// ObjectWrite is a Write to a data set in an object store.
type ObjectWrite struct {
	ctx     context.Context
	bucket  Bucket
	options Options
	root    string
	stage   string
	checked bool
}

// BeginObjects refuses all that can be refused before the partitions are known.
func BeginObjects(ctx context.Context, bucket Bucket, folder string, options Options) (*ObjectWrite, error) {
	w := &ObjectWrite{ctx: ctx, bucket: bucket, options: options, root: strings.TrimSuffix(folder, "/")}
	w.stage = localpath.Join(w.root, ".gqc-"+string(newRun())+".tmp")
	err := bucket.Look(ctx, func(fsys fs.FS) error {
		if info, err := fs.Stat(fsys, w.root); err == nil && !info.IsDir() && info.Size() > 0 {
			return errors.New("it is a file, and not a folder")
		}
		_, err := w.inspect(ctx, fsys, newRun(), nil)
		return err
	})
	return w, w.unlessBusy(err)
}

// unlessBusy is for a look without the lock. Commit will wait its turn.
func (w *ObjectWrite) unlessBusy(err error) error {
	if _, isBusy := errors.AsType[*busyError](err); isBusy || err == nil {
		return nil
	}
	return w.failure(err)
}

func (w *ObjectWrite) failure(err error) error {
	return fmt.Errorf("cannot write to %s: %w", w.root, err)
}

// Stage returns the URL of the folder for the new files.
func (w *ObjectWrite) Stage() string { return w.stage }

// Check is Write.Check, for the first partition alone: each would hold the query up for some round trips.
func (w *ObjectWrite) Check(partition string) error {
	if w.checked || w.options.Mode == Overwrite {
		return nil
	}
	w.checked = true
	return w.unlessBusy(w.bucket.Look(w.ctx, func(fsys fs.FS) error {
		s, err := w.inspect(w.ctx, fsys, newRun(), []string{partition})
		if err == nil {
			_, err = s.locate(partition)
		}
		return err
	}))
}

// Discard removes whatever has not been put in place.
func (w *ObjectWrite) Discard() { _ = w.bucket.Clear(context.WithoutCancel(w.ctx), w.stage) }

// objectPatience is how long a writer waits for live ones, whose swaps copy all their files.
const objectPatience = 10 * time.Minute

// Commit is Write.Commit.
func (w *ObjectWrite) Commit(ctx context.Context, files []File) error {
	tooLong := fmt.Errorf("other writes have kept it locked for %v; try again once they have ended", objectPatience)
	waiting, cancel := context.WithTimeoutCause(ctx, objectPatience, tooLong)
	defer cancel()
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		l, err := w.lock(waiting, w.root)
		if err != nil {
			return w.failure(err)
		}
		err = w.swap(ctx, l, files)
		busy, isBusy := errors.AsType[*busyError](err)
		if !isBusy {
			return err
		}
		// Nobody waits while holding a lock, so there is no deadlock.
		if err := cmp.Or(w.awaitOther(waiting, busy), pauseUpTo(waiting, pause)); err != nil {
			return w.failure(err)
		}
	}
}

// lock returns the lease of a new run, once any dead writer's swap has been ended.
func (w *ObjectWrite) lock(ctx context.Context, root string) (*lease, error) {
	for {
		own := newRun()
		l, err := acquire(ctx, w.bucket, root, own)
		if err != nil || l.taken.Run == own {
			return l, err
		}
		if err := recoverRun(ctx, w.bucket, root, l.taken); err != nil {
			l.abandon()
			return nil, fmt.Errorf("recovering from an interrupted write: %w", err)
		}
		l.release(context.WithoutCancel(ctx))
	}
}

// awaitOther waits for the writer of a data set inside or around ours.
func (w *ObjectWrite) awaitOther(ctx context.Context, busy *busyError) error {
	if busy.root == "" {
		return nil
	}
	l, err := w.lock(ctx, busy.root)
	if err != nil {
		return err
	}
	defer l.release(context.WithoutCancel(ctx))
	_, _, err = w.bucket.Get(ctx, busy.marker)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return cmp.Or(err, orphanError(busy.marker))
}

// swap does all that needs the lock, and lets go of that.
func (w *ObjectWrite) swap(ctx context.Context, l *lease, files []File) error {
	lasting := context.WithoutCancel(ctx)
	s := &objectSwap{bucket: w.bucket, root: w.root, run: l.taken.Run}
	p, err := w.plan(ctx, s, files)
	if err != nil {
		l.release(lasting)
		return w.failure(err)
	}
	committed, isCertain, failure := w.apply(ctx, s, l, p)
	if !isCertain {
		l.abandon()
		return fmt.Errorf("%s has either all the new rows or all the old ones, and the next write will tidy it up: %w", w.root, failure)
	}
	if err := s.end(lasting, committed); err != nil {
		l.abandon()
		if committed {
			return fmt.Errorf("the new rows are in %s, but what is left of the old ones could not be cleared: %w", w.root, err)
		}
		return w.failure(fmt.Errorf("%s; the next write will remove the new files, which failed too: %w", failure.Error(), err))
	}
	l.release(lasting)
	if !committed {
		return w.failure(failure)
	}
	return nil
}

// plan also fills in the swap's journal.
func (w *ObjectWrite) plan(ctx context.Context, s *objectSwap, files []File) (p *plan, err error) {
	var partitions []string
	for _, file := range files {
		partitions = append(partitions, file.Partition)
	}
	slices.Sort(partitions)
	s.journal = &journal{}
	err = w.bucket.Look(ctx, func(fsys fs.FS) error {
		inspected, err := w.inspect(ctx, fsys, s.run, slices.Compact(partitions))
		if err != nil {
			return err
		}
		p, err = newPlan(inspected, files)
		_, absent := fs.Stat(fsys, s.url(successName))
		s.HadSuccess = absent == nil
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, folder := range slices.Sorted(maps.Keys(p.changes)) {
		s.Markers = append(s.Markers, path.Join(folder, marker{s.run, len(levels(folder))}.name(p.isOneStep())))
		for _, name := range p.changes[folder].removed {
			s.Removed = append(s.Removed, path.Join(folder, name))
		}
		for _, file := range p.changes[folder].added {
			s.Added = append(s.Added, path.Join(folder, file.name))
		}
	}
	return p, nil
}

// apply goes as far as the step that commits. isCertain is false if the store has not said whether that was taken.
func (w *ObjectWrite) apply(ctx context.Context, s *objectSwap, l *lease, p *plan) (committed, isCertain bool, err error) {
	lasting := context.WithoutCancel(ctx)
	text, _ := json.Marshal(s.journal) // it has only plain fields
	if err := w.bucket.Put(lasting, s.url(s.run.journalName()), string(text)); err != nil {
		return false, true, err
	}
	if err := w.claim(ctx, s, p); err != nil {
		return false, true, err
	}
	if err := s.remove(lasting, successName); err != nil {
		return false, true, err
	}
	// Readers see a change of one step as soon as it is made, so nobody else may undo it.
	if p.isOneStep() {
		_, err := l.renew(lasting, true)
		if err == nil {
			err = w.copyIn(ctx, s, p)
		}
		return err == nil, true, err
	}
	if err := w.copyIn(ctx, s, p); err != nil {
		return false, true, err
	}
	// A lock that was lost before the commit was tried leaves no doubt.
	if _, err := l.renew(ctx, false); err != nil {
		return false, true, err
	}
	_, err = l.renew(lasting, true)
	if err == nil {
		return true, true, nil
	}
	committed, doubt := l.renew(lasting, false)
	return committed, doubt == nil, err
}

// claim marks each folder that will change, and then makes sure that it is as the plan found it.
func (w *ObjectWrite) claim(ctx context.Context, s *objectSwap, p *plan) error {
	err := sideBySide(s.Markers, func(file string) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return w.bucket.Put(context.WithoutCancel(ctx), s.url(file), markerText)
	})
	if err != nil {
		return err
	}
	return w.bucket.Look(ctx, func(fsys fs.FS) error {
		return sideBySide(s.Markers, func(file string) error {
			folder := path.Dir(file)
			l, err := listObjects(fsys, s.url(folder), s.run)
			if err == nil && !slices.Equal(l.data, p.changes[folder].seen) {
				return &busyError{}
			}
			return err
		})
	})
}

func (w *ObjectWrite) copyIn(ctx context.Context, s *objectSwap, p *plan) error {
	var copies []func() error
	for folder, c := range p.changes {
		for _, file := range c.added {
			copies = append(copies, func() error {
				return w.bucket.Copy(ctx, s.url(path.Join(folder, file.name)), localpath.Join(w.stage, file.staged.Name), file.staged.Size)
			})
		}
	}
	return StageError(sideBySide(copies, func(copyOne func() error) error { return copyOne() }))
}
