package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc/codes"
)

func TestStatements(t *testing.T) {
	c := start(t, Options{}).connect()
	c.expect("SELECT name, born FROM people ORDER BY id DESC", "(null),1906-12-09;Alan,1912-06-23;Ada,1815-12-10")
	c.expect("FROM people WHERE false", "")
	c.expect("SELECT [id, NULL], {'a': [name]}, MAP {id: 1.5} FROM people LIMIT 1", `[1,null],{"a":["Ada"]},[{"key":1,"value":"1.5"}]`)
	c.expect("CREATE TEMP TABLE two AS FROM people LIMIT 2", "2")
	rows, err := c.ExecuteUpdate(c.ctx, "CREATE VIEW v AS FROM two; CREATE TEMP TABLE one AS FROM v LIMIT 1")
	if err != nil || rows != 1 {
		t.Errorf("the script kept %d rows, %v", rows, err)
	}
	c.refuses("SELECT nope FROM people", codes.InvalidArgument, `query:1:8: no column "nope"`)
	c.refuses("", codes.Unknown, "one statement")
	c.refuses("DELETE FROM people", codes.InvalidArgument, "DELETE is not supported")
	c.refuses("SELECT name::INTEGER FROM people", codes.Unknown, "not a valid INTEGER")
	c.refuses("SELECT "+strings.Repeat("é", 5000), codes.InvalidArgument, "…")

	info, err := c.Execute(c.ctx, "SELECT 1")
	must(t, err)
	other := start(t, Options{}).connect()
	_, err = other.fetch(info, nil)
	wantStatus(t, err, codes.NotFound, "ticket")
	if got, err := c.fetch(info, nil); got != "1" {
		t.Errorf("%q, %v", got, err)
	}
	_, err = c.fetch(info, nil)
	wantStatus(t, err, codes.NotFound, "has been used")
}

func TestPlainSQLIsATicket(t *testing.T) {
	c := start(t, Options{}).connect()
	info := &flight.FlightInfo{Endpoint: []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: []byte("\nSELECT max(id) FROM people")}}}}
	if got, err := c.fetch(info, nil); got != "3" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestChangedFilesAndNewTablesAreNoticed(t *testing.T) {
	f := start(t, Options{})
	c := f.connect()
	c.expect("SELECT sum(id)::INT FROM people", "6")
	f.write("data/people.csv", "id\n40\n2\n")
	f.write("data/pets.csv", "kind\ncat\n")
	c.expect("SELECT sum(id)::INT FROM people", "42")
	c.expect("FROM pets", "cat")
	must(t, os.Remove(filepath.Join(f.root, "data/people.csv")))
	c.expect("SHOW TABLES", "pets")
}

// The client takes no message above 4 MiB, and here a few rows have most of the bytes.
func TestALargeResultComesInSmallMessages(t *testing.T) {
	c := start(t, Options{}).connect()
	const count = 200_000
	_, reader := c.begin(fmt.Sprintf("SELECT i, repeat('x', CASE WHEN i %% 50000 < 6 THEN 1000000 ELSE i %% 7 END), [i, nullif(i %% 3, 0)] FROM range(%d) t(i)", count))
	var next int64
	for isMore := true; isMore; isMore = reader.Next() {
		batch := reader.RecordBatch()
		lists := batch.Column(2).(*array.List)
		for row, i := range batch.Column(0).(*array.Int64).Int64Values() {
			length := int(i % 7)
			if i%50000 < 6 {
				length = 1000000
			}
			first, _ := lists.ValueOffsets(row)
			items := lists.ListValues().(*array.Int64)
			if i != next || batch.Column(1).(*array.String).ValueLen(row) != length || items.Value(int(first)) != i || items.IsNull(int(first)+1) != (i%3 == 0) {
				t.Fatalf("row %d is wrong", next)
			}
			next++
		}
	}
	if reader.Err() != nil || next != count {
		t.Errorf("%d rows, %v", next, reader.Err())
	}
}

