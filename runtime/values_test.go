package runtime_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/runtime"
)

func TestParametersAreNeverRounded(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU})
	noon := time.Date(2020, 1, 2, 13, 0, 0, 1000, time.FixedZone("", 3600))
	for _, c := range []struct {
		sql   string
		value any
		want  string // empty if the value is refused
	}{
		{"$p::DECIMAL(4,2)", runtime.NewDecimal(1500, 3), "1.50"},
		{"$p::DECIMAL(4,2)", 0.07, "0.07"},
		{"$p::DECIMAL(4,2)", "1.005", ""},
		{"$p::DECIMAL(4,2)", 100, ""},
		{"$p::TINYINT", uint64(127), "127"},
		{"$p::TINYINT", 128, ""},
		{"$p::INTEGER", true, ""},
		{"$p::INTEGER", runtime.Null[int32]{}, "NULL"},
		{"$p::UBIGINT", "18446744073709551615", "18446744073709551615"},
		{"$p::DATE", runtime.Date{Year: 2020, Month: 2, Day: 29}, "2020-02-29"},
		{"$p::DATE", runtime.Date{Year: 2021, Month: 2, Day: 29}, ""},
		{"$p::DATE", runtime.Date{}, ""},
		{"$p::DATE", noon, ""},
		{"$p::TIMESTAMP", noon, "2020-01-02 12:00:00.000001"},
		{"$p::TIMESTAMPTZ", noon.Add(1), "2020-01-02 12:00:00.000001+00"},
		{"$p::TIMESTAMPTZ", "2020-01-02 00:00:00+05:30", "2020-01-01 18:30:00+00"},
		{"$p::TIMESTAMP", "2020-01-02 00:00:00+05:30", ""},
		{"$p::TIMESTAMP_NS", noon.Add(1), "2020-01-02 12:00:00.000001001"},
		{"$p::TIMESTAMP_NS", noon.AddDate(300, 0, 0), ""},
		{"$p::TIME", 90 * time.Minute, "01:30:00"},
		{"$p::TIME", 25 * time.Hour, ""},
		{"$p::TIMETZ", "01:00:00+02", ""},
		{"$p::BIGINT", time.Second, ""},
		{"$p::UUID", runtime.UUID{0xf0, 15: 1}, "f0000000-0000-0000-0000-000000000001"},
		{"$p::UUID", "f0000000", ""},
		{"$p::BLOB", []byte{0, '\\', 'a'}, `\x00\x5Ca`},
		{"$p::BLOB", `\xf`, ""},
		{"x'ff' IN $p", [][]byte{{1}, {0xff}}, "true"},
		{"$p::JSON", json.RawMessage(`{"a": 1}`), `{"a": 1}`},
		{"$p::JSON", "{", ""},
		{"$p::VARCHAR", 5, ""},
		{"'a,b' IN $p", `[x, "a,b", 'it''s']`, "true"},
		{"2 = ANY($p)", []int{3, 1}, "false"},
		{"2 IN $p", "[2,NULL]", ""},
		{"2 IN $p", 2, ""},
		{"1", 2, ""},
	} {
		query, err := db.Query(t.Context(), "SELECT "+c.sql, map[string]any{"p": c.value})
		var got runtime.Null[string]
		if err == nil {
			got, err = only[runtime.Null[string]](t, query)
		}
		if c.want == "" && !errors.Is(err, runtime.ErrParameter) || c.want != "" && (err != nil || got.String() != c.want) {
			t.Errorf("%s with %v gave %v, %v; want %q", c.sql, c.value, got, err, c.want)
		}
	}
}

