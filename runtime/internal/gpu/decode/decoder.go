package decode

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Decoder decodes for one run of a query.
type Decoder struct {
	Client  *device.Client
	Readers *Readers
	// Host is charged for what the host decompresses, rewrites or decodes.
	Host     *memory.Account
	Limits   exec.Limits
	Counters *exec.Counters
	Timeline *timeline.Recorder // may be nil
	// ExactAllocations gives each page an allocation of its own, so that a memory checker sees its bounds.
	ExactAllocations bool

	reserved atomic.Int64
}

// Request asks for some columns of some splits.
type Request struct {
	Splits []table.Split
	Fields []ir.Field
}

// Rows returns how many rows the request's pieces have in all.
func (r Request) Rows() int64 { return table.Rows(r.Splits) }

// Reserved returns the device memory of the passes under way. Ending the loop over Pieces frees it.
func (d *Decoder) Reserved() int64 { return d.reserved.Load() }

// maxStreams leaves each stream a hardware queue of its own.
const maxStreams = 15

var errUnwanted = errors.New("no more pieces are wanted")

// Pieces yields the pieces of each request in order. A piece is overwritten or freed when the loop
// moves on or ends, so the kernels that use it must have been waited for.
func (d *Decoder) Pieces(ctx context.Context, requests ...Request) iter.Seq2[*device.Piece, error] {
	return func(yield func(*device.Piece, error) bool) {
		workers := &exec.Pool[*device.Queue, *pass, loan]{
			Size:      min(2*d.Readers.count, maxStreams),
			Admit:     d.admit,
			Done:      d.release,
			NewWorker: func() (*device.Queue, error) { return d.Client.NewQueue(device.Background) },
			Work: func(ctx context.Context, q *device.Queue, p *pass, output func(loan) error) error {
				return p.run(ctx, q, output)
			},
		}
		var last *table.Pass // which may never be admitted
		passes := func(yield func(*pass, error) bool) {
			for p, err := range d.passes(ctx, requests) {
				last = p.source
				if !yield(p, err) {
					return
				}
			}
		}
		err := workers.Run(ctx, passes, func(l loan) error {
			defer close(l.returned)
			d.Counters.Pieces.Add(1)
			if !yield(l.piece, nil) {
				return errUnwanted
			}
			return nil
		})
		if last != nil {
			last.Release()
		}
		for _, q := range workers.Workers {
			q.Close()
		}
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(nil, err)
		}
	}
}

// budget is the most for all passes to hold. They leave the states some memory to grow into at once.
func (d *Decoder) budget() int64 {
	available := d.Client.Account.Available() + d.Reserved()
	return max(min(d.Limits.PassBytes, available/4*3), 1)
}

// admit reserves a pass's memory, so that no state takes what the pass is about to use. running is
// the memory of the passes under way. A pass that would be alone starts even with no reservation.
func (d *Decoder) admit(p *pass, running int64, alone bool) (size int64, ok bool) {
	size = p.source.Held(p.decodedBytes())
	size += size / 32 // for padding, and the lists of pages
	if running+size <= d.budget() {
		if reservation, err := d.Client.Reserve(size); err == nil {
			p.reservation = reservation
			p.reserved = size
			d.reserved.Add(size)
			return size, true
		}
	}
	return size, alone
}

// release undoes admit, once a pass has ended.
func (d *Decoder) release(p *pass) {
	if p.reservation != nil {
		p.reservation.Release()
		d.reserved.Add(-p.reserved)
	}
	p.source.Release()
	close(p.ended)
}

// passes cuts the requests into passes, by the memory that is available when each is reached.
func (d *Decoder) passes(ctx context.Context, requests []Request) iter.Seq2[*pass, error] {
	return func(yield func(*pass, error) bool) {
		var previous *ticket
		var previousEnded chan struct{}
		ctx, stop := table.ReadingOn(ctx, alikeSplits(requests), d.Host)
		defer stop()
		for _, request := range requests {
			rowBytes := decodedRowBytes(request.Fields)
			for source, err := range table.Passes(ctx, request.Splits, d.target(rowBytes)) {
				p := &pass{decoder: d, source: source, fields: request.Fields, ticket: newTicket(previous)}
				p.ended, p.previousEnded = make(chan struct{}), previousEnded
				previous, previousEnded = p.ticket, p.ended
				if err == nil {
					p.pieceRows = d.pieceRows(source.Rows, rowBytes)
				}
				if !yield(p, err) {
					return
				}
			}
		}
	}
}

// alikeSplits returns those of the first remote requests that all want the same columns, as those for a table's segments do.
// Another scan's are not fetched so far ahead, since the scans before it may yet rule them out.
func alikeSplits(requests []Request) (splits []table.Split) {
	for _, r := range requests {
		if len(r.Splits) > 0 && !r.Splits[0].File.Object.Store.IsRemote() || !slices.Equal(r.Fields, requests[0].Fields) {
			break
		}
		splits = append(splits, r.Splits...)
	}
	return splits
}

// target returns the size that passes should have.
func (d *Decoder) target(rowBytes int64) table.Target {
	budget := d.budget()
	return table.Target{
		Rows:       d.Limits.PieceRows,
		Bytes:      min(budget/4, 256<<20),
		Held:       budget / (maxStreams + 1),
		RowBytes:   rowBytes,
		WholeFiles: d.Limits.WholeFiles,
		Assembled:  max(budget/4, 1),
		Account:    d.Host,
	}
}

// pieceRows returns how many of a pass's rows to decode at once.
func (d *Decoder) pieceRows(passRows, rowBytes int64) int64 {
	rows := min(d.Limits.PieceRows, passRows)
	if rowBytes == 0 {
		return rows
	}
	room := d.Client.Account.Available()/4 + d.Reserved()/4
	return min(rows, d.Limits.RowsPerPiece(rowBytes), max(room/rowBytes, 1))
}

func decodedWidth(field ir.Field) int64 {
	_, width := ptx.DecodedType(field.Type)
	return width
}

func decodedRowBytes(fields []ir.Field) (total int64) {
	for _, field := range fields {
		total += decodedWidth(field)
		if field.Nullable {
			total++
		}
	}
	return total
}
