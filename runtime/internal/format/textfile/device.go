package textfile

import (
	"context"
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// GrammarOf reports false unless a split is of a text file.
func GrammarOf(s format.Split) (_ Grammar, isText bool) {
	l, isText := s.File.Header.Layout.(*layout)
	if !isText {
		return Grammar{}, false
	}
	return l.syntax.Grammar(), true
}

// Plan is what a device needs to parse a span.
type Plan struct {
	Grammar
	// Columns has one for each of the span's, which is nil for a constant.
	Columns []*Column
	// Text is where the runs lie, as offsets in the file unless IsStream.
	Text     store.Range
	IsStream bool
	Runs     []Run

	span       *format.Span
	scan       *scan
	first, end int
}

// Run is the records of a span from one mark on.
type Run struct {
	// Range is within the plan's text.
	store.Range
	// The span has so many Rows of it, after the first Skip.
	Skip, Rows int64
}

// PlanOf takes a span of a text file. It has no runs if all its columns are constants.
func PlanOf(span *format.Span) *Plan {
	l := span.File.Header.Layout.(*layout)
	p := &Plan{Grammar: l.syntax.Grammar(), IsStream: l.runs.coding.isStream(), span: span}
	p.Columns, p.scan = columnsOf(span.File)
	if p.scan == nil {
		return p
	}
	var skip int64
	p.first, p.end, skip = l.runs.covering(span)
	p.Text = l.runs.between(p.first, p.end)
	left := span.Count
	for i := p.first; i < p.end; i++ {
		run := Run{Range: l.runs.between(i, i+1), Skip: skip, Rows: min(l.runs.marks[i+1].row-l.runs.marks[i].row-skip, left)}
		run.Offset -= p.Text.Offset
		p.Runs = append(p.Runs, run)
		skip, left = 0, left-run.Rows
	}
	return p
}

// ReadStream fills a buffer with the text of a plan that IsStream.
func (p *Plan) ReadStream(h *store.Handle, text []byte, options *format.ReadOptions) error {
	runs := p.span.File.Header.Layout.(*layout).runs
	return p.scan.stream.read(h, runs, options.Account, options.Meter.Bytes, text, p.first, p.end)
}

// Explain has the host read a span in which a device has met a bad value, and returns the error that names it.
func (p *Plan) Explain(ctx context.Context, options format.ReadOptions) error {
	reader := p.span.File.Header.Layout.NewReader(options)
	defer reader.Close()
	if err := reader.Read(ctx, p.span, func(*column.Batch) error { return nil }); err != nil {
		return err
	}
	return p.span.File.Object.ErrChanged()
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer spells the keys that lead to a value as a JSON pointer.
func Pointer(keys []string) (pointer string) {
	for _, key := range keys {
		pointer += "/" + pointerEscapes.Replace(key)
	}
	return pointer
}
