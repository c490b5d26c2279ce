package exchange

import (
	"testing"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// roomyState is a machine with one state, which takes much memory even with no rows, as a GPU's does.
type roomyState struct {
	exec.Machine
	rows, available int64
}

func (m *roomyState) TextBytes(*ir.State) int64          { return 0 }
func (m *roomyState) Held(*ir.State) (rows, bytes int64) { return m.rows, 2 * exec.LeastRoom }
func (m *roomyState) Available() int64                   { return m.available }

func (m *roomyState) Flush(_ *ir.State, to exec.Outlet) error {
	values := make(column.Array[int64], m.rows)
	m.rows = 0
	return to.Add(&column.Batch{Rows: len(values), Columns: []column.Column{{Values: values}}})
}

// The branches of a union are pipelines with one sink.
func TestRowsFollowAStateThatWasSentAwayEmpty(t *testing.T) {
	s, b := &ir.State{Kind: ir.Rows, Fields: []ir.Rep{ir.I64}}, ir.NewBuilder()
	b.Append(s, []*ir.Value{b.Int(1)})
	branch := &ir.Pipeline{Body: b.Finish()}
	j := &exec.Job{
		Statement: exec.Statement{Query: &ir.Query{States: []*ir.State{s}}},
		Store:     &spill.Store{Account: (&memory.Ledger{Limit: 1 << 20}).Open(), Keep: 1 << 20},
		Profile:   exec.Profile{StateRows: make([]int64, 1)},
	}
	m := &roomyState{}
	r := newRunner(t.Context(), j, m)
	r.sinks[s] = r.newSink(s)
	for _, after := range []roomyState{{rows: 0, available: 0}, {rows: 3, available: 1 << 30}} {
		*m = after
		if err := r.settle(branch); err != nil {
			t.Fatal(err)
		}
	}
	if rows := r.sizeOf(s).Rows; rows != 3 {
		t.Errorf("the state has %d rows for its readers", rows)
	}
}
