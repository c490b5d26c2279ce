package exchange

import (
	"context"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// source runs a pipeline whose tables are on the machine, over a source that may be away.
func (r *runner) source(p *ir.Pipeline) error {
	s := p.State
	rows, isAway := r.away[s]
	switch {
	case r.givenUp[s] != nil:
		return r.regroup(p)
	case r.canRegroup(p):
		return r.fillOrGiveUp(p)
	case !isAway:
		return r.step(p, &r.position)
	case s.Kind == ir.Groups:
		return r.groups(p, merging(s), rows, 0)
	case s.Kind == ir.Lookup:
		return r.stream(overRows(p), spill.WithField(rows, len(s.Fields), r.marks[s].has), &r.position)
	case s.Frames != nil:
		return (&framing{runner: r, pipeline: p}).parts(rows, 0)
	case !s.IsSorted():
		return r.stream(p, rows, &r.position)
	}
	window, err := r.job.Window(s)
	if err != nil {
		return err
	}
	defer r.job.SetWindow(s, window)
	return r.sorted(p, overRows(p), rows, window)
}

// stream runs a pipeline over plain rows, a chunk at a time.
func (r *runner) stream(p *ir.Pipeline, rows spill.RowSet, position *int64) error {
	return r.eachChunk(p.State, rows, func() error { return r.step(p, position) })
}

func (r *runner) eachChunk(s *ir.State, rows spill.RowSet, run func() error) error {
	most := min(r.room()/4, 64<<20)
	for _, chunk := range rows.Chunks(func(size spill.Size) bool { return r.machine.Footprint(s, size) <= most }) {
		if err := r.loaded(s, chunk, run); err != nil {
			return err
		}
	}
	return nil
}

// loaded calls run while a state holds some rows.
func (r *runner) loaded(s *ir.State, rows spill.RowSet, run func() error) error {
	defer r.machine.Drop(s)
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	if err := r.machine.Load(s, rows); err != nil {
		return err
	}
	return run()
}

// eachPart splits rows, and frees each partition once it has been visited.
func (r *runner) eachPart(rows spill.RowSet, route spill.Route, consume bool, visit func(i int, part spill.RowSet) error) error {
	parts, err := r.job.Store.Split(r.ctx, rows, route, consume)
	for i, part := range parts {
		if err == nil {
			err = visit(i, part)
		}
		part.Free()
	}
	return err
}

// groups merges partial groups and runs p over them, a partition at a time if they do not fit.
func (r *runner) groups(p, merge *ir.Pipeline, partial spill.RowSet, level uint64) error {
	size := partial.Size()
	if len(p.State.Fields) == 0 || r.fits(p.State, size) {
		return r.merged(p, merge, partial)
	}
	return r.eachPart(partial, r.hashRoute(p.State, size, level), level > 0, func(_ int, part spill.RowSet) error {
		switch part.Size().Rows {
		case 0:
			return nil
		case size.Rows: // so they are few groups, or ones with the same hash
			return r.merged(p, merge, part)
		}
		return r.groups(p, merge, part, level+1)
	})
}

func (r *runner) merged(p, merge *ir.Pipeline, partial spill.RowSet) error {
	defer r.machine.Drop(p.State)
	step := &exec.Step{Pipeline: merge}
	if size := partial.Size(); r.fits(p.State, size) {
		step.Expected = size.Rows
	}
	if err := r.eachChunk(merge.State, partial, func() error { return r.machine.Run(step) }); err != nil {
		return err
	}
	return r.step(p, &r.position)
}

// sorted runs p over a window of some rows once they are in order, a range at a time if they do not fit.
// plain is p for rows that need no sorting.
func (r *runner) sorted(p, plain *ir.Pipeline, rows spill.RowSet, window exec.Window) error {
	size := rows.Size()
	window = window.Clamp(size.Rows)
	if window.Rows() == 0 {
		return nil
	}
	if r.fits(p.State, size) {
		r.job.SetWindow(p.State, window)
		return r.loaded(p.State, rows, func() error { return r.step(p, &r.position) })
	}
	ranges := r.parts(p.State, size)
	sample, err := spill.Sample(rows, 16*ranges)
	if err != nil {
		return err
	}
	return r.eachPart(rows, spill.ByRange(sample, p.State.Order, ranges, true), false, func(i int, part spill.RowSet) error {
		own := window
		window = window.After(part.Size().Rows)
		if i%2 == 1 { // whose rows all equal one bound
			return r.stream(plain, part.Slice(own.First, own.End), &r.position)
		}
		return r.sorted(p, plain, part, own)
	})
}
