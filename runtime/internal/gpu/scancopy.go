package gpu

import (
	"cmp"
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// scanCopy is some columns of a streamed scan, which stay on the device for the query's later scans of the same rows.
// It has no strings, since those point into their pass.
type scanCopy struct {
	// source is the scan that fills it, and readers those that have yet to read it.
	source  *ir.TableScan
	readers []*ir.TableScan
	fields  []ir.Field
	// bytes is the most that it will take.
	bytes int64

	queue   *device.Queue
	buffers []cuda.Ptr
	parts   []copiedPart
}

// copiedPart is a run of the table's rows. Its columns are those of the copy's fields.
type copiedPart struct {
	state.Segment
	hasNulls bool
}

func (p copiedPart) rows() rowRange { return rowRange{p.Position + p.Begin, p.Position + p.End} }

// admit adds a reader, unless the copy of so many rows would then take more than room.
func (c *scanCopy) admit(reader *ir.TableScan, rows, room int64) {
	fields, bytes := slices.Clone(c.fields), c.bytes
	for _, field := range reader.Columns {
		if !slices.Contains(fields, field) {
			_, width := ptx.DecodedType(field.Type)
			fields, bytes = append(fields, field), bytes+rows*(width+1) // with a byte of validity
		}
	}
	if bytes <= room {
		c.readers, c.fields, c.bytes = append(c.readers, reader), fields, bytes
	}
}

// add copies a piece of the source, whose segments must have their true positions. A copy that finds no room is given up.
func (c *scanCopy) add(piece *device.Piece, segments []state.Segment) {
	columns := make([]abi.ColumnData, len(c.fields))
	for i, field := range c.fields {
		from := piece.Columns[slices.Index(c.source.Columns, field)]
		_, width := ptx.DecodedType(field.Type)
		columns[i].Values = c.duplicate(from.Values, piece.Rows*width)
		if field.Nullable && piece.HasNulls {
			columns[i].Valid = c.duplicate(from.Valid, piece.Rows)
		}
	}
	if c.isDropped() {
		return
	}
	for _, segment := range segments {
		segment.Columns = columns
		c.parts = append(c.parts, copiedPart{segment, piece.HasNulls})
	}
}

func (c *scanCopy) duplicate(from cuda.Ptr, size int64) cuda.Ptr {
	if c.isDropped() {
		return 0
	}
	to, err := c.queue.TryAlloc(size)
	if err != nil {
		c.drop()
		return 0
	}
	c.buffers = append(c.buffers, to)
	c.queue.Copy(to, from, size)
	return to
}

// drop frees the copy. Any readers that it had go to the files.
func (c *scanCopy) drop() {
	c.queue.Free(c.buffers...)
	_ = c.queue.Wait() // the queue keeps the error
	c.readers, c.buffers, c.parts = nil, nil, nil
}

// isDropped also holds for a copy that never had a reader.
func (c *scanCopy) isDropped() bool { return len(c.readers) == 0 }

// inputsFor returns the rows of some splits as a reader's input. It is false if the copy lacks any, as it does if its source ended early.
func (c *scanCopy) inputsFor(reader *ir.TableScan, splits []table.Split) (inputs []input, hasAll bool) {
	slices.SortFunc(c.parts, func(a, b copiedPart) int { return cmp.Compare(a.rows().first, b.rows().first) })
	left := table.Rows(splits)
	var hadNulls bool
	for _, wanted := range rangesOf(splits) {
		for row := wanted.first; row < wanted.end; {
			i, found := slices.BinarySearchFunc(c.parts, row, func(p copiedPart, row int64) int { return p.rows().compare(row) })
			if !found {
				return nil, false
			}
			part := c.parts[i]
			end := min(wanted.end, part.rows().end)
			segment := state.Segment{Begin: row - part.Position, End: end - part.Position, Position: part.Position}
			for _, field := range reader.Columns {
				segment.Columns = append(segment.Columns, part.Columns[slices.Index(c.fields, field)])
			}
			if len(inputs) == 0 || part.hasNulls != hadNulls {
				inputs = append(inputs, input{layouts: ptx.DecodedLayouts(reader.Columns, part.hasNulls)})
			}
			row, left, hadNulls = end, left-segment.Rows(), part.hasNulls
			last := &inputs[len(inputs)-1]
			last.segments, last.laterRows = append(last.segments, segment), left
		}
	}
	return inputs, true
}
