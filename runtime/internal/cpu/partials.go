package cpu

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// sink is a worker's part of a state: a *groupTable or a *rowBuffer. Once groups are merged, it is a *mergedGroups.
type sink interface {
	size() (rows int, bytes int64)
	holding() *memory.Holding
	// drain returns its rows as an exec.Outlet takes them, and leaves it as new.
	drain() *vec.Builder
}

// partials gives the workers of a step their parts of its sink: first those that earlier steps left.
type partials struct {
	run  *run
	step *exec.Step
	keep int64
	// room is for all of them. Merging, sorting or indexing them takes as much again.
	room int64

	mu    sync.Mutex
	all   []sink
	taken int
}

func (r *run) newPartials(step *exec.Step) (*partials, error) {
	s := &partials{run: r, step: step, all: r.partials[step.Sink()]}
	if step.Sink() == nil {
		return s, nil
	}
	_, held := r.Held(step.Sink())
	window, err := r.job.Window(step.Sink())
	s.keep, s.room = window.End, r.job.SinkRoom(step, r.Available()+held)/2
	return s, err
}

func (s *partials) take() sink {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch state := s.step.Sink(); {
	case state == nil || state.Kind == ir.Result:
		return nil
	case s.taken < len(s.all):
	case state.Kind == ir.Groups:
		s.all = append(s.all, s.run.newGroupTable(state))
	default:
		s.all = append(s.all, s.run.newRowBuffer(state, s.keep))
	}
	s.taken++
	return s.all[s.taken-1]
}

// maxPartialRows leaves room for a vector more, since rows are numbered by int32.
const maxPartialRows = math.MaxInt32 - 2*vectorRows

var errTooManyRows = errors.New("a state on the CPU holds at most 2^31 rows at a time")

// settle tells the ledger how large a partial has grown, or spills it.
func (s *partials) settle(partial sink) error {
	groups, isGroups := partial.(*groupTable)
	if isGroups {
		groups.sealIfFull()
	}
	rows, bytes := partial.size()
	if bytes == partial.holding().Size() && rows < maxPartialRows/s.run.cores {
		return nil
	}
	if s.step.Spill == nil {
		return account(partial)
	}
	s.mu.Lock()
	room := s.room / int64(len(s.all))
	s.mu.Unlock()
	if bytes <= room && rows < maxPartialRows/s.run.cores && account(partial) == nil {
		return nil
	}
	defer partial.holding().Release()
	if isGroups {
		for _, set := range groups.takeSealed() {
			if err := s.run.handOn(set.drain(), s.step.Spill.Add); err != nil {
				return err
			}
		}
	}
	return s.run.handOnAll(partial, s.step.Spill.Add)
}

func account(partial sink) error {
	rows, bytes := partial.size()
	if rows > maxPartialRows {
		return errTooManyRows
	}
	return partial.holding().Set(bytes)
}

// handOnAll drains a partial. A part of its rows that is as good as a copy goes as it is.
func (r *run) handOnAll(partial sink, to func(*column.Batch) error) error {
	buffer, isRows := partial.(*rowBuffer)
	if !isRows {
		return r.handOn(partial.drain(), to)
	}
	parts := buffer.takeParts()
	for i, part := range parts {
		var err error
		batch := part.Batch()
		if size := batch.Bytes(); size > 0 && size <= r.job.Store.BlockBytes() && part.Bytes() <= size+size/8 {
			err = cmp.Or(to(batch), context.Cause(r.ctx))
		} else {
			err = r.handOn(part, to)
		}
		if err != nil {
			return err
		}
		parts[i] = nil
	}
	return nil
}

// handOn copies a batch into small ones, each of which can be freed by itself.
func (r *run) handOn(rows *vec.Builder, to func(*column.Batch) error) error {
	batch := rows.Batch()
	most := int(r.job.Store.BlockBytes()*int64(batch.Rows)/max(batch.Bytes(), 1)) + 1
	for first := 0; first < batch.Rows; first += most {
		part := vec.From(batch.Slice(first, min(first+most, batch.Rows)))
		owned := part.Empty(part.Rows)
		owned.Append(part.Fields, part.Rows)
		if err := cmp.Or(to(owned.Batch()), context.Cause(r.ctx)); err != nil {
			return err
		}
	}
	return nil
}
