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

// outlet returns a sink as a machine takes it.
func (r *runner) outlet(out *sink) exec.Outlet {
	if !out.exported {
		out.Added = &r.job.Counters.SpilledBytes
	}
	return &outlet{sink: out}
}

// outlet asks its sink to admit the rows.
type outlet struct {
	*sink
	bytes atomic.Int64
}

func (o *outlet) Add(batch *column.Batch) error {
	if o.admit != nil {
		if err := o.admit(o.bytes.Add(batch.Bytes())); err != nil {
			return err
		}
	}
	return o.sink.Add(batch)
}

func (o *outlet) AddPacked(part int, size spill.Size, packed []byte) error {
	if o.admit != nil {
		if err := o.admit(o.bytes.Add(size.Bytes)); err != nil {
			return err
		}
	}
	return o.sink.AddPacked(part, size, packed)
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
