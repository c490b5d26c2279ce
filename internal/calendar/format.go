package calendar

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// DuckDB stores infinity as the largest value of each type, and -infinity as its negation.
const (
	InfiniteDate      = math.MaxInt32
	InfiniteTimestamp = math.MaxInt64
)

// AppendDate spells a date as DuckDB does.
func AppendDate(dst []byte, days int64) []byte {
	switch days {
	case InfiniteDate:
		return append(dst, "infinity"...)
	case -InfiniteDate:
		return append(dst, "-infinity"...)
	}
	year, month, day := Civil(days)
	era := ""
	if year <= 0 {
		year, era = 1-year, " (BC)"
	}
	dst = append(appendPadded(dst, year, 4), '-')
	dst = append(appendPadded(dst, month, 2), '-')
	return append(appendPadded(dst, day, 2), era...)
}

// AppendTimestamp spells a timestamp as DuckDB does.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if micros == InfiniteTimestamp || micros == -InfiniteTimestamp {
		return AppendDate(dst, micros/InfiniteTimestamp*InfiniteDate)
	}
	days := FloorDiv(micros, Day)
	clock := micros - days*Day
	dst = append(AppendDate(dst, days), ' ')
	dst = append(appendPadded(dst, clock/Hour, 2), ':')
	dst = append(appendPadded(dst, clock/Minute%60, 2), ':')
	dst = appendPadded(dst, clock/Second%60, 2)
	if clock%Second != 0 {
		dst = bytes.TrimRight(appendPadded(append(dst, '.'), clock%Second, 6), "0")
	}
	return dst
}

func appendPadded(dst []byte, v int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if v < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, v, 10)
}

var moment = regexp.MustCompile(`^(\d{4,7})([-/])(\d\d?)([-/])(\d\d?)( \(BC\))?` +
	`(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:Z|\+00(?::?00)?)?)?$`)

// Parse reads YYYY-MM-DD with an optional time of day in UTC. Digits past microseconds are dropped.
func Parse(s string) (days, clock int64, ok bool) {
	m := moment.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil || m[2] != m[4] {
		return 0, 0, false
	}
	year, month, day := digits(m[1]), digits(m[3]), digits(m[5])
	if m[6] != "" {
		if year == 0 {
			return 0, 0, false
		}
		year = 1 - year
	}
	days = Days(year, month, day)
	hour, minute, second := digits(m[7]), digits(m[8]), digits(m[9])
	_, sameMonth, sameDay := Civil(days)
	ok = sameMonth == month && sameDay == day && hour < 24 && minute < 60 && second < 60 &&
		-InfiniteDate < days && days < InfiniteDate
	return days, hour*Hour + minute*Minute + second*Second + digits((m[10] + "000000")[:6]), ok
}

func digits(s string) (n int64) {
	for _, c := range []byte(s) {
		n = n*10 + int64(c-'0')
	}
	return n
}
