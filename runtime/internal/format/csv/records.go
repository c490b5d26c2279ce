package csv

import (
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
)

// finder remembers where a byte comes next, since a text is mostly gone through in order.
type finder struct {
	wanted byte
	// The byte is not between searched and next, which is the text's length if it comes no more.
	searched, next int
}

func (f *finder) from(text string, at int) int {
	if at > f.next || at < f.searched {
		f.search(text, at)
	}
	return f.next
}

func (f *finder) search(text string, at int) {
	f.searched, f.next = at, len(text)
	if i := strings.IndexByte(text[at:], f.wanted); i >= 0 {
		f.next = at + i
	}
}

// lines finds the records of a text in order. Most have no quotes, and need only a search for their end.
type lines struct {
	text                          string
	dialect                       *cell.Dialect
	feed, carriage, quote, remark finder
}

func newLines(text string, d *cell.Dialect) lines {
	l := lines{text: text, dialect: d}
	l.feed, l.carriage = finder{wanted: '\n', next: -1}, finder{wanted: '\r', next: -1}
	l.quote, l.remark = finder{wanted: d.Quote, next: -1}, finder{wanted: d.Remark, next: -1}
	if d.Remark == cell.None {
		l.remark.next = len(text)
	}
	return l
}

// lineEnd also reports whether the line, from a place on, has nothing but bare fields.
func (l *lines) lineEnd(at int) (end int, isPlain bool) {
	end = min(l.feed.from(l.text, at), l.carriage.from(l.text, at))
	return end, min(l.quote.from(l.text, at), l.remark.from(l.text, at)) >= end
}

// record is one line, or several that quotes hold together.
type record struct {
	start, end int
	fields     int
	// flaw is cell.Unclosed or cell.Overrun for the first field that is so, which starts at flawAt. Else it is cell.Bare.
	flaw, flawAt int
}

func (l *lines) record(at int) record {
	end, isPlain := l.lineEnd(at)
	r := record{start: at, end: end}
	delimiter := string([]byte{l.dialect.Delimiter})
	if isPlain {
		r.fields = strings.Count(l.text[at:end], delimiter) + 1
		return r
	}
	// The fields before the first quote need only be counted.
	bare := l.text[at:min(l.quote.next, l.remark.next)]
	r.fields = strings.Count(bare, delimiter)
	for at += strings.LastIndexByte(bare, l.dialect.Delimiter) + 1; ; at = r.end + 1 {
		var how int
		_, _, r.end, how = cell.Field(l.dialect, l.text, at)
		r.fields++
		if how >= cell.Unclosed {
			r.flaw, r.flawAt = how, at
			r.end, _ = l.lineEnd(r.end)
		}
		if r.end == len(l.text) || l.text[r.end] != l.dialect.Delimiter {
			return r
		}
	}
}

// mayGoOn reports whether more text could change a record that ends at a place.
func (l *lines) mayGoOn(end int) bool {
	return end == len(l.text) || end == len(l.text)-1 && l.text[end] == '\r'
}

// field is the text of one, without its quotes and escapes.
type field struct {
	text string
	how  int
}

// appendFields is for where speed does not matter.
func appendFields(fields []field, d *cell.Dialect, text string, at int) []field {
	for {
		from, to, end, how := cell.Field(d, text, at)
		f := field{text[from:to], how}
		if how == cell.Escaped {
			f.text = string(cell.AppendUnescaped(nil, d, f.text))
		}
		fields = append(fields, f)
		if end == len(text) || text[end] != d.Delimiter {
			return fields
		}
		at = end + 1
	}
}

func (f field) isBlank() bool { return cell.Trimmed(f.text) == "" }

// filled returns the number of the last field that is not blank, from 1.
func filled(fields []field) int {
	count := len(fields)
	for count > 0 && fields[count-1].isBlank() {
		count--
	}
	return count
}
