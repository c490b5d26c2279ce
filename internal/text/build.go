package text

import (
	"unicode"
	"unicode/utf8"
)

// MaxSize is the most bytes in a string that an op builds. docs/sql-text.md states it.
const MaxSize = 16 << 20

// TooLong is built in place of a longer string, so that the ops stay total. It is not UTF-8.
const TooLong = "\xfftoo long\xff"

// AppendConcat appends two strings.
func AppendConcat(dst []byte, a, b string) []byte {
	if len(a)+len(b) > MaxSize {
		return append(dst, TooLong...)
	}
	return append(append(dst, a...), b...)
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
	for i := 0; i < len(s); {
		c, width := s[i], 1
		if c-firstLetter < 26 {
			c ^= 'a' ^ 'A'
		}
		var r rune
		if c >= utf8.RuneSelf {
			r, width = utf8.DecodeRuneInString(s[i:])
		}
		if i += width; width == 1 {
			dst = append(dst, c)
		} else {
			dst = utf8.AppendRune(dst, recase(r))
		}
	}
	return dst
}
