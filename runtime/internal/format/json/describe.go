package json

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

func init() { format.Install(format.JSON, fileFormat{}) }

// wholeRecord names the one column of a file whose records are not taken apart.
const wholeRecord = "json"

type fileFormat struct{ options format.TextOptions }

func (fileFormat) With(options format.TextOptions) format.Format { return fileFormat{options} }

// Describe takes the types from all of the records, since a key that a sample lacked would be lost.
func (f fileFormat) Describe(ctx context.Context, h *store.Handle, budget *format.Budget) (*format.Footer, error) {
	options := &f.options
	candidates, err := textfile.ForJSON(options)
	if err != nil {
		return nil, err
	}
	content, err := textfile.Open(h, options.Encoding, budget)
	if err != nil {
		return nil, err
	}
	defer content.Close()

	d := &describer{syntax: &syntax{defaults: candidates.Defaults, isOnLines: true}, candidates: candidates}
	start, first := scan.SkipSpaces(content.Head, int(content.Start))
	d.isArray = options.Array.Or(first == '[' && !isFollowed(content.Head, start))
	if d.isArray && first != '[' {
		return nil, errors.New("the file does not start with [, as an array does")
	}
	if d.isArray {
		start++
	}
	d.root.isRecord = options.Records.Or(startsWithObject(content.Head, start))
	runs, err := content.Survey(ctx, int64(start), d.scan)
	if err != nil {
		return nil, err
	}
	if d.isArray && !d.isClosed {
		return nil, errors.New("the array is never closed, so the file may be cut short")
	}
	d.root.settle(candidates)
	columns, untyped, err := d.columns(options)
	if err != nil {
		return nil, err
	}
	return runs.Footer(columns, untyped, d.syntax), nil
}

// isFollowed reports whether another value comes after the one at a place.
func isFollowed(text string, at int) bool {
	_, next := scan.SkipSpaces(text, scan.End(text, at))
	return next != 0
}

// startsWithObject looks past any nulls. It is also true if there is nothing else.
func startsWithObject(text string, at int) bool {
	for at = cell.SkipGap(text, at); strings.HasPrefix(text[at:], "null"); {
		at = cell.SkipGap(text, at+len("null"))
	}
	return at == len(text) || text[at] == '{' || text[at] == ']'
}

// describer gathers what a survey finds.
type describer struct {
	*syntax
	candidates *textfile.Candidates
	// isArray is set if the records are the elements of one, and isClosed once that has ended.
	isArray, isClosed bool
}

// found is what the records of one text are like.
type found struct {
	root      shape
	isOnLines bool
	// firstAt is where the first of anything is, or -1.
	firstAt  int
	isClosed bool
}

// scan is a textfile.Scanner.
func (d *describer) scan(text string, isLast bool, tally *textfile.Tally) (used int, accept func() error, err error) {
	f := &found{root: shape{isRecord: d.root.isRecord}, isOnLines: true, firstAt: -1}
	o := &observer{text: text, candidates: d.candidates}
	accept = func() error { return d.accept(f) }
	for {
		at, first := scan.SkipSpaces(text, used)
		if at == len(text) {
			return at, accept, nil
		}
		if f.firstAt < 0 {
			f.firstAt = at
		}
		switch {
		case f.isClosed:
			return at, nil, textfile.Faultf(at, afterArray)
		case d.isArray && first == ']':
			f.isClosed, used = true, at+1
			continue
		}
		end := o.value(&f.root, at, first, 0)
		if end < 0 {
			return at, accept, o.explain(at, isLast)
		}
		next, separator := scan.SkipSpaces(text, end)
		isLineEnd := strings.HasPrefix(text[end:], "\n") || strings.HasPrefix(text[end:], "\r\n") || end == len(text)
		// More text could lengthen the value, end its line, or bring the comma after it.
		mayGoOn := end == len(text) || end == len(text)-1 && !isLineEnd || d.isArray && next == len(text)
		switch {
		case mayGoOn && !isLast:
			return at, accept, nil
		case f.root.isRecord && first != '{' && text[at:end] != "null":
			return at, nil, textfile.Faultf(at, "the record is no object, as the others are: give records = false to read each as one value")
		case d.isArray && separator == ',':
			next++
		case next < len(text) && !d.mayFollow(first, separator, next > end):
			o.stuck = next
			return at, accept, o.explain(at, isLast)
		}
		f.isOnLines = f.isOnLines && isLineEnd && strings.IndexByte(text[at:end], '\n') < 0
		tally.Add(at)
		used = next
	}
}

// mayFollow reports whether a byte, which is no comma of an array, may come next after a record that starts with first.
func (d *describer) mayFollow(first, next byte, isSpaced bool) bool {
	if d.isArray {
		return next == ']'
	}
	return isSpaced || first == '{' || first == '['
}

const afterArray = "there is more after the array's end: if each array is a record, give format = 'unstructured'"

// explain returns nil if more text may mend the record that starts at a place.
func (o *observer) explain(start int, isLast bool) error {
	if o.problem != nil {
		return o.problem
	}
	rest := o.text[min(o.stuck, len(o.text)):]
	line, _, isWholeLine := strings.Cut(rest, "\n") // no token is on two
	switch {
	case !isLast && !isWholeLine && len(rest) <= textfile.MaxRecord:
		return nil
	case rest == "":
		return textfile.Faultf(start, "the record never ends, so the file may be cut short")
	}
	return textfile.Faultf(o.stuck, "the JSON is malformed at %s", textfile.Excerpt(strings.TrimSpace(line)))
}

func (d *describer) accept(f *found) error {
	if d.isClosed && f.firstAt >= 0 {
		return textfile.Faultf(f.firstAt, afterArray)
	}
	d.isClosed = d.isClosed || f.isClosed
	d.isOnLines = d.isOnLines && f.isOnLines
	d.root.merge(&f.root)
	d.shapes = d.root.size()
	if d.shapes > textfile.MaxColumns {
		return fmt.Errorf("the records have more than %d different keys, which is not supported", textfile.MaxColumns)
	}
	return nil
}

// columns returns the file's, as the options change them, and which have no values to give them a type.
func (d *describer) columns(options *format.TextOptions) (columns []format.StoredColumn, untyped []bool, _ error) {
	switch {
	case !d.root.isRecord:
		columns = []format.StoredColumn{d.root.stored(0)}
		columns[0].Name = wholeRecord
	case options.Names == nil:
		columns = d.root.storedMembers(0)
	default:
		for _, name := range options.Names {
			_, inner := d.root.find(name)
			columns = append(columns, inner.stored(0))
		}
	}
	if len(columns) == 0 {
		return nil, nil, nil
	}
	typed, err := textfile.Declare(columns, options)
	for i := range typed {
		_, inner := d.root.find(columns[i].Name)
		untyped = append(untyped, !typed[i] && columns[i].Type.Kind == ir.JSON && d.root.isRecord && (inner == nil || inner.hasOnly()))
	}
	return columns, untyped, err
}
