package runtime

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// Source is where a table's rows are.
type Source interface {
	open(ctx context.Context, e *Engine) (*scan.Table, error)
}

type parquetSource []string

// Parquet is the files that some paths name: files, folders, or globs with *, ** and the like.
// Each query lists them afresh. A path that matches nothing is an error.
func Parquet(paths ...string) Source { return parquetSource(slices.Clone(paths)) }

func (paths parquetSource) open(ctx context.Context, e *Engine) (*scan.Table, error) {
	return e.footers.Open(ctx, paths)
}

// Snapshot is a Source whose files were listed once. A query fails if one has changed since.
type Snapshot struct {
	table *scan.Table
}

// Snapshot lists a source's files and reads their footers.
func (e *Engine) Snapshot(ctx context.Context, source Source) (*Snapshot, error) {
	table, err := source.open(ctx, e)
	if err != nil {
		return nil, err
	}
	return &Snapshot{table}, nil
}

func (s *Snapshot) open(context.Context, *Engine) (*scan.Table, error) { return s.table, nil }

// Column is a column of a table or of a result.
type Column struct {
	Name string
	// Type is spelled as in SQL: BIGINT, DECIMAL(15,2).
	Type     string
	Nullable bool
}

// Rows counts the rows of all the files.
func (s *Snapshot) Rows() (rows int64) {
	for _, file := range s.table.Files {
		rows += file.Rows
	}
	return rows
}

// Columns returns the first file's columns, widened and made nullable as the other files need.
func (s *Snapshot) Columns() (columns []Column) {
	for _, first := range s.table.Files[0].Columns {
		merged := s.merge(first)
		columns = append(columns, Column{merged.Name, merged.TypeName(), merged.Nullable})
	}
	return columns
}

func (s *Snapshot) merge(first *scan.Column) scan.Column {
	merged := *first
	for _, file := range s.table.Files[1:] {
		if c := file.Find(first.Name); c != nil {
			if merged.Nullable = merged.Nullable || c.Nullable; scan.Widens(merged.Type, c.Type) {
				merged.Type = c.Type
			}
		}
	}
	return merged
}

// ColumnStats is what footers say of a column's values.
type ColumnStats struct {
	// Min and Max are spelled as in results. They are NULL if any file gives none.
	Min, Max Null[string]
	// Distinct is an estimate, or 0 if there is none.
	Distinct int64
}

// Stats summarises the footers' statistics of the column with this name.
func (s *Snapshot) Stats(name string) (summary ColumnStats) {
	first := s.table.Files[0].Find(name)
	if first == nil || first.Unsupported != "" {
		return summary
	}
	field := s.merge(first).Field
	var all scan.Stats
	saturated := true // every row group has far fewer values than rows, so they probably share them
	for _, file := range s.table.Files {
		groups, err := file.Groups([]ir.Field{field})
		if err != nil {
			return ColumnStats{}
		}
		for _, g := range groups {
			stats := g.Chunk(0).Stats
			all, summary.Distinct = all.Merge(stats), max(summary.Distinct, stats.Distinct)
			saturated = saturated && stats.Distinct > 0 && (stats.Distinct <= g.Rows()/10 || g.Rows() == s.Rows())
		}
	}
	if !saturated {
		summary.Distinct = 0
	}
	if !all.Bounded {
		return summary
	}
	summary.Min, summary.Max = NotNull(field.Type.Text(all.Min)), NotNull(field.Type.Text(all.Max))
	if !saturated && field.Type.Rep() != ir.Str && field.Type.Rep() != ir.F64 {
		summary.Distinct = int64(min(all.Max.Bits.Float64()-all.Min.Bits.Float64()+1, float64(s.Rows())))
	}
	return summary
}
