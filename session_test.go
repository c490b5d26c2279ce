package gqc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/runtime"
)

type querier interface {
	Query(ctx context.Context, sql string, params map[string]any) (*runtime.Query, error)
	Exec(ctx context.Context, sql string, params map[string]any) (int64, error)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exec(t *testing.T, db querier, sql string) {
	t.Helper()
	_, err := db.Exec(t.Context(), sql, nil)
	must(t, err)
}

// outcome returns a result as CSV on one line, or else the error.
func outcome(t *testing.T, db querier, sql string, options ...runtime.CallOption) string {
	var text strings.Builder
	query, err := db.Query(t.Context(), sql, nil)
	if err == nil {
		err = query.Write(t.Context(), &text, runtime.FormatCSV, options...)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// follow runs lines of the form "SQL => result", or "SQL => ! a part of the error".
func follow(t *testing.T, db querier, script string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		sql, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		got := outcome(t, db, sql)
		part, fails := strings.CutPrefix(want, "! ")
		failedSo := fails && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
		if !failedSo && got != want {
			t.Errorf("%s\n gave %s\n want %s", sql, got, want)
		}
	}
}

func numbers(values ...int) runtime.Source {
	rows := make([]struct{ N int }, len(values))
	for i, n := range values {
		rows[i].N = n
	}
	return runtime.Slice(rows)
}

func TestAPlanFollowsEveryChangeOfADefinition(t *testing.T) {
	db := openOnCPU(t)
	follow(t, db, `
		SHOW TABLES => name
		SELECT f(n) AS x FROM v => ! no table "v"
		CREATE TEMP TABLE t AS SELECT 1 AS n => Count 1
		CREATE VIEW v AS FROM t => Count
		CREATE MACRO g(x) AS x + 1 => Count
		CREATE MACRO f(x) AS g(x) => Count
		SELECT f(n) AS x FROM v => x 2
		CREATE OR REPLACE MACRO g(x) AS x + 10 => Count
		SELECT f(n) AS x FROM v => x 11
		CREATE OR REPLACE TEMP TABLE t AS SELECT n * 2 AS n FROM t => Count 1
		SELECT f(n) AS x FROM v => x 12
		CREATE OR REPLACE VIEW v AS SELECT -n AS n FROM t => Count
		SELECT f(n) AS x FROM v => x 8
		SHOW TABLES => name t v
		DROP TABLE t => Success
		SELECT f(n) AS x FROM v => ! no table "t"
		SHOW TABLES => name v`)
	db.CreateTable("t", numbers(5))
	follow(t, db, `
		SELECT f(n) AS x FROM v => x 5
		SHOW TABLES => name t v`)
	db.CreateTable("v", numbers(7))
	follow(t, db, `
		SELECT f(n) AS x FROM v => x 17
		DROP MACRO g => Success
		SELECT f(n) AS x FROM v => ! "g" is unknown`)
}

func TestAPivotFindsItsValuesEachTime(t *testing.T) {
	db := openOnCPU(t)
	db.CreateTable("t", numbers(2, 10, 2))
	follow(t, db, "PIVOT t ON n => 10,2 1,2")
	db.CreateTable("t", numbers(3, 3, 4))
	follow(t, db, `
		PIVOT t ON n => 3,4 2,1
		PIVOT t ON 1 // (n - 3) => ! cannot find the values of this PIVOT
		PIVOT range(100000) ON range => ! more than 2000 values in one PIVOT
		PIVOT t ON n USING json_group_array(n) => ! FILTER
		PIVOT t ON n USING 1 => ! uses aggregates
		CREATE MACRO total(x) AS sum(x) + 1 => Count
		PIVOT t ON n USING total(n) => 3,4 7,5
		CREATE MACRO only_columns(pattern) AS TABLE SELECT max(COLUMNS(pattern)) FROM t => Count
		FROM only_columns('n') => n 4
		FROM only_columns('x') => ! matches no column`)
	got, err := lastLine(t, db, "SELECT $x + \"3\" FROM (PIVOT t ON n IN (3))", map[string]any{"x": 1})
	if got != "3" || err != nil {
		t.Errorf("with a parameter it gives %s, %v", got, err)
	}
}

func TestASampleIsTheSameOnlyForTheSameSeed(t *testing.T) {
	db := openOnCPU(t)
	sample := func(how string) string {
		return outcome(t, db, "SELECT sum(range) FROM range(100000) USING SAMPLE "+how)
	}
	first, again, other := sample("1% (bernoulli, 1)"), sample("1% (bernoulli, 1)"), sample("1% (bernoulli, 2)")
	unseeded, later := sample("1000"), sample("1000")
	if first != again || first == other || unseeded == later {
		t.Errorf("with seeds: %s, %s, %s; without: %s, %s", first, again, other, unseeded, later)
	}
	const side = "(FROM range(100000) USING SAMPLE 1000)"
	follow(t, db, "SELECT count(*) < 100 AS few FROM "+side+" JOIN "+side+" USING (range) => few true")
}

func TestAViewDrawsAnewForEachUse(t *testing.T) {
	follow(t, openOnCPU(t), `
		CREATE VIEW draw AS SELECT random() AS x => Count
		CREATE VIEW again AS FROM draw => Count
		SELECT count(DISTINCT x) AS n FROM (FROM draw UNION ALL FROM draw UNION ALL FROM again UNION ALL FROM again) => n 4`)
}

func TestTryLeavesALimitAnError(t *testing.T) {
	follow(t, openOnCPU(t), `
		SELECT len(TRY(repeat('x', n))) FROM (VALUES (1), (2000000000)) v(n) => ! too long`)
}

func TestSessionsAreApartAndShareThePlansThatTheyCan(t *testing.T) {
	db := openOnCPU(t)
	db.CreateTable("t", numbers(1, 2))
	a, b := db.NewSession(), db.NewSession()
	for _, s := range []querier{db, a, b} {
		follow(t, s, "SELECT sum(n) AS x FROM t => x 3")
	}
	if plans := db.plans.recent.Len(); plans != 1 {
		t.Errorf("there are %d plans", plans)
	}
	exec(t, a, "CREATE TEMP TABLE v AS SELECT 1 AS x; CREATE MACRO sum(x) AS 42")
	exec(t, b, "CREATE VIEW v AS SELECT 2 AS x")
	follow(t, a, "FROM v => x 1\n SELECT DISTINCT sum(n) AS x FROM t => x 42\n SELECT avg FROM (SUMMARIZE SELECT DATE '2020-01-01') => avg 2020-01-01 00:00:00")
	follow(t, b, "FROM v => x 2\n SELECT sum(n) AS x FROM t => x 3")
	follow(t, db, `FROM v => ! no table "v"`)
	a.Close()
	follow(t, a, "FROM t => ! the session is closed")
}

func TestSQLChangesNothingThatTheProgramSet(t *testing.T) {
	db, err := Open(runtime.Options{Device: runtime.CPU, Timeout: time.Minute, MemoryLimit: 1 << 30})
	must(t, err)
	defer db.Close()
	db.CreateTable("t", numbers(1))
	follow(t, db, `
		CREATE OR REPLACE VIEW T AS SELECT 2 => ! the program has defined "T"
		CREATE OR REPLACE TEMP TABLE t AS SELECT 2 => ! the program has defined "t"
		CREATE VIEW IF NOT EXISTS t AS SELECT 2 => Count
		DROP TABLE IF EXISTS t => ! DROP cannot remove it
		FROM t => n 1
		CREATE VIEW "data/x.parquet" AS SELECT 2 => ! could hide a file
		CREATE VIEW v AS FROM 'go.mod' => ! permission denied
		DESCRIBE 'golden/testdata/tables/t.parquet' => ! permission denied
		CREATE MACRO sum(x) AS 0 => ! would hide a built-in function
		CREATE MACRO "+"(x, y) AS 0 => ! would hide a built-in function
		CREATE MACRO to_days(x) AS 0 => ! would hide a built-in function
		CREATE MACRO read_csv(x) AS TABLE SELECT 0 => ! would hide a built-in function
		SET max_execution_time = 0 => ! can only lower
		SET max_execution_time = 60001 => ! can only lower
		SET memory_limit = '2GiB' => ! can only lower
		SET device = gpu => ! the program has chosen "cpu"
		SET GLOBAL memory_limit = '1MB' => ! SET GLOBAL is not supported
		SET temp_directory = '.' => ! the setting "temp_directory" is not supported
		SET enable_external_access = true => ! is not supported`)
}

func TestEachSettingDoesSomethingUntilItIsReset(t *testing.T) {
	db := openOnCPU(t)
	statsOf := func(sql string) (stats runtime.Stats) {
		outcome(t, db, sql, runtime.WithStats(&stats))
		return stats
	}
	const groups = "SELECT count(*) FROM (SELECT DISTINCT i * 7919 FROM range(1000000) r(i))"
	exec(t, db, "SET max_memory = '16MB'; SET executor TO 'in-memory'")
	if stats := statsOf(groups); stats.SpilledBytes == 0 || stats.Executor != runtime.InMemory || stats.Rows != 1 {
		t.Errorf("with the settings: %+v", stats)
	}
	exec(t, db, "RESET memory_limit; SET executor TO DEFAULT")
	if stats := statsOf(groups); stats.SpilledBytes != 0 || stats.Executor != runtime.Streaming {
		t.Errorf("without them: %+v", stats)
	}
	follow(t, db, `
		SET max_execution_time = 20 => Success
		CREATE TEMP TABLE t AS SELECT max(i % 7) FROM range(100000000000000) r(i) => ! longer than 20ms
		RESET max_execution_time => Success
		SHOW TABLES => name`)
}

func TestCopyWritesOnlyWhereThatIsAllowed(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"read", "out/inner", "more", "private"} {
		must(t, os.MkdirAll(folder, 0o777))
	}
	must(t, os.WriteFile("private/old.csv", []byte("kept"), 0o666))
	for link, target := range map[string]string{
		"out/away": "../private", "out/old.csv": "../private/old.csv", "out/dangling.csv": "../private/new.csv", "out/loop": "loop",
		"out/over": "../more", "private/back": "../out", "out/record.csv": "_gqc.lock",
	} {
		must(t, os.Symlink(target, link))
	}
	db := openOnCPU(t)
	must(t, errors.Join(db.AllowFolder("read"), db.AllowWriting("out"), db.AllowWriting("more")))
	const dataSet = " (FORMAT parquet, PARTITION_BY k, OVERWRITE)"
	for path, allowed := range map[string]bool{
		"out/a.csv": true, "out/inner/../b.csv": true, "out/over/c.csv": true,
		"x.csv": false, "read/x.csv": false, "out/../private/x.csv": false, "out/away/x.csv": false, "out/away/missing/x.csv": false, "outer/x.csv": false,
		"out/old.csv": false, "out/dangling.csv": false, "out/loop/x.csv": false, "private/back/x.csv": false, "out/..": false, "/dev/stdout": false,
		"out/_delta_log/0.json": false, "out/part-unfinished-aaaaaaaa-2.parquet": false, "out/record.csv": false, "s3://bucket/x.csv": false,
	} {
		for _, ending := range []string{"", dataSet} {
			target := path
			if allowed && ending != "" {
				target += ".set"
			}
			rows, err := db.Exec(t.Context(), "COPY (SELECT 1 AS n, '../..' AS k) TO $path"+ending, map[string]any{"path": target})
			if allowed && (err != nil || rows != 1) || !allowed && !errors.Is(err, fs.ErrPermission) {
				t.Errorf("to %s%s: %d rows, %v", target, ending, rows, err)
			}
		}
	}
	private, _ := filepath.Glob("private/*")
	read, _ := filepath.Glob("read/*")
	old, _ := os.ReadFile("private/old.csv")
	written, _ := os.ReadFile("more/c.csv")
	if len(private) != 2 || len(read) != 0 || string(old) != "kept" || string(written) != "n,k\n1,../..\n" {
		t.Errorf("there are %v and %v, with %q and %q", private, read, old, written)
	}
	follow(t, db, "FROM 'out/a.csv' => ! permission denied")
}

func TestExecChecksAScriptBeforeItRunsAny(t *testing.T) {
	db := openOnCPU(t)
	const first = "CREATE TEMP TABLE t AS SELECT ?::INTEGER AS n; "
	for rest, want := range map[string]string{
		"UPDATE t SET n = 2":  "UPDATE is not supported",
		"SELECT ?::INTEGER":   "only one of several statements",
		"SELECT 1 FORM t u v": "syntax error",
		"SELECT 1":            "no parameter $2",
	} {
		_, err := db.Exec(t.Context(), first+rest, map[string]any{"1": 1, "2": 2})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", rest, err)
		}
	}
	follow(t, db, "SHOW TABLES => name")
	rows, err := db.Exec(t.Context(), "CREATE TEMP TABLE t AS SELECT $N::INTEGER AS n; CREATE TEMP TABLE u AS FROM t, range($rows)", map[string]any{"n": 7, "rows": 3})
	if rows != 3 || err != nil {
		t.Errorf("%d rows, %v", rows, err)
	}
	follow(t, db, "SELECT sum(n) AS x FROM u => x 21")
}

