package gpu

import (
	"errors"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// pool hands out device memory from slabs, since the driver's own allocation is slow and stalls
// the device. It grows only on demand: other processes may share the GPU.
type pool struct {
	device  cuda.Device
	exact   bool // one slab for each buffer
	managed bool
	// limit is what states keep it within. Other buffers may pass it, where no gap fits them.
	limit int64

	mu    sync.Mutex
	slabs []*slab
	total int64
}

type extent struct {
	start cuda.Ptr
	size  int64
}

func (e extent) end() cuda.Ptr { return at(e.start, e.size) }

type slab struct {
	extent
	free []extent // in order, and never adjacent
}

func (s *slab) isIdle() bool { return len(s.free) == 1 && s.free[0] == s.extent }

const (
	bufferAlignment = 256
	slabAlignment   = 2 << 20
)

func (p *pool) allocate(size int64) (cuda.Ptr, error) {
	if p.managed {
		return p.device.AllocManaged(size)
	}
	return p.device.Alloc(size)
}

// obtainable returns how much of a size one buffer can have. If other processes have filled the device,
// it also returns all that is left for this one.
func (p *pool) obtainable(size int64) (most, left int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var largest, gaps, idle int64
	for _, s := range p.slabs {
		for _, e := range s.free {
			largest, gaps = max(largest, e.size), gaps+e.size
		}
		if s.isIdle() {
			idle += s.size
		}
	}
	if largest >= size || p.exact || p.managed {
		return size, 0
	}
	size = min(size, max(largest, p.limit-p.total+idle))
	if free, err := p.device.FreeMemory(); err == nil && size > idle+free/2 {
		return max(largest, idle+free/2), gaps + free/2
	}
	return size, 0
}

// alloc keeps buffers that are soon freed apart from the others, so that they leave large gaps.
func (p *pool) alloc(size int64, brief bool) (cuda.Ptr, error) {
	if p.exact {
		return p.allocate(roundUp(size, 16))
	}
	size = roundUp(size, bufferAlignment)
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		if start, ok := p.take(size, brief); ok {
			return start, nil
		}
		// Idle slabs were too small, so they become part of the new one.
		released, err := p.releaseIdle()
		if err != nil {
			return 0, err
		}
		err = p.add(max(size, released, min(p.total/4, 256<<20), 16<<20))
		if errors.Is(err, cuda.ErrOutOfMemory) {
			err = p.add(size)
		}
		if err != nil {
			return 0, err
		}
	}
}

// take uses the start of the first gap that fits, or for a brief buffer the end of the last in that slab.
func (p *pool) take(size int64, brief bool) (cuda.Ptr, bool) {
	var owner *slab
	var best int
	for _, s := range p.slabs {
		for i, e := range s.free {
			if e.size >= size && (owner == nil || brief && s == owner) {
				owner, best = s, i
			}
		}
	}
	if owner == nil {
		return 0, false
	}
	gap := &owner.free[best]
	start := gap.start
	if gap.size -= size; brief {
		start = gap.end()
	} else {
		gap.start = at(start, size)
	}
	if gap.size == 0 {
		owner.free = slices.Delete(owner.free, best, best+1)
	}
	return start, true
}

func (p *pool) add(size int64) error {
	size = roundUp(size, slabAlignment)
	start, err := p.allocate(size)
	if err == nil {
		whole := extent{start, size}
		p.slabs, p.total = append(p.slabs, &slab{whole, []extent{whole}}), p.total+size
	}
	return err
}

// trim returns the idle slabs to the driver.
func (p *pool) trim() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.releaseIdle()
	return err
}

func (p *pool) releaseIdle() (released int64, err error) {
	p.slabs = slices.DeleteFunc(p.slabs, func(s *slab) bool {
		if s.isIdle() {
			released, err = released+s.size, errors.Join(err, p.device.Free(s.start))
		}
		return s.isIdle()
	})
	p.total -= released
	return released, err
}

// free takes a buffer that no queued work uses any more.
func (p *pool) free(e extent) {
	if p.exact {
		_ = p.device.Free(e.start) // fails only after a fault, which the query reports
		return
	}
	e.size = roundUp(e.size, bufferAlignment)
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.slabs[slices.IndexFunc(p.slabs, func(s *slab) bool { return s.start <= e.start && e.start < s.end() })]
	from, _ := slices.BinarySearchFunc(s.free, e.start, func(f extent, start cuda.Ptr) int { return int(f.start) - int(start) })
	to := from
	if to < len(s.free) && s.free[to].start == e.end() {
		e.size, to = e.size+s.free[to].size, to+1
	}
	if from > 0 && s.free[from-1].end() == e.start {
		from--
		e = extent{s.free[from].start, s.free[from].size + e.size}
	}
	s.free = slices.Replace(s.free, from, to, e)
}
