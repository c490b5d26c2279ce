package strings

import (
	"unicode"
	"unicode/utf8"
)

//gqc:op upper
func upper(s string) string

//gqc:op lower
func lower(s string) string

//gqc:op repeat
func repeat(s string, count int) string

//gqc:op replace
func replace(s, old, with string) string

// ToUpper goes a rune at a time only where SQL's upper would differ.
func ToUpper(s string) string {
	if utf8.ValidString(s) && !Contains(s, "ß") {
		return upper(s)
	}
	return Map(unicode.ToUpper, s)
}

func ToLower(s string) string {
	if utf8.ValidString(s) {
		return lower(s)
	}
	return Map(unicode.ToLower, s)
}

func Map(f func(rune) rune, s string) (mapped string) {
	for _, r := range s {
		r = f(r)
		if r >= 0 {
			mapped += string(r)
		}
	}
	return mapped
}

func Repeat(s string, count int) string {
	if count < 0 {
		panic("strings: negative Repeat count")
	}
	return repeat(s, count)
}

func ReplaceAll(s, old, with string) (replaced string) {
	if old != "" {
		return replace(s, old, with)
	}
	for s != "" {
		_, width := utf8.DecodeRuneInString(s)
		replaced, s = replaced+with+s[:width], s[width:]
	}
	return replaced + with
}

func Join(parts []string, separator string) (joined string) {
	for i, part := range parts {
		if i > 0 {
			joined += separator
		}
		joined += part
	}
	return joined
}

type Builder struct{ text string }

func (b *Builder) String() string { return b.text }
func (b *Builder) Len() int       { return len(b.text) }
func (b *Builder) Reset()         { b.text = "" }
func (b *Builder) Grow(int)       {}

func (b *Builder) WriteString(s string) (int, error) {
	b.text += s
	return len(s), nil
}

func (b *Builder) WriteRune(r rune) (int, error) { return b.WriteString(string(r)) }

func (b *Builder) WriteByte(c byte) error {
	text := string(rune(c))
	if c >= utf8.RuneSelf {
		text = between(highBytes, int(c-0x80), int(c-0x80)+1)
	}
	b.text += text
	return nil
}

const highBytes = "\x80\x81\x82\x83\x84\x85\x86\x87\x88\x89\x8a\x8b\x8c\x8d\x8e\x8f\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\x9a\x9b\x9c\x9d\x9e\x9f" +
	"\xa0\xa1\xa2\xa3\xa4\xa5\xa6\xa7\xa8\xa9\xaa\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb5\xb6\xb7\xb8\xb9\xba\xbb\xbc\xbd\xbe\xbf" +
	"\xc0\xc1\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9\xca\xcb\xcc\xcd\xce\xcf\xd0\xd1\xd2\xd3\xd4\xd5\xd6\xd7\xd8\xd9\xda\xdb\xdc\xdd\xde\xdf" +
	"\xe0\xe1\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xea\xeb\xec\xed\xee\xef\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\xfa\xfb\xfc\xfd\xfe\xff"
