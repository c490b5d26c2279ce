package runtime_test

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/runtime"
)

func TestNestedValuesAsText(t *testing.T) {
	const sql = `SELECT [1.50, NULL] AS a, {'k"': 'x y', d: DATE '2020-01-02', n: ['nan'::DOUBLE]} AS b, (1, '[ 2 ]'::JSON) AS c,
		MAP {[1]: MAP {'é"': NULL}} AS d, NULL::INTEGER[] AS e`
	query, err := openOnCPU(t).Query(t.Context(), sql, nil)
	must(t, err)
	for format, want := range map[runtime.Format]string{
		runtime.FormatJSON:  `{"a":[1.50,null],"b":{"k\"":"x y","d":"2020-01-02","n":["nan"]},"c":[1,[2]],"d":{"[1]":{"é\"":null}},"e":null}` + "\n",
		runtime.FormatCSV:   `"[1.50, NULL]","{'k""': x y, 'd': 2020-01-02, 'n': [nan]}",`,
		runtime.FormatTable: `{'k"': x y, 'd': 2020-01-02, 'n': [nan]}`,
	} {
		var out strings.Builder
		must(t, query.Write(t.Context(), &out, format))
		if !strings.Contains(out.String(), want) {
			t.Errorf("as %s it is %s", format, &out)
		}
	}
}

func TestWhatNestedValuesCannotBeWrittenAs(t *testing.T) {
	type row struct {
		Texts []string `parquet:"texts,list"`
	}
	db := open(t, runtime.Options{Device: runtime.CPU}, writeFile(t, []row{{[]string{"a", "\xff"}}}))
	write := func(sql string, format runtime.Format) error {
		query, err := db.Query(t.Context(), sql, nil)
		must(t, err)
		return query.Write(t.Context(), io.Discard, format)
	}
	wantError(t, write("FROM t", runtime.FormatParquet), `column "texts"`, "not UTF-8")
	wantError(t, write("FROM t", runtime.FormatJSON), `column "texts"`, "not UTF-8")
	wantError(t, writeSet(t, db, "SELECT 1, texts FROM t", t.TempDir(), 0, "texts"), `cannot partition by "texts"`)
}

func TestNestedColumnsComeBackFromADataSet(t *testing.T) {
	db, folder := openOnCPU(t), filepath.Join(t.TempDir(), "set")
	db.CreateTable("t", runtime.Slice(someCarts()))
	must(t, writeSet(t, db, "FROM t", folder, 0, "id"))
	db.CreateTable("t", runtime.Parquet(folder))
	query, err := db.Query(t.Context(), "SELECT id, * EXCLUDE (id) FROM t ORDER BY id", nil)
	must(t, err)
	got, err := runtime.Many(t.Context(), query, (*cart).fields)
	if err != nil || !reflect.DeepEqual(got, someCarts()) {
		t.Errorf("the rows are %+v, %v", got, err)
	}
}

func TestPagesOfListsStartAtRowsAndHaveBounds(t *testing.T) {
	type row struct {
		Rising []int64  `parquet:"rising,list"`
		Few    []string `parquet:"few,list"`
	}
	rows := make([]row, 20_000)
	var next, empty int64
	for i := range rows {
		length := i % 9
		if i == 7000 {
			length = 100_000
		} else if length == 0 {
			empty++
		}
		rows[i] = row{[]int64{}, []string{}}
		for range length {
			rows[i].Rising = append(rows[i].Rising, next)
			rows[i].Few = append(rows[i].Few, fmt.Sprint(next%3))
			next++
		}
	}
	d := newTarget(t)
	d.db.CreateTable("lists", runtime.Slice(rows))
	file, contents := d.writeParquet("FROM lists")
	got, err := parquet.Read[row](bytes.NewReader(contents), int64(len(contents)))
	if err != nil || !reflect.DeepEqual(got, rows) {
		t.Fatalf("another reader finds other rows: %v", err)
	}
	chunks := file.Metadata().RowGroups[0].Columns
	if meta := chunks[0].MetaData; meta.NumValues != next+empty || meta.Statistics.NullCount != empty || strings.Join(meta.PathInSchema, ".") != "rising.list.element" {
		t.Errorf("the first chunk is %+v", meta)
	}
	if distinct := chunks[1].MetaData.Statistics.DistinctCount; distinct != 3 {
		t.Errorf("the second chunk has a dictionary of %d", distinct)
	}
	pages := file.OffsetIndexes()[0].PageLocations
	if len(pages) < 3 {
		t.Fatalf("there are %d pages", len(pages))
	}
	for i, page := range pages {
		first := rows[page.FirstRowIndex].Rising
		if len(first) == 0 {
			first = rows[page.FirstRowIndex+1].Rising
		}
		if least := parquet.Int64.Value(file.ColumnIndexes()[0].MinValues[i]).Int64(); least != first[0] {
			t.Errorf("page %d starts with %d, and its row with %d", i, least, first[0])
		}
	}
}
