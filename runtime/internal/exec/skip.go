package exec

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// BytesToRead returns the stored size of what the job's scans would stream if nothing that it learns pruned them.
// It leaves out those that only fetch a few rows late.
func (j *Job) BytesToRead() (total int64) {
	for _, p := range j.Pipelines {
		if p.Scan == nil || j.fetches(p) {
			continue
		}
		splits, _ := j.keptSplits(context.Background(), p.Scan) // the scan reports it
		for _, split := range splits {
			total += split.StoredBytes()
		}
	}
	return total
}

func (j *Job) fetches(p *ir.Pipeline) bool {
	if !p.Body.UsesPosition() {
		return false
	}
	guards := j.guardsOf(p)
	return guards.fetches()
}

func (j *Job) keptSplits(ctx context.Context, s *ir.TableScan) ([]table.Split, error) {
	tested := testedColumns(s)
	return j.Tables[s.Table].SplitsThat(ctx, s.Columns, func() func(table.Split) bool {
		keeps := j.test(s)
		stats := make([]format.Stats, len(s.Columns))
		return func(split table.Split) bool {
			for _, column := range tested {
				stats[column] = split.Chunk(column).Stats
			}
			return keeps(stats)
		}
	})
}

// testedColumns lists those whose statistics a scan's keep region reads.
func testedColumns(s *ir.TableScan) (columns []int) {
	if s.Keep == nil {
		return nil
	}
	s.Keep.Walk(func(v *ir.Value) {
		if v.Op.Info().Operand == ir.ColumnOperand && !slices.Contains(columns, v.Index) {
			columns = append(columns, v.Index)
		}
	})
	return columns
}

// Filter returns the test of whether any of the query's scans of a table may need some files.
func (j *Job) Filter(name string) table.Filter {
	var filters []table.Filter
	for _, p := range j.Query.Pipelines {
		if p.Scan == nil || p.Scan.Table != name || j.fetches(p) {
			continue
		}
		if p.Scan.Keep == nil {
			return nil
		}
		filters = append(filters, j.fileTest(p))
	}
	return func(known table.Known) bool {
		return slices.ContainsFunc(filters, func(keeps table.Filter) bool { return keeps(known) })
	}
}

// fileTest runs a scan's keep region again only if what it reads has changed, which it seldom has from one file to the next.
func (j *Job) fileTest(p *ir.Pipeline) table.Filter {
	s, demanded := p.Scan, j.guardsOf(p).of
	keeps, tested := j.test(s), testedColumns(s)
	stats := make([]format.Stats, len(s.Columns))
	var kept, hasRun bool
	return func(known table.Known) bool {
		for column, c := range demanded {
			if column != rowNumber && c.Listed && c.Filled && !known.MayHold(s.Columns[column], c.Values) {
				return false
			}
		}
		isSame := hasRun
		for _, column := range tested {
			own := known.Stats(s.Columns[column])
			isSame = isSame && own == stats[column]
			stats[column] = own
		}
		if !isSame {
			kept = keeps(stats)
			hasRun = true
		}
		return kept
	}
}

// test returns a function that runs the scan's keep region on its columns' statistics.
func (j *Job) test(s *ir.TableScan) func([]format.Stats) bool {
	var current []format.Stats
	interpreter := &ir.Interpreter{Input: func(v *ir.Value, args []ir.Const) ir.Const {
		if v.Op.Info().Operand == ir.ColumnOperand {
			return statistic(v, &current[v.Index])
		}
		return j.input(v, args)
	}}
	return func(stats []format.Stats) bool {
		current = stats
		if s.Keep == nil {
			return true
		}
		keep, failed := interpreter.Run(s.Keep)
		return failed != nil || keep[0].Bool()
	}
}

func statistic(v *ir.Value, stats *format.Stats) ir.Const {
	bound := stats.Min
	switch v.Op {
	case ir.OpBounded:
		return ir.BoolConst(stats.Bounded)
	case ir.OpAnyNull:
		return ir.BoolConst(stats.AnyNull)
	case ir.OpAnyFilled:
		return ir.BoolConst(stats.AnyFilled)
	case ir.OpMax:
		bound = stats.Greatest()
	}
	bound.Rep = v.Rep // the schema's type may be wider than the file's
	return bound
}
