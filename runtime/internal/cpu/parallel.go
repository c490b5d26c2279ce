package cpu

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/guard"
)

// sideBySide calls work for each number below count, on so many cores, until one call fails.
func sideBySide(ctx context.Context, cores, count int, work func(i int) error) error {
	var next atomic.Int64
	workThrough := func() error {
		for i := next.Add(1) - 1; i < int64(count) && ctx.Err() == nil; i = next.Add(1) - 1 {
			if err := work(int(i)); err != nil {
				next.Store(int64(count))
				return err
			}
		}
		return context.Cause(ctx)
	}
	if min(cores, count) <= 1 {
		return workThrough()
	}
	var workers errgroup.Group
	for range min(cores, count) {
		workers.Go(func() error { return guard.Run(workThrough) })
	}
	return workers.Wait()
}
