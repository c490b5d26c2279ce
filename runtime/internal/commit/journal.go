package commit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// journal is what a write to an object store is going to do. Its paths start at the root.
type journal struct {
	Markers, Added, Removed []string
	// HadSuccess is set if there was a _SUCCESS to put back.
	HadSuccess bool
}

func (r run) journalName() string { return "_gqc-" + string(r) + ".plan" }

// parseJournal makes sure that one who acts on a journal removes nothing but data and markers, below its root.
func parseJournal(content []byte, r run, url string) (*journal, error) {
	j := &journal{}
	isSound := json.Unmarshal(content, j) == nil
	check := func(files []string, isOfKind func(name string) bool) {
		for _, file := range files {
			isSound = isSound && fs.ValidPath(file) && isOfKind(path.Base(file))
		}
	}
	check(j.Added, r.added)
	check(j.Removed, localpath.IsDataName)
	check(j.Markers, func(name string) bool {
		m, _ := parseMarker(name)
		return m.run == r
	})
	if !isSound {
		return nil, fmt.Errorf("%s is no plan that gqc wrote", url)
	}
	return j, nil
}

// objectSwap changes a data set in an object store, in the steps that objects.go lists. Its root is locked.
type objectSwap struct {
	bucket Bucket
	root   string
	run    run
	*journal
}

func (s *objectSwap) url(file string) string { return localpath.Join(s.root, file) }

// sideBySide works on items until one fails. It lets the others end, so that no request lands after it has returned.
func sideBySide[T any](items []T, work func(T) error) error {
	const mostAtOnce = 64
	var workers errgroup.Group
	var failed atomic.Bool
	workers.SetLimit(mostAtOnce)
	for i := 0; i < len(items) && !failed.Load(); i++ {
		workers.Go(func() error {
			err := work(items[i])
			if err != nil {
				failed.Store(true)
			}
			return err
		})
	}
	return workers.Wait()
}

func (s *objectSwap) remove(ctx context.Context, files ...string) error {
	return sideBySide(files, func(file string) error { return s.bucket.Delete(ctx, s.url(file), "") })
}

// end finishes or undoes the swap. It can be interrupted and run again.
func (s *objectSwap) end(ctx context.Context, committed bool) error {
	unwanted := s.Added
	if committed {
		unwanted = s.Removed
	}
	if err := s.remove(ctx, unwanted...); err != nil {
		return err
	}
	if err := s.remove(ctx, s.Markers...); err != nil {
		return err
	}
	if committed || s.HadSuccess {
		if err := s.bucket.Put(ctx, s.url(successName), ""); err != nil {
			return err
		}
	}
	return s.remove(ctx, s.run.journalName())
}

// recoverRun ends the swap of a dead writer, if it had begun one.
func recoverRun(ctx context.Context, bucket Bucket, root string, dead record) error {
	s := &objectSwap{bucket: bucket, root: root, run: dead.Run}
	url := s.url(s.run.journalName())
	content, _, err := bucket.Get(ctx, url)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	s.journal, err = parseJournal(content, s.run, url)
	if err != nil {
		return err
	}
	return s.end(ctx, dead.Committed)
}
