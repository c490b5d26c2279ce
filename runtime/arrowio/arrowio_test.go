package arrowio_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// column is three values in Arrow's JSON, and the same as gqc spells them.
type column struct {
	arrow.DataType
	json, sqlType, text string
	extension           string
}

var primitive, fixed, binary = arrow.PrimitiveTypes, arrow.FixedWidthTypes, arrow.BinaryTypes

// bothWays are the types that a result can have.
var bothWays = []column{
	{fixed.MonthDayNanoInterval, `{"months":1,"days":-2,"nanoseconds":3000},null,null`, "INTERVAL", "1 month -2 days 00:00:00.000003||", ""},
	{fixed.Boolean, `true,null,false`, "BOOLEAN", "true||false", ""},
	{primitive.Int8, `-128,null,127`, "TINYINT", "-128||127", ""},
	{primitive.Int16, `-32768,null,1`, "SMALLINT", "-32768||1", ""},
	{primitive.Int32, `-2147483648,null,1`, "INTEGER", "-2147483648||1", ""},
	{primitive.Int64, `"-9223372036854775808",null,1`, "BIGINT", "-9223372036854775808||1", ""},
	{primitive.Uint8, `255,null,1`, "UTINYINT", "255||1", ""},
	{primitive.Uint16, `65535,null,1`, "USMALLINT", "65535||1", ""},
	{primitive.Uint32, `4294967295,null,1`, "UINTEGER", "4294967295||1", ""},
	{primitive.Uint64, `"18446744073709551615",null,1`, "UBIGINT", "18446744073709551615||1", ""},
	{primitive.Float32, `0.1,null,"-Inf"`, "FLOAT", "0.1||-inf", ""},
	{primitive.Float64, `0.1,null,1e300`, "DOUBLE", "0.1||1e+300", ""},
	{&arrow.Decimal128Type{Precision: 5, Scale: 2}, `"-1.25",null,"999.99"`, "DECIMAL(5,2)", "-1.25||999.99", ""},
	{&arrow.Decimal128Type{Precision: 30, Scale: 1}, `"-12345678901234567890123.5",null,"1"`, "DECIMAL(30,1)", "-12345678901234567890123.5||1.0", ""},
	{fixed.Date32, `"1969-12-31",null,"2024-02-29"`, "DATE", "1969-12-31||2024-02-29", ""},
	{&arrow.TimestampType{Unit: arrow.Microsecond}, `-1,null,0`, "TIMESTAMP", "1969-12-31 23:59:59.999999||1970-01-01 00:00:00", ""},
	{&arrow.TimestampType{Unit: arrow.Nanosecond}, `-1,null,0`, "TIMESTAMP_NS", "1969-12-31 23:59:59.999999999||1970-01-01 00:00:00", ""},
	{fixed.Timestamp_us, `1,null,null`, "TIMESTAMP WITH TIME ZONE", "1970-01-01 00:00:00.000001+00||", ""},
	{fixed.Timestamp_ns, `1,null,null`, "TIMESTAMPTZ_NS", "1970-01-01 00:00:00.000000001+00||", ""},
	{fixed.Time64us, `1,null,null`, "TIME", "00:00:00.000001||", ""},
	{fixed.Time64ns, `1,null,null`, "TIME_NS", "00:00:00.000000001||", ""},
	{binary.String, `"é and more than a view holds",null,""`, "VARCHAR", `é and more than a view holds||""`, ""},
	{binary.Binary, `"AP8=",null,""`, "BLOB", `\x00\xFF||""`, ""},
	{&arrow.FixedSizeBinaryType{ByteWidth: 16}, `"8AAAAAAAAAAAAAAAAAAAAQ==",null,null`, "UUID", "f0000000-0000-0000-0000-000000000001||", "arrow.uuid"},
	{binary.String, `"[1]",null,"2"`, "JSON", "[1]||2", "arrow.json"},
}

