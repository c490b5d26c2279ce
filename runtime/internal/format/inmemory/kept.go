package inmemory

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// ErrDropped is the error for a Kept table that has been freed.
var ErrDropped = errors.New("the temporary table has been dropped")

// Kept is a query's result, as a table for later ones. It is written once, and is then its own format.Layout.
// It is freed when the last of its holders releases it, of whom its maker is the first.
type Kept struct {
	keeper *Keeper
	schema *format.Schema
	// splits has a chunk of each column for each split.
	splits    [][]keptChunk
	splitRows []int64
	disk      spill.Store
	overhead  atomic.Int64

	mu      sync.Mutex
	holders int
}

// NewTable returns a table with no rows yet.
func (k *Keeper) NewTable(fields []ir.Field) *Kept {
	stored := make([]format.StoredColumn, len(fields))
	for i, field := range fields {
		stored[i].Field = field
	}
	t := &Kept{keeper: k, schema: format.NewSchema(stored), disk: spill.Store{Account: k.account, Folder: k.folder}, holders: 1}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.tables != nil { // otherwise the engine is closed, and no row will come
		k.tables[t] = true
	}
	return t
}

// Hold keeps the rows until a call of Release.
func (t *Kept) Hold() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holders == 0 {
		return ErrDropped
	}
	t.holders++
	return nil
}

// Release ends one hold.
func (t *Kept) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.holders--
	if t.holders == 0 {
		t.keeper.free(t)
	}
}

// Header describes the table, once it has all its rows.
func (t *Kept) Header() format.Header {
	header := format.Header{Schema: t.schema, Layout: t, SplitRows: t.splitRows}
	for _, rows := range t.splitRows {
		header.Rows += rows
	}
	return header
}

// keptWriter cuts a result into splits.
type keptWriter struct {
	*format.Gatherer
	table *Kept
	pool  *format.Pool
	queue *format.Queue
}

// NewWriter returns the writer of the table's rows. Its splits are so small that every core may have one in hand, outside the ledger.
func (t *Kept) NewWriter(pool *format.Pool) format.Writer {
	w := &keptWriter{table: t, pool: pool, queue: pool.NewQueue(2*pool.Cores(), pool.Share(8, 1<<30))}
	splitBytes := max(pool.Share(8*int64(pool.Cores()), 16<<20), 256<<10)
	w.Gatherer = pool.NewGatherer(format.BundleLimit{Rows: SplitRows, Bytes: splitBytes}, w.addSplit)
	return w
}

func (w *keptWriter) addSplit(bundle format.Bundle) error {
	t := w.table
	split := make([]keptChunk, len(t.schema.Columns))
	t.splits = append(t.splits, split)
	t.splitRows = append(t.splitRows, int64(bundle.Rows))
	fill := func(i int) error {
		batch := copyColumn(bundle.Batches, i)
		c := &split[i]
		c.table = t
		c.Chunk = format.Chunk{RawSize: batch.Bytes(), Stats: keptStats(batch, t.schema.Columns[i].Type)}
		return t.keeper.put(c, batch)
	}
	return w.queue.Submit(format.Task{
		Bytes:  bundle.Held(),
		Encode: func() error { return w.pool.Each(len(split), bundle.Bytes, fill) },
		Output: func() error { return nil },
	})
}

func (w *keptWriter) Close() error {
	if err := w.Flush(); err != nil {
		return err
	}
	return w.queue.Wait()
}

// copyColumn copies even a lone batch's, which may be a view that keeps a larger one in memory.
func copyColumn(batches []*column.Batch, index int) *column.Batch {
	var parts []*column.Batch
	for _, b := range batches {
		parts = append(parts, &column.Batch{Rows: b.Rows, Columns: b.Columns[index : index+1]})
	}
	return column.Concat(append(parts, parts[0].Slice(0, 0)))
}

// keptStats returns statistics that are small, and point into no chunk.
func keptStats(batch *column.Batch, t ir.Type) format.Stats {
	const longestBound = 256
	stats := statsOf(batch.Columns[0], batch.Rows, t)
	if t.Kind == ir.Interval || max(len(stats.Min.Str), len(stats.Max.Str)) > longestBound { // an interval's bits are not in its order
		return format.Stats{AnyNull: stats.AnyNull, AnyFilled: stats.AnyFilled, Nulls: stats.Nulls}
	}
	stats.Min.Str, stats.Max.Str = strings.Clone(stats.Min.Str), strings.Clone(stats.Max.Str)
	return stats
}

// Cut implements format.Layout.
func (*Kept) Cut(_ context.Context, s format.Split, bytes int64) ([]format.Part, error) {
	return format.CutEvenly(s, bytes), nil
}

// SplitName implements format.Layout.
func (*Kept) SplitName() string { return "batch" }

// Bytes implements format.Layout. The keeper has counted all.
func (*Kept) Bytes() int64 { return 0 }
