package runtime_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func encode[T any](t *testing.T, rows ...T) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, parquet.Write(&file, rows, parquet.Compression(&parquet.Snappy)))
	return file.Bytes()
}

// folderOf writes files to a new folder.
func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, contents := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(folder, name), contents, 0o666))
	}
	return folder
}

// declared runs a query as a generated package does, without a look at the files first.
func declared(t *testing.T, engine *runtime.Engine, source runtime.Source, columns, sql string, params map[string]any) (string, runtime.Stats, error) {
	t.Helper()
	var stats runtime.Stats
	program := compile(t, "CREATE TABLE t ("+columns+")", sql).Program()
	got, err := answer.Of(t.Context(), engine.Query(program, "query", map[string]runtime.Source{"t": source}, params), runtime.WithStats(&stats))
	return strings.Join(got.Rows, " "), stats, err
}

func onEachExecutor(t *testing.T, test func(t *testing.T, options runtime.Options)) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
			t.Run(string(options.Executor), func(t *testing.T) { test(t, options) })
		}
	})
}

var notParquet = []byte("this is no Parquet file")

func TestPartitionsAreColumnsOfAnyType(t *testing.T) {
	const columns = "id BIGINT, a BOOLEAN, b INTEGER, c DECIMAL(30,2), d FLOAT, e DOUBLE, f DATE, g TIMESTAMP, \"h h\" VARCHAR, z HUGEINT"
	const values = "true,-7,-12345678901234567890.50,0.1,2.5,1969-12-31,2024-01-02 03:04:05,a/b é%+ and a long tail,18446744073709551615"
	folder := folderOf(t, map[string][]byte{
		"A=true/b=-07/c=-12345678901234567890.5/d=0.1/e=2.5/f=1969-12-31/g=2024-01-02 03%3A04%3A05/h%20h=a%2Fb %C3%A9%+ and a long tail/z=18446744073709551615/0.parquet": encode(t, sales(0, 70_000)...),
		"a=NULL/b=/c=null/d=__HIVE_DEFAULT_PARTITION__/h h=NULL/z=1/0.parquet":                                                                                            encode(t, sales(0, 3)...),
		"h h=__HIVE_DEFAULT_PARTITION__/0.parquet": encode(t, sales(2, 1)...),
	})
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		options.PassReadLimit = 256 << 10 // which splits the large row group
		got, _, err := declared(t, open(t, options).Engine(), runtime.Parquet(folder), columns, "SELECT count(id), a, b, c, d, e, f, g, \"h h\", z FROM t GROUP BY ALL ORDER BY 1", nil)
		if want := "1,,,,,,,,, 3,,,,,,,,NULL,1 70000," + values; err != nil || got != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	})
	engine := open(t, runtime.Options{Device: runtime.CPU}).Engine()
	for column, problem := range map[string]string{
		"c INTEGER": `"-12345678901234567890.5" is not a valid INTEGER`, "e INTEGER": `"2.5" is not a valid INTEGER`,
		"g DATE": "is not a valid DATE", "b INTEGER NOT NULL": `partition "b": it holds a NULL`,
	} {
		_, _, err := declared(t, engine, runtime.Parquet(folder), column, "SELECT * FROM t", nil)
		wantError(t, err, "0.parquet", problem)
	}
}

