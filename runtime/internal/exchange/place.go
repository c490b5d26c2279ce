package exchange

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// placed is a state whose rows are on the workers that are to read them.
type placed struct {
	part
	// window is the whole state's. The job has that of this worker's part.
	window exec.Window
}

// route gives each worker the rows whose first fields hash to it.
func (w *worker) route(keys int) spill.Route {
	const level = 1 << 32 // which no worker's own splitting reaches
	return spill.Route{Parts: w.task.Workers, Keys: keys, Seed: level, HashMask: w.runner.job.HashMask()}
}

// sizes returns how many rows each worker has of a state, and about how many bytes all of them keep.
func (w *worker) sizes(s *ir.State) (counts []int64, bytes int64, err error) {
	window, err := w.runner.job.Window(s)
	if err != nil {
		return nil, 0, err
	}
	own := w.runner.sizeOf(s)
	if own.Rows > window.End {
		own.Bytes = own.Bytes / own.Rows * window.End
	}
	all, err := w.broadcast(Message{Numbers: []int64{own.Rows, own.Bytes}})
	if err != nil {
		return nil, 0, err
	}
	for _, m := range all {
		counts = append(counts, m.Numbers[0])
		bytes += m.Numbers[1]
	}
	return counts, bytes, nil
}

// sizeOf measures a state that nothing has read yet, as its rows would be on the host.
func (r *runner) sizeOf(s *ir.State) spill.Size {
	if rows, isAway := r.away[s]; isAway {
		return rows.Size()
	}
	size := spill.Size{Text: r.machine.TextBytes(s)}
	size.Rows, _ = r.machine.Held(s)
	size.Bytes = size.Text + size.Rows*spill.RowBytes(exec.FlushedReps(s))
	return size
}

// take empties a state that nothing has read yet into the partitions of a route.
func (r *runner) take(s *ir.State, route spill.Route) ([]spill.RowSet, error) {
	rows, isAway := r.away[s]
	if !isAway {
		return r.divert(s, route, sink{exported: true}, func() error { return nil })
	}
	delete(r.away, s)
	delete(r.sinks, s)
	if route.Parts == 0 {
		return []spill.RowSet{rows}, nil
	}
	return r.job.Store.Split(r.ctx, rows, route, true)
}

// partition moves each of a state's rows to the worker that a route gives it. It returns how many each then has.
func (w *worker) partition(s *ir.State, route spill.Route) (counts []int64, err error) {
	parts, err := w.runner.take(s, route)
	if err != nil {
		return nil, err
	}
	w.runner.away[s], counts, err = w.shuffle(parts)
	return counts, err
}

// placeTable partitions a table and returns the route, or else gives it whole to every worker and returns the zero route.
func (w *worker) placeTable(table *ir.State) (route spill.Route, err error) {
	if route, ok := w.tables[table]; ok {
		return route, nil
	}
	counts, bytes, err := w.sizes(table)
	switch {
	case err != nil:
		return route, err
	case table.Keys > 0 && bytes > w.task.BroadcastLimit && w.task.Workers > 1:
		route = w.route(table.Keys)
		counts, err = w.partition(table, route)
	case w.task.Workers > 1 || !w.runner.isOnlyProbed(table):
		counts, err = w.broadcastTable(table)
	}
	if err != nil {
		return route, err
	}
	w.tables[table] = route
	w.report.TableRows = max(w.report.TableRows, counts[w.task.Worker])
	if route.Parts > 0 { // whose filters are made on the host
		return route, nil
	}
	return route, w.runner.bringBack(table)
}

// broadcastTable gives every worker the rows in the same order, so that marks can go by their numbers.
func (w *worker) broadcastTable(table *ir.State) (counts []int64, err error) {
	own, err := w.runner.take(table, spill.Route{})
	if err != nil {
		return nil, err
	}
	all, err := w.broadcast(Message{Rows: own[0]})
	w.runner.away[table] = rowsOf(all)
	return slices.Repeat([]int64{w.runner.away[table].Size().Rows}, len(all)), err
}

// isOnlyProbed reports whether no pipeline marks or reads a table.
func (r *runner) isOnlyProbed(table *ir.State) bool {
	reads := func(p *ir.Pipeline) bool { return p.State == table }
	return !isMarked(r.job.Query, table) && !slices.ContainsFunc(r.job.Pipelines, reads)
}

// bringBack leaves a table on the machine if it can, so that it is indexed once for all its probes.
func (r *runner) bringBack(table *ir.State) error {
	rows, isAway := r.away[table]
	if !isAway || !r.isOnlyProbed(table) || !r.fits(table, rows.Size()) {
		return nil
	}
	defer rows.Free()
	delete(r.away, table)
	return r.machine.Load(table, rows)
}

