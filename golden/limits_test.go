package golden

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// series joins n copies of a text, in which @ counts from 1 and # from 0.
func series(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("@", strconv.Itoa(i+1), "#", strconv.Itoa(i)).Replace(text)
	}
	return strings.Join(parts, separator)
}

// listed returns queries with a series in place of %s, and its length in place of any %d.
func listed(query, item, separator string) func(int) string {
	return func(n int) string {
		return strings.NewReplacer("%s", series(n, item, separator), "%d", strconv.Itoa(n)).Replace(query)
	}
}

func nested(query, before, core, after string) func(int) string {
	return func(n int) string { return fmt.Sprintf(query, series(n, before, "")+core+strings.Repeat(after, n)) }
}

// The table l has the ids 1 to 8, and big 0 to 6999.
var largeQueries = []struct {
	name    string
	sql     func(n int) string
	fits    int
	answer  string
	tooMany int
	refusal string
}{
	{"or", listed("SELECT count(*) FROM big WHERE %s", "id = @ AND few < 9", " OR "), 1000, "1000", 50_000, "tokens"},
	{"and", listed("SELECT count(*) FROM big WHERE %s", "id <> @", " AND "), 1000, "6000", 50_000, "tokens"},
	{"in", listed("SELECT count(*) FROM big WHERE id IN (%s)", "@", ", "), 20_000, "6999", 100_000, "tokens"},
	{"lists", nested("SELECT max(len(%s)) FROM l", "[", "id", "]"), 32, "1", 33, "nested more than 32 deep"},
	{"list", listed("SELECT count(*) FROM big WHERE list_contains([%s], id)", "@", ", "), 2000, "2000", 100_000, "tokens"},
	{"updates", nested("SELECT max((%s).c) FROM l", "coalesce(struct_update(", "{a: id, b: id, c: id, d: id}", ", a := 0))"), 3, "8", 40, "terms"},
	{"when", listed("SELECT max(CASE id %s END) FROM big", "WHEN @ THEN #", " "), 1000, "999", 50_000, "tokens"},
	{"values", listed("SELECT count(*), max(a) FROM (VALUES %s) v(a, b)", "(@, 'a long row number @')", ", "), 5000, "5000,5000", 50_000, "tokens"},
	{"aggregates", listed("SELECT a%d FROM (SELECT %s FROM l)", "sum(id + @) AS a@", ", "), 500, "4036", 3000, "aggregates"},
	{"union", listed("SELECT count(*) FROM (%s)", "SELECT id + @ FROM l", " UNION ALL "), 200, "1600", 2000, "SELECTs"},
	{"joins", listed("SELECT count(*) FROM l a0 %s", "JOIN l a@ ON a@.id = a#.id", " "), 60, "8", 1000, "joins"},
	{"ctes", listed("WITH c0 AS (SELECT id FROM l), %s SELECT min(id) FROM c%d", "c@ AS (SELECT id + 1 AS id FROM c#)", ", "), 300, "301", 2000, "SELECTs"},
	{"doubling ctes", listed("WITH c0 AS (SELECT id FROM l), %s SELECT sum(id) FROM c%d", "c@ AS (FROM c# UNION FROM c#)", ", "), 60, "36", 2000, "SELECTs"},
	{"doubling aliases", listed("SELECT c%d FROM (SELECT id AS c0, %s FROM l WHERE id = 1)", "c# + c# AS c@", ", "), 10, "1024", 100, "terms"},
	{"parentheses", nested("SELECT %s", "(", "1", ")"), 150, "1", 40_000, "nested"},
	{"negations", nested("SELECT %s", "NOT ", "true", ""), 100, "true", 40_000, "depth limit"},
	{"signs", nested("SELECT %s", "- ", "1", ""), 100, "1", 90_000, "nested"},
	{"subqueries", nested("SELECT %s", "(SELECT max(id) + ", "1", " FROM l)"), 40, "321", 1000, "nested"},
}

func TestLargeQueriesRunOrAreRefused(t *testing.T) {
	db := openTables(t, runtime.Options{Device: runtime.CPU})
	for _, c := range largeQueries {
		t.Run(c.name, func(t *testing.T) {
			query, err := db.Query(t.Context(), c.sql(c.fits), nil)
			must(t, err)
			if got, err := answer.Of(t.Context(), query); err != nil || len(got.Rows) != 1 || got.Rows[0] != c.answer {
				t.Errorf("%d gave %v, %v", c.fits, got.Rows, err)
			}
			if _, err := db.Query(t.Context(), c.sql(c.tooMany), nil); err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%d gave %.200v", c.tooMany, err)
			}
		})
	}
}

func TestAKernelTooLargeToCompileGoesToTheCPU(t *testing.T) {
	options := testenv.GPU(t)
	options.Device = runtime.Auto
	query, err := openTables(t, options).Query(t.Context(), listed("SELECT count(*) FROM l WHERE %s", "s LIKE '%_@_%'", " OR ")(2000), nil)
	must(t, err)
	var stats runtime.Stats
	if got, err := answer.Of(t.Context(), query, runtime.WithStats(&stats)); err != nil || got.Rows[0] != "0" || !stats.FellBack || !strings.Contains(stats.DeviceReason, "too large") {
		t.Errorf("it gave %v, %v on the %s: %s", got.Rows, err, stats.Device, stats.DeviceReason)
	}
	if _, err := answer.Of(t.Context(), query, runtime.WithDevice(runtime.GPU)); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("on the GPU the error is %v", err)
	}
}
