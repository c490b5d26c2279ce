package arrowio_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

func queryOf(t *testing.T, sql string, source runtime.Source) *runtime.Query {
	t.Helper()
	db, err := gqc.Open(runtime.Options{Device: runtime.CPU})
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.CreateTable("t", source)
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	return query
}

func TestNestedResultsAreArrowsOwnTypes(t *testing.T) {
	type inner struct {
		Price runtime.Decimal
		Pair  [2]bool
		Names []*string
	}
	type row struct {
		List   *[]int32
		Array  *[2]*float32
		Struct *inner
		Map    *map[string]*inner
	}
	value := &inner{runtime.NewDecimal(-15, 1), [2]bool{true, false}, []*string{new("é"), nil}}
	query := queryOf(t, "FROM t", runtime.Slice([]row{
		{},
		{&[]int32{1, 2}, &[2]*float32{nil, new(float32(0.5))}, value, &map[string]*inner{"a": nil, "b": value}},
		{List: &[]int32{}, Map: &map[string]*inner{}},
	}))
	const spelled = `{"names":["é",null],"pair":[true,false],"price":"-1.5"}`
	const want = `{"array":null,"list":null,"map":null,"struct":null}
{"array":[null,0.5],"list":[1,2],"map":[{"key":"a","value":null},{"key":"b","value":` + spelled + `}],"struct":` + spelled + `}
{"array":null,"list":[],"map":[],"struct":null}
`
	schema := arrowio.Schema(query)
	for i, sqlType := range []string{"list<element: int32>", "fixed_size_list<element: float32, nullable>[2]"} {
		if got := schema.Field(i).Type.String(); got != sqlType {
			t.Errorf("column %d is %s", i, got)
		}
	}
	check := func(batch arrow.RecordBatch) {
		var got strings.Builder
		must(t, array.ValidateRecordFull(batch))
		must(t, array.RecordToJSON(batch, &got))
		if got.String() != want || !batch.Schema().Equal(schema) {
			t.Errorf("the batch is\n%s%s", &got, batch.Schema())
		}
	}
	for batch, err := range arrowio.Batches(t.Context(), query) {
		must(t, err)
		check(batch)
	}
	var file bytes.Buffer
	must(t, query.Write(t.Context(), &file, runtime.FormatArrow))
	reader, err := ipc.NewFileReader(bytes.NewReader(file.Bytes()))
	must(t, err)
	batch, err := reader.RecordBatch(0)
	must(t, err)
	check(batch)
}

// Arrow has a slot for each element of an array that is NULL.
func TestNullArraysTakeBoundedMemory(t *testing.T) {
	type wide = *[100_000]float64
	var rows, most int64
	for batch, err := range arrowio.Batches(t.Context(), queryOf(t, "FROM t", runtime.Slice(make([]struct{ A wide }, 50)))) {
		must(t, err)
		rows += batch.NumRows()
		most = max(most, batch.NumRows())
	}
	if rows != 50 || most > 25 {
		t.Errorf("%d rows came in batches of up to %d", rows, most)
	}
	err := queryOf(t, "FROM t", runtime.Slice([]struct{ A []wide }{{make([]wide, 1000)}})).Write(t.Context(), io.Discard, runtime.FormatArrow)
	if err == nil || !strings.Contains(err.Error(), "for the NULLs") {
		t.Errorf("800 MB of NULLs gave %v", err)
	}
}
