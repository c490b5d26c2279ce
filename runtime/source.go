package runtime

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// Source is where a table's rows are. Parquet, ParquetFS, ParquetReader and the package arrowio make one.
type Source interface{ scan.Source }

// Parquet is the local files that some paths name: files, folders, or globs with *, ** and the like.
// Each query lists them afresh. A path that matches nothing is an error. Folders named key=value are
// Hive partitions.
func Parquet(paths ...string) Source { return scan.FromPaths(paths) }

// ParquetFS is Parquet for the files of fsys; with no paths, for all of them. A file that is neither
// an io.ReaderAt nor an io.Seeker is read whole into memory. Footers and resident columns belong to
// the Source, so keep it for later queries.
func ParquetFS(fsys fs.FS, paths ...string) Source {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return scan.FromFS(fsys, paths)
}

// ParquetReader is one Parquet file of the given size, whose bytes must not change.
// Several goroutines read it at once.
func ParquetReader(r io.ReaderAt, size int64) Source { return scan.FromReader("io.ReaderAt", r, size) }

// Snapshot is a Source whose files were listed once. A query fails if one has changed since.
type Snapshot struct {
	source
	table   *scan.Table
	columns func() []ir.TableColumn
}

type source = scan.Source

// Snapshot lists a source's files and reads their footers.
func (e *Engine) Snapshot(ctx context.Context, source Source) (*Snapshot, error) {
	table, err := e.footers.Survey(ctx, source)
	if err != nil {
		return nil, err
	}
	return &Snapshot{table, table, sync.OnceValue(table.Columns)}, nil
}

// Err reports a file in a partition whose footer could not be read. The snapshot describes the other
// files, and only a query that needs that partition fails.
func (s *Snapshot) Err() error { return s.table.Err() }

// Column is a column of a table or of a result.
type Column struct {
	Name string
	// Type is spelled as in SQL: BIGINT, DECIMAL(15,2).
	Type     string
	Nullable bool
}

// Rows counts the rows of all the files.
func (s *Snapshot) Rows() int64 { return s.table.Rows() }

// Columns returns the union by name of the files' columns, and then the keys of their partitions.
func (s *Snapshot) Columns() (columns []Column) {
	for _, c := range s.columns() {
		columns = append(columns, Column{c.Name, cmp.Or(c.Unsupported, c.Type.String()), c.Nullable})
	}
	return columns
}

// ColumnStats is what footers say of a column's values.
type ColumnStats struct {
	// Min and Max are spelled as in results. They are NULL if any file gives none.
	Min, Max Null[string]
	// Distinct is an estimate, or 0 if there is none.
	Distinct int64
}

// Stats summarises the footers' statistics of one of the Columns.
func (s *Snapshot) Stats(name string) (summary ColumnStats) {
	i := slices.IndexFunc(s.columns(), func(c ir.TableColumn) bool { return c.Name == name && c.Unsupported == "" })
	if i < 0 {
		return summary
	}
	field := s.columns()[i].Field
	stats := s.table.Stats(field)
	if summary.Distinct = stats.Distinct; stats.Bounded {
		summary.Min, summary.Max = NotNull(field.Type.Text(stats.Min)), NotNull(field.Type.Text(stats.Max))
	}
	return summary
}
