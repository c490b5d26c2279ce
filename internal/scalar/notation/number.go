package notation

import (
	"math"
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// numeral is a number as written: ±0.digits times ten to the power of magnitude.
type numeral struct {
	negative, hasExponent bool
	digits                reader // at the first that is not 0; marks may be among them
	count                 int
	magnitude, exponent   int64
}

// Marks are what stands before a number's fraction, and what may stand between two digits.
type Marks struct{ Point, Group byte }

// takeDigits takes digits, and any group marks that stand between two.
func (r *reader) takeDigits(group byte, each func(digit byte)) (found bool) {
	for ; isDigit(r.peek(0)); found = true {
		each(r.peek(0) - '0')
		r.next()
		if isDigit(r.peek(1)) {
			r.take(group)
		}
	}
	return found
}

// numeral takes what follows the sign.
func (r *reader) numeral(negative bool, marks Marks) (n numeral, ok bool) {
	n.negative = negative
	note := func(digit byte) {
		if n.count == 0 {
			n.digits = *r
		}
		if n.count > 0 || digit > 0 {
			n.count++
		}
	}
	ok = r.takeDigits(marks.Group, note)
	n.magnitude = int64(n.count)
	if r.take(marks.Point) {
		ok = r.takeDigits(marks.Group, func(digit byte) {
			note(digit)
			if n.count == 0 {
				n.magnitude--
			}
		}) || ok
	}
	n.hasExponent = r.takeWord("e")
	if n.hasExponent {
		down := r.takeSign()
		ok = r.takeDigits(marks.Group, func(digit byte) { n.exponent = min(n.exponent*10+int64(digit), 1<<40) }) && ok
		if down {
			n.exponent = -n.exponent
		}
		n.magnitude += n.exponent
	}
	return n, ok
}

// nextDigit takes the first of the digits, which go on with zeros.
func (n *numeral) nextDigit() int64 {
	if n.count == 0 {
		return 0
	}
	if !isDigit(n.digits.peek(0)) {
		n.digits.at++
	}
	n.count--
	return int64(n.digits.next() - '0')
}

// The types of exact number, whose spellings differ.
const (
	Decimal = iota
	Signed
	Unsigned
)

// ParseExact returns a number times ten to the power of scale, with halves rounded away from zero.
//
//gqc:device
func ParseExact(s string, scale, form int64) int128.Int {
	return Marks{'.', '_'}.ParseExact(s, scale, form)
}

// ParseExact is the function of that name, for a number with these marks.
func (marks Marks) ParseExact(s string, scale, form int64) int128.Int {
	r := reader{text: s}
	r.skipSpaces()
	if form != Decimal && r.peek(0) == '0' {
		switch r.peek(1) {
		case 'x', 'X':
			return r.inBase(16)
		case 'b', 'B':
			return r.inBase(2)
		}
	}
	negative := r.takeSign()
	if form == Unsigned && negative && !hasOnlyZeros(r) {
		return Malformed
	}
	n, ok := r.numeral(negative, marks)
	if n.hasExponent {
		r.take('.') // DuckDB reads an exponent as it reads an integer of 16 bits
	}
	if !ok || !r.ends() || n.exponent < math.MinInt16 || n.exponent > math.MaxInt16 {
		return Malformed
	}
	return n.scaled(n.magnitude + int64(int8(scale)))
}

func hasOnlyZeros(r reader) bool {
	for r.peek(0) == '0' {
		r.at++
	}
	return r.isDone()
}

// inBase takes 0x or 0b, and all that follows. An underscore may stand between two digits.
func (r *reader) inBase(base int64) (v int128.Int) {
	r.at += 2
	for {
		digit := hexDigit(r.peek(0))
		if digit < 0 || digit >= base || v.Hi > math.MaxInt64/base {
			return Malformed
		}
		v = v.Mul(int128.From64(base)).Add(int128.From64(digit))
		r.next()
		if r.isDone() {
			return unlessVerdict(v)
		}
		r.take('_')
	}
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

// ParseFloat returns the nearest double, or the nearest single, as the IR's floatkey does.
//
//gqc:device
func ParseFloat(s string, single bool) int128.Int { return Marks{'.', '_'}.ParseFloat(s, single) }

// ParseFloat is the function of that name, for a number with these marks.
func (marks Marks) ParseFloat(s string, single bool) int128.Int {
	r := reader{text: s}
	r.skipSpaces()
	r.take('+') // DuckDB takes a minus even after this
	negative := r.take('-')
	size, ok := math.Inf(1), true
	switch {
	case r.takeWord("nan"):
		size = math.Float64frombits(0x7ff8 << 48)
		ok = r.takePayload()
	case r.takeWord("infinity") || r.takeWord("inf"):
	default:
		var n numeral
		n, ok = r.numeral(negative, marks)
		size = nearestFloat(n.digits, n.count, n.magnitude, single)
	}
	if !ok || !r.ends() {
		return Malformed
	}
	key := int64(math.Float64bits(size))
	if negative {
		key = ^key
	}
	return int128.From64(key)
}

// takePayload takes the word in parentheses that may follow "nan". It reports false if that is not closed.
func (r *reader) takePayload() bool {
	if !r.take('(') {
		return true
	}
	for isWordByte(r.peek(0)) {
		r.next()
	}
	return r.take(')')
}

// nearestFloat takes the parts of a numeral. It spells that anew, since strconv takes no underscores.
//
//gqc:device nearest_float
func nearestFloat(digits reader, count int, magnitude int64, single bool) float64 {
	n := numeral{digits: digits, count: count, magnitude: magnitude}
	// Where the digits and the power of ten are both doubles, one division rounds correctly.
	if decimals := int64(count) - magnitude; !single && count <= 15 && 0 <= decimals && decimals <= 22 {
		whole := int64(0)
		for n.count > 0 {
			whole = 10*whole + n.nextDigit()
		}
		return float64(whole) / math.Pow10(int(decimals))
	}
	bits := 64
	if single {
		bits = 32
	}
	var room [32]byte
	text := append(room[:0], "0."...)
	for n.count > 0 {
		text = append(text, '0'+byte(n.nextDigit()))
	}
	text = strconv.AppendInt(append(text, 'e'), n.magnitude, 10)
	f, _ := strconv.ParseFloat(string(text), bits) // out of range, it gives infinity
	return f
}

// ParseBool returns 1 or 0.
//
//gqc:device
func ParseBool(s string) int128.Int {
	for i, word := range [...]string{"false", "true", "f", "t", "no", "yes", "n", "y"} {
		if r := (reader{text: s}); len(s) == len(word) && r.takeWord(word) {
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
//
//gqc:device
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
