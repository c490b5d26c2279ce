package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
)

// queue is one goroutine's work on a lane, and the buffers that it owns. After its first error it
// does nothing more, and the next wait returns that error.
type queue struct {
	*lane
	ctx      context.Context
	executor *Executor
	job      *job.Job
	err      error

	pool *pool
	// credit, if set, is memory that the job has been charged for already.
	credit  *int64
	scratch []uint64

	owned   map[cuda.Ptr]int64
	retired []extent // freed at the next wait, when no work uses them
	posted  int      // bytes of the mailbox in use
	staging staging
}

func (e *Executor) newQueue(ctx context.Context, j *job.Job, urgent bool) (*queue, error) {
	l, err := e.takeLane(urgent)
	return &queue{lane: l, ctx: ctx, executor: e, job: j, pool: e.poolFor(j.InMemory), owned: map[cuda.Ptr]int64{}}, err
}

// close frees the queue's buffers, once its work is done.
func (q *queue) close() {
	_ = q.wait() // whoever needed the work has seen its error
	q.freeAll()
	q.executor.returnLane(q.lane)
}

// freeAll frees the buffers of a queue that has been waited for.
func (q *queue) freeAll() {
	for p := range q.owned {
		q.free(p)
	}
	q.reclaim()
}

func (q *queue) reclaim() {
	for _, e := range q.retired {
		q.pool.free(e)
		q.job.Device.Give(e.size)
	}
	q.retired = q.retired[:0]
}

func (q *queue) do(work func(cuda.Device) error) {
	if q.err == nil {
		q.err = work(q.executor.device)
	}
}

// overread is how far past its end a kernel may read a buffer, to load whole words.
const overread = 16

func (q *queue) alloc(size int64) cuda.Ptr {
	size += overread
	if q.err != nil {
		return 0
	}
	if q.err = q.charge(size); q.err != nil {
		return 0
	}
	p, err := q.pool.alloc(size, !q.urgent)
	if errors.Is(err, cuda.ErrOutOfMemory) {
		err = fmt.Errorf("%w: %w", ledger.ErrLimit, err)
	}
	if q.err = err; err != nil {
		q.job.Device.Give(size)
		return 0
	}
	q.owned[p] = size
	return p
}

func (q *queue) charge(size int64) error {
	if q.credit != nil && *q.credit >= size {
		*q.credit -= size
		return nil
	} else if q.credit != nil {
		q.job.Device.Give(*q.credit)
		*q.credit = 0
	}
	if !q.job.Device.TakeFree(size) {
		if q.retiredBytes() > 0 && q.wait() != nil {
			return q.err
		}
		return q.job.Device.Take(size)
	}
	return nil
}

func (q *queue) retiredBytes() (total int64) {
	for _, e := range q.retired {
		total += e.size
	}
	return total
}

func (q *queue) zero(p cuda.Ptr, size int64) {
	q.do(func(d cuda.Device) error { return d.Zero(p, size, q.stream) })
}

func (q *queue) zeroed(size int64) cuda.Ptr {
	p := q.alloc(size)
	q.zero(p, size)
	return p
}

func (q *queue) free(buffers ...cuda.Ptr) {
	for _, p := range buffers {
		if size, ok := q.owned[p]; ok {
			q.retired = append(q.retired, extent{p, size})
			delete(q.owned, p)
		}
	}
}

// detach moves a buffer from the query's account to another, whose owner then frees it.
func (q *queue) detach(p cuda.Ptr, to *ledger.Account) extent {
	e := extent{p, q.owned[p]}
	delete(q.owned, p)
	q.job.Device.Transfer(to, e.size)
	return e
}

func (q *queue) copy(dst, src cuda.Ptr, size int64) {
	if size > 0 {
		q.do(func(d cuda.Device) error { return d.Copy(dst, src, size, q.stream) })
	}
}

// launch starts a kernel with a block for each unit of work.
func (q *queue) launch(k *kernel, blocks int64, args []uint64) {
	q.flush()
	q.do(func(d cuda.Device) error {
		q.job.Counters.KernelLaunches.Add(1)
		return d.Launch(k.handle, int(blocks), blockThreads, args, q.stream)
	})
}

// builtin returns one of the runtime's own kernels.
func (q *queue) builtin(file, name string) *kernel {
	k, err := q.executor.kernels.builtin(q.ctx, q.job, file, name)
	q.err = cmp.Or(q.err, err)
	return k
}

// launchOver starts one of the runtime's kernels whose threads stride over some items.
func (q *queue) launchOver(file, name string, items int64, args []uint64) {
	if k := q.builtin(file, name); k != nil && items > 0 {
		q.launch(k, min(ceilDiv(items, blockThreads), k.resident), args)
	}
}

// wait blocks until the queue's work is done. Only an urgent lane spins: the others' cores are needed for reading.
func (q *queue) wait() error {
	q.flush()
	d := q.executor.device
	if q.urgent {
		q.err = cmp.Or(q.err, d.Sync(q.stream))
	} else {
		q.err = cmp.Or(q.err, d.Record(q.event, q.stream), d.Wait(q.event))
	}
	q.reclaim()
	q.posted = 0
	return q.err
}
