package device

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// Priority says what a queue is for.
type Priority int

const (
	// Background is for reading ahead and for moving rows. Its waits sleep, since the cores are
	// needed for reading, and its buffers are soon freed.
	Background Priority = iota
	// Urgent is for a query's pipelines. Its kernels go ahead of the others, and its waits spin.
	Urgent
)

// stream is a CUDA stream, with an event to wait for it and a little pinned memory.
type stream struct {
	handle   cuda.Stream
	event    cuda.Event
	priority Priority
	// hasWork is set if any may have been queued since the last wait.
	hasWork atomic.Bool

	pinned []byte
	// small is the part of pinned that small copies go through.
	small []byte
	// cancelled is the rest of it. Kernels read it, and leave their loops once it is set.
	cancelled *atomic.Uint32
}

const streamPinnedBytes = 32 << 10

func newStream(device cuda.Device, priority Priority) (*stream, error) {
	handle, err := device.NewStream(priority == Urgent)
	if err != nil {
		return nil, err
	}
	event, err := device.NewEvent()
	if err != nil {
		return nil, err
	}
	pinned, err := device.AllocHost(streamPinnedBytes)
	if err != nil {
		return nil, err
	}
	const flagAt = streamPinnedBytes - 4
	return &stream{
		handle:    handle,
		event:     event,
		priority:  priority,
		pinned:    pinned,
		small:     pinned[:flagAt],
		cancelled: (*atomic.Uint32)(unsafe.Pointer(&pinned[flagAt])),
	}, nil
}

// forWork returns the handle with which to queue some.
func (s *stream) forWork() cuda.Stream {
	s.hasWork.Store(true)
	return s.handle
}

// CancelFlag returns the address of the word that kernels read to see whether they should stop.
func (q *Queue) CancelFlag() cuda.Ptr { return cuda.Ptr(uintptr(unsafe.Pointer(q.stream.cancelled))) }

// CancelWith sets that word when ctx ends. The caller calls release before it closes the queue.
func (q *Queue) CancelWith(ctx context.Context) (release func()) {
	cancelled := q.stream.cancelled
	cancelled.Store(0)
	set := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		cancelled.Store(1)
		close(set)
	})
	return func() {
		if !stop() {
			<-set // or it could cancel the stream's next query
		}
	}
}

// streamCache keeps idle streams, since they are slow to make.
type streamCache struct {
	device cuda.Device

	mu   sync.Mutex
	idle map[Priority][]*stream
}

func (c *streamCache) get(priority Priority) (*stream, error) {
	if s := c.takeIdle(priority); s != nil {
		return s, nil
	}
	return newStream(c.device, priority)
}

func (c *streamCache) takeIdle(priority Priority) *stream {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle := c.idle[priority]
	if len(idle) == 0 {
		return nil
	}
	c.idle[priority] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (c *streamCache) put(s *stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle[s.priority] = append(c.idle[s.priority], s)
}

// close frees the pinned memory. Closing the device destroys the streams and the events.
func (c *streamCache) close() (err error) {
	for _, idle := range c.idle {
		for _, s := range idle {
			err = errors.Join(err, c.device.FreeHost(s.pinned))
		}
	}
	return err
}
