package cpu

import (
	"cmp"
	"context"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// RunPaged runs a pipeline over rows with frames that are too many for memory, with positions from
// a start. The pipeline must append one row for each to a plain state. Those are given to emit, in order.
//
// It sorts the rows a range at a time into pages in the job's store, and reads a page back when an op asks for a row of it.
func RunPaged(ctx context.Context, j *exec.Job, p *ir.Pipeline, rows spill.RowSet, position int64, emit func(spill.RowSet) error) error {
	return new(Executor).Run(ctx, j, func(m exec.Machine) error {
		r := m.(*run)
		room := j.Room(r.Available())
		book := newPages(ctx, j.Store, p.State, room/2)
		defer func() { book.blocks.Free() }()
		plain := &ir.State{ID: p.State.ID, Kind: ir.Rows, Fields: p.State.Fields, Order: p.State.Order}
		if err := r.sortInRanges(plain, rows, room, book.add); err != nil {
			return err
		}
		held := memory.Holding{Account: j.Host}
		defer held.Release()
		if err := held.Set(room/2 + room/8); err != nil {
			return err
		}
		return r.runPages(p, book, position, room/8, emit)
	})
}

// sortInRanges gives emit all the rows in order, as many at a time as there is room to sort.
func (r *run) sortInRanges(s *ir.State, rows spill.RowSet, room int64, emit func(*vec.Builder) error) error {
	const maxRanges, samplesEach = 128, 16
	size := rows.Size()
	if size.Rows == 0 {
		return nil
	}
	if r.Footprint(s, size) <= room && size.Rows <= maxPartialRows {
		return r.sortRange(s, rows, emit)
	}
	ranges := int(min(2+2*r.Footprint(s, size)/room, maxRanges))
	sample, err := spill.Sample(rows, samplesEach*ranges)
	if err != nil {
		return err
	}
	parts, err := r.job.Store.Split(r.ctx, rows, spill.ByRange(sample, s.Order, ranges, true), false)
	for i, part := range parts {
		switch {
		case err != nil:
		case i%2 == 0:
			err = r.sortInRanges(s, part, room, emit)
		default: // these all equal a bound
			err = part.Each(func(batch *column.Batch) error { return emit(vec.From(batch)) })
		}
		part.Free()
	}
	return err
}

func (r *run) sortRange(s *ir.State, rows spill.RowSet, emit func(*vec.Builder) error) error {
	defer r.Drop(s)
	if err := r.Load(s, rows); err != nil {
		return err
	}
	sorted, err := r.sortRows(r.ctx, s)
	if err != nil {
		return err
	}
	return emit(sorted[0])
}

// runPages takes one core, so that the pages need no lock and the rows stay in order.
func (r *run) runPages(p *ir.Pipeline, book *pages, position, emitBytes int64, emit func(spill.RowSet) error) error {
	r.cores = 1
	r.framed[p.State] = book.framedRows()
	step := &exec.Step{Pipeline: indexingByPosition(p, position)}
	defer r.Drop(step.Sink())
	var made spill.RowSet
	keep := func(batch *column.Batch) error {
		made = append(made, spill.Held(batch))
		return nil
	}
	for number := range book.blocks {
		current := book.start(number)
		r.complete[p.State] = []*vec.Builder{current.Builder}
		step.Position = position + current.first
		err := r.Run(step)
		if err == nil {
			err = r.flushTo(step.Sink(), keep)
		}
		if err := cmp.Or(book.err, err); err != nil {
			return err
		}
		if number+1 < len(book.blocks) && made.Size().Bytes < emitBytes {
			continue
		}
		if err := emit(made); err != nil {
			return err
		}
		made = nil
	}
	return nil
}

// indexingByPosition has a row's index count the rows of the earlier pages too.
func indexingByPosition(p *ir.Pipeline, start int64) *ir.Pipeline {
	body := ir.Rewrite(p.Body, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		if v.Op != ir.OpIndex {
			return nil
		}
		return []*ir.Value{r.Op(ir.OpSub, r.Input(ir.OpPosition, ir.I64, 0), r.Int(start))}
	})
	return &ir.Pipeline{ID: p.ID, State: p.State, Body: body}
}
