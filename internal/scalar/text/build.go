package text

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most bytes in a string that an op builds. docs/sql-text.md states them.
const (
	MaxSize = 16 << 20
	// MaxJoinedSize is for the ops that only put their inputs one after another.
	MaxJoinedSize = 256 << 20
)

// TooLong is built in place of a longer string, so that the ops stay total. It is not UTF-8.
const TooLong = "\xfftoo long\xff"

// Exceeds reports whether what was appended from start on is too long.
func Exceeds(dst []byte, start int) bool { return len(dst)-start > MaxSize }

// Limited puts TooLong in place of what was appended from start on, if that is too long.
func Limited(dst []byte, start int) []byte {
	if Exceeds(dst, start) {
		return append(dst[:start], TooLong...)
	}
	return dst
}

// AppendConcat appends two strings.
func AppendConcat(dst []byte, a, b string) []byte {
	if len(a)+len(b) > MaxJoinedSize {
		return append(dst, TooLong...)
	}
	return append(append(dst, a...), b...)
}

// AppendRepeated appends s count times.
func AppendRepeated(dst []byte, s string, count int64) []byte {
	if s != "" && count > int64(MaxSize/len(s)) {
		return append(dst, TooLong...)
	}
	dst = slices.Grow(dst, len(s)*int(max(count, 0)))
	for ; s != "" && count > 0; count-- {
		dst = append(dst, s...)
	}
	return dst
}

// AppendReplaced appends s with each occurrence of old replaced, unless old is empty.
func AppendReplaced(dst []byte, s, old, replacement string) []byte {
	start := len(dst)
	for old != "" && !Exceeds(dst, start) {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		dst, s = append(append(dst, before...), replacement...), after
	}
	return Limited(append(dst, s...), start)
}

// AppendCharacter appends the UTF-8 of a code point, or of U+FFFD if it is none.
func AppendCharacter(dst []byte, code int64) []byte {
	return utf8.AppendRune(dst, rune(max(-1, min(code, unicode.MaxRune+1))))
}

// Upper is Unicode's simple mapping to upper case, and like DuckDB also maps the sharp s.
func Upper(r rune) rune {
	if r == 'ß' {
		return 'ẞ'
	}
	return unicode.ToUpper(r)
}

// AppendUpper appends s in upper case.
func AppendUpper(dst []byte, s string) []byte { return appendRecased(dst, s, 'a', Upper) }

// AppendLower appends s in lower case.
func AppendLower(dst []byte, s string) []byte { return appendRecased(dst, s, 'A', unicode.ToLower) }

// appendRecased changes the ASCII letters from firstLetter on itself. It keeps bytes that are not UTF-8.
func appendRecased(dst []byte, s string, firstLetter byte, recase func(rune) rune) []byte {
	const eachByte, topBits = 0x0101010101010101, 0x8080808080808080
	toFirst := uint64(0x80-firstLetter) * eachByte
	for i := 0; i < len(s); {
		// ASCII goes eight bytes at a time: a byte's top bit takes the carry of comparing it.
		for ; i+8 <= len(s); i += 8 {
			word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
			if word&topBits != 0 {
				break
			}
			letters := (word + toFirst) &^ (word + toFirst - 26*eachByte) & topBits
			dst = binary.LittleEndian.AppendUint64(dst, word^letters>>2)
		}
		if i == len(s) {
			break
		}
		c, width := s[i], 1
		if c-firstLetter < 26 {
			c ^= 'a' ^ 'A'
		}
		var r rune
		if c >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(s[i:])
		}
		i += width
		if width == 1 {
			dst = append(dst, c)
		} else {
			dst = utf8.AppendRune(dst, recase(r))
		}
	}
	return dst
}
