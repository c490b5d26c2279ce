package csv

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

func init() { format.Install(format.CSV, fileFormat{}) }

// Types are sniffed from sampleRows, as in DuckDB, and from up to moreRows for a column that can be read in two ways.
const sampleRows, moreRows = 20480, 1_000_000

type fileFormat struct{ options format.TextOptions }

func (fileFormat) With(options format.TextOptions) format.Format { return fileFormat{options} }

func (f fileFormat) Describe(ctx context.Context, h *store.Handle, budget *format.Budget) (*format.Footer, error) {
	options := &f.options
	candidates, err := textfile.ForCSV(options)
	if err != nil {
		return nil, err
	}
	content, err := textfile.Open(h, options.Encoding, budget)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	sniffer, err := newSniffer(content, options, candidates)
	if err != nil {
		return nil, err
	}
	found := sniffer.sniff()
	if found.width > textfile.MaxColumns {
		return nil, fmt.Errorf("the file has %d columns, and at most %d are supported", found.width, textfile.MaxColumns)
	}
	s := &syntax{dialect: found.dialect, width: found.width, defaults: candidates.Defaults}
	d := &describer{syntax: s, candidates: candidates, content: content, options: options}
	d.checker = checker{
		dialect: &s.dialect, width: found.width, options: options, hasComments: found.comments > 0,
		emptyRows: options.EmptyRows,
	}
	if (content.HasMark || found.hasTitle) && options.EmptyRows == format.Sniffed { // so a spreadsheet has saved it
		d.checker.emptyRows = format.No
	}
	if found.width == 0 { // so any row that the trial has not seen is an error
		return d.footer(ctx, int64(found.end), nil)
	}
	return d.describe(ctx, found.start())
}

// describer finds the columns of a file whose dialect is known.
type describer struct {
	syntax     *syntax
	checker    checker
	candidates *textfile.Candidates
	content    *textfile.Content
	options    *format.TextOptions
	guesses    []*textfile.Guess
}

// describe takes the place of the table's first record.
func (d *describer) describe(ctx context.Context, start int) (*format.Footer, error) {
	head, dialect := d.content.Head, &d.syntax.dialect
	second := cell.SkipRecord(dialect, head, start)
	if second == len(head) && !d.content.IsWhole {
		return nil, errFirstTooLong
	}
	first := appendFields(nil, dialect, head, start)
	for range d.syntax.width {
		d.guesses = append(d.guesses, &textfile.Guess{})
	}
	if err := d.sample(ctx, second); err != nil {
		return nil, err
	}
	if !d.options.Header.Or(d.isHeader(first)) {
		d.add(first, nil)
		return d.footer(ctx, int64(start), nil)
	}
	// A stray quote in the header would take rows into a name.
	err := d.content.Walk(ctx, int64(start), func(text string, _ bool) (int, error) {
		l := newLines(text, dialect)
		return 0, cmp.Or(flawOf(l.record(0)), textfile.CheckUTF8(text[:second-start]), textfile.ErrEnough)
	})
	if err != nil {
		return nil, err
	}
	return d.footer(ctx, int64(second), first)
}

// sample shows the guesses the first rows, and goes on a while if the values of some column can be read in two ways.
func (d *describer) sample(ctx context.Context, from int) error {
	left, more := cmp.Or(d.options.SampleRows, sampleRows), 0
	var fields []field
	var doubted []textfile.Sniffed
	return d.content.Walk(ctx, int64(from), func(text string, isLast bool) (int, error) {
		used, err := d.checker.check(text, isLast, func(at int) {
			if left == 0 && doubted == nil {
				doubted = d.candidates.Settle(d.guesses)
			}
			if left != 0 || hasDoubt(doubted) {
				fields = appendFields(fields[:0], &d.syntax.dialect, text, at)
				d.add(fields, doubted)
			}
			if left > 0 {
				left--
			} else {
				more++
			}
		}, func() {})
		if err != nil || left != 0 {
			return used, cmp.Or(textfile.CheckUTF8(text[:used]), err)
		}
		doubted = d.candidates.Settle(d.guesses)
		if !hasDoubt(doubted) || more >= moreRows {
			return used, textfile.ErrEnough
		}
		return used, nil
	})
}

func hasDoubt(columns []textfile.Sniffed) bool {
	for _, c := range columns {
		if c.Doubt != nil {
			return true
		}
	}
	return false
}

// add shows the guesses a row. If doubted is set, only those that are in doubt there see it.
func (d *describer) add(fields []field, doubted []textfile.Sniffed) {
	for i, f := range fields[:min(len(fields), len(d.guesses))] {
		isWanted := doubted == nil || doubted[i].Doubt != nil
		if isWanted && !f.isBlank() && !cell.IsNull(&d.syntax.dialect, f.text, f.how) {
			d.candidates.Add(d.guesses[i], f.text)
		}
	}
}

// isHeader reports whether the first row has text where the others have another type, or else all of it is text, as they are.
func (d *describer) isHeader(first []field) bool {
	candidates := d.candidates
	isAllText := true
	for i, f := range first[:min(len(first), len(d.guesses))] {
		guess := *d.guesses[i]
		isTyped := guess.HasValues() && !candidates.IsText(&guess)
		if !f.isBlank() && !cell.IsNull(&d.syntax.dialect, f.text, f.how) {
			candidates.Add(&guess, f.text)
		}
		isText := candidates.IsText(&guess)
		if isTyped && isText {
			return true
		}
		isAllText = isAllText && (isText || !guess.HasValues())
	}
	if isAllText && len(d.options.Names) > 0 { // which are given for a file that lacks them, unless it has the same
		return format.FoldName(cell.Trimmed(first[0].text)) == format.FoldName(d.options.Names[0])
	}
	return isAllText
}

// footer surveys the rows, which start at an offset. The header is nil if there is none.
func (d *describer) footer(ctx context.Context, from int64, header []field) (*format.Footer, error) {
	s := d.syntax
	s.sniffed = d.candidates.Settle(d.guesses)
	columns := make([]format.StoredColumn, s.width)
	digits := len(strconv.Itoa(s.width - 1))
	for i := range columns {
		columns[i].Field = ir.Field{Name: fmt.Sprintf("column%0*d", digits, i), Type: s.sniffed[i].Type, Nullable: true}
		if i < len(header) && !header[i].isBlank() {
			columns[i].Name = string([]byte(cell.Trimmed(header[i].text))) // a copy, which lets the head go
		}
		if d.options.AllText {
			columns[i].Type = ir.Varchar.Type()
		}
	}
	var err error
	if s.width > 0 {
		s.isDeclared, err = textfile.Declare(columns, d.options)
	}
	if err == nil && d.options.SkipBadRows {
		d.checker.rules, err = s.rules(columns)
	}
	if err != nil {
		return nil, err
	}
	untyped := make([]bool, s.width)
	for i := range untyped {
		untyped[i] = !s.isDeclared[i] && !d.guesses[i].HasValues()
	}
	runs, err := d.content.Survey(ctx, from, func(text string, isLast bool, tally *textfile.Tally) (int, func() error, error) {
		used, err := d.checker.check(text, isLast, tally.Add, tally.Gap)
		return used, nil, err
	})
	if err != nil {
		return nil, err
	}
	return runs.Footer(columns, untyped, s), nil
}
