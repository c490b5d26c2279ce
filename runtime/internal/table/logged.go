package table

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// tableLog is the snapshot that a table with a log was opened at.
type tableLog struct {
	store  *store.Store
	schema *snapshot.Schema
	// surveyed is nil unless the table was surveyed. Its Files are then only those of which the log has no statistics.
	surveyed *snapshot.Snapshot
}

// newLogReader returns a reader whose account must be closed.
func (o *Opener) newLogReader(ctx context.Context, from *store.Store) *snapshot.Reader {
	forEach := func(count int, work func(i int) error) error {
		if from.IsRemote() {
			return forEachRequest(ctx, count, work)
		}
		return forEachIndex(ctx, count, work)
	}
	return &snapshot.Reader{Ctx: ctx, Store: from, Budget: o.budget, Cache: o.logs, Account: o.budget.Ledger.Open(), ForEach: forEach}
}

// openLogged reads the log of the table that a path names.
func (o *Opener) openLogged(ctx context.Context, from *store.Store, path string, r request) (*Table, error) {
	logFormat, err := snapshot.Installed(r.logFormat)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	reader := o.newLogReader(ctx, from)
	defer reader.Account.Close()
	loaded, err := logFormat.Load(reader, path, r.at)
	if err != nil {
		return nil, err
	}
	return o.openSnapshot(ctx, joinKey(path, r.logFormat, r.at.Key()), from, loaded, r)
}

// openSnapshot reads the footers of just those files that the log's statistics do not rule out.
func (o *Opener) openSnapshot(ctx context.Context, key string, from *store.Store, s *snapshot.Snapshot, r request) (*Table, error) {
	t := &Table{Key: key, identity: from.Identity(), filter: r.Filter, log: &tableLog{store: from, schema: s.Schema}}
	if r.surveys {
		t.log.surveyed = s
	}
	known := &logEntry{schema: s.Schema}
	var seen []*atomic.Pointer[store.Version]
	for i, entry := range s.Files {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		known.entry = entry
		if r.surveys && entry.HasStats() || r.Filter != nil && !r.Filter(known) {
			continue
		}
		f := &File{object: store.Object{Store: from, Path: entry.Path}, format: format.Parquet, opener: o}
		f.logged = &logEntry{schema: s.Schema, entry: entry, deletesKey: entry.DeletesKey()}
		t.Files = append(t.Files, f)
		seen = append(seen, &s.Seen[i])
	}
	if err := o.describeOnce(ctx, t.Files, seen); err != nil {
		return nil, err
	}
	bind(t.Files)
	return t, nil
}

// describeOnce is describe, but asks no remote store again for the version that each file was seen at.
// A snapshot's files are never rewritten, and if one is, reading it fails.
func (o *Opener) describeOnce(ctx context.Context, files []*File, seen []*atomic.Pointer[store.Version]) error {
	if len(files) == 0 || !files[0].object.Store.IsRemote() {
		return o.describe(ctx, files)
	}
	for i, f := range files {
		version, known := seen[i].Load(), o.cached(f)
		if version != nil && known != nil && known.Version.IsSame(*version) {
			f.describeBy(known)
		}
	}
	err := o.describe(ctx, files)
	for i, f := range files {
		if f.header.Schema != nil {
			seen[i].Store(new(f.Version()))
		}
	}
	return err
}

func (l *tableLog) columns() []ir.TableColumn {
	columns := make([]ir.TableColumn, len(l.schema.Described.Columns))
	for i, c := range l.schema.Described.Columns {
		columns[i] = c.TableColumn
	}
	return columns
}

// describedRows counts the rows of the files that a survey has left unopened. The log may be nil.
func (l *tableLog) describedRows() (rows int64) {
	if l == nil || l.surveyed == nil {
		return 0
	}
	for _, f := range l.surveyed.Files {
		switch {
		case !f.HasStats():
		case f.Deletes != nil:
			rows += max(f.Rows-f.Deletes.Estimate(), 0)
		default:
			rows += f.Rows
		}
	}
	return rows
}

// summaries describes those files' columns. The log may be nil.
func (l *tableLog) summaries(columns int) []summary {
	summaries := make([]summary, columns)
	if l == nil || l.surveyed == nil || !slices.ContainsFunc(l.surveyed.Files, (*snapshot.File).HasStats) {
		return summaries
	}
	for i, stats := range l.surveyed.Summary() {
		summaries[i] = summary{all: stats, distinct: stats.Distinct, varied: stats.Distinct == 0}
	}
	return summaries
}
