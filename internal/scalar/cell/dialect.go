// Package cell finds the values in the records of CSV and JSON files, and reads them. The device library is
// generated from it, so a file has the same rows on the host and on a GPU.
package cell

// None stands for a mark that a dialect lacks. It is no byte of UTF-8.
const None = 0xff

// Dialect is how a CSV file is spelled. A line ends with LF, CR or both.
type Dialect struct {
	Delimiter, Quote byte
	// Escape makes the next byte within quotes plain. A doubled quote is always one.
	Escape byte
	// Remark starts a comment after a record's last value.
	Remark byte
	// Trims is set if the spaces around a value only pad it.
	Trims bool
	// Nulls has each text that stands for NULL, followed by None.
	Nulls string
	// QuotesNulls is set if those do so in quotes too.
	QuotesNulls bool
}

// How a field is written.
const (
	Bare = iota
	Quoted
	// Escaped is Quoted, with text that needs AppendUnescaped.
	Escaped
	// Unclosed has no closing quote.
	Unclosed
	// Overrun has more than spaces after its closing quote.
	Overrun
)

func endsLine(c byte) bool { return c == '\n' || c == '\r' }

// Field reads the one that starts at a place. Its text is s[from:to], and end is where its delimiter or its line's end is.
func Field(d *Dialect, s string, at int) (from, to, end, how int) {
	from = at
	for from < len(s) && s[from] == ' ' && d.Delimiter != ' ' {
		from++
	}
	if from < len(s) && s[from] == d.Quote {
		return quotedField(d, s, from+1)
	}
	to = from
	for to < len(s) && s[to] != d.Delimiter && s[to] != d.Remark && !endsLine(s[to]) {
		to++
	}
	end = pastRemark(d, s, to)
	if !d.Trims {
		return at, to, end, Bare
	}
	for to > from && s[to-1] == ' ' {
		to--
	}
	return from, to, end, Bare
}

func quotedField(d *Dialect, s string, start int) (from, to, end, how int) {
	how = Quoted
	for to = start; ; to++ {
		if to >= len(s) {
			return start, len(s), len(s), Unclosed
		}
		if s[to] != d.Quote && s[to] != d.Escape {
			continue
		}
		if s[to] == d.Quote && (to+1 == len(s) || s[to+1] != d.Quote) {
			break
		}
		how = Escaped
		to++
	}
	end = to + 1
	for end < len(s) && s[end] == ' ' && d.Delimiter != ' ' {
		end++
	}
	end = pastRemark(d, s, end)
	if end < len(s) && s[end] != d.Delimiter && !endsLine(s[end]) {
		how = Overrun
	}
	return start, to, end, how
}

func pastRemark(d *Dialect, s string, at int) int {
	if at >= len(s) || s[at] != d.Remark {
		return at
	}
	for at < len(s) && !endsLine(s[at]) {
		at++
	}
	return at
}

// NextLine returns the place after the line's end that is at a place.
func NextLine(s string, at int) int {
	if at+1 < len(s) && s[at] == '\r' && s[at+1] == '\n' {
		return at + 2
	}
	return min(at+1, len(s))
}

// SkipRecord returns the place after the record, or the rest of one, that starts at a place.
//
//gqc:device
func SkipRecord(d *Dialect, s string, at int) int {
	for {
		_, _, end, _ := Field(d, s, at)
		if end >= len(s) || s[end] != d.Delimiter {
			return NextLine(s, end)
		}
		at = end + 1
	}
}

// SkipEmptyLines returns the first place, from one on, that ends no line.
//
//gqc:device
func SkipEmptyLines(s string, at int) int {
	for at < len(s) && endsLine(s[at]) {
		at++
	}
	return at
}

// IsNull takes a field's text, and how it is written.
func IsNull(d *Dialect, text string, how int) bool {
	if how != Bare && !d.QuotesNulls {
		return false
	}
	start := 0
	for i := range len(d.Nulls) {
		if d.Nulls[i] != None {
			continue
		}
		if i-start == len(text) && d.Nulls[start:i] == text {
			return true
		}
		start = i + 1
	}
	return false
}

// FieldAfter goes so many fields on, at least one, from the delimiter at a place. For a record's first, that is the place before it.
// It returns the last one's text and end. One that the record lacks is NULL.
//
//gqc:device
func FieldAfter(d *Dialect, s string, at, count int, isFirst bool) (text string, end int, isNull, isEscaped bool) {
	from, to, how := 0, 0, Bare
	for end = at; count > 0; count-- {
		if !isFirst && (end >= len(s) || s[end] != d.Delimiter) {
			return "", end, true, false
		}
		from, to, end, how = Field(d, s, end+1)
		isFirst = false
	}
	if IsNull(d, s[from:to], how) {
		return "", end, true, false
	}
	return s[from:to], end, false, how == Escaped
}

// AppendUnescaped appends what the text of an Escaped field stands for. An escape before any other byte than
// a quote or an escape stands for itself.
//
//gqc:device
func AppendUnescaped(dst []byte, d *Dialect, text string) []byte {
	for i := 0; i < len(text); i++ {
		isMark := text[i] == d.Quote || text[i] == d.Escape
		if isMark && i+1 < len(text) && (text[i+1] == d.Quote || text[i+1] == d.Escape) {
			i++
		}
		dst = append(dst, text[i])
	}
	return dst
}
