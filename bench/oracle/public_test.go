package oracle

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// checkExecutors compares a query's answer in both executors.
func checkExecutors(t *testing.T, db *gqc.Context, sql string, want answer.Answer) {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
		got, err := answer.Of(t.Context(), query, runtime.WithExecutor(executor))
		if err == nil {
			err = got.Check(want)
		}
		if err != nil {
			t.Errorf("%s: %.200s: %v", executor, sql, err)
		}
	}
}

// The simulator compiles kernels for each file, so it takes only these unless the tests are long.
var simulatedFiles = regexp.MustCompile(`int96|float16_non|byte_array_decimal|fixed_length_byte|hadoop_lz4_compressed\.|timestamp_units|nullable.impala|old_list|repeated_no`)

func TestPublicFilesReadAsInDuckDB(t *testing.T) {
	paths, err := doublestar.FilepathGlob(filepath.Join(testenv.Shared(t, ""), "**", "*.parquet"))
	must(t, err)
	oracle := openDuckDB(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.VerifyChecksums = runtime.NotNull(true)
		db := openGQC(t, options)
		for _, path := range paths {
			if testenv.Sampled(options) && !simulatedFiles.MatchString(path) {
				continue
			}
			t.Run(filepath.Base(path), func(t *testing.T) {
				if strings.Contains(path, "bad_data") || strings.Contains(path, "corrupt") {
					checkFails(t, db, path)
					return
				}
				sql, want := readableColumns(t, oracle, path)
				checkExecutors(t, db, sql, want)
			})
		}
	})
}

func checkFails(t *testing.T, db *gqc.Context, path string) {
	query, err := db.Query(t.Context(), "FROM "+duck.Quote(path), nil)
	if err == nil {
		_, err = answer.Of(t.Context(), query)
	}
	if err == nil || strings.Contains(err.Error(), "internal error") {
		t.Errorf("the error is %v", err)
	}
}

// readableColumns returns a query of every column, less the types that the docs say are refused, and its answer.
func readableColumns(t *testing.T, oracle *duck.DB, path string) (sql string, want answer.Answer) {
	from := " FROM " + duck.Quote(path)
	if filepath.Base(path) == "map_no_value.parquet" { // DuckDB cannot open it
		want, err := oracle.Answer(`SELECT map(keys, [NULL::INTEGER, NULL, NULL]) AS m, m, keys
			FROM (SELECT [n, n + 1, n + 2] AS keys FROM (VALUES (1), (4), (7)) v(n))`)
		must(t, err)
		return from, want
	}
	names, err := oracle.Column("SELECT column_name FROM (DESCRIBE" + from + `) WHERE NOT regexp_matches(column_type, '\b(VARIANT|INTERVAL|GEOMETRY)\b')`)
	must(t, err)
	sql = "SELECT 1"
	for _, name := range names {
		sql += ", " + frontend.QuoteIdentifier(name)
	}
	// DuckDB cannot join the byte streams of every type, and each such column has a plain twin.
	want, err = oracle.Answer(strings.ReplaceAll(sql, "_byte_stream_split", "_plain") + from)
	must(t, err)
	if filepath.Base(path) == "int96_from_spark.parquet" { // DuckDB misreads this row; SOURCE.txt has its value
		last, err := oracle.Column("SELECT make_timestamp(9089380393200000000)::VARCHAR")
		must(t, err)
		want.Rows[5] = "1," + last[0]
	}
	return sql + from, want
}

// Skipping row groups must never lose a row, whatever a writer has put in its statistics.
func TestPublicFilesKeepTheirExtremes(t *testing.T) {
	paths, err := doublestar.FilepathGlob(filepath.Join(testenv.Shared(t, ""), "{parquet-testing,writers}", "*.parquet"))
	must(t, err)
	db := openGQC(t, runtime.Options{Device: runtime.CPU})
	for _, path := range paths {
		snapshot, err := db.Engine().Snapshot(t.Context(), runtime.Parquet(path))
		must(t, err)
		db.CreateTable("t", snapshot)
		for _, c := range snapshot.Columns() {
			if parsed, ok := ir.ParseType(c.Type); !ok || parsed.IsNested() {
				continue
			}
			name := frontend.QuoteIdentifier(c.Name)
			for _, extreme := range []string{"min", "max"} {
				value := only[runtime.Null[string]](t, db, "SELECT "+extreme+"("+name+") FROM t", nil)
				test, params := name+" IS NULL", map[string]any(nil)
				if value.Valid {
					test, params = name+" = $value", map[string]any{"value": value.V}
				}
				skipping := only[int64](t, db, "SELECT count(*) FROM t WHERE "+test, params)
				if all := only[int64](t, db, "SELECT count(*) FILTER ("+test+") FROM t", params); skipping != all {
					t.Errorf("%s: %d rows have the %s of %s, and a filter found %d", path, all, extreme, name, skipping)
				}
			}
		}
	}
}

func only[T any](t *testing.T, db *gqc.Context, sql string, params map[string]any) T {
	t.Helper()
	query, err := db.Query(t.Context(), sql, params)
	must(t, err)
	value, err := runtime.One(t.Context(), query, func(v *T) []any { return []any{v} })
	must(t, err)
	return value
}
