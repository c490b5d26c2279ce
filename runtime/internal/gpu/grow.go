package gpu

import (
	"math/bits"

	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// makeRoom grows whatever the kernel ran out of. A state that keeps only its first rows in order
// drops the others instead. more is how many rows are to come, at the rate so far.
func (r *run) makeRoom(s *state, outcome status, more float64) error {
	if len(s.Order) > 0 && s.count/2 >= s.window.End {
		r.sort(s, true)
		// Pruning costs a sort, so it is not worth doing every few rows.
		if s.capacity >= 1<<19 || r.job.Testing.TinyStates && outcome.needs == needsRows {
			outcome.needs &^= needsRows
		}
	}
	if outcome.needs&needsHash != 0 {
		s.keys = job.KeyRange{}
		r.reslot(s)
	}
	if outcome.needs&needsRows != 0 {
		capacity := min(r.nextCapacity(s, float64(outcome.rows)+more), s.maxBytes/s.rowBytes())
		if capacity <= s.capacity {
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

// nextCapacity trusts the expected rows only so far, since the rate may not last.
func (r *run) nextCapacity(s *state, expected float64) int64 {
	most := float64(r.executor.memory.Limit / 8 / s.rowBytes())
	switch {
	case r.job.Testing.TinyStates:
		most = 0
	case s.window.End != job.Unbounded:
		most = min(most, 8*float64(s.capacity))
	case r.suitsDirect(s, expected):
		most = min(most, float64(s.keys.Count+1))
	case s.isKeyed():
		most = min(most, 32*float64(s.capacity))
	}
	return max(2*s.capacity, int64(min(1.1*expected, most)))
}

// suitsDirect reports whether a slot for every key in the range is worth having, for so many groups.
func (r *run) suitsDirect(s *state, groups float64) bool {
	return s.keys.Count > 0 && !r.job.Testing.CollideHashes && float64(s.keys.Count) < min(max(16*groups, 1<<22), float64(r.executor.memory.Limit/64))
}

func (r *run) resize(s *state, capacity int64) {
	old := s.rows
	if s.count > 0 && s.directSlots == 0 {
		r.free(s.slots)
		s.slots, _ = 0, r.wait() // so that the old slots and the new are never both held
	}
	s.rows, s.capacity = r.alloc(capacity*s.rowBytes()), capacity
	r.copy(s.rows, old, s.count*s.rowBytes())
	r.free(old)
	if s.cutoff != 0 {
		s.cutoff += s.rows - old
	}
	if s.isKeyed() && s.directSlots == 0 {
		r.reslot(s)
	}
}

// reslot makes the index of a state of groups anew.
func (r *run) reslot(s *state) {
	r.free(s.slots)
	slots := int64(1) << bits.Len64(uint64(2*s.capacity-1))
	if s.directSlots = 0; r.suitsDirect(s, float64(s.capacity)) {
		slots, s.directSlots, s.leastDirectKey = s.keys.Count+1, s.keys.Count+1, s.keys.Least
	}
	s.slots, s.slotMask = r.zeroed(8*slots), uint64(slots-1)
	if s.count > 0 {
		r.launchOver("rehash.cu", "rehash", s.count, wordsOf(rehashArgs{s.sink, int64(s.layout.Words), s.count, int64(len(s.Fields) - 1)}))
	}
}
