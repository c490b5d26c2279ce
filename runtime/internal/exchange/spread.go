package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// Workers is workers that run tasks and keep their outputs: the GPUs of this process, or a cluster.
type Workers interface {
	// Size counts the workers.
	Count() int
	// Run prefers the given worker, and returns an output for each output.
	Run(ctx context.Context, worker int, t *Task, inputs []Output) (Report, []Output, error)
	Fetch(context.Context, Output) (spill.RowSet, error)
	Release(...Output)
}

// Output stands for one output of a task.
type Output struct {
	spill.Size
	Worker int
	// Ref is the workers' own.
	Ref any
	// InOrder is set where marks refer to its rows by their numbers.
	InOrder bool
}

// ErrLost is for an output that went with its worker, and came out otherwise when it was made again.
var ErrLost = errors.New("a worker was lost with rows that could not be made the same again")

// Outcome is how a query was spread.
type Outcome struct {
	// ExchangedBytes counts what tasks took as inputs.
	ExchangedBytes                   int64
	BroadcastJoins, PartitionedJoins int
	// Written is the files that workers wrote in place of rows of the result.
	Written []output.Written
}

// Spread runs a job as tasks. A table of more than broadcast bytes is partitioned, and any other given
// whole to each task. No row is delivered before all tasks have ended, so that a loss can start them anew.
func Spread(ctx context.Context, j *exec.Job, workers Workers, broadcast int64) (_ Outcome, err error) {
	const attempts = 3
	if len(j.Query.Repeats) > 0 {
		return Outcome{}, errors.New("a recursive CTE is not supported on a cluster")
	}
	wanted := j.Result.Left
	for attempt := 1; ; attempt++ {
		j.Result.Left = wanted
		s := &spread{job: j, ctx: ctx, workers: workers, broadcast: broadcast, held: map[*ir.State]*holding{}}
		if err = eachPipeline(j, nil, s.pipeline); err == nil {
			err = s.deliver()
		}
		workers.Release(s.made...)
		switch {
		case !errors.Is(err, ErrLost) || attempt == attempts:
			return s.Outcome, err
		case j.Result.Rows > 0:
			return s.Outcome, fmt.Errorf("%w, after others had been delivered: run the query again", err)
		}
	}
}

// spread is one attempt.
type spread struct {
	job *exec.Job
	Outcome
	ctx       context.Context
	workers   Workers
	broadcast int64

	held map[*ir.State]*holding
	// made is every output. Releasing one twice does no harm.
	made []Output
}

// call is a task, what it needs, and what it gave.
type call struct {
	Task
	worker int
	inputs []Output
	// part is the partition that it takes of its stage's table.
	part int

	Report
	outputs []Output
}

func (c *call) add(use Use, outputs []Output, inOrder bool) {
	for _, p := range outputs {
		if p.InOrder = inOrder; p.Rows > 0 {
			c.Uses, c.inputs = append(c.Uses, use), append(c.inputs, p)
		}
	}
}

// run starts calls in order, until they have given the rows that are wanted. It returns those that it started.
func (s *spread) run(calls []*call, wanted int64) ([]*call, error) {
	workers, ctx := errgroup.WithContext(s.ctx)
	workers.SetLimit(s.workers.Count())
	var given atomic.Int64
	for i, c := range calls {
		if given.Load() >= wanted || ctx.Err() != nil {
			calls = calls[:i]
			break
		}
		s.ExchangedBytes += sizeOf(c.inputs).Bytes
		workers.Go(func() error {
			return exec.Guard(func() (err error) {
				if c.Report, c.outputs, err = s.workers.Run(ctx, c.worker, &c.Task, c.inputs); err == nil {
					given.Add(c.outputs[0].Rows)
				}
				if s.job.Testing.AfterTask != nil {
					s.job.Testing.AfterTask()
				}
				return err
			})
		})
	}
	err := workers.Wait()
	for _, c := range calls {
		s.made = append(s.made, c.outputs...)
	}
	return calls, cmp.Or(err, context.Cause(s.ctx))
}

