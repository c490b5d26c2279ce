package runtime_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	pt "github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

type (
	olderTag struct {
		Name string `parquet:"name"`
	}
	olderDevice struct {
		OS    string     `parquet:"os"`
		Cores int32      `parquet:"cores"`
		Tags  []olderTag `parquet:"tags,list"`
	}
	newerTag struct {
		Weight int32  `parquet:"weight"`
		Name   string `parquet:"NAME"`
	}
	newerDevice struct {
		Tags   []newerTag `parquet:"tags,list"`
		Cores  float64    `parquet:"Cores"`
		Screen *string    `parquet:"screen"`
	}
	login[Device any] struct {
		ID     int64   `parquet:"id"`
		Device *Device `parquet:"device"`
	}
)

// evolvingFiles has a struct in two shapes, and between them a file that lacks it.
func evolvingFiles(t *testing.T) string {
	older := encode(t, login[olderDevice]{1, &olderDevice{"linux", 4, []olderTag{{"a"}, {"b"}}}}, login[olderDevice]{ID: 2})
	newer := encode(t, login[newerDevice]{4, &newerDevice{[]newerTag{{7, "c"}}, 2.5, new("wide")}}, login[newerDevice]{5, &newerDevice{}})
	return folderOf(t, map[string][]byte{"0.parquet": older, "1.parquet": resultFile(t, "SELECT 3::BIGINT AS id"), "2.parquet": newer, "3.parquet": older})
}

func TestFilesAreMatchedFieldByField(t *testing.T) {
	folder := evolvingFiles(t)
	snapshot, err := openOnCPU(t).Engine().Snapshot(t.Context(), runtime.Parquet(folder))
	must(t, err)
	const union = "STRUCT(os VARCHAR, cores DOUBLE NOT NULL, tags STRUCT(name VARCHAR NOT NULL, weight INTEGER) NOT NULL[] NOT NULL, screen VARCHAR)"
	if got := snapshot.Columns()[1].ExactType(); strings.ReplaceAll(got, `"`, "") != union {
		t.Errorf("the union is %s", got)
	}
	const older = `"{'os': linux, 'cores': 4.0, 'tags': [{'name': a, 'weight': NULL}, {'name': b, 'weight': NULL}], 'screen': NULL}" `
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, folder)
		expect(t, db, "SELECT device FROM t", older+`  "{'os': NULL, 'cores': 2.5, 'tags': [{'name': c, 'weight': 7}], 'screen': wide}" `+
			`"{'os': NULL, 'cores': 0.0, 'tags': [], 'screen': NULL}" `+older)
		expect(t, db, "SELECT device.os, device.cores FROM t", "linux,4.0 , , ,2.5 ,0.0 linux,4.0 ,")
		// The older files have nothing of this but where the elements are. The queries must not share a resident column.
		expect(t, db, "SELECT [tag.weight FOR tag IN device.tags] FROM t WHERE id < 5", `"[NULL, NULL]"   [7] "[NULL, NULL]" `)
		expect(t, db, "SELECT [tag.name FOR tag IN device.tags] FROM t WHERE id < 5", `"[a, b]"   [c] "[a, b]" `)
		expect(t, db, "SELECT count(device), count(device.screen) FROM t", "4,1")
	})
}

func TestNestedColumnsMustFitTheSchema(t *testing.T) {
	folder := evolvingFiles(t)
	// The rows are [1, NULL] and [2].
	lists := pt.Write(t, pt.Nested{
		Schema: "optional x LIST { repeated list { optional element int32 } } required y { required a int32 required gap bytes INTERVAL }", Rows: 2,
		Leaves: [][]pt.Page{
			levelsOf(1, 3, pt.Plain(int32(1), int32(2)), 0, 3, 1, 2, 0, 3), levelsOf(0, 0, pt.Plain(int32(8), int32(9)), 0, 0, 0, 0), levelsOf(0, 0, nil, 0, 0, 0, 0),
		},
	}.Bytes())
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		engine := open(t, options).Engine()
		for _, c := range []struct{ path, column, sql, want string }{
			{lists, "x DECIMAL(30,1)[]", "FROM t", `"[1.0, NULL]" [2.0]`},
			{lists, "x INTEGER[2]", "FROM t LIMIT 1", `"[1, NULL]"`},
			{lists, "y STRUCT(a BIGINT)", "FROM t", "{'a': 8} {'a': 9}"},
			{lists, "x INTEGER[2]", "FROM t", `!column "x", row group 0: a list does not have the length`},
			{lists, "\nx INTEGER[] -- not_null=element\n", "FROM t", `!it holds a NULL, and the schema says NOT NULL`},
			{folder, "\ndevice STRUCT(os VARCHAR) -- not_null=os\n", "FROM t", `!the file has no field "device.os", and the schema says NOT NULL`},
			{lists, "x SMALLINT[]", "FROM t", `!column "x[]" is INTEGER in the file, and SMALLINT in the schema`},
			{lists, "x VARCHAR", "FROM t", `!column "x" is INTEGER[] in the file, and VARCHAR in the schema`},
			{lists, "x STRUCT(a INTEGER)", "SELECT x.a FROM t", `!INTEGER[]`},
			{lists, "y STRUCT(a INTEGER[])", "FROM t", `!column "y.a" is INTEGER in the file, and INTEGER[] in the schema`},
			{folder, "device STRUCT(os VARCHAR, maker VARCHAR)", "FROM t", `!no file has the column "device.maker"`},
			{folder, "device STRUCT(os VARCHAR, maker VARCHAR)", "SELECT device.maker FROM t", `!no file has the column "device.maker"`},
			{folder, "device STRUCT(tags STRUCT(size INTEGER)[])", "FROM t", `!no file has the column "device.tags[].size"`},
		} {
			got, _, err := declared(t, engine, runtime.Parquet(c.path), c.column, c.sql, nil)
			problem, fails := strings.CutPrefix(c.want, "!")
			if fails && (err == nil || !strings.Contains(err.Error(), problem)) || !fails && (err != nil || got != c.want) {
				t.Errorf("%s as %s\n gave %s, %v\n want %s", c.sql, c.column, got, err, c.want)
			}
		}
	})
}

