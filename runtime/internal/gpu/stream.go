package gpu

import (
	"context"
	"errors"
	"iter"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// piece is decoded rows on the device. Its strings point into its pass.
type piece struct {
	rows     int64
	columns  []columnData
	hasNulls bool
	// used is closed once no kernel needs the piece.
	used chan struct{}
}

// reading is some columns of some row groups.
type reading struct {
	groups []scan.Group
	fields []ir.Field
}

// maxLanes leaves each stream a hardware queue of its own.
const maxLanes = 30

var errUnwanted = errors.New("no more pieces are wanted")

// pieces reads and decodes on many lanes at once, and yields the pieces of each reading in turn.
// A piece is freed when the loop moves on, so its kernels must have been waited for.
func (r *run) pieces(readings ...reading) iter.Seq2[*piece, error] {
	return func(yield func(*piece, error) bool) {
		budget := max(min(r.job.Limits.PassBytes, r.executor.memory.Limit/4), 1)
		crew := &job.Crew[*queue, *passDecoder, *piece]{
			Size: min(2*r.executor.cores, maxLanes), Budget: budget,
			Weight: func(d *passDecoder) int64 { return d.pass.Bytes + d.pieceRows*d.rowBytes() },
			Hire:   func() (*queue, error) { return r.executor.newQueue(r.ctx, r.job, false) },
			Work: func(ctx context.Context, q *queue, d *passDecoder, output func(*piece) error) error {
				d.queue = q
				return d.run(ctx, output)
			},
		}
		err := crew.Run(r.ctx, r.passes(readings, budget), func(p *piece) error {
			defer close(p.used)
			if r.job.Counters.Pieces.Add(1); !yield(p, nil) {
				_ = r.wait() // the loop may have left work on the piece; the queue keeps the error
				return errUnwanted
			}
			return nil
		})
		for _, q := range crew.Workers {
			q.close()
		}
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(nil, err)
		}
	}
}

func (r *run) passes(readings []reading, budget int64) iter.Seq2[*passDecoder, error] {
	limits := r.job.Limits
	target := scan.Target{Rows: limits.PieceRows, Bytes: min(budget/4, 256<<20), WholeFiles: limits.WholeFiles}
	return func(yield func(*passDecoder, error) bool) {
		var previous *turn
		for _, reading := range readings {
			for pass, err := range scan.Passes(reading.groups, target) {
				d := &passDecoder{pass: pass, fields: reading.fields, turn: previous.next()}
				if previous = d.turn; err == nil {
					d.pieceRows = min(limits.PieceRows, pass.Rows)
				}
				if rowBytes := d.rowBytes(); rowBytes > 0 {
					d.pieceRows = min(d.pieceRows, limits.RowsPerPiece(rowBytes), max(r.executor.memory.Limit/8/rowBytes, 1))
				}
				if !yield(d, err) {
					return
				}
			}
		}
	}
}

func (d *passDecoder) rowBytes() (total int64) {
	for _, field := range d.fields {
		_, width := ptx.DecodedType(field.Type)
		total += width + 1
	}
	return total
}

// feed is the pieces of every scan that a query has left, so that one is read while another's kernels run.
type feed struct {
	rows map[*ir.Pipeline]int64
	next func() (*piece, error, bool)
	stop func()
}

func (r *run) startFeed(first *ir.Pipeline) error {
	f := &feed{rows: map[*ir.Pipeline]int64{}}
	var readings []reading
	for _, p := range r.scans(first) {
		if r.groups[p] == nil {
			groups, err := r.job.Groups(p.Scan)
			if err != nil {
				return err
			}
			r.groups[p] = append([]scan.Group{}, groups...)
		}
		readings, f.rows[p] = append(readings, reading{r.groups[p], p.Scan.Columns}), scan.Rows(r.groups[p])
	}
	f.next, f.stop = iter.Pull2(r.pieces(readings...))
	r.feed = f
	return nil
}

func (r *run) stopFeed() {
	if r.feed != nil {
		r.feed.stop()
		r.feed = nil
	}
}

// scans returns the pipelines, from one on, that will read a table.
func (r *run) scans(first *ir.Pipeline) (all []*ir.Pipeline) {
	for _, p := range r.job.Query.Pipelines[first.ID:] {
		if p.Scan != nil && r.job.Runs(p) {
			all = append(all, p)
		}
	}
	return all
}

func (r *run) scanStreaming(p *ir.Pipeline, consume func(input) error) error {
	if r.feed == nil {
		if err := r.startFeed(p); err != nil {
			return err
		}
	}
	for later := r.feed.rows[p]; later > 0; {
		piece, err, _ := r.feed.next()
		if err == nil {
			later -= piece.rows
			err = consume(input{ptx.DecodedLayouts(p.Scan.Columns, piece.hasNulls), []segment{{end: piece.rows, columns: piece.columns}}, later})
		}
		if err != nil {
			r.stopFeed() // any later scan starts another
			return err
		}
	}
	if len(r.scans(p)) == 1 {
		r.stopFeed()
	}
	return nil
}