// tableAsSource returns a pipeline over the worker's part of a table's rows, with everyone's marks.
func (w *worker) tableAsSource(p *ir.Pipeline) (_ *ir.Pipeline, own part, err error) {
	r, table := w.runner, p.State
	route, err := w.placeTable(table)
	if err != nil {
		return nil, own, err
	}
	if route.Parts > 0 {
		counts, _, err := w.sizes(table)
		if err != nil {
			return nil, own, err
		}
		return p, partAmong(counts, w.task.Worker), nil
	}
	var marks bitmap
	if err := w.broadcastWords(r.marks[table], func(_ int, words []uint64) { marks.merge(words) }); err != nil {
		return nil, own, err
	}
	own = w.task.partOf(r.away[table].Size().Rows)
	plain := overRows(p)
	r.away[plain.State] = spill.WithField(r.away[table], len(table.Fields), marks.has).Slice(own.first, own.first+own.rows)
	return plain, own, nil
}

// partAmong takes how many rows each worker has.
func partAmong(counts []int64, worker int) part {
	own := part{rows: counts[worker]}
	for i, rows := range counts {
		if i < worker {
			own.first += rows
		}
		own.total += rows
	}
	return own
}

// placeSource moves a state's rows to where they can be read apart from the others, unless that has been done.
func (w *worker) placeSource(s *ir.State) (part, error) {
	if source, ok := w.sources[s]; ok {
		return source.part, nil
	}
	window, err := w.runner.job.Window(s)
	if err != nil {
		return part{}, err
	}
	counts, err := w.move(s)
	if err != nil {
		return part{}, err
	}
	all := partAmong(counts, w.task.Worker)
	own := window.After(all.first).Clamp(all.rows)
	if s.IsSorted() {
		w.runner.job.SetWindow(s, own)
	}
	inWindow := part{first: window.Clamp(all.first).Rows(), rows: own.Rows(), total: window.Clamp(all.total).Rows()}
	w.sources[s] = placed{inWindow, window}
	return inWindow, nil
}

// move returns how many rows each worker then has. A state that is small enough goes to one.
func (w *worker) move(s *ir.State) (counts []int64, err error) {
	if s.Kind == ir.Groups && len(s.Fields) == 0 {
		counts, err = w.moveToFirst(s)
		counts[0] = 1 // even if no worker had a row for it
		return counts, err
	}
	counts, bytes, err := w.sizes(s)
	if err != nil || s.Kind == ir.Rows && !s.IsSorted() && s.Frames == nil {
		return counts, err
	}
	all := partAmong(counts, 0)
	staysWhole := bytes <= w.task.BroadcastLimit/8 || s.Frames != nil && s.Frames.Keys == 0 || w.task.Workers == 1
	switch {
	case all.total == 0 || staysWhole && all.total == slices.Max(counts):
		return counts, nil
	case staysWhole:
		return w.moveToFirst(s)
	case s.KeyCount() > 0:
		return w.partition(s, w.route(s.KeyCount()))
	}
	return w.moveToRanges(s, counts)
}

// moveToFirst counts the rows only for the worker that gets them.
func (w *worker) moveToFirst(s *ir.State) (counts []int64, err error) {
	counts = make([]int64, w.task.Workers)
	own, err := w.runner.take(s, spill.Route{})
	if err != nil {
		return counts, err
	}
	w.runner.away[s], err = w.gather(own[0])
	counts[0] = w.runner.away[s].Size().Rows
	return counts, err
}

// moveToRanges gives the workers ranges of some sorted rows, in order. Each adds to the sample as it has rows.
func (w *worker) moveToRanges(s *ir.State, counts []int64) ([]int64, error) {
	const samplesPerRange = 128
	r := w.runner
	taken, err := r.take(s, spill.Route{})
	if err != nil {
		return nil, err
	}
	r.away[s] = taken[0]
	own := partAmong(counts, w.task.Worker)
	sample, err := spill.Sample(taken[0], 1+int(samplesPerRange*float64(len(counts))*float64(own.rows)/float64(own.total)))
	if err != nil {
		return nil, err
	}
	var m Message
	if sample != nil {
		m.Rows = spill.RowSet{spill.Held(sample.Batch())}
	}
	all, err := w.broadcast(m)
	if err != nil {
		return nil, err
	}
	samples := rowsOf(all)
	defer samples.Free()
	sample = vec.NewBuilder(s.Fields)
	err = samples.Each(func(batch *column.Batch) error {
		sample.Append(vec.From(batch).Fields, batch.Rows)
		return nil
	})
	if err != nil || sample.Rows == 0 {
		return make([]int64, len(counts)), err
	}
	return w.partition(s, spill.ByRange(sample, s.Order, len(counts), false))
}
