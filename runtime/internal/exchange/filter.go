package exchange

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// filterRoom is the most bytes for a filter, which both the host and the machine hold.
func (r *runner) filterRoom() int64 { return min(r.room()/8, r.job.Host.Available()/16, 1<<30) }

// filtered gives a route the filter of a table that is away, if the stage that probes it needs a match. free is for after its use.
func (r *runner) filtered(route spill.Route, stage *ir.Pipeline, table *ir.State) (_ spill.Route, free func(), err error) {
	held := &memory.Holding{Account: r.job.Host}
	words := spill.FilterWords(r.away[table].Size().Rows, r.filterRoom())
	if words == 0 || route.Parts == 0 || !r.job.NeedsMatch(stage, table) || held.Set(8*words) != nil {
		return route, held.Release, nil
	}
	route.Filter = make(spill.Filter, words)
	return route, held.Release, r.job.Store.AddToFilter(r.ctx, route, r.away[table])
}

// probeRoute returns the route for the rows that are to probe a partitioned table, of which this worker has about so many.
// If a filter is likely to pay, each worker makes the words of its own partition, and all get them.
func (w *worker) probeRoute(stage *ir.Pipeline, table *ir.State, probes int64) (route spill.Route, free func(), err error) {
	r := w.runner
	route = w.tables[table]
	held := &memory.Holding{Account: r.job.Host}
	if !r.job.NeedsMatch(stage, table) {
		return route, held.Release, nil
	}
	each, err := w.agreeOnFilter(r.away[table].Size().Rows, probes)
	if err != nil || each == 0 {
		return route, held.Release, err
	}
	if err := held.Set(8 * each * int64(route.Parts)); err != nil {
		return route, nil, err
	}
	route.Filter = make(spill.Filter, each*int64(route.Parts))
	if err := r.job.Store.AddToFilter(r.ctx, route, r.away[table]); err != nil {
		return route, nil, err
	}
	own := slices.Clone(route.Filter[each*int64(w.task.Worker):][:each])
	err = w.broadcastWords(own, func(from int, words []uint64) { copy(route.Filter[each*int64(from):], words) })
	return route, held.Release, err
}

// agreeOnFilter returns the words for each partition, or 0 if a filter would be too large for some worker, or for the rows that it could drop.
func (w *worker) agreeOnFilter(rows, probes int64) (words int64, err error) {
	const bytesPerProbe = 2
	room := w.runner.filterRoom()
	all, err := w.broadcast(Message{Numbers: []int64{rows, probes, room}})
	if err != nil {
		return 0, err
	}
	probes = 0
	for _, m := range all {
		rows = max(rows, m.Numbers[0])
		probes += m.Numbers[1]
		room = min(room, m.Numbers[2])
	}
	workers := int64(len(all))
	return spill.FilterWords(rows, min(room, probes/workers*bytesPerProbe)/workers), nil
}