func TestPrunedPartitionsAreNotRead(t *testing.T) {
	folder := folderOf(t, map[string][]byte{
		"day=2024-01-01/region=north/0.parquet":                      encode(t, sales(0, 1)...),
		"day=2024-01-02/region=south/0.parquet":                      encode(t, sales(0, 10)...),
		"day=2024-01-02/region=__HIVE_DEFAULT_PARTITION__/0.parquet": encode(t, sales(0, 100)...),
		"day=2023-06-01/region=west/0.parquet":                       notParquet,
	})
	const columns = "id BIGINT, day DATE, region VARCHAR"
	type params = map[string]any
	cases := []struct {
		condition string
		params    params
		count     string
		files     int64
	}{
		{"day = '2024-01-02'", nil, "110", 2},
		{"day = $day", params{"day": "2024-01-01"}, "1", 1},
		{"day = $day", params{"day": "2030-01-01"}, "0", 0},
		{"day IN $days", params{"days": []string{"2024-01-01", "2023-07-01", "2023-01-01"}}, "1", 1},
		{"day IN $days", params{"days": []string{}}, "0", 0},
		{"region IS NULL AND id < 5", nil, "5", 1},
		{"year(day) = 2024", nil, "111", 3},
		{"region LIKE '%th'", nil, "11", 2},
		{"region NOT IN $regions", params{"regions": []string{"west", "north"}}, "10", 1},
		{"coalesce(region, 'none') = 'none'", nil, "100", 1},
		{"day = '2024-01-01' AND id IN (SELECT id FROM t WHERE region = 'south')", nil, "1", 2},
	}
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, folder)
		for i, c := range cases {
			if options.Device == runtime.GPU && i > 4 && !testenv.Long() {
				break // pruning is the host's work
			}
			for _, pattern := range []string{"", "/**/*.parquet", "/day=*/*/0.parquet"} {
				got, stats, err := declared(t, db.Engine(), runtime.Parquet(folder+pattern), columns, "SELECT count(id) FROM t WHERE "+c.condition, c.params)
				if err != nil || got != c.count || stats.FilesOpened != c.files {
					t.Errorf("%s in %q gave %s from %d files, %v", c.condition, pattern, got, stats.FilesOpened, err)
				}
			}
		}
	})
	db := open(t, runtime.Options{Device: runtime.CPU}, folder)
	expect(t, db, "SELECT count(*), max(region) FROM t WHERE day > '2024-01-01'", "110,south")
	expect(t, db, "SELECT region, count(*) FROM t WHERE day > '2025-01-01' GROUP BY ALL", "")
	_, _, err := try(t, db, "SELECT count(*) FROM t WHERE day > '2024-01-01' OR id = 0")
	wantError(t, err, "region=west/0.parquet", "not a Parquet file")
	_, _, err = declared(t, db.Engine(), runtime.Parquet(folder+"/**/*.parkay"), columns, "SELECT id FROM t WHERE day = '2024-01-01'", nil)
	wantError(t, err, "no Parquet files match")
}

func TestResidentColumnsOutlastPruning(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		folder := folderOf(t, map[string][]byte{"k=1/0.parquet": encode(t, sales(1, 1)...), "k=2/0.parquet": encode(t, sales(20, 1)...)})
		options.Executor = runtime.InMemory
		engine := open(t, options).Engine()
		check := func(keys, want string, loads bool) {
			t.Helper()
			got, stats, err := declared(t, engine, runtime.Parquet(folder), "id BIGINT, k INTEGER", "SELECT sum(id * k) FROM t WHERE k IN $keys", map[string]any{"keys": keys})
			if err != nil || got != want || loads != (stats.BytesRead > 0) {
				t.Errorf("%s gave %s after reading %d bytes, %v", keys, got, stats.BytesRead, err)
			}
		}
		check("[1]", "1", true)
		check("[2]", "40", true)
		check("[3]", "", false)
		check("[1,2]", "41", false)
		must(t, os.Rename(writeFile(t, sales(300, 1)), filepath.Join(folder, "k=2/0.parquet")))
		check("[1]", "1", false)
		check("[1,2]", "601", true)
		must(t, os.RemoveAll(filepath.Join(folder, "k=1")))
		check("[1,2]", "600", false)
	})
}

func TestFilesAreUnitedByName(t *testing.T) {
	type old struct {
		ID   int32
		Gone string
	}
	type recent struct {
		Added float64 `parquet:"added"`
		ID    int64   `parquet:"id"`
	}
	type guessed struct{ ID string }
	folder := folderOf(t, map[string][]byte{
		"0.parquet": encode[guessed](t), "1.parquet": encode(t, old{1, "x"}), "2.parquet": encode(t, recent{0.5, 1 << 40}),
	})
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, folder)
		must(t, db.AllowFolder(folder))
		expect(t, db, "FROM t", "1,x, 1099511627776,,0.5")
		expect(t, db, "FROM '"+folder+"/0.parquet'", "")
	})
	db := open(t, runtime.Options{Device: runtime.CPU}, folder, writeFile(t, []guessed{{"one"}}))
	must(t, db.AllowFolder(folder))
	expect(t, db, "SELECT count(gone) FROM t", "1")
	listed := fmt.Sprintf("FROM read_parquet(['%s/2.parquet', '%[1]s/[12].parquet'], union_by_name = true, hive_partitioning := 1", folder)
	expect(t, db, listed+")", "0.5,1099511627776, ,1,x 0.5,1099511627776,")
	_, _, err := try(t, db, listed+", filename = true)")
	wantError(t, err, "an option other than")
	_, _, err = try(t, db, "SELECT id FROM t")
	wantError(t, err, "data.parquet", `column "ID" is VARCHAR in the file, and BIGINT`)
}

