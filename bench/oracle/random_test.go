package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// generator writes queries of joins and subqueries over small tables. Every value is a small
// integer, so that nothing overflows and many are equal.
type generator struct {
	*rand.Rand
	names int
}

var randomTables = map[string][]string{"l": {"id", "k", "x"}, "r": {"k", "y", "id"}, "t": {"id", "i8", "u16"}}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) value(columns, outer []string, depth int) string {
	switch n := g.IntN(20); {
	case n < 1:
		return pick(g, "0", "1", "3", "NULL::INT")
	case n < 3 && depth > 0:
		return fmt.Sprintf(pick(g, "(%s + %s)", "coalesce(%s, %s)", "nullif(%s, %s)"), g.value(columns, outer, depth-1), g.value(columns, outer, 0))
	case n < 4 && depth > 0:
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE 2 END", g.condition(columns, outer, depth-1), g.value(columns, outer, 0))
	case n < 6 && depth > 0:
		from, inner := g.from(slices.Concat(columns, outer), depth-1)
		return fmt.Sprintf("(SELECT %s FROM %s%s)", g.aggregate(inner), from, g.where(inner, slices.Concat(columns, outer), depth-1))
	case n < 9 && len(outer) > 0:
		return pick(g, outer...) + "::BIGINT"
	}
	return pick(g, columns...) + "::BIGINT"
}

func (g *generator) aggregate(columns []string) string {
	call := pick(g, "count(*)", "count(@)", "sum(@ % 100)", "min(@)", "max(@)", "count(DISTINCT @)", "count(*) FILTER (@ > 2)")
	return "(" + strings.ReplaceAll(call, "@", pick(g, columns...)) + " % 50)::BIGINT"
}

func (g *generator) condition(columns, outer []string, depth int) string {
	x, visible := "("+g.value(columns, outer, depth/2)+" % 1000)", slices.Concat(columns, outer)
	switch n := g.IntN(14); {
	case n < 1:
		return x + pick(g, " IS NULL", " IS NOT NULL", " IN (1, 3, 50)", " > 2", " = 1")
	case n < 4 && depth > 0:
		return fmt.Sprintf(pick(g, "(%s OR %s)", "(%s AND %s)", "NOT (%s OR %s)"), g.condition(columns, outer, depth-1), g.condition(columns, outer, depth-1))
	case n < 6 && depth > 0:
		return pick(g, "", "NOT ") + "EXISTS (" + g.query(visible, 1, depth-1) + ")"
	case n < 8 && depth > 0:
		return x + pick(g, " IN (", " NOT IN (", " < ANY (", " >= ALL (") + g.query(visible, 1, depth-1) + ")"
	}
	return pick(g, columns...) + pick(g, " = ", " = ", " = ", " < ", " <> ", " IS NOT DISTINCT FROM ") + pick(g, x, pick(g, visible...))
}

func (g *generator) where(columns, outer []string, depth int) string {
	if g.IntN(4) == 0 {
		return ""
	}
	return " WHERE " + g.condition(columns, outer, depth)
}

func (g *generator) from(outer []string, depth int) (sql string, columns []string) {
	g.names++
	alias := fmt.Sprint("a", g.names)
	switch n := g.IntN(10); {
	case n < 4 && depth > 0:
		left, leftColumns := g.from(outer, depth-1)
		right, rightColumns := g.from(nil, depth-1)
		columns = slices.Concat(leftColumns, rightColumns)
		on := pick(g, leftColumns...) + " = " + pick(g, rightColumns...)
		on = pick(g, on, on+pick(g, " AND ", " OR ")+g.condition(columns, nil, 0), g.condition(columns, nil, 0))
		return fmt.Sprintf("(%s %s JOIN %s ON %s)", left, pick(g, "INNER", "INNER", "LEFT", "RIGHT", "FULL"), right, on), columns
	case n < 6 && depth > 0:
		return fmt.Sprintf("(%s) %s(c0, c1)", g.query(outer, 2, depth-1), alias), []string{alias + ".c0", alias + ".c1"}
	}
	table := pick(g, "l", "r", "t")
	for _, name := range randomTables[table] {
		columns = append(columns, alias+"."+name)
	}
	return table + " " + alias, columns
}

func (g *generator) query(outer []string, width, depth int) string {
	from, columns := g.from(outer, depth)
	from += g.where(columns, outer, depth)
	var list []string
	for range width {
		list = append(list, g.value(columns, outer, depth))
	}
	switch n := g.IntN(12); {
	case n < 2:
		key := pick(g, columns...)
		list = []string{g.aggregate(columns), key + "::BIGINT", g.aggregate(columns)}[:width]
		from += " GROUP BY " + key + pick(g, "", " HAVING count(*) > 1")
	case n < 3:
		list[0] = "DISTINCT " + list[0]
	case n < 4:
		from += " ORDER BY ALL " + pick(g, "LIMIT 1", "DESC LIMIT 2", "LIMIT 3 OFFSET 1")
	case n < 5 && depth > 0:
		from += pick(g, " UNION ALL (", " UNION (", " EXCEPT (") + g.query(outer, width, depth-1) + ")"
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM " + from
}

func TestRandomJoinsAndSubqueries(t *testing.T) {
	oracle := openDuckDB(t)
	must(t, oracle.Execf("SET threads = 1"))
	sources := map[string]runtime.Source{}
	for table := range randomTables {
		path := t.TempDir() + "/" + table + ".parquet"
		must(t, oracle.Execf("CREATE TABLE %s AS FROM '../../golden/testdata/tables/%[1]s.parquet' WHERE id <> 17; COPY %[1]s TO '%s'", table, path))
		sources[table] = runtime.Parquet(path)
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		count := map[runtime.Device]uint64{runtime.CPU: 500, runtime.GPU: 4}[options.Device]
		if testenv.Long() {
			count *= 20
		}
		var refused uint64
		for mode := range uint64(3) {
			options.Testing.PlainPlans, options.Testing.WrongStatistics = mode == 1, mode == 2
			db := openGQC(t, options)
			for table, source := range sources {
				db.CreateTable(table, source)
			}
			for seed := mode; seed < 3*count; seed += 3 {
				sql := (&generator{Rand: rand.New(rand.NewPCG(seed, 0))}).query(nil, 3, 2+int(seed%2))
				want, err := oracle.Answer(sql)
				if err != nil {
					refused++
					continue // DuckDB refuses a few correlations
				}
				var got answer.Answer
				query, err := db.Query(t.Context(), sql, nil)
				if err == nil {
					got, err = answer.Of(t.Context(), query)
				}
				if slices.Sort(got.Rows); err == nil {
					slices.Sort(want.Rows)
					err = got.Check(want)
				}
				if err != nil {
					t.Errorf("seed %d: %s\n%.400v", seed, sql, err)
				}
			}
		}
		if t.Logf("DuckDB refused %d of %d queries", refused, 3*count); refused > count/2 {
			t.Error("that is too many")
		}
	})
}
