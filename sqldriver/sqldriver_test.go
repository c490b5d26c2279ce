package sqldriver_test

import (
	"database/sql"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/sqldriver"
)

const tables = "data=../golden/testdata/tables&device=cpu"

func Example() {
	db, err := sql.Open("gqc", "table=items=../golden/testdata/tables/t.parquet")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	var count int
	var total string
	if err := db.QueryRow("SELECT count(*), sum(m15) FROM items WHERE id <= ?", 2).Scan(&count, &total); err != nil {
		log.Fatal(err)
	}
	fmt.Println(count, total)
	// Output: 2 12.20
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTypesAndParameters(t *testing.T) {
	db, err := sql.Open("gqc", tables)
	must(t, err)
	defer db.Close()
	prepared, err := db.Prepare("SELECT b, i8, d, m15, day, ts::TIME, s FROM t WHERE id IN $ids AND ($since IS NULL OR day >= $since) ORDER BY id")
	must(t, err)
	for since, want := range map[any]string{
		nil: "[true 1 2.5 12.25 2020-01-31 00:00:00 +0000 UTC 10:11:12.5 apple][<nil> <nil> <nil> <nil> <nil> <nil> <nil>]",
		runtime.Date{Year: 2021, Month: time.May, Day: 1}:                            "",
		sql.NullTime{Time: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), Valid: true}: "[true 1 2.5 12.25 2020-01-31 00:00:00 +0000 UTC 10:11:12.5 apple]",
	} {
		rows, err := prepared.Query(sql.Named("ids", []int{1, 3}), sql.Named("since", since))
		must(t, err)
		types, err := rows.ColumnTypes()
		must(t, err)
		if precision, scale, _ := types[3].DecimalSize(); precision != 15 || scale != 2 || types[4].DatabaseTypeName() != "DATE" {
			t.Errorf("the types are %v", types)
		}
		got := ""
		for v := make([]any, 7); rows.Next(); got += fmt.Sprint(v) {
			must(t, rows.Scan(&v[0], &v[1], &v[2], &v[3], &v[4], &v[5], &v[6]))
		}
		if must(t, rows.Err()); got != want {
			t.Errorf("since %v the rows are %s, want %s", since, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	db, err := sql.Open("gqc", tables)
	must(t, err)
	defer db.Close()
	_, badSetting := sql.Open("gqc", "device=abacus")
	_, executed := db.Exec("INSERT INTO t VALUES (1)")
	_, begun := db.Begin()
	for want, err := range map[string]error{
		"abacus": badSetting, "INSERT is not supported": executed, "no transactions": begun,
		`no column "nope"`: db.QueryRow("SELECT nope FROM t").Err(),
		"by zero":          db.QueryRow("SELECT sum(1 // i8) FROM t").Scan(new(int)),
		"$1 has no value":  db.QueryRow("FROM t WHERE id = $1").Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestClosingRowsEndsTheQueryAndKeepsTheContext(t *testing.T) {
	ended := 0
	c, err := gqc.Open(runtime.Options{Device: runtime.CPU, OnQuery: func(r runtime.Report) { must(t, r.Err); ended++ }})
	must(t, err)
	defer c.Close()
	c.CreateTable("big", runtime.Parquet("../golden/testdata/tables/big.parquet"))
	for i := range 2 {
		db := sqldriver.OpenDB(c)
		must(t, db.QueryRow("SELECT a.id FROM big a, big b").Scan(new(int)))
		if must(t, db.Close()); ended != i+1 {
			t.Errorf("%d queries have ended", ended)
		}
	}
}
