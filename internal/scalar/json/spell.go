package json

import "github.com/gqc-dev/gqc/internal/scalar/text"

// The styles in which a value is spelled anew, as bits.
const (
	// Indented puts each member and element on a line of its own.
	Indented = 1 << iota
	// WithoutNulls drops the members that are null.
	WithoutNulls
	// KeepingNumbers leaves numbers as they are spelled.
	KeepingNumbers
)

// AppendMinified appends a value without its spaces, and with its strings and numbers as DuckDB spells them.
// It stops once the indentation alone takes more than a string may.
//
//gqc:device
func AppendMinified(dst []byte, value string, style int) []byte {
	const indentation = "    "
	depth, indented := 0, 0
	last := byte(':') // the first byte of the last token that was put
	for at := 0; at < len(value) && indented <= text.MaxSize; {
		start, c := nextByte(value, at)
		at = tokenEnd(value, start)
		if c == ',' || start >= len(value) {
			continue
		}
		if style&WithoutNulls != 0 && c == '"' {
			if end := nullMemberEnd(value, at); end >= 0 {
				at = end
				continue
			}
		}

		if closes(c) {
			depth--
		}
		startsItem := last != ':' && c != ':' && !closes(c)
		if startsItem && !opens(last) {
			dst = append(dst, ',')
		}
		if style&Indented != 0 && (startsItem || closes(c) && !opens(last)) {
			dst = append(dst, '\n')
			for range depth {
				dst = append(dst, indentation...)
				indented += len(indentation)
			}
		}
		dst = appendToken(dst, value[start:at], style)
		if opens(c) {
			depth++
		}
		last = c
	}
	return dst
}

// nullMemberEnd returns the place after a colon and a null, if those come next, and else -1.
func nullMemberEnd(s string, at int) int {
	colon, c := nextByte(s, at)
	start, _ := nextByte(s, colon+1)
	if c != ':' || byteAt(s, start) != 'n' || byteAt(s, start+1) != 'u' {
		return -1
	}
	return start + len("null")
}

func appendToken(dst []byte, token string, style int) []byte {
	switch c := byteAt(token, 0); {
	case c == ':' && style&Indented != 0:
		return append(dst, ": "...)
	case len(token) == 1 || IsMinimal(token) || c != '"' && style&KeepingNumbers != 0:
		return append(dst, token...)
	case c == '"':
		return append(appendContent(append(dst, '"'), token, true), '"')
	}
	return appendNumber(dst, token)
}

// IsMinimal reports whether a value, with no spaces around it, is a scalar that plainly needs no other spelling.
//
//gqc:device
func IsMinimal(value string) bool {
	sign := 0
	switch c := byteAt(value, 0); {
	case c == '"':
		return IsPlain(value)
	case c == '-':
		sign = 1
	case !isDigit(c):
		return c|lower-'a' < 26 && scalarEnd(value, 0) == len(value)
	}
	if !isDigit(byteAt(value, sign)) {
		return scalarEnd(value, 0) == len(value)
	}
	point := digitsEnd(value, sign)
	if point == len(value) {
		return value != "-0"
	}
	const tiny = "0.000000"
	isShort := len(value)-sign <= exactDigits+len(".")
	endsInZero := byteAt(value, len(value)-1) == '0' && len(value) > point+2
	isTiny := len(value) > sign+len(tiny) && value[sign:sign+len(tiny)] == tiny
	return byteAt(value, point) == '.' && digitsEnd(value, point+1) == len(value) && isShort && !endsInZero && !isTiny
}

// IsPlain reports whether a value is a string that has no escapes.
//
//gqc:device
func IsPlain(value string) bool {
	end, escaped := stringEnd(value, 0)
	return byteAt(value, 0) == '"' && end == len(value) && !escaped
}

// AppendUnquoted appends the text that a string stands for.
//
//gqc:device
func AppendUnquoted(dst []byte, value string) []byte { return appendContent(dst, value, false) }

// appendContent appends what stands between a string's quotes, with no escapes or with only those that are needed.
func appendContent(dst []byte, value string, escaping bool) []byte {
	for at := 1; at < len(value); {
		end := plainEnd(value, at)
		dst = append(dst, value[at:end]...)
		if byteAt(value, end) != '\\' {
			break
		}
		var code int
		code, at = escape(value, end)
		if escaping && (code < ' ' || code == '"' || code == '\\') {
			dst = appendEscape(dst, byte(code))
			continue
		}
		for bytes, size := encode(code); size > 0; bytes, size = bytes>>8, size-1 {
			dst = append(dst, byte(bytes))
		}
	}
	return dst
}

// plainEnd returns the place of the next byte that a string cannot hold as it is, or the end.
func plainEnd(s string, at int) int {
	for {
		plain := firstFlagged(flagSpecial(word(s, at)))
		at += plain
		if plain < 8 {
			return at
		}
	}
}

// encode returns the UTF-8 of a code point, first byte lowest.
func encode(code int) (bytes, size int) {
	if code < 0x80 {
		return code, 1
	}
	for size = 1; code >= 0x80>>(size&7); size++ {
		bytes = (bytes | 0x80 | code&0x3f) << 8
		code >>= 6
	}
	return bytes | code | 0xf00>>(size&7)&0xff, size
}

func appendEscape(dst []byte, c byte) []byte {
	// The letters for the controls from backspace to return, of which the vertical tab has none.
	const letters, hex = "btnufr", "0123456789ABCDEF"
	switch {
	case c >= ' ':
		return append(dst, '\\', c)
	case '\b' <= c && c <= '\r' && c != '\v':
		return append(dst, '\\', byteAt(letters, int(c-'\b')))
	}
	return append(append(dst, `\u00`...), '0'+c>>4, byteAt(hex, int(c&15)))
}

// AppendQuoted appends the string that stands for a text.
//
//gqc:device
func AppendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for at := 0; at < len(s); at++ {
		end := plainEnd(s, at)
		dst = append(dst, s[at:end]...)
		at = end
		if at < len(s) {
			dst = appendEscape(dst, s[at])
		}
	}
	return append(dst, '"')
}
