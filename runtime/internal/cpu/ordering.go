package cpu

import "math/bits"

// ordering finds the nth least value of any range of rows, as ordering.cuh does. It is a wavelet matrix: each level has
// one bit of every row's value, from the highest down. The next level has the rows with a zero there first, in the
// same order, so that a range becomes one range among the zeros and one among the ones.
type ordering struct {
	levels []bitLevel
	// rows are in the order that follows the last level.
	rows []uint32
}

type bitLevel struct {
	// A cell has the bits of 32 rows in its low half, and in its high half the number of earlier ones.
	cells []uint64
	zeros int64
}

func (l *bitLevel) onesBefore(place int64) int64 {
	cell := l.cells[place>>5]
	return int64(cell>>32) + int64(bits.OnesCount32(uint32(cell)&(1<<(place&31)-1)))
}

func newOrdering(values []int64) *ordering {
	// An item is a value above its row.
	items, withOnes := make([]uint64, len(values)), make([]uint64, len(values))
	var used uint32
	for row, value := range values {
		items[row] = uint64(value)<<32 | uint64(row)
		used |= uint32(value)
	}
	o := &ordering{rows: make([]uint32, len(values))}
	for bit := bits.Len32(used) - 1; bit >= 0; bit-- {
		cells := make([]uint64, len(items)/32+1)
		zeros, ones := 0, 0
		for i := range cells {
			cell := uint64(ones) << 32
			for j, item := range items[32*i : min(32*i+32, len(items))] {
				one := item >> (32 + bit) & 1
				cell |= one << j
				items[zeros], withOnes[ones] = item, item // one of them is overwritten, which spares a branch
				zeros += int(1 - one)
				ones += int(one)
			}
			cells[i] = cell
		}
		copy(items[zeros:], withOnes)
		o.levels = append(o.levels, bitLevel{cells, int64(zeros)})
	}
	for i, item := range items {
		o.rows[i] = uint32(item)
	}
	return o
}

func (o *ordering) below(from, to, value int64) (count int64) {
	if value <= 0 {
		return 0
	}
	if value>>len(o.levels) > 0 {
		return to - from
	}
	for i := 0; i < len(o.levels) && from < to; i++ {
		l := &o.levels[i]
		before, upToEnd := l.onesBefore(from), l.onesBefore(to)
		from, to = from-before, to-upToEnd
		if value>>(len(o.levels)-1-i)&1 == 1 {
			count += to - from
			from, to = l.zeros+before, l.zeros+upToEnd
		}
	}
	return count
}

func (o *ordering) nth(from, to, n int64) int64 {
	if n < 0 || n >= to-from {
		return -1
	}
	for i := range o.levels {
		l := &o.levels[i]
		before, upToEnd := l.onesBefore(from), l.onesBefore(to)
		from, to = from-before, to-upToEnd
		if n >= to-from {
			n -= to - from
			from, to = l.zeros+before, l.zeros+upToEnd
		}
	}
	return int64(o.rows[from+n])
}
