// Package json reads and spells JSON as DuckDB does. The device library is generated from it.
//
// The dialect is RFC 8259's, and also has a comma before a closing bracket, and NaN, Inf and Infinity in any case and with a minus.
// An escape must not be half of a surrogate pair. Of several members with one key, the first counts.
//
// [Scan] checks a document, and notes where the values of some paths start. Everything else takes text that has passed it.
// On other text those functions still end, in linear time, but what they return means nothing.
package json

import (
	"encoding/binary"
	"math/bits"
)

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
	// lower makes a letter lowercase, and a square bracket curly.
	lower = 0x20
)

// byteAt returns 0 past the end.
//
//gqc:device byte_at
func byteAt(s string, at int) byte {
	if uint(at) < uint(len(s)) {
		return s[at]
	}
	return 0
}

// word returns the eight bytes from a place on, with zeros for those past the end.
//
//gqc:device json_word
func word(s string, at int) (w uint64) {
	if at+8 <= len(s) {
		return binary.LittleEndian.Uint64([]byte(s[at : at+8]))
	}
	for i := len(s) - 1; i >= at; i-- {
		w = w<<8 | uint64(s[i])
	}
	return w
}

// flagEqual sets the top bit of the first byte in a word that is some character of ASCII, and perhaps those of later bytes.
func flagEqual(w, c uint64) uint64 { return ((w ^ c*eachByte) - eachByte) &^ w & topBits }

// firstFlagged returns 8 if no byte is.
func firstFlagged(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// malformed stands for the end of a token that is none. It is past the text, where nothing can follow.
func malformed(s string) int { return len(s) + 1 }

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }
func isDigit(c byte) bool { return c-'0' < 10 }
func opens(c byte) bool   { return c|lower == '{' }
func closes(c byte) bool  { return c|lower == '}' }

// nextByte returns the first that is no space from a place on, and where it is.
func nextByte(s string, at int) (int, byte) {
	for ; ; at++ {
		if c := byteAt(s, at); !isSpace(c) {
			return at, c
		}
	}
}

// flagSpecial is like flagEqual, for the bytes that a string cannot hold as they are.
func flagSpecial(w uint64) uint64 {
	quoteOrControl := (w ^ 2*eachByte) - (' '+1)*eachByte // a quote is a space but for one bit
	backslash := (w ^ '\\'*eachByte) - eachByte
	return (quoteOrControl | backslash) &^ w & topBits
}

// stringEnd returns the place after the string whose opening quote is at a place, and whether it has escapes.
func stringEnd(s string, at int) (end int, escaped bool) {
	for at++; ; {
		w := word(s, at)
		flags := flagSpecial(w)
		if flags == 0 {
			at += 8
			continue
		}
		plain := firstFlagged(flags)
		at += plain
		if byte(w>>(8*plain&63)) == '"' {
			return at + 1, escaped
		}
		_, at = escape(s, at)
		escaped = true
		if at > len(s) {
			return at, true
		}
	}
}

// escape returns the code point of the one at a place, and the place after it.
func escape(s string, at int) (code, end int) {
	const high, low = 0xd800 >> 10, 0xdc00 >> 10
	first := 0 // of a surrogate pair
	for ; ; at += 6 {
		w := word(s, at)
		letter := byte(w >> 8)
		code = escapedBy(letter)
		if code > 0 && byte(w) == '\\' && first == 0 {
			return code, at + 2
		}
		code = hexadecimal(w >> 16)
		switch {
		case byte(w) != '\\' || letter != 'u' || code < 0 || (code>>10 == low) != (first > 0):
			return 0, malformed(s)
		case first > 0:
			return 0x10000 + first&0x3ff<<10 + code&0x3ff, at + 6
		case code>>10 != high:
			return code, at + 6
		}
		first = code
	}
}

// escapedBy returns the character that a backslash and another stand for, or 0.
func escapedBy(letter byte) int {
	switch letter {
	case '"', '\\', '/':
		return int(letter)
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	case 'n':
		return '\n'
	case 'r':
		return '\r'
	case 't':
		return '\t'
	}
	return 0
}

// hexadecimal reads the first four bytes of a word, or returns -1.
func hexadecimal(w uint64) (n int) {
	for range 4 {
		switch c := byte(w); {
		case isDigit(c):
			n = n<<4 | int(c-'0')
		case (c|lower)-'a' < 6:
			n = n<<4 | int((c|lower)-'a'+10)
		default:
			return -1
		}
		w >>= 8
	}
	return n
}

// digitsEnd returns the place after the digits from a place on, of which there must be one.
func digitsEnd(s string, start int) int {
	for at := start; ; {
		w := word(s, at)
		others := ((w - '0'*eachByte) | (w + (0x7f-'9')*eachByte)) & topBits
		if others == 0 {
			at += 8
			continue
		}
		at += firstFlagged(others)
		if at == start {
			return malformed(s)
		}
		return at
	}
}

// What scalarEnd returns in place of where a point is.
const noPoint, hasExponent = 0, -1

// scalarEnd returns the place after a value that is no string, array or object, and that of its point.
func scalarEnd(s string, at int) (end, point int) {
	const (
		isTrue  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
		isNull  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
		isFalse = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	)
	w := word(s, at)
	switch {
	case uint32(w) == isTrue || uint32(w) == isNull:
		return at + 4, noPoint
	case w&(1<<40-1) == isFalse:
		return at + 5, noPoint
	case byte(w) == '-':
		at++
		w >>= 8
	}
	switch {
	case byte(w) == '0':
		at++
	case isDigit(byte(w)):
		at = digitsEnd(s, at)
	default:
		return nonFiniteEnd(s, at), noPoint
	}
	c := byteAt(s, at)
	if c == '.' {
		at, point = digitsEnd(s, at+1), at
		c = byteAt(s, at)
	}
	if c|lower != 'e' {
		return at, point
	}
	if sign := byteAt(s, at+1); sign == '+' || sign == '-' {
		at++
	}
	return digitsEnd(s, at+1), hasExponent
}

func nonFiniteEnd(s string, at int) int {
	const (
		isNaN      = 'n' | 'a'<<8 | 'n'<<16
		isInf      = 'i' | 'n'<<8 | 'f'<<16
		isInfinity = isInf | 'i'<<24 | 'n'<<32 | 'i'<<40 | 't'<<48 | 'y'<<56
	)
	w := word(s, at) | lower*eachByte
	switch start := w & (1<<24 - 1); {
	case w == isInfinity:
		return at + 8
	case start == isNaN || start == isInf:
		return at + 3
	}
	return malformed(s)
}

// SkipSpaces returns the first byte that is none from a place on, and where it is. It is 0 at the end.
func SkipSpaces(s string, at int) (int, byte) { return nextByte(s, at) }

// StringEnd checks the string that starts at a place. It returns the place after it, which is past the text's end if it is malformed.
func StringEnd(s string, at int) (end int, hasEscapes bool) { return stringEnd(s, at) }

// ScalarEnd is StringEnd for a number, true, false or null. isReal is set if it has a point or an exponent.
func ScalarEnd(s string, at int) (end int, isReal bool) {
	end, point := scalarEnd(s, at)
	return end, point != noPoint
}
