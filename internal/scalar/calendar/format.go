package calendar

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// AppendDate spells a date as DuckDB does.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	era := ""
	if year <= 0 {
		year, era = 1-year, " (BC)"
	}
	dst = append(AppendPadded(dst, year, 4), '-')
	dst = append(AppendPadded(dst, month, 2), '-')
	return append(AppendPadded(dst, day, 2), era...)
}

// AppendClock spells the nanoseconds since midnight as DuckDB spells a time.
func AppendClock(dst []byte, nanos int64) []byte {
	seconds := nanos / 1e9
	dst = append(AppendPadded(dst, seconds/3600, 2), ':')
	dst = append(AppendPadded(dst, seconds/60%60, 2), ':')
	return AppendFraction(AppendPadded(dst, seconds%60, 2), nanos%1e9)
}

// AppendOffset spells seconds ahead of UTC as ±HH, with minutes and seconds only where it has them.
func AppendOffset(dst []byte, seconds int64) []byte {
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = AppendPadded(append(dst, sign), seconds/3600, 2)
	for unit := int64(3600); seconds%unit != 0; unit /= 60 {
		dst = AppendPadded(append(dst, ':'), seconds%unit/(unit/60), 2)
	}
	return dst
}

// AppendFraction spells a part of a second with its point, unless it is zero.
func AppendFraction(dst []byte, nanos int64) []byte {
	if nanos == 0 {
		return dst
	}
	width := 9
	for ; nanos%10 == 0; nanos /= 10 {
		width--
	}
	return AppendPadded(append(dst, '.'), nanos, width)
}

// AppendPadded spells a number that is not negative in at least so many digits.
func AppendPadded(dst []byte, v int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if v < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, v, 10)
}

var (
	momentPattern = regexp.MustCompile(`^(\d{4,7})([-/])(\d\d?)([-/])(\d\d?)( \(BC\))?(?:[ T](\d.*))?$`)
	clockPattern  = regexp.MustCompile(`^(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?(?:Z| UTC|([-+])(\d\d)(?::?([0-5]\d))?)?)?$`)
)

// Clock is a time of day and its zone's offset from UTC, both in nanoseconds.
type Clock struct{ Nanos, Offset int64 }

// ParseClock reads a time from 00:00 to 24:00, and an optional offset after its seconds.
func ParseClock(s string) (c Clock, ok bool) {
	m := clockPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return Clock{}, false
	}
	minute, second := digits(m[2]), digits(m[3])
	c.Nanos = (digits(m[1])*3600+minute*60+second)*1e9 + digits((m[4] + "000000000")[:9])
	c.Offset = (digits(m[6])*3600 + digits(m[7])*60) * 1e9
	if m[5] == "-" {
		c.Offset = -c.Offset
	}
	return c, minute < 60 && second < 60 && c.Nanos <= DayInNanos
}

// ParseMoment reads YYYY-MM-DD with an optional time of day.
func ParseMoment(s string) (days int64, clock Clock, ok bool) {
	m := momentPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil || m[2] != m[4] {
		return 0, Clock{}, false
	}
	year, month, day := digits(m[1]), digits(m[3]), digits(m[5])
	if m[6] != "" {
		if year == 0 {
			return 0, Clock{}, false
		}
		year = 1 - year
	}
	days = Days(year, month, day)
	_, sameMonth, sameDay := Civil(days)
	clock, ok = ParseClock(cmp.Or(m[7], "0:00"))
	return days, clock, ok && sameMonth == month && sameDay == day
}

// Parse is ParseMoment for a time in UTC, which it gives in microseconds.
func Parse(s string) (days, micros int64, ok bool) {
	days, clock, ok := ParseMoment(s)
	return days, clock.Nanos / 1000, ok && clock.Offset == 0
}

// digits is 0 for a group of a pattern that took no part.
func digits(s string) (n int64) {
	for _, c := range []byte(s) {
		n = n*10 + int64(c-'0')
	}
	return n
}
