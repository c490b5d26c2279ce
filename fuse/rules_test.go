package fuse_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/fuse"
	"github.com/gqc-dev/gqc/ir"
)

const schema = `
CREATE TABLE sale ( -- rows=10000000
  id BIGINT NOT NULL,
  shop BIGINT NOT NULL, -- min=1 max=1000 distinct=1000
  item BIGINT NOT NULL, -- min=1 max=100000 distinct=100000
  n INTEGER,
  f DOUBLE
);
CREATE TABLE shop ( -- rows=1000
  id BIGINT NOT NULL, city VARCHAR, size INTEGER
);
CREATE TABLE item ( -- rows=100000
  id BIGINT NOT NULL, kind VARCHAR
);
CREATE TABLE calendar ( -- rows=100000
  day BIGINT NOT NULL, -- min=1 max=100000 distinct=100000
  year INTEGER -- min=1 max=300 distinct=300
);
CREATE VIEW large AS FROM shop WHERE size > 100;`

// compile returns the plan on one line with no column numbers, and after it the IR.
func compile(t *testing.T, schemaText, sql string) string {
	t.Helper()
	catalog, err := frontend.ParseSchema(frontend.File{Text: schemaText})
	if err != nil {
		t.Fatal(err)
	}
	statements, err := frontend.Parse(frontend.File{Text: sql})
	var plan *ir.Plan
	if err == nil {
		plan, err = frontend.Bind(t.Context(), statements[0], catalog)
	}
	var query *ir.Query
	if err == nil {
		query, err = fuse.Compile(plan, fuse.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`#\d+`).ReplaceAllString(strings.Join(strings.Fields(plan.String()+query.String()), " "), "")
}

// Each rule leaves its trace in the first query's plan, and must not in the second's.
var rules = []struct{ name, trace, fires, mustNot string }{
	{"fold constants", `filter \(n > -?\d+\)`,
		"FROM sale WHERE n > 1 + 2", "FROM sale WHERE n > 2147483647 + 1"},
	{"narrow comparisons", `\(n = \d`,
		"FROM sale WHERE n = 3.0", "FROM sale WHERE n = 3.5"},
	{"sort range joins", `series`,
		"FROM sale JOIN calendar ON n BETWEEN day AND day + year", "FROM sale JOIN calendar ON n BETWEEN day AND day + year AND item = day"},
	{"sort for the nearest row", `last_where`,
		"SELECT (SELECT year FROM calendar WHERE day <= item AND year = shop ORDER BY day DESC LIMIT 1) FROM sale",
		"SELECT (SELECT year FROM calendar WHERE day <= item AND year <> shop ORDER BY day DESC LIMIT 1) FROM sale"},
	{"overlay the sides of a sort", `rows \[i64, bool, i64, bool\]`,
		"SELECT s.item, s.id, c.shop FROM sale s ASOF JOIN sale c ON s.item >= c.item", "SELECT s.item, s.n, c.shop FROM sale s ASOF JOIN sale c ON s.item >= c.item"},
	{"prune columns", `scan sale \[n\]`,
		"SELECT sum(n) FROM (SELECT *, f + 1 FROM sale)", "SELECT sum(n) FROM (SELECT DISTINCT n, f FROM sale)"},
	{"drop unused marks", `^plan query output [^,]*= +scan`,
		"SELECT id FROM (SELECT id, EXISTS (FROM item) FROM shop)", "SELECT id FROM (SELECT id, EXISTS (FROM item) e FROM shop) WHERE e"},
	{"hint scans", `hints \[\(n > 1\)\]`,
		"FROM (FROM sale) WHERE n > 1", "FROM (FROM sale LIMIT 9) WHERE n > 1"},
	{"push through joins", `filter .*size.* scan shop`,
		"FROM sale JOIN shop ON shop = shop.id WHERE size IS NULL", "FROM shop FULL JOIN sale ON shop = shop.id AND size IS NULL"},
	{"push into the optional side", `hints \[is_null\(size`,
		"FROM sale LEFT JOIN shop ON shop = shop.id AND size IS NULL", "FROM sale LEFT JOIN shop ON shop = shop.id WHERE size IS NULL"},
	{"push through aggregates", `aggregate .* filter`,
		"SELECT n FROM sale GROUP BY n HAVING n > 1", "SELECT f FROM sale GROUP BY f HAVING 1 / f > 1"},
	{"push into unions", `(hints.*){2}`,
		"FROM (SELECT id FROM shop UNION ALL SELECT id FROM item) WHERE id = 1", "FROM (SELECT id FROM shop UNION ALL (SELECT id FROM item LIMIT 5)) WHERE id = 1"},
	{"push into views", `hints \[\(size > 100\), \(id = 1\)\]`,
		"FROM large WHERE id = 1", "FROM (FROM large LIMIT 5) WHERE id = 1"},
	{"push out of disjunctions", `hints \[or\(\(size = 1\), \(size = 2\)\)\]`,
		"FROM sale JOIN shop ON shop = shop.id WHERE n = 1 AND size = 1 OR n = 2 AND size = 2",
		"FROM sale JOIN shop ON shop = shop.id WHERE n = 1 AND size = 1 OR n = 2 AND size = 2 OR n = 3"},
	{"push across equalities", `hints \[\(shop < 5\)\]`,
		"FROM shop JOIN sale ON shop = shop.id WHERE shop.id < 5", "FROM sale LEFT JOIN shop ON shop = shop.id AND shop.id < 5"},
	{"factor disjunctions", `join on`,
		"FROM sale, shop WHERE shop = shop.id AND n = 1 OR shop = shop.id AND size = 2", "FROM sale, shop WHERE shop = shop.id AND n = 1 OR size = 2"},
	{"make outer joins inner", `inner join`,
		"FROM sale LEFT JOIN shop ON shop = shop.id WHERE size + 1 > 2", "FROM sale LEFT JOIN shop ON shop = shop.id WHERE coalesce(size, 3) > 2"},
	{"make marks semi joins", `semi join`,
		"FROM sale WHERE shop IN (SELECT id FROM shop)", "FROM sale WHERE shop IN (SELECT id FROM shop) OR n = 1"},
	{"make marks anti joins", `anti join`,
		"FROM sale WHERE n NOT IN (SELECT size FROM shop)", "SELECT n NOT IN (SELECT size FROM shop) FROM sale"},
	{"make outer joins anti joins", `anti join`,
		"FROM sale LEFT JOIN shop ON n = size WHERE size IS NULL", "FROM sale LEFT JOIN shop ON n IS NOT DISTINCT FROM size WHERE size IS NULL"},
	{"count a repeated list once", `scan sale .* scan item .* query`,
		"FROM item JOIN sale ON item = item.id WHERE shop IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) AND shop IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)",
		"FROM item JOIN sale ON item = item.id WHERE shop IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) AND n IN (1, 2)"},
	{"sink semi joins", `inner join .* semi join`,
		"FROM sale, item WHERE item = item.id AND item.id IN (SELECT size FROM shop)", "FROM sale, item WHERE item = item.id AND item.id IN (SELECT n FROM sale)"},
	{"build the smaller side", `scan sale .* scan shop .* query`,
		"FROM shop JOIN sale ON shop = shop.id", "FROM shop JOIN sale ON shop = shop.id WHERE item = 7 AND shop + 0 = 7"},
	{"build a small kept side", `build left`,
		"FROM shop WHERE EXISTS (FROM sale WHERE shop = shop.id)", "FROM shop WHERE EXISTS (FROM sale WHERE shop > shop.id)"},
	{"deduplicate a searched side", `aggregate by`,
		"FROM item WHERE id % 10 IN (SELECT shop FROM sale)", "FROM sale WHERE n IN (SELECT id FROM item)"},
	{"compute shared rows once", `read shared`,
		"WITH c AS (SELECT n, count(*) FROM sale GROUP BY n) FROM c a, c b", "WITH c AS (SELECT n FROM sale) FROM c a, c b"},
	{"decorrelate without a domain", `compute \[ = avg\(n\)\] project item = item filter`,
		"FROM sale s WHERE n > (SELECT avg(n) FROM sale WHERE item = s.item)", "FROM sale s WHERE shop = 1 AND n > (SELECT avg(n) FROM sale WHERE item = s.item)"},
	{"filter shared rows", `hints \[or\(\(n = 1\), \(n = 2\)\)\]`,
		"WITH c AS (SELECT n, count(*) FROM sale GROUP BY n) FROM c a, c b WHERE a.n = 1 AND b.n = 2",
		"WITH c AS (SELECT n, count(*) FROM sale GROUP BY n) FROM c a, c b, c d WHERE a.n = 1 AND b.n = 2"},
	{"expect a filter to aim at the keys in use", `pipeline p0: scan item`,
		"FROM sale, calendar, item WHERE shop = day AND item = item.id AND year = 2",
		"FROM sale, calendar, item WHERE item = day AND shop = item.id AND year = 2"},
	{"push through windows", `window .* filter`,
		"FROM (SELECT n, rank() OVER (PARTITION BY n ORDER BY f) r FROM sale) WHERE n = 1",
		"FROM (SELECT n, rank() OVER (PARTITION BY n ORDER BY f) r, lag(f) OVER (ORDER BY n) FROM sale) WHERE n = 1"},
	{"group whole partitions", `aggregate by`,
		"SELECT sum(f) OVER (PARTITION BY n) FROM sale", "SELECT sum(f) OVER (PARTITION BY n ORDER BY id) FROM sale"},
	{"share a sort between windows", `window \[[^[]*rank.* lag.* carry \[\] scan`,
		"SELECT rank() OVER (PARTITION BY n ORDER BY id, f), lag(f) OVER (PARTITION BY n ORDER BY id) FROM sale",
		"SELECT rank() OVER (PARTITION BY n ORDER BY id, f), lag(f) OVER (PARTITION BY n ORDER BY f) FROM sale"},
	{"read again for a set that cannot be merged", `(scan sale.*){3}`,
		"SELECT count(DISTINCT f) FROM sale GROUP BY ROLLUP (n)", "SELECT count(f), avg(f) FROM sale GROUP BY CUBE (n, shop)"},
	{"centre floats in a first pass", `join`,
		"SELECT stddev(f) FROM sale", "SELECT stddev(n), corr(n, id) FROM sale"},
	{"group below the join with text", `aggregate by \[item`,
		"SELECT kind, avg(f + 1), sum(n), count(*) FROM sale JOIN item ON item = item.id GROUP BY kind",
		"SELECT kind, sum(n + 1) FROM sale JOIN item ON item = item.id GROUP BY kind"},
	{"group early by few numbers only", `aggregate by \[item`,
		"SELECT DISTINCT kind FROM sale JOIN item ON item = item.id",
		"SELECT DISTINCT kind, f FROM sale JOIN item ON item = item.id"},
	{"read shared groups where they are", `(read s0.*){2}`,
		"WITH c AS (SELECT shop, sum(n) FROM sale GROUP BY shop) FROM c a, c b",
		"WITH c AS (SELECT shop, sum(f) FROM sale GROUP BY shop) FROM c a, c b"},
	{"drop a sort that nothing sees", `compute \[[^]]*\] (project [^[]*)?scan`,
		"SELECT sum(n) FROM (FROM sale ORDER BY f)", "SELECT first(n) FROM (FROM sale ORDER BY f)"},
	{"keep the order of shared rows", `shared \d \[[^]]*\] in order`,
		"WITH c AS (FROM sale ORDER BY f) SELECT id FROM c WHERE n < (SELECT max(n) FROM c)",
		"WITH c AS (FROM sale ORDER BY f) SELECT count(*) FROM c WHERE n < (SELECT max(n) FROM c)"},
	{"probe with a rare key in place of NULL", `= select v\d+, v\d+, -7046`,
		"FROM sale LEFT JOIN shop ON n = size", "FROM sale LEFT JOIN shop ON sale.shop = shop.id"},
	{"drop copies of columns", `output a [^=]*= +scan`,
		"SELECT a FROM (SELECT n AS a FROM sale)", "SELECT a FROM (SELECT n + 1 AS a FROM sale)"},
	{"pick one row with no sort", `^plan [^[]*aggregate by \[[^]]*\] compute \[[^]]*first[^]]*\] (project [^[]*)?scan`,
		"SELECT DISTINCT ON (shop) shop, f FROM sale", "SELECT shop, f FROM sale QUALIFY rank() OVER (PARTITION BY shop ORDER BY n) = 1"},
	{"pick the row numbered 1", `pick bool`,
		"FROM (SELECT f, row_number() OVER (PARTITION BY id ORDER BY n) r FROM sale) WHERE r < 2",
		"SELECT lead(f) OVER w FROM sale WINDOW w AS (PARTITION BY id ORDER BY n) QUALIFY row_number() OVER w = 1"},
	{"pick for a correlated LIMIT 1", `pick bool`,
		"FROM shop, (SELECT f FROM sale WHERE shop = shop.id ORDER BY n LIMIT 1)", "FROM shop, (SELECT f FROM sale WHERE shop = shop.id ORDER BY n LIMIT 1 OFFSET 1)"},
	{"pick by another column in one scan", `^plan [^[]*aggregate by \[[^]]*\] compute \[[^]]*\] (project [^[]*)?scan`,
		"SELECT arg_max(f, n), last(n ORDER BY f), first(id) FROM sale GROUP BY shop", "SELECT mode(n) FROM sale GROUP BY shop"},
	{"bound the first few of each partition", `anti join`,
		"FROM sale QUALIFY rank() OVER (PARTITION BY shop ORDER BY f) <= 3", "FROM sale QUALIFY rank() OVER (PARTITION BY shop ORDER BY f) >= 3"},
	{"bound a dense rank by values", `hash_bucket\(f`,
		"FROM sale QUALIFY dense_rank() OVER (ORDER BY f) <= 3", "FROM sale QUALIFY rank() OVER (ORDER BY f) <= 3"},
	{"bound only large partitions", `anti join`,
		"FROM sale QUALIFY row_number() OVER (PARTITION BY item ORDER BY f) = 2", "FROM sale QUALIFY row_number() OVER (PARTITION BY item ORDER BY f) = 50"},
	{"select the quantiles of large groups", `magnitude\(`,
		"SELECT median(f) FROM sale GROUP BY shop", "SELECT median(f) FROM sale GROUP BY shop, item"},
	{"merge other aggregates from the histogram", `(: scan sale.*){3}`,
		"SELECT median(f), arg_min(n, id) FROM sale", "SELECT median(f), quantile_disc(f, 0.9), avg(n), count(*) FROM sale"},
	{"scan for each distinct argument", `union \[[^]]*\] of \[[^]]*NULL`,
		"SELECT count(DISTINCT n), count(DISTINCT f) FROM sale", "SELECT count(DISTINCT n), count(DISTINCT f) FROM sale JOIN shop ON shop = shop.id"},
	{"sketch", `groups \[i64, bool\] accumulate \[least i64\]`,
		"SELECT approx_count_distinct(f) FROM sale", "SELECT count(DISTINCT f) FROM sale"},
	{"derive keys", `groups \[i64(, bool)?\]`,
		"SELECT count(*) FROM sale GROUP BY n, n - 1, 'a'", "SELECT count(*) FROM sale GROUP BY f, 1 / f > 0"},
	{"share shifted sums", `shifted_sum`,
		"SELECT sum(n + 1), sum(2 + n), sum(n - 3) FROM sale", "SELECT sum(f + 1), sum(f + 2), sum(f + 3), sum(1 - n), sum(2 - n), sum(3 - n) FROM sale"},
	{"flatten branches", `= select v`,
		"SELECT CASE WHEN id > 0 THEN shop ELSE item END FROM sale", "SELECT CASE WHEN id > 0 THEN shop + 1 ELSE item END FROM sale"},
}

func TestRules(t *testing.T) {
	for _, rule := range rules {
		t.Run(rule.name, func(t *testing.T) {
			trace := regexp.MustCompile(rule.trace)
			if plan := compile(t, schema, rule.fires); !trace.MatchString(plan) {
				t.Errorf("it did not fire:\n%s", plan)
			}
			if plan := compile(t, schema, rule.mustNot); trace.MatchString(plan) {
				t.Errorf("it fired:\n%s", plan)
			}
		})
	}
}

func TestManyQuantilesStayWithinTheLimitOnPipelines(t *testing.T) {
	const one = "SELECT median(f) FROM sale"
	plan := compile(t, schema, one+strings.Repeat(" UNION ALL "+one, 59))
	if scans := strings.Count(plan, ": scan sale"); scans < 60 || scans >= 120 {
		t.Errorf("%d scans", scans)
	}
}

func TestNoCrossProductIsInvented(t *testing.T) {
	for _, schemaText := range []string{schema, regexp.MustCompile(`--.*`).ReplaceAllString(schema, "")} {
		for _, tables := range []int{4, 9, 30, 64} {
			// Neighbours in FROM are never the ones that are joined.
			var from, where []string
			for i := range tables {
				from = append(from, fmt.Sprintf("shop s%d", i%2*((tables+1)/2)+i/2))
				if i > 0 {
					where = append(where, fmt.Sprintf("s%d.id = s%d.size", i-1, i))
				}
			}
			sql := "SELECT count(*) FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(where, " AND ")
			if plan := compile(t, schemaText, sql); strings.Contains(plan, "cross join") {
				t.Errorf("%d tables:\n%s", tables, plan)
			}
		}
	}
}

func TestScanFilterProbesAndAggregateAreOnePipeline(t *testing.T) {
	plan := compile(t, schema, "SELECT city, kind, sum(n) FROM item, shop, sale WHERE shop = shop.id AND item = item.id AND f > 0 GROUP BY ALL")
	_, last, _ := strings.Cut(plan, ": scan sale")
	if pipeline, _, _ := strings.Cut(last, "pipeline"); strings.Count(pipeline, "= each") != 2 || !strings.Contains(pipeline, "accumulate") {
		t.Error(plan)
	}
}

func TestCTEsThatBuildOnOneAnotherAreEachComputedOnce(t *testing.T) {
	sql := "WITH c0 AS (FROM shop)"
	for i := 1; i <= 40; i++ {
		sql += fmt.Sprintf(", c%d AS (SELECT a.id, b.size FROM c%d a JOIN c%[2]d b USING (id))", i, i-1)
	}
	if joins := strings.Count(compile(t, schema, sql+" FROM c40"), "inner join"); joins != 40 {
		t.Errorf("%d joins", joins)
	}
}

func TestACorrelatedCubeDoesNotCopyItsInputForEachSet(t *testing.T) {
	plan := compile(t, schema, "FROM shop s WHERE size IN (SELECT max(n) FROM sale WHERE shop > s.id GROUP BY CUBE (id, item, f))")
	if scans := strings.Count(plan, ": scan sale"); scans != 2 {
		t.Errorf("%d scans", scans)
	}
}
