package cpu

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// rowBuffer collects a worker's rows of a Rows state. If only the first few in order are wanted,
// it keeps about that many.
type rowBuffer struct {
	*vec.Batch
	state *ir.State
	keep  int64
	// pruned is set once the first keep rows are in order, so that the last of them is the one to beat.
	pruned bool
	chosen []int32
	held   ledger.Holding
}

// newRowBuffer gives a table's rows a last field, whether they can be found.
func (r *run) newRowBuffer(s *ir.State, keep int64) *rowBuffer {
	return &rowBuffer{Batch: vec.NewBatch(job.FlushedReps(s)), state: s, keep: keep, held: ledger.Holding{Account: r.Host}}
}

func (b *rowBuffer) size() (int, int64)       { return b.Rows, b.Bytes() }
func (b *rowBuffer) holding() *ledger.Holding { return &b.held }

func (b *rowBuffer) drain() *vec.Batch {
	rows := b.Batch
	b.Batch, b.pruned = rows.Empty(0), false
	return rows
}

func (b *rowBuffer) append(fields []vec.Vector, n int) {
	switch {
	case b.keep == 0:
	case b.pruned:
		b.chosen = b.chosen[:0]
		for i := range n {
			if vec.CompareRows(b.state.Order, fields, i, b.Fields, int(b.keep)-1) < 0 {
				b.chosen = append(b.chosen, int32(i))
			}
		}
		b.AppendAt(fields, b.chosen)
	default:
		b.Append(fields, n)
	}
	if int64(b.Rows)/2 > b.keep {
		kept := vec.NewBatch(b.state.Fields)
		kept.AppendAt(b.Fields, sortedIndex(context.Background(), b.state.Order, b.Batch, 1)[:b.keep])
		b.Batch, b.pruned = kept, true
	}
}

// sortedIndex returns the batch's row numbers in order, unless it is cancelled.
func sortedIndex(ctx context.Context, order []ir.OrderKey, batch *vec.Batch, cores int) []int32 {
	index := make([]int32, batch.Rows)
	for i := range index {
		index[i] = int32(i)
	}
	mergeSort(ctx, index, make([]int32, len(index)), cores, func(i, j int32) int {
		return vec.CompareRows(order, batch.Fields, int(i), batch.Fields, int(j))
	})
	return index
}

func mergeSort(ctx context.Context, index, scratch []int32, cores int, compare func(i, j int32) int) {
	if ctx.Err() != nil {
		return
	}
	if len(index) <= 16*vectorRows {
		slices.SortFunc(index, compare)
		return
	}
	half := len(index) / 2
	var other sync.WaitGroup
	sortFront := func() { mergeSort(ctx, index[:half], scratch[:half], cores/2, compare) }
	if cores > 1 {
		other.Go(sortFront)
	} else {
		sortFront()
	}
	mergeSort(ctx, index[half:], scratch[half:], cores-cores/2, compare)
	other.Wait()

	front, back := scratch[:copy(scratch, index[:half])], index[half:]
	for out := 0; len(front) > 0 && ctx.Err() == nil; {
		for end := out + vectorRows; out < end && len(front) > 0; out++ {
			if len(back) > 0 && compare(back[0], front[0]) < 0 {
				index[out], back = back[0], back[1:]
			} else {
				index[out], front = front[0], front[1:]
			}
		}
	}
}

// concatenate moves a state's shares into one buffer, which the state then holds.
func (r *run) concatenate(s *ir.State) (*rowBuffer, error) {
	shares, all := r.partials[s], r.newRowBuffer(s, job.Unbounded)
	total, _ := r.Held(s)
	all.Batch = all.Empty(int(total) + 1) // a table adds a row
	for i, share := range shares {
		b := share.(*rowBuffer)
		for j, field := range all.Fields {
			field.Adopt(b.Fields[j])
		}
		b.held.Release()
		all.Rows, shares[i] = all.Rows+b.Rows, nil
	}
	delete(r.partials, s)
	r.Drop(s)
	r.held[s] = []*ledger.Holding{&all.held}
	return all, account(all)
}

func (r *run) sortRows(ctx context.Context, s *ir.State) ([]*vec.Batch, error) {
	window, err := r.Window(s)
	if err != nil {
		return nil, err
	}
	all, err := r.concatenate(s)
	if err != nil {
		return nil, err
	}
	index := sortedIndex(ctx, s.Order, all.Batch, r.cores)
	window = window.Clamp(int64(all.Rows))
	sorted := vec.NewBatch(s.Fields)
	sorted.AppendAt(all.Fields, index[window.First:window.End])
	all.Batch = sorted
	if err = errors.Join(context.Cause(ctx), account(all)); err == nil && s.Frames != nil {
		if err = all.held.Set(all.held.Size() + int64(sorted.Rows)*job.SummaryBytes(s)); err == nil {
			r.framed[s] = newFramedRows(s, sorted)
		}
	}
	return []*vec.Batch{sorted}, err
}
