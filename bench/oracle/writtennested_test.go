package oracle

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/runtime"
)

// manyNestedRows has NULLs and empty lists at every level, and one list that is longer than a page.
const manyNestedRows = `SELECT i,
	if(i % 7 = 0, NULL, range(i, i + if(i = 100, 70000, i % 5))) AS numbers,
	if(i % 5 = 0, NULL, {a: nullif(i % 3, 0)::TINYINT, b: if(i % 4 = 0, NULL, {c: 'é"' || i % 9, d: (i / 8)::DECIMAL(9,3)})}) AS structs,
	[if(x = 1, NULL, [nullif((i + y) % 3, 2) = 0 FOR y IN range(x)]) FOR x IN range(i % 4)] AS grid,
	if(i % 6 = 0, NULL, map_from_entries([{k: 'k' || x, v: if(x = 1, NULL, [{u: md5(i::VARCHAR)::UUID, m: i::DECIMAL(30,2), day: DATE '2000-01-01' + i::INTEGER}])} FOR x IN range(i % 3)])) AS maps,
	if(i % 9 = 0, NULL, [i / 4, NULL, -i])::FLOAT[3] AS vector
FROM range(20000) r(i)`

func TestDuckDBReadsBackNestedColumns(t *testing.T) {
	oracle, db, folder := openDuckDB(t), openGQC(t, runtime.Options{Device: runtime.CPU}), t.TempDir()
	source := filepath.Join(folder, "source.parquet")
	must(t, oracle.Execf("CREATE TABLE wanted AS %s ORDER BY i; COPY wanted TO %s", manyNestedRows, duck.Quote(source)))
	db.CreateTable("t", runtime.Parquet(source))
	query, err := db.Query(t.Context(), "FROM t", nil)
	must(t, err)
	for name, reading := range map[string]string{"x.parquet": "", "x.csv": "(HEADER, AUTO_DETECT false)", "x.jsonl": "(FORMAT json)"} {
		path := filepath.Join(folder, name)
		must(t, query.WriteFile(t.Context(), path))
		must(t, oracle.Execf("CREATE OR REPLACE TABLE loaded AS FROM wanted LIMIT 0; COPY loaded FROM %s %s", duck.Quote(path), reading))
		equal, err := oracle.Column("SELECT count(*)::VARCHAR FROM wanted w POSITIONAL JOIN loaded l WHERE w::VARCHAR = l::VARCHAR")
		if err != nil || equal[0] != "20000" {
			t.Errorf("%s has %v equal rows: %v", name, equal, err)
		}
	}

	// DuckDB prunes by the leaves' statistics.
	for _, condition := range []string{"structs.b.d > 2499", "structs.a IS NULL", "structs.b.c = 'é\"8'", "numbers[1] IS NULL"} {
		counts, err := oracle.Column(fmt.Sprintf("SELECT count(*)::VARCHAR FROM wanted WHERE %s UNION ALL SELECT count(*)::VARCHAR FROM %s WHERE %[1]s",
			condition, duck.Quote(filepath.Join(folder, "x.parquet"))))
		if err != nil || counts[0] != counts[1] || counts[0] == "0" {
			t.Errorf("%s holds for %v rows: %v", condition, counts, err)
		}
	}
}