func (s *spread) pipeline(p *ir.Pipeline) (rows int64, err error) {
	calls, estimate, err := s.sources(p)
	if err != nil {
		return 0, err
	}
	var large []*ir.State
	var cuts []int
	for _, table := range p.Probed() {
		if table.Keys == 0 || s.state(table).size.Bytes <= s.broadcast || s.workers.Count() == 1 {
			s.BroadcastJoins++
			continue
		}
		if err := s.split(table, s.hashRoute(table, estimate)); err != nil {
			return 0, err
		}
		large, cuts, s.PartitionedJoins = append(large, table), append(cuts, table.ID), s.PartitionedJoins+1
	}
	var carried []Output
	for i, stage := range stages(p, large) {
		wanted, route := int64(exec.Unbounded), spill.Route{}
		if i < len(large) {
			route = s.state(large[i]).route
		} else if p.Sink() == s.job.ResultState() {
			wanted = s.job.Result.Wanted() - s.state(s.job.ResultState()).size.Rows
		}
		for _, c := range calls {
			c.Pipeline, c.Cuts, c.Stage, c.Route = p.ID, cuts, i, route
		}
		if calls, err = s.stage(stage, calls, wanted); err != nil {
			return 0, err
		}
		for j := 0; j < len(calls) && i == 0; j++ {
			rows += calls[j].Rows
		}
		if s.workers.Release(carried...); i < len(large) {
			parts := partsOf(calls, route.Parts)
			calls, carried = s.readers(parts), slices.Concat(parts...)
		}
	}
	return rows, s.keep(p, calls)
}

// stage gives each call its tables, runs them, and keeps the marks that they made.
func (s *spread) stage(p *ir.Pipeline, calls []*call, wanted int64) ([]*call, error) {
	partOf := func(table *ir.State, c *call) *part {
		parts := s.state(table).parts
		return parts[min(c.part, len(parts)-1)]
	}
	for _, c := range calls {
		for _, table := range p.Probed() {
			c.add(Use(table.ID), partOf(table, c).rows, isMarked(s.job.Query, table))
		}
	}
	calls, err := s.run(calls, wanted)
	for i := 0; i < len(calls) && err == nil; i++ {
		c, marked := calls[i], p.Marked()
		for j, table := range marked {
			partOf(table, c).marks = append(partOf(table, c).marks, c.outputs[len(c.outputs)-len(marked)+j])
		}
	}
	return calls, err
}

// keep adds what the last stage of a pipeline wrote to its state, and releases what no later one uses.
func (s *spread) keep(p *ir.Pipeline, calls []*call) error {
	for _, used := range s.job.LastUsedBy(p) {
		for _, part := range s.state(used).parts {
			s.workers.Release(slices.Concat(part.rows, part.marks)...)
		}
	}
	if p.Sink() == nil {
		return nil
	}
	h := s.state(p.Sink())
	for _, c := range calls {
		h.parts[0].rows, h.samples, h.size = append(h.parts[0].rows, c.outputs[0]), append(h.samples, c.Sample), h.size.Plus(c.outputs[0].Size)
		if c.Written != nil {
			s.Written = append(s.Written, *c.Written)
		}
	}
	if s.job.Profile.StateRows[p.Sink().ID] = h.size.Rows; p.Sink() == s.job.ResultState() && h.size.Rows >= s.job.Result.Wanted() {
		return exec.ErrComplete
	}
	return nil
}

// deliver fetches a small result whole before it hands on a row.
func (s *spread) deliver() error {
	const ahead = 64 << 20
	defer func() { s.job.Profile.StateRows[s.job.ResultState().ID] = s.job.Result.Rows }()
	for _, written := range s.Written {
		s.job.Result.Rows += written.Rows
	}
	var fetched spill.RowSet
	outputs := slices.DeleteFunc(slices.Clone(s.state(s.job.ResultState()).parts[0].rows), func(p Output) bool { return p.Rows == 0 })
	for i, output := range outputs {
		rows, err := s.workers.Fetch(s.ctx, output)
		if fetched = append(fetched, rows...); err == nil && (i == len(outputs)-1 || fetched.Size().Bytes > ahead) {
			fetched, err = nil, fetched.Each(func(batch *column.Batch) error {
				if s.ctx.Err() != nil {
					return context.Cause(s.ctx)
				}
				return s.job.Result.Deliver(batch)
			})
		}
		if errors.Is(err, exec.ErrComplete) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}
