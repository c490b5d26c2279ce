package gqc

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/runtime"
)

func openOnCPU(t *testing.T) *Context {
	t.Helper()
	db, err := Open(runtime.Options{Device: runtime.CPU})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

// lastLine returns the last row of a result, as CSV.
func lastLine(t *testing.T, db *Context, sql string, params map[string]any, options ...runtime.CallOption) (string, error) {
	t.Helper()
	query, err := db.Query(t.Context(), sql, params)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = query.Write(t.Context(), &text, runtime.FormatCSV, options...)
	lines := strings.Fields(text.String())
	if err != nil {
		return "", err
	}
	return lines[len(lines)-1], nil
}

func TestValuesThatAParameterCannotHoldShareAFewPlans(t *testing.T) {
	db := openOnCPU(t)
	const sql = "SELECT count(*) FROM (SELECT i::INTEGER AS n FROM range(200) t(i)) WHERE n > ?"
	for value, want := range map[any]string{
		99: "100", 100.0: "99", 99.5: "100", 98.25: "101", -0.5: "200", 1e300: "0", "99.5": "100", "7.5": "192", int64(1) << 40: "0",
	} {
		got, err := lastLine(t, db, sql, map[string]any{"1": value})
		if err != nil || got != want {
			t.Errorf("above %v are %s, %v; want %s", value, got, err, want)
		}
	}
	if plans := db.plans.recent.Len(); plans != 4 {
		t.Errorf("%d plans, want one each for INTEGER, DOUBLE, a decimal and BIGINT", plans)
	}
}

func TestAValueIsNeverRounded(t *testing.T) {
	db := openOnCPU(t)
	for _, sql := range []string{"SELECT $n::INTEGER", "SELECT 1 LIMIT $n", "SELECT DATE '2020-01-01' + $n"} {
		_, err := lastLine(t, db, sql, map[string]any{"n": 2.5})
		if err == nil || !strings.Contains(err.Error(), "2.5 is not exactly") {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestTryCastGivesNullForAZoneThatCastRefuses(t *testing.T) {
	db := openOnCPU(t)
	const from = " FROM (VALUES ('2020-01-01 10:00:00 Europe/Nowhere'), ('2020-01-01 10:00:00 UTC')) v(s)"
	got, err := lastLine(t, db, "SELECT count(TRY_CAST(s AS TIMESTAMPTZ))"+from, nil)
	if err != nil || got != "1" {
		t.Errorf("%s values, %v; want 1", got, err)
	}
	_, err = lastLine(t, db, "SELECT s::TIMESTAMPTZ"+from, nil)
	if err == nil || !strings.Contains(err.Error(), "name is unknown") {
		t.Errorf("CAST gives %v", err)
	}
}

func TestANumberPrunesFoldersOfText(t *testing.T) {
	db := openOnCPU(t)
	folder := filepath.Join(t.TempDir(), "months")
	query, err := db.Query(t.Context(), "FROM (VALUES (1, '01'), (2, '09'), (3, '10')) v(id, month)", nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := query.WriteDataSet(t.Context(), folder, runtime.DataSet{PartitionBy: []string{"month"}}); err != nil {
		t.Fatal(err)
	}
	db.CreateTable("months", runtime.Parquet(folder))
	for _, condition := range []string{"month = 9", "month IN (8, 9)"} {
		var stats runtime.Stats
		got, err := lastLine(t, db, "SELECT sum(id) FROM months WHERE "+condition, nil, runtime.WithStats(&stats))
		if err != nil || got != "2" || stats.RowGroupsRead != 1 {
			t.Errorf("%s gives %s, %v, from %d row groups; want 2 from one", condition, got, err, stats.RowGroupsRead)
		}
	}
}
