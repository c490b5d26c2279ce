package cpu

import (
	"context"
	"iter"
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

func (c *residentColumn) Bytes() int64 { return c.held.Size() }
func (c *residentColumn) Free()        { c.held.Release() }

// load decodes whole columns for the in-memory executor.
func (r *run) load(ctx context.Context, groups []scan.Group, fields []ir.Field) ([]*residentColumn, error) {
	var reps []ir.Rep
	var columns []*residentColumn
	var err error
	for _, field := range fields {
		c := &residentColumn{held: ledger.Holding{Account: r.executor.account}}
		reps, columns = append(reps, field.Type.Rep(), ir.Bool), append(columns, c)
		if err == nil {
			err = c.reserve(field.Type.Rep(), scan.Rows(groups))
		}
	}
	if err == nil {
		err = r.fill(ctx, columns, reps, r.fileTasks(groups, fields))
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

func (c *residentColumn) reserve(rep ir.Rep, rows int64) error {
	if err := c.held.Set(min(rows, 1<<50) * (vec.New(rep, 1).Bytes() + 1)); err != nil {
		return err
	}
	c.Data, c.Valid = vec.New(rep, int(rows)), make([]bool, 0, rows)
	c.Data.Resize(0)
	return nil
}

// fill decodes on every core, and appends in order. reps has each column's type, and then a bool.
func (r *run) fill(ctx context.Context, columns []*residentColumn, reps []ir.Rep, tasks iter.Seq2[task, error]) error {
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
	err := crew.Run(ctx, tasks, func(batch *vec.Batch) error {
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
	return err
}
