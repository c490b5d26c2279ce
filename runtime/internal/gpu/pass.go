package gpu

import (
	"context"
	"fmt"
	"time"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

var errBadCompression = fmt.Errorf("%w: cannot decompress a page", scan.ErrDamaged)

// passDecoder brings one pass's pages to the device, and decodes them a piece at a time.
type passDecoder struct {
	*queue
	pass   *scan.Pass
	fields []ir.Field
	turn   *turn
	// pieceRows is the most to decode at once.
	pieceRows int64
	// weight was charged for it ahead, and it has yet to allocate unspent of that.
	weight, unspent int64

	// decoding is when the work on the next piece began, for the timeline.
	decoding time.Duration

	status cuda.Ptr
	// pages holds each column's data pages in order, all their rows still to decode.
	pages        [][]page
	dictionaries []page
	columns      []columnData
}

func (d *passDecoder) run(ctx context.Context, output func(*piece) error) error {
	defer d.turn.end()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	d.decoding = d.job.Timeline.Now()
	d.status, d.pages = d.upload(bytesOf(decodeStatus{})), make([][]page, len(d.fields))
	if len(d.fields) > 0 {
		if err := d.load(ctx); err != nil {
			return err
		}
	}
	d.turn.end()
	d.decode(d.dictionaries)
	for left := d.pass.Rows; left > 0; left -= d.pieceRows {
		p := &piece{rows: min(left, d.pieceRows), columns: d.columns, used: make(chan struct{})}
		d.decode(d.nextPages(p))
		outcome, err := fetch[decodeStatus](d.queue, d.status)
		if err != nil {
			return err
		}
		if outcome.damage != 0 {
			owner := int(^outcome.damage >> 8)
			return d.pass.Spans[owner/len(d.fields)].Wrap(owner%len(d.fields), damages[^outcome.damage&0xff])
		}
		d.job.Timeline.Since(d.decoding, timeline.Decode)
		p.hasNulls = outcome.hasNulls != 0
		if err := output(p); err != nil {
			return err
		}
		select {
		case <-p.used:
			d.decoding = d.job.Timeline.Now()
		case <-ctx.Done():
			return context.Cause(ctx) // the buffers stay until the consumer has stopped
		}
	}
	d.freeAll()
	return nil
}

// aligned is the room for a buffer that shares its allocation.
func aligned(size int64) int64 { return roundUp(size+overread, bufferAlignment) }

// carve takes a buffer from the pass's one allocation. For a memory checker, each is an allocation of its own.
func (d *passDecoder) carve(next *cuda.Ptr, size int64) cuda.Ptr {
	if d.job.Testing.ExactAllocations {
		return d.alloc(size)
	}
	start := *next
	*next = at(start, size)
	return start
}

// columnBytes is the room for a piece's columns.
func (d *passDecoder) columnBytes() (size int64) {
	for _, field := range d.fields {
		_, width := ptx.DecodedType(field.Type)
		if size += aligned(d.pieceRows * width); field.Nullable {
			size += aligned(d.pieceRows)
		}
	}
	return size
}

// placeColumns lays out a piece's columns from an address.
func (d *passDecoder) placeColumns(next cuda.Ptr) {
	place := func(size int64) cuda.Ptr {
		start := d.carve(new(next), size)
		next = at(next, aligned(size))
		return start
	}
	d.columns = make([]columnData, len(d.fields))
	for i, field := range d.fields {
		_, width := ptx.DecodedType(field.Type)
		if d.columns[i].values = place(d.pieceRows * width); field.Nullable {
			d.columns[i].valid = place(d.pieceRows)
		}
	}
}

func (d *passDecoder) decode(pages []page) {
	if len(pages) > 0 {
		list := d.upload(bytesOf(pages...))
		d.launch(d.builtin("decode.cu", "decode"), int64(len(pages)), wordsOf(pageArgs{list, d.status}))
		d.free(list)
	}
}

// nextPages takes the parts of pages that fill a piece.
func (d *passDecoder) nextPages(p *piece) (parts []page) {
	for i, column := range p.columns {
		for row := int64(0); row < p.rows; {
			next := &d.pages[i][0]
			part := *next
			part.rows, part.values = min(next.rows, p.rows-row), at(column.values, row*part.width)
			if column.valid != 0 {
				part.valid = at(column.valid, row)
			}
			parts, row = append(parts, part), row+part.rows
			if next.skip, next.rows = next.skip+part.rows, next.rows-part.rows; next.rows == 0 {
				d.pages[i] = d.pages[i][1:]
			}
		}
	}
	return parts
}
