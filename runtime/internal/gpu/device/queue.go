package device

import (
	"cmp"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
)

// Queue is one goroutine's work on a stream, and the buffers that it owns. After its first error it
// does nothing more, and every wait returns that error.
type Queue struct {
	client *Client
	device cuda.Device
	stream *stream
	err    error

	// owned has the size of each buffer.
	owned map[cuda.Ptr]int64
	// retired is the buffers that have been freed since the last wait. Queued work may still use them.
	retired []Extent
	// reservation, if set, pays for buffers before the account does.
	reservation *Reservation

	// smallUsed is the bytes of stream.small that copies have taken since the last wait.
	smallUsed int
	staging   staging
}

// NewQueue opens a queue on a stream that no other has.
func (c *Client) NewQueue(priority Priority) (*Queue, error) {
	s, err := c.GPU.streams.get(priority)
	if err != nil {
		return nil, err
	}
	return &Queue{client: c, device: c.GPU.device, stream: s, owned: map[cuda.Ptr]int64{}}, nil
}

// Close waits for the queue's work, and frees its buffers.
func (q *Queue) Close() {
	_ = q.Wait() // whoever needed the work has seen its error
	q.FreeAll()
	q.client.GPU.streams.put(q.stream)
}

// Err returns the first error so far. Only a wait shows whether the queued work succeeds.
func (q *Queue) Err() error { return q.err }

// Fail stops the queue, unless err is nil or an earlier error has stopped it.
func (q *Queue) Fail(err error) { q.err = cmp.Or(q.err, err) }

// Wait blocks until the queue's work is done.
func (q *Queue) Wait() error {
	q.Flush()
	// A queue that has failed waits too, since its earlier work may still be using the buffers.
	switch {
	case q.stream.priority == Urgent && q.stream.hasWork.Swap(false):
		q.Fail(q.device.Sync(q.stream.handle))
	case q.stream.priority == Background: // whose writers may be adding work even now
		q.Fail(q.device.Record(q.stream.event, q.stream.handle))
		q.Fail(q.device.Wait(q.stream.event))
	}
	q.releaseRetired()
	q.smallUsed = 0
	return q.err
}

// Zero clears some device memory.
func (q *Queue) Zero(p cuda.Ptr, size int64) {
	if q.err == nil {
		q.err = q.device.Zero(p, size, q.stream.forWork())
	}
}

// Copy copies within the device.
func (q *Queue) Copy(dst, src cuda.Ptr, size int64) {
	if q.err == nil && size > 0 {
		q.err = q.device.Copy(dst, src, size, q.stream.forWork())
	}
}

// Kernel is a kernel that has been loaded.
type Kernel struct {
	Handle cuda.Kernel
	// MaxBlocks is how many of its blocks the device runs at once.
	MaxBlocks int64
}

// Launch starts a kernel with some blocks of threads.
func (q *Queue) Launch(k *Kernel, blocks int64, args []uint64) {
	q.Flush()
	if q.err == nil {
		q.client.Launches.Add(1)
		q.err = q.device.Launch(k.Handle, int(blocks), abi.Block, args, q.stream.forWork())
	}
}

// Builtin returns a kernel of package kernels. If it cannot, it fails the queue and returns nil.
func (q *Queue) Builtin(file, name string) *Kernel {
	k, err := q.client.Builtin(file, name)
	q.Fail(err)
	return k
}

// LaunchOver starts a built-in kernel whose threads stride over some items.
func (q *Queue) LaunchOver(file, name string, items int64, args []uint64) {
	k := q.Builtin(file, name)
	if k != nil && items > 0 {
		q.Launch(k, min(CeilDiv(items, abi.Block), k.MaxBlocks), args)
	}
}
