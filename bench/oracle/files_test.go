package oracle

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDuckDB(t *testing.T) *duck.DB {
	db, err := duck.Open()
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func openGQC(t *testing.T, options runtime.Options) *gqc.Context {
	db, err := gqc.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestDuckDBReadsBackWhatIsWritten(t *testing.T) {
	oracle, db := openDuckDB(t), openGQC(t, runtime.Options{Device: runtime.CPU})
	sources := map[string]string{"types": writeFlatTypes(t, oracle)}
	for _, table := range []string{"t", "edge", "big", "nothing", "forever"} {
		sources[table] = "../../golden/testdata/tables/" + table + ".parquet"
	}
	for table, source := range sources {
		source := duck.Quote(source)
		want, err := oracle.Answer("FROM " + source)
		must(t, err)
		for extension, options := range map[string]string{"parquet": "", "csv": "(HEADER, ALLOW_QUOTED_NULLS false, AUTO_DETECT false)", "jsonl": "(FORMAT json)"} {
			if extension == "jsonl" && (table == "t" || table == "edge") {
				continue // DuckDB reads JSON numbers as doubles, which their decimals do not fit
			}
			t.Run(table+"."+extension, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "out."+extension)
				query, err := db.Query(t.Context(), "FROM "+source, nil)
				must(t, err)
				must(t, query.WriteFile(t.Context(), path))
				read := "FROM " + duck.Quote(path)
				if options != "" {
					read = "FROM loaded"
					must(t, oracle.Execf("CREATE OR REPLACE TABLE loaded AS FROM %s LIMIT 0; COPY loaded FROM %s %s", source, duck.Quote(path), options))
				}
				if extension == "jsonl" && table == "types" { // DuckDB writes a BLOB with escapes too, and reads them only in a cast
					read = "SELECT * REPLACE (decode(b)::BLOB AS b) FROM loaded"
				}
				got, err := oracle.Answer(read)
				must(t, err)
				must(t, got.Check(want))
			})
		}
	}
}

// Every column that gqc takes must read as DuckDB reads it.
func TestPublicFilesReadAsInDuckDB(t *testing.T) {
	oracle, db := openDuckDB(t), openGQC(t, runtime.Options{Device: runtime.CPU})
	for _, folder := range []string{"parquet-testing", "writers"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, folder), "*.parquet"))
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				snapshot, err := db.Engine().Snapshot(t.Context(), runtime.Parquet(path))
				must(t, err)
				list := []string{"1"}
				for _, c := range snapshot.Columns() {
					if _, supported := ir.ParseType(c.Type); supported {
						list = append(list, frontend.QuoteIdentifier(c.Name))
					}
				}
				sql := "SELECT " + strings.Join(list, ", ") + " FROM " + duck.Quote(path)
				query, err := db.Query(t.Context(), sql, nil)
				must(t, err)
				got, err := answer.Of(t.Context(), query)
				want, unreadable := oracle.Answer(sql)
				if strings.Contains(path, "int96_from_spark") { // DuckDB misreads the last row
					want.Rows[5] = "1,290000-12-30 23:00:00"
				}
				if errors.Is(err, errors.ErrUnsupported) || unreadable != nil {
					t.Logf("not compared: %v", errors.Join(err, unreadable))
					return
				}
				must(t, err)
				must(t, got.Check(want))
			})
		}
	}
}
