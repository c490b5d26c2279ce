package table

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Waking the other cores takes longer than a few files do that need no reading, unless their file system is slow.
const (
	mostFilesAlone = 64
	mostTimeAlone  = time.Millisecond
)

// forEach works on files with every core, until there is an error. isQuick is true of those that need no reading.
// Remote files are mostly waited for, so many more take their turn at once.
func forEach(ctx context.Context, files []*File, isQuick func(*File) bool, work func(*File) error) error {
	if len(files) > 0 && files[0].object.Store.IsRemote() {
		return forEachRequest(ctx, len(files), func(i int) error { return work(files[i]) })
	}
	start := time.Now()
	for 0 < len(files) && len(files) <= mostFilesAlone && isQuick(files[0]) && time.Since(start) < mostTimeAlone {
		if err := work(files[0]); err != nil {
			return err
		}
		files = files[1:]
	}
	return forEachIndex(ctx, len(files), func(i int) error { return work(files[i]) })
}

// forEachIndex is forEach for the numbers below count.
func forEachIndex(ctx context.Context, count int, work func(i int) error) error {
	return shareOut(ctx, count, runtime.GOMAXPROCS(0), func() func(int) error { return work })
}

// forEachRequest is forEachIndex for work that waits for a remote store.
func forEachRequest(ctx context.Context, count int, work func(i int) error) error {
	return shareOut(ctx, count, store.MostInFlight, func() func(int) error { return work })
}

// shareOut gives each number below count to one of at most so many workers. The caller is one of them,
// so a short job need not wait for another core.
func shareOut(ctx context.Context, count, workers int, newWorker func() func(i int) error) error {
	// One item may take a microsecond or a second, so runs are short, but not so short that sharing them out shows.
	runLength := 1 + count/(8*workers)
	var next atomic.Int64
	var failed atomic.Pointer[error]
	takeRuns := func() {
		work := newWorker()
		for {
			first := int(next.Add(int64(runLength))) - runLength
			for i := first; i < first+runLength; i++ {
				if i >= count || failed.Load() != nil || ctx.Err() != nil {
					return
				}
				if err := work(i); err != nil {
					failed.CompareAndSwap(nil, new(err))
				}
			}
		}
	}
	guarded := func() {
		defer func() {
			if problem := recover(); problem != nil {
				failed.CompareAndSwap(nil, new(guard.ErrorOf(problem)))
			}
		}()
		takeRuns()
	}
	var helpers sync.WaitGroup
	for range min(workers, count) - 1 {
		helpers.Go(guarded)
	}
	guarded()
	helpers.Wait()
	if err := failed.Load(); err != nil {
		return *err
	}
	return context.Cause(ctx)
}
