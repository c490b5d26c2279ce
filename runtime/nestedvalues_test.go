package runtime_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/runtime"
)

type (
	cartLine struct {
		SKU    string
		Price  runtime.Decimal
		Tags   []runtime.Null[string]
		Weight *float64 `json:"kg"`
	}
	cartOwner struct {
		Name string `gqc:"name, in full"`
		Born runtime.Null[runtime.Date]
	}
	cart struct {
		ID     int32
		Lines  []cartLine
		Owner  *cartOwner
		Vector runtime.Null[[3]float32]
		Counts map[string][]int16
		Grid   [][]bool
	}
)

func someCarts() []cart {
	return []cart{
		{
			ID: 1,
			Lines: []cartLine{
				{"a, b", runtime.NewDecimal(150, 2), []runtime.Null[string]{runtime.NotNull("x"), {}}, new(0.5)},
				{"", runtime.NewDecimal(-1, 2), []runtime.Null[string]{}, nil},
			},
			Owner:  &cartOwner{"Ann", runtime.NotNull(runtime.Date{Year: 1990, Month: 1, Day: 2})},
			Vector: runtime.NotNull([3]float32{0.1, 0, -3}),
			Counts: map[string][]int16{"b": {1, -2}, "a": {}},
			Grid:   [][]bool{{true}, {}, {false, true}},
		},
		{ID: 2, Lines: []cartLine{}, Counts: map[string][]int16{}, Grid: [][]bool{}},
	}
}

func (c *cart) fields() []any { return []any{&c.ID, &c.Lines, &c.Owner, &c.Vector, &c.Counts, &c.Grid} }

func TestNestedGoValuesGoInAndComeBack(t *testing.T) {
	source := runtime.Slice(someCarts())
	snapshot, err := openOnCPU(t).Engine().Snapshot(t.Context(), source)
	must(t, err)
	for i, want := range []string{
		"INTEGER",
		"STRUCT(sku VARCHAR NOT NULL, price DECIMAL(18,2) NOT NULL, tags VARCHAR[] NOT NULL, kg DOUBLE) NOT NULL[]",
		`STRUCT("name, in full" VARCHAR NOT NULL, born DATE)`,
		"FLOAT NOT NULL[3]",
		"MAP(VARCHAR, SMALLINT NOT NULL[] NOT NULL)",
		"BOOLEAN NOT NULL[] NOT NULL[]",
	} {
		if got := snapshot.Columns()[i].ExactType(); got != want {
			t.Errorf("column %d is %s", i, got)
		}
	}
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		db.CreateTable("t", source)
		query, err := db.Query(t.Context(), "FROM t ORDER BY id", nil)
		must(t, err)
		got, err := runtime.Many(t.Context(), query, (*cart).fields)
		if err != nil || !reflect.DeepEqual(got, someCarts()) {
			t.Errorf("the rows are %+v, %v", got, err)
		}
	})
	db := openOnCPU(t)
	db.CreateTable("t", source)
	expect(t, db, "SELECT counts, owner.born, lines[1].sku FROM t", `"{a=[], b=[1, -2]}",1990-01-02,"a, b" {},,`)
}

