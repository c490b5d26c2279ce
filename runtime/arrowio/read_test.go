package arrowio_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/arrowio"
)

var onCPU = runtime.Options{Device: runtime.CPU}

// try returns the rows of a query of the table t, as lines of CSV joined by spaces.
func try(t *testing.T, options runtime.Options, source runtime.Source, sql string) (rows string, stats runtime.Stats, err error) {
	db, err := gqc.Open(options)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	db.CreateTable("t", source)
	q, err := db.Query(t.Context(), sql, nil)
	if err != nil {
		return "", stats, err
	}
	got, err := answer.Of(t.Context(), q, runtime.WithStats(&stats))
	return strings.Join(got.Rows, " "), stats, err
}

func expect(t *testing.T, options runtime.Options, source runtime.Source, sql, want string) runtime.Stats {
	t.Helper()
	got, stats, err := try(t, options, source, sql)
	problem, fails := strings.CutPrefix(want, "!")
	if fails && (err == nil || !strings.Contains(err.Error(), problem)) || !fails && (err != nil || got != want) {
		t.Errorf("%s\n gave %s, %v\n want %s", sql, got, err, want)
	}
	return stats
}

func sourceOf(batches ...arrow.RecordBatch) (runtime.Source, error) {
	reader, err := array.NewRecordReader(batches[0].Schema(), batches)
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	return arrowio.Source(reader)
}

func encode(t testing.TB, asStream bool, options []ipc.Option, batches ...arrow.RecordBatch) []byte {
	var out bytes.Buffer
	options = append(slices.Clone(options), ipc.WithSchema(batches[0].Schema()))
	var w interface {
		Write(arrow.RecordBatch) error
		Close() error
	} = ipc.NewWriter(&out, options...)
	var err error
	if !asStream {
		w, err = ipc.NewFileWriter(&out, options...)
	}
	for _, batch := range batches {
		err = errors.Join(err, w.Write(batch))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func write(t *testing.T, path string, contents []byte) string {
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, contents, 0o666))
	return path
}

func oneColumn(values arrow.Array) arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: values.DataType(), Nullable: true}}, nil)
	return array.NewRecordBatch(schema, []arrow.Array{values}, int64(values.Len()))
}

func fromJSON(t *testing.T, dataType arrow.DataType, values string) arrow.Array {
	made, _, err := array.FromJSON(memory.DefaultAllocator, dataType, strings.NewReader(values))
	must(t, err)
	return made
}

// everyColumn has unsupported columns among the others, which a reader has to step over.
func everyColumn(t *testing.T) (batch arrow.RecordBatch, selectSupported string) {
	unsupported := []column{
		{DataType: arrow.ListViewOf(binary.StringView), json: `["a string that is not inline"],null,[]`},
		{DataType: arrow.ListOf(fixed.Duration_s), json: `[1],null,null`},
		{DataType: arrow.DenseUnionOf([]arrow.Field{{Name: "a", Type: primitive.Int8}}, []arrow.UnionTypeCode{0}), json: `[0,1],[0,2],[0,3]`},
		{DataType: fixed.Duration_s, json: `1,2,3`},
	}
	more := []column{
		{DataType: binary.BinaryView, json: `"YSBzdHJpbmcgdGhhdCBpcyBub3QgaW5saW5l",null,""`},
		{DataType: &arrow.DictionaryType{IndexType: primitive.Int32, ValueType: primitive.Float64}, json: `1.5,null,1.5`},
		{DataType: arrow.RunEndEncodedOf(primitive.Int16, binary.String), json: `"a",null,null`},
		{DataType: &arrow.FixedSizeBinaryType{ByteWidth: 2}, json: `"AP8=",null,"YWI="`},
		{DataType: &arrow.Decimal64Type{Precision: 5, Scale: 1}, json: `"-1.5",null,null`},
	}
	return batchOf(t, slices.Concat(unsupported, bothWays, inOnly, more)), "SELECT * EXCLUDE (c0, c1, c2, c3) FROM t"
}

func TestFilesAndDevicesAgreeOnEveryType(t *testing.T) {
	batch, sql := everyColumn(t)
	parts := []arrow.RecordBatch{batch.NewSlice(0, 1), batch.NewSlice(1, 3)}
	inMemory, err := sourceOf(parts...)
	must(t, err)
	want, _, err := try(t, onCPU, inMemory, sql)
	must(t, err)
	if !strings.Contains(want, `a string that is not inline,1.5,a,\x00\xFF,-1.5 `) {
		t.Fatalf("the rows are %s", want)
	}
	var file runtime.Source
	for _, asStream := range []bool{false, true} {
		for _, codec := range [][]ipc.Option{nil, {ipc.WithLZ4()}, {ipc.WithZstd()}} {
			file = runtime.Arrow(write(t, filepath.Join(t.TempDir(), "any.name"), encode(t, asStream, codec, batch)))
			expect(t, onCPU, file, sql, want)
			expect(t, onCPU, file, "SELECT c0 FROM t", "!Arrow list")
		}
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
			expect(t, options, inMemory, sql, want)
		}
		options.Executor = runtime.Streaming
		expect(t, options, file, sql, want)
	})
}

