package cell

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
)

// The kinds of value.
const (
	Text = iota
	// Document is JSON, which stays so.
	Document
	Boolean
	Integer
	Decimal
	Float
	Double
	UUID
	Time
	Date
	Timestamp
	ZonedTimestamp
)

// Rule says how a column's values are read. It follows a cast from text, but refuses what that would cut short:
// a fraction in an integer, a time of day in a date, an offset in a timestamp.
type Rule struct {
	Kind int
	// Scale is a decimal's. For a time or a timestamp it is 9 in nanoseconds, and else 6.
	Scale int
	// Least and Greatest bound an exact number or a finite moment.
	Least, Greatest int128.Int
	// Point stands before a fraction. Group, unless it is None, may stand before each three digits.
	Point, Group byte
	// Layout, if set, is that of a date as strptime takes it. A time of day may follow it.
	Layout string
}

// Parse returns the value of any kind but Text and Document: an integer as its type has it, or a float's bits as a double.
// Nothing but spaces is no value, and is not bad either.
//
//gqc:device
func Parse(r *Rule, text string) (v int128.Int, isValue, isBad bool) {
	s := Trimmed(text)
	switch {
	case s == "":
		return v, false, false
	case r.Kind >= Time:
		v = parseMoment(r, s)
	case r.Kind == UUID:
		v = notation.ParseUUID(s)
	case r.Kind == Boolean:
		v = notation.ParseBool(s)
	case r.Kind >= Float:
		v = parseFloat(r, s)
	default:
		v = parseExact(r, s)
	}
	if v.Hi == notation.Malformed.Hi && v.Lo <= notation.Unusual.Lo {
		return int128.Int{}, false, true
	}
	return v, true, false
}

// Trimmed drops the spaces and tabs around a text.
func Trimmed(s string) string {
	from, to := 0, len(s)
	for from < to && (s[from] == ' ' || s[from] == '\t') {
		from++
	}
	for from < to && (s[to-1] == ' ' || s[to-1] == '\t') {
		to--
	}
	return s[from:to]
}

func isDigit(c byte) bool { return c-'0' < 10 }

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// plainNumber reads what nearly all numbers are: a few digits, perhaps with a minus and a point. count is 0 for any other text.
func plainNumber(s string, point byte) (digits int64, count, decimals int) {
	const mostBytes = 18
	if len(s) > mostBytes {
		return 0, 0, 0
	}
	pointAt := -1
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			digits = 10*digits + int64(c-'0')
			count++
		case c == point && pointAt < 0:
			pointAt = i
			decimals = len(s) - i - 1
		case c != '-' || i > 0:
			return 0, 0, 0
		}
	}
	return digits, count, decimals
}

func parseExact(r *Rule, s string) (v int128.Int) {
	digits, count, decimals := plainNumber(s, r.Point)
	spare := r.Scale - decimals
	switch {
	case count > 0 && spare >= 0 && count+spare < len(powersOfTen):
		digits *= powersOfTen[spare]
		if s[0] == '-' {
			digits = -digits
		}
		v = int128.From64(digits)
	case !hasTrueGroups(r, s):
		return notation.Malformed
	case r.Kind == Decimal:
		v = marksOf(r).ParseExact(s, int64(r.Scale), notation.Decimal)
	default:
		v = marksOf(r).ParseExact(s, 0, notation.Signed)
		if hasFraction(r, s, v) {
			return notation.Malformed
		}
	}
	if v.Less(r.Least) || r.Greatest.Less(v) {
		return notation.Malformed
	}
	return v
}

// hasFraction reports whether a number was rounded to give an integer.
func hasFraction(r *Rule, s string, rounded int128.Int) bool {
	const decimals = 18
	isPastPoint := false
	for i := range len(s) {
		switch c := s[i]; {
		case c|0x20 == 'x':
			return false
		case c|0x20 == 'e':
			return marksOf(r).ParseExact(s, decimals, notation.Decimal) != rounded.Mul(int128.From64(powersOfTen[decimals]))
		case c == r.Point:
			isPastPoint = true
		case isPastPoint && c != '0' && !hasExponent(s):
			return true
		}
	}
	return false
}

func hasExponent(s string) bool {
	for i := len(s) - 1; i >= 0; i-- {
		if !isDigit(s[i]) && s[i] != '-' && s[i] != '+' {
			return s[i]|0x20 == 'e'
		}
	}
	return false
}

func marksOf(r *Rule) notation.Marks { return notation.Marks{Point: r.Point, Group: r.Group} }

// hasTrueGroups reports whether any group marks stand before each three digits of the whole part, and nowhere else.
func hasTrueGroups(r *Rule, s string) bool {
	run, groups, isWhole := 0, 0, true
	for i := range len(s) {
		switch c := s[i]; {
		case c == r.Group:
			if !isWhole || run == 0 || run > 3 || groups > 0 && run < 3 || groups == 0 && s[i-run] == '0' {
				return false
			}
			run = 0
			groups++
		case isDigit(c) && isWhole:
			run++
		case i > 0:
			isWhole = false
		}
	}
	return groups == 0 || run == 3
}

func parseFloat(r *Rule, s string) int128.Int {
	const exactDigits = 15 // so that one division rounds correctly
	digits, count, decimals := plainNumber(s, r.Point)
	if count > 0 && count <= exactDigits && r.Kind == Double {
		bits := math.Float64bits(float64(digits) / float64(powersOfTen[decimals]))
		if s[0] == '-' {
			bits |= 1 << 63
		}
		return int128.Int{Lo: bits}
	}
	key := marksOf(r).ParseFloat(s, r.Kind == Float)
	switch {
	case key == notation.Malformed || !hasTrueGroups(r, s):
		return notation.Malformed
	case key.Hi < 0:
		return int128.Int{Lo: ^key.Lo | 1<<63}
	}
	return key
}
