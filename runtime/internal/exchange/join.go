package exchange

import (
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// join is a stage whose table is away, and too large to load whole.
type join struct {
	runner *runner
	stage  *ir.Pipeline
	table  *ir.State
	// These are for chunks, and so are seldom needed.
	finding, pairing, concluding func() *ir.Pipeline
}

func newJoin(r *runner, stage *ir.Pipeline, table *ir.State) *join {
	once := func(derive func(*ir.Pipeline, *ir.State) *ir.Pipeline) func() *ir.Pipeline {
		return sync.OnceValue(func() *ir.Pipeline { return derive(stage, table) })
	}
	return &join{r, stage, table, once(finding), once(pairing), once(concluding)}
}

// partitions joins a table's rows with probing rows that a route has partitioned already, and frees the latter.
func (j *join) partitions(rows spill.RowSet, probes []spill.RowSet, route spill.Route) error {
	defer slices.Concat(probes...).Free()
	if route.Parts == 0 {
		return j.chunks(rows, probes[0])
	}
	all := rows.Size().Rows
	return j.runner.eachPart(rows, route, route.Seed > 0, func(i int, part spill.RowSet) error {
		defer probes[i].Free()
		switch size := part.Size(); {
		case len(probes[i]) == 0:
			return nil
		case j.runner.fits(j.table, size):
			return j.with(part, func() error { return j.runner.stream(j.stage, probes[i], new(int64)) })
		case size.Rows > all/10*9: // one key has most of them
			return j.chunks(part, probes[i])
		default:
			finer := j.runner.hashRoute(j.table, size, route.Seed+1)
			split, err := j.runner.job.Store.Split(j.runner.ctx, probes[i], finer, true)
			if err != nil {
				return err
			}
			return j.partitions(part, split, finer)
		}
	})
}

// with calls run while the table holds some of its rows.
func (j *join) with(rows spill.RowSet, run func() error) error {
	return j.runner.loaded(j.table, rows, func() error {
		if err := run(); err != nil {
			return err
		}
		return j.runner.unload(j.table, rows)
	})
}

// chunks probes as many of the table's rows at a time as fit, with all the probing rows.
func (j *join) chunks(rows, probes spill.RowSet) error {
	each := func(p *ir.Pipeline) error {
		most := j.runner.room() / 2
		for _, chunk := range rows.Chunks(func(size spill.Size) bool { return j.runner.machine.Footprint(j.table, size) <= most }) {
			if err := j.with(chunk, func() error { return j.runner.stream(p, probes, new(int64)) }); err != nil {
				return err
			}
		}
		return nil
	}
	_, at := findProbe(j.stage.Body, j.table)
	switch j.stage.Body.Values[at].Op {
	case ir.OpEach:
		return each(j.stage)
	case ir.OpOuter:
		if err := each(j.pairing()); err != nil {
			return err
		}
	}
	hits, err := j.runner.divert(j.finding().Sink(), spill.Route{}, sink{passing: true}, func() error { return each(j.finding()) })
	if err != nil {
		return err
	}
	defer hits[0].Free()
	var matched bitmap
	err = hits[0].Each(func(batch *column.Batch) error {
		for _, row := range batch.Columns[0].Values.(column.Array[int64]) {
			matched.set(row)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return j.runner.stream(j.concluding(), spill.WithField(probes, len(j.stage.State.Fields), matched.has), new(int64))
}

// isMarked reports whether any of a query's pipelines marks a table's rows.
func isMarked(q *ir.Query, table *ir.State) bool {
	return slices.ContainsFunc(q.Pipelines, func(p *ir.Pipeline) bool { return slices.Contains(p.Marked(), table) })
}

// numbered returns a view of a table's rows. If they may be marked, it adds their numbers, which survive partitioning.
func (r *runner) numbered(table *ir.State) spill.RowSet {
	if !isMarked(r.job.Query, table) {
		return r.away[table]
	}
	return spill.WithField(r.away[table], len(table.Fields)+1, func(row int64) int64 { return row })
}

// unload keeps the marks of the numbered rows that a table was loaded with, and drops it.
func (r *runner) unload(table *ir.State, rows spill.RowSet) error {
	defer r.machine.Drop(table)
	if !isMarked(r.job.Query, table) {
		return nil
	}
	marked, err := r.machine.Marks(table)
	if err != nil {
		return err
	}
	marks := r.marks[table]
	err = rows.Each(func(batch *column.Batch) error {
		for i, row := range batch.Columns[len(table.Fields)+1].Values.(column.Array[int64]) {
			if marked[i] {
				marks.set(row)
			}
		}
		marked = marked[batch.Rows:]
		return nil
	})
	r.marks[table] = marks
	return err
}

// bitmap is a set of row numbers.
type bitmap []uint64

func (b bitmap) has(row int64) bool { return row/64 < int64(len(b)) && b[row/64]>>(row%64)&1 == 1 }

func (b *bitmap) set(row int64) {
	b.reach(int(row/64) + 1)
	(*b)[row/64] |= 1 << (row % 64)
}

func (b *bitmap) merge(other bitmap) {
	b.reach(len(other))
	for i, word := range other {
		(*b)[i] |= word
	}
}

func (b *bitmap) reach(words int) {
	if missing := words - len(*b); missing > 0 {
		*b = append(*b, make([]uint64, missing)...)
	}
}
