package cpu

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

type residentColumn struct {
	vec.Column
	held ledger.Holding
}

// load decodes whole columns for the in-memory executor.
func (r *run) load(ctx context.Context, groups []scan.Group, fields []ir.Field) ([]*residentColumn, error) {
	var reps []ir.Rep
	var columns []*residentColumn
	for _, field := range fields {
		reps = append(reps, field.Type.Rep(), ir.Bool)
		columns = append(columns, &residentColumn{vec.Column{Data: vec.New(field.Type.Rep(), 0)}, ledger.Holding{Account: r.executor.account}})
	}
	crew := r.crew(func() (*worker, error) { return &worker{run: r}, nil })
	allValid := &vec.Of[bool]{Values: slices.Repeat([]bool{true}, vectorRows)}
	crew.Ahead = 128
	crew.Work = func(ctx context.Context, w *worker, t task, output func(*vec.Batch) error) error {
		return t.read(ctx, w, func(decoded []vec.Column, _, n int) error {
			var parts []vec.Vector
			for _, c := range decoded {
				if parts = append(parts, c.Data, allValid); c.Valid != nil {
					parts[len(parts)-1] = &vec.Of[bool]{Values: c.Valid}
				}
			}
			batch := vec.NewBatch(reps)
			batch.Append(parts, n)
			return output(batch)
		})
	}
	err := crew.Run(ctx, r.fileTasks(groups, fields), func(batch *vec.Batch) error {
		for i, c := range columns {
			c.Data.Append(batch.Fields[2*i], batch.Rows)
			c.Valid = append(c.Valid, vec.Values[bool](batch.Fields[2*i+1])...)
			if err := c.held.Set(c.Data.Bytes() + int64(cap(c.Valid))); err != nil {
				return err
			}
		}
		return nil
	})
	for _, w := range crew.Workers {
		w.close()
	}
	for _, c := range columns {
		if err != nil {
			c.held.Release()
		} else if !slices.Contains(c.Valid, false) {
			c.Valid = nil
		}
	}
	return columns, err
}
