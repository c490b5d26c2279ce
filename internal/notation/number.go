package notation

import (
	"math"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/int128"
)

// numeral is a number as written: ±0.digits times ten to the power of magnitude.
type numeral struct {
	negative, hasExponent bool
	digits                string // from the first that is not 0; a point or underscores may be among them
	count                 int
	magnitude             int64
}

// takeDigits takes digits, and underscores that stand between two.
func (r *reader) takeDigits(each func(digit byte)) (found bool) {
	for ; isDigit(r.peek(0)); found = true {
		each(r.peek(0) - '0')
		if r.next(); isDigit(r.peek(1)) {
			r.take('_')
		}
	}
	return found
}

// numeral takes what follows the sign, up to the end.
func (r *reader) numeral(negative bool) (n numeral, ok bool) {
	n.negative = negative
	note := func(digit byte) {
		if n.count == 0 {
			n.digits = r.rest
		}
		if n.count > 0 || digit > 0 {
			n.count++
		}
	}
	ok = r.takeDigits(note)
	n.magnitude = int64(n.count)
	if r.take('.') {
		ok = r.takeDigits(func(digit byte) {
			if note(digit); n.count == 0 {
				n.magnitude--
			}
		}) || ok
	}
	if n.hasExponent = r.takeWord("e"); n.hasExponent {
		exponent, down := int64(0), r.takeSign()
		ok = r.takeDigits(func(digit byte) { exponent = min(exponent*10+int64(digit), 1<<40) }) && ok
		if down {
			exponent = -exponent
		}
		n.magnitude += exponent
	}
	return n, ok && r.ends()
}

// nextDigit takes the first of the digits, which go on with zeros.
func (n *numeral) nextDigit() int64 {
	if n.count == 0 {
		return 0
	}
	if !isDigit(n.digits[0]) {
		n.digits = n.digits[1:]
	}
	digit := n.digits[0] - '0'
	n.digits, n.count = n.digits[1:], n.count-1
	return int64(digit)
}

// The types of exact number, whose spellings differ.
const (
	Decimal = iota
	Signed
	Unsigned
)

// ParseExact returns a number times ten to the power of scale, with halves rounded away from zero.
func ParseExact(s string, scale, form int64) int128.Int {
	r := reader{s}
	r.skipSpaces()
	negative := r.takeSign()
	if base := r.peek(1) | 0x20; form != Decimal && r.peek(0) == '0' && (base == 'x' || base == 'b') && hexDigit(r.peek(2)) >= 0 {
		return Unusual
	}
	n, ok := r.numeral(negative)
	switch {
	case n.hasExponent && r.peek(0) == '.':
		return Unusual
	case !ok || form == Unsigned && negative && n.count > 0:
		return Malformed
	case n.hasExponent && (form == Decimal || n.count == 0 || n.magnitude < -30),
		form == Unsigned && negative, form != Decimal && int64(n.count)-max(n.magnitude, 0) > 37:
		return Unusual // DuckDB loses digits of these, or takes only some
	}
	return n.scaled(n.magnitude + int64(int8(scale)))
}

// tenthOfMax is the most that can be multiplied by ten.
var tenthOfMax, _ = int128.Max.DivRem(int128.From64(10))

// scaled returns so many of the digits, rounded.
func (n numeral) scaled(digits int64) (v int128.Int) {
	if n.count == 0 || digits < 0 {
		return v
	}
	for ; digits > 0; digits-- {
		if v.Hi < 0 || tenthOfMax.Less(v) {
			return Malformed
		}
		v = v.Mul(int128.From64(10)).Add(int128.From64(n.nextDigit()))
	}
	v = v.Add(int128.From64(n.nextDigit() / 5))
	switch {
	case v.Hi < 0 && (v != int128.Min || !n.negative):
		return Malformed
	case n.negative:
		return v.Neg()
	}
	return unlessVerdict(v)
}

// maxFloatDigits bounds the integers that a GPU needs in order to round correctly.
const maxFloatDigits = 64

// ParseFloat returns the nearest double, or the nearest single, as the IR's floatkey does.
func ParseFloat(s string, single bool) int128.Int {
	r := reader{s}
	r.skipSpaces()
	negative := r.takeSign()
	var size float64
	var ok bool
	switch {
	case !negative && r.peek(0) == '-':
		return Unusual
	case r.takeWord("nan"):
		if r.peek(0) == '(' {
			return Unusual
		}
		size, ok = math.Float64frombits(0x7ff8<<48), r.ends()
	case r.takeWord("infinity") || r.takeWord("inf"):
		size, ok = math.Inf(1), r.ends()
	default:
		written := r.rest
		var n numeral
		if n, ok = r.numeral(negative); ok && (n.count > maxFloatDigits || strings.Contains(written, "_")) {
			return Unusual
		} else if ok {
			size = nearestFloat(written, single)
		}
	}
	key := int64(math.Float64bits(size))
	if !ok {
		return Malformed
	} else if negative {
		key = ^key
	}
	return int128.From64(key)
}

func nearestFloat(numeral string, single bool) float64 {
	bits := 64
	if single {
		bits = 32
	}
	f, _ := strconv.ParseFloat(strings.TrimSpace(numeral), bits) // out of range, it gives infinity
	return f
}

// ParseBool returns 1 or 0.
func ParseBool(s string) int128.Int {
	for i, word := range [...]string{"false", "true", "f", "t", "no", "yes", "n", "y"} {
		if r := (reader{s}); len(s) == len(word) && r.takeWord(word) {
			return int128.From64(int64(i % 2))
		}
	}
	if s == "0" || s == "1" {
		return int128.From64(int64(s[0] - '0'))
	}
	return Malformed
}

func hexDigit(c byte) int64 {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int64(c - '0')
	case 'a' <= lower && lower <= 'f':
		return int64(lower-'a') + 10
	}
	return -1
}

// ParseUUID returns a UUID's bits with the first inverted. Hyphens may stand anywhere.
func ParseUUID(s string) (v int128.Int) {
	if len(s) >= 2 && s[0] == '{' && s[len(s)-1] == '}' {
		s = s[1 : len(s)-1]
	}
	count := 0
	for _, c := range []byte(s) {
		if digit := hexDigit(c); digit >= 0 {
			v, count = v.Mul(int128.From64(16)).Add(int128.From64(digit)), count+1
		} else if c != '-' {
			return Malformed
		}
	}
	if count != 32 {
		return Malformed
	}
	return unlessVerdict(v.Add(int128.Min))
}
