package nested

// Malformed is what AppendParsed gives for text that it cannot read. No value has these bytes.
const Malformed = "\xff"

// AppendParsed reads the text of a list, a struct or a map as DuckDB's casts do, and appends a varying value of its items' texts.
// marks has the opening and the closing bracket, and then, if there are keys, what stands after one. Keys and values take turns.
//
//gqc:device
func AppendParsed(dst []byte, text, marks string) []byte {
	text = trimmed(text)
	if len(marks) < 2 || len(text) < 2 || text[0] != marks[0] || text[len(text)-1] != marks[1] {
		return append(dst, Malformed...)
	}
	inner := trimmed(text[1 : len(text)-1])
	if marks[0] == '(' && len(inner) > 1 && inner[len(inner)-1] == ',' {
		inner = inner[:len(inner)-1]
	}
	if inner == "" {
		return dst
	}
	count := 0
	for at := 0; at <= len(inner); count++ {
		at = itemEnd(inner, at, marks, count) + 1
		if at == 0 {
			return append(dst, Malformed...)
		}
	}
	if len(marks) > 2 && count%2 == 1 {
		return append(dst, Malformed...)
	}
	return appendItems(dst, inner, marks, count)
}

// appendItems goes over the text twice, since the places come before the bytes.
func appendItems(dst []byte, inner, marks string, count int) []byte {
	place := PlaceBytes * (count + 1)
	dst = appendPlace(dst, place)
	for pass := range 2 {
		at := 0
		for index := range count {
			end := itemEnd(inner, at, marks, index)
			item, size := trimmed(inner[at:end]), 0
			at = end + 1
			mark := NullBit
			if !isNull(item) {
				dst, size = appendUnquoted(dst, item, pass == 1)
				mark = 0
			}
			place += size
			if pass == 0 {
				dst = appendPlace(dst, place|mark)
			}
		}
	}
	return dst
}

func appendPlace(dst []byte, place int) []byte {
	for i := range PlaceBytes {
		dst = append(dst, byte(place>>(8*i)))
	}
	return dst
}

func trimmed(text string) string {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// itemEnd returns the offset of what ends the item with an index, or the end of the text, or -1 if a quote or a bracket is left open.
func itemEnd(text string, from int, marks string, index int) int {
	separator := byte(',')
	if len(marks) > 2 && index%2 == 0 {
		separator = marks[2]
	}
	var n nesting
	for at := from; at < len(text); at++ {
		if n.isOutside() && text[at] == separator {
			return at
		}
		if n.isOutside() && text[at] == marks[1] {
			return -1
		}
		n.take(text, at)
	}
	if !n.isOutside() {
		return -1
	}
	return len(text)
}

// appendUnquoted drops an item's quotes and escapes, but for those within its brackets. It returns how many bytes are left, which it may only count.
func appendUnquoted(dst []byte, item string, appends bool) (_ []byte, size int) {
	var n nesting
	for at := range len(item) {
		isMarkup := n.take(item, at)
		if isMarkup && n.brackets == 0 {
			continue
		}
		size++
		if appends {
			dst = append(dst, item[at])
		}
	}
	return dst, size
}

// nesting is what is open at some place in a text.
type nesting struct {
	// brackets has two bits for each, the innermost lowest. If more are opened than fit, the outer ones never close.
	brackets uint64
	quote    byte
	escaped  bool
	overflow bool
}

func (n *nesting) isOutside() bool {
	return n.brackets == 0 && n.quote == 0 && !n.escaped && !n.overflow
}

// take goes past a byte, and reports whether it was a quote or an escape.
func (n *nesting) take(text string, at int) (isMarkup bool) {
	c := text[at]
	switch {
	case n.escaped:
		n.escaped = false
	case c == '\\':
		n.escaped = n.quote != 0 || at+1 < len(text) && isQuote(text[at+1])
		return n.escaped
	case n.quote != 0:
		if c == n.quote {
			n.quote = 0
			return true
		}
	case isQuote(c):
		n.quote = c
		return true
	case bracket(c, '[', '{', '(') != 0:
		n.overflow = n.overflow || n.brackets>>62 != 0
		n.brackets = n.brackets<<2 | bracket(c, '[', '{', '(')
	case bracket(c, ']', '}', ')') == n.brackets&3:
		n.brackets >>= 2
	}
	return false
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// bracket numbers c among three from 1, or is 0.
func bracket(c, first, second, third byte) uint64 {
	switch c {
	case first:
		return 1
	case second:
		return 2
	case third:
		return 3
	}
	return 0
}
