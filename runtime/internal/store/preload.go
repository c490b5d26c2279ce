package store

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Range is some of a file's bytes.
type Range struct{ Offset, Size int64 }

// End is the offset after the range.
func (r Range) End() int64 { return r.Offset + r.Size }

// Preloaded is ranges of an object that are in memory, or on their way there.
type Preloaded struct {
	ranges []Range // in order
	bytes  [][]byte
	held   memory.Holding
	// arrival is nil unless they were expected.
	arrival *arrival
}

// Preload reads those of some ranges that are within the object, and counts them until Release.
func (o *Object) Preload(ctx context.Context, ranges []Range, account *memory.Account) (*Preloaded, error) {
	h, err := o.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	p := &Preloaded{held: memory.Holding{Account: account}}
	byOffset := func(a, b Range) int { return cmp.Compare(a.Offset, b.Offset) }
	for _, r := range slices.SortedFunc(slices.Values(ranges), byOffset) {
		if r.Size <= 0 || r.Offset < 0 || r.Size > h.Size()-r.Offset {
			continue // whoever reads it finds what is wrong
		}
		if err := p.add(h, r); err != nil {
			p.Release()
			return nil, cmp.Or(h.Check(), err)
		}
	}
	return p, nil
}

func (p *Preloaded) add(h *Handle, r Range) error {
	if err := p.held.Set(p.held.Size() + r.Size); err != nil {
		return err
	}
	bytes := make([]byte, r.Size)
	p.ranges = append(p.ranges, r)
	p.bytes = append(p.bytes, bytes)
	return h.Read(bytes, r.Offset)
}

// Release stops counting the bytes. No handle may be using them.
func (p *Preloaded) Release() {
	if p.arrival != nil {
		p.abandon()
	}
	p.held.Release()
}

// Use has the handle read from memory what is there. p may be nil.
func (h *Handle) Use(p *Preloaded) {
	if p != nil && (p.arrival == nil || p.Start()) {
		h.preloaded = p
	}
}

// find returns the index of the range that has an offset, or -1. p may be nil.
func (p *Preloaded) find(offset int64) int {
	if p == nil {
		return -1
	}
	i := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].Offset > offset }) - 1
	if i < 0 || offset >= p.ranges[i].End() {
		return -1
	}
	return i
}

// AtHand returns how many bytes from an offset on need no more reading. It is for those who guess at a length.
func (h *Handle) AtHand(offset int64) int64 {
	i := h.preloaded.find(offset)
	if i < 0 {
		return 0
	}
	return h.preloaded.ranges[i].End() - offset
}

// read fills as much of the start of dst as it has. p may be nil.
func (p *Preloaded) read(ctx context.Context, dst []byte, offset int64) (n int, err error) {
	for i := p.find(offset); i >= 0 && n < len(dst); i = p.find(offset) {
		bytes, err := p.await(ctx, i)
		if err != nil {
			return 0, err
		}
		copied := copy(dst[n:], bytes[offset-p.ranges[i].Offset:])
		n += copied
		offset += int64(copied)
	}
	return n, nil
}
