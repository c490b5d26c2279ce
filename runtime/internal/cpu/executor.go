// Package cpu runs a query's pipelines on the host, a vector of rows at a time, on every core.
package cpu

import (
	"context"
	"runtime"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// vectorRows is small enough that a pipeline's values stay in a core's cache.
const vectorRows = 1024

// Executor runs jobs, and keeps the in-memory executor's columns between them.
type Executor struct {
	resident scan.Resident[*residentColumn]
	account  *ledger.Account // of the resident columns
}

// New returns an executor whose resident columns count against host.
func New(host *ledger.Ledger) *Executor {
	e := &Executor{account: host.Open()}
	e.resident.Free = func(c *residentColumn) { c.held.Release() }
	return e
}

// Held returns the memory of the resident columns.
func (e *Executor) Held() int64 { return e.account.Used() }

// Close frees the resident columns. No job may be running.
func (e *Executor) Close() { e.resident.Clear() }

// run is one job in progress.
type run struct {
	*job.Job
	executor *Executor
	cores    int
	// partials holds each worker's share of the states that nothing has read yet.
	partials map[*ir.State][]sink
	complete map[*ir.State][]*vec.Batch
}

// Run executes a job.
func (e *Executor) Run(ctx context.Context, j *job.Job) error {
	r := &run{j, e, runtime.GOMAXPROCS(0), map[*ir.State][]sink{}, map[*ir.State][]*vec.Batch{}}
	return j.Run(func(p *ir.Pipeline) error { return r.pipeline(ctx, p) })
}

func (r *run) pipeline(ctx context.Context, p *ir.Pipeline) error {
	src, err := r.source(ctx, p)
	if err != nil {
		return err
	}
	defer src.release()
	crew := r.crew(func() (*worker, error) { return r.newWorker(p, src.rows) })
	crew.Work = func(ctx context.Context, w *worker, t task, output func(*vec.Batch) error) error {
		w.output = output
		return t.read(ctx, w, w.process)
	}
	err = crew.Run(ctx, src.tasks, r.Deliver)
	for _, w := range crew.Workers {
		w.close()
		if w.sink != nil {
			r.partials[p.Sink()] = append(r.partials[p.Sink()], w.sink)
		}
	}
	return err
}

func (r *run) crew(hire func() (*worker, error)) *job.Crew[*worker, task, *vec.Batch] {
	return &job.Crew[*worker, task, *vec.Batch]{
		Size: r.cores, Budget: r.Limits.PassBytes, Weight: func(t task) int64 { return t.bytes }, Ahead: 8, Hire: hire,
	}
}

// contents merges the workers' shares of a state, the first time that it is read.
func (r *run) contents(ctx context.Context, s *ir.State) (batches []*vec.Batch, err error) {
	if batches, ok := r.complete[s]; ok {
		return batches, nil
	}
	if s.Kind == ir.Groups {
		batches, err = r.mergeGroups(ctx, s, r.partials[s])
	} else {
		batches, err = r.mergeRows(ctx, s, r.partials[s])
	}
	delete(r.partials, s)
	r.complete[s] = batches
	return batches, err
}
