package exchange_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// scripted is one worker, whose attempts each give some numbers, one at a time. All but the last are then lost.
type scripted struct {
	attempts [][]int64
	left     []int64
	// delivered is what the client had when each attempt ended.
	delivered, counts []int64
}

func (s *scripted) Start(_ context.Context, divide func(int) []*exchange.Task) (exchange.Attempt, error) {
	divide(1)
	s.left, s.attempts = s.attempts[0], s.attempts[1:]
	return s, nil
}

func (s *scripted) Next(int) (exchange.Delivery, error) {
	if len(s.left) == 0 && len(s.attempts) > 0 {
		return exchange.Delivery{}, exchange.ErrLost
	}
	if len(s.left) == 0 {
		return exchange.Delivery{IsLast: true}, nil
	}
	row := &column.Batch{Rows: 1, Columns: []column.Column{{Values: column.Array[int64](s.left[:1])}}}
	s.left = s.left[1:]
	return exchange.Delivery{Rows: spill.RowSet{spill.Held(row)}}, nil
}

func (s *scripted) End(bool) []exchange.Report {
	s.counts = append(s.counts, int64(len(s.delivered)))
	return nil
}

// spread runs a query that has some states besides its result.
func (s *scripted) spread(t *testing.T, states ...*ir.State) error {
	result, b := &ir.State{ID: len(states), Kind: ir.Result, Fields: []ir.Rep{ir.I64}}, ir.NewBuilder()
	b.Append(result, []*ir.Value{b.Int(1)})
	query := &ir.Query{States: append(states, result), Pipelines: []*ir.Pipeline{{Body: b.Finish()}}}
	j := &exec.Job{Statement: exec.Statement{Query: query}, Host: (&memory.Ledger{Limit: 1}).Open()}
	j.Result.Emit = func(batch *column.Batch) error {
		s.delivered = append(s.delivered, batch.Columns[0].Values.(column.Array[int64])...)
		return nil
	}
	if err := j.Plan(); err != nil {
		t.Fatal(err)
	}
	_, err := exchange.Spread(t.Context(), j, s, 1<<20, nil)
	return err
}

func TestRowsGoAsTheyComeAndAnotherAttemptAddsOnlyTheRest(t *testing.T) {
	s := &scripted{attempts: [][]int64{{1, 2, 2}, {3, 2}, {2, 4, 2, 3, 2, 1}}}
	err := s.spread(t)
	if err != nil || !slices.Equal(s.delivered, []int64{1, 2, 2, 3, 4, 2}) || !slices.Equal(s.counts, []int64{3, 4, 6}) {
		t.Errorf("it gave %v, of which %v by each attempt's end, and %v", s.delivered, s.counts, err)
	}
}

func TestAnAttemptThatLacksADeliveredRowFails(t *testing.T) {
	s := &scripted{attempts: [][]int64{{1, 2}, {1}}}
	if err := s.spread(t); err == nil || !strings.Contains(err.Error(), "gave other rows") {
		t.Errorf("the error is %v", err)
	}
}

func TestRowsThatMayComeOutOtherwiseAreHeldBack(t *testing.T) {
	s := &scripted{attempts: [][]int64{{1, 2}, {11, 12}}}
	err := s.spread(t, &ir.State{Kind: ir.Groups, Accumulators: []ir.Accumulator{{Merge: ir.Sum, Rep: ir.F64}}})
	if err != nil || !slices.Equal(s.delivered, []int64{11, 12}) {
		t.Errorf("it gave %v and %v", s.delivered, err)
	}
}

func TestAQueryStartsAgainTwiceAtMost(t *testing.T) {
	s := &scripted{attempts: make([][]int64, 4)}
	if err := s.spread(t); !errors.Is(err, exchange.ErrLost) || len(s.attempts) != 1 {
		t.Errorf("it left %d attempts, and gave %v", len(s.attempts), err)
	}
}
