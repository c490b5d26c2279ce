package csv

import (
	"errors"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

var errFirstTooLong = errors.New("the first record does not end within the file's first MiB; perhaps a quote is never closed")

// checker tells a file's rows from its other lines, and finds what is wrong with them.
type checker struct {
	dialect *cell.Dialect
	width   int
	options *format.TextOptions
	// hasComments is set if a line that starts with # is one, unless it has the width of a row.
	hasComments bool
	// emptyRows says whether a record with no values is a row.
	emptyRows format.Choice
	// rules is set once rows with a bad value are to be skipped. It has one for each column.
	rules []cell.Rule
}

// check gives row the place of each in a text, and calls gap for each other line that a reader would not skip.
// It returns the place after the last whole record.
func (c *checker) check(text string, isLast bool, row func(at int), gap func()) (at int, err error) {
	l := newLines(text, c.dialect)
	for at < len(text) {
		first := text[at]
		isComment := first == c.dialect.Remark
		r := l.record(at)
		if isComment || first == '#' && c.hasComments && (r.fields != c.width || r.flaw != cell.Bare) {
			isComment = true
			r.end, _ = l.lineEnd(at)
		}
		if l.mayGoOn(r.end) && !isLast {
			return at, nil
		}
		isRow := r.fields == c.width && r.flaw == cell.Bare && first > ' ' && first != c.dialect.Delimiter && c.rules == nil
		if !isRow && !isComment {
			isRow, err = c.isRow(text, r)
		}
		switch {
		case err != nil:
			return at, err
		case isRow && !isComment:
			row(at)
		case r.end > at || c.width == 1:
			gap()
		}
		at = cell.NextLine(text, r.end)
	}
	return at, nil
}

// isRow is for a record that is not plainly one.
func (c *checker) isRow(text string, r record) (bool, error) {
	if isEmpty(text[r.start:r.end], c.dialect.Delimiter) {
		switch {
		case r.fields != c.width:
			return false, nil
		case c.emptyRows == format.Sniffed:
			return false, textfile.Faultf(r.start, "it is ambiguous whether a line with no values is blank, or a row of NULLs: give empty_rows = false to skip it, or true")
		}
		return c.emptyRows == format.Yes, nil
	}
	err := flawOf(r)
	if err == nil && (r.fields != c.width || c.rules != nil) {
		var room [32]field
		fields := appendFields(room[:0], c.dialect, text, r.start)
		if !c.hasGoodValues(fields) {
			return false, nil
		}
		err = c.checkWidth(fields, r.start)
	}
	if err != nil && c.options.SkipBadRows && r.flaw != cell.Unclosed {
		return false, nil
	}
	return err == nil, err
}

func isEmpty(line string, delimiter byte) bool {
	for i := range len(line) {
		if c := line[i]; c != delimiter && c != ' ' && c != '\t' && c != endOfDOSFile {
			return false
		}
	}
	return true
}

const endOfDOSFile = 0x1a

func flawOf(r record) error {
	switch r.flaw {
	case cell.Unclosed:
		return textfile.Faultf(r.flawAt, "a quote is never closed, so the file may be cut short; if quotes mean nothing in it, give quote = ''")
	case cell.Overrun:
		return textfile.Faultf(r.flawAt, `a field goes on after its closing quote; if quotes mean nothing in the file, give quote = '', or if a backslash escapes them, escape = '\'`)
	}
	return nil
}

func (c *checker) checkWidth(fields []field, at int) error {
	switch {
	case filled(fields) > c.width:
		return textfile.Faultf(at, "the row has %d fields, and the table %d columns; quote a value that has the delimiter %q, or give ignore_errors = true to skip such rows",
			len(fields), c.width, c.dialect.Delimiter)
	case len(fields) < c.width && !c.options.PadRows:
		return textfile.Faultf(at, "the row has %d of the table's %d columns; give null_padding = true to make the others NULL, or ignore_errors = true to skip such rows",
			len(fields), c.width)
	}
	return nil
}

func (c *checker) hasGoodValues(fields []field) bool {
	for i, f := range fields[:min(len(fields), len(c.rules))] {
		if c.rules[i].Kind == cell.Text || cell.IsNull(c.dialect, f.text, f.how) {
			continue
		}
		if _, _, isBad := cell.Parse(&c.rules[i], f.text); isBad {
			return false
		}
	}
	return true
}