func batchOf(t testing.TB, json string, fields ...arrow.Field) arrow.RecordBatch {
	t.Helper()
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(json))
	must(t, err)
	return batch
}

func (c *client) prepare(sql string) *flightsql.PreparedStatement {
	c.t.Helper()
	p, err := c.Prepare(c.ctx, sql)
	must(c.t, err)
	return p
}

func (c *client) run(p *flightsql.PreparedStatement, values arrow.RecordBatch) (string, error) {
	p.SetParameters(values)
	return c.fetch(p.Execute(c.ctx))
}

func TestEachTypeOfValue(t *testing.T) {
	c := start(t, Options{}).connect()
	types, fixed := arrow.PrimitiveTypes, arrow.FixedWidthTypes
	pair := arrow.StructOf(arrow.Field{Name: "b", Type: arrow.BinaryTypes.String, Nullable: true}, arrow.Field{Name: "a", Type: types.Int32})
	for _, test := range []struct {
		from            arrow.DataType
		value, as, want string
	}{
		{types.Int8, "-5", "BIGINT", "-5"},
		{types.Uint64, `"18446744073709551615"`, "UBIGINT", "18446744073709551615"},
		{types.Float32, "0.1", "FLOAT", "0.1"},
		{types.Float64, "1e300", "DOUBLE", "1e+300"},
		{fixed.Boolean, "true", "BOOLEAN", "true"},
		{arrow.Null, "null", "DATE", "(null)"},
		{types.Int32, "null", "INTEGER", "(null)"},
		{arrow.BinaryTypes.String, `"'; DROP VIEW v --"`, "VARCHAR", "'; DROP VIEW v --"},
		{arrow.BinaryTypes.LargeString, `"2024-02-29"`, "DATE", "2024-02-29"},
		{arrow.BinaryTypes.StringView, `"a string of some length"`, "VARCHAR", "a string of some length"},
		{arrow.BinaryTypes.Binary, `"AP8="`, "BLOB", "AP8="},
		{&arrow.Decimal128Type{Precision: 38, Scale: 9}, `"-12345678901234567890123456789.000000001"`, "DECIMAL(38,9)", "-12345678901234567890123456789.000000001"},
		{&arrow.Decimal64Type{Precision: 5, Scale: 4}, `"-0.0025"`, "DECIMAL(5,4)", "-0.0025"},
		{fixed.Date32, `"1969-12-31"`, "DATE", "1969-12-31"},
		{&arrow.TimestampType{Unit: arrow.Microsecond}, `"1600-01-02 03:04:05.678901"`, "TIMESTAMP", "1600-01-02 03:04:05.678901"},
		{&arrow.TimestampType{Unit: arrow.Second, TimeZone: "Asia/Tokyo"}, "86400", "TIMESTAMPTZ", "1970-01-02 00:00:00+00"},
		{fixed.Time32ms, `"01:02:03.004"`, "TIME", "01:02:03.004"},
		{fixed.Time64us, `"23:59:59.999999"`, "TIME", "23:59:59.999999"},
		{fixed.Duration_s, "90", "INTERVAL", `{"months":0,"days":0,"nanoseconds":90000000000}`},
		{fixed.MonthDayNanoInterval, `{"months": 14, "days": 3, "nanoseconds": 5000}`, "INTERVAL", `{"months":14,"days":3,"nanoseconds":5000}`},
		{&arrow.DictionaryType{IndexType: types.Int8, ValueType: arrow.BinaryTypes.String}, `"coded"`, "VARCHAR", "coded"},
		{arrow.ListOf(types.Int64), "[1, null, 3]", "INTEGER[]", "[1, NULL, 3]"},
		{arrow.FixedSizeListOf(2, pair), `[{"a": 1, "b": "x"}, {"a": 2}]`, "STRUCT(a INT, b VARCHAR)[]", "[{'a': 1, 'b': x}, {'a': 2, 'b': NULL}]"},
		{arrow.MapOf(arrow.BinaryTypes.String, types.Int8), `[{"key": "z", "value": 1}, {"key": "a", "value": 2}]`, "MAP(VARCHAR, INT)", "{z=1, a=2}"},
	} {
		values := batchOf(t, `[{"0": `+test.value+`}]`, arrow.Field{Name: "0", Type: test.from, Nullable: true})
		sql := "SELECT ?::" + test.as
		if test.as != "BLOB" && test.as != "INTERVAL" {
			sql += "::VARCHAR"
		}
		got, err := c.run(c.prepare(sql), values)
		if err != nil || got != test.want {
			t.Errorf("the %s %s is %q, %v; want %q", test.from, test.value, got, err, test.want)
		}
	}
}

