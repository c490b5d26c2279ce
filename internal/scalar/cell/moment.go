package cell

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
)

// parseMoment takes a text that is not empty.
func parseMoment(r *Rule, s string) (v int128.Int) {
	days, isPlain := plainDate(s)
	switch {
	case isPlain && r.Kind == Date && r.Layout == "":
		return int128.From64(days)
	case r.Kind < Date:
		return parseClock(r, s)
	case r.Layout != "":
		v = parseInLayout(r, s, r.Layout)
	default:
		v = parseISO(r, s)
	}
	switch {
	case v == notation.Infinity:
		return r.Greatest.Add(int128.From64(1))
	case v == notation.Infinity.Neg():
		return r.Least.Sub(int128.From64(1))
	case v.Less(r.Least) || r.Greatest.Less(v):
		return notation.Malformed
	}
	return v
}

// pair reads two digits, or gives a number that no part of a date is.
func pair(s string, at int) int64 {
	if !isDigit(s[at]) || !isDigit(s[at+1]) {
		return -10000
	}
	return int64(s[at]-'0')*10 + int64(s[at+1]-'0')
}

// plainDate reads nearly all that are spelled YYYY-MM-DD.
func plainDate(s string) (days int64, ok bool) {
	if len(s) != len("2000-01-01") || s[4] != '-' || s[7] != '-' {
		return 0, false
	}
	year, month, day := 100*pair(s, 0)+pair(s, 2), pair(s, 5), pair(s, 8)
	longest := 30 + (month+month>>3)&1
	if month == 2 {
		longest = 28
	}
	if year < 1 || month < 1 || month > 12 || day < 1 || day > longest {
		return 0, false
	}
	// This is calendar.Days, with no years before the first to allow for. They start in March.
	if month < 3 {
		year, month = year-1, month+12
	}
	y := uint64(year)
	return int64(365*y+y/4-y/100+y/400+(153*uint64(month)-457)/5) + day - 719469, true
}

func parseISO(r *Rule, s string) int128.Int {
	// A cast would take 01/02/03 for a day in the year 1.
	if isDigit(s[0]) && (len(s) < 4 || pair(s, 0) < 0 || pair(s, 2) < 0) {
		return notation.Malformed
	}
	if r.Kind == Date {
		if hasTimeOfDay(s) {
			return notation.Malformed
		}
		return notation.ParseMoment(s, notation.Date, false)
	}
	v := notation.ParseMoment(s, notation.Zoned, r.Scale == 9)
	if r.Kind == Timestamp && mayHaveOffset(s) && v != notation.ParseMoment(s, notation.Timestamp, r.Scale == 9) {
		return notation.Malformed
	}
	if v == notation.Malformed && isDigit(s[0]) { // perhaps for its AM or PM
		return parseInLayout(r, s, "%Y-%m-%d")
	}
	return v
}

// clockStart returns where the digits start that come before the first colon, or else the text's end.
func clockStart(s string) int {
	for i := range len(s) {
		if s[i] != ':' {
			continue
		}
		for i > 0 && isDigit(s[i-1]) {
			i--
		}
		return i
	}
	return len(s)
}

// hasTimeOfDay is false for midnight.
func hasTimeOfDay(s string) bool {
	for i := clockStart(s); i < len(s); i++ {
		if isDigit(s[i]) && s[i] != '0' {
			return true
		}
	}
	return false
}

func mayHaveOffset(s string) bool {
	for i := len(s) - 1; i >= 0 && !isSpaceOrT(s[i]); i-- {
		if s[i] == '+' || s[i] == '-' {
			return true
		}
	}
	return false
}

func isSpaceOrT(c byte) bool { return c == ' ' || c == 'T' }

// parseInLayout takes a layout that has a date alone, or one that has all of the text.
func parseInLayout(r *Rule, s, layout string) int128.Int {
	micros := notation.ParseLayout(s, layout)
	var clock int128.Int
	if start := clockStart(s); micros == notation.Malformed && start > 1 && start < len(s) && isSpaceOrT(s[start-1]) {
		end := start - 1
		if s[end-1] == ',' {
			end--
		}
		micros = notation.ParseLayout(s[:end], layout)
		clock = parseClock(r, s[start:])
	}
	switch {
	case micros == notation.Malformed || clock == notation.Malformed:
		return notation.Malformed
	case micros == int128.From64(math.MaxInt64):
		return notation.Infinity
	case micros == int128.From64(-math.MaxInt64):
		return notation.Infinity.Neg()
	case r.Kind == Date && (int64(micros.Lo)%calendar.Day != 0 || clock.Lo != 0):
		return notation.Malformed
	case r.Kind == Date:
		return int128.From64(int64(micros.Lo) / calendar.Day)
	case r.Scale == 9:
		micros = micros.Mul(int128.From64(1000))
	}
	return micros.Add(clock)
}

// parseClock reads a time of day, which may end with AM or PM.
func parseClock(r *Rule, s string) int128.Int {
	half := int64(12 * 3600e6)
	if r.Scale == 9 {
		half *= 1000
	}
	end := len(s)
	isAfternoon, isInHalf := false, false
	if end > 2 && s[end-1]|0x20 == 'm' && (s[end-2]|0x20 == 'a' || s[end-2]|0x20 == 'p') {
		isAfternoon, isInHalf = s[end-2]|0x20 == 'p', true
		end -= 2
	}
	clock := Trimmed(s[:end])
	if clockStart(clock) > 0 {
		return notation.Malformed
	}
	v := notation.ParseMoment(clock, notation.ZonedTime, r.Scale == 9)
	switch ticks := int64(v.Lo); {
	case v.Hi != 0:
		return notation.Malformed
	case !isInHalf:
		return v
	case ticks < half/12 || ticks >= half+half/12:
		return notation.Malformed
	case isAfternoon:
		return int128.From64(ticks%half + half)
	default:
		return int128.From64(ticks % half)
	}
}