func TestTheSchemaOfAnArrowFileReadsBack(t *testing.T) {
	batch, _ := everyColumn(t)
	sources := compiler.Sources{"t": runtime.Arrow(write(t, filepath.Join(t.TempDir(), "x.arrow"), encode(t, false, nil, batch)))}
	engine := open(t, onCPU, batch).Engine()
	text, err := compiler.WriteSchema(t.Context(), engine, sources)
	must(t, err)
	schema, err := frontend.ParseSchema(frontend.File{Text: text})
	must(t, err)
	notes, err := compiler.CheckSchema(t.Context(), engine, schema, sources)
	if err != nil || len(notes) > 0 {
		t.Errorf("%s\n does not fit its file: %q, %v", text, notes, err)
	}
}

func TestAStreamMayExtendAndReplaceItsDictionaries(t *testing.T) {
	coded := &arrow.DictionaryType{IndexType: primitive.Int32, ValueType: binary.String}
	batch := func(entries, indices string) arrow.RecordBatch {
		return oneColumn(array.NewDictionaryArray(coded, fromJSON(t, primitive.Int32, indices), fromJSON(t, binary.String, entries)))
	}
	batches := []arrow.RecordBatch{batch(`["a"]`, `[0]`), batch(`["a","b",null]`, `[1,2,0]`), batch(`["z"]`, `[0,null]`), batch(`[]`, `[null]`)}
	path := write(t, filepath.Join(t.TempDir(), "x.arrows"), encode(t, true, []ipc.Option{ipc.WithDictionaryDeltas(true)}, batches...))
	inMemory, err := sourceOf(batches...)
	must(t, err)
	for _, source := range []runtime.Source{runtime.Parquet(path), inMemory} {
		expect(t, onCPU, source, "SELECT coalesce(x, '-') FROM t", "a b - a z - -")
	}
}

// longBatch has an id, a text that is NULL for every third, and a filler.
func longBatch(rows int) arrow.RecordBatch {
	schema := arrow.NewSchema([]arrow.Field{{Name: "id", Type: primitive.Int32}, {Name: "text", Type: binary.String}, {Name: "filler", Type: primitive.Int64}}, nil)
	b := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for i := range rows {
		b.Field(0).(*array.Int32Builder).Append(int32(i))
		b.Field(2).(*array.Int64Builder).Append(0)
		if i%3 == 0 {
			b.Field(1).AppendNull()
		} else {
			b.Field(1).(*array.StringBuilder).Append(fmt.Sprintf("the row %08d", i))
		}
	}
	return b.NewRecordBatch()
}

func TestALongRecordBatchIsReadInPartsAndOnlyItsUsedColumns(t *testing.T) {
	const rows = 300_000
	source := runtime.Arrow(write(t, filepath.Join(t.TempDir(), "x.arrow"), encode(t, false, nil, longBatch(rows))))
	const sql, want = "SELECT count(text), count(*) FILTER (substr(text, 9)::INTEGER = id) FROM t", "200000,200000"
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.Executor = runtime.Streaming
		expect(t, options, source, sql, want) // whose copies take several readers
		options.PassReadLimit = 500_001
		expect(t, options, source, sql, want)
	})
	expect(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 2 << 20}, source, sql, want)
	expect(t, runtime.Options{Device: runtime.CPU, Chunked: runtime.NotNull(false)}, source, sql, want)
	if stats := expect(t, onCPU, source, "SELECT max(id) FROM t", "299999"); stats.BytesRead != 4*rows {
		t.Errorf("%d bytes were read", stats.BytesRead)
	}
}

func TestFoldersOfArrowFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	arrowOf := func(dataType arrow.DataType, value string) []byte {
		return encode(t, false, nil, oneColumn(fromJSON(t, dataType, "["+value+"]")))
	}
	one := arrowOf(primitive.Int8, "1")
	var parquet bytes.Buffer
	must(t, query(t, open(t, onCPU, batchOf(t, bothWays[:1])), "SELECT 7 AS x").Write(t.Context(), &parquet, runtime.FormatParquet))
	for path, contents := range map[string][]byte{
		"a/k=1/0.arrow": one, "a/k=2/0.FEATHER": arrowOf(&arrow.Decimal128Type{Precision: 3, Scale: 1}, `"2.5"`), "a/k=3/0.arrow": arrowOf(binary.String, "null"),
		"a/_SUCCESS": nil, "a/notes.txt": one,
		"stray/k=1/0.parquet": parquet.Bytes(), "stray/k=1/export.arrow": one, "stray/export.arrow": one, "stray/old/export.arrow": nil,
		"mixed/k=1/0.parquet": parquet.Bytes(), "mixed/k=2/0.arrow": one,
		"data/p.parquet": parquet.Bytes(), "data/p.arrow": one, "data/q.arrow": one, "misnamed.arrow": parquet.Bytes(),
	} {
		write(t, path, contents)
	}
	for path, want := range map[string]string{
		"a": "1.0,1 2.5,2 ,3", "a/*/*": "1.0,1 2.5,2 ,3", "a/**/*.arrow": "1,1 ,3",
		"stray": "7,1", "stray/*.arrow": "1", "misnamed.arrow": "7",
		"stray/k=1/*": "!0.parquet is Parquet and stray/k=1/export.arrow is Arrow", "mixed": "!must have one format",
	} {
		expect(t, onCPU, runtime.Parquet(path), "FROM t", want)
		expect(t, onCPU, runtime.ParquetFS(os.DirFS("."), path), "FROM t", want)
	}
	expect(t, onCPU, runtime.Arrow("stray"), "FROM t", "!0.parquet is a Parquet file, in a table of Arrow files")
	if stats := expect(t, onCPU, runtime.Arrow("a"), "SELECT x FROM t WHERE k = 2", "2.5"); stats.FilesOpened != 1 {
		t.Errorf("%d files were opened", stats.FilesOpened)
	}
	sources, err := compiler.NewSources([]string{"data"}, nil)
	must(t, err)
	expect(t, onCPU, sources["p"], "FROM t", "7")
	expect(t, onCPU, sources["q"], "FROM t", "1")
}

