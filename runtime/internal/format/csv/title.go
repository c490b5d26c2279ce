package csv

import (
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// findTable finds where a trial's table starts, below any title, and how wide it is.
func (s *sniffer) findTable(t *trial) {
	usual, needed, widest := t.widths()
	for ; t.first < len(t.rows); t.first++ {
		row := t.rows[t.first].fields
		if filled(row) == 0 && (len(row) == 1 || s.isAboveHeader(t, t.first, usual)) {
			continue
		}
		lacksOnlyBlanks := len(row) > 1 && len(row) < usual && len(row) >= needed
		if lacksOnlyBlanks || !s.isTitle(t, t.first, usual) {
			t.width = len(row)
			break
		}
		t.hasTitle = true
	}
	if t.width == 1 && usual > 2 && !slices.ContainsFunc(t.rows[t.first+1:], func(row sampled) bool { return len(row.fields) != usual }) {
		t.width = usual // so that the odd first row is an error, and does not make one column of them all
	}
	if s.options.PadRows {
		t.width = max(t.width, widest)
	}
	for _, row := range t.rows[t.first:] {
		count := filled(row.fields)
		switch {
		case count == 0 || count <= t.width && len(row.fields) >= t.width:
		case t.width > 1 && s.comment == 0 && strings.HasPrefix(row.fields[0].text, "#"):
			t.comments++
		case count > t.width || !s.options.PadRows:
			t.misfits++
		}
	}
}

// widths returns the count of fields that most rows have, how many of those any such row fills, and the most that any row does.
func (t *trial) widths() (usual, needed, widest int) {
	rows := map[int]int{}
	for _, row := range t.rows {
		count := len(row.fields)
		if filled(row.fields) == 0 {
			continue
		}
		rows[count]++
		if rows[count] > rows[usual] || rows[count] == rows[usual] && count > usual && rows[count] > 1 {
			usual = count
		}
		widest = max(widest, filled(row.fields))
	}
	for _, row := range t.rows {
		if len(row.fields) == usual {
			needed = max(needed, filled(row.fields))
		}
	}
	return usual, needed, widest
}

// isTitle reports whether a row is text above the table. A spreadsheet gives that as many fields as the table has.
func (s *sniffer) isTitle(t *trial, index, width int) bool {
	row := t.rows[index].fields
	count := filled(row)
	isAboveBlank := index+1 < len(t.rows) && filled(t.rows[index+1].fields) == 0
	switch {
	case s.options.Skip != 0 || !s.isText(row[0]) && !t.hasTitle:
		return false
	case len(row) < width:
		isShort := count == 1 || count < width-1 && !s.options.PadRows
		return isShort || isAboveBlank || strings.HasPrefix(row[0].text, "#")
	case len(row) > width:
		return count > width && (isAboveBlank || strings.HasPrefix(row[0].text, "#")) || count <= width/2 && s.isAboveHeader(t, index, width)
	}
	names := slices.DeleteFunc(slices.Clone(row), field.isBlank) // which may be those of groups of columns
	return len(names) <= width/2 && s.isAboveHeader(t, index, width)
}

// isAboveHeader reports whether, after a few more rows that are mostly blank, there comes one of names, and then more.
func (s *sniffer) isAboveHeader(t *trial, index, width int) bool {
	const mostRows = 20
	if s.options.Skip != 0 || !s.options.Header.Or(true) {
		return false
	}
	for _, row := range t.rows[index+1 : max(min(index+mostRows, len(t.rows)-1), index+1)] {
		count := filled(row.fields)
		if count > width/2 {
			return len(row.fields) == width && count >= width-1 && !slices.ContainsFunc(row.fields[:count], func(f field) bool { return !s.isText(f) })
		}
	}
	return false
}

// isText reports whether a field is a value of no other type.
func (s *sniffer) isText(f field) bool {
	var guess textfile.Guess
	s.candidates.Add(&guess, f.text)
	return s.candidates.IsText(&guess) && !f.isBlank()
}
