package gpu

import (
	"context"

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

// stream reads and decodes row groups on many lanes at once, and hands on the pieces in order.
// consume must have waited for its kernels when it returns.
func (r *run) stream(groups []scan.Group, fields []ir.Field, consume func(*piece) error) error {
	var rowBytes int64
	for _, field := range fields {
		_, width := ptx.DecodedType(field.Type)
		rowBytes += width + 1
	}
	limits := r.job.Limits
	budget := max(min(limits.PassBytes, r.executor.memory.Limit/4), 1)
	pieceRows := min(limits.RowsPerPiece(rowBytes), max(r.executor.memory.Limit/8/max(rowBytes, 1), 1))
	if len(fields) == 0 {
		pieceRows = limits.PieceRows
	}
	crew := &job.Crew[*queue, *scan.Pass, *piece]{
		Size: r.executor.readers, Budget: budget,
		Weight: func(p *scan.Pass) int64 { return p.Bytes + min(p.Rows, pieceRows)*rowBytes },
		Hire:   func() (*queue, error) { return r.executor.newQueue(r.job, false) },
		Work: func(ctx context.Context, q *queue, pass *scan.Pass, output func(*piece) error) error {
			return (&passDecoder{queue: q, pass: pass, fields: fields}).run(ctx, pieceRows, output)
		},
	}
	target := scan.Target{Rows: limits.PieceRows, Bytes: min(budget/4, 256<<20), WholeFiles: limits.WholeFiles}
	err := crew.Run(r.ctx, scan.Passes(groups, target), func(p *piece) error {
		defer close(p.used)
		r.job.Counters.Pieces.Add(1)
		err := consume(p)
		if err != nil {
			_ = r.wait() // the piece is about to be freed
		}
		return err
	})
	for _, q := range crew.Workers {
		q.close()
	}
	return err
}
