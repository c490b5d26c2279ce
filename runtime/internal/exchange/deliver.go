package exchange

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// deliverer hands on a result's rows, so that none is lost or repeated if its query must start again.
//
// If another attempt is sure to give the same rows, in whatever order, they go as they come. Their hashes are kept, and
// the next attempt's rows are left out until each has been met. Other rows are held back while they are few.
type deliverer struct {
	result    *exec.Result
	isCertain bool
	// held is the rows that are held back.
	held     spill.RowSet
	heldSize spill.Size
	// isFinal is set once rows have gone that another attempt could not leave out.
	isFinal bool

	hashes []uint64
	memory memory.Holding
	// awaited counts the rows that this attempt has yet to give again. They are among the first hashes, which
	// are sorted. isMet is for each of those.
	awaited int
	isMet   []bool
}

const (
	mostHeldBytes = 64 << 20
	// mostHashes keeps the odds that two rows share one small. The first few are not charged for.
	mostHashes = 1 << 24
	freeHashes = 1 << 18
)

func newDeliverer(j *exec.Job) *deliverer {
	return &deliverer{result: &j.Result, isCertain: hasCertainRows(j.Query), memory: memory.Holding{Account: j.Host}}
}

// hasCertainRows is false if a query's rows may depend on the order in which its states were filled: through
// the rounding of a sum, or the choice among ties.
func hasCertainRows(q *ir.Query) bool {
	isUncertain := func(a ir.Accumulator) bool { return a.Merge == ir.Pick || a.Rep == ir.F64 }
	for _, s := range q.States {
		if s.Frames != nil || s.Window != nil && s.Kind != ir.Result || slices.ContainsFunc(s.Accumulators, isUncertain) {
			return false
		}
	}
	return !slices.ContainsFunc(q.Pipelines, func(p *ir.Pipeline) bool { return p.State != nil && p.Body.UsesPosition() })
}

func (d *deliverer) close() { d.memory.Release() }

// add takes over the next rows. It returns exec.ErrComplete once the result has all that it wants.
func (d *deliverer) add(ctx context.Context, rows spill.RowSet) error {
	d.held = append(d.held, rows...)
	d.heldSize = d.heldSize.Plus(rows.Size())
	if d.isCertain || d.isFinal || d.heldSize.Bytes > mostHeldBytes || d.heldSize.Rows >= d.result.Wanted() {
		return d.flush(ctx)
	}
	return nil
}

func (d *deliverer) flush(ctx context.Context) error {
	rows := d.held
	defer rows.Free()
	d.held, d.heldSize = nil, spill.Size{}
	return rows.Each(func(batch *column.Batch) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return d.result.Deliver(d.unmet(batch))
	})
}

// finish is for an attempt that has given all its rows.
func (d *deliverer) finish(ctx context.Context) error {
	if d.awaited > 0 {
		return errors.New("the query lost a worker, and gave other rows when it was started again: run it again")
	}
	return d.flush(ctx)
}

// startAgain readies it for another attempt, or says why the loss of a worker is the end.
func (d *deliverer) startAgain(loss error) error {
	if d.isFinal {
		return fmt.Errorf("%w, after rows had been delivered that could not be told from the rest: run the query again", loss)
	}
	d.held.Free()
	d.held, d.heldSize = nil, spill.Size{}
	slices.Sort(d.hashes)
	d.awaited, d.isMet = len(d.hashes), make([]bool, len(d.hashes))
	return nil
}

// unmet returns the rows of a batch that no earlier attempt has delivered, and notes them.
func (d *deliverer) unmet(batch *column.Batch) *column.Batch {
	if !d.isCertain || d.isFinal && d.awaited == 0 {
		d.isFinal = true
		return batch
	}
	hashes := hashRows(batch)
	if d.awaited > 0 {
		var kept []int32
		for row, hash := range hashes {
			if !d.meet(hash) {
				hashes[len(kept)] = hash
				kept = append(kept, int32(row))
			}
		}
		batch, hashes = batch.Take(kept), hashes[:len(kept)]
	}
	const bytesPerHash = 16 // as the slice grows
	count := int64(len(d.hashes) + len(hashes))
	if count > mostHashes || count > freeHashes && d.memory.Set(bytesPerHash*count) != nil {
		d.isFinal = true
	}
	if !d.isFinal {
		d.hashes = append(d.hashes, hashes...)
	}
	return batch
}

// meet reports whether a row with this hash is awaited, and counts it if so. Equal hashes are met in order.
func (d *deliverer) meet(hash uint64) bool {
	at := sort.Search(len(d.isMet), func(i int) bool { return d.hashes[i] > hash || d.hashes[i] == hash && !d.isMet[i] })
	if at == len(d.isMet) || d.hashes[at] != hash {
		return false
	}
	d.isMet[at] = true
	d.awaited--
	return true
}

// hashRows ignores whatever lies in the place of a NULL.
func hashRows(batch *column.Batch) []uint64 {
	hashes, own := make([]uint64, batch.Rows), make([]uint64, batch.Rows)
	for i, field := range vec.From(batch).Fields {
		clear(own)
		vec.HashInto(own, field)
		c := batch.Columns[i]
		hasNulls := c.MayHaveNulls()
		for row, hash := range own {
			if hasNulls && c.IsNull(row) {
				hash = 0
			}
			hashes[row] = vec.Mix(vec.Mix(hashes[row], 1), hash)
		}
	}
	return hashes
}