func TestASlicesNestedFieldsTakeASchemasTypes(t *testing.T) {
	engine, source := openOnCPU(t).Engine(), runtime.Slice(someCarts())
	const columns = "lines STRUCT(kg DOUBLE, PRICE DECIMAL(5,3))[], owner STRUCT(born TIMESTAMP), vector DOUBLE[], counts MAP(VARCHAR, TINYINT[])"
	got, _, err := declared(t, engine, source, columns, "SELECT lines, owner.born, vector[3], counts FROM t LIMIT 1", nil)
	if want := `"[{'kg': 0.5, 'PRICE': 1.500}, {'kg': NULL, 'PRICE': -0.010}]",1990-01-02 00:00:00,-3.0,"{a=[], b=[1, -2]}"`; err != nil || got != want {
		t.Errorf("the row is %s, %v", got, err)
	}
	type tree struct{ Left, Right *tree }
	type entry struct{ Key, Value int }
	for _, c := range []struct {
		source           runtime.Source
		sqlType, problem string
	}{
		{secondOf([]int{1}, []int{1, 300}), "TINYINT[]", "row 1, field X: element 1: 300 does not fit TINYINT"},
		{secondOf([]int{1}, []int{1, 2}), "BIGINT[1]", "a list of 2 elements does not fit"},
		{secondOf([]*int{new(1)}, []*int{nil}), "BIGINT[] -- not_null=element\n", "element 0: it cannot be NULL"},
		{secondOf([]entry{{1, 2}}, []entry{{1, 2}, {1, 3}}), "MAP(BIGINT, BIGINT)", "the key 1 twice"},
		{secondOf([]string{"a"}, []string{"\xff"}), "VARCHAR[]", "not UTF-8"},
		{secondOf(entry{}, entry{}), "STRUCT(key BIGINT, other BIGINT)", `"x.other"`},
		{secondOf("[1]", "[2]"), "BIGINT[]", "field X is a string"},
		{secondOf(tree{}, tree{}), "BIGINT[]", "Go runtime_test.tree"},
	} {
		_, _, err := declared(t, engine, c.source, "x "+c.sqlType, "FROM t", nil)
		wantError(t, err, c.problem)
	}
}

func TestATypeErrorShowsNoFieldThatTheQueryLeavesUnread(t *testing.T) {
	engine, carts := openOnCPU(t).Engine(), runtime.Slice(someCarts())
	for columns, problem := range map[string]string{
		"lines STRUCT(kg DOUBLE, sku INTEGER)[]":  `column "lines[].sku" is INTEGER in the schema`,
		"lines STRUCT(kg DOUBLE, sku VARCHAR)[3]": "a list of 2 elements does not fit an array of 3",
		"grid STRUCT(kg DOUBLE, sku VARCHAR)[]":   `column "grid[]" is a struct in the schema`,
	} {
		name, _, _ := strings.Cut(columns, " ")
		_, _, err := declared(t, engine, carts, columns, "SELECT [line.sku FOR line IN "+name+"] FROM t", nil)
		wantError(t, err, problem)
	}
}

// scanOne scans the only value of a query into what a target points to.
func scanOne(t *testing.T, sql string, params map[string]any, target any) error {
	t.Helper()
	query, err := openOnCPU(t).Query(t.Context(), "SELECT "+sql, params)
	if err != nil {
		return err
	}
	cursor := query.Cursor(t.Context())
	defer cursor.Close()
	return cursor.Next(target)
}

type (
	point     struct{ X, Y int }
	meters    float32
	eventBody struct {
		Kind string `json:"kind"`
		Sums []int  `json:"sums"`
	}
)

