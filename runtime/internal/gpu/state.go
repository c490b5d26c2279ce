package gpu

import (
	"errors"
	"math"
	"math/bits"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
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

	fed         int64 // rows of input so far
	discovering bool
	sliceRows   int64 // of input for each batch of a result
	complete    bool
}

var errStateFull = errors.New("a state reached its bound")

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
	window, err := r.job.Window(declared)
	if err != nil {
		return nil, err
	}
	capacity := int64(firstCapacity)
	if r.job.Testing.TinyStates {
		capacity = 1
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

// makeRoom grows whatever the kernel ran out of. A state that keeps only its first rows in order
// drops the others instead. more is how many rows are to come, at the rate so far.
func (r *run) makeRoom(s *state, outcome status, more float64) error {
	if len(s.Order) > 0 && s.count/2 >= s.window.End {
		r.sort(s, true)
		// Pruning costs a sort, so it is not worth doing every few rows.
		if s.capacity >= 1<<20 || r.job.Testing.TinyStates && outcome.needs == needsRows {
			outcome.needs &^= needsRows
		}
	}
	if outcome.needs&needsRows != 0 {
		capacity := 2 * s.capacity
		if capacity < 1<<24 && !r.job.Testing.TinyStates {
			capacity *= 4
		}
		// Groups come ever more slowly, and a sort may be about to drop most rows.
		if s.Kind != ir.Groups && s.window.End == job.Unbounded && !r.job.Testing.TinyStates {
			capacity = max(2*s.capacity, int64(min(1.1*(float64(outcome.rows)+more), float64(r.executor.memory.Limit/8/s.rowBytes()))))
		}
		if capacity = min(capacity, s.maxBytes/s.rowBytes()); capacity <= s.capacity {
			return errStateFull
		}
		r.resize(s, capacity)
	}
	if outcome.needs&needsArena != 0 {
		size := max(min(4*s.arenaSize, maxArenaChunk, s.maxBytes), outcome.largestRefused)
		if !r.job.Testing.TinyStates {
			size = max(size, firstArenaSize)
		}
		if s.arenaBytes()+outcome.largestRefused > s.maxBytes {
			return errStateFull
		}
		if s.arena != 0 {
			s.filled = append(s.filled, extent{s.arena, s.arenaUsed})
		}
		s.arena, s.arenaSize, s.arenaUsed = r.alloc(size), size, 0
	}
	return r.err
}

func (r *run) resize(s *state, capacity int64) {
	old := s.rows
	if s.count > 0 {
		r.free(s.slots)
		_ = r.wait() // so that the old slots and the new are never both held
	}
	s.rows, s.capacity = r.alloc(capacity*s.rowBytes()), capacity
	r.copy(s.rows, old, s.count*s.rowBytes())
	r.free(old)
	if s.cutoff != 0 {
		s.cutoff += s.rows - old
	}
	if s.isKeyed() {
		slots := int64(1) << bits.Len64(uint64(2*capacity-1))
		s.slots, s.slotMask = r.zeroed(8*slots), uint64(slots-1)
		if s.count > 0 {
			r.launchOver("rehash.cu", "rehash", s.count, wordsOf(rehashArgs{s.rows, int64(s.layout.Words), s.count, s.slots, s.slotMask}))
		}
	}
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
