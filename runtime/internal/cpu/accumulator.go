package cpu

import (
	"math"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// accumulator holds one running value for each group of a table.
type accumulator interface {
	grow(groups int)
	// add takes in row i of values for groups[i]. Only a pick takes more than one vector.
	add(groups []int32, values ...vec.Vector)
	// merge takes in other's value at from[i] for groups[i]. It writes to no other group, since other cores may be reading those.
	merge(groups []int32, other accumulator, from []int32)
	bytes() int64
	// drain returns the values and, for a least or a greatest, whether each is set. It leaves no groups.
	drain() (values, filled vec.Vector)
}

// newAccumulators returns one for each that is declared. They are to be grown, merged and drained together.
func newAccumulators(declared []ir.Accumulator) (all []accumulator) {
	for i, a := range declared {
		switch {
		case a.Merge == ir.Pick:
			p := newPick(ir.Members(declared, i))
			all = append(all, p)
			for _, m := range p.members {
				all = append(all, m)
			}
		case !a.Merge.IsMember():
			all = append(all, newAccumulator(a))
		}
	}
	return all
}

func newAccumulator(a ir.Accumulator) accumulator {
	sign := 1
	if a.Merge == ir.Greatest {
		sign = -1
	}
	switch {
	case a.Merge == ir.BitOr || a.Merge == ir.BitXor:
		return newBitwise(a)
	case a.Merge != ir.Sum && a.Rep == ir.I64:
		return newIntegerExtreme(a)
	case a.Merge != ir.Sum && a.Rep == ir.I128:
		return &extreme[int128.Int]{running: newRunning[int128.Int](a), sign: sign}
	case a.Merge != ir.Sum:
		return &extreme[string]{running: newRunning[string](a), sign: sign}
	case a.Rep == ir.I64:
		return &sum[int64]{newRunning[int64](a)}
	case a.Rep == ir.F64:
		return &sum[float64]{newRunning[float64](a)}
	}
	return &wideSum{newRunning[int128.Int](a)}
}

type running[T vec.Element] struct{ *vec.Of[T] }

func newRunning[T vec.Element](a ir.Accumulator) running[T] {
	return running[T]{vec.New(a.Rep, 0).(*vec.Of[T])}
}

func (r running[T]) bytes() int64 { return r.Bytes() }

func (r running[T]) drain() (values, filled vec.Vector) {
	taken := *r.Of
	r.Values = nil
	return &taken, nil
}

// grow relies on the room beyond the values never having been used.
func (r running[T]) grow(groups int) { r.Resize(groups) }

type sum[T int64 | float64] struct{ running[T] }

func (s *sum[T]) add(groups []int32, vectors ...vec.Vector) {
	sums, values := s.Values, vectors[0]
	if len(sums) == 1 {
		total := sums[0]
		for _, v := range vec.Values[T](values)[:len(groups)] {
			total += v
		}
		sums[0] = total
		return
	}
	for i, v := range vec.Values[T](values)[:len(groups)] {
		sums[groups[i]] += v
	}
}

func (s *sum[T]) merge(groups []int32, other accumulator, from []int32) {
	for i, group := range groups {
		s.Values[group] += other.(*sum[T]).Values[from[i]]
	}
}

type wideSum struct{ running[int128.Int] }

func (s *wideSum) add(groups []int32, vectors ...vec.Vector) {
	sums, values := s.Values, vectors[0]
	if narrow, ok := values.(*vec.Of[int64]); ok {
		if len(sums) == 1 {
			sums[0] = sums[0].Add(totalOf(narrow.Values[:len(groups)]))
			return
		}
		for i, v := range narrow.Values[:len(groups)] {
			sums[groups[i]] = sums[groups[i]].Add(int128.From64(v))
		}
		return
	}
	for i, v := range vec.Values[int128.Int](values)[:len(groups)] {
		sums[groups[i]] = sums[groups[i]].Add(v)
	}
}

// totalOf sums the halves of a vector's values apart, since neither can then overflow.
func totalOf(values []int64) int128.Int {
	var low, high int64
	for _, v := range values {
		low += v & math.MaxUint32
		high += v >> 32
	}
	return int128.From64(high).ShiftLeft(32).Add(int128.From64(low))
}

func (s *wideSum) merge(groups []int32, other accumulator, from []int32) {
	for i, group := range groups {
		s.Values[group] = s.Values[group].Add(other.(*wideSum).Values[from[i]])
	}
}

// bitwise is an or, or an xor, which is that less the bits that both have.
type bitwise struct {
	running[int64]
	// toggled has all bits for an xor, and none for an or.
	toggled int64
}

func newBitwise(a ir.Accumulator) *bitwise {
	b := &bitwise{running: newRunning[int64](a)}
	if a.Merge == ir.BitXor {
		b.toggled = -1
	}
	return b
}

func (b *bitwise) with(so, v int64) int64 { return (so | v) &^ (so & v & b.toggled) }

func (b *bitwise) add(groups []int32, vectors ...vec.Vector) {
	all, values := b.Values, vec.Values[int64](vectors[0])[:len(groups)]
	if len(all) == 1 {
		only := all[0]
		for _, v := range values {
			only = b.with(only, v)
		}
		all[0] = only
		return
	}
	for i, v := range values {
		all[groups[i]] = b.with(all[groups[i]], v)
	}
}

func (b *bitwise) merge(groups []int32, other accumulator, from []int32) {
	for i, group := range groups {
		b.Values[group] = b.with(b.Values[group], other.(*bitwise).Values[from[i]])
	}
}

// integerExtreme keeps the least or the greatest i64 with its bits flipped, so that the better is the greater unsigned
// number. Zero is then the worst, which changes no other, and so can pass for a value.
type integerExtreme struct {
	running[int64]
	flip uint64
}

func newIntegerExtreme(a ir.Accumulator) *integerExtreme {
	e := &integerExtreme{running: newRunning[int64](a), flip: 1 << 63}
	if a.Merge == ir.Least {
		e.flip = ^e.flip
	}
	return e
}

func (e *integerExtreme) add(groups []int32, vectors ...vec.Vector) {
	best, values := e.Values, vec.Values[int64](vectors[0])[:len(groups)]
	if len(best) == 1 {
		only := uint64(best[0])
		for _, v := range values {
			only = max(only, uint64(v)^e.flip)
		}
		best[0] = int64(only)
		return
	}
	for i, v := range values {
		best[groups[i]] = int64(max(uint64(best[groups[i]]), uint64(v)^e.flip))
	}
}

func (e *integerExtreme) merge(groups []int32, other accumulator, from []int32) {
	theirs := other.(*integerExtreme).Values
	for i, group := range groups {
		e.Values[group] = int64(max(uint64(e.Values[group]), uint64(theirs[from[i]])))
	}
}

func (e *integerExtreme) drain() (values, filled vec.Vector) {
	for i := range e.Values {
		e.Values[i] ^= int64(e.flip)
	}
	filled = &vec.Of[bool]{Values: slices.Repeat([]bool{true}, len(e.Values))}
	values, _ = e.running.drain()
	return values, filled
}

// extreme keeps the least value, or with a negative sign the greatest.
type extreme[T vec.Element] struct {
	running[T]
	seen []bool
	sign int
	text int64 // bytes of the strings that it holds
}

func (e *extreme[T]) bytes() int64 { return e.Bytes() + int64(cap(e.seen)) + e.text }

func (e *extreme[T]) drain() (values, filled vec.Vector) {
	values, _ = e.running.drain()
	filled, e.seen, e.text = &vec.Of[bool]{Values: e.seen}, nil, 0
	return values, filled
}

func (e *extreme[T]) grow(groups int) {
	e.running.grow(groups)
	e.seen = append(e.seen, make([]bool, groups-len(e.seen))...)
}

func (e *extreme[T]) offer(group int32, v T) {
	if e.seen[group] && e.Order()(v, e.Values[group])*e.sign >= 0 {
		return
	}
	s, isText := any(&e.Values[group]).(*string)
	if isText {
		e.text -= int64(len(*s))
	}
	e.Values[group], e.seen[group] = v, true
	if isText {
		*s = strings.Clone(*s)
		e.text += int64(len(*s))
	}
}

func (e *extreme[T]) add(groups []int32, vectors ...vec.Vector) {
	for i, v := range vec.Values[T](vectors[0])[:len(groups)] {
		e.offer(groups[i], v)
	}
}

func (e *extreme[T]) merge(groups []int32, other accumulator, from []int32) {
	theirs := other.(*extreme[T])
	for i, group := range groups {
		if theirs.seen[from[i]] {
			e.offer(group, theirs.Values[from[i]])
		}
	}
}
