package exec

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// SplitsToShare returns those of a table that any of the job's scans may read, for a client to share out, and counts
// the others as skipped. Resident columns are shared out whatever a query skips, so that each worker gets the same again.
func (j *Job) SplitsToShare(ctx context.Context, name string) ([]table.Split, error) {
	t := j.Tables[name]
	all := t.BareSplits()
	if j.InMemory {
		return all, nil
	}
	isKept := map[int64]bool{} // by their first rows
	var scans int64
	for _, p := range j.Pipelines {
		if p.Scan == nil || p.Scan.Table != name {
			continue
		}
		scans++
		if j.fetches(p) {
			continue
		}
		kept, err := j.keptSplits(ctx, p.Scan)
		if err != nil {
			return nil, err
		}
		for _, split := range kept {
			isKept[split.FirstRow] = true
		}
	}
	kept := slices.DeleteFunc(all, func(split table.Split) bool { return !isKept[split.FirstRow] })
	splits, rows := t.Extent()
	j.Counters.countSkipped(scans*(splits-int64(len(kept))), scans*(rows-table.Rows(kept)))
	return kept, nil
}

// NeedsMatch reports whether a pipeline writes and marks nothing for a row that finds no match in a table.
func (s *Statement) NeedsMatch(p *ir.Pipeline, probed *ir.State) bool {
	return slices.ContainsFunc(s.guardsOf(p).probes, func(probe *ir.Value) bool { return probe.State == probed })
}
