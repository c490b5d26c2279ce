// Package runtime runs compiled queries over Parquet and other sources, on a GPU or on the CPU. It is what
// generated packages import; for SQL that is known only at run time, see the package gqc.
//
//	engine, err := runtime.Open(runtime.Options{})
//	defer engine.Close()
//	queries := reports.New(engine, reports.Tables{Orders: runtime.Parquet("data/orders")})
package runtime

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/cluster"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Errors to test for with errors.Is.
var (
	ErrNoRows      = errors.New("the query returned no rows")
	ErrTooManyRows = errors.New("the query returned more than one row")
	ErrParameter   = errors.New("bad parameter")
	ErrNoGPU       = placement.ErrNoGPU
	ErrClosed      = errors.New("the engine is closed")
	ErrMemoryLimit = memory.ErrLimit
	ErrDamagedFile = store.ErrDamaged
	ErrDeviceFault = cuda.ErrFault
)

// Engine holds what queries share: the GPU, compiled kernels, footers and resident columns.
// Any number of goroutines may use it at once.
type Engine struct {
	options        Options
	core           *engine.Engine
	keeper         *inmemory.Keeper
	scheduler      *cluster.Scheduler // nil without a cluster
	toldOfFallback atomic.Bool
	daskEntry

	closing context.Context
	close   context.CancelCauseFunc
	mu      sync.Mutex // orders the start of a query with Close
	running sync.WaitGroup
}

type daskEntry = dask.Entry

// Open starts an engine. Unless the options demand a GPU, it starts one only when that is likely to pay.
// It connects to a cluster when that is first needed.
func Open(options Options) (*Engine, error) {
	if err := options.readEnvironment(); err != nil {
		return nil, err
	}
	given := options
	if err := options.resolve(); err != nil {
		return nil, err
	}
	e := &Engine{options: options, core: engine.New(options.forEngine(given))}
	e.keeper = e.core.NewKeeper()
	e.daskEntry = dask.NewEntry(e.serve)
	e.closing, e.close = context.WithCancelCause(context.Background())
	switch {
	case options.Scheduler == Distributed:
		e.scheduler = cluster.NewScheduler(options.forDask(), given.limits())
	case options.Device == GPU:
		mayBringKernels := func(prebuilt.Target) (bool, error) { return true, nil }
		if _, err := e.core.GPUs.Place(placement.OnlyGPU, nil, mayBringKernels); err != nil {
			return nil, err
		}
	case options.Device == Auto && options.Executor == InMemory:
		e.running.Go(func() { _, _ = e.core.GPUs.Place(placement.PreferGPU, nil, nil) })
	}
	return e, nil
}

// Options returns the engine's options with their defaults, but for those that depend on a GPU.
func (e *Engine) Options() Options { return e.options }

// enter registers work that Close cancels and waits for.
func (e *Engine) enter(ctx context.Context) (_ context.Context, leave func(), err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closing.Err() != nil {
		return nil, nil, ErrClosed
	}
	e.running.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(e.closing, func() { cancel(ErrClosed) })
	return ctx, func() {
		stop()
		cancel(nil)
		e.running.Done()
	}, nil
}

// Close cancels the running queries, waits for them, and frees everything.
// It must not be called from the body of a loop over a query's rows.
func (e *Engine) Close() error {
	e.mu.Lock()
	closed := e.closing.Err() != nil
	e.close(ErrClosed)
	e.mu.Unlock()
	if closed {
		return nil
	}
	e.running.Wait()
	if e.scheduler != nil {
		e.scheduler.Close()
	}
	e.keeper.Close()
	return e.core.Close()
}
