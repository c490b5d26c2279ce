package runtime

import (
	"context"
	"fmt"
	goruntime "runtime"
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// ErrDropped is the error of a query whose TempTable has been freed.
var ErrDropped = inmemory.ErrDropped

// TempTable is a Source with the rows that a query gave, in their order. They count against the engine's
// memory limit, and move to its local directory when memory is short.
type TempTable struct {
	source
	rows  int64
	close func()
}

// Keep runs the query and keeps its result, until that or the engine is closed. A second column named a becomes a_1.
func (q *Query) Keep(ctx context.Context, options ...CallOption) (*TempTable, error) {
	kept := q.engine.keeper.NewTable(q.statement.Query.Columns)
	if err := q.runInto(ctx, &keeping{table: kept}, options); err != nil {
		kept.Release()
		return nil, err
	}
	header := kept.Header()
	return &TempTable{source: table.FromMemory("temporary table", header), rows: header.Rows, close: sync.OnceFunc(kept.Release)}, nil
}

// Rows counts the table's rows.
func (t *TempTable) Rows() int64 { return t.rows }

// Close frees the rows. A Query that has the table already can finish, or make its first run: they are freed after that.
func (t *TempTable) Close() { t.close() }

// keeping is an output.Destination.
type keeping struct {
	format.Writer
	table *inmemory.Kept
}

func (k *keeping) Start(pool *format.Pool) error {
	k.Writer = k.table.NewWriter(pool)
	return nil
}

func (k *keeping) Finish(context.Context, []output.Written) error { return k.Close() }

// hold is a claim on the rows of some TempTables.
type hold struct{ release func() }

// holdAll claims those of some tables that are temporary. It returns nil if none is. A hold that is dropped is released.
func holdAll(tables map[string]*table.Table) (*hold, error) {
	var held []*inmemory.Kept
	release := func() {
		for _, kept := range held {
			kept.Release()
		}
	}
	for name, t := range tables {
		kept, isKept := t.Layout().(*inmemory.Kept)
		if !isKept {
			continue
		}
		if err := kept.Hold(); err != nil {
			release()
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
		held = append(held, kept)
	}
	if held == nil {
		return nil, nil
	}
	h := &hold{sync.OnceFunc(release)}
	goruntime.AddCleanup(h, func(release func()) { release() }, h.release)
	return h, nil
}

// end may be called on nil, and more than once.
func (h *hold) end() {
	if h != nil {
		h.release()
	}
}

// listedAmong returns the sources that need no listing.
func listedAmong(sources map[string]Source) map[string]*table.Table {
	listed := map[string]*table.Table{}
	for name, s := range sources {
		switch s := s.(type) {
		case *TempTable:
			listed[name] = s.source.(*table.Table)
		case *Snapshot:
			listed[name] = s.table
		}
	}
	return listed
}