func TestHiddenFilesAreSkipped(t *testing.T) {
	one := encode(t, sales(0, 1)...)
	folder := folderOf(t, map[string][]byte{
		"_set/_k=1/a.parquet": one, "_set/_k=2/b.PARQUET": one, "_set/_SUCCESS": nil, "_set/_k=1/.a.parquet.crc": notParquet,
		"_set/_temporary/0/c.parquet": one, "_set/.staging/d.parquet": notParquet, "_set/_k=1/_e.parquet": notParquet,
	}) + "/_set"
	must(t, os.Symlink("..", folder+"/_k=1/loop"))
	for pattern, want := range map[string]string{"": "2", "/": "2", "/**": "2", "/*/*": "2", "/**/*.parquet": "1", "/_temporary": "1", "/_temporary/*/*": "1"} {
		expect(t, open(t, runtime.Options{Device: runtime.CPU}, folder+pattern), "SELECT count(*) FROM t", want)
	}
}

func TestURLsThatCannotBeReadSayWhatCan(t *testing.T) {
	for url, advice := range map[string]string{
		"s3://bucket/x.parquet": "gqc/runtime/remote", "gs://bucket/*.parquet": "AWS_ENDPOINT_URL", "abfss://b/c": "SAS token", "hdfs://b/c": "fs.FS",
	} {
		_, _, err := try(t, open(t, runtime.Options{Device: runtime.CPU}, url), "FROM t")
		wantError(t, err, url, advice)
	}
}

// seekingFS has files that can seek, and are no io.ReaderAt.
type seekingFS struct{ fstest.MapFS }

func (s seekingFS) Open(name string) (fs.File, error) {
	file, err := s.MapFS.Open(name)
	if err != nil {
		return nil, err
	}
	return struct {
		fs.File
		io.Seeker
	}{file, file.(io.Seeker)}, nil
}

func TestSourcesOtherThanPaths(t *testing.T) {
	const name = "set/k=7/0.parquet"
	contents := encode(t, sales(0, 1000)...)
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(t, w.AddFS(fstest.MapFS{name: {Data: contents}}))
	must(t, w.Close())
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	must(t, err)
	onEachExecutor(t, func(t *testing.T, options runtime.Options) {
		db, files := open(t, options), fstest.MapFS{name: {Data: contents}}
		const sql = "SELECT sum(id), max(note) FROM t"
		for _, source := range []runtime.Source{
			runtime.ParquetFS(seekingFS{files}, "set/"), runtime.ParquetFS(zipped, "*/k=*/*"), runtime.ParquetFS(os.DirFS(folderOf(t, map[string][]byte{name: contents}))),
			runtime.ParquetReader(bytes.NewReader(contents), int64(len(contents))), runtime.ParquetFS(files),
		} {
			db.CreateTable("t", source)
			expect(t, db, sql, "499500,a note on sale 999")
		}
		// Neither a size nor a time shows this change, and two readers have the same name.
		for id := range 2 {
			files[name].Data = encode(t, sales(id+1, 1)...)
			expect(t, db, sql, fmt.Sprintf("%d,a note on sale %[1]d", id+1))
			db.CreateTable("u", runtime.ParquetReader(bytes.NewReader(files[name].Data), int64(len(files[name].Data))))
			expect(t, db, "SELECT sum(id), max(note) FROM u", fmt.Sprintf("%d,a note on sale %[1]d", id+1))
		}
	})
}

func TestASourceThatIsGoneFreesItsColumns(t *testing.T) {
	contents := encode(t, sales(0, 10_000)...)
	db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory})
	peak := func(db *gqc.Context) int64 {
		db.CreateTable("t", runtime.ParquetReader(bytes.NewReader(contents), int64(len(contents))))
		goruntime.GC()
		return expect(t, db, "SELECT max(id) FROM t", "9999").PeakHostBytes
	}
	first := peak(db)
	for range 10 {
		if later := peak(db); later > 2*first {
			t.Fatalf("one source took %d bytes, and a later one %d", first, later)
		}
	}
}
