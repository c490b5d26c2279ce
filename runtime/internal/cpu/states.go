package cpu

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// These are the methods of exec.Machine that move and measure states.

func (r *run) Drop(s *ir.State) {
	for _, partial := range r.partials[s] {
		partial.holding().Release()
	}
	for _, held := range r.held[s] {
		held.Release()
	}
	delete(r.partials, s)
	delete(r.complete, s)
	delete(r.tables, s)
	delete(r.framed, s)
	delete(r.held, s)
}

func (r *run) Flush(s *ir.State, to exec.Outlet) error { return r.flushTo(s, to.Add) }

func (r *run) flushTo(s *ir.State, to func(*column.Batch) error) (err error) {
	defer r.Drop(s)
	if s.Kind == ir.Groups && len(r.partials[s]) > 0 {
		if r.partials[s], err = r.mergeGroups(r.ctx, s, r.partials[s]); err != nil {
			return err
		}
	}
	for _, partial := range r.partials[s] {
		if err := r.handOnAll(partial, to); err != nil {
			return err
		}
		partial.holding().Release()
	}
	return nil
}

func (r *run) Load(s *ir.State, rows spill.RowSet) error {
	held := &memory.Holding{Account: r.job.Host}
	// A window's partition is loaded whether or not it fits, and sorting it takes more than its rows do.
	if s.Frames != nil {
		if err := held.Set(r.Footprint(s, rows.Size())); err != nil {
			return err
		}
	}
	if err := held.Set(rows.Size().Bytes); err != nil {
		return err
	}
	r.held[s] = append(r.held[s], held)
	return rows.Each(func(batch *column.Batch) error {
		b := r.newRowBuffer(s, exec.Unbounded)
		b.Builder = vec.From(&column.Batch{Rows: batch.Rows, Columns: batch.Columns[:len(b.Fields)]})
		r.partials[s] = append(r.partials[s], b)
		return context.Cause(r.ctx)
	})
}

func (r *run) Marks(s *ir.State) ([]bool, error) {
	t, err := r.table(r.ctx, s)
	if err != nil {
		return nil, err
	}
	return t.marked(), nil
}

func (r *run) Held(s *ir.State) (rows, bytes int64) {
	for _, partial := range r.partials[s] {
		count, _ := partial.size()
		rows, bytes = rows+int64(count), bytes+partial.holding().Size()
	}
	for _, held := range r.held[s] {
		bytes += held.Size()
	}
	return rows, bytes
}

func (r *run) TextBytes(s *ir.State) (bytes int64) {
	for _, partial := range r.partials[s] {
		switch partial := partial.(type) {
		case *rowBuffer:
			for _, part := range append(slices.Clip(partial.full), partial.Builder) {
				bytes += part.TextBytes()
			}
		case *groupTable:
			for _, set := range append(slices.Clip(partial.sealed), partial.current) {
				bytes += set.keys.TextBytes()
			}
		}
	}
	return bytes
}

func (r *run) Footprint(s *ir.State, size spill.Size) int64 {
	switch {
	case s.Kind == ir.Groups: // vectors and slots with room to spare, in the workers' parts and then merged
		return 4*size.Bytes + 128*size.Rows
	case s.Kind == ir.Lookup:
		return 2*size.Bytes + 32*size.Rows
	case s.IsSorted():
		return 2*size.Bytes + (sortBytes+exec.SummaryBytes(s))*size.Rows
	}
	return size.Bytes
}

func (r *run) Available() int64 { return r.job.Host.Available() }

func (*run) Idle(wait func() error) error { return wait() }
