package runtime_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/testhook"
	pt "github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// randomRows has an id, and then a column of each type.
func randomRows(t *testing.T, rows int, types ...string) pt.Shredded {
	s := pt.Shredded{Fields: []ir.Field{{Name: "id", Type: ir.BigInt.Type()}}, PageEntries: 1 << 20}
	for i, text := range types {
		parsed, ok := ir.ParseType(text)
		if !ok {
			t.Fatalf("%s is no type", text)
		}
		s.Fields = append(s.Fields, ir.Field{Name: fmt.Sprint("c", i), Type: parsed, Nullable: true})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for id := range int64(rows) {
		row := []ir.Datum{{Const: ir.IntConst(id)}}
		for _, field := range s.Fields[1:] {
			row = append(row, pt.RandomValue(random, field))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

// csvOf spells some of the rows as try does.
func csvOf(s pt.Shredded, first, end int) string {
	var lines []string
	for _, row := range s.Rows[first:end] {
		cells := make([]string, len(row))
		for i, value := range row {
			if !value.Null {
				cells[i] = s.Fields[i].Type.Text(value.Const)
			}
			if strings.Contains(cells[i], ",") {
				cells[i] = `"` + cells[i] + `"`
			}
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, " ")
}

func TestDecodingPagesThatRowsSpan(t *testing.T) {
	s := randomRows(t, 120, "INTEGER[]", "STRUCT(a BIGINT NOT NULL, b STRUCT(c VARCHAR, d VARCHAR[]))", "MAP(INTEGER, STRUCT(e INTEGER NOT NULL[][], f VARCHAR))")
	forms := []struct {
		pt.PageForm
		format.CompressionCodec
		entries int
	}{{pt.Version1, format.Snappy, 150}, {pt.Version2, format.Snappy, 40}, {pt.BitPackedLevels, format.Uncompressed, 90}, {pt.Version1, format.Zstd, 3}, {pt.Version1, format.Lz4Raw, 30}}
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		whole := open(t, options)
		options.PassReadLimit, options.MaxRowsPerPartition = 60<<10, 33
		cut := open(t, options)
		for i, form := range forms {
			if testenv.Sampled(options) && (i > 2 || i > 0 && options.Executor == runtime.InMemory) {
				break
			}
			s.Form, s.Codec, s.PageEntries = form.PageForm, form.CompressionCodec, form.entries
			source := runtime.Parquet(pt.Write(t, s.Bytes()))
			whole.CreateTable("t", source)
			cut.CreateTable("t", source)
			expect(t, whole, "FROM t", csvOf(s, 0, 120))
			expect(t, cut, "FROM t", csvOf(s, 0, 120))
			if options.Executor == runtime.Streaming {
				expect(t, whole, "FROM t LIMIT 7", csvOf(s, 0, 7))
				expect(t, whole, "FROM t ORDER BY abs(id - 70), id LIMIT 1", csvOf(s, 70, 71))
			}
		}
	})
}

func TestNestedColumnsInTasks(t *testing.T) {
	s := randomRows(t, 50, "STRUCT(a INTEGER, b VARCHAR[])")
	options := runtime.Options{Device: runtime.CPU}
	testhook.Of(&options).Workers = 3
	folder := folderOf(t, map[string][]byte{"0.parquet": s.Bytes(), "1.parquet": s.Bytes()})
	db := open(t, options, folder)
	expect(t, db, "SELECT DISTINCT * FROM t ORDER BY id", csvOf(s, 0, 50))
	const ofFields = "SELECT sum(c0.a), sum(len(c0.b)) FROM t"
	want, _, err := try(t, open(t, runtime.Options{Device: runtime.CPU}, folder), ofFields)
	must(t, err)
	expect(t, db, ofFields, want)
}

// levelsOf makes a page from pairs of a repetition and a definition level.
func levelsOf(depth, defined int, values []byte, pairs ...int) []pt.Page {
	repetitions, definitions := pt.Levels{Greatest: depth}, pt.Levels{Greatest: defined}
	for pair := range slices.Chunk(pairs, 2) {
		repetitions.Of, definitions.Of = append(repetitions.Of, pair[0]), append(definitions.Of, pair[1])
	}
	return []pt.Page{pt.Version1.Page(format.Uncompressed, repetitions, definitions, values)}
}

func TestLegacyListsAndMaps(t *testing.T) {
	// The rows have two elements, and none.
	required := levelsOf(1, 1, pt.Plain(int32(1), int32(2)), 0, 1, 1, 1, 0, 0)
	optional := levelsOf(1, 2, pt.Plain(int32(1), int32(2)), 0, 2, 1, 2, 0, 1)
	// DuckDB gives a NULL array an entry for each element.
	nullArray := levelsOf(1, 2, pt.Plain(int32(1), int32(2)), 0, 0, 1, 0, 0, 2, 1, 2)
	const list, pairs = `INTEGER[] "[1, 2]" []`, `MAP(INTEGER, INTEGER) "{1=1, 2=2}" {}`
	db := open(t, runtime.Options{Device: runtime.CPU})
	for _, c := range []struct {
		schema string
		leaves [][]pt.Page
		want   string
	}{
		{"repeated x int32", [][]pt.Page{required}, list},
		{"optional x LIST { repeated element int32 }", [][]pt.Page{optional}, list},
		{"optional x LIST { repeated array { required a int32 } }", [][]pt.Page{optional}, list},
		{"optional x LIST { repeated x_tuple { required a int32 } }", [][]pt.Page{optional}, list},
		{"required x LIST { repeated bag { optional array_element int32 } }", [][]pt.Page{optional}, `INTEGER[] "[1, 2]" [NULL]`},
		{"repeated x { required a int32 required A int32 }", [][]pt.Page{required, required}, `STRUCT(a INTEGER, A_1 INTEGER)[] "[{'a': 1, 'A_1': 1}, {'a': 2, 'A_1': 2}]" []`},
		{"optional x LIST { repeated element int32 }", [][]pt.Page{nullArray}, `INTEGER[]  "[1, 2]"`},
		{"optional x { repeated a int32 }", [][]pt.Page{optional}, `STRUCT(a INTEGER[]) "{'a': [1, 2]}" {'a': []}`},
		{"optional x MAP { repeated map MAP_KEY_VALUE { required k int32 required v int32 } }", [][]pt.Page{optional, optional}, pairs},
		{"optional x MAP_KEY_VALUE { repeated map { required key int32 required value int32 } }", [][]pt.Page{optional, optional}, pairs},
		{"repeated x MAP_KEY_VALUE { required key int32 required value int32 }", [][]pt.Page{required, required}, pairs},
		{"optional x MAP { repeated key_value { required key int32 } }", [][]pt.Page{optional}, `MAP(INTEGER, INTEGER) "{1=NULL, 2=NULL}" {}`},
	} {
		db.CreateTable("t", runtime.Parquet(pt.Write(t, pt.Nested{Schema: c.schema, Rows: 2, Leaves: c.leaves}.Bytes())))
		query, err := db.Query(t.Context(), "FROM t", nil)
		must(t, err)
		rows, _, err := try(t, db, "FROM t")
		if got := query.Columns()[0].Type + " " + rows; err != nil || got != c.want {
			t.Errorf("%s\n reads as %s, %v\n want     %s", c.schema, got, err, c.want)
		}
	}
}

func TestDecodingDamagedLevels(t *testing.T) {
	const list, pair = "optional x LIST { repeated list { optional element int32 } }", "repeated x { required a int32 required b int32 }"
	values := pt.Plain(int32(1), int32(2), int32(300))
	ofList := func(pairs ...int) [][]pt.Page { return [][]pt.Page{levelsOf(1, 3, values, pairs...)} }
	files := map[string]pt.Nested{
		"a first entry that repeats":   {Schema: list, Rows: 1, Leaves: ofList(1, 3, 0, 3)},
		"too few rows":                 {Schema: list, Rows: 2, Leaves: ofList(0, 3, 1, 3)},
		"too many rows":                {Schema: list, Rows: 1, Leaves: ofList(0, 3, 0, 3)},
		"a repetition that is too big": {Schema: list, Rows: 1, Leaves: ofList(0, 3, 2, 3)},
		"a definition that is too big": {Schema: list, Rows: 1, Leaves: ofList(0, 4)},
		"a NULL list that goes on":     {Schema: list, Rows: 1, Leaves: ofList(0, 0, 1, 3)},
		"a list that repeats as empty": {Schema: list, Rows: 1, Leaves: ofList(0, 3, 1, 1)},
		"too few values":               {Schema: list, Rows: 1, Leaves: ofList(0, 3, 1, 3, 1, 3, 1, 3)},
		"a value that is too wide":     {Schema: "repeated x int32 INT_8", Rows: 1, Leaves: [][]pt.Page{levelsOf(1, 1, values, 0, 1, 1, 1, 1, 1)}},
		"a field's level":              {Schema: "optional x { optional a int32 }", Rows: 1, Leaves: [][]pt.Page{levelsOf(0, 2, values, 0, 3)}},
		"leaves of other lengths":      {Schema: pair, Rows: 1, Leaves: [][]pt.Page{levelsOf(1, 1, values, 0, 1, 1, 1), levelsOf(1, 1, values, 0, 1)}},
		"leaves that are cut otherwise": {Schema: pair, Rows: 2, Leaves: [][]pt.Page{
			levelsOf(1, 1, values, 0, 1, 1, 1, 0, 1), levelsOf(1, 1, values, 0, 1, 0, 1, 1, 1),
		}},
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		for name, file := range files {
			path := pt.Write(t, file.Bytes())
			db.CreateTable("t", runtime.Parquet(path))
			_, _, err := try(t, db, "FROM t")
			if !errors.Is(err, runtime.ErrDamagedFile) || !strings.Contains(err.Error(), path+`: column "x", row group 0`) {
				t.Errorf("for %s the error is %v", name, err)
			}
		}
	})
}

func TestAListOfAMillionElementsAmongShortOnes(t *testing.T) {
	const long = 1_000_000
	repetitions := pt.Levels{Greatest: 1, Of: slices.Concat([]int{0, 1, 0}, slices.Repeat([]int{1}, long-1), []int{0})}
	var pages []pt.Page
	for first := 0; first < len(repetitions.Of); first += long / 3 {
		some := pt.Levels{Greatest: 1, Of: repetitions.Of[first:min(first+long/3, len(repetitions.Of))]}
		values := make([]int32, len(some.Of))
		for i := range values {
			values[i] = int32(first + i)
		}
		pages = append(pages, pt.Version2.Page(format.Uncompressed, some, pt.Levels{Greatest: 1, Of: slices.Repeat([]int{1}, len(values))}, pt.Plain(values)))
	}
	path := pt.Write(t, pt.Nested{Schema: "repeated x int32", Rows: 3, Leaves: [][]pt.Page{pages}}.Bytes())
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		expect(t, open(t, options, path), "SELECT len(x), x[1], x[500000], x[-1] FROM t", "2,0,,1 1000000,2,500001,1000001 1,1000002,,1000002")
		options.MemoryLimit, options.DeviceMemoryLimit = 6<<20, 6<<20
		if _, _, err := try(t, open(t, options, path), "SELECT len(x), x[1], x[500000], x[-1] FROM t"); !errors.Is(err, runtime.ErrMemoryLimit) {
			t.Errorf("with too little memory, the error is %v", err)
		}
	})
}

