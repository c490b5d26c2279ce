package nested

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The bits of what PairSum is asked for.
const (
	// OfDoubles is for lists of doubles, and not of singles.
	OfDoubles = 1 << iota
	// OfDifferences squares each pair's difference, in place of multiplying the pair.
	OfDifferences
)

// PairSum adds up a term for each pair of elements of two lists of floats, as far as the shorter goes.
// It sums the even and the odd pairs apart, as doubles, and so does the device.
func PairSum(a, b string, form int64) float64 {
	layout := Layout(4 << (form & OfDoubles))
	count := min(layout.Count(a), layout.Count(b))
	var sums [2]float64
	for i := range count {
		x, y := floatAt(a, layout, i), floatAt(b, layout, i)
		if form&OfDifferences != 0 {
			x -= y
			y = x
		}
		sums[i&1] += float64(x * y) // the conversion forbids a fused multiplication
	}
	return sums[0] + sums[1]
}

func floatAt(list string, layout Layout, index int) float64 {
	if layout == 4 {
		return float64(math.Float32frombits(place(list, index)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(list[8*index:][:8])))
}

// IsFull reports whether a fixed value of some width has no NULL.
func IsFull(value string, width int64) bool {
	if width < 1 || width > 16 {
		return false
	}
	count, valid := Layout(width).Count(value), 0
	for i := count * int(width); i < len(value); i++ {
		valid += bits.OnesCount8(value[i])
	}
	return valid == count
}
