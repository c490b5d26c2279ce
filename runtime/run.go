package runtime

import (
	"context"
	"fmt"
	"time"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// run hands the result's rows to emit, on the caller's goroutine, unless the options give them a destination.
func (q *Query) run(ctx context.Context, options []CallOption, emit func(*column.Batch) error) (err error) {
	defer q.untilRun.end()
	if q.err != nil {
		return q.err
	}
	c := q.newCall(options)
	defer func() { q.engine.report(ctx, q.statement.Query.Name, *c.stats, err) }()
	emitting := false // a panic of the caller's own code goes on
	defer func() {
		if emitting {
			return
		}
		if problem := recover(); problem != nil {
			err = guard.ErrorOf(problem)
		}
	}()
	return q.start(ctx, c, func(ctx context.Context, x *engine.Execution) error {
		x.Job.Result.Emit = func(batch *column.Batch) error {
			emitting = true
			err := emit(batch)
			emitting = false
			return err
		}
		return q.engine.execute(ctx, c, x)
	})
}

func (e *Engine) newCall(options []CallOption) *call {
	c := &call{device: e.options.Device, executor: e.options.Executor, stats: new(Stats)}
	for _, option := range options {
		option(c)
	}
	return c
}

// start sets a run up, calls work with it, and fills in the call's statistics.
func (q *Query) start(ctx context.Context, c *call, work func(context.Context, *engine.Execution) error) error {
	e, begun := q.engine, time.Now()
	*c.stats = Stats{Executor: c.executor, Workers: 1}
	defer func() { c.stats.Seconds = time.Since(begun).Seconds() }()
	if err := checkPlacement(c.device, c.executor); err != nil {
		return err
	}
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if limit := leastOf(e.options.Timeout, c.timeout); limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the query ran for longer than %s: %w", limit, context.DeadlineExceeded))
		defer cancel()
	}

	x := e.core.NewExecution(q.program.compiled, q.statement.At(begun), c.executor == InMemory)
	x.MemoryLimit = c.memoryLimit
	x.Job.Timeline = timeline.Of(ctx)
	if err := x.OpenTables(ctx, func(name string) table.Source { return q.tables[name] }, !c.preparing); err != nil {
		return err
	}
	held, err := holdAll(x.Job.Tables)
	if err != nil {
		return err
	}
	defer held.end()
	if err := e.place(c, x); err != nil {
		return err
	}
	done, err := x.Start(ctx, engine.Limits{})
	if err != nil {
		return err
	}
	defer done()
	defer func() { *c.stats = statsOf(x.Usage(), c.executor) }()
	return work(ctx, x)
}

// leastOf returns the shorter of two limits, either of which may be 0 for none.
func leastOf(a, b time.Duration) time.Duration {
	if a <= 0 || b <= 0 {
		return max(a, b)
	}
	return min(a, b)
}

// place chooses a run's device. Resident columns are kept on one device only, so they are worth the wait for a GPU.
func (e *Engine) place(c *call, x *engine.Execution) error {
	switch {
	case e.scheduler != nil:
		return nil
	case c.device == Auto && c.executor == Streaming && !c.preparing:
		return x.PlaceSoonest()
	}
	return x.Place(placement.Choice(c.device))
}

// execute runs a query that has been started, in this process or on the cluster.
func (e *Engine) execute(ctx context.Context, c *call, x *engine.Execution) error {
	err := x.Job.Plan()
	if err != nil {
		return err
	}
	if c.progress != nil {
		defer watch(x, c.progress)()
	}
	if c.destination == nil {
		_, err = e.schedule(ctx, c, x)
		return err
	}
	pool := format.NewPool(ctx, x.Job.Host)
	defer pool.Close()
	if err := c.destination.Start(pool); err != nil {
		return err
	}
	x.Job.Result.Emit = c.destination.Write
	written, err := e.schedule(pool.Context(), c, x)
	if err != nil {
		return err
	}
	return c.destination.Finish(ctx, written)
}

// schedule returns any files that a cluster's workers wrote.
func (e *Engine) schedule(ctx context.Context, c *call, x *engine.Execution) ([]output.Written, error) {
	if e.scheduler == nil {
		return nil, x.Run(ctx)
	}
	dataSet, _ := c.destination.(*output.DataSet)
	return e.scheduler.Run(ctx, x, placement.Choice(c.device), dataSet)
}