func TestAValueThatIsTooLargeIsRefusedBeforeItIsMade(t *testing.T) {
	const copies = 300
	repetitions := pt.Levels{Greatest: 1, Of: append([]int{0}, slices.Repeat([]int{1}, copies-1)...)}
	indices := binary.AppendUvarint([]byte{0}, copies<<1)
	page := pt.Version2.Page(format.Uncompressed, repetitions, pt.Levels{Greatest: 1, Of: slices.Repeat([]int{1}, copies)}, indices)
	page.Header.DataPageHeaderV2.V.Encoding = format.RLEDictionary
	pages := []pt.Page{pt.DictionaryPage(1, pt.Plain(strings.Repeat("x", 1<<20))), page}
	path := pt.Write(t, pt.Nested{Schema: "repeated x bytes", Rows: 1, Leaves: [][]pt.Page{pages}}.Bytes())
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.MemoryLimit, options.DeviceMemoryLimit = 64<<20, 64<<20
		_, _, err := try(t, open(t, options, path), "FROM t")
		wantError(t, err, path, `column "x"`, "more than 256 MiB")
	})
}

func TestASchemaThatNestsTooDeepIsRefusedByName(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU})
	for _, depth := range []int{ir.MaxDepth, ir.MaxDepth + 1, 100_000} {
		schema := "required id int32 " + strings.Repeat("required x { ", depth) + "required x int32" + strings.Repeat(" }", depth)
		one := levelsOf(0, 0, pt.Plain(int32(7)), 0, 0)
		db.CreateTable("t", runtime.Parquet(pt.Write(t, pt.Nested{Schema: schema, Rows: 1, Leaves: [][]pt.Page{one, one}}.Bytes())))
		expect(t, db, "SELECT id FROM t", "7")
		if depth == ir.MaxDepth {
			expect(t, db, "SELECT x FROM t", strings.Repeat("{'x': ", depth)+"7"+strings.Repeat("}", depth))
			continue
		}
		_, _, err := try(t, db, "SELECT x FROM t")
		wantError(t, err, `"x"`, "more than 32 nested levels")
	}
}
