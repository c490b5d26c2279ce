package notation

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// The types of moment. Only the zoned ones heed an offset from UTC.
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
//
//gqc:device
func ParseMoment(s string, form int64, inNanos bool) int128.Int {
	r, unit := reader{text: s}, int64(1000)
	if inNanos {
		unit = 1
	}
	r.skipSpaces()
	if form >= Time && r.startsClock() {
		return r.timeOfDay(form, unit)
	}
	startsYear := isDigit(r.peek(0)) || r.peek(0) == '-' && isDigit(r.peek(1))
	if !startsYear {
		named := r.namedMoment(true)
		if form >= Time && named != (int128.Int{}) {
			return Malformed
		}
		return named
	}
	days, ok := r.date(r.take('-'))
	if !ok || form >= Time && max(days, -days) > math.MaxInt64/calendar.Day {
		return Malformed
	}
	if rest := r; r.isDone() || form == Date && rest.ends() {
		r = reader{text: "0:0"}
	}
	return r.afterDate(days, form, unit)
}

// What WrittenZone gives, other than where a name starts.
const (
	// NoZone is for a time on the session's clocks.
	NoZone = 0
	// OwnOffset is for a text that says all there is to say, with an offset or as a word such as epoch.
	OwnOffset = -1
)

// WrittenZone finds the zone in a text that ParseMoment reads.
//
//gqc:device
func WrittenZone(s string) int64 {
	r := reader{text: s}
	r.skipSpaces()
	if _, ok := r.date(r.take('-')); !ok {
		return OwnOffset
	}
	r.take('T')
	r.skipSpaces()
	for isDigit(r.peek(0)) || r.peek(0) == ':' || r.peek(0) == '.' {
		r.at++
	}
	if rest := r; rest.ends() {
		return NoZone
	}
	if r.take(' ') {
		return int64(r.at)
	}
	return OwnOffset
}

// timeOfDay reads a clock that has no date. DuckDB ignores what follows its seconds, but for a zoned time's offset.
func (r *reader) timeOfDay(form, unit int64) int128.Int {
	ticks := r.clock(unit)
	if ticks < 0 || namesHalfOfDay(*r) {
		return Malformed
	}
	if form == ZonedTime && !r.ends() {
		offset, ok := r.offset()
		if !ok {
			return Malformed
		}
		if offset != 0 {
			return Unusual
		}
	}
	return int128.From64(ticks)
}

// namesHalfOfDay reports whether AM or PM comes next. DuckDB ignores the word, and so reads 10 PM as 10 in the morning.
func namesHalfOfDay(r reader) bool {
	r.skipSpaces()
	if !r.takeWord("a") && !r.takeWord("p") {
		return false
	}
	r.take('.')
	return r.takeWord("m") && (r.peek(0)|0x20)-'a' >= 26
}

// afterDate reads the clock and the zone that follow a date.
func (r *reader) afterDate(days, form, unit int64) int128.Int {
	r.take('T')
	r.skipSpaces()
	start := r.at
	for isDigit(r.peek(0)) || r.peek(0) == ':' || r.peek(0) == '.' {
		r.at++
	}
	clock := reader{r.text[:r.at], start}
	ticks := clock.clock(unit)
	if form != Date && namesHalfOfDay(*r) {
		return Malformed
	}
	offset, name, ok := r.zone()
	if ticks < 0 || !clock.isDone() || !ok {
		return Malformed
	}
	if form == Zoned || form == ZonedTime {
		if name != "" && !isUTC(name) {
			return Unusual
		}
		ticks -= offset * 1e9 / unit
	}
	perDay := calendar.DayInNanos / unit
	switch {
	case form == Date:
		return int128.From64(days)
	case form >= Time:
		return int128.From64((ticks%perDay + perDay) % perDay)
	}
	return int128.From64(days).Mul(int128.From64(perDay)).Add(int128.From64(ticks))
}

// namedMoment reads the words for infinity and for the epoch. Only casts take the short "inf".
func (r *reader) namedMoment(mayBeShort bool) int128.Int {
	negative := r.take('-')
	infinite := r.takeWord("infinity") || mayBeShort && r.takeWord("inf")
	switch {
	case !infinite && !r.takeWord("epoch") || !r.ends():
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
		era.next()
		if era.take('(') && era.takeWord("bc") && era.take(')') {
			*r = era
			ok = ok && year > 0 && !negative
			year = 1 - year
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

// clock returns the time of day in a unit of so many nanoseconds, or -1. The text may end before the minutes or the seconds.
func (r *reader) clock(unit int64) (ticks int64) {
	for r.peek(0) == '0' && isDigit(r.peek(1)) {
		r.next()
	}
	hour := r.number(2)
	if hour < 0 || !r.take(':') {
		return -1
	}
	var minute, second, nanos int64
	if !r.isDone() {
		minute = r.number(2)
	}
	if !r.isDone() && !r.take(':') {
		return -1
	}
	if !r.isDone() {
		second = r.number(2)
	}
	if r.take('.') {
		nanos = r.fraction(math.MaxInt32)
	}
	ticks = ((hour*3600+minute*60+second)*1e9 + nanos) / unit
	if minute < 0 || minute >= 60 || second < 0 || second >= 60 || ticks > calendar.DayInNanos/unit {
		return -1
	}
	return ticks
}

// zone takes the rest of the text: nothing, a Z, an offset in seconds east of UTC, or a space and a zone's name.
func (r *reader) zone() (offset int64, name string, ok bool) {
	ok = true
	switch {
	case r.isDone() || r.take('Z'):
	case r.take(' '):
		start := r.at
		for isZoneByte(r.peek(0)) {
			r.at++
		}
		name = r.text[start:r.at]
	default:
		offset, ok = r.offset()
	}
	return offset, name, ok && r.ends()
}

func isZoneByte(c byte) bool { return isWordByte(c) || c == '/' || c == '+' || c == '-' || c == ':' }

func isUTC(zone string) bool {
	r := reader{text: zone}
	r.takeWord("etc/")
	return (r.takeWord("utc") || r.takeWord("gmt")) && r.isDone()
}

// offset takes ±HH, ±HHMM, ±HH:MM or ±HH:MM:SS, and returns seconds.
func (r *reader) offset() (seconds int64, ok bool) {
	negative := r.peek(0) == '-'
	if !r.take('+') && !r.take('-') || !r.startsPair() {
		return 0, false
	}
	seconds = r.number(2) * 3600
	if r.startsPair() {
		seconds += r.number(2) * 60
	} else {
		for unit := int64(60); unit > 0 && r.take(':'); unit /= 60 {
			if !r.startsPair() {
				return 0, false
			}
			seconds += r.number(2) * unit
		}
	}
	if negative {
		seconds = -seconds
	}
	return seconds, true
}

func (r *reader) startsPair() bool { return isDigit(r.peek(0)) && isDigit(r.peek(1)) }
