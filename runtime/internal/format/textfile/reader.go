package textfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Cells is the values of some records, as text. Those of a nested column are packed.
type Cells struct {
	// Starts has the place of each record. Its length is how many there are.
	Starts []int
	// Texts and Valid have room for a batch of each column that is read.
	Texts [][]string
	Valid [][]bool
	// Arena holds the texts that are no part of the file. It is only appended to.
	Arena []byte
}

// Put sets a column's value in the last record.
func (c *Cells) Put(index int, text string, valid bool) {
	row := len(c.Starts) - 1
	c.Texts[index][row], c.Valid[index][row] = text, valid
}

// Keep takes the arena with a text appended to it, and returns that text.
func (c *Cells) Keep(arena []byte) string {
	start := len(c.Arena)
	c.Arena = arena
	return column.String(arena[start:])
}

// These keep a batch's text and its cells in a core's cache.
const loadBytes, mostBatchRows = 512 << 10, 4096

type reader struct {
	options format.ReadOptions
	held    memory.Holding
	text    []byte
	cells   Cells
	arrays  []array
	batch   column.Batch

	// These are of the file that was read last.
	file     *format.Projection
	columns  []*Column
	scan     *scan
	splitter Splitter
}

func (*layout) NewReader(options format.ReadOptions) format.Reader {
	count := len(options.Fields)
	const cellsInCache = 64 << 10
	options.BatchRows = min(options.BatchRows, mostBatchRows, max(cellsInCache/max(count, 1), 16))
	r := &reader{options: options, held: memory.Holding{Account: options.Account}}
	r.batch.Columns = make([]column.Column, count)
	for _, field := range options.Fields {
		r.cells.Texts = append(r.cells.Texts, make([]string, options.BatchRows))
		r.cells.Valid = append(r.cells.Valid, make([]bool, options.BatchRows))
		r.arrays = append(r.arrays, newArray(field.Type, options.BatchRows))
	}
	return r
}

func (r *reader) Close() { r.held.Release() }

func (r *reader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	l := span.File.Header.Layout.(*layout)
	if r.file != span.File {
		r.file = span.File
		r.columns, r.scan = columnsOf(span.File)
		r.splitter = l.syntax.NewSplitter(r.columns)
	}
	if r.scan == nil {
		return format.Deliver(ctx, span, r.batch.Columns, &r.options, visit)
	}
	h, err := span.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	first, last, skip := l.runs.covering(span)
	for left := span.Count; first < last; skip = 0 {
		end := l.runs.after(first, last, loadBytes)
		if err := r.load(h, l.runs, first, end); err != nil {
			return cmp.Or(h.Check(), fmt.Errorf("%s: %w", h.Object.Path, err))
		}
		if err := h.Check(); err != nil {
			return err
		}
		marks := l.runs.marks[first : end+1]
		rows := min(marks[end-first].row-marks[0].row-skip, left)
		err := r.parse(ctx, marks, skip, rows, visit)
		if _, isFault := errors.AsType[*Fault](err); isFault {
			return fmt.Errorf("%s: %w", h.Object.Path, locate(h, l.runs.coding, movedBy(err, marks[0].offset)))
		}
		if err != nil {
			return err
		}
		first, left = end, left-rows
	}
	return nil
}

func (r *reader) load(h *store.Handle, runs *Runs, first, end int) error {
	wanted := runs.between(first, end)
	if wanted.Size > int64(cap(r.text)) {
		r.text = nil
		if err := r.held.Set(wanted.Size + wanted.Size/16); err != nil { // with room for a text that is a little larger
			return err
		}
		r.text = make([]byte, r.held.Size())
	}
	r.text = r.text[:wanted.Size]
	meter := r.options.Meter
	meter.Decoded.Add(wanted.Size)
	if !runs.coding.isStream() {
		return meter.Read(h, r.text, wanted.Offset)
	}
	return r.scan.stream.read(h, runs, r.options.Account, meter.Bytes, r.text, first, end)
}

// parse takes the marks of the loaded runs, and the one after them. It skips some rows, and delivers so many more.
func (r *reader) parse(ctx context.Context, marks []mark, skip, left int64, visit func(*column.Batch) error) (err error) {
	text := column.String(r.text)
	r.cells.reset()
	for run, m := range marks[:len(marks)-1] {
		at, rows := int(m.offset-marks[0].offset), min(marks[run+1].row-m.row, skip+left)
		for rows > 0 {
			count := min(rows, int64(r.options.BatchRows-len(r.cells.Starts)))
			if skip > 0 {
				count = min(count, skip)
			}
			at, err = r.splitter.Split(text[:marks[run+1].offset-marks[0].offset], at, int(count), &r.cells)
			if err != nil {
				return err
			}
			rows -= count
			if skip > 0 {
				skip -= count
				r.cells.reset()
				continue
			}
			left -= count
			if left > 0 && len(r.cells.Starts) < r.options.BatchRows {
				continue
			}
			if err := cmp.Or(context.Cause(ctx), r.deliver(visit)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Cells) reset() { c.Starts, c.Arena = c.Starts[:0], c.Arena[:0] }

// deliver converts the cells, and empties them.
func (r *reader) deliver(visit func(*column.Batch) error) error {
	defer r.cells.reset()
	if err := r.held.Set(int64(cap(r.text) + cap(r.cells.Arena))); err != nil {
		return err
	}
	rows := len(r.cells.Starts)
	r.batch.Rows = rows
	for i, c := range r.columns {
		if c == nil {
			r.batch.Columns[i] = column.Column{Values: r.file.Columns[i].Constant}
			continue
		}
		texts, valid := r.cells.Texts[i][:rows], r.cells.Valid[i][:rows]
		values, bad := r.arrays[i](&c.Rule, texts, valid)
		if bad >= 0 {
			return c.BadValue(r.cells.Starts[bad], texts[bad])
		}
		r.batch.Columns[i] = column.Column{Values: values, Validity: column.BitmapOf(valid)}
		for row := 0; !c.Nullable && r.batch.Columns[i].MayHaveNulls(); row++ {
			if !valid[row] {
				return c.Fault(r.cells.Starts[row], format.ErrNull)
			}
		}
	}
	return visit(&r.batch)
}
