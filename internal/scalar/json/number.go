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
	// leading is the first exactDigits of them.
	leading int
}

// readNumeral takes a number from after its sign. Its digits neither start nor end with 0.
func readNumeral(s string, at int) (n numeral) {
	zeros, isFraction := 0, false
	for ; at < len(s) && s[at]|lower != 'e'; at++ {
		c := s[at]
		switch {
		case c == '.':
			isFraction = true
			continue
		case c == '0' && n.count == 0:
			if isFraction {
				n.magnitude--
			}
			continue
		case !isFraction:
			n.magnitude++
		}
		if c == '0' {
			zeros++
			continue
		}
		if n.count == 0 {
			n.start = at
		}
		n.count += zeros + 1
		if n.count <= exactDigits {
			n.leading = n.leading*powerOfTen(zeros+1) + int(c-'0')
		}
		zeros = 0
	}
	n.magnitude += readExponent(s, at+1)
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

func powerOfTen(n int) int {
	power := 1
	for range n {
		power *= 10
	}
	return power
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

// appendNumber spells a number with a point or an exponent as the double nearest to it.
func appendNumber(dst []byte, token string) []byte {
	if token == "-0" {
		return append(dst, '0')
	}
	sign := 0
	if byteAt(token, 0) == '-' {
		sign = 1
	}
	if !isDigit(byteAt(token, sign)) || scalarEnd(token, 0) != len(token) {
		return append(dst, token...)
	}
	n := readNumeral(token, sign)
	digits, magnitude := n.leading, n.magnitude
	if n.count > exactDigits || n.count > 0 && max(magnitude, -magnitude) > exactMagnitude {
		digits, magnitude = shortest(token, n.start, n.count, n.magnitude)
	}
	if digits < 0 {
		return append(dst, token...)
	}
	if sign == 1 {
		dst = append(dst, '-')
	}
	if digits == 0 {
		return append(dst, "0.0"...)
	}
	return appendDouble(dst, digits, magnitude)
}

// appendDouble spells 0.digits times ten to the power of magnitude.
func appendDouble(dst []byte, digits, magnitude int) []byte {
	const leastPlain, mostPlain = -5, 21
	count := countDigits(digits)
	switch {
	case magnitude < leastPlain || magnitude > mostPlain:
		dst = append(appendDigits(dst, digits, count, 1), 'e')
		if magnitude < 1 {
			dst = append(dst, '-')
		}
		exponent := max(magnitude-1, 1-magnitude)
		return appendDigits(dst, exponent, countDigits(exponent), 0)
	case magnitude <= 0:
		return appendDigits(appendZeros(append(dst, "0."...), -magnitude), digits, count, 0)
	case magnitude < count:
		return appendDigits(dst, digits, count, magnitude)
	}
	return append(appendZeros(appendDigits(dst, digits, count, 0), magnitude-count), ".0"...)
}

func countDigits(n int) int {
	count := 1
	for ; n >= 10; n /= 10 {
		count++
	}
	return count
}

// appendDigits appends so many, with a point after some of them unless those are none or all.
func appendDigits(dst []byte, digits, count, point int) []byte {
	reversed := 0
	for range count {
		reversed = 10*reversed + digits%10
		digits /= 10
	}
	for i := range count {
		if i == point && i > 0 {
			dst = append(dst, '.')
		}
		dst = append(dst, '0'+byte(reversed%10))
		reversed /= 10
	}
	return dst
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}
