package runtime

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Source is where a table's rows are. Parquet and its like, Arrow, Slice and the package arrowio make one.
type Source interface{ table.Source }

// Parquet is the files that some paths name: files, folders, or globs with *, ** and the like.
// Each query lists them afresh. A path that matches nothing is an error. Folders named key=value are
// Hive partitions. Files that are named as Arrow's are read as by Arrow, if no Parquet is beside them.
// A folder that is a Delta or an Iceberg table is read as by Delta or Iceberg.
func Parquet(paths ...string) Source { return table.FromPaths(paths) }

// Files reads each path as what it is: as Parquet does, or else as CSV or JSON if the files are named so.
func Files(paths ...string) Source { return table.AsNamed(table.FromPaths(paths)) }

// Arrow is Parquet for Arrow's IPC files and streams. A file that is named outright may have any suffix.
// The program must import the package arrowio.
func Arrow(paths ...string) Source { return table.AsArrow(table.FromPaths(paths)) }

// ParquetWithin is Parquet for paths that are not trusted. It reaches nothing outside the folders, also by ".."
// or through links. A path that would is an fs.ErrPermission, whether or not it exists.
func ParquetWithin(folders []string, paths ...string) Source {
	return Within(folders, Parquet(paths...))
}

// Within confines any source that is made of paths, as ParquetWithin does.
func Within(folders []string, source Source) Source { return table.Within(folders, source) }

// WithoutPartitions is a source in which folders named key=value are folders like any other.
func WithoutPartitions(source Source) Source { return table.WithoutPartitions(source) }

// ParquetFS is Parquet for the files of fsys; with no paths, for all of them. A file that is neither
// an io.ReaderAt nor an io.Seeker is read whole into memory. Footers and resident columns belong to
// the Source, so keep it for later queries.
func ParquetFS(fsys fs.FS, paths ...string) Source {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return table.FromFS(fsys, paths)
}

// ParquetReader is one Parquet file of the given size, whose bytes must not change.
// Several goroutines read it at once.
func ParquetReader(r io.ReaderAt, size int64) Source { return table.FromReader("io.ReaderAt", r, size) }

// Snapshot is a Source whose files were listed once. A query fails if one has changed since.
type Snapshot struct {
	source
	table   *table.Table
	columns func() []ir.TableColumn
	stats   func() map[string]ColumnStats
}

type source = table.Source

// Snapshot lists a source's files and reads their footers.
func (e *Engine) Snapshot(ctx context.Context, source Source) (*Snapshot, error) {
	listed, err := e.core.Tables.Survey(ctx, source)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{source: listed, table: listed, columns: sync.OnceValue(listed.Columns)}
	if listed.IsCached() {
		s.stats = sync.OnceValue(func() map[string]ColumnStats {
			stats, _ := s.summarise(context.WithoutCancel(ctx)) // a query reports a file that has changed
			return stats
		})
		return s, nil
	}
	// To read footers again may take long, and only now can that be cancelled.
	stats, err := s.summarise(ctx)
	if err != nil {
		return nil, err
	}
	s.stats = func() map[string]ColumnStats { return stats }
	return s, nil
}

// Err reports a file in a partition whose footer could not be read. The snapshot describes the other
// files, and only a query that needs that partition fails.
func (s *Snapshot) Err() error { return s.table.Err() }

// Column is a column of a table or of a result.
type Column struct {
	Name string
	// Type is spelled as in SQL: BIGINT, DECIMAL(15,2), STRUCT(tags VARCHAR[]).
	Type     string
	Nullable bool

	exactType string // if it is not Type
}

func columnOf(field ir.Field) Column {
	c := Column{Name: field.Name, Type: field.Type.String(), Nullable: field.Nullable}
	if exact := field.Type.Exact(); exact != c.Type {
		c.exactType = exact
	}
	return c
}

// ExactType is Type with NOT NULL after each element and field that cannot be, as in FLOAT NOT NULL[].
func (c Column) ExactType() string { return cmp.Or(c.exactType, c.Type) }

// Rows counts the rows of all the files.
func (s *Snapshot) Rows() int64 { return s.table.Rows() }

// Columns returns the union by name of the files' columns, and then the keys of their partitions.
func (s *Snapshot) Columns() (columns []Column) {
	columns = slices.Grow(columns, len(s.columns()))
	for _, c := range s.columns() {
		described := columnOf(c.Field)
		if c.Unsupported != "" {
			described = Column{Name: c.Name, Type: c.Unsupported, Nullable: c.Nullable}
		}
		columns = append(columns, described)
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
func (s *Snapshot) Stats(name string) ColumnStats { return s.stats()[name] }

func (s *Snapshot) summarise(ctx context.Context) (map[string]ColumnStats, error) {
	columns := s.columns()
	all, err := s.table.Stats(ctx, columns)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]ColumnStats, len(columns))
	for i, c := range columns {
		summary := ColumnStats{Distinct: all[i].Distinct}
		if all[i].Bounded {
			summary.Min = NotNull(c.Type.Text(all[i].Min))
			summary.Max = NotNull(c.Type.Text(all[i].Max))
		}
		byName[c.Name] = summary
	}
	return byName, nil
}
