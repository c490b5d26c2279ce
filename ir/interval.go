package ir

import "github.com/gqc-dev/gqc/internal/scalar/calendar"

// Interval takes an INTERVAL apart, as calendar.PackInterval has made it.
func (c Const) Interval() (months, days int32, micros int64) {
	months, days = int32(c.Bits.Lo/calendar.IntervalMonth), int32(c.Bits.Lo-calendar.IntervalDayBias)
	return months, days, c.Bits.Hi - (30*int64(months)+int64(days))*calendar.Day
}
