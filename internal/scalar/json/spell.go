package json

import "github.com/gqc-dev/gqc/internal/scalar/text"

// The styles in which a value is spelled anew, as bits.
const (
	// Unquoted gives a string as the text that it stands for, unless it is within an array or an object.
	Unquoted = 1 << iota
	// Indented puts each member and element on a line of its own.
	Indented
	// WithoutNulls drops the members that are null.
	WithoutNulls
	// KeepingNumbers leaves numbers as they are spelled.
	KeepingNumbers
)

// put and putPart are calls on the device, where each append would add to the time that a kernel takes to compile.
//
//gqc:device out.put_apart
func put(dst []byte, c byte) []byte { return append(dst, c) }

//gqc:device out.put_apart
func putPart(dst []byte, s string, from, to int) []byte { return append(dst, s[from:to]...) }

// AsItStands returns the part of a text that AppendMinified would append, if it is plain that there is one.
//
//gqc:device
func AsItStands(s string, at, style int) (from, to int, ok bool) {
	if at < 0 || at >= len(s) {
		return 0, 0, true
	}
	if byteAt(s, at) != '"' {
		end, point := scalarEnd(s, at)
		return at, end, end <= len(s) && isMinimal(s, at, point, end)
	}
	end, escaped := stringEnd(s, at)
	if style&Unquoted != 0 {
		return at + 1, end - 1, !escaped
	}
	return at, end, !escaped
}

// AppendMinified appends the value at a place without its spaces, and with its strings and numbers as DuckDB spells them.
// It stops once the indentation alone takes more than a string may.
//
//gqc:device
func AppendMinified(dst []byte, s string, at, style int) []byte {
	const indentation = 4
	depth, indented := 0, 0
	last := byte(':') // the first byte of the last token that was put
	for at >= 0 && at < len(s) && indented <= text.MaxSize {
		start, c := nextByte(s, at)
		at = start + 1
		if c == ',' || start >= len(s) {
			continue
		}
		if style&WithoutNulls != 0 && c == '"' && last != ':' {
			if end := nullMemberEnd(s, start); end >= 0 {
				at = end
				continue
			}
		}

		if closes(c) {
			depth--
		}
		startsItem := last != ':' && c != ':' && !closes(c)
		if startsItem && !opens(last) {
			dst = put(dst, ',')
		}
		if style&Indented != 0 && (startsItem || closes(c) && !opens(last)) {
			dst = startLine(dst, indentation*depth)
			indented += indentation * depth
		}
		switch {
		case c == '"':
			dst, at = appendString(dst, s, start, depth > 0 || style&Unquoted == 0)
		case opens(c) || closes(c) || c == ':':
			dst = put(dst, c)
		default:
			dst, at = appendScalar(dst, s, start, style&KeepingNumbers != 0)
		}
		if c == ':' && style&Indented != 0 {
			dst = put(dst, ' ')
		}
		if opens(c) {
			depth++
		}
		if depth <= 0 {
			break
		}
		last = c
	}
	return dst
}

func startLine(dst []byte, spaces int) []byte {
	dst = put(dst, '\n')
	for range spaces {
		dst = put(dst, ' ')
	}
	return dst
}

// nullMemberEnd returns the place after a key, a colon and a null, if those stand at a place, and else -1.
func nullMemberEnd(s string, at int) int {
	end := End(s, at)
	_, separator := nextByte(s, end)
	value := Next(s, end)
	if separator != ':' || value < 0 || uint16(word(s, value)) != 'n'|'u'<<8 {
		return -1
	}
	return value + len("null")
}

// appendString appends the one at a place with only the escapes that it needs, or else its bare text. It returns the place after it.
func appendString(dst []byte, s string, at int, quoted bool) (_ []byte, end int) {
	if quoted {
		dst = put(dst, '"')
	}
	for at++; at < len(s); {
		end = plainEnd(s, at)
		dst = putPart(dst, s, at, end)
		if byteAt(s, end) != '\\' {
			at = end + 1
			break
		}
		var code int
		code, at = escape(s, end)
		bytes, size := encode(code)
		if quoted && (code < ' ' || code == '"' || code == '\\') {
			bytes, size = escapeOf(code)
		}
		dst = putBytes(dst, bytes, size)
	}
	if quoted {
		dst = put(dst, '"')
	}
	return dst, at
}

// plainEnd returns the place of the next byte that a string cannot hold as it is, or the end.
func plainEnd(s string, at int) int {
	for ; ; at += 8 {
		if flags := flagSpecial(word(s, at)); flags != 0 {
			return at + firstFlagged(flags)
		}
	}
}

// putBytes appends so many, lowest first.
func putBytes(dst []byte, bytes, size int) []byte {
	for ; size > 0; bytes, size = bytes>>8, size-1 {
		dst = put(dst, byte(bytes))
	}
	return dst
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

// escapeOf is like encode, for a quote, a backslash or a control character.
func escapeOf(c int) (bytes, size int) {
	// The letters for the controls from backspace to return, of which the vertical tab has none.
	const letters = 'b' | 't'<<8 | 'n'<<16 | 'f'<<32 | 'r'<<40
	switch {
	case c >= ' ':
		return '\\' | c<<8, 2
	case '\b' <= c && c <= '\r' && c != '\v':
		return '\\' | letters>>(8*(c&7))&0xff<<8, 2
	}
	low := '0' + c&15
	if low > '9' {
		low += 'A' - '9' - 1
	}
	return '\\' | 'u'<<8 | '0'<<16 | '0'<<24 | ('0'+c>>4)<<32 | low<<40, 6
}

// AppendQuoted appends the string that stands for a text.
//
//gqc:device
func AppendQuoted(dst []byte, s string) []byte {
	dst = put(dst, '"')
	for at := 0; at < len(s); at++ {
		end := plainEnd(s, at)
		dst = putPart(dst, s, at, end)
		at = end
		if at < len(s) {
			bytes, size := escapeOf(int(byteAt(s, at)))
			dst = putBytes(dst, bytes, size)
		}
	}
	return put(dst, '"')
}

// Unquote returns the text that a string stands for.
func Unquote(value string) string { return string(AppendMinified(nil, value, 0, Unquoted)) }
