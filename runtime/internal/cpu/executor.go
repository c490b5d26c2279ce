package cpu

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// vectorRows is small enough that a pipeline's values stay in a core's cache.
const vectorRows = 1024

// firstRows is each row's own index in a vector.
var firstRows = func() (rows [vectorRows]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// Executor runs jobs, and keeps the in-memory executor's columns between them.
type Executor struct {
	resident *residentCache
}

// New returns an executor whose resident columns count against host, and give way to its other uses.
func New(host *memory.Ledger) *Executor {
	return &Executor{resident: newResidentCache(host)}
}

// Close frees the resident columns. No job may be running.
func (e *Executor) Close() { e.resident.Clear() }

// run is one job in progress, and its exec.Machine.
type run struct {
	job      *exec.Job
	ctx      context.Context
	executor *Executor
	cores    int
	// partials holds each worker's part of the states that nothing has read yet.
	partials map[*ir.State][]sink
	complete map[*ir.State][]*vec.Builder
	tables   map[*ir.State]*joinTable
	framed   map[*ir.State]*framedRows
	// held is the memory of the complete states.
	held map[*ir.State][]*memory.Holding
}

// Run gives work the machine for a job.
func (e *Executor) Run(ctx context.Context, j *exec.Job, work func(exec.Machine) error) error {
	return work(&run{
		job: j, ctx: ctx, executor: e, cores: runtime.GOMAXPROCS(0), partials: map[*ir.State][]sink{},
		complete: map[*ir.State][]*vec.Builder{}, tables: map[*ir.State]*joinTable{}, held: map[*ir.State][]*memory.Holding{},
		framed: map[*ir.State]*framedRows{},
	})
}

func (r *run) Run(step *exec.Step) error {
	ctx, p := r.ctx, step.Pipeline
	for _, s := range p.Probed() {
		if _, err := r.table(ctx, s); err != nil {
			return err
		}
	}
	src, err := r.source(ctx, step)
	if err != nil {
		return err
	}
	defer src.release()
	parts, err := r.newPartials(step)
	if err != nil {
		return err
	}
	pool := r.newPool(func() (*worker, error) {
		return &worker{run: r, pipeline: p, rows: vectorSize(p, src.rows), partials: parts, sink: parts.take()}, nil
	})
	var enough atomic.Bool // tasks start in order, so those before the one that sets this have started
	endsEarly := exec.EndsEarly(p)
	pool.Work = func(ctx context.Context, w *worker, t task, output func(*column.Batch) error) error {
		w.ctx, w.output, w.position = ctx, output, step.Position+t.firstRow
		err := t.read(ctx, w, w.process)
		if b, ok := w.sink.(*rowBuffer); ok && endsEarly && int64(b.Rows) >= b.keep {
			enough.Store(true)
		}
		return err
	}
	step.Rows = 0
	err = pool.Run(ctx, func(yield func(task, error) bool) {
		for t, err := range src.tasks {
			if enough.Load() || !yield(t, err) {
				return
			}
			step.Rows += t.rows
		}
	}, r.job.Result.Deliver)
	for _, w := range pool.Workers {
		w.close()
	}
	if len(parts.all) > 0 {
		r.partials[p.Sink()] = parts.all
	}
	if err == nil && enough.Load() {
		return exec.ErrEnough
	}
	return err
}

func (r *run) newPool(newWorker func() (*worker, error)) *exec.Pool[*worker, task, *column.Batch] {
	return &exec.Pool[*worker, task, *column.Batch]{Size: r.cores, Ahead: 256, Weigh: (*column.Batch).Bytes, AheadWeight: r.aheadBytes(), NewWorker: newWorker, Admit: func(t task, running int64, alone bool) (int64, bool) {
		return t.bytes, alone || running+t.bytes <= r.job.Limits.PassBytes
	}}
}

// aheadBytes is how much of the result a task may make before its turn. Cores work side by side only while
// that holds what a row group gives.
func (r *run) aheadBytes() int64 { return min(32<<20, r.job.Host.Limit()/int64(32*r.cores)+1) }

// contents merges the workers' parts of a state, the first time that it is read.
func (r *run) contents(ctx context.Context, s *ir.State) (batches []*vec.Builder, err error) {
	if batches, ok := r.complete[s]; ok {
		return batches, nil
	}
	defer r.job.Timeline.Since(r.job.Timeline.Now(), timeline.Kernels)
	switch {
	case s.Kind == ir.Lookup:
		t, err := r.table(ctx, s)
		if err != nil {
			return nil, err
		}
		return []*vec.Builder{{Rows: int(t.rows), Fields: append(slices.Clone(t.fields), &vec.Of[bool]{Values: t.marked()})}}, nil
	case s.IsSorted():
		batches, err = r.sortRows(ctx, s)
	case s.Kind == ir.Groups:
		r.partials[s], err = r.mergeGroups(ctx, s, r.partials[s])
	}
	for _, partial := range r.partials[s] {
		batches, r.held[s] = append(batches, partial.drain()), append(r.held[s], partial.holding())
	}
	delete(r.partials, s)
	r.complete[s] = batches
	return batches, err
}
