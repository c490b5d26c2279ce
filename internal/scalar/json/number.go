package json

import (
	"bytes"
	"strconv"
)

// exactDigits is how many significant digits survive the way to a double and back, unless it is nearly too small or too large.
const exactDigits, exactMagnitude = 15, 300

// numeral is 0.digits times ten to the power of magnitude. Its digits start at a place in its text, and a point may be among them.
type numeral struct {
	start, count, magnitude int
	// leading is the number that they spell, if they are at most exactDigits.
	leading int
}

// readNumeral takes a number without its sign. Its digits neither start nor end with 0.
func readNumeral(s string, at, end int) (n numeral) {
	digits, all, isFraction := 0, 0, false
	for ; at < end; at++ {
		switch c := byteAt(s, at); {
		case c|lower == 'e':
			n.magnitude += readExponent(s, at+1)
			return n
		case c == '.':
			isFraction = true
		case c == '0' && digits == 0:
			if isFraction {
				n.magnitude--
			}
		default:
			if digits == 0 {
				n.start = at
			}
			if !isFraction {
				n.magnitude++
			}
			digits++
			all = 10*all + int(c-'0')
			if c != '0' {
				n.count, n.leading = digits, all
			}
		}
	}
	return n
}

func readExponent(s string, at int) int {
	sign := byteAt(s, at)
	if sign == '-' || sign == '+' {
		at++
	}
	size, _ := readIndex(s, at)
	if sign == '-' {
		return -size
	}
	return size
}

// shortest returns the fewest digits that give the double nearest to a numeral, and their magnitude. They are -1 if that is infinite.
//
//gqc:device json_shortest
func shortest(s string, start, count, magnitude int) (digits, newMagnitude int) {
	var room [40]byte
	spelled := append(room[:0], "0."...)
	for at := start; count > 0; at++ {
		if s[at] != '.' {
			spelled = append(spelled, s[at])
			count--
		}
	}
	f, err := strconv.ParseFloat(string(strconv.AppendInt(append(spelled, 'e'), int64(magnitude), 10)), 64)
	if err != nil {
		return -1, 0
	}
	if f == 0 {
		return 0, 0
	}
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(room[:0], f, 'e', -1, 64), []byte("e"))
	for _, c := range mantissa {
		if c != '.' {
			digits = 10*digits + int(c-'0')
		}
	}
	return digits, readExponent(string(exponent), 0) + 1
}

// isMinimal reports whether a scalar plainly needs no other spelling. It takes what scalarEnd returns.
func isMinimal(s string, start, point, end int) bool {
	const sixZeros = '0' * eachByte >> 16
	if point == noPoint {
		return end != start+2 || byteAt(s, start) != '-' || byteAt(s, start+1) != '0'
	}
	if point == hasExponent || end-start > exactDigits+len(".") {
		return false
	}
	mayBeTiny := word(s, point+1)&(1<<48-1) == sixZeros
	return !mayBeTiny && (end == point+2 || byteAt(s, end-1) != '0')
}

// appendScalar appends the one at a place, and returns the place after it. A number with a point or an exponent
// is spelled as the nearest double, unless that is infinite or numbers are kept.
func appendScalar(dst []byte, s string, start int, keepsNumbers bool) (_ []byte, end int) {
	end, point := scalarEnd(s, start)
	if end > len(s) {
		return dst, end
	}
	if keepsNumbers || isMinimal(s, start, point, end) {
		return putPart(dst, s, start, end), end
	}
	if point == noPoint { // so it is -0
		return put(dst, '0'), end
	}
	unsigned := start
	if byteAt(s, start) == '-' {
		unsigned++
	}
	n := readNumeral(s, unsigned, end)
	digits, magnitude := n.leading, n.magnitude
	if n.count > exactDigits || n.count > 0 && max(magnitude, -magnitude) > exactMagnitude {
		digits, magnitude = shortest(s, n.start, n.count, n.magnitude)
	}
	if digits < 0 {
		return putPart(dst, s, start, end), end
	}
	return appendDouble(putPart(dst, s, start, unsigned), digits, magnitude), end
}

// appendDouble spells 0.digits times ten to the power of magnitude.
func appendDouble(dst []byte, digits, magnitude int) []byte {
	const leastPlain, mostPlain = -5, 21
	if digits == 0 {
		magnitude = 0
	}
	exponent, lastPlace := 0, -1
	if magnitude < leastPlain || magnitude > mostPlain {
		exponent, magnitude, lastPlace = magnitude-1, 1, 0
	}
	var left uint64 // the digits that are still to be put, first lowest
	for rest := uint64(digits); rest > 0; rest /= 10 {
		left = 10*left + rest%10
	}
	for place := max(magnitude-1, 0); place >= lastPlace || left > 0; place-- {
		if place == -1 {
			dst = put(dst, '.')
		}
		digit := byte('0')
		if place < magnitude {
			digit += byte(left % 10)
			left /= 10
		}
		dst = put(dst, digit)
	}
	if exponent == 0 {
		return dst
	}
	spelled, size := 0, 0
	for rest := uint64(max(exponent, -exponent)); rest > 0; rest /= 10 {
		spelled, size = spelled<<8|int('0'+rest%10), size+1
	}
	if exponent < 0 {
		spelled, size = spelled<<8|'-', size+1
	}
	return putBytes(dst, spelled<<8|'e', size+1)
}
