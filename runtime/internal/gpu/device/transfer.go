package device

import (
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
)

// staging is the block of the ring that a queue is filling. Neighbouring writes become one copy.
type staging struct {
	block *pinnedBlock
	// block.bytes[sent:used] has been written, and is still to be copied to target.
	sent, used int
	target     cuda.Ptr
}

// Write copies size bytes to the device through the ring. fill is asked for them in parts, each with
// its offset. The copy may not be queued until the next Flush, launch or wait.
func (q *Queue) Write(dst cuda.Ptr, size int, fill func(part []byte, offset int) error) {
	s := &q.staging
	for offset := 0; offset < size && q.err == nil; {
		if s.block == nil {
			block, err := q.client.GPU.ring.get()
			if err != nil {
				q.Fail(err)
				return
			}
			s.block = block
		}
		next := At(dst, int64(offset))
		if next != At(s.target, int64(s.used-s.sent)) {
			q.send()
			s.target = next
		}
		part := s.block.bytes[s.used:min(s.used+size-offset, len(s.block.bytes))]
		q.Fail(fill(part, offset))
		offset += len(part)
		s.used += len(part)
		if s.used == len(s.block.bytes) {
			q.Flush()
		}
	}
}

// WriteBytes is Write for bytes that are at hand.
func (q *Queue) WriteBytes(dst cuda.Ptr, data []byte) {
	q.Write(dst, len(data), func(part []byte, offset int) error {
		copy(part, data[offset:])
		return nil
	})
}

// send queues the copy of what has been written to the block.
func (q *Queue) send() {
	s := &q.staging
	if q.err == nil && s.used > s.sent {
		q.err = q.device.Upload(s.target, s.block.bytes[s.sent:s.used], q.stream.forWork())
	}
	s.sent = s.used
}

// Flush queues what has been written, and returns the block to the ring.
func (q *Queue) Flush() {
	block := q.staging.block
	if block == nil {
		return
	}
	q.send()
	q.Fail(q.device.Record(block.copied, q.stream.forWork()))
	q.client.GPU.ring.put(block)
	q.staging = staging{}
}

// Writer lets another goroutine add copies to a queue's stream. It has a block of the ring and an error of its own.
type Writer struct{ queue Queue }

// NewWriter may be called from any goroutine. The writer must be closed before the queue's work needs its copies.
func (q *Queue) NewWriter() *Writer {
	return &Writer{Queue{client: q.client, device: q.device, stream: q.stream}}
}

// Write is as [Queue.Write], and returns the writer's first error.
func (w *Writer) Write(dst cuda.Ptr, size int, fill func(part []byte, offset int) error) error {
	w.queue.Write(dst, size, fill)
	return w.queue.err
}

// WriteBytes is Write for bytes that are at hand.
func (w *Writer) WriteBytes(dst cuda.Ptr, data []byte) error {
	w.queue.WriteBytes(dst, data)
	return w.queue.err
}

// Close queues what has been written, and returns the writer's first error.
func (w *Writer) Close() error {
	w.queue.Flush()
	return w.queue.err
}

// takeSmall returns pinned memory of the stream's that is the caller's until the next wait, or nil.
func (q *Queue) takeSmall(size int) []byte {
	free := q.stream.small[q.smallUsed:]
	if size > len(free) {
		return nil
	}
	q.smallUsed += size
	return free[:size]
}

// UploadTo copies data to the device. A little data takes no block of the ring.
func (q *Queue) UploadTo(dst cuda.Ptr, data []byte) {
	pinned := q.takeSmall(len(data))
	if len(pinned) == 0 {
		q.WriteBytes(dst, data)
		return
	}
	copy(pinned, data)
	if q.err == nil {
		q.err = q.device.Upload(dst, pinned, q.stream.forWork())
	}
}

// Upload copies data to a new buffer.
func (q *Queue) Upload(data []byte) cuda.Ptr {
	dst := q.Alloc(int64(len(data)))
	q.UploadTo(dst, data)
	return dst
}

// Download waits for the queue's work, and fills dst.
func (q *Queue) Download(dst []byte, src cuda.Ptr) error {
	q.Flush()
	if q.err != nil {
		return q.err
	}
	pinned := q.takeSmall(len(dst))
	if pinned == nil {
		block, err := q.client.GPU.ring.get()
		if err != nil {
			q.Fail(err)
			return err
		}
		defer q.client.GPU.ring.put(block)
		pinned = block.bytes
	}
	for len(dst) > 0 {
		part := pinned[:min(len(pinned), len(dst))]
		q.Fail(q.device.Download(part, src, q.stream.forWork()))
		if err := q.Wait(); err != nil {
			return err
		}
		copy(dst, part)
		dst = dst[len(part):]
		src = At(src, int64(len(part)))
	}
	return nil
}

// Fetch waits for a queue's work, and downloads one value.
func Fetch[T any](q *Queue, src cuda.Ptr) (T, error) {
	value := make([]T, 1)
	err := q.Download(abi.Bytes(value...), src)
	return value[0], err
}
