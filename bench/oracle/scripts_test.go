package oracle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/runtime"
)

// script has a statement on each line. Both engines must fail at the same ones.
const script = `
CREATE TEMP TABLE t AS FROM '../../golden/testdata/tables/t.parquet' ORDER BY id DESC
CREATE TEMP TABLE t AS SELECT 1
CREATE TEMP TABLE IF NOT EXISTS t AS SELECT 1
FROM t
DESCRIBE t
DESCRIBE '../../golden/testdata/tables/big.parquet'
DESCRIBE SELECT 1 AS a, 2 AS a, [{'select': 1.5, 'b c': (1, 'x')}] AS l, now() AS "at", INTERVAL 1 DAY AS span
SHOW t
SELECT column_name FROM (DESCRIBE t) WHERE column_type LIKE 'DECIMAL%' ORDER BY ALL
WITH c AS (SELECT 1 AS a) FROM (DESCRIBE c)
DESCRIBE SUMMARIZE t
DESCRIBE missing
SELECT column_name, column_type, min, max, count, null_percentage FROM (SUMMARIZE t)
SELECT column_name, avg::DOUBLE AS a, std::DOUBLE AS s FROM (SUMMARIZE SELECT id, i8, m15, id / 4 AS d FROM t)
SELECT * EXCLUDE (std) FROM (SUMMARIZE SELECT 7 AS n, 'x' AS s, DATE '2020-02-29' AS d, TIME '10:00' AS tm, [1] AS l, true AS b, NULL::DOUBLE AS e FROM range(3))
SELECT avg, q50 FROM (SUMMARIZE SELECT i, i / 2 AS half, DATE '1969-12-30' + i::INTEGER AS d, to_timestamp(i) AS zoned FROM range(5) r(i))
SUMMARIZE SELECT id, s, i8 FROM t WHERE id < 0
CREATE TEMP TABLE named(x) AS SELECT 1 AS a, 2 AS b
FROM named
CREATE TEMP TABLE twins AS SELECT 1 AS a, 2 AS A
FROM twins
CREATE TEMP TABLE too_many(x, y) AS SELECT 1
CREATE TEMP TABLE nothing AS FROM t WITH NO DATA
SELECT count(*) AS n FROM nothing
CREATE VIEW v(p) AS SELECT id, s FROM t WHERE id < 3
CREATE VIEW v AS SELECT 1
CREATE VIEW w AS SELECT max(p) AS most FROM v
CREATE VIEW broken AS SELECT nope FROM t
CREATE VIEW too_many(x, y) AS SELECT 1
FROM v
CREATE OR REPLACE VIEW v AS SELECT 2.5 AS p
FROM w
SHOW TABLES
SELECT count(*) AS n FROM (SHOW TABLES)
DROP TABLE v
DROP VIEW IF EXISTS t
DROP VIEW v
DROP VIEW v
DROP VIEW IF EXISTS v
FROM w
CREATE TEMP TABLE v AS SELECT 'back' AS p
FROM w
CREATE MACRO add(a, b := 5) AS a + b
CREATE MACRO add(a) AS a
CREATE MACRO add(n) AS TABLE SELECT add(n, b := 1) AS total
CREATE MACRO total(x) AS add(sum(x))
SELECT total(id) AS a, add(add(1), b := 2) AS b FROM t
FROM add(4)
CREATE OR REPLACE MACRO add(a, b := 0) AS a - b
FROM add(4)
CREATE MACRO broken(x) AS y
CREATE MACRO broken(x) AS no_such_function(x)
CREATE MACRO broken(x) AS TABLE FROM missing
CREATE MACRO fields(x, f) AS list_transform(x.items, lambda i: i * f)[1] + typeof(x).length()
SELECT fields({'items': [2]}, 3) AS n
CREATE MACRO best(n, wanted) AS TABLE SELECT id FROM t, range(n) WHERE s LIKE wanted QUALIFY row_number() OVER (ORDER BY id) <= n ORDER BY id LIMIT n
FROM best(2, '%')
DROP MACRO add
SELECT add(1, b := 1) AS n
DROP MACRO TABLE add
DROP MACRO total
DROP MACRO total
DROP FUNCTION IF EXISTS total
CREATE MACRO ids(path) AS TABLE SELECT max(id) AS id FROM read_parquet([path])
CREATE MACRO first_ids(path := '../../golden/testdata/tables/t.parquet') AS TABLE FROM ids(path)
FROM first_ids()
SET max_execution_time = 100000
SET max_execution_time = '5s'
RESET max_execution_time
SET no_such_setting = 1
`

// namesAndRows runs any statement in DuckDB. It spells only the simple values of those that are no queries.
func namesAndRows(oracle *duck.DB, sql string) (names, values []string, err error) {
	rows, err := oracle.Query(sql)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	names, err = rows.Columns()
	for err == nil && len(names) == 1 && rows.Next() {
		var value any
		err = rows.Scan(&value)
		values = append(values, fmt.Sprint(value))
	}
	return names, values, err
}

