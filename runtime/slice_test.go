package runtime_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/runtime"
)

type (
	tier  int16
	money runtime.Decimal
	audit struct{ CreatedBy string }
	color int
)

func (color) Value() (driver.Value, error) { return "red", nil }

type everyType struct {
	OrderID  int
	Paid     bool
	Tier     tier
	Huge     uint64
	Ratio    float32
	Score    runtime.Null[float64]
	Price    money `json:"unit_price,omitempty"`
	Day      runtime.Date
	At       *time.Time     `db:"seen" json:"at"`
	Opens    time.Duration  `json:",omitempty"`
	Key      runtime.UUID   `json:"key"`
	Name     sql.NullString `json:"name"`
	HTTPBody []byte
	Document json.RawMessage
	*audit

	Secret string `json:"-"`
	hidden int
}

func TestEachGoTypeIsAColumn(t *testing.T) {
	moment := time.Date(1969, 12, 31, 23, 59, 59, 999_999_999, time.FixedZone("", 3600))
	source := runtime.Slice([]everyType{
		{
			OrderID: 1, Paid: true, Tier: -3, Huge: math.MaxUint64, Ratio: 0.1, Score: runtime.NotNull(2.5), Price: money(runtime.NewDecimal(-15, 1)),
			Day: runtime.Date{Year: 2024, Month: 2, Day: 29}, At: &moment, Opens: 9 * time.Hour, Key: runtime.UUID{0: 0xf0, 15: 1},
			Name: sql.NullString{String: "é and a long tail", Valid: true}, HTTPBody: []byte{0xff}, Document: []byte("[1]"), audit: &audit{"me"},
			Secret: "kept", hidden: 1,
		},
		{OrderID: 2, Price: money(runtime.NewDecimal(225, 2)), Day: runtime.Date{Year: 1, Month: 1, Day: 1}, HTTPBody: []byte("a")},
	})
	snapshot, err := openOnCPU(t).Engine().Snapshot(t.Context(), source)
	must(t, err)
	const columns = "[{order_id BIGINT false} {paid BOOLEAN false} {tier SMALLINT false} {huge UBIGINT false} {ratio FLOAT false} {score DOUBLE true} " +
		"{unit_price DECIMAL(18,2) false} {day DATE false} {seen TIMESTAMP true} {opens TIME false} {key UUID false} {name VARCHAR true} " +
		"{http_body BLOB false} {document JSON true} {created_by VARCHAR true}]"
	var described []string
	for _, c := range snapshot.Columns() {
		described = append(described, fmt.Sprintf("{%s %s %t}", c.Name, c.Type, c.Nullable))
	}
	if got := fmt.Sprint(described); got != columns {
		t.Errorf("the columns are %s", got)
	}
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		db.CreateTable("t", source)
		expect(t, db, "FROM t",
			"1,true,-3,18446744073709551615,0.1,2.5,-1.50,2024-02-29,1969-12-31 22:59:59.999999,09:00:00,f0000000-0000-0000-0000-000000000001,"+
				`é and a long tail,\xFF,[1],me `+
				"2,false,0,0,0.0,,2.25,0001-01-01,,00:00:00,00000000-0000-0000-0000-000000000000,,a,,")
	})
	const wider = "order_id TINYINT, tier DECIMAL(30,2), ratio DOUBLE, unit_price DOUBLE, day TIMESTAMP, seen TIMESTAMP_NS"
	got, _, err := declared(t, openOnCPU(t).Engine(), source, wider, "FROM t WHERE order_id = 1", nil)
	if err != nil || got != "1,-3.00,0.10000000149011612,-1.5,2024-02-29 00:00:00,1969-12-31 22:59:59.999999999" {
		t.Errorf("in a schema's types, the row is %s, %v", got, err)
	}
}

// secondOf is a table whose field X has a value that fits, and then another.
func secondOf[T any](fits, other T) runtime.Source {
	return runtime.Slice([]struct {
		ID int
		X  T
	}{{1, fits}, {2, other}})
}

