package gpu

import (
	"math"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/spill"
)

// state is the device memory of an ir.State.
type state struct {
	*ir.State
	sink
	layout ptx.Layout
	window job.Window

	count     int64
	arenaUsed int64
	// filled is the arena's earlier chunks. Strings point into them, so they never move.
	filled []extent
	// maxBytes bounds the rows and the arena of a state that must not grow freely.
	maxBytes int64

	// Of a table: its keys' range as status has it, and once it is complete, its index.
	leastKey, greatestKey uint64
	index                 index

	// forest holds the trees of a complete state with frames.
	forest cuda.Ptr

	// keys is the range that footers give a group's one integer key, if they do.
	keys job.KeyRange

	fed         int64 // rows of input so far
	discovering bool
	sliceRows   int64 // of input for each batch of a result
	complete    bool
}

const (
	firstCapacity  = 1 << 13
	firstArenaSize = 1 << 16
	maxArenaChunk  = 64 << 20
)

func (s *state) rowBytes() int64 { return 8 * int64(s.layout.Words) }

func (s *state) isKeyed() bool { return s.Kind == ir.Groups && len(s.Fields) > 0 }

// arenaBytes counts the bytes of strings in every chunk.
func (s *state) arenaBytes() int64 {
	total := s.arenaUsed
	for _, chunk := range s.filled {
		total += chunk.size
	}
	return total
}

// state returns the memory of a declared state. A pipeline with no sink gets one that stays empty.
func (r *run) state(declared *ir.State) (*state, error) {
	if s := r.states[declared]; s != nil {
		return s, nil
	}
	if declared == nil {
		return &state{State: &ir.State{Kind: ir.Rows}, sink: sink{hashMask: r.job.HashMask()}}, nil
	}
	available, capacity := r.Available(), int64(firstCapacity)
	if r.job.Testing.TinyStates {
		capacity = 1
	} else if declared.Kind == ir.Lookup { // whose rows cost nothing until they are written
		capacity = min(max(available>>19, capacity), 1<<17)
	}
	return r.open(declared, max(min(capacity, r.job.Room(available)/2/footprint(declared, ptx.NewLayout(declared))), 1))
}

func (r *run) open(declared *ir.State, capacity int64) (*state, error) {
	window, err := r.job.Window(declared)
	if err != nil {
		return nil, err
	}
	s := r.newState(declared, capacity)
	s.window, r.states[declared] = window, s
	return s, r.err
}

func (r *run) newState(declared *ir.State, capacity int64) *state {
	s := &state{State: declared, layout: ptx.NewLayout(declared), maxBytes: math.MaxInt64}
	s.hashMask = r.job.HashMask()
	if s.Kind == ir.Groups && !s.isKeyed() {
		s.rows, s.capacity, s.count = r.zeroed(s.rowBytes()), 1, 1
	} else {
		r.resize(s, capacity)
	}
	return s
}

// describe returns the state as the next launch sees it.
func (s *state) describe() sink {
	s.settled, s.replicas = s.count, warpThreads
	if accumulators := int64(len(s.Accumulators)); accumulators > 0 {
		expected := s.count
		if s.isKeyed() && s.fed == 0 {
			expected = localCells
		}
		for s.replicas > 1 && expected*accumulators*s.replicas > localCells {
			s.replicas /= 2
		}
		s.localGroups = min(localCells/(accumulators*s.replicas), s.capacity)
	}
	return s.sink
}

// chunks returns the buffers of the arena.
func (s *state) chunks() (buffers []cuda.Ptr) {
	for _, chunk := range s.filled {
		buffers = append(buffers, chunk.start)
	}
	if s.arena != 0 {
		buffers = append(buffers, s.arena)
	}
	return buffers
}

func (r *run) Drop(declared *ir.State) {
	if s := r.states[declared]; s != nil {
		r.free(append(s.chunks(), s.rows, s.slots, s.forest, s.index.filter, s.index.heads)...)
		delete(r.states, declared)
	}
}

func (r *run) Held(declared *ir.State) (rows, bytes int64) {
	if s := r.states[declared]; s != nil {
		return s.count, s.bytes()
	}
	return 0, 0
}

// bytes is the memory of the rows, the strings and the slots.
func (s *state) bytes() int64 {
	total := s.capacity*s.rowBytes() + s.arenaBytes() - s.arenaUsed + s.arenaSize
	if s.slots != 0 {
		total += 8 * int64(s.slotMask+1)
	}
	return total
}

// slotBytes is the most that a group takes in a hashed index.
const slotBytes = 32

// footprint is the most that a row takes, with its part of an index or of a sort.
func footprint(s *ir.State, layout ptx.Layout) int64 {
	switch row := 8 * int64(layout.Words); {
	case s.Kind == ir.Groups:
		return row + slotBytes
	case s.Kind == ir.Lookup:
		return row + 20
	case len(s.Order) > 0:
		return 2*row + 2*entryBytes + job.SummaryBytes(s)
	default:
		return row
	}
}

func (r *run) Footprint(s *ir.State, size spill.Size) int64 {
	return size.Rows*footprint(s, ptx.NewLayout(s)) + size.Text
}

// Available counts the memory of pages too, since they give way to states.
func (r *run) Available() int64 { return r.job.Device.Available() + r.paged.Load() + r.retiredBytes() }
