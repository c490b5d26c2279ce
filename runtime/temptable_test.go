package runtime_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func keep(t *testing.T, db *gqc.Context, sql string) *runtime.TempTable {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	kept, err := query.Keep(t.Context())
	must(t, err)
	return kept
}

func TestATempTableKeepsEveryTypeAndItsOrder(t *testing.T) {
	const rows = `SELECT *, id * INTERVAL 25 HOUR AS span, id::HUGEINT << 70 AS huge, [s, NULL] AS texts, map([id], [day]) AS days,
		CASE WHEN id > 1 THEN {'price': m15, 'inner': {'s': s, 'list': [{'a': id, 'b': s}]}} END AS nested FROM t ORDER BY id % 3, id DESC`
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, "../golden/testdata/tables/t.parquet")
		_, err := db.Exec(t.Context(), "CREATE TEMP TABLE kept AS "+rows, nil)
		must(t, err)
		for _, columns := range []string{"*", "nested.price, nested.inner.s, list_transform(nested.inner.list, lambda x: x.b), span > INTERVAL 3 DAY"} {
			want, _, err := try(t, db, "SELECT "+columns+" FROM ("+rows+")", runtime.WithDevice(runtime.CPU))
			must(t, err)
			for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
				expect(t, db, "SELECT "+columns+" FROM kept", want, runtime.WithExecutor(executor))
			}
		}
	})
}

func TestATempTableLargerThanMemoryServesAJoinThatNeedsTheRoom(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 24 << 20, LocalDirectory: t.TempDir()})
	db.CreateTable("kept", keep(t, db, "SELECT i, 'a text for row ' || i AS s, {'twice': 2 * i} AS n FROM range(600000) r(i)"))
	for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
		in := runtime.WithExecutor(executor)
		expect(t, db, "SELECT count(*), max(b.s) FROM kept a JOIN kept b ON a.n.twice = b.i", "300000,a text for row 99998", in)
		expect(t, db, "SELECT i FROM kept LIMIT 2 OFFSET 400000", "400000 400001", in)
	}
	if stats := expect(t, db, "SELECT count(*) FROM kept WHERE i = 300000", "1"); stats.RowGroupsRead != 1 {
		t.Errorf("%d batches were read", stats.RowGroupsRead)
	}
}

func TestAQueryThatHasATempTableOutlivesIt(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 16 << 20, LocalDirectory: t.TempDir()})
	const rows = 2_000_000
	kept := keep(t, db, "FROM range(2000000)")
	db.CreateTable("kept", kept)
	reading, err := db.Query(t.Context(), "FROM kept", nil)
	must(t, err)
	waiting, err := db.Query(t.Context(), "SELECT max(range % 7) FROM kept", nil)
	must(t, err)
	var next, got int
	for row, err := range reading.Rows(t.Context()) {
		must(t, errors.Join(err, row.Scan(&got)))
		if got != next {
			t.Fatalf("row %d has %d", next, got)
		}
		kept.Close()
		next++
	}
	if most, err := only[int](t, waiting); err != nil || most != 6 || next != rows {
		t.Errorf("%d rows, and then %d, %v", next, most, err)
	}
	_, again := only[int](t, waiting)
	_, later := db.Query(t.Context(), "FROM kept", nil)
	if !errors.Is(again, runtime.ErrDropped) || !errors.Is(later, runtime.ErrDropped) {
		t.Errorf("afterwards there are the errors %v and %v", again, later)
	}
}

func TestATempTableIsReadAsASchemaDeclaresIt(t *testing.T) {
	db := openOnCPU(t)
	kept := keep(t, db, "SELECT n, [{'a': n, 'b': 'x'}] AS l, [n, n] AS pair FROM (VALUES (1), (NULL)) v(n)")
	for columns, want := range map[string]string{
		"n DECIMAL(20,2), l STRUCT(b VARCHAR, a BIGINT)[], pair DOUBLE[2]": `1.00,"[{'b': x, 'a': 1}]","[1.0, 1.0]" ,"[{'b': x, 'a': NULL}]","[NULL, NULL]"`,
		"n INTEGER NOT NULL": "NULL",
		"pair INTEGER[3]":    "a list has 2 elements",
		"n DATE":             "DATE in the schema",
	} {
		program := compile(t, "CREATE TABLE t ("+columns+");", "FROM t").Program()
		result, err := answer.Of(t.Context(), db.Engine().Query(program, "query", map[string]runtime.Source{"t": kept}, nil))
		if got := strings.Join(result.Rows, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("as %s it gives %s, %v", columns, got, err)
		}
	}
}