func TestDefinitionsThatNeverEndAreRefused(t *testing.T) {
	db := openOnCPU(t)
	follow(t, db, `
		CREATE VIEW a AS SELECT 1 AS n => Count
		CREATE MACRO rows_of_a() AS TABLE FROM a => Count
		CREATE OR REPLACE VIEW a AS FROM rows_of_a() => ! the view a uses itself
		FROM rows_of_a() => n 1
		CREATE MACRO f(x) AS f(x) + f(x) => ! the macro f calls itself
		CREATE MACRO g(x) AS x + 1, (x, y) AS g(g(x)) * y => Count
		SELECT g(1, 2) AS n => n 6
		CREATE MACRO h(x := h()) AS x => Count
		SELECT h() => ! more than 500 calls of macros`)
}

func TestQueriesNeverMissATableThatIsBeingReplaced(t *testing.T) {
	db := openOnCPU(t)
	const create = "CREATE OR REPLACE TEMP TABLE t AS SELECT %d AS n FROM range(100)"
	exec(t, db, fmt.Sprintf(create, 0))
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			for turn := range 40 {
				if i%2 == 0 {
					follow(t, db, fmt.Sprintf(create, turn)+" => Count 100")
				} else {
					follow(t, db, "SELECT count(*) AS x, min(n) = max(n) AS same FROM t => x,same 100,true")
				}
			}
		})
	}
	all.Wait()
}
