package golden

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// textOf returns a query's rows as CSV with no header, and with spaces between them.
func textOf(t *testing.T, db *gqc.Context, sql string, params map[string]any) (string, error) {
	query, err := db.Query(t.Context(), sql, params)
	if err != nil {
		return "", err
	}
	return rowsAsText(t, query)
}

func rowsAsText(t *testing.T, query *runtime.Query) (string, error) {
	var out strings.Builder
	err := query.Write(t.Context(), &out, runtime.FormatCSV)
	_, rows, _ := strings.Cut(strings.TrimSuffix(out.String(), "\n"), "\n")
	return strings.ReplaceAll(rows, "\n", " "), err
}

// answersFolder is for what other programs answer. The one that GQC_TEST_ANSWERS names keeps that, for a machine without them.
func answersFolder(t *testing.T) string { return cmp.Or(os.Getenv("GQC_TEST_ANSWERS"), t.TempDir()) }

func withFunctions(t *testing.T, options runtime.Options) *gqc.Context {
	type row struct {
		N int
		S *string
	}
	rows := make([]row, 3000)
	for i := range rows {
		rows[i] = row{i, new(strings.Repeat("é", i%7) + strings.Repeat("ab", i%11))}
		if i%5 == 4 {
			rows[i].S = nil
		}
	}
	db := openTables(t, options)
	db.CreateTable("t", runtime.Slice(rows))
	must(t, db.AddFunctions("testdata/functions/functions.go"))
	return db
}

func TestGoFunctionsTakeAndGiveSQLsValues(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := withFunctions(t, options)
		for sql, want := range map[string]string{
			"SELECT to_fahrenheit(36.6), to_fahrenheit(n), http_status_class((404 + n)::SMALLINT), half(18446744073709551614::UBIGINT + n::UBIGINT) FROM t WHERE n = 1":            "97.88,33.8,4,9223372036854775807",
			"SELECT fnv(s), or_else(s, 'none'), or_else('x', s), number(s || '7'), number(' ' || -n) FROM t WHERE n IN (0, 4) ORDER BY n":                                          `14695981039346656037,"",x,7,0 ,none,,,-4`,
			"SELECT same_day_next_year(DATE '2023-12-30' + n::INTEGER), exact_root(n - 1), abs(n), s.reverse() FROM t WHERE n < 3 ORDER BY n":                                      `2024-12-30,-1,0,"" 2024-12-31,0,-1,baé 2025-01-01,1,-2,babaéé`,
			"SELECT band(n, 'b'), band(n, 'c'), in_base(n, 'km'), in_base(n, '°'), in_base(n, s) FROM t WHERE n IN (0, 10, 500) ORDER BY n":                                        "0.25,0.25,0,273, 2.5,1.75,10000,283, 2.0,4.5,500000,773,",
			"SELECT edit_distance(s, 'kitten'), edit_distance('sitting' || s, 'kitten'), stutter(s, n + 1) FROM t WHERE n < 2 ORDER BY n":                                          `6,3,"" 6,7,éé-aa-bb-`,
			"SELECT extent_of([{y: i, x: -i, name: s, more: 0} FOR i IN range(n)]), weighted([[9], [n::INTEGER, NULL], [], [1, 2]], [0.5, 4]) FROM t WHERE n IN (0, 4) ORDER BY n": `,8.5 "{'corners': [{'x': -3.0, 'y': 0.0, 'name': NULL}, {'x': 0.0, 'y': 3.0, 'name': NULL}], 'count': 4}",10.5`,
			"SELECT first_odd(s) FROM t WHERE n < 3 ORDER BY n": "-1 3 5",
			// A row that is NULL, or that a condition has turned away, never reaches the function.
			"SELECT count(panics(0, nullif(n, 0))), sum(CASE WHEN n % 1000 = 1 THEN panics(0, n) END) FROM t": "2999,1",
			"SELECT n FROM t ORDER BY n LIMIT after_failing(50) OFFSET edit_distance('ab', 'b')":              "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50",
		} {
			if got, err := textOf(t, db, sql, nil); got != want || err != nil {
				t.Errorf("%s\n gives %s, %v\n  want %s", sql, got, err, want)
			}
		}
	})
}