func TestWhatANestedValueScansInto(t *testing.T) {
	type listEntry struct {
		Key   []int
		Value string
	}
	for _, c := range []struct {
		sql  string
		want any
	}{
		{"[1, 2, 3, 4, 5, 6, 7, 8, 9]", []int32{1, 2, 3, 4, 5, 6, 7, 8, 9}},
		{"[1, -2]", []int64{1, -2}},
		{"[1, 2]", [2]uint8{1, 2}},
		{"[1, 2]::UTINYINT[]", []byte{1, 2}},
		{"[1.5]::FLOAT[1]", []meters{1.5}},
		{"[1.5, NULL]::FLOAT[]", []runtime.Null[float64]{runtime.NotNull(1.5), {}}},
		{"[1, NULL]", []*int{new(1), nil}},
		{"[1, 2]", []string{"1", "2"}},
		{"['a b', NULL]", "[a b, NULL]"},
		{"[TIME '01:00:00']", []time.Duration{time.Hour}},
		{"NULL::INTEGER[]", runtime.Null[[]int]{}},
		{"{y: 2, z: 3, X: 1}", point{1, 2}},
		{"(1, 2)", &point{1, 2}},
		{"{a: 1, b: 2}", map[string]int{"a": 1, "b": 2}},
		{"MAP {{x: 1, y: 2}: 'a'}", map[point]string{{1, 2}: "a"}},
		{"MAP {[1]: 'a'}", []listEntry{{[]int{1}, "a"}}},
		{`['{"kind": "a", "sums": [1]}'::JSON]`, []eventBody{{"a", []int{1}}}},
		{`['[ 1 ]'::JSON]`, []json.RawMessage{[]byte("[ 1 ]")}},
		{
			"[{a: 1.5, b: MAP {'k': NULL}, c: MAP {1: (true, 'x')}, d: MAP {[1]: 2}}]",
			[]any{map[string]any{
				"a": runtime.NewDecimal(15, 1), "b": map[string]any{"k": nil}, "c": map[any]any{int64(1): []any{true, "x"}},
				"d": []any{map[string]any{"key": []any{int64(1)}, "value": int64(2)}},
			}},
		},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		err := scanOne(t, c.sql, nil, target.Interface())
		if got := target.Elem().Interface(); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s gave %#v, %v", c.sql, got, err)
		}
	}
	for _, c := range []struct {
		sql     string
		target  any
		problem string
	}{
		{"[1, NULL]", new([]int32), "element 1: a NULL does not fit"},
		{"[1, 300]", new([]int8), "element 1: the INTEGER 300 does not fit"},
		{"[0.1::DOUBLE]", new([]float32), "does not fit"},
		{"[1::BIGINT]", new([]time.Duration), "does not fit"},
		{"['a']", new([]byte), "does not fit"},
		{"[1]", new(json.RawMessage), "does not fit"},
		{"[1]", new(int), "does not fit"},
		{"[1]", new([2]int), "a list of 1 elements"},
		{"NULL::INTEGER[]", new([]int), "a NULL does not fit"},
		{"{x: 1}", new(point), `has no field "y"`},
		{"[{x: 1, y: 'a'}]", new([]point), `element 0: field "y"`},
		{"MAP {[1]: 2}", new(map[any]int), "cannot compare"},
		{`'{"kind": 1}'::JSON`, new(eventBody), "cannot unmarshal"},
	} {
		wantError(t, scanOne(t, c.sql, nil, c.target), c.problem)
		if !reflect.ValueOf(c.target).Elem().IsZero() {
			t.Errorf("%s failed, and changed its target", c.sql)
		}
	}
}

func TestScanningNumbersAllocatesOnlyTheSlice(t *testing.T) {
	db := openOnCPU(t)
	db.CreateTable("t", runtime.Slice([]struct{ V []float32 }{{make([]float32, 1000)}}))
	query, err := db.Query(t.Context(), "SELECT v, v, v FROM t", nil)
	must(t, err)
	var same []float32
	var wider []float64
	var nullable []runtime.Null[float32]
	for row, err := range query.Rows(t.Context()) {
		must(t, err)
		allocations := testing.AllocsPerRun(20, func() { must(t, row.Scan(&same, &wider, &nullable)) })
		if allocations > 10 || len(same)+len(wider)+len(nullable) != 3000 {
			t.Errorf("a row takes %v allocations", allocations)
		}
	}
}

