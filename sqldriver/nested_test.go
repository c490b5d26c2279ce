package sqldriver_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/runtime"
)

func TestNestedValuesGoInAndComeBack(t *testing.T) {
	type visit struct {
		At     time.Time
		Day    *runtime.Date
		Price  runtime.Decimal
		Opens  time.Duration
		Vector [2]float32
		Seen   map[uint64][]byte
	}
	db := openDB(t)
	given := []visit{{
		time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC), nil, runtime.NewDecimal(15, 1), time.Hour, [2]float32{0.1, 2}, map[uint64][]byte{1 << 63: {0xff}},
	}}
	var got runtime.Null[[]visit]
	must(t, db.QueryRow("SELECT ?", given).Scan(&got))
	if !reflect.DeepEqual(got.V, given) {
		t.Errorf("they came back as %+v", got.V)
	}

	rows, err := db.Query("SELECT [{a: 1.50, b: NULL}]")
	must(t, err)
	defer rows.Close()
	types, err := rows.ColumnTypes()
	must(t, err)
	var plain any
	rows.Next()
	must(t, rows.Scan(&plain))
	if name := types[0].DatabaseTypeName(); name != "STRUCT(a DECIMAL(3,2), b INTEGER)[]" || !reflect.DeepEqual(plain, []any{map[string]any{"a": "1.50", "b": nil}}) {
		t.Errorf("the %s is %#v", name, plain)
	}

	for _, sql := range []string{"SELECT [300]", "SELECT [NULL]", "SELECT [1.5::DOUBLE]", "SELECT {a: 1}"} {
		var small runtime.Null[[]int8]
		if err := db.QueryRow(sql).Scan(&small); err == nil || small.Valid {
			t.Errorf("%s gave %v", sql, small)
		}
	}
}
