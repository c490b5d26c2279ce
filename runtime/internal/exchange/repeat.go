package exchange

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// repeater runs a query's repeats. A turn's rows pass through the host, where they spill as any that are away do.
type repeater struct {
	*runner
	// isDone marks the pipelines whose last run still counts.
	isDone map[*ir.Pipeline]bool
}

// run takes the pipelines from first up to end, among which more repeats may start.
func (r *repeater) run(first, end int) error {
	for id := first; id < end; id++ {
		p := r.job.Query.Pipelines[id]
		inner := repeatAt(r.job.Query, id)
		var err error
		switch {
		case inner != nil && !r.isDone[p]:
			err = r.repeat(inner)
		case inner == nil && !r.isDone[p] && slices.Contains(r.job.Pipelines, p):
			r.position = firstPosition(p)
			err = r.runWithin(p)
		}
		if err != nil {
			return err
		}
		r.isDone[p] = true
		if inner != nil {
			id = inner.End - 1
		}
	}
	return nil
}

func repeatAt(q *ir.Query, id int) *ir.Repeat {
	for _, repeat := range q.Repeats {
		if repeat.First == id {
			return repeat
		}
	}
	return nil
}

// runWithin drops no state, since another turn may need it.
func (r *repeater) runWithin(p *ir.Pipeline) error {
	return profiled(r.job, p, func() (int64, error) { return r.runPipeline(p, nil) })
}

func (r *repeater) repeat(repeat *ir.Repeat) error {
	q := r.job.Query
	first, changing := q.Pipelines[repeat.First], changingStates(q, repeat)
	isWanted := slices.Contains(r.job.Pipelines, first)
	seen := &seenRows{keys: map[string]struct{}{}, held: memory.Holding{Account: r.job.Host}}
	defer seen.held.Release()
	position := firstPosition(first)
	for turn := 0; r.ctx.Err() == nil; turn++ {
		rows, err := r.takeNext(repeat, seen)
		var total int64
		if err == nil {
			total, err = r.sum(rows.Size().Rows)
		}
		if err != nil || turn > 0 && (total == 0 || !isWanted) {
			rows.Free()
			return err
		}
		for s := range changing {
			r.drop(s)
		}
		for _, p := range q.Pipelines[repeat.First:repeat.End] {
			r.isDone[p] = r.isDone[p] && !uses(p, changing)
		}
		r.away[repeat.Last] = rows
		if isWanted {
			r.position = position
			if err := r.runWithin(first); err != nil {
				return err
			}
			position = r.position
			isWanted, err = r.wantsMore(first)
			if err != nil {
				return err
			}
		}
		if err := r.run(repeat.First+1, repeat.End); err != nil {
			return err
		}
	}
	return context.Cause(r.ctx)
}

// sum adds up a number of each worker's, so that all take the same turns.
func (r *repeater) sum(own int64) (int64, error) {
	if r.worker == nil {
		return own, nil
	}
	return r.worker.sum(own)
}

// wantsMore is false if a pipeline's sink keeps only its first rows, and has them.
func (r *repeater) wantsMore(p *ir.Pipeline) (bool, error) {
	if !exec.EndsEarly(p) {
		return true, nil
	}
	window, err := r.job.Window(p.Sink())
	if err != nil {
		return false, err
	}
	rows, err := r.sum(r.job.Profile.StateRows[p.Sink().ID])
	return rows < window.End, err
}

func uses(p *ir.Pipeline, states map[*ir.State]bool) bool {
	return slices.ContainsFunc(p.States(), func(s *ir.State) bool { return states[s] })
}

// changingStates returns those that start afresh in each turn of a repeat.
func changingStates(q *ir.Query, repeat *ir.Repeat) map[*ir.State]bool {
	changing := map[*ir.State]bool{repeat.Last: true, repeat.Next: true}
	for count := 0; count < len(changing); {
		count = len(changing)
		for _, p := range q.Pipelines[repeat.First+1 : repeat.End] {
			inner := repeatAt(q, p.ID)
			if !uses(p, changing) && (inner == nil || !changing[inner.Next]) {
				continue
			}
			written := append(p.Marked(), p.Sink())
			if inner != nil { // all of which has to run again, for its first pipeline to
				written = append(written, inner.Next, inner.Last)
			}
			for _, s := range slices.DeleteFunc(written, func(s *ir.State) bool { return s == nil }) {
				changing[s] = true
			}
		}
	}
	return changing
}

// takeNext empties the state that a turn has filled, and returns the rows for the next.
func (r *repeater) takeNext(repeat *ir.Repeat, seen *seenRows) (spill.RowSet, error) {
	rows, err := r.gatherNext(repeat)
	if err != nil || !repeat.Distinct {
		return rows, err
	}
	defer rows.Free()
	unseen := r.job.Store.NewCollector()
	err = rows.Each(func(batch *column.Batch) error {
		if r.ctx.Err() != nil {
			return context.Cause(r.ctx)
		}
		return seen.addNew(batch, unseen)
	})
	return unseen.Parts[0], err
}

// gatherNext brings equal rows to one worker, if they are to be told apart.
func (r *repeater) gatherNext(repeat *ir.Repeat) (spill.RowSet, error) {
	isShuffled := repeat.Distinct && r.worker != nil
	var route spill.Route
	if isShuffled {
		route = r.worker.route(len(repeat.Next.Fields))
	}
	parts, err := r.take(repeat.Next, route)
	if err != nil {
		return nil, err
	}
	if !isShuffled {
		return parts[0], nil
	}
	rows, _, err := r.worker.shuffle(parts)
	return rows, err
}

// seenRows is the rows that a repeat has had. It lasts from turn to turn, so that each takes time only for its own.
type seenRows struct {
	keys map[string]struct{}
	held memory.Holding
}

// addNew gives a collector the rows of a batch that have not been seen.
func (s *seenRows) addNew(batch *column.Batch, unseen *spill.Partitioner) error {
	const bytesPerKey = 64 // in the map, as it grows
	rows := vec.From(batch)
	var kept []int32
	var key []byte
	size := s.held.Size()
	for row := range batch.Rows {
		key = key[:0]
		for _, field := range rows.Fields {
			value := field.At(row)
			key = binary.AppendVarint(binary.AppendVarint(key, int64(value.Bits.Lo)), value.Bits.Hi)
			key = append(binary.AppendUvarint(key, uint64(len(value.Str))), value.Str...)
		}
		if _, isSeen := s.keys[string(key)]; !isSeen {
			s.keys[string(key)] = struct{}{}
			kept = append(kept, int32(row))
			size += bytesPerKey + int64(len(key))
		}
	}
	if err := s.held.Set(size); err != nil {
		return fmt.Errorf("a recursive UNION without ALL must remember its rows: %w", err)
	}
	if len(kept) == 0 {
		return nil
	}
	taken := rows.Empty(len(kept))
	taken.AppendAt(rows.Fields, kept)
	return unseen.Add(taken.Batch())
}
