package runtime

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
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

// constant is the opposite of intervalOf. It reports false if the whole length passes 64 bits of microseconds.
func (i Interval) constant() (ir.Const, bool) {
	packed, fits := calendar.PackInterval(int64(i.Months), int64(i.Days), i.Microseconds)
	return ir.WideConst(ir.I128, packed), fits
}

// ParseInterval reads what String writes, and SQL's other spellings, such as 90 minutes.
func ParseInterval(s string) (Interval, error) {
	months, days, micros, ok := notation.ReadInterval(s)
	isBareNumber := strings.Trim(s, " -.0123456789") == "" // which SQL takes for seconds
	if !ok || isBareNumber {
		return Interval{}, fmt.Errorf("%q is too long, or is not an interval such as 1 year 2 months 3 days 04:05:06", s)
	}
	return Interval{int32(months), int32(days), micros}, nil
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
	return string(notation.AppendInterval(nil, int64(i.Months), int64(i.Days), i.Microseconds))
}

// MarshalText writes the String, as in JSON.
func (i Interval) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText reads the String.
func (i *Interval) UnmarshalText(text []byte) error {
	interval, err := ParseInterval(string(text))
	if err != nil {
		return err
	}
	*i = interval
	return nil
}
