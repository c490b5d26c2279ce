package runtime_test

import (
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/randomjson"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// The CPU's answers are checked against DuckDB's in bench/oracle. These documents have many lengths and alignments.
func TestBothDevicesReadJSONAlike(t *testing.T) {
	source := randomjson.New(1)
	rows := make([]sale, 900)
	for i := range rows {
		rows[i].ID, rows[i].Note = int64(i), []func() string{source.Document, source.Mutated, source.Scalar}[i%3]()
	}
	const sql = `SELECT to_json(note), json_pretty(j), json_strip_nulls(j), json_type(j), json_array_length(j), json_keys(j), TRY_CAST(j AS DOUBLE),
		json_merge_patch(j->'b', j),		j->'a', j->>'$.a.a', j->'$[1].b', j->>'a longer key', j->>'é', j->'$..a', j->['$[-1]', '/0/a~1b', '$."q\""', 'b'][1 + id % 4]
		FROM (SELECT *, TRY_CAST(note AS JSON) AS j FROM t) ORDER BY id`
	path := writeFile(t, rows)
	want, _, err := try(t, open(t, runtime.Options{Device: runtime.CPU}, path), sql)
	must(t, err)
	expect(t, open(t, testenv.GPU(t), path), sql, want)
}

func TestJSONMayNotBeTooDeep(t *testing.T) {
	nest := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	var rows []sale
	for _, depth := range []int{8, 9, 16, 17, 256, 257} {
		rows = append(rows, sale{ID: int64(depth), Note: nest(depth)})
	}
	db := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, rows))
	for _, c := range []struct{ test, limit, beyond string }{
		{"json_valid(note)", "256", "257"},
		{"TRY_CAST(note AS JSON) IS NOT NULL", "256", "257"},
		{"json_merge_patch(note, note) = note", "16", "17"},
		{`json_contains(replace(note, '1', '1, "b": 2'), note)`, "8", "9"},
	} {
		sql := "SELECT " + c.test + " FROM t WHERE id = "
		expect(t, db, sql+c.limit, "true")
		if _, _, err := try(t, db, sql+c.beyond); err == nil || !strings.Contains(err.Error(), "nested more than "+c.limit+" deep") {
			t.Errorf("%s gave %v", c.test, err)
		}
	}
}
