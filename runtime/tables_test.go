package runtime_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func sortedRows(t *testing.T, db *gqc.Context, sql string) []string {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	got, err := answer.Of(t.Context(), query)
	must(t, err)
	return slices.Sorted(slices.Values(got.Rows))
}

func wantRows(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s\n gave %.600s\n want %.600s", what, strings.Join(got, " "), strings.Join(want, " "))
	}
}

func TestPublicTablesGiveTheirRows(t *testing.T) {
	onSimulator := []string{"cdf-table-with-cdc-and-dvs", "table_with_column_mapping", "equality_deletes", "hive_partitioned_table"}
	for _, kind := range []string{"delta", "iceberg"} {
		entries, err := os.ReadDir(testenv.Shared(t, kind))
		must(t, err)
		for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() }) {
			folder := filepath.Join(testenv.Shared(t, kind), entry.Name())
			t.Run(entry.Name(), func(t *testing.T) {
				want, ok := publicRows(t, folder)
				if !ok {
					return
				}
				onEachExecutor(t, func(t *testing.T, options runtime.Options) {
					if !testenv.Sampled(options) || options.Executor == runtime.Streaming && slices.Contains(onSimulator, entry.Name()) {
						wantRows(t, folder, sortedRows(t, open(t, options, folder), "FROM t"), want)
					}
				})
			})
		}
	}
}

// publicRows returns what a table should give. For one that cannot be read, it checks the error instead.
func publicRows(t *testing.T, folder string) (rows []string, ok bool) {
	_, _, err := try(t, openOnCPU(t, folder), "FROM t")
	switch filepath.Base(folder) {
	case "simple_table_features":
		wantError(t, err, "reader version 5", `"blahabl"`)
		return nil, false
	case "equality_deletes":
		return []string{"4,d,2025-01-04", "5,e,2025-01-05"}, true
	case "column_mapping": // whose one data file is not below its location, and so was not copied with it
		if errors.Is(err, fs.ErrNotExist) {
			wantError(t, err, "mock_data.parquet")
			return nil, false
		}
	}
	rows = sortedRows(t, openOnCPU(t, folder+".expected.parquet"), "FROM t")
	// The manifest and the folder's name both have a zero here, which pyiceberg 0.11 takes for no value.
	if i := slices.Index(rows, ",987654,pinch"); i >= 0 && filepath.Base(folder) == "partition_decimal_hugeint" {
		rows[i] = "0.00000000000000000000000" + rows[i]
	}
	return slices.Sorted(slices.Values(rows)), true
}

func TestTablesThatPythonWrites(t *testing.T) {
	for _, c := range []struct{ library, variable, script, scan string }{
		{"deltalake", "GQC_DELTA_PYTHON", "write_delta.py", "delta_scan('%s', version := %s)"},
		{"pyiceberg", "GQC_ICEBERG_PYTHON", "write_iceberg.py", "iceberg_scan('%s', snapshot_from_id := %s)"},
	} {
		t.Run(c.library, func(t *testing.T) {
			folder := writtenByPython(t, c.library, c.variable, c.script)
			expected, err := filepath.Glob(filepath.Join(folder, "*@*.parquet"))
			if err != nil || len(expected) < 8 {
				t.Fatalf("the script wrote %v: %v", expected, err)
			}
			testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
				db := open(t, options)
				must(t, db.AllowFolder(folder))
				for _, path := range expected {
					if testenv.Sampled(options) && path != expected[0] {
						break
					}
					table, version, _ := strings.Cut(strings.TrimSuffix(path, ".parquet"), "@")
					scan, plain := fmt.Sprintf(c.scan, table, version), openOnCPU(t, path)
					wantRows(t, scan, sortedRows(t, db, "FROM "+scan), sortedRows(t, plain, "FROM t"))
					if options.Device == runtime.CPU {
						checkPruning(t, db, scan, plain)
					}
				}
			})
		})
	}
}

// writtenByPython returns the folder of a library's tables. The bundle for a GPU machine, which lacks the libraries, has them ready.
func writtenByPython(t *testing.T, library, variable, script string) string {
	bundled := filepath.Join("testdata", library+"-tables")
	if _, err := os.Stat(bundled); err == nil {
		return bundled
	}
	python, folder := cmp.Or(os.Getenv(variable), "python3"), t.TempDir()
	if err := exec.Command(python, "-c", "import pyarrow, "+library).Run(); err != nil {
		testenv.Skip(t, fmt.Errorf("%s has no %s: %w", python, library, err))
	}
	if output, err := exec.Command(python, filepath.Join("testdata", script), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

// checkPruning looks for each value of each flat column, and so for every bound in a log.
func checkPruning(t *testing.T, db *gqc.Context, scan string, plain *gqc.Context) {
	t.Helper()
	all, err := plain.Query(t.Context(), "FROM t", nil)
	must(t, err)
	for _, c := range all.Columns() {
		if strings.HasPrefix(c.Type, "STRUCT") || strings.HasPrefix(c.Type, "MAP") {
			continue
		}
		for _, row := range sortedRows(t, plain, fmt.Sprintf(`SELECT count(*), "%s" FROM t GROUP BY ALL`, c.Name)) {
			want, value, _ := strings.Cut(row, ",")
			test := fmt.Sprintf("= CAST('%s' AS %s)", strings.Trim(value, `"`), c.Type)
			if value == "" {
				test = "IS NULL"
			}
			expect(t, db, fmt.Sprintf(`SELECT count(*) FROM %s WHERE "%s" %s`, scan, c.Name, test), want)
		}
	}
}