var inOnly = []column{
	{fixed.Duration_s, `90,null,-90000`, "INTERVAL", "00:01:30||-25:00:00", ""},
	{fixed.Duration_ns, `1999,null,null`, "INTERVAL", "00:00:00.000001||", ""},
	{fixed.MonthInterval, `{"months":14},null,null`, "INTERVAL", "1 year 2 months||", ""},
	{fixed.DayTimeInterval, `{"days":2,"milliseconds":1500},null,null`, "INTERVAL", "2 days 00:00:01.5||", ""},
	{arrow.Null, `null,null,null`, "INTEGER", "||", ""},
	{fixed.Float16, `1.5,null,-2`, "FLOAT", "1.5||-2.0", ""},
	{fixed.Date64, `"1969-12-31",null,null`, "DATE", "1969-12-31||", ""},
	{fixed.Time32s, `61,null,null`, "TIME", "00:01:01||", ""},
	{&arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "+02:00"}, `-1,null,null`, "TIMESTAMP WITH TIME ZONE", "1969-12-31 23:59:59.999+00||", ""},
	{&arrow.Decimal32Type{Precision: 3, Scale: 1}, `"-1.5",null,null`, "DECIMAL(3,1)", "-1.5||", ""},
	{&arrow.Decimal256Type{Precision: 20, Scale: 1}, `"-1.5",null,null`, "DECIMAL(20,1)", "-1.5||", ""},
	{binary.LargeString, `"a",null,"b"`, "VARCHAR", "a||b", ""},
	{binary.StringView, `"a",null,"b"`, "VARCHAR", "a||b", ""},
	{&arrow.DictionaryType{IndexType: primitive.Int8, ValueType: binary.String}, `"a",null,"b"`, "VARCHAR", "a||b", ""},
	{arrow.RunEndEncodedOf(primitive.Int32, primitive.Int64), `7,7,8`, "BIGINT", "7|7|8", ""},
	{arrow.ListOf(primitive.Int8), `[1,null],null,[-2]`, "TINYINT[]", `"[1, NULL]"||[-2]`, ""},
	{arrow.ListOf(arrow.Null), `[null],null,[]`, "INTEGER[]", `[NULL]||[]`, ""},
	{arrow.LargeListOf(arrow.ListOf(fixed.Boolean)), `[[true],null],[[]],[[false]]`, "BOOLEAN[][]", `"[[true], NULL]"|[[]]|[[false]]`, ""},
	{arrow.FixedSizeListOf(2, primitive.Float32), `[1,2],null,[null,0.5]`, "FLOAT[2]", `"[1.0, 2.0]"||"[NULL, 0.5]"`, ""},
	{arrow.MapOf(binary.String, fixed.Date32), `[{"key":"a","value":null}],null,[{"key":"b","value":"2024-02-29"}]`, "MAP(VARCHAR, DATE)", `{a=NULL}||{b=2024-02-29}`, ""},
	{arrow.StructOf(
		arrow.Field{Name: "a", Type: &arrow.DictionaryType{IndexType: primitive.Int8, ValueType: binary.String}, Nullable: true},
		arrow.Field{Name: "b", Type: arrow.ListOf(binary.StringView), Nullable: true},
	), `{"a":"x","b":null},null,{"a":null,"b":["not inline at all"]}`, "STRUCT(a VARCHAR, b VARCHAR[])", `"{'a': x, 'b': NULL}"||"{'a': NULL, 'b': [not inline at all]}"`, ""},
}

func batchOf(t *testing.T, columns []column) arrow.RecordBatch {
	var fields []arrow.Field
	var arrays []arrow.Array
	for i, c := range columns {
		values, _, err := array.FromJSON(memory.DefaultAllocator, c.DataType, strings.NewReader("["+c.json+"]"))
		must(t, err)
		field := arrow.Field{Name: fmt.Sprint("c", i), Type: c.DataType, Nullable: true}
		if c.extension != "" {
			field.Metadata = arrow.MetadataFrom(map[string]string{ipc.ExtensionTypeKeyName: c.extension, ipc.ExtensionMetadataKeyName: ""})
		}
		fields, arrays = append(fields, field), append(arrays, values)
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, 3)
}

// open returns a context whose table t is the batch, given in two slices.
func open(t *testing.T, options runtime.Options, batch arrow.RecordBatch) *gqc.Context {
	reader, err := array.NewRecordReader(batch.Schema(), []arrow.RecordBatch{batch.NewSlice(0, 2), batch.NewSlice(2, 2), batch.NewSlice(2, 3)})
	must(t, err)
	source, err := arrowio.Source(reader)
	must(t, err)
	db, err := gqc.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.CreateTable("t", source)
	return db
}

func query(t *testing.T, db *gqc.Context, sql string) *runtime.Query {
	q, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	return q
}

