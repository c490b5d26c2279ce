package dask

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
)

// These are as in worker.py.
const (
	slotCount = 8
	slotBytes = 4 << 20
)

// fewBytes is the most that go through the pipe, since a slot would cost another message.
const fewBytes = 32 << 10

// slots is the memory that a gqc worker shares with its Dask worker. Each side fills its own half, and the
// other says when it is done with a slot. So their number also bounds the bytes that are on their way.
type slots struct {
	// memory is nil where there is none. Slots then only count, and their bytes take the pipe.
	memory []byte
	free   chan int
}

// openSlots maps the file that the Dask worker has passed on, if any.
func openSlots() (*slots, error) {
	s := &slots{free: make(chan int, slotCount)}
	for slot := 1; slot <= slotCount; slot++ {
		s.free <- slot
	}
	text := os.Getenv("GQC_SHARED_MEMORY")
	if text == "" {
		return s, nil
	}
	descriptor, err := strconv.Atoi(text)
	if err == nil {
		s.memory, err = mapShared(descriptor, 2*slotCount*slotBytes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot share memory with the Dask worker: %w", err)
	}
	return s, nil
}

func (s *slots) bytesOf(slot int) []byte { return s.memory[(slot-1)*slotBytes:][:slotBytes] }

// put gives a message its bytes. If they are to go in a slot, it waits for one.
func (s *slots) put(ctx context.Context, m *message, data []byte) error {
	if len(data) > fewBytes && len(data) <= slotBytes {
		select {
		case m.Slot = <-s.free:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if m.Slot == 0 || s.memory == nil {
		m.buffers = [][]byte{data}
		return nil
	}
	m.Length = copy(s.bytesOf(m.Slot), data)
	return nil
}

// of returns a message's bytes, which are good until its slot is freed.
func (s *slots) of(m message) ([]byte, error) {
	if len(m.buffers) > 0 {
		return m.buffers[0], nil
	}
	if s.memory == nil || m.Slot <= slotCount || m.Slot > 2*slotCount || m.Length < 0 || m.Length > slotBytes {
		return nil, errors.New("the Dask worker has named a slot that is not its own")
	}
	return s.bytesOf(m.Slot)[:m.Length], nil
}
