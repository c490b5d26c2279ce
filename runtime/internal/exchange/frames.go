package exchange

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/cpu"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// framing runs a pipeline over rows with frames that are away.
type framing struct {
	runner   *runner
	pipeline *ir.Pipeline
	// head ends once it has seen all the frames, and tail does the rest. They are made when first needed.
	head, tail *ir.Pipeline
}

// parts takes the rows in parts if they do not fit.
func (f *framing) parts(rows spill.RowSet, level uint64) error {
	r, s := f.runner, f.pipeline.State
	size := rows.Size()
	if s.Frames.Keys == 0 || r.fits(s, size) {
		return f.whole(rows)
	}
	return r.eachPart(rows, r.hashRoute(s, size, level), level > 0, func(_ int, part spill.RowSet) error {
		switch part.Size().Rows {
		case 0:
			return nil
		case size.Rows:
			return f.whole(part)
		}
		return f.parts(part, level+1)
	})
}

// whole takes rows that cannot be parted. The machine is much the faster, so it gets more than a state's usual room.
// Pages cannot serve an ordering, whose every answer may need them all.
func (f *framing) whole(rows spill.RowSet) (err error) {
	r, p := f.runner, f.pipeline
	if r.machine.Footprint(p.State, rows.Size()) <= r.room()/2*3 || p.State.Frames.HasOrdering() || !f.cut() {
		err = r.loaded(p.State, rows, func() error { return r.step(p, &r.position) })
	} else {
		err = f.paged(rows)
	}
	if errors.Is(err, memory.ErrLimit) {
		return fmt.Errorf("%w; one partition of a window, or one group of an aggregate that sorts, has %d rows", err, rows.Size().Rows)
	}
	return err
}

// paged has the host see the frames, since it can fetch any row when it is asked for. The machine does the rest.
func (f *framing) paged(rows spill.RowSet) error {
	r := f.runner
	return cpu.RunPaged(r.ctx, r.job, f.head, rows, r.position, func(seen spill.RowSet) error {
		return r.stream(f.tail, seen, &r.position)
	})
}

// cut reports whether the pipeline sees its frames before it probes or writes a state, as lowering has it do.
func (f *framing) cut() bool {
	if f.head != nil {
		return true
	}
	values := f.pipeline.Body.Values
	first := slices.IndexFunc(values, func(v *ir.Value) bool {
		return holdsOp(v, func(op ir.Op) bool { return op.IsProbe() || op.Writes() })
	})
	end := 0
	for i, v := range values {
		if holdsOp(v, ir.Op.SeesFrames) {
			end = i + 1
		}
	}
	if first < end {
		return false
	}
	f.head, f.tail = cutBefore(f.pipeline, values[end:], nil)
	return true
}

// holdsOp reports whether a value, or any in its regions, has an op that passes a test.
func holdsOp(v *ir.Value, test func(ir.Op) bool) (holds bool) {
	region := &ir.Region{Values: []*ir.Value{v}}
	region.Walk(func(inner *ir.Value) { holds = holds || test(inner.Op) })
	return holds
}
