package calendar

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// A packed interval's upper half is its length in microseconds, with a month as 30 days, so its bits order as it does.
// The lower half is months * IntervalMonth + days + IntervalDayBias. So equal intervals may differ in their bits.
const (
	IntervalMonth   = 1 << 32
	IntervalDayBias = -math.MinInt32
)

// PackInterval reports false if a count passes 32 bits, or the whole length 64 bits of microseconds.
func PackInterval(months, days, micros int64) (packed int128.Int, fits bool) {
	length := int128.From64(30*months + days).Mul(int128.From64(Day)).Add(int128.From64(micros))
	fits = length.IsInt64() && months == int64(int32(months)) && days == int64(int32(days))
	return int128.Int{Hi: length.Int64(), Lo: uint64(months*IntervalMonth + days + IntervalDayBias)}, fits
}
