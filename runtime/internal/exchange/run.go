package exchange

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// runner drives one machine. A state is on it, unless its rows are away.
type runner struct {
	job     *exec.Job
	ctx     context.Context
	machine exec.Machine
	// worker is nil unless the job is a task.
	worker *worker

	sinks map[*ir.State]*sink
	away  map[*ir.State]spill.RowSet
	marks map[*ir.State]bitmap // of the tables that are away
	// givenUp has the pipeline that fills each state of groups that is to be made again when it is read.
	givenUp map[*ir.State]*ir.Pipeline

	// position is that of the next row of the current pipeline's source.
	position int64
	// length is the steps' Length, for the current pipeline.
	length int64
}

func newRunner(ctx context.Context, j *exec.Job, m exec.Machine) *runner {
	return &runner{
		job:     j,
		ctx:     ctx,
		machine: m,
		sinks:   map[*ir.State]*sink{},
		away:    map[*ir.State]spill.RowSet{},
		marks:   map[*ir.State]bitmap{},
		givenUp: map[*ir.State]*ir.Pipeline{},
	}
}

// firstPosition is beyond the rows of every earlier pipeline.
func firstPosition(p *ir.Pipeline) int64 { return int64(p.ID) * ir.PositionsPerPipeline }

// Run runs a job's pipelines in turn on one machine, until the result is complete.
func Run(ctx context.Context, j *exec.Job, m exec.Machine) error {
	return newRunner(ctx, j, m).runAll()
}

// runPipeline counts the rows of its source, and then frees some states.
func (r *runner) runPipeline(p *ir.Pipeline, spent []*ir.State) (rows int64, err error) {
	if r.worker != nil {
		rows, err = r.worker.pipeline(p)
	} else {
		rows, err = r.runAlone(p)
	}
	if err != nil {
		return rows, err
	}
	for _, s := range spent {
		r.drop(s)
	}
	return rows, r.settle(p)
}

func (r *runner) runAlone(p *ir.Pipeline) (rows int64, err error) {
	start := r.position
	r.length, err = r.job.Count(p)
	if err == nil {
		err = r.pipeline(p)
	}
	return r.position - start, err
}

// runRepeat takes one that is within no other, and then frees the states that no later pipeline uses.
func (r *runner) runRepeat(repeat *ir.Repeat) error {
	turns := &repeater{runner: r, isDone: map[*ir.Pipeline]bool{}}
	if err := turns.repeat(repeat); err != nil {
		return err
	}
	for _, p := range r.job.Query.Pipelines[repeat.First:repeat.End] {
		for _, s := range r.job.LastUsedBy(p) {
			r.drop(s)
		}
	}
	return nil
}

// runAll goes through the job's pipelines in order, until the result is complete.
func (r *runner) runAll() (err error) {
	j := r.job
	defer func() { j.Profile.StateRows[j.ResultState().ID] = j.Result.Rows }()
	for id := 0; id < len(j.Query.Pipelines) && len(j.Pipelines) > 0 && err == nil; id++ {
		p := j.Query.Pipelines[id]
		if repeat := repeatAt(j.Query, id); repeat != nil {
			err = r.runRepeat(repeat)
			id = repeat.End - 1
		} else if slices.Contains(j.Pipelines, p) {
			r.position = firstPosition(p)
			err = profiled(j, p, func() (int64, error) { return r.runPipeline(p, j.LastUsedBy(p)) })
		}
	}
	if errors.Is(err, exec.ErrComplete) {
		return nil
	}
	return err
}

// profiled adds a run of a pipeline, which counts the rows of its source, to the profile.
func profiled(j *exec.Job, p *ir.Pipeline, run func() (rows int64, err error)) error {
	start := time.Now()
	rows, err := run()
	profile := &j.Profile.Pipelines[p.ID]
	profile.Rows += rows
	profile.Time += time.Since(start)
	if p.State != nil {
		j.Profile.StateRows[p.State.ID] = profile.Rows
	}
	return err
}

// drop frees a state, wherever it is.
func (r *runner) drop(s *ir.State) {
	r.machine.Drop(s)
	r.away[s].Free()
	delete(r.away, s)
	delete(r.marks, s)
	delete(r.sinks, s)
	if r.worker != nil {
		r.worker.forget(s)
	}
}

