package csv

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// trialRecords is how many records a dialect is tried on.
const trialRecords = 2048

// sniffer finds a file's dialect from its head.
type sniffer struct {
	options    *format.TextOptions
	candidates *textfile.Candidates
	head       string
	isWhole    bool
	// start is after the lines that are certain to be no part of the table.
	start int
	// given has what the options say. A mark that they leave to sniffing is 0.
	given   cell.Dialect
	comment byte
}

// markOf reads an option that is one character.
func markOf(option, text string) (byte, error) {
	switch {
	case text == "":
		return 0, nil
	case text == "none":
		return cell.None, nil
	case text == `\t`:
		return '\t', nil
	case len(text) > 1 || text == "\n" || text == "\r" || text[0] == 0 || text[0] >= 0x80:
		return 0, fmt.Errorf("the %s must be one character of ASCII, other than a line's end, and %q is not", option, text)
	}
	return text[0], nil
}

// excelHint is a first line that names the delimiter.
var excelHint = regexp.MustCompile(`^"?(?i:sep)=([[:punct:]\t])"?(\r\n?|\n)`)

func newSniffer(content *textfile.Content, options *format.TextOptions, candidates *textfile.Candidates) (*sniffer, error) {
	s := &sniffer{options: options, candidates: candidates, head: content.Head, isWhole: content.IsWhole, start: int(content.Start)}
	var errs [4]error
	s.given.Delimiter, errs[0] = markOf("delimiter", options.Delimiter)
	s.given.Quote, errs[1] = markOf("quote", options.Quote)
	s.given.Escape, errs[2] = markOf("escape", options.Escape)
	s.comment, errs[3] = markOf("comment", options.Comment)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if s.given.Escape == s.given.Quote && s.given.Escape != 0 || s.given.Escape == '"' && s.given.Quote == 0 {
		s.given.Escape = cell.None
	}
	marks := slices.DeleteFunc([]byte{s.given.Delimiter, s.given.Quote, s.given.Escape, s.comment}, func(c byte) bool { return c == 0 || c == cell.None })
	slices.Sort(marks)
	if len(slices.Compact(slices.Clone(marks))) < len(marks) {
		return nil, fmt.Errorf("the delimiter, the quote, the escape and the comment must differ, and they are %q", marks)
	}
	s.given.Remark = cmp.Or(s.comment, cell.None)
	s.given.QuotesNulls = options.QuotedNulls.Or(true)
	const none = "\xff"
	s.given.Nulls = strings.Join(options.Nulls, none) + none

	if hint := excelHint.FindStringSubmatch(s.head[s.start:]); hint != nil && options.Skip == 0 {
		s.given.Delimiter = cmp.Or(s.given.Delimiter, hint[1][0])
		s.start += len(hint[0])
	}
	for range max(options.Skip, 0) {
		end := strings.IndexAny(s.head[s.start:], "\r\n")
		if end < 0 && !s.isWhole {
			return nil, fmt.Errorf("the %d lines to skip take more than the file's first MiB", options.Skip)
		}
		if end < 0 {
			s.start = len(s.head)
			break
		}
		s.start = cell.NextLine(s.head, s.start+end)
	}
	return s, nil
}

// trial is how a file's head looks in one dialect.
type trial struct {
	dialect cell.Dialect
	// rows are the first records, from the first that is no blank line. They end at the place end.
	rows []sampled
	end  int
	// flaws counts the records with a stray quote, and quoted the fields that have quotes.
	flaws, quoted int

	// first is the row that the table starts with, and width is the count of its columns.
	first, width int
	hasTitle     bool
	// misfits counts the rows from first on that have another width, and comments those of them that start with a #.
	misfits, comments int
}

// sampled is a record of the head.
type sampled struct {
	start  int
	fields []field
}

func (s *sniffer) try(d cell.Dialect) *trial {
	t := &trial{dialect: d}
	l := newLines(s.head, &d)
	var all []field
	at := s.start
	for at < len(s.head) && len(t.rows) < trialRecords {
		r := l.record(at)
		if s.head[at] == d.Remark {
			r.end, _ = l.lineEnd(at)
		}
		if l.mayGoOn(r.end) && !s.isWhole && len(t.rows) > 0 {
			break
		}
		isLeadingBlank := len(t.rows) == 0 && r.fields == 1 && cell.Trimmed(s.head[at:r.end]) == ""
		if s.head[at] != d.Remark && !isLeadingBlank {
			before := len(all)
			all = appendFields(all, &d, s.head, at)
			t.rows = append(t.rows, sampled{at, all[before:len(all):len(all)]})
			t.flaws += min(r.flaw, 1)
		}
		at = cell.NextLine(s.head, r.end)
	}
	t.end = at
	for _, f := range all {
		t.quoted += min(f.how, 1)
	}
	s.findTable(t)
	return t
}