func TestPreparedStatements(t *testing.T) {
	f := start(t, Options{})
	c := f.connect()
	integer := func(name string) arrow.Field { return arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int64} }
	want := func(want string) func(string, error) {
		return func(got string, err error) {
			t.Helper()
			if got != want || err != nil {
				t.Errorf("%q, %v; want %q", got, err, want)
			}
		}
	}

	numbered := c.prepare("SELECT name FROM people WHERE id > $2 AND born < $1")
	if params, columns := numbered.ParameterSchema(), numbered.DatasetSchema(); params.Field(0).Type.ID() != arrow.DATE32 || params.Field(1).Type.ID() != arrow.INT64 || columns.Field(0).Name != "name" {
		t.Errorf("the parameters are %s, and the columns %s", params, columns)
	}
	day := arrow.Field{Name: "0", Type: arrow.BinaryTypes.String}
	want("Ada")(c.run(numbered, batchOf(t, `[{"0": "1900-01-01", "1": 0}]`, day, integer("1"))))
	want("Alan;(null)")(c.run(numbered, batchOf(t, `[{"0": "2000-01-01", "1": 1}]`, day, integer("1"))))
	_, err := c.run(numbered, batchOf(t, `[{"0": "2000-01-01", "1": 1}, {"0": "2000-01-01", "1": 2}]`, day, integer("1")))
	wantStatus(t, err, codes.InvalidArgument, "one row of values")
	_, err = c.run(numbered, nil)
	wantStatus(t, err, codes.InvalidArgument, "has no value")
	_, err = c.run(numbered, batchOf(t, `[{"1": 1}]`, integer("1")))
	wantStatus(t, err, codes.InvalidArgument, "has 2 parameters, and was given 1")

	named := c.prepare("SELECT $more::INT - $less::INT")
	want("7")(c.run(named, batchOf(t, `[{"$less": 3, "MORE": 10}]`, integer("$less"), integer("MORE"))))
	want("-7")(c.run(named, batchOf(t, `[{"a": 3, "b": 10}]`, integer("a"), integer("b"))))
	_, err = c.run(named, batchOf(t, `[{"less": 3, "mor": 10}]`, integer("less"), integer("mor")))
	wantStatus(t, err, codes.InvalidArgument, "some values have the names")

	list := arrow.Field{Name: "ids", Type: arrow.ListOf(arrow.PrimitiveTypes.Int64)}
	want("1;3")(c.run(c.prepare("SELECT id FROM people WHERE id IN $ids"), batchOf(t, `[{"ids": [3, 1]}]`, list)))
	want("3;1")(c.run(c.prepare("SELECT unnest($ids)"), batchOf(t, `[{"ids": [3, 1]}]`, list)))

	update := c.prepare("CREATE OR REPLACE TEMP TABLE few AS FROM people WHERE id <= ?")
	c.refuses("FROM few", codes.InvalidArgument, "few")
	update.SetParameters(batchOf(t, `[{"0": 3}, {"0": 2}]`, integer("0")))
	if rows, err := update.ExecuteUpdate(c.ctx); rows != 5 || update.DatasetSchema() != nil {
		t.Errorf("%d rows, %v", rows, err)
	}
	c.expect("SELECT count(*) FROM few", "2")

	_, err = c.Prepare(c.ctx, "FROM nowhere")
	wantStatus(t, err, codes.InvalidArgument, "nowhere")
	other := f.connect()
	_, err = flightsql.NewPreparedStatement(other.Client, named.Handle()).Execute(other.ctx)
	wantStatus(t, err, codes.NotFound, "another session's")
}

