package gpu

import (
	"math/bits"

	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// link builds a table's index.
func (r *run) link(s *state) error {
	if s.count > job.MaxTableRows {
		return job.ErrTableTooLarge
	}
	const sign, hashesPerHead = 1 << 63, 3 // as a power of two
	least, span := s.leastKey^(sign-1), s.greatestKey^sign-(s.leastKey^(sign-1))
	args := indexArgs{index{rows: s.rows}, int64(s.layout.Words), s.count}
	x := &args.index
	if s.leastKey|s.greatestKey != 0 && r.job.SuitsDirectTable(span, s.count, r.job.Device.Available()) {
		x.base, x.positions = least, int64(span)+1
	} else {
		x.headShift, x.positions = hashesPerHead, 1<<(bits.Len64(uint64(max(2*s.count, min(8*s.count, 1<<18))))+hashesPerHead)
	}
	x.filter = r.zeroed(4 * (x.positions/32 + 1))
	if heads := x.positions >> x.headShift; x.headShift == 0 && heads > 32*s.count {
		x.heads = r.alloc(4 * heads)
		r.launchOver("index.cu", "clear_heads", s.count, wordsOf(args))
	} else {
		x.heads = r.zeroed(4 * heads)
	}
	r.launchOver("index.cu", "link_rows", s.count, wordsOf(args))
	s.index = *x
	return r.err
}