// withQuotes tries the ways to quote with one delimiter. Where all have flaws it keeps the usual one, whose error then names the line.
func (s *sniffer) withQuotes(delimiter byte) *trial {
	d := s.given
	d.Delimiter, d.Quote, d.Escape = delimiter, cmp.Or(d.Quote, '"'), cmp.Or(d.Escape, cell.None)
	best := s.try(d)
	consider := func(quote, escape byte, isBetter func(*trial) bool) {
		d.Quote, d.Escape = quote, escape
		if other := s.try(d); other.flaws == 0 && isBetter(other) {
			best = other
		}
	}
	if s.given.Quote == 0 && best.quoted == 0 && strings.Contains(s.head, "'") {
		consider('\'', d.Escape, func(t *trial) bool { return t.quoted > 0 && t.misfits <= best.misfits && len(t.rows) == len(best.rows) })
	}
	if s.given.Escape == 0 && best.flaws+best.misfits > 0 && strings.Contains(s.head, `\`+string(best.dialect.Quote)) {
		consider(best.dialect.Quote, '\\', func(t *trial) bool { return t.misfits < best.misfits+best.flaws })
	}
	if s.given.Quote == 0 && best.flaws > 0 && delimiter == '\t' { // whose writers often know nothing of quotes
		consider(cell.None, cell.None, func(t *trial) bool { return t.misfits == 0 })
	}
	return best
}

// sniff returns the trial of the file's dialect.
func (s *sniffer) sniff() *trial {
	if s.given.Delimiter != 0 {
		return s.withQuotes(s.given.Delimiter).withPadding()
	}
	var best *trial
	for _, delimiter := range []byte(",|;\t") {
		if strings.IndexByte(s.head, delimiter) < 0 || delimiter == s.given.Quote || delimiter == s.comment {
			continue
		}
		t := s.withQuotes(delimiter)
		if t.isTable() && (best == nil || t.isBetterThan(best)) {
			best = t
		}
	}
	if best != nil {
		return best.withPadding()
	}
	single := s.withQuotes(',')
	if single.width > 1 || single.misfits > 0 { // its commas are within its values
		return s.withQuotes(cell.None)
	}
	return single
}

var decimalComma = regexp.MustCompile(`^-?[\d.]+,\d+$`)

// isTable reports whether a trial shows several columns.
func (t *trial) isTable() bool {
	if t.width < 2 || !t.hasTitle {
		return t.width >= 2
	}
	first := t.rows[t.first].fields
	isNumber := t.dialect.Delimiter == ',' && t.width == 2 && decimalComma.MatchString(first[0].text+","+first[1].text)
	const mostMisfits = 0.2
	return !isNumber && float64(t.misfits) <= mostMisfits*float64(len(t.rows))
}

// isBetterThan takes a trial of a more usual delimiter.
func (t *trial) isBetterThan(other *trial) bool {
	order := cmp.Or(cmp.Compare(t.flaws+t.misfits, other.flaws+other.misfits), cmp.Compare(t.start(), other.start()))
	if order != 0 {
		return order < 0
	}
	hasOtherCommas := slices.ContainsFunc(t.rows[t.first].fields, func(f field) bool {
		return f.how == cell.Bare && strings.Contains(f.text, ",") && !decimalComma.MatchString(f.text)
	})
	return t.width > other.width || other.dialect.Delimiter == ',' && t.dialect.Delimiter != '|' && !hasOtherCommas
}

// start returns where the table does. It must have a row.
func (t *trial) start() int { return t.rows[t.first].start }

// withPadding has spaces trimmed if one follows every delimiter, or precedes every one.
func (t *trial) withPadding() *trial {
	leads, trails, isSeen := true, true, false
	rows := t.rows[t.first:]
	for _, row := range rows[min(len(rows)/2, 1):] { // a header may be spelled in its own way
		for i, f := range row.fields {
			if f.how != cell.Bare || f.text == "" || len(row.fields) < 2 {
				continue
			}
			isLed, isTrailed := f.text[0] == ' ', f.text[len(f.text)-1] == ' '
			leads = leads && (i == 0 || isLed)
			trails = trails && (i == len(row.fields)-1 || isTrailed)
			isSeen = isSeen || i > 0 && isLed || isTrailed
		}
	}
	t.dialect.Trims = isSeen && (leads || trails)
	return t
}
