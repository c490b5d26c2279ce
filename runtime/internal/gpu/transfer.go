package gpu

import (
	"cmp"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// staging is the ring block that a queue is filling. Neighbouring writes become one copy.
type staging struct {
	block      *pinnedBlock
	sent, used int
	target     cuda.Ptr // of block.bytes[sent]
}

// write copies size bytes to the device. fill is asked for them in parts, each with its offset.
func (q *queue) write(dst cuda.Ptr, size int, fill func(part []byte, offset int) error) {
	s := &q.staging
	for offset := 0; offset < size && q.err == nil; {
		if s.block == nil {
			if s.block, q.err = q.executor.ring.get(); q.err != nil {
				return
			}
		}
		if next := at(dst, int64(offset)); next != at(s.target, int64(s.used-s.sent)) {
			q.send()
			s.target = next
		}
		part := s.block.bytes[s.used:min(s.used+size-offset, len(s.block.bytes))]
		q.err = cmp.Or(q.err, fill(part, offset))
		offset, s.used = offset+len(part), s.used+len(part)
		if s.used == len(s.block.bytes) {
			q.flush()
		}
	}
}

func (q *queue) send() {
	if s := &q.staging; s.used > s.sent {
		q.do(func(d cuda.Device) error { return d.Upload(s.target, s.block.bytes[s.sent:s.used], q.stream) })
		s.sent = s.used
	}
}

// flush queues what has been written, and returns the block to the ring.
func (q *queue) flush() {
	if block := q.staging.block; block != nil {
		q.send()
		q.err = cmp.Or(q.err, q.executor.device.Record(block.copied, q.stream))
		q.executor.ring.put(block)
		q.staging = staging{}
	}
}

// post returns room in the mailbox that is free until the next wait, or nil.
func (q *queue) post(size int) []byte {
	if size > len(q.mailbox)-q.posted {
		return nil
	}
	q.posted += size
	return q.mailbox[q.posted-size : q.posted]
}

func (q *queue) uploadTo(dst cuda.Ptr, data []byte) {
	if room := q.post(len(data)); len(room) > 0 {
		copy(room, data)
		q.do(func(d cuda.Device) error { return d.Upload(dst, room, q.stream) })
		return
	}
	q.writeBytes(dst, data)
}

func (q *queue) writeBytes(dst cuda.Ptr, data []byte) {
	q.write(dst, len(data), func(part []byte, offset int) error {
		copy(part, data[offset:])
		return nil
	})
}

// upload copies data to a new buffer.
func (q *queue) upload(data []byte) cuda.Ptr {
	dst := q.alloc(int64(len(data)))
	q.uploadTo(dst, data)
	return dst
}

// download waits for the queue's work, and fills dst.
func (q *queue) download(dst []byte, src cuda.Ptr) error {
	q.flush()
	room := q.post(len(dst))
	if room == nil && q.err == nil {
		var block *pinnedBlock
		if block, q.err = q.executor.ring.get(); q.err == nil {
			defer q.executor.ring.put(block)
			room = block.bytes
		}
	}
	for len(dst) > 0 && q.err == nil {
		part := room[:min(len(room), len(dst))]
		q.do(func(d cuda.Device) error { return d.Download(part, src, q.stream) })
		if q.wait() == nil {
			dst, src = dst[copy(dst, part):], at(src, int64(len(part)))
		}
	}
	return q.err
}

// fetch downloads one struct.
func fetch[T any](q *queue, src cuda.Ptr) (T, error) {
	value := make([]T, 1)
	err := q.download(bytesOf(value...), src)
	return value[0], err
}
