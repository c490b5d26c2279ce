package inmemory

import (
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

const limit = 8 << 20

func newKeeper(folder string) (*Keeper, *memory.Ledger) {
	ledger := &memory.Ledger{Limit: limit}
	keeper := NewKeeper(ledger.Open(), folder)
	ledger.Cache = keeper
	return keeper, ledger
}

// keepNumbers makes a table that counts from 0.
func keepNumbers(t *testing.T, keeper *Keeper, ledger *memory.Ledger, rows int) (*Kept, error) {
	account := ledger.Open()
	defer account.Close()
	pool := format.NewPool(t.Context(), account)
	defer pool.Close()
	table := keeper.NewTable([]ir.Field{{Name: "n", Type: ir.BigInt.Type()}})
	w := table.NewWriter(pool)
	for first := 0; first < rows; first += 1000 {
		values := make(column.Array[int64], 1000)
		for i := range values {
			values[i] = int64(first + i)
		}
		if err := w.Write(&column.Batch{Rows: len(values), Columns: []column.Column{{Values: values}}}); err != nil {
			return table, err
		}
	}
	return table, w.Close()
}

func checkNumbers(t *testing.T, table *Kept, rows int) {
	next := int64(0)
	for i := range table.splits {
		c, err := table.splits[i][0].read()
		if err != nil {
			t.Error(err)
			return
		}
		for _, n := range c.Values.(column.Array[int64]) {
			if n != next {
				t.Errorf("row %d has %d", next, n)
				return
			}
			next++
		}
	}
	if next != int64(rows) {
		t.Errorf("there are %d rows, want %d", next, rows)
	}
}

func TestRowsAreCountedAndGiveWayWhileTheyAreRead(t *testing.T) {
	const rows = 2_000_000 // twice the limit
	keeper, ledger := newKeeper(t.TempDir())
	table, err := keepNumbers(t, keeper, ledger, rows)
	if err != nil {
		t.Fatal(err)
	}
	query := ledger.Open()
	if used := limit - query.Unused(); used < limit/4 || used > limit/2+limit/100 || table.disk.Written.Load() == 0 {
		t.Errorf("%d bytes are counted, and %d on disk", used, table.disk.Written.Load())
	}
	var reader sync.WaitGroup
	reader.Go(func() { checkNumbers(t, table, rows) })
	if err := query.Take(limit - limit/100); err != nil {
		t.Error(err)
	}
	reader.Wait()
	checkNumbers(t, table, rows)
}

func TestTheLastHolderFreesAll(t *testing.T) {
	const rows = 1_000_000
	keeper, ledger := newKeeper(t.TempDir())
	table, err := keepNumbers(t, keeper, ledger, rows)
	if err := errors.Join(err, table.Hold()); err != nil {
		t.Fatal(err)
	}
	table.Release()
	checkNumbers(t, table, rows)
	table.Release()
	if unused := ledger.Open().Unused(); unused != limit || keeper.Idle() != 0 {
		t.Errorf("%d bytes are still counted", limit-unused)
	}
	if _, err := table.splits[len(table.splits)-1][0].read(); err == nil {
		t.Error("the file is still open")
	}
	if err := table.Hold(); !errors.Is(err, ErrDropped) {
		t.Errorf("to hold it again gives %v", err)
	}
}

func TestRowsThatCannotSpillAreAnErrorAndLeaveNothing(t *testing.T) {
	keeper, ledger := newKeeper(filepath.Join("kept_test.go", "no folder"))
	table, err := keepNumbers(t, keeper, ledger, 1_000_000)
	table.Release()
	if unused := ledger.Open().Unused(); err == nil || unused != limit {
		t.Errorf("the error is %v, with %d bytes still counted", err, limit-unused)
	}
}