// settle sends the rest of a sink after the rows that have spilled, and all of one that would leave later pipelines little room.
func (r *runner) settle(p *ir.Pipeline) error {
	s, out := p.Sink(), r.sinks[p.Sink()]
	if out == nil {
		return nil
	}
	rows, bytes := r.machine.Held(s)
	var all int64
	for _, live := range r.job.Query.States {
		_, held := r.machine.Held(live)
		all += held
	}
	// An earlier pipeline with this sink may have sent it away with no rows. Its readers still look only there.
	_, isAway := r.away[s]
	crowds := bytes > exec.LeastRoom && all > r.machine.Available()/2*3
	if isAway || len(out.Parts[0]) > 0 || crowds {
		if err := r.machine.Flush(s, r.outlet(out)); err != nil {
			return err
		}
		r.away[s] = out.Parts[0]
		rows = r.away[s].Size().Rows
	}
	r.job.Profile.StateRows[s.ID] = rows
	return nil
}

// pipeline runs p, wherever its states are.
func (r *runner) pipeline(p *ir.Pipeline) error {
	var small, large []*ir.State
	for _, table := range p.Probed() {
		rows, isAway := r.away[table]
		switch {
		case !isAway:
		case r.fits(table, rows.Size()):
			if err := r.machine.Load(table, rows); err != nil {
				return err
			}
			small = append(small, table)
		default:
			large = append(large, table)
		}
	}
	all := stages(p, large)
	run := func() error { return r.source(all[0]) }
	for i, table := range large {
		route := r.hashRoute(table, r.away[table].Size(), 0)
		filtered, free, err := r.filtered(route, all[i+1], table)
		if err != nil {
			return err
		}
		probes, err := r.divert(all[i].Sink(), filtered, sink{passing: true}, run)
		free()
		if err != nil {
			return err
		}
		run = func() error { return newJoin(r, all[i+1], table).partitions(r.numbered(table), probes, route) }
	}
	if err := run(); err != nil && !errors.Is(err, exec.ErrEnough) {
		return err
	}
	for _, table := range small {
		if err := r.unload(table, r.numbered(table)); err != nil {
			return err
		}
	}
	return nil
}

// divert calls fill, and returns all that it writes to a state, in the partitions of a route.
func (r *runner) divert(s *ir.State, route spill.Route, out sink, fill func() error) (_ []spill.RowSet, err error) {
	out.Partitioner, err = r.job.Store.NewPartitioner(route)
	if err != nil {
		return nil, err
	}
	r.sinks[s] = &out
	defer delete(r.sinks, s)
	if err := fill(); err != nil {
		return nil, err
	}
	return out.Parts, r.machine.Flush(s, r.outlet(&out))
}

// step runs a pipeline whose states are on the machine, and advances a position by the rows of its source.
func (r *runner) step(p *ir.Pipeline, position *int64) error {
	step := &exec.Step{Pipeline: p, Position: *position, Length: r.length}
	if s := p.Sink(); s != nil && s.Kind != ir.Result {
		if r.sinks[s] == nil {
			r.sinks[s] = r.newSink(s)
		}
		step.Spill, step.Passing = r.outlet(r.sinks[s]), r.sinks[s].passing
	}
	err := r.machine.Run(step)
	*position += step.Rows
	return err
}

func (r *runner) room() int64 { return r.job.Room(r.machine.Available()) }

func (r *runner) fits(s *ir.State, size spill.Size) bool {
	return size.Rows <= exec.MaxTableRows && r.machine.Footprint(s, size) <= r.room()
}

// maxParts keeps blocks from getting small. A partition that is still too large is split again.
const maxParts = 128

// parts aims for half the room, since a sink may grow while they take their turns. A power of two fits the buckets that rows were spilled in.
func (r *runner) parts(s *ir.State, size spill.Size) int {
	least := min(2+2*r.machine.Footprint(s, size)/r.room(), maxParts)
	return 1 << bits.Len64(uint64(least-1))
}

// hashRoute partitions a state that does not fit. Levels count from 0.
func (r *runner) hashRoute(s *ir.State, size spill.Size, level uint64) spill.Route {
	if s.KeyCount() == 0 {
		return spill.Route{}
	}
	return spill.Route{Parts: r.parts(s, size), Keys: s.KeyCount(), Seed: level, HashMask: r.job.HashMask()}
}