func TestADamagedFileIsAnError(t *testing.T) {
	batch, _ := everyColumn(t)
	db, err := gqc.Open(runtime.Options{Device: runtime.CPU, MemoryLimit: 64 << 20})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	read := func(contents []byte) error {
		db.CreateTable("t", runtime.ParquetFS(fstest.MapFS{"x.arrow": {Data: contents}}))
		snapshot, err := db.Engine().Snapshot(t.Context(), runtime.ParquetFS(fstest.MapFS{"x.arrow": {Data: contents}}))
		if err != nil {
			return err
		}
		var names []string
		for _, c := range snapshot.Columns() {
			if plainName.MatchString(c.Name) && !unsupportedType.MatchString(c.Type) {
				names = append(names, c.Name)
			}
		}
		_, err = answer.Of(t.Context(), query(t, db, "SELECT 1, "+strings.Join(names, ", ")+" FROM t"))
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, codec := range [][]ipc.Option{nil, nil, {ipc.WithLZ4()}, {ipc.WithZstd()}} {
		whole := encode(t, i%2 == 1, codec, batch)
		must(t, read(whole))
		for _, length := range []int{0, 3, 8, len(whole) / 2, len(whole) - 8, len(whole) - 1} {
			if err := read(whole[:length]); !errors.Is(err, runtime.ErrDamagedFile) || !strings.Contains(err.Error(), "x.arrow") {
				t.Errorf("%d of %d bytes gave %v", length, len(whole), err)
			}
		}
		for range 400 {
			contents := slices.Clone(whole)
			place := random.IntN(len(contents))
			contents[place] = []byte{0, 1, 0x7f, 0xff, contents[place] + 1, contents[place] + 8}[random.IntN(6)]
			if err := read(contents); err != nil && !errors.Is(err, runtime.ErrDamagedFile) && !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%#x at byte %d of file %d gave %v", contents[place], place, i, err)
			}
		}
	}
}

var plainName, unsupportedType = regexp.MustCompile(`^c\d+$`), regexp.MustCompile(`Arrow|STRUCT (of|with)`)

func TestBatchesThatAProgramBuiltWronglyAreRefused(t *testing.T) {
	text := func(data string, offsets ...int32) arrow.Array {
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(offsets)), memory.NewBufferBytes([]byte(data))}
		return array.NewStringData(array.NewData(binary.String, len(offsets)-1, buffers, nil, 0, 0))
	}
	coded := &arrow.DictionaryType{IndexType: primitive.Int32, ValueType: binary.String}
	for problem, values := range map[string]arrow.Array{
		"offsets":               text("abc", 0, 3, 1, 3),
		"not UTF-8":             text("é", 0, 1, 2),
		"beyond its dictionary": array.NewDictionaryArray(coded, fromJSON(t, primitive.Int32, "[0,1]"), text("a", 0, 1)),
		"out of range for TIME": fromJSON(t, fixed.Time32s, "[90000]"),
		"out of range for DATE": fromJSON(t, fixed.Date32, "[-2147483648]"),
	} {
		_, err := sourceOf(oneColumn(values))
		if err == nil || !strings.Contains(err.Error(), `column "x"`) || !strings.Contains(err.Error(), problem) {
			t.Errorf("the error is %v, and should say %q", err, problem)
		}
	}
}

func TestASourceRetainsItsBatchesAndCopiesNone(t *testing.T) {
	batch := longBatch(300_000)
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	source, err := sourceOf(batch)
	goruntime.ReadMemStats(&after)
	must(t, err)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 100<<10 {
		t.Errorf("%d bytes were allocated", allocated)
	}
	batch.Release()
	if batch.Columns() == nil {
		t.Fatal("the batch was freed")
	}
	expect(t, onCPU, source, "SELECT count(text), max(text) FROM t", "200000,the row 00299999")
}