func TestScanningIsExact(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU})
	for _, c := range []struct {
		sql    string
		target any
		want   string // as JSON; empty if it does not fit
	}{
		{"sum(9223372036854775807)", new(int64), "9223372036854775807"},
		{"sum(9223372036854775807) + 1", new(int64), ""},
		{"sum(9223372036854775807) + 1", new(any), "9223372036854775808"},
		{"-1", new(uint64), ""},
		{"300", new(uint8), ""},
		{"1.5", new(int64), ""},
		{"1.5", new(float64), ""},
		{"-.50", new(runtime.Decimal), "-0.50"},
		{"NULL::INTEGER", new(int32), ""},
		{"NULL::INTEGER", new(runtime.Null[int32]), "null"},
		{"DATE '1969-12-31'", new(runtime.Null[runtime.Date]), `"1969-12-31"`},
		{"TIMESTAMP '1969-12-31 23:59:59.5'", new(time.Time), `"1969-12-31T23:59:59.5Z"`},
		{"'1969-12-31 23:59:59.000000001'::TIMESTAMPTZ_NS", new(time.Time), `"1969-12-31T23:59:59.000000001Z"`},
		{"'infinity'::TIMESTAMPTZ", new(time.Time), ""},
		{"TIME '00:00:01.5'", new(time.Duration), "1500000000"},
		{"TIME '00:00:01.5'", new(time.Time), ""},
		{"INTERVAL 14 MONTH - INTERVAL 90 MINUTE", new(runtime.Interval), `"1 year 2 months -01:30:00"`},
		{"INTERVAL 1 DAY", new(any), `"1 day"`},
		{"INTERVAL 1 DAY", new(time.Duration), ""},
		{"TIME '00:00:01.5'", new(runtime.Interval), ""},
		{"UUID 'f0000000-0000-0000-0000-000000000001'", new(runtime.UUID), `"f0000000-0000-0000-0000-000000000001"`},
		{"x'00ff'", new(runtime.Null[[]byte]), `"AP8="`},
		{"x'00ff'", new(any), `"AP8="`},
		{"'[1]'::JSON", new(json.RawMessage), "[1]"},
	} {
		query, err := db.Query(t.Context(), "SELECT "+c.sql, nil)
		must(t, err)
		_, err = runtime.One(t.Context(), query, func(*struct{}) []any { return []any{c.target} })
		if got, _ := json.Marshal(c.target); (err != nil) != (c.want == "") || err == nil && string(got) != c.want {
			t.Errorf("%s into %T gave %s, %v; want %q", c.sql, c.target, got, err, c.want)
		}
	}
}

func TestAnIntervalAsADuration(t *testing.T) {
	if got, ok := (runtime.Interval{Months: 1, Days: -29, Microseconds: 5}).Duration(); !ok || got != 24*time.Hour+5*time.Microsecond {
		t.Errorf("got %v, %v", got, ok)
	}
	if got, ok := (runtime.Interval{Months: -12 * 300}).Duration(); ok {
		t.Errorf("300 years gave %v", got)
	}
}

// DuckDB gives NULL for the first and the third, unless the unused NULL is made a 1.
func TestAnUnusedNullDoesNotChangeNotIn(t *testing.T) {
	expect(t, open(t, runtime.Options{Device: runtime.CPU}),
		"SELECT a, b NOT IN (SELECT a FROM (SELECT (SELECT NULL))) FROM (VALUES (0, 1), (3, 3), (4, 7), (NULL, 2)) v(a, b) ORDER BY a",
		"0,true 3,false 4,true ,")
}

func TestValuesSurviveJSON(t *testing.T) {
	var v struct {
		A, B runtime.Null[runtime.Decimal]
		C    runtime.Date
	}
	const text = `{"A":-12345678901234567890123456789.000000010,"B":null,"C":"0044-03-15 (BC)"}`
	must(t, json.Unmarshal([]byte(text), &v))
	if got, _ := json.Marshal(v); string(got) != text {
		t.Errorf("%s came back as %s", text, got)
	}
	if got := fmt.Sprint(runtime.NewDecimal(15, 1).Cmp(runtime.NewDecimal(150, 2)), v.A.V.Scale(), v.C.Year); got != "0 9 -43" {
		t.Errorf("got %s", got)
	}
}

// DuckDB has this row only if the query is not correlated, so it cannot be the judge.
func TestACorrelatedRollupOfNoRowsHasItsTotal(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, sales(5, 3)))
	expect(t, db, "SELECT (SELECT count(*) FROM (SELECT count(*) FROM t WHERE id < o.id GROUP BY ROLLUP (shop))) FROM t o ORDER BY id", "1 2 3")
}