func TestEachTypeIsRead(t *testing.T) {
	columns := append(append([]column{{DataType: arrow.ListOf(arrow.ListViewOf(fixed.Boolean)), json: `[[true]],null,[]`}}, bothWays...), inOnly...)
	db := open(t, runtime.Options{Device: runtime.CPU}, batchOf(t, columns))
	for i, c := range columns[1:] {
		var text bytes.Buffer
		q := query(t, db, fmt.Sprintf("SELECT c%d AS c FROM t", i+1))
		must(t, q.Write(t.Context(), &text, runtime.FormatCSV))
		if got := strings.ReplaceAll(text.String(), "\n", "|"); got != "c|"+c.text+"|" || q.Columns()[0].Type != c.sqlType {
			t.Errorf("%s reads as the %s %s", c.DataType, q.Columns()[0].Type, got)
		}
	}
	if _, err := db.Query(t.Context(), "SELECT c0 FROM t", nil); err == nil || !strings.Contains(err.Error(), "LIST of Arrow list_view") {
		t.Errorf("a list of an unsupported type gave %v", err)
	}
}

func TestBatchesAndFilesComeBackEqual(t *testing.T) {
	want := batchOf(t, bothWays)
	check := func(t *testing.T, got arrow.RecordBatch, err error) {
		t.Helper()
		if must(t, err); !got.Schema().Equal(want.Schema()) || !array.RecordEqual(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		q, batches := query(t, open(t, options, want), "FROM t"), 0
		for got, err := range arrowio.Batches(t.Context(), q) {
			check(t, got, err)
			batches++
		}
		if batches != 1 || !arrowio.Schema(q).Equal(want.Schema()) {
			t.Errorf("there were %d batches of %s", batches, arrowio.Schema(q))
		}
		got, err := writeAndOpen(t, q).RecordBatchAt(0)
		check(t, got, err)
	})
}

func TestAnIntervalKeepsItsThreeUnits(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU}, batchOf(t, bothWays[:2]))
	batch, err := writeAndOpen(t, query(t, db, "SELECT INTERVAL 14 MONTH - INTERVAL 2 DAY + INTERVAL 3 MICROSECOND")).RecordBatchAt(0)
	must(t, err)
	if got := batch.Column(0).(*array.MonthDayNanoInterval).Value(0); got != (arrow.MonthDayNanoInterval{Months: 14, Days: -2, Nanoseconds: 3000}) {
		t.Errorf("got %v", got)
	}
}

func writeAndOpen(t *testing.T, q *runtime.Query) *ipc.FileReader {
	path := filepath.Join(t.TempDir(), "out.arrow")
	must(t, q.WriteFile(t.Context(), path))
	contents, err := os.ReadFile(path)
	must(t, err)
	file, err := ipc.NewFileReader(bytes.NewReader(contents))
	must(t, err)
	return file
}

func TestResultsOfOtherSizes(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU}, batchOf(t, bothWays[:2]))
	if file := writeAndOpen(t, query(t, db, "SELECT sum(c1) AS s FROM t LIMIT 0")); file.NumRecords() != 0 || file.Schema().Field(0).Type.String() != "decimal(38, 0)" {
		t.Errorf("no rows gave %d batches of %s", file.NumRecords(), file.Schema())
	}
	large := query(t, db, "WITH u AS (SELECT a.c1 FROM t a, t b, t c, t d) SELECT a.c1 FROM u a, u b, u c")
	var rows, batches int64
	for batch, err := range arrowio.Batches(t.Context(), large) {
		must(t, err)
		rows, batches = rows+batch.NumRows(), batches+1
	}
	if rows != 81*81*81 || batches < 2 {
		t.Errorf("%d rows came in %d batches", rows, batches)
	}
	for range arrowio.Batches(t.Context(), large) {
		break
	}
	var last error
	for _, last = range arrowio.Batches(t.Context(), query(t, db, "SELECT 170141183460469231731687303715884105727")) {
		continue
	}
	if last == nil || !strings.Contains(last.Error(), "more digits") {
		t.Errorf("a HUGEINT of 39 digits gave %v", last)
	}
}

func TestTheEndOfTheDayIsRefused(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU}, batchOf(t, bothWays))
	for _, kind := range []string{"TIME", "TIME_NS"} {
		path := filepath.Join(t.TempDir(), "x.arrow")
		must(t, query(t, db, "SELECT '23:59:59.999999'::"+kind+" AS t").WriteFile(t.Context(), path))
		err := query(t, db, "SELECT '24:00:00'::"+kind+" AS t").WriteFile(t.Context(), path)
		if err == nil || !strings.Contains(err.Error(), `column "t": 24:00:00 is past the end`) {
			t.Errorf("%s gives %v", kind, err)
		}
	}
}