func compareStatement(t *testing.T, oracle *duck.DB, db *gqc.Context, sql, oraclesSQL string) {
	t.Helper()
	wantNames, wantValues, wantErr := namesAndRows(oracle, oraclesSQL)
	var got answer.Answer
	query, err := db.Query(t.Context(), sql, nil)
	if err == nil {
		got, err = answer.Of(t.Context(), query)
	}
	if err != nil || wantErr != nil {
		if err == nil || wantErr == nil || strings.Contains(err.Error(), "internal error") {
			t.Errorf("%s\n gqc: %v\n DuckDB: %v", sql, err, wantErr)
		}
		return
	}
	want := answer.Answer{Types: got.Types, Rows: wantValues}
	if wantNames[0] != "Count" && wantNames[0] != "Success" {
		want, err = oracle.Answer("FROM (" + sql + ")")
		must(t, err)
	}
	hasName := func(c runtime.Column, name string) bool { return c.Name == name }
	if err := got.Check(want); err != nil || !slices.EqualFunc(query.Columns(), wantNames, hasName) {
		t.Errorf("%s\n gave %v, and DuckDB %v: %v", sql, query.Columns(), wantNames, err)
	}
}

func TestAScriptMeansWhatItDoesInDuckDB(t *testing.T) {
	oracle, db := openDuckDB(t), openGQC(t, runtime.Options{Device: runtime.CPU})
	for sql := range strings.Lines(strings.TrimSpace(script)) {
		compareStatement(t, oracle, db, sql, sql)
	}
}

func TestCopyWritesWhatDuckDBDoes(t *testing.T) {
	oracle, db, ours, theirs := openDuckDB(t), openGQC(t, runtime.Options{Device: runtime.CPU}), t.TempDir(), t.TempDir()
	must(t, db.AllowWriting(ours))
	both := func(sql string) {
		t.Helper()
		compareStatement(t, oracle, db, strings.ReplaceAll(sql, "DIR", ours), strings.ReplaceAll(sql, "DIR", theirs))
	}
	both(`CREATE TEMP TABLE t AS SELECT i, i % 2 AS k, i * 1.5 AS m, ['a,b|c', '', NULL, 'q"', 'x y'][i + 1] AS s, [i, 2] AS l,
		TIMESTAMP '2020-01-01 10:00:00' AS "at day" FROM range(5) r(i)`)
	for name, options := range map[string]string{
		"a.csv": "", "a.tsv": "", "a.txt": "", "a.json": "", "a.ndjson": "", "csv.parquet": "(FORMAT csv)", "plain.csv.gz": "(COMPRESSION none)",
		"bare.csv": "(HEADER false)", "bar.csv": "(DELIMITER '|', HEADER)", "tab.csv": `(SEP '\t')`, "space.csv": "(DELIM ' ')", "dot.csv": "(DELIMITER '.')",
		"old.csv": "WITH CSV HEADER DELIMITER ';'",
	} {
		both("COPY t TO 'DIR/" + name + "' " + options)
		got, _ := os.ReadFile(filepath.Join(ours, name))
		want, _ := os.ReadFile(filepath.Join(theirs, name))
		if string(got) != string(want) || len(got) == 0 {
			t.Errorf("%s is\n%s\nand DuckDB's\n%s", name, got, want)
		}
	}
	const set, rowsOfSet = " TO 'DIR/set' (FORMAT parquet, PARTITION_BY (k)", "SELECT string_agg(k || ':' || i, ' ' ORDER BY i) FROM 'DIR/set/*/*.parquet'"
	for _, step := range [][2]string{
		{"COPY t (s, i) TO 'DIR/a.csv.gz'", "SELECT string_agg(s || i) FROM 'DIR/a.csv.gz'"},
		{"COPY t TO 'DIR/packed.csv' (COMPRESSION zstd)", "SELECT sum(i) FROM read_csv('DIR/packed.csv', compression = zstd)"},
		{"COPY t TO 'DIR/a.parquet' (COMPRESSION gzip)", "SELECT DISTINCT compression FROM parquet_metadata('DIR/a.parquet')"},
		{"COPY t TO 'DIR/a.parquet' (HEADER)", "SELECT sum(m) FROM 'DIR/a.parquet'"},
		{"COPY t" + set + ")", rowsOfSet},
		{"COPY (FROM t LIMIT 1)" + set + ")", rowsOfSet},
		{"COPY (FROM t LIMIT 1)" + set + ", OVERWRITE_OR_IGNORE)", rowsOfSet},
		{"COPY (FROM t LIMIT 3)" + set + ", APPEND)", rowsOfSet},
		{"COPY t" + set + ", APPEND, OVERWRITE)", rowsOfSet},
		{"COPY (FROM t LIMIT 1)" + set + ", OVERWRITE true)", rowsOfSet},
	} {
		both(step[0])
		got, err := oracle.Answer(strings.ReplaceAll(step[1], "DIR", ours))
		must(t, err)
		want, err := oracle.Answer(strings.ReplaceAll(step[1], "DIR", theirs))
		must(t, err)
		if err := got.Check(want); err != nil {
			t.Errorf("after %s: %v", step[0], err)
		}
	}
}

func TestTheNamesOfParametersAreDuckDBs(t *testing.T) {
	want, err := openDuckDB(t).Column(`SELECT DISTINCT lower(function_name || ' ' || array_to_string(parameters, ' ')) AS line FROM duckdb_functions()
	WHERE function_type IN ('scalar', 'aggregate', 'window', 'macro') AND regexp_full_match(line, '[a-z]\w*( \w+)+') AND NOT regexp_matches(line, ' col\d') ORDER BY line`)
	must(t, err)
	text, err := os.ReadFile("../../frontend/duckdb_parameters.txt")
	must(t, err)
	if got := strings.Split(strings.TrimSpace(string(text)), "\n"); !slices.Equal(got, want) {
		t.Errorf("the file has %d lines, and should have these:\n%s", len(got), strings.Join(want, "\n"))
	}
}
