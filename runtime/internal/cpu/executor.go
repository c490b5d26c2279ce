// Package cpu runs a query's pipelines on the host, a vector of rows at a time, on every core.
package cpu

import (
	"context"
	"runtime"
	"sync/atomic"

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
	host     *ledger.Ledger
	account  *ledger.Account // of the resident columns
}

// New returns an executor whose resident columns count against host.
func New(host *ledger.Ledger) *Executor {
	e := &Executor{host: host, account: host.Open()}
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
	tables   map[*ir.State]*joinTable
	// held is the memory of the complete states.
	held map[*ir.State][]*ledger.Holding
	// rowsGiven counts the rows that pipelines have been given.
	rowsGiven int64
}

// Run executes a job.
func (e *Executor) Run(ctx context.Context, j *job.Job) error {
	r := &run{
		Job: j, executor: e, cores: runtime.GOMAXPROCS(0), partials: map[*ir.State][]sink{},
		complete: map[*ir.State][]*vec.Batch{}, tables: map[*ir.State]*joinTable{}, held: map[*ir.State][]*ledger.Holding{},
	}
	return j.Run(func(p *ir.Pipeline) error { return r.pipeline(ctx, p) })
}

func (r *run) pipeline(ctx context.Context, p *ir.Pipeline) error {
	for _, s := range p.Probed() {
		if _, err := r.table(ctx, s); err != nil {
			return err
		}
	}
	src, err := r.source(ctx, p)
	if err != nil {
		return err
	}
	defer src.release()
	crew := r.crew(func() (*worker, error) { return r.newWorker(p, src.rows) })
	var enough atomic.Bool // tasks start in order, so those before the one that sets this have started
	endsEarly := job.EndsEarly(p)
	crew.Work = func(ctx context.Context, w *worker, t task, output func(*vec.Batch) error) error {
		w.ctx, w.output, w.position = ctx, output, t.position
		err := t.read(ctx, w, w.process)
		if b, ok := w.sink.(*rowBuffer); ok && endsEarly && int64(b.Rows) >= b.keep {
			enough.Store(true)
		}
		return err
	}
	err = crew.Run(ctx, func(yield func(task, error) bool) {
		for t, err := range src.tasks {
			if t.position = r.rowsGiven; enough.Load() || !yield(t, err) {
				return
			}
			r.rowsGiven += t.rows
			r.Profile.Pipelines[p.ID].Rows += t.rows
		}
	}, r.Deliver)
	r.retire(p)
	for _, w := range crew.Workers {
		w.close()
		if w.sink != nil {
			r.partials[p.Sink()] = append(r.partials[p.Sink()], w.sink)
		}
	}
	return err
}

// retire frees the states that no pipeline after p uses.
func (r *run) retire(p *ir.Pipeline) {
	for _, s := range r.LastUsedBy(p) {
		for _, held := range r.held[s] {
			held.Release()
		}
		delete(r.complete, s)
		delete(r.tables, s)
	}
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
	switch s.Kind {
	case ir.Lookup:
		t, err := r.table(ctx, s)
		if err != nil {
			return nil, err
		}
		return []*vec.Batch{t.contents()}, nil
	case ir.Groups:
		batches, err = r.mergeGroups(ctx, s, r.partials[s])
	default:
		batches, err = r.mergeRows(ctx, s, r.partials[s])
	}
	if delete(r.partials, s); err != nil {
		return nil, err
	}
	for _, batch := range batches {
		r.Profile.StateRows[s.ID] += int64(batch.Rows)
	}
	r.complete[s] = batches
	return batches, err
}
