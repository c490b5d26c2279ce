package runtime

import (
	"math"
	"time"

	"github.com/gqc-dev/gqc/ir"
)

// Interval is a length of time, in the three units that a calendar keeps apart.
type Interval struct {
	Months, Days int32
	Microseconds int64
}

func intervalOf(c ir.Const) (i Interval) {
	i.Months, i.Days, i.Microseconds = c.Interval()
	return i
}

// Duration takes a month as 30 days and a day as 24 hours. It reports false for more than a Duration holds, about 292 years.
func (i Interval) Duration() (time.Duration, bool) {
	const day = 24 * time.Hour
	days := 30*int64(i.Months) + int64(i.Days)
	rough := float64(days)*float64(day) + float64(i.Microseconds)*float64(time.Microsecond)
	if math.Abs(rough) > math.MaxInt64-float64(day) {
		return 0, false
	}
	return time.Duration(days)*day + time.Duration(i.Microseconds)*time.Microsecond, true
}

// String spells it as SQL does: 1 year 2 days 03:04:05.
func (i Interval) String() string {
	return string(ir.AppendInterval(nil, i.Months, i.Days, i.Microseconds))
}

// MarshalText writes the String, as in JSON.
func (i Interval) MarshalText() ([]byte, error) { return []byte(i.String()), nil }
