package json

import "github.com/gqc-dev/gqc/internal/scalar/text"

// End returns the place after the value or the key that starts at a place. It is past that place, unless that is outside the text.
//
//gqc:device
func End(s string, at int) int {
	if at < 0 || at >= len(s) {
		return 0
	}
	if c := byteAt(s, at); c != '"' && !opens(c) {
		at, _ = scalarEnd(s, at)
		return min(at, len(s))
	}
	for depth := 0; at < len(s); {
		w := word(s, at) | lower*eachByte
		others := firstFlagged(flagEqual(w, '"') | flagEqual(w, '{') | flagEqual(w, '}'))
		at += others
		if others == 8 {
			continue
		}
		switch byte(w >> (8 * others & 63)) {
		case '"':
			at, _ = stringEnd(s, at)
		case '{':
			at, depth = at+1, depth+1
		default:
			at, depth = at+1, depth-1
		}
		if depth == 0 {
			break
		}
	}
	return min(at, len(s))
}

// Next returns where the next key or value starts, from a place after an opening bracket, a key or a value. It is -1 if there is none.
//
//gqc:device
func Next(s string, at int) int {
	if at < 0 || at >= len(s) {
		return -1
	}
	at, c := nextByte(s, at)
	if c == ',' || c == ':' {
		at, c = nextByte(s, at+1)
	}
	if closes(c) || at >= len(s) {
		return -1
	}
	return at
}

// following returns where the key or the value starts that follows the one at a place, or -1.
func following(s string, at int) int { return Next(s, End(s, at)) }

// Length counts the elements of the array that starts at a place. Any other value has none.
//
//gqc:device
func Length(s string, at int) (count int) {
	if byteAt(s, at) != '[' {
		return 0
	}
	for at = Next(s, at+1); at >= 0; at = following(s, at) {
		count++
	}
	return count
}

// AppendDescendants appends the places, from 0, of a value and of all in it: level by level, and in the order of the text.
// The value must have no spaces around it. It stops once the places take more than a string may.
//
//gqc:device
func AppendDescendants(dst []byte, value string) []byte {
	count := 0
	for level, deepest := 0, 0; level <= min(deepest, MaxDepth) && count <= text.MaxSize/PlaceBytes; level++ {
		for at, depth := 0, 0; at < len(value); {
			start, c := nextByte(value, at)
			at = tokenEnd(value, start)
			_, after := nextByte(value, at)
			if closes(c) {
				depth--
			} else if depth == level && c != ',' && c != ':' && after != ':' {
				dst = putBytes(dst, start, PlaceBytes)
				count++
			}
			if opens(c) {
				depth++
				deepest = max(deepest, depth)
			}
		}
	}
	return dst
}

// Depth counts the arrays and objects on the longest way down a value.
func Depth(value string) (deepest int) {
	for at, depth := 0, 0; at < len(value); {
		start, c := nextByte(value, at)
		at = tokenEnd(value, start)
		if opens(c) {
			depth++
		} else if closes(c) {
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// tokenEnd is End, but takes a bracket or a separator alone.
func tokenEnd(s string, at int) int {
	if c := byteAt(s, at); opens(c) || closes(c) || c == ',' || c == ':' || at >= len(s) {
		return at + 1
	}
	return End(s, at)
}

// The kinds of value.
const (
	KindNull = iota
	KindBoolean
	KindUnsigned // a whole number that fits 64 bits
	KindSigned   // one with a minus that does
	KindReal     // a number with a point or an exponent
	KindRaw      // any other number, which stays as it is spelled
	KindString
	KindArray
	KindObject
)

// KindOf returns that of a value with no spaces around it.
//
//gqc:device
func KindOf(value string) int {
	sign := 0
	switch byteAt(value, 0) {
	case '"':
		return KindString
	case '[':
		return KindArray
	case '{':
		return KindObject
	case 't', 'f':
		return KindBoolean
	case '-':
		sign = 1
	}
	switch {
	case value == "null":
		return KindNull
	case !isDigit(byteAt(value, sign)):
		return KindRaw
	case digitsEnd(value, sign) < len(value):
		return KindReal
	case sign == 0 && isWithin(value, "18446744073709551615"):
		return KindUnsigned
	case sign == 1 && isWithin(value, "-9223372036854775808"):
		return KindSigned
	}
	return KindRaw
}

func isWithin(number, limit string) bool {
	return len(number) < len(limit) || len(number) == len(limit) && number <= limit
}

// IsStrictNumber reports whether text that is a number to a cast from VARCHAR is also one to a cast from a JSON string.
//
//gqc:device
func IsStrictNumber(s string, isFloat bool) bool {
	at := 0
	for isBlank(byteAt(s, at)) {
		at++
	}
	first, second := byteAt(s, at), byteAt(s, at+1)
	if first == '+' || first == '0' && isDigit(second) {
		return false
	}
	if !isFloat && first == '0' && (second|lower == 'x' || second|lower == 'b') {
		return true
	}
	for ; at < len(s); at++ {
		c := byteAt(s, at)
		if c == '_' || isFloat && isBlank(c) || !isFloat && (c == '.' || c|lower == 'e') {
			return false
		}
	}
	return true
}

func isBlank(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
