package cpu

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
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

var errTooManyRows = errors.New("sorting or joining more than 2^31 stored rows on the CPU is not supported")

func (b *rowBuffer) account() error {
	if b.Rows > math.MaxInt32-2*vectorRows {
		return errTooManyRows
	}
	return b.held.Set(b.Bytes())
}

func (b *rowBuffer) append(fields []vec.Vector, n int) {
	switch {
	case b.keep == 0:
	case b.pruned:
		b.chosen = b.chosen[:0]
		for i := range n {
			if compareRows(b.state.Order, fields, i, b.Fields, int(b.keep)-1) < 0 {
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

func compareRows(order []ir.OrderKey, a []vec.Vector, i int, b []vec.Vector, j int) int {
	for _, key := range order {
		if c := a[key.Field].Compare(i, b[key.Field], j); c != 0 {
			if key.Descending {
				return -c
			}
			return c
		}
	}
	return 0
}

// sortedIndex returns the batch's row numbers in order, unless it is cancelled.
func sortedIndex(ctx context.Context, order []ir.OrderKey, batch *vec.Batch, cores int) []int32 {
	index := make([]int32, batch.Rows)
	for i := range index {
		index[i] = int32(i)
	}
	mergeSort(ctx, index, make([]int32, len(index)), cores, func(i, j int32) int {
		return compareRows(order, batch.Fields, int(i), batch.Fields, int(j))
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

// concatenate moves the workers' rows into one buffer.
func (r *run) concatenate(reps []ir.Rep, shares []sink) (*rowBuffer, error) {
	all, total := &rowBuffer{Batch: vec.NewBatch(reps), held: ledger.Holding{Account: r.Host}}, 0
	for _, share := range shares {
		total += share.(*rowBuffer).Rows
	}
	for _, field := range all.Fields {
		field.Resize(total + 1) // a table adds a row
		field.Resize(0)
	}
	for i, share := range shares {
		b := share.(*rowBuffer)
		for j, field := range all.Fields {
			field.Adopt(b.Fields[j])
		}
		b.held.Release()
		all.Rows, shares[i] = all.Rows+b.Rows, nil
	}
	return all, all.account()
}

func (r *run) mergeRows(ctx context.Context, s *ir.State, shares []sink) (batches []*vec.Batch, err error) {
	if len(s.Order) == 0 && s.Window == nil {
		for _, share := range shares {
			batches, r.held[s] = append(batches, share.(*rowBuffer).Batch), append(r.held[s], &share.(*rowBuffer).held)
		}
		return batches, nil
	}
	window, err := r.Window(s)
	if err != nil {
		return nil, err
	}
	all, err := r.concatenate(s.Fields, shares)
	if err != nil {
		return nil, err
	}
	index := sortedIndex(ctx, s.Order, all.Batch, r.cores)
	window = window.Clamp(int64(all.Rows))
	sorted := vec.NewBatch(s.Fields)
	sorted.AppendAt(all.Fields, index[window.First:window.End])
	r.held[s] = []*ledger.Holding{&all.held}
	return []*vec.Batch{sorted}, errors.Join(context.Cause(ctx), all.held.Set(sorted.Bytes()))
}