func TestTheCatalog(t *testing.T) {
	f := start(t, Options{})
	f.write("data/broken.parquet", "not Parquet")
	c := f.connect()
	_, err := c.ExecuteUpdate(c.ctx, `CREATE VIEW "odd_""view" AS SELECT 1.5 AS n; CREATE TEMP TABLE oddity AS SELECT [1] AS l`)
	must(t, err)
	want := func(want string) func(*flight.FlightInfo, error) {
		return func(info *flight.FlightInfo, err error) {
			t.Helper()
			if got, err := c.fetch(info, err); strings.ReplaceAll(got, "(null),", "") != want || err != nil {
				t.Errorf("%q, %v; want %q", got, err, want)
			}
		}
	}
	type filter = flightsql.GetTablesOpts
	want(`broken,TABLE;odd_"view,VIEW;oddity,LOCAL TEMPORARY;people,TABLE`)(c.GetTables(c.ctx, &filter{Catalog: new(""), DbSchemaFilterPattern: new("%")}))
	want(`odd_"view,VIEW;oddity,LOCAL TEMPORARY`)(c.GetTables(c.ctx, &filter{TableNameFilterPattern: new("ODD_%")}))
	want(`odd_"view,VIEW`)(c.GetTables(c.ctx, &filter{TableNameFilterPattern: new(`odd\_%`)}))
	want("broken,TABLE;people,TABLE")(c.GetTables(c.ctx, &filter{TableTypes: []string{"TABLE"}}))
	want("")(c.GetTables(c.ctx, &filter{Catalog: new("other")}))
	want("LOCAL TEMPORARY;TABLE;VIEW")(c.GetTableTypes(c.ctx))
	want("")(c.GetCatalogs(c.ctx))
	want("")(c.GetPrimaryKeys(c.ctx, flightsql.TableRef{Table: "people"}))
	want("")(c.GetImportedKeys(c.ctx, flightsql.TableRef{Table: "people"}))
	want(`0,[0,"gqc"]`)(c.GetSqlInfo(c.ctx, []flightsql.SqlInfo{flightsql.SqlInfoFlightSqlServerName, 99999}))
	all, err := c.fetch(c.GetSqlInfo(c.ctx, nil))
	if strings.Count(all, ";")+1 != len(f.facts()) {
		t.Errorf("the facts are %s, %v", all, err)
	}
	types, err := c.fetch(c.GetXdbcTypeInfo(c.ctx, nil))
	must(t, err)
	for row := range strings.SplitSeq(types, ";") {
		name, _, _ := strings.Cut(row, ",")
		c.expect("SELECT NULL::"+name+" IS NULL", "true")
	}

	info, err := c.GetTables(c.ctx, &filter{IncludeSchema: true})
	must(t, err)
	reader, err := c.DoGet(c.ctx, info.Endpoint[0].Ticket)
	must(t, err)
	reader.Next()
	for row, columns := range []string{"", "n DECIMAL(2,1);", "l INTEGER[];", "id BIGINT;name VARCHAR;born DATE;"} {
		schema, err := flight.DeserializeSchema(reader.RecordBatch().Column(4).(*array.Binary).Value(row), memory.DefaultAllocator)
		must(t, err)
		got := ""
		for _, field := range schema.Fields() {
			name, _ := field.Metadata.GetValue(flightsql.TypeNameKey)
			got += field.Name + " " + name + ";"
		}
		if got != columns {
			t.Errorf("table %d has %q; want %q", row, got, columns)
		}
	}
}
