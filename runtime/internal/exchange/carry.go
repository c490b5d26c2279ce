package exchange

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// Carried has what a job's scans read of the tables that only the client can, by their pipelines' IDs. It travels with the tasks.
type Carried map[int]*column.Batch

// CarriedRows is a task's part of one such scan, encoded.
type CarriedRows struct {
	Size   spill.Size
	Packed []byte
}

// mostCarriedBytes is for one query. Its tasks pass through a cluster's scheduler.
const mostCarriedBytes = 64 << 20

// cutAtScan returns a pipeline that only appends each row's position and columns, and one that does the rest.
func cutAtScan(p *ir.Pipeline) (head, tail *ir.Pipeline) {
	position := []*ir.Value{{Op: ir.OpPosition, Rep: ir.I64}}
	body := &ir.Region{Values: slices.Concat(position, p.Body.Values)}
	return cutBefore(&ir.Pipeline{Scan: p.Scan, Body: body}, body.Values, position)
}

// Carry scans those of a job's tables that are in this process.
func Carry(ctx context.Context, j *exec.Job, m exec.Machine) (Carried, error) {
	r := newRunner(ctx, j, m)
	carried := Carried{}
	left := int64(mostCarriedBytes)
	for _, p := range j.Pipelines {
		if p.Scan == nil || j.Tables[p.Scan.Table].IsLocal() {
			continue
		}
		batch, err := r.carry(p, left)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", p.Scan.Table, err)
		}
		carried[p.ID] = batch
		left -= batch.Bytes()
	}
	return carried, nil
}

// carry returns the rows in the order of their table.
func (r *runner) carry(p *ir.Pipeline, mostBytes int64) (*column.Batch, error) {
	head, _ := cutAtScan(p)
	out := sink{passing: true, exported: true}
	out.admit = func(bytes int64) error {
		if bytes <= mostBytes {
			return nil
		}
		return fmt.Errorf("a query takes at most %s of the sources in this process to a cluster's workers; give them Parquet files on shared storage",
			humanize.IBytes(mostCarriedBytes))
	}
	parts, err := r.divert(head.Sink(), spill.Route{}, out, func() error { return r.step(head, new(firstPosition(p))) })
	if err != nil {
		return nil, err
	}
	defer parts[0].Free()
	batches, err := parts[0].Batches()
	if err != nil || len(batches) == 0 {
		return &column.Batch{}, err
	}
	all := column.Concat(batches)
	positions := all.Columns[0].Values.(column.Array[int64])
	order := make([]int32, all.Rows)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(positions[a], positions[b]) })
	return all.Take(order), nil
}

func (c Carried) partFor(t *Task) map[int]CarriedRows {
	parts := map[int]CarriedRows{}
	for id, batch := range c {
		own := t.partOf(int64(batch.Rows))
		rows := batch.Slice(int(own.first), int(own.first+own.rows))
		parts[id] = CarriedRows{spill.SizeOf(rows), spill.Encode(rows)}
	}
	return parts
}

func (c CarriedRows) rowSet() spill.RowSet {
	if c.Size.Rows == 0 {
		return nil
	}
	return spill.RowSet{spill.HeldPacked(c.Size, c.Packed)}
}
