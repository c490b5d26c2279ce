package table_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/ir"
	_ "github.com/gqc-dev/gqc/runtime/iceberg"
	"github.com/gqc-dev/gqc/runtime/internal/cache"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

type object = tabletest.Object

func parquetOf[T any](f *testing.F, rows ...T) *fstest.MapFile {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		f.Fatal(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

type keyRow struct {
	ID int64 `parquet:"id,id(1)"`
}

// filesOf copies a folder, and adds a data file of three rows.
func filesOf(f *testing.F, folder string) fstest.MapFS {
	files := fstest.MapFS{"a.parquet": parquetOf(f, keyRow{1}, keyRow{2}, keyRow{3})}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(os.DirFS(folder), name)
		}
		return err
	})
	if err != nil {
		f.Fatal(err)
	}
	return files
}

// fuzzFiles puts any bytes in the place of one of some files of a table, which has one row left as it is.
func fuzzFiles(f *testing.F, files fstest.MapFS, names ...string) {
	if rows, err := readTable(f, files); err != nil || rows != 1 {
		f.Fatalf("the table has %d rows: %v", rows, err)
	}
	for i, name := range names {
		f.Add(uint8(i), files[name].Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, contents []byte) {
		file := files[names[int(which)%len(names)]]
		defer func(own []byte) { file.Data = own }(file.Data)
		file.Data = contents
		if _, err := readTable(t, files); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}

// readTable does all that a query does before it decodes, and counts the rows.
func readTable(t testing.TB, files fs.FS) (rows int64, _ error) {
	ledger := &memory.Ledger{Limit: 64 << 20}
	opener := table.NewOpener(ledger, cache.NewFooters(ledger))
	surveyed, err := opener.Survey(t.Context(), table.FromFS(files, []string{"."}))
	if err != nil {
		return 0, err
	}
	var fields []ir.Field
	for _, c := range surveyed.Columns() {
		if c.Unsupported == "" {
			fields = append(fields, c.Field)
		}
	}
	_, noStats := surveyed.Stats(t.Context(), surveyed.Columns())
	asksAll := func(known table.Known) bool {
		for _, field := range fields {
			known.MayHold(field, []ir.Const{known.Stats(field).Min})
		}
		return true
	}
	opened, err := opener.Open(t.Context(), surveyed, table.Needs{Filter: asksAll, Fields: fields})
	if err == nil {
		opened, err = opened.Hold(t.Context(), fields, ledger.Open())
	}
	if err != nil {
		return 0, err
	}
	splits, err := opened.SplitsThat(t.Context(), fields, func() func(table.Split) bool { return func(table.Split) bool { return true } })
	if err == nil && table.Rows(splits) != opened.Rows() {
		t.Fatalf("the splits have %d rows, and the table %d", table.Rows(splits), opened.Rows())
	}
	return opened.Rows(), errors.Join(noStats, err)
}

func FuzzDeltaLog(f *testing.F) {
	type (
		add struct {
			Path  string            `parquet:"path"`
			Parts map[string]string `parquet:"partitionValues"`
			Stats struct {
				Rows  int64  `parquet:"numRecords"`
				Least keyRow `parquet:"minValues"`
			} `parquet:"stats_parsed"`
		}
		checkpointRow struct {
			Add *add `parquet:"add,optional"`
		}
	)
	nested := object{"type": "map", "keyType": "string", "valueType": object{"type": "array", "elementType": tabletest.Struct(tabletest.Field("x", "decimal(9,2)"))}}
	schema := tabletest.Struct(tabletest.Field("id", "long"), tabletest.Field("day", "date"), tabletest.Field("t", "timestamp"), tabletest.Field("m", nested))
	log := &tabletest.Delta{Folder: f.TempDir(), Next: 1}
	stats := object{"numRecords": 3, "minValues": object{"id": 1, "t": "2024-01-01T00:00:00Z"}, "maxValues": object{"id": 3, "t": "2024-01-02T00:00:00Z"}}
	log.Commit(tabletest.Protocol("deletionVectors", "columnMapping"), tabletest.MetaData(schema, object{"delta.columnMapping.mode": "none"}, "day"),
		tabletest.Remove("a.parquet", nil), tabletest.Add("a.parquet", object{
			"partitionValues": object{"day": "2024-01-01"}, "stats": tabletest.JSON(stats), "deletionVector": tabletest.InlineVector([]uint64{0, 2}),
		}))
	files := filesOf(f, log.Folder)
	const checkpoint = "_delta_log/00000000000000000000.checkpoint.parquet"
	files[checkpoint] = parquetOf(f, checkpointRow{&add{Path: "a.parquet", Parts: map[string]string{"day": "2024-01-01"}}})
	fuzzFiles(f, files, "_delta_log/00000000000000000001.json", checkpoint)
}

func FuzzIcebergMetadata(f *testing.F) {
	type position struct {
		Path string `parquet:"file_path"`
		Row  int64  `parquet:"pos"`
	}
	field := tabletest.IcebergField
	withDefault := field(3, "s", tabletest.Struct(field(4, "l", object{"type": "list", "element": "uuid"}), field(5, "m", object{"type": "map", "key": "int", "value": "binary"})))
	withDefault["initial-default"] = object{"5": object{"keys": []int{1}, "values": []string{"00"}}}
	metadata := &tabletest.Iceberg{
		Folder: f.TempDir(), Schemas: []object{tabletest.Struct(field(1, "id", "long"), field(2, "day", "date"), withDefault)},
		Properties: object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["id"]}]`},
		Specs:      [][]tabletest.PartitionField{{{Source: 1, Transform: "bucket[4]", AvroType: "int"}, {Source: 2, Transform: "month", AvroType: "int"}}},
	}
	partition, bound := []any{1, 2}, []object{{"key": 1, "value": make([]byte, 8)}}
	metadata.Commit(tabletest.Entry{Path: "a.parquet", Rows: 3, Partition: partition, More: object{"lower_bounds": bound, "upper_bounds": bound}})
	vector := metadata.Vector("v.puffin", "a.parquet", []uint64{0})
	vector.Partition = partition
	metadata.Commit(vector, tabletest.Entry{Content: tabletest.PositionDeletes, Path: "p.parquet", Rows: 1, Partition: partition},
		tabletest.Entry{Content: tabletest.EqualityDeletes, Path: "e.parquet", Rows: 1, Partition: partition, More: object{"equality_ids": []int{1}}})
	files := filesOf(f, metadata.Folder)
	files["p.parquet"], files["e.parquet"] = parquetOf(f, position{tabletest.Location + "/a.parquet", 0}), parquetOf(f, keyRow{2})
	fuzzFiles(f, files, "metadata/v2.metadata.json", "metadata/snap-2.avro", "metadata/m1-0.avro", "metadata/m2-0.avro", "e.parquet")
}

func FuzzDeletionVector(f *testing.F) {
	var dense, run []uint64
	for row := range uint64(5000) {
		dense, run = append(dense, 2*row), append(run, 70_000+row)
	}
	for _, rows := range [][]uint64{nil, {3, 4, 7, 1 << 17}, dense, run, {1 << 32}} {
		f.Add(tabletest.EncodeVector(rows), int64(len(rows)))
	}
	f.Fuzz(func(t *testing.T, encoded []byte, count int64) {
		const rows = 1 << 18
		deleted, err := (&snapshot.Vector{Inline: string(encoded), Count: count}).Load(&snapshot.Reader{Ctx: t.Context()}, nil, rows)
		if err != nil {
			return
		}
		listed := slices.Collect(deleted.From(0).TakeBefore(rows))
		if int64(len(listed)) != count {
			t.Fatalf("%d of %d rows are listed", len(listed), count)
		}
		for i, row := range listed {
			if deleted.Before(row) != int64(i) {
				t.Fatalf("deleted row %d is %d, with %d before it", i, row, deleted.Before(row))
			}
		}
		if end := deleted.AfterLive(0, rows, rows-count); deleted.Between(end, rows) != rows-end || deleted.Before(rows) != count {
			t.Fatalf("the %d live rows end at %d", rows-count, end)
		}
	})
}