type order struct {
	ID    int64       `parquet:"id,plain"`
	Buyer *buyer      `parquet:"buyer"`
	Lines []orderLine `parquet:"lines,list"`
}

type buyer struct {
	Rank *int64 `parquet:"rank,plain"`
	Key  string `parquet:"key,plain"`
	City string `parquet:"city,dict"`
	Hour int64  `parquet:"hour,plain"`
	Note string `parquet:"note,plain"`
}

type orderLine struct {
	Note  string `parquet:"note,plain"`
	Count int32  `parquet:"count,plain"`
}

const ordersPerGroup, orderGroups = 500, 8

// orders returns a file whose notes are nearly all of it. Every tenth order has no buyer.
func orders(t *testing.T) (path string, size int64) {
	rows := make([]order, ordersPerGroup*orderGroups)
	for i := range rows {
		row := &rows[i]
		row.ID = int64(i)
		note := fmt.Sprintf("%0200d", i)
		for range i % 3 {
			row.Lines = append(row.Lines, orderLine{note, int32(i)})
		}
		if i%10 != 0 {
			row.Buyer = &buyer{Rank: new(int64(i)), Hour: int64(i % ordersPerGroup), Note: note}
			row.Buyer.Key, row.Buyer.City = fmt.Sprint(i%9, " ", i), fmt.Sprint("az"[i%2:][:1], i/ordersPerGroup)
		}
	}
	var file bytes.Buffer
	must(t, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(ordersPerGroup), parquet.PageBufferSize(512),
		parquet.BloomFilters(parquet.SplitBlockFilter(24, "buyer", "key"))))
	return pt.Write(t, file.Bytes()), int64(file.Len())
}

func TestOnlyTheLeavesThatAreUsedAreRead(t *testing.T) {
	path, size := orders(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.Executor = runtime.Streaming
		db := open(t, options, path)
		for sql, want := range map[string]string{
			"SELECT count(buyer.rank), max(buyer.rank) FROM t":        "3600,3999",
			"SELECT count(*) FROM t WHERE buyer IS NULL":              "400",
			"SELECT sum(len(lines)) FROM t":                           "3999",
			"SELECT sum(line.count) FROM t, unnest(lines) AS u(line)": "7996667",
		} {
			if stats := expect(t, db, sql, want); stats.BytesRead > size/30 || stats.HostDecodedBytes > 0 && options.Device == runtime.GPU {
				t.Errorf("%s\n read %d of %d bytes, and the host decoded %d", sql, stats.BytesRead, size, stats.HostDecodedBytes)
			}
		}
	})
}

func TestAFieldPrunesAsAColumnDoes(t *testing.T) {
	path, _ := orders(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.Executor = runtime.Streaming
		db := open(t, options, path)
		for _, c := range []struct {
			by, condition, want string
			mostRows            int64
		}{
			{"statistics", "buyer.rank BETWEEN 1001 AND 1003", "3,3005", ordersPerGroup},
			{"a Bloom filter", "buyer.key = '4 1003'", "1,1003", ordersPerGroup},
			{"a dictionary", "buyer.city = 'z2' AND buyer.note != ''", "250,313667", ordersPerGroup},
			{"a page index", "buyer.hour = 257", "8,17313", ordersPerGroup * orderGroups / 4},
			{"nothing", "buyer.rank IS NULL", "400,796670", ordersPerGroup * orderGroups},
		} {
			stats := expect(t, db, "SELECT count(*), sum(list_sum([line.note::BIGINT FOR line IN lines])) FROM t WHERE "+c.condition, c.want)
			if rows := ordersPerGroup*orderGroups - stats.RowsSkipped; rows > c.mostRows {
				t.Errorf("%d rows were read for %s, which %s should prune", rows, c.condition, c.by)
			}
		}
	})
}
