package gpu

import (
	"cmp"
	"context"
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

func (r *run) Flush(declared *ir.State, to job.Outlet) error {
	defer r.Drop(declared)
	if s := r.states[declared]; s != nil {
		return r.empty(s, to)
	}
	return nil
}

// empty hands on a state's rows, and keeps their room.
func (r *run) empty(s *state, to job.Outlet) error {
	if len(s.Order) > 0 && s.count > s.window.End {
		r.reclaimPages(s.bytes())
		r.sort(s, true)
	}
	// All lanes together hold the strings of a small part of the rows.
	bytes := min(r.job.Store.BlockBytes(), max(r.job.Device.Available()/2/movingLanes, 64<<10))
	each := max(bytes/(s.rowBytes()+s.arenaBytes()/max(s.count, 1)), 1)
	err := r.onLanes(int(ceilDiv(s.count, each)), func(q *queue, i int) error {
		rows, count := at(s.rows, int64(i)*each*s.rowBytes()), min(each, s.count-int64(i)*each)
		text := q.packText(s, rows, count)
		defer q.free(text.start)
		d, err := q.fetchRows(s, rows, count, text)
		if err != nil {
			return err
		}
		return to(d.batch(s))
	})
	r.clear(s)
	return cmp.Or(err, r.wait())
}

// clear makes a state as new, but for its room.
func (r *run) clear(s *state) {
	for _, chunk := range s.filled {
		r.free(chunk.start)
	}
	s.count, s.arenaUsed, s.filled, s.cutoff = 0, 0, nil, 0
	if s.isKeyed() {
		r.zero(s.slots, 8*int64(s.slotMask+1))
	} else if s.Kind == ir.Groups {
		r.zero(s.rows, s.rowBytes())
		s.count = 1
	}
}

// movingLanes is about as many as fill the link.
const movingLanes = 12

// onLanes calls work with each number below count, side by side, once the run's own queue has done its work.
func (r *run) onLanes(count int, work func(q *queue, i int) error) error {
	if count == 1 {
		return work(r.queue, 0)
	} else if err := r.wait(); err != nil {
		return err
	}
	crew := &job.Crew[*queue, int, struct{}]{
		Size: min(r.executor.cores, movingLanes),
		Hire: func() (*queue, error) { return r.executor.newQueue(r.ctx, r.job, false) },
		Work: func(_ context.Context, q *queue, i int, _ func(struct{}) error) error {
			return cmp.Or(work(q, i), q.wait())
		},
	}
	err := crew.Run(r.ctx, func(yield func(int, error) bool) {
		for i := 0; i < count && yield(i, nil); {
			i++
		}
	}, nil)
	for _, q := range crew.Workers {
		q.close()
	}
	return err
}

// textWords lists where the strings of a state's rows start.
func (s *state) textWords() (words []int64) {
	for _, place := range slices.Concat(s.layout.Fields, s.layout.Accumulators) {
		if place.Rep == ir.Str {
			words = append(words, int64(place.Word))
		}
	}
	return words
}

// packText moves the long strings of some rows, wherever they lie, into a new buffer.
func (q *queue) packText(s *state, rows cuda.Ptr, count int64) (packed extent) {
	words := s.textWords()
	if len(words) == 0 {
		return packed
	}
	args := packArgs{textRows: q.textRows(s, rows, count, words), used: q.zeroed(8)}
	defer q.free(args.textWords, args.used)
	q.launchOver("move.cu", "pack_text", count, wordsOf(args))
	if packed.size, _ = fetch[int64](q, args.used); packed.size > 0 { // the queue keeps the error
		packed.start = q.alloc(packed.size)
		args.arena = packed.start
		q.zero(args.used, 8)
		q.launchOver("move.cu", "pack_text", count, wordsOf(args))
	}
	return packed
}

func (q *queue) textRows(s *state, rows cuda.Ptr, count int64, words []int64) textRows {
	return textRows{rows, int64(s.layout.Words), count, q.upload(bytesOf(words...)), int64(len(words))}
}