func TestNestedParameters(t *testing.T) {
	day := runtime.Date{Year: 2024, Month: 2, Day: 29}
	for _, c := range []struct {
		sql   string
		value any
		want  string
	}{
		{"$v::FLOAT[3]", []float64{0.1, 2, 3}, "[0.1, 2.0, 3.0]"},
		{"$v::INTEGER[][]", [][]*int{{new(1), nil}, nil}, "[[1, NULL], []]"},
		{"$v::DATE[]", []string{"2024-02-29"}, "[2024-02-29]"},
		{"$v::STRUCT(y INTEGER, x INTEGER)", &point{1, 2}, "{'y': 2, 'x': 1}"},
		{"$v::STRUCT(a DATE)", map[string]any{"A": day}, "{'a': 2024-02-29}"},
		{"$v::MAP(INTEGER, VARCHAR)", map[int]string{2: "b", -1: "a"}, "{-1=a, 2=b}"},
		{"$v::JSON", eventBody{"a", []int{1}}, `{"kind":"a","sums":[1]}`},
		{"$v::VARCHAR[]", `[a b, 'c, \'d', "it""s", null, 'NULL', [1]]`, `[a b, 'c, \'d', 'it"s', NULL, 'NULL', '[1]']`},
		{"$v::STRUCT(a INTEGER[], b MAP(VARCHAR, TIME))", "{b: {k=01:02:03}, 'a': []}", "{'a': [], 'b': {k='01:02:03'}}"},

		// These give their own types.
		{"typeof($v)", []float32{}, "FLOAT[]"},
		{"typeof($v)", [2]runtime.Null[runtime.Date]{}, "DATE[2]"},
		{"typeof($v)", map[string]*point(nil), "MAP(VARCHAR, STRUCT(x BIGINT, y BIGINT))"},
		{"$v", []any{1, nil, runtime.NewDecimal(25, 1)}, "[1.0, NULL, 2.5]"},
		{"$v", map[string]any{"b": []string{"x"}, "a": true}, "{'a': true, 'b': [x]}"},
		{"($v).y + 1", point{1, 2}, "3"},
		{"len($v)", []string{"a", "b"}, "2"},
		{"list_contains($v, 2)", []int{1 << 40, 2}, "true"},
		{"list_contains($v, 2)", []float64{1.5, 2.25}, "false"},
		{"array_distance($v, [0]::FLOAT[1])", []float64{0.123456789012}, "0.123456789012"},
		{"2 IN $v", []int{1, 2}, "true"},
		{"2 = ANY($v)", []int{1}, "false"},
	} {
		var got string
		if err := scanOne(t, c.sql, map[string]any{"v": c.value}, &got); err != nil || got != c.want {
			t.Errorf("%s of %v is %s, %v", c.sql, c.value, got, err)
		}
	}

	var got string
	both := map[string]any{"own": point{1, 2}, "list": []int{2}, "cast": []float64{0.1}}
	if err := scanOne(t, "($own, 2 IN $list, 3 = ANY($list), $cast::FLOAT[1])", both, &got); err != nil || got != "({'x': 1, 'y': 2}, true, false, [0.1])" {
		t.Errorf("side by side they give %s, %v", got, err)
	}

	for _, c := range []struct {
		sql     string
		value   any
		problem string
	}{
		{"$v::INTEGER[]", []float64{1, 1.5}, "element 1: 1.5 is not exactly"},
		{"$v::FLOAT[3]", []float32{1}, "a list of 1 elements does not fit FLOAT[3]"},
		{"$v::INTEGER[]", 1, "was given a int64"},
		{"$v::INTEGER[]", "[1, 2", "is not a valid INTEGER[]"},
		{"$v::STRUCT(x INTEGER)", point{}, "was given 2 fields"},
		{"$v::STRUCT(x INTEGER, z INTEGER)", point{}, `no field "z"`},
		{"$v::MAP(INTEGER, INTEGER)", "{1=1, 01=2}", "the key 1 twice"},
		{"$v::MAP(INTEGER, INTEGER)", "{NULL=1}", "cannot be NULL"},
	} {
		err := scanOne(t, c.sql, map[string]any{"v": c.value}, &got)
		wantError(t, err, c.problem)
		if !errors.Is(err, runtime.ErrParameter) {
			t.Errorf("%v is no ErrParameter", err)
		}
	}
}
