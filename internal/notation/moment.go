package notation

import (
	"math"

	"github.com/gqc-dev/gqc/internal/calendar"
	"github.com/gqc-dev/gqc/internal/int128"
)

// The types of moment. Only Zoned heeds an offset from UTC.
const (
	Date = iota
	Timestamp
	Zoned
	Time
	ZonedTime
)

// Infinity is what ParseMoment returns for that word. Its negation is -infinity.
var Infinity = int128.Int{Hi: 1 << 32}

// ParseMoment returns days for a Date, and else nanoseconds or microseconds, dropping further digits.
func ParseMoment(s string, form int64, inNanos bool) int128.Int {
	r, unit := reader{s}, int64(1000)
	if inNanos {
		unit = 1
	}
	r.skipSpaces()
	var days int64
	var ok bool
	hasDate := form < Time || !r.startsClock()
	if hasDate {
		negative := r.take('-')
		if !isDigit(r.peek(0)) {
			return r.namedMoment(negative, form)
		}
		if days, ok = r.date(negative); !ok || form >= Time && max(days, -days) > math.MaxInt64/calendar.Day {
			return Malformed
		}
		if rest := r; r.rest == "" || form == Date && rest.ends() {
			r.rest = "0:0"
		}
		r.take('T')
		r.skipSpaces()
	}
	if !r.startsClock() {
		return Malformed
	}
	nanos, read := r.clock(hasDate)
	ticks, perDay := nanos/unit, calendar.DayInNanos/unit
	if read && (nanos < 0 || ticks > perDay) {
		return Malformed
	}
	namedZone := r.peek(0) == 'Z' || r.peek(0) == ' '
	offset, zoned := r.zone()
	switch {
	case !read || !zoned || form == ZonedTime && (offset != 0 || namedZone || hasDate):
		return Unusual
	case form == Date:
		return int128.From64(days)
	case form >= Time && hasDate:
		return int128.From64(ticks % perDay)
	case form == Zoned:
		ticks -= offset * 1e9 / unit
	}
	return int128.From64(days).Mul(int128.From64(perDay)).Add(int128.From64(ticks))
}

func (r *reader) namedMoment(negative bool, form int64) int128.Int {
	infinite := r.takeWord("infinity") || r.takeWord("inf")
	switch {
	case !infinite && !r.takeWord("epoch") || infinite && form >= Time:
		return Malformed
	case r.rest != "":
		if r.ends() {
			return Unusual
		}
		return Malformed
	case !infinite:
		return int128.Int{}
	case negative:
		return Infinity.Neg()
	}
	return Infinity
}

func (r *reader) startsClock() bool {
	i := 0
	for isDigit(r.peek(i)) {
		i++
	}
	return i > 0 && r.peek(i) == ':'
}

func (r *reader) date(negative bool) (days int64, ok bool) {
	for r.peek(0) == '0' && isDigit(r.peek(1)) {
		r.next()
	}
	year, separator := r.number(7), r.peek(0)
	if separator != '-' && separator != '/' && separator != '\\' && separator != ' ' {
		return 0, false
	}
	r.next()
	month := r.number(2)
	ok = r.take(separator)
	day := r.number(2)
	if era := *r; isSpace(r.peek(0)) {
		if era.next(); era.take('(') && era.takeWord("bc") && era.take(')') {
			*r, ok, year = era, ok && year > 0 && !negative, 1-year
		}
	}
	if negative {
		year = -year
	}
	days, exists := dayOf(year, month, day)
	return days, ok && exists && !isDigit(r.peek(0))
}

func dayOf(year, month, day int64) (days int64, exists bool) {
	days = calendar.Days(year, month, day)
	return days, 1 <= month && month <= 12 && 1 <= day && days < calendar.Days(year, month+1, 1)
}

// clock returns nanoseconds, or -1 if a field is too large. read is false if a field is missing or too long.
func (r *reader) clock(afterDate bool) (nanos int64, read bool) {
	hour, second := r.number(2), int64(0)
	read = r.take(':')
	minute := r.number(2)
	if r.take(':') {
		if second = r.number(2); r.take('.') {
			nanos = r.fraction(math.MaxInt32)
		}
	} else if r.rest != "" && !afterDate {
		read = false
	}
	if read = read && minute >= 0 && second >= 0; minute >= 60 || second >= 60 {
		return -1, read
	}
	return (hour*3600+minute*60+second)*1e9 + nanos, read
}

// zone takes the rest of the text, and returns seconds east of UTC.
func (r *reader) zone() (offset int64, ok bool) {
	if c := r.peek(0); c == '+' || c == '-' {
		offset, ok = r.offset()
		return offset, ok && r.ends()
	}
	return 0, r.rest == " UTC" || r.rest == "Z" || r.rest == "" || r.take(' ') && r.ends()
}

// offset takes ±HH, ±HHMM or ±HH:MM.
func (r *reader) offset() (seconds int64, ok bool) {
	negative := r.peek(0) == '-'
	if !r.take('+') && !r.take('-') || !isDigit(r.peek(0)) || !isDigit(r.peek(1)) {
		return 0, false
	}
	seconds, ok = r.number(2)*3600, true
	if r.take(':') || isDigit(r.peek(0)) {
		ok = isDigit(r.peek(0)) && isDigit(r.peek(1))
		seconds += r.number(2) * 60
	}
	if negative {
		seconds = -seconds
	}
	return seconds, ok
}
