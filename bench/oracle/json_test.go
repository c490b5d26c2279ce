package oracle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/internal/testkit/randomjson"
	"github.com/gqc-dev/gqc/runtime"
)

// jsonOfAnyDocument are expressions of the valid documents j and k, the scalar x, the path p, and m, which may be anything.
var jsonOfAnyDocument = []string{
	"m, json_valid(m), json(TRY_CAST(m AS JSON)), TRY_CAST(m AS JSON[])",
	"j, json(j), json_strip_nulls(j), json_type(j), json_keys(j), json_array_length(j), to_json(j), to_json(j::JSON)",
	`j, CASE WHEN j !~* 'nan|inf|\d{19}|e\+?[34]\d\d' THEN json_pretty(j) END`, // DuckDB does not indent those numbers
	"j, p, j->p, j->>p, json_value(j, p), json_exists(j, p), json_type(j, p), json_keys(j, p), json_array_length(j, p), j->(id % 7 - 3)",
	"x, json(x), x->>'$', json_type(x), to_json(TRY_CAST(x::JSON AS DOUBLE)), to_json(TRY_CAST(x::JSON AS DECIMAL(12,3)))",
	"j, k, json_contains(j, k), json_contains(j, x), json_contains(j, j->p), json_contains(j, json_strip_nulls(j)), json_contains(j, '{\"a\": []}')",
	"j, k, json_merge_patch(j, k), json_merge_patch(j->p, k, j->'a')",
}

var jsonTargets = []string{
	"BOOLEAN", "TINYINT", "BIGINT", "UBIGINT", "HUGEINT", "FLOAT", "DOUBLE", "DECIMAL(9,2)", "DATE", "TIMESTAMP", "BLOB", "VARCHAR[]", "JSON[]", "INTEGER[2]", "DOUBLE[][]",
	"STRUCT(a VARCHAR, b JSON, c STRUCT(a INTEGER, b BOOLEAN[]))", "STRUCT(a VARCHAR, b DECIMAL(9,2), c INTEGER, \"0\" BOOLEAN)", "STRUCT(a BIGINT)[]", "TUPLE(VARCHAR, INTEGER)",
	"MAP(VARCHAR, JSON)", "MAP(VARCHAR, VARCHAR)[]",
}

// GQC_RANDOM_SEED and GQC_RANDOM_COUNT choose the tables, and the paths that are constant.
func TestRandomJSON(t *testing.T) {
	first := setting(t, "GQC_RANDOM_SEED", 0)
	for n := range setting(t, "GQC_RANDOM_COUNT", 1) {
		source := randomjson.New(first + n)
		var rows []string
		for id := range 500 {
			texts := []string{source.Document(), source.Document(), source.Mutated(), source.Scalar(), source.Path(false)}
			for i, text := range texts {
				texts[i] = duck.Quote(text)
			}
			rows = append(rows, fmt.Sprintf("(%d, %s)", id, strings.Join(texts, ", ")))
		}
		oracle, db := openBoth(t, runtime.Options{Device: runtime.CPU}, "FROM (VALUES "+strings.Join(rows, ", ")+") v(id, j, k, m, x, p)")
		check := func(items string) { expectSameAnswer(t, oracle, db, "SELECT "+items+" FROM t ORDER BY id") }

		for _, items := range jsonOfAnyDocument {
			check(items)
		}
		for _, target := range jsonTargets {
			for _, doc := range []string{"j", "x"} {
				structure := duck.Quote(fmt.Sprintf("%q", target))
				check(fmt.Sprintf("%s, TRY_CAST(%[1]s::JSON AS %s), from_json(%[1]s, %[3]s)", doc, target, structure))
			}
		}
		for range 10 {
			one, other, many := duck.Quote(source.Path(false)), duck.Quote(source.Path(false)), duck.Quote(source.Path(true))
			check(fmt.Sprintf("j, j->%s, j::JSON->>%s, j->%[1]s->>%[2]s, j->>[%[1]s, %[2]s], json_exists(j->%[2]s, %[1]s), j->%[3]s, json_type(j->%[1]s, %[3]s)", one, other, many))
		}
	}
}
