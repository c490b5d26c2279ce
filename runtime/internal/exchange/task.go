package exchange

import (
	"context"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Task is one worker's part of a query. All of a query's tasks must run at the same time.
type Task struct {
	// Worker is its number among the Workers, from 0.
	Worker, Workers int
	// BroadcastLimit is the bytes of the largest table that each worker gets whole.
	BroadcastLimit int64
	// Files has its splits of each of the query's tables.
	Files map[string]table.Assignment
	// Carried has its rows for the scans that the client has done in its place, by their pipelines' IDs.
	Carried map[int]CarriedRows
}

// Report is what a task has done.
type Report struct {
	Profile exec.Profile
	// Stages counts those of pipelines that it had rows for. TableRows is the size of the largest table that it probed.
	Stages                 int
	RowsScanned, TableRows int64
	// SentBytes counts the rows that it gave to other workers.
	SentBytes                        int64
	BroadcastJoins, PartitionedJoins int
	// Written is set if it wrote its rows of the result as files.
	Written *output.Written
}

// Perform runs a task as a job, on the machine that start provides. Its rows of the result go to the outbox, unless
// the job has an Emit. The report is good after an error too.
func Perform(ctx context.Context, j *exec.Job, t *Task, peers Peers, results *Outbox, start func(func(exec.Machine) error) error) (Report, error) {
	if err := j.Plan(); err != nil {
		return Report{}, err
	}
	j.Result.Left.First = 0 // only the client knows which rows to skip
	if j.Result.Emit == nil {
		j.Result.Emit = func(batch *column.Batch) error { return results.add(ctx, batch) }
	}
	w := &worker{task: t, peers: peers, results: results, tables: map[*ir.State]spill.Route{}, sources: map[*ir.State]placed{}}
	err := start(func(m exec.Machine) error {
		w.runner = newRunner(ctx, j, m)
		w.runner.worker = w
		return w.runner.runAll()
	})
	w.report.Profile = j.Profile
	return w.report, err
}

// worker has a runner do its part of each pipeline.
type worker struct {
	runner  *runner
	task    *Task
	peers   Peers
	results *Outbox
	report  Report

	// tables has the route of each that has been exchanged, which is zero if it was broadcast. sources has the other such states.
	tables  map[*ir.State]spill.Route
	sources map[*ir.State]placed
}

// part is a worker's rows of a pipeline's source. They follow so many of the total.
type part struct{ first, rows, total int64 }

// pipeline counts the rows of the worker's part of p's source.
func (w *worker) pipeline(p *ir.Pipeline) (rows int64, err error) {
	r := w.runner
	start := r.position
	own, source, err := w.source(p)
	if err != nil {
		return 0, err
	}
	if own.State != p.State {
		defer r.drop(own.State)
	}
	var partitioned []*ir.State
	for _, table := range p.Probed() {
		route, err := w.placeTable(table)
		if err != nil {
			return 0, err
		}
		if route.Parts > 0 {
			partitioned = append(partitioned, table)
		}
	}
	w.report.PartitionedJoins += len(partitioned)
	w.report.BroadcastJoins += len(p.Probed()) - len(partitioned)

	r.position, r.length = start+source.first, source.rows
	rows, err = w.stages(stages(own, partitioned), partitioned, source.rows)
	r.position = start + source.total
	if p.Scan != nil {
		w.report.RowsScanned += rows
	}
	if err == nil && p.Sink() == r.job.ResultState() {
		err = r.machine.Idle(func() error { return w.results.endTurn(r.ctx) })
	}
	return rows, err
}

// stages runs those of a pipeline, and between them sends each row to the worker that has its keys of the next table.
// It is told about how many rows the first has, and counts them.
func (w *worker) stages(all []*ir.Pipeline, tables []*ir.State, expected int64) (rows int64, err error) {
	r := w.runner
	run := func(i int) error {
		if expected == 0 {
			return nil
		}
		w.report.Stages++
		before := r.position
		err := r.pipeline(all[i])
		if i == 0 {
			rows = r.position - before
		} else {
			r.drop(all[i].State)
		}
		return err
	}
	for i, table := range tables {
		route, free, err := w.probeRoute(all[i+1], table, expected)
		if err != nil {
			return rows, err
		}
		parts, err := r.divert(all[i].Sink(), route, sink{passing: true, exported: true}, func() error { return run(i) })
		free()
		if err != nil {
			return rows, err
		}
		received, _, err := w.shuffle(parts)
		if err != nil {
			return rows, err
		}
		expected = received.Size().Rows
		if expected > 0 {
			r.away[all[i+1].State] = received
		}
	}
	err = run(len(tables))
	return rows, err
}

// source readies a pipeline's source. It returns the pipeline that reads the worker's part of that.
func (w *worker) source(p *ir.Pipeline) (*ir.Pipeline, part, error) {
	r := w.runner
	carried, isCarried := w.task.Carried[p.ID]
	switch {
	case isCarried:
		_, tail := cutAtScan(p)
		r.away[tail.State] = carried.rowSet()
		return tail, part{rows: carried.Size.Rows}, nil
	case p.Scan != nil:
		_, rows := r.job.Tables[p.Scan.Table].Extent()
		return p, part{rows: rows}, nil
	case p.State == nil:
		rows, err := r.job.Count(p)
		return p, w.task.partOf(rows), err
	case p.State.Kind == ir.Lookup:
		return w.tableAsSource(p)
	}
	own, err := w.placeSource(p.State)
	return p, own, err
}

// partOf divides some rows that every worker could read. Few are left to the first.
func (t *Task) partOf(total int64) part {
	const leastRows = 1 << 14
	each := max(total/int64(t.Workers)+1, leastRows)
	first := min(each*int64(t.Worker), total)
	return part{first: first, rows: min(each, total-first), total: total}
}

// forget is for a state that has been dropped, and may be filled again.
func (w *worker) forget(s *ir.State) {
	if source, ok := w.sources[s]; ok {
		w.runner.job.SetWindow(s, source.window)
	}
	delete(w.sources, s)
	delete(w.tables, s)
}
