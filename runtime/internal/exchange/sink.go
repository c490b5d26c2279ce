package exchange

import (
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// sink is where a state's rows go when it is full.
type sink struct {
	*spill.Partitioner
	passing bool
	// exported is set for rows that leave whatever the room, and so do not count as spilled.
	exported bool
	// admit, if set, may refuse rows. It is given the bytes of all that have come, with theirs.
	admit func(bytes int64) error
}

// outlet is a sink as an exec.Outlet.
type outlet struct {
	*sink
	spilled *atomic.Int64
	bytes   atomic.Int64
}

func (r *runner) outlet(out *sink) exec.Outlet {
	return &outlet{sink: out, spilled: &r.job.Counters.SpilledBytes}
}

func (o *outlet) Add(batch *column.Batch) error {
	if err := o.count(batch.Bytes()); err != nil {
		return err
	}
	return o.sink.Add(batch)
}

func (o *outlet) AddPacked(part int, size spill.Size, packed []byte) error {
	if err := o.count(size.Bytes); err != nil {
		return err
	}
	return o.sink.AddPacked(part, size, packed)
}

func (o *outlet) count(bytes int64) error {
	if o.admit != nil {
		if err := o.admit(o.bytes.Add(bytes)); err != nil {
			return err
		}
	}
	if !o.exported {
		o.spilled.Add(bytes)
	}
	return nil
}

// spillBuckets is how finely a device partitions the rows that it spills, before it is known how many there will be.
const spillBuckets = 32

// newSink returns one that keeps a state's rows together, ready for the route that they are likely to take.
func (r *runner) newSink(s *ir.State) *sink {
	var likely spill.Route
	switch {
	case s.KeyCount() == 0:
	case r.worker != nil:
		likely = r.worker.route(s.KeyCount())
	default:
		likely = spill.Route{Parts: spillBuckets, Keys: s.KeyCount(), HashMask: r.job.HashMask()}
	}
	return &sink{Partitioner: r.job.Store.NewCollectorFor(likely)}
}
