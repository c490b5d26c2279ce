package state

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// mover moves rows between the device and the host, on one queue.
type mover struct {
	queue *device.Queue
	words *[]uint64
}

// spareWords has the room of movers that have ended. Fresh memory would cost more in page faults than the copy into it does.
var spareWords = sync.Pool{New: func() any { return new([]uint64) }}

// hostWords returns room on the host for some words. It is valid until the next call, or release.
func (m *mover) hostWords(count int64) []uint64 {
	if m.words == nil {
		m.words = spareWords.Get().(*[]uint64)
	}
	*m.words = slices.Grow((*m.words)[:0], int(count))[:count]
	return *m.words
}

func (m *mover) release() {
	if m.words != nil {
		spareWords.Put(m.words)
		m.words = nil
	}
}

// maxMovers is about as many as fill the link.
const maxMovers = 12

// moverRoom returns the device memory that each of some movers may take.
func (set *Set) moverRoom(movers int64) int64 { return max(set.uncharged()/2/movers, 64<<10) }

// moveInParallel calls move with each number below count, side by side, after the work that the set has queued.
func (set *Set) moveInParallel(count int, move func(m *mover, i int) error) error {
	return set.moveOn(maxMovers, count, move)
}

// moveOn is moveInParallel with at most so many movers.
func (set *Set) moveOn(most, count int, move func(m *mover, i int) error) error {
	if count == 1 {
		defer set.mover.release()
		return move(set.mover, 0)
	}
	if err := set.queue.Wait(); err != nil {
		return err
	}
	movers := &exec.Pool[*mover, int, struct{}]{
		Size: min(set.config.Cores, most),
		NewWorker: func() (*mover, error) {
			q, err := set.config.Client.NewQueue(device.Background)
			return &mover{queue: q}, err
		},
		Work: func(_ context.Context, m *mover, i int, _ func(struct{}) error) error {
			err := move(m, i)
			return cmp.Or(err, m.queue.Wait())
		},
	}
	err := movers.Run(set.ctx, exec.Numbers(count), nil)
	for _, m := range movers.Workers {
		m.queue.Close()
		m.release()
	}
	return err
}

// hostRows is some of a state's rows and their strings, copied to the host as they are.
type hostRows struct {
	words    []uint64
	rowWords int
	// order lists the rows in the order in which they are to be handed on.
	order []int32
	texts []hostText
}

// hostText is a copy of some long strings, which the rows still point to by their addresses on the device.
type hostText struct {
	from  device.Extent
	bytes []byte
}

// download waits for the queue's work. text is where the rows' long strings lie.
// The result is valid until the mover is used again, or released.
func (m *mover) download(s *State, rows cuda.Ptr, count int64, text ...device.Extent) (*hostRows, error) {
	h := &hostRows{words: m.hostWords(count * s.rowWords()), rowWords: s.layout.Words, order: make([]int32, count)}
	for i := range h.order {
		h.order[i] = int32(i)
	}
	if err := m.queue.Download(abi.Bytes(h.words...), rows); err != nil {
		return nil, err
	}
	for _, chunk := range text {
		bytes := make([]byte, chunk.Size)
		if err := m.queue.Download(bytes, chunk.Start); err != nil {
			return nil, err
		}
		h.texts = append(h.texts, hostText{from: chunk, bytes: bytes})
	}
	return h, nil
}

// longText returns the bytes of a string that lay at an address on the device.
func (h *hostRows) longText(address cuda.Ptr, size int) []byte {
	i := slices.IndexFunc(h.texts, func(t hostText) bool { return t.from.Contains(address) })
	return h.texts[i].bytes[address-h.texts[i].from.Start:][:size]
}
