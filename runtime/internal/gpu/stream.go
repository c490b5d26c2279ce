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
const maxLanes = 15

var errUnwanted = errors.New("no more pieces are wanted")

// pieces reads and decodes on many lanes at once, and yields the pieces of each reading in turn.
// A piece is freed when the loop moves on, so its kernels must have been waited for.
func (r *run) pieces(readings ...reading) iter.Seq2[*piece, error] {
	return func(yield func(*piece, error) bool) {
		crew := &job.Crew[*queue, *passDecoder, *piece]{
			Size: min(2*r.executor.cores, maxLanes), Admit: r.admit,
			Hire: func() (*queue, error) { return r.executor.newQueue(r.ctx, r.job, false) },
			Work: func(ctx context.Context, q *queue, d *passDecoder, output func(*piece) error) error {
				d.queue, q.credit = q, &d.unspent
				return d.run(ctx, output)
			},
			Done: func(d *passDecoder) {
				r.job.Device.Give(d.unspent)
				r.paged.Add(-d.weight)
			},
		}
		err := crew.Run(r.ctx, r.passes(readings), func(p *piece) error {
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

// pageBudget is the most for passes to hold. They leave the states some memory to grow into at once.
func (r *run) pageBudget() int64 {
	return max(min(r.job.Limits.PassBytes, (r.job.Device.Available()+r.paged.Load())/3*2), 1)
}

// admit charges for a pass ahead, so that no state takes the memory that it is about to use.
func (r *run) admit(d *passDecoder, running int64, alone bool) (int64, bool) {
	weight := d.pass.Held(d.pieceRows * decodedBytes(d.fields))
	if weight += weight / 32; running+weight <= r.pageBudget() && r.job.Device.Take(weight) == nil {
		d.unspent = weight
	} else if !alone {
		return 0, false
	}
	d.weight = d.unspent
	r.paged.Add(d.weight)
	return weight, true
}

func (r *run) passes(readings []reading) iter.Seq2[*passDecoder, error] {
	limits := r.job.Limits
	return func(yield func(*passDecoder, error) bool) {
		var previous *turn
		for _, reading := range readings {
			budget, rowBytes := r.pageBudget(), decodedBytes(reading.fields)
			target := scan.Target{Rows: limits.PieceRows, Bytes: min(budget/4, 256<<20), Held: budget / (maxLanes + 1), RowBytes: rowBytes, WholeFiles: limits.WholeFiles}
			for pass, err := range scan.Passes(reading.groups, target) {
				d := &passDecoder{pass: pass, fields: reading.fields, turn: previous.next()}
				if previous = d.turn; err == nil {
					d.pieceRows = min(limits.PieceRows, pass.Rows)
				}
				if rowBytes > 0 {
					d.pieceRows = min(d.pieceRows, limits.RowsPerPiece(rowBytes), max(r.job.Device.Available()/4+r.paged.Load()/4, rowBytes)/rowBytes)
				}
				if !yield(d, err) {
					return
				}
			}
		}
	}
}

func decodedBytes(fields []ir.Field) (total int64) {
	for _, field := range fields {
		_, width := ptx.DecodedType(field.Type)
		total += width + 1
	}
	return total
}