func TestGoFunctionsFailWhereGoWould(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := withFunctions(t, options)
		for _, c := range []struct {
			call string
			a, b int
			want string
		}{
			{"panics($a, n + $b)", 0, 0, "query:1:8: panics: integer divide by zero (functions.go:91)"},
			{"panics($a, n + $b)", 1, 3, "index out of range (functions.go:93)"},
			{"panics($a, n + $b)", 1, -1, "index out of range (functions.go:93)"},
			{"panics($a, n + $b)", 2, 3, "slice bounds out of range (functions.go:95)"},
			{"panics($a, n + $b)", 3, -1, "negative shift amount (functions.go:97)"},
			{"panics($a, n + $b)", 4, -1, "negative Repeat count (functions.go:99)"},
			{"panics($a, n + $b)", 4, 1 << 30, "longer than 16 MiB (functions.go:99)"},
			{"panics($a, n + $b)", 5, 0, "panic: no such way (functions.go:101)"},
			{"exact_root(n + $a + $b)", -4, 0, "exact_root: it is negative (functions.go:58)"},
			{"exact_root(n + $a + $b)", 8, 0, "exact_root: %d is no square (functions.go:82)"},
			{"exact_root(n + $a + $b)", 1 << 30, 0, "&tooLarge{…} (functions.go:80)"},
			{"weighted([[1], [$a, $b, n]::INTEGER[]], [1, 1])", 0, 0, "index out of range"},
			{"weighted([[1], if(n = $a + $b, NULL, [1])], [1, 1])", 0, 0, "holds a NULL where it cannot"},
			{"weighted([[1]], range(n + $a + $b))", 3, 0, "a list of another length"},
			{"extent_of([{x: $a + n, name: 'y', z: $b + n}])", 0, 0, "cast it, or change the function"},
			{"first_bytes('é', n + $a + $b)", 1, 0, "the result is not valid UTF-8"},
			{"after_failing(n + $a + $b)", 0, 0, "integer divide by zero (functions.go:111)"},
			{"same_day_next_year(DATE '2024-02-29' + (n + $a + $b)::INTEGER)", 0, 0, "not a day of the calendar"},
		} {
			_, err := textOf(t, db, "SELECT "+c.call+" FROM t WHERE n = 0", map[string]any{"a": c.a, "b": c.b})
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s for %d and %d gives %v, want %s", c.call, c.a, c.b, err, c.want)
			}
		}
	})
}

func TestGoFunctionsRunUnderEverySetting(t *testing.T) {
	const sql = `SELECT count(*), sum(length(r)), sum(c) FROM (
		SELECT reverse(stutter(b.s, 2)) AS r, count(*) AS c FROM t a JOIN t b ON a.n = after_failing(b.n % 50 + 1) + b.n AND reverse(a.s) <> b.s
		WHERE a.n < 300 AND first_bytes(b.s, 0) = '' GROUP BY ALL)`
	want, err := textOf(t, withFunctions(t, runtime.Options{Device: runtime.CPU}), strings.NewReplacer(
		"reverse(stutter(b.s, 2))", "regexp_replace(b.s, '(.)', '\\1\\1-', 'g')", "first_bytes(b.s, 0) = ''", "b.s IS NOT NULL",
		"after_failing(b.n % 50 + 1)", "(99 // (100 // (b.n % 50 + 1)) + 1)", "reverse(a.s) <> b.s", "(a.s <> b.s OR a.s LIKE '%ab')").Replace(sql), nil)
	must(t, err)
	testenv.OnEachDevice(t, func(t *testing.T, base runtime.Options) {
		for _, setting := range testenv.Settings {
			if base.Device == runtime.GPU && setting.Long && !testenv.Long() {
				continue
			}
			options := base
			setting.Apply(&options)
			if got, err := textOf(t, withFunctions(t, options), sql, nil); got != want || err != nil {
				t.Errorf("%s: %s, %v, want %s", setting.Name, got, err, want)
			}
		}
	})
}

func TestAGoFunctionThatNeverEndsCanBeCancelled(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := withFunctions(t, options)
		const sql = "SELECT spin(n) FROM t WHERE n < $most"
		if got, err := textOf(t, db, sql, map[string]any{"most": 0}); got != "" || err != nil { // which compiles it
			t.Fatal(got, err)
		}
		query, err := db.Query(t.Context(), sql, map[string]any{"most": 100})
		must(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		if err := query.Write(ctx, io.Discard, runtime.FormatCSV); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("it gives %v", err)
		}
		if got, err := textOf(t, db, "SELECT count(*) FROM t", nil); got != "3000" {
			t.Errorf("the next query gives %s, %v", got, err)
		}
	})
}
