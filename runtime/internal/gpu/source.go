package gpu

import (
	"context"
	"iter"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/decode"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// request is some columns of some rows of a table, and knows how many rows those are.
type request = decode.Request

// source turns a job's scans into pieces. All of the executor's input comes through it.
type source struct {
	ctx     context.Context
	job     *exec.Job
	decoder *decode.Decoder
	// consumer is the queue whose kernels use the pieces.
	consumer *device.Queue
}

func newSource(ctx context.Context, j *exec.Job, client *device.Client, consumer *device.Queue, readers *decode.Readers) *source {
	decoder := &decode.Decoder{
		Client:           client,
		Readers:          readers,
		Host:             j.Host,
		Limits:           j.Limits,
		Counters:         &j.Counters,
		Timeline:         j.Timeline,
		ExactAllocations: j.Testing.ExactAllocations,
	}
	return &source{ctx: ctx, job: j, decoder: decoder, consumer: consumer}
}

// pieces yields the pieces of each request in order, and prepares later ones meanwhile. The loop
// must wait for its work on a piece before it moves on. If it ends early, it need not.
func (s *source) pieces(requests ...request) iter.Seq2[*device.Piece, error] {
	return func(yield func(*device.Piece, error) bool) {
		// The consumer waits for the readers, so it must keep no block of the ring from them.
		s.consumer.Flush()
		for piece, err := range s.decoder.Pieces(s.ctx, requests...) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(piece, nil) {
				_ = s.consumer.Wait() // the queue keeps the error
				return
			}
			s.consumer.Flush()
		}
	}
}

// reserved returns the device memory that ending a loop over pieces would free.
func (s *source) reserved() int64 { return s.decoder.Reserved() }

// splitCursor follows a request's pieces through its splits.
type splitCursor struct {
	// splits are those that are left, and passed counts the rows of the first that are not.
	splits []table.Split
	passed int64
	// numbersRows is set if rows need their true positions. Else a piece is one segment, whatever gaps it spans.
	numbersRows bool
	// take, if set, is told of the rows that each piece has of each split.
	take func(s format.Split, rows int64)
	// keep, if set, gets each piece before the pipeline does. It need not wait for work that it puts on the consumer's queue.
	keep func(*device.Piece, []state.Segment)
}

// feed gives consume the next pieces, up to the end of the splits. The pipeline has up to laterRows more after those.
func (c *splitCursor) feed(pieces *puller[*device.Piece], fields []ir.Field, laterRows int64, consume func(input) error) error {
	for left := table.Rows(c.splits); left > 0; {
		piece, err := pieces.next()
		if err != nil {
			return err
		}
		left -= piece.Rows
		segments := c.segmentsOf(piece)
		if c.keep != nil {
			c.keep(piece, segments)
		}
		err = consume(input{layouts: ptx.DecodedLayouts(fields, piece.HasNulls), segments: segments, laterRows: left + laterRows})
		if err != nil {
			return err
		}
	}
	return nil
}

// segmentsOf is given the next piece.
func (c *splitCursor) segmentsOf(piece *device.Piece) (segments []state.Segment) {
	for row := int64(0); row < piece.Rows; {
		split := c.splits[0]
		rows := min(split.Rows()-c.passed, piece.Rows-row)
		if c.take != nil {
			c.take(split.Split, rows)
		}
		position := split.FirstRow + c.passed - row
		last := len(segments) - 1
		if last >= 0 && (!c.numbersRows || segments[last].Position == position) {
			segments[last].End += rows
		} else {
			segments = append(segments, state.Segment{Begin: row, End: row + rows, Columns: piece.Columns, Position: position})
		}
		row += rows
		c.passed += rows
		if c.passed == split.Rows() {
			c.splits = c.splits[1:]
			c.passed = 0
		}
	}
	return segments
}
