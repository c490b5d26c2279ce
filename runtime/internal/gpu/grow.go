package gpu

import (
	"errors"
	"math"
	"math/bits"

	"github.com/gqc-dev/gqc/runtime/internal/job"
)

var errStateFull = errors.New("a state reached its bound")

// makeRoom grows whatever the kernel ran out of. A state that keeps only its first rows in order
// drops the others instead. more is how many rows are to come, at the rate so far.
func (l *launcher) makeRoom(outcome status, more float64) error {
	s := l.target
	if len(s.Order) > 0 && s.count/2 >= s.window.End {
		l.sort(s, true)
		// Pruning costs a sort, so it is not worth doing every few rows.
		if s.capacity >= 1<<19 || l.job.Testing.TinyStates || l.spare() < s.bytes() {
			outcome.needs &^= needsRows
		}
	}
	if outcome.needs&needsHash != 0 {
		s.keys = job.KeyRange{}
		l.reslot(s)
	}
	if outcome.needs&needsArena != 0 && !l.growArena(outcome.largestRefused) {
		return errStateFull
	}
	// Rows that wait only for the arena finish before any flush, or they might never.
	if outcome.needs&needsRows != 0 && !l.growRows(float64(outcome.rows)+more) && outcome.needs&needsArena == 0 {
		return errStateFull
	}
	return l.err
}

// spare returns by how much the state's footprint may grow before it spills.
func (l *launcher) spare() int64 {
	s := l.target
	if l.step == nil || l.step.Spill == nil {
		return math.MaxInt64
	}
	return l.job.SinkRoom(l.step, l.Available()+s.bytes()) - s.capacity*footprint(s.State, s.layout) - s.arenaBytes()
}

// obtainable returns how much of a size can be had now, with some left for small buffers.
func (l *launcher) obtainable(size int64) int64 {
	if l.step == nil || l.step.Spill == nil {
		return size
	}
	l.reclaimPages(size)
	size, left := l.pool.obtainable(min(size, l.job.Device.Available()/8*7))
	if left > 0 {
		l.job.Device.Cap(l.job.Device.Used() + left)
	}
	return size
}

func (l *launcher) growRows(expected float64) bool {
	s := l.target
	capacity := min(l.nextCapacity(s, expected), s.maxBytes/s.rowBytes(), s.capacity+l.spare()/footprint(s.State, s.layout))
	each := s.rowBytes()
	if s.isKeyed() {
		each += slotBytes
	}
	if capacity = l.obtainable(max(capacity, 0)*each) / each; capacity <= s.capacity+s.capacity/8 {
		return false
	}
	l.resize(s, capacity)
	return true
}

// growArena refuses no state that has next to nothing, since emptying that would not help.
func (l *launcher) growArena(needed int64) bool {
	s := l.target
	size := l.obtainable(min(max(min(4*s.arenaSize, maxArenaChunk), needed), l.spare(), s.maxBytes-s.arenaBytes()))
	if size < needed && s.count > 0 && len(s.filled) >= 2 {
		return false
	}
	if size = max(size, needed); !l.job.Testing.TinyStates {
		size = max(size, firstArenaSize)
	}
	if s.arena != 0 {
		s.filled = append(s.filled, extent{s.arena, s.arenaUsed})
	}
	s.arena, s.arenaSize, s.arenaUsed = l.alloc(size), size, 0
	return true
}

// nextCapacity trusts the expected rows only so far, since the rate may not last.
func (r *run) nextCapacity(s *state, expected float64) int64 {
	most := float64(r.Available() / 3 / s.rowBytes())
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
	return s.keys.Count > 0 && !r.job.Testing.CollideHashes && float64(s.keys.Count) < min(max(16*groups, 1<<22), float64(r.job.Device.Available()/32))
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