func TestAValueThatDoesNotFitIsNamed(t *testing.T) {
	midnight := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	cases := []struct {
		source           runtime.Source
		sqlType, problem string
	}{
		{secondOf(1, 1<<31), "INTEGER", "2147483648 does not fit INTEGER"},
		{secondOf(1, -1), "UBIGINT", "-1 does not fit"},
		{secondOf(0.1, 1.255), "DECIMAL(15,2)", "1.255 does not fit DECIMAL(15,2)"},
		{secondOf(runtime.NewDecimal(1500, 3), runtime.NewDecimal(1255, 3)), "DECIMAL(15,2)", "1.255 does not fit DECIMAL(15,2)"},
		{secondOf(runtime.DateOf(midnight), runtime.Date{}), "DATE", "0000-00-00 does not fit"},
		{secondOf(midnight, midnight.Add(time.Second)), "DATE", "does not fit DATE"},
		{secondOf(midnight, time.Time{}), "TIMESTAMP_NS", "does not fit"},
		{secondOf(time.Hour, 25*time.Hour), "TIME", "25h0m0s does not fit"},
		{secondOf("a", "\xff"), "VARCHAR", "not UTF-8"},
		{secondOf(json.RawMessage("1"), json.RawMessage("{")), "JSON", "not valid JSON"},
		{secondOf(new(1), nil), "BIGINT NOT NULL", "NOT NULL"},
	}
	engine := openOnCPU(t).Engine()
	for _, c := range cases {
		_, _, err := declared(t, engine, c.source, "id INTEGER, x "+c.sqlType, "FROM t", nil)
		wantError(t, err, "row 1, field X", c.problem)
		got, _, err := declared(t, engine, c.source, "id INTEGER, x "+c.sqlType, "SELECT sum(id) FROM t", nil)
		if err != nil || got != "3" {
			t.Errorf("without the %s, the sum is %s, %v", c.sqlType, got, err)
		}
	}
}

func TestWhatASliceCannotBe(t *testing.T) {
	engine := openOnCPU(t).Engine()
	for problem, source := range map[string]runtime.Source{
		"[]int: its elements are not structs": runtime.Slice([]int{1}),
		"are not structs of columns":          runtime.Slice([]time.Time{}),
		"row 1 is nil":                        runtime.Slice([]*audit{{}, nil}),
		"no exported fields":                  runtime.Slice([]struct{}{}),
		`has the column "x"`:                  runtime.Slice([]audit{{}}),
		`which has "x_"`: runtime.Slice([]struct {
			X int `db:"x_"`
		}{{}}),
		"field X is a string":   secondOf("1", "2"),
		"Go []chan int":         secondOf([]chan int{}, nil),
		"Go runtime_test.color": secondOf[color](1, 2),
	} {
		_, _, err := declared(t, engine, source, "x BIGINT", "FROM t", nil)
		wantError(t, err, problem)
	}
}

func TestASliceIsReadOnce(t *testing.T) {
	type row struct {
		N     *int
		Bytes []byte
	}
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		rows := []row{{new(1), []byte("a")}}
		db.CreateTable("t", runtime.Slice(rows))
		*rows[0].N = 2
		rows[0].Bytes[0] = 'b'
		expect(t, db, "FROM t", "1,a")
		db.CreateTable("t", runtime.Slice(rows))
		expect(t, db, "FROM t", "2,b")
		db.CreateTable("t", runtime.Slice([]row(nil)))
		expect(t, db, "SELECT count(n), max(bytes) FROM t", "0,")
	})
}

func TestALargeSliceIsReadInParts(t *testing.T) {
	type row struct {
		ID   int32
		Text runtime.Null[string]
	}
	rows := make([]row, 150_001)
	var count, length, total int
	for i := range rows {
		rows[i].ID = int32(i)
		if i%3 != 0 {
			rows[i].Text = runtime.NotNull(fmt.Sprint("the row number ", i))
			count++
			length += len(rows[i].Text.V)
			total += i
		}
	}
	source := runtime.Slice(rows)
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		options.PassReadLimit = 300_001 // which cuts a split within a byte of its bitmap
		options.MaxRowsPerPartition = 5003
		for _, testhook.Of(&options).Workers = range []int{0, 2} {
			db := open(t, options)
			db.CreateTable("t", source)
			expect(t, db, "SELECT count(*), sum(length(text)), sum(id) FROM t WHERE text IS NOT NULL", fmt.Sprintf("%d,%d,%d", count, length, total))
		}
	})
	db := openOnCPU(t)
	db.CreateTable("t", source)
	if stats := expect(t, db, "FROM t WHERE id = 149999", "149999,the row number 149999"); stats.RowGroupsSkipped != 1 {
		t.Errorf("%d splits were skipped", stats.RowGroupsSkipped)
	}
}
