package runtime_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/iceberg"
)

type (
	member struct {
		ID   int32   `parquet:"id,id(1)"`
		Name *string `parquet:"name,optional,id(2)"`
	}
	memberID struct {
		ID int64 `parquet:"id,id(1)"`
	}
	memberName struct {
		Name *string `parquet:"name,optional,id(2)"`
	}
	position struct {
		Path string `parquet:"file_path,id(2147483546)"`
		Row  int64  `parquet:"pos,id(2147483545)"`
	}
)

var field = tabletest.IcebergField

func newMembers(t *testing.T) *tabletest.Iceberg {
	return &tabletest.Iceberg{
		Folder:  t.TempDir(),
		Schemas: []object{tabletest.Struct(field(1, "id", "long"), field(2, "name", "string"), field(3, "club", "int"))},
		Specs:   [][]tabletest.PartitionField{{}, {{Source: 3, Transform: "identity", AvroType: "int"}}},
	}
}

// members have the names a, b and NULL in turn.
func members(ids ...int32) (rows []member) {
	for _, id := range ids {
		rows = append(rows, member{id, []*string{nil, new("a"), new("b")}[id%3]})
	}
	return rows
}

// entryOf writes a file. It is in a club's partition, if it is given one.
func entryOf[T any](t *testing.T, table *tabletest.Iceberg, content int, name string, rows []T, club ...any) tabletest.Entry {
	writeRows(t, filepath.Join(table.Folder, name), rows)
	return tabletest.Entry{Content: content, Path: name, Rows: int64(len(rows)), Spec: len(club), Partition: club}
}

func equalTo[T any](t *testing.T, table *tabletest.Iceberg, name string, ids []int, rows []T, club ...any) tabletest.Entry {
	e := entryOf(t, table, tabletest.EqualityDeletes, name, rows, club...)
	e.More = object{"equality_ids": ids}
	return e
}

func at(name string, row int64) position { return position{tabletest.Location + "/" + name, row} }

func TestIcebergDeletesGoBySequenceAndPartition(t *testing.T) {
	table := newMembers(t)
	db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory}, table.Folder)
	var history []string
	commit := func(want string, entries ...tabletest.Entry) {
		t.Helper()
		table.Commit(entries...)
		expect(t, db, "SELECT id FROM t", want)
		history = append(history, want)
	}
	// In the commit that adds a row, its position deletes it, and its values do not.
	commit("2 3 4 5 6 7 8",
		entryOf(t, table, tabletest.Data, "a.parquet", members(1, 2, 3, 4), 1), entryOf(t, table, tabletest.Data, "b.parquet", members(5, 6, 7, 8), 2),
		entryOf(t, table, tabletest.PositionDeletes, "p1.parquet", []position{at("a.parquet", 0), at("gone.parquet", 1)}, 1),
		equalTo(t, table, "e1.parquet", []int{1}, []memberID{{2}}, 1))
	commit("2 3 4 6 7 8", equalTo(t, table, "e2.parquet", []int{1}, []memberID{{4}, {5}}, 2))
	commit("2 3 4 6 7 8 5 9", entryOf(t, table, tabletest.Data, "c.parquet", members(5, 9), 2))
	commit("2 4 7 8 5", equalTo(t, table, "e3.parquet", []int{2}, []memberName{{nil}}))
	commit("2 4 8 5", equalTo(t, table, "e4.parquet", []int{1, 2}, []member{{7, new("a")}, {8, new("a")}}, 2))
	// A vector takes the place of earlier position deletes.
	vector := table.Vector("v.puffin", "a.parquet", []uint64{1})
	vector.Spec, vector.Partition = 1, []any{1}
	commit("1 4 8 5", vector)
	table.Schemas = append(table.Schemas, tabletest.Struct(field(1, "id", "long"), field(3, "club", "int")))
	commit("1 4 8 5 3", entryOf(t, table, tabletest.Data, "d.parquet", members(3)))
	expect(t, db, "FROM t", "1,1 4,1 8,2 5,2 3,")
	expect(t, open(t, testenv.GPU(t), table.Folder), "SELECT id FROM t", "1 4 8 5 3")

	table.Refs = object{"old": object{"snapshot-id": 2, "type": "tag"}, "side": object{"snapshot-id": 2, "type": "branch"}}
	table.Save()
	must(t, db.AllowFolder(table.Folder))
	for i, want := range history {
		for _, option := range []string{"snapshot_from_id = %d", "snapshot_from_timestamp = TIMESTAMP '1970-01-01 00:00:0%d.5'", "version = '%d'"} {
			expect(t, db, fmt.Sprintf("SELECT id FROM iceberg_scan('%s', "+option+")", table.Folder, i+1), want)
		}
	}
	for ref, want := range map[string]string{"old": "2,b,1", "side": "2,1"} { // a tag has its own schema, and a branch the table's
		db.CreateTable("t", runtime.IcebergAt(table.Folder, runtime.IcebergOptions{Ref: ref}))
		expect(t, db, "FROM t LIMIT 1", want)
	}
	for option, want := range map[string]string{
		"snapshot_from_id = 99": "no snapshot 99", "snapshot_from_timestamp = '1969-01-01'": "no snapshot as early as 1969", "version = '99'": "version 99",
		"snapshot_from_id = 1, snapshot_from_timestamp = '2020-01-01'": "only one", "mode = 'x'": "option mode", "snapshot_from_id = 'x'": "whole number",
	} {
		_, _, err := try(t, db, fmt.Sprintf("FROM iceberg_scan('%s', %s)", table.Folder, option))
		wantError(t, err, want)
	}
}

const evolvedRows = `7,"{'b': 1, 'added': 42, 'inner': {'deep': x}}","[{'n': 1, 'unit': kg}, {'n': 2, 'unit': kg}]",00010203-0405-0607-0809-0a0b0c0d0e0f,1,"[1, 2]",,5 ` +
	`8,,[],00000000-0000-0000-0000-000000000000,2,"[1, 2]",,5`

// evolvedIceberg has columns that were swapped, widened, dropped and made again, and added with defaults at any depth.
func evolvedIceberg(t *testing.T) *tabletest.Iceberg {
	type (
		point struct {
			A int32 `parquet:"a,id(11)"`
			B int32 `parquet:"b,id(12)"`
		}
		item struct {
			N int32 `parquet:"n,id(21)"`
		}
		row struct {
			X       int32    `parquet:"x,id(1)"`
			Y       int32    `parquet:"y,id(2)"`
			Point   *point   `parquet:"point,optional,id(3)"`
			Items   []item   `parquet:"items,list,id(4)"`
			Key     [16]byte `parquet:"key,id(5)"`
			Dropped int32    `parquet:"dropped,id(6)"`
		}
	)
	withDefault := func(f object, value any) object {
		f["initial-default"] = value
		return f
	}
	listOf := func(element any) object { return object{"type": "list", "element-id": 99, "element": element} }
	table := &tabletest.Iceberg{Folder: t.TempDir(), Specs: [][]tabletest.PartitionField{{{Source: 9, Transform: "identity", AvroType: "int"}}}}
	table.Schemas = []object{tabletest.Struct(
		field(2, "x", "long"),
		field(3, "place", tabletest.Struct(field(11, "b", "long"), withDefault(field(13, "added", "int"), 42),
			withDefault(field(14, "inner", tabletest.Struct(withDefault(field(15, "deep", "string"), "x"))), object{}))),
		field(4, "items", listOf(tabletest.Struct(field(21, "n", "int"), withDefault(field(22, "unit", "string"), "kg")))),
		field(5, "key", "uuid"), field(1, "y", "int"), withDefault(field(7, "sizes", listOf("int")), []int{1, 2}),
		field(8, "dropped", "int"), withDefault(field(9, "part", "long"), 6),
	)}
	rows := []row{{1, 7, &point{1, 2}, []item{{1}, {2}}, [16]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, 1}, {X: 2, Y: 8}}
	data := entryOf(t, table, tabletest.Data, "a.parquet", rows)
	data.Partition = []any{5}
	table.Commit(data)
	return table
}

func TestIcebergColumnsAreFoundByTheirIDs(t *testing.T) {
	table := evolvedIceberg(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
			expect(t, open(t, options, table.Folder), "FROM t", evolvedRows)
		}
	})
	db := openOnCPU(t, table.Folder)
	expect(t, db, "SELECT place.added, place.inner.deep, place.b FROM t", "42,x,1 ,,")
	expect(t, db, "SELECT x FROM t WHERE place.added = 42 AND part = 5", "7")
	expect(t, db, "SELECT items[2].unit FROM t", "kg ")
	got, _, err := declared(t, db.Engine(), runtime.Iceberg(table.Folder), "Y DOUBLE, part DECIMAL(30,2) NOT NULL, place STRUCT(added BIGINT)", "FROM t", nil)
	if want := "1.0,5.00,{'added': 42} 2.0,5.00,"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	_, _, err = declared(t, db.Engine(), runtime.Iceberg(table.Folder), "point INTEGER", "FROM t", nil)
	wantError(t, err, `no column "point"`)
}

func TestFilesWithoutIDsNeedANameMapping(t *testing.T) {
	table := newMembers(t)
	table.Commit(entryOf(t, table, tabletest.Data, "a.parquet", sales(3, 1)))
	db := openOnCPU(t, table.Folder)
	_, _, err := try(t, db, "FROM t")
	wantError(t, err, "a.parquet", "no field IDs", "name mapping")
	table.Properties = object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["number", "amount"]}, {"field-id": 2, "names": ["note"]}]`}
	table.Save()
	expect(t, db, "FROM t", "3,a note on sale 3,")
}

func TestIcebergFilesArePrunedUnopened(t *testing.T) {
	long := func(value uint64) []object {
		return []object{{"key": 1, "value": binary.LittleEndian.AppendUint64(nil, value)}}
	}
	// The buckets are those of the specification's examples.
	for _, c := range []struct {
		ofType, transform, avroType string
		value                       any
		more                        object
		kept, pruned                string
	}{
		{"long", "void", "long", nil, object{"lower_bounds": long(5), "upper_bounds": long(9)}, "c = 9", "c > 9"},
		{"long", "void", "long", nil, object{"null_value_counts": []object{{"key": 1, "value": 1}}}, "c IS NULL", "c = 1"},
		{"long", "void", "long", nil, object{"null_value_counts": []object{{"key": 1, "value": 0}}}, "c = 1", "c IS NULL"},
		{"string", "identity", "string", "a", nil, "c = 'a'", "c <> 'a'"},
		{"timestamp", "identity", "int", 1, nil, "c = '1970-01-02'", "c < '1970-01-02'"},
		{"timestamp", "hour", "int", 25, nil, "c = '1970-01-02 01:59:59.999999'", "c >= '1970-01-02 02:00:00'"},
		{"timestamptz", "day", "int", 2, nil, "c = '1970-01-03'", "c < '1970-01-03'"},
		{"date", "month", "int", 13, nil, "c = '1971-02-28'", "c = '1971-03-01'"},
		{"date", "year", "int", 0, nil, "c = '1969-06-01'", "c = '1971-01-01'"},
		{"int", "truncate[10]", "int", -10, nil, "c = -1", "c >= 0"},
		{"string", "truncate[2]", "string", "ab", nil, "c = 'abz'", "c = 'ac'"},
		{"long", "bucket[1000]", "int", 2017239379 % 1000, nil, "c IN (1, 34)", "c IN (1, 35)"},
		{"decimal(9, 2)", "bucket[1000]", "int", (1<<31 - 500754589) % 1000, nil, "c = 14.20", "c = 14.21"},
		{"date", "bucket[1000]", "int", (1<<31 - 653330422) % 1000, nil, "c = '2017-11-16'", "c = '2017-11-17'"},
		{"timestamp_ns", "bucket[1000]", "int", (1<<31 - 1207196810) % 1000, nil, "c = '2017-11-16 22:31:08.000001001'", "c = '2017-11-17'"},
		{"string", "bucket[1000]", "int", 1210000089 % 1000, nil, "c = 'iceberg'", "c = 'icecap'"},
		{"uuid", "bucket[1000]", "int", 1488055340 % 1000, nil, "c = 'f79c3e09-677c-4bbd-a479-3f349cb785e7'", "c = 'f79c3e09-677c-4bbd-a479-3f349cb785e8'"},
		{"long", "of-the-future", "int", 1, nil, "c = 5", "false"},
	} {
		t.Run(c.transform+" "+c.ofType, func(t *testing.T) {
			table := &tabletest.Iceberg{Folder: t.TempDir(), Schemas: []object{tabletest.Struct(field(1, "c", c.ofType))}}
			table.Specs = [][]tabletest.PartitionField{{{Source: 1, Transform: c.transform, AvroType: c.avroType}}}
			table.Commit(tabletest.Entry{Path: "missing.parquet", Rows: 1, Partition: []any{c.value}, More: c.more})
			expectPruning(t, table.Folder, c.kept, c.pruned)
		})
	}
}

// expectPruning takes a table whose one file is missing, so that a query fails if it does not prune that.
func expectPruning(t *testing.T, folder, kept, pruned string) {
	t.Helper()
	db := openOnCPU(t, folder)
	expect(t, db, "SELECT count(*) FROM t WHERE "+pruned, "0")
	if _, _, err := try(t, db, "SELECT count(*) FROM t WHERE "+kept); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s should have needed the file, and gave %v", kept, err)
	}
}

func TestWhatIcebergDoesNotReadIsRefusedByName(t *testing.T) {
	for want, entry := range map[string]tabletest.Entry{
		"format ORC":                 {Path: "a.orc", More: object{"file_format": "orc"}},
		"format AVRO":                {Path: "a.avro", Content: tabletest.PositionDeletes, More: object{"file_format": "AVRO"}},
		"encrypted":                  {Path: "a.parquet", More: object{"key_metadata": []byte("key")}},
		"content of kind 7":          {Path: "a.parquet", Content: 7},
		"go by the fields [77]":      {Path: "a.parquet", Content: tabletest.EqualityDeletes, More: object{"equality_ids": []int{77}}},
		"can have only local files":  {Path: "s3://bucket/a.parquet"},
		"lacks its place or its dat": {Path: "a.puffin", Content: tabletest.PositionDeletes, More: object{"file_format": "PUFFIN"}},
	} {
		table := newMembers(t)
		table.Commit(entry)
		_, _, err := try(t, openOnCPU(t, table.Folder), "SELECT count(*) FROM t")
		wantError(t, err, want)
	}
	table := newMembers(t)
	table.Schemas = []object{tabletest.Struct(field(1, "id", "int"), field(2, "v", "variant"), field(3, "g", "geometry(srid:4326)"), field(4, "u", "unknown"))}
	table.Commit(entryOf(t, table, tabletest.Data, "a.parquet", members(1)))
	db := openOnCPU(t, table.Folder)
	expect(t, db, "SELECT id, u FROM t", "1,")
	for column, want := range map[string]string{"v": "VARIANT", "g": "GEOMETRY"} {
		_, _, err := try(t, db, "SELECT "+column+" FROM t")
		wantError(t, err, want)
	}
	later := table.Metadata()
	later["format-version"] = 4
	tabletest.WriteFile(filepath.Join(table.Folder, "metadata/v2.metadata.json"), []byte(tabletest.JSON(later)))
	_, _, err := try(t, db, "SELECT id FROM t")
	wantError(t, err, "version 4")
}

func TestAManifestThatWasCutShortIsAnError(t *testing.T) {
	table := newMembers(t)
	table.Commit(entryOf(t, table, tabletest.Data, "a.parquet", members(1)))
	path := filepath.Join(table.Folder, "metadata", "m1-0.avro")
	whole, err := os.ReadFile(path)
	must(t, err)
	const markerBytes = 16
	headerEnd := bytes.Index(whole, whole[len(whole)-markerBytes:]) + markerBytes
	for _, size := range []int{0, headerEnd - 1, headerEnd, len(whole) - 1} {
		tabletest.WriteFile(path, whole[:size])
		if _, _, err := try(t, openOnCPU(t, table.Folder), "FROM t"); !errors.Is(err, runtime.ErrDamagedFile) {
			t.Errorf("%d of %d bytes gave %v", size, len(whole), err)
		}
	}
}

func TestWhichMetadataFileIsCurrent(t *testing.T) {
	table := newMembers(t)
	table.Save()
	db := openOnCPU(t, table.Folder)
	expect(t, db, "SELECT count(*) FROM t", "0")
	inMetadata := func(name string) string { return filepath.Join(table.Folder, "metadata", name) }
	tabletest.WriteFile(inMetadata("version-hint.text"), []byte("1\n"))
	table.Commit(entryOf(t, table, tabletest.Data, "a.parquet", members(1)))
	expect(t, db, "SELECT count(*) FROM t", "1") // though the hint is behind
	expect(t, openOnCPU(t, inMetadata("v1.metadata.json")), "SELECT count(*) FROM t", "0")

	must(t, os.Remove(inMetadata("version-hint.text")))
	table.Commit(entryOf(t, table, tabletest.Data, "b.parquet", members(2)))
	text := []byte(tabletest.JSON(table.Metadata()))
	must(t, os.Remove(inMetadata("v3.metadata.json")))
	tabletest.WriteFile(inMetadata("00010-abc.gz.metadata.json"), gzipped(t, text, gzip.BestSpeed, len(text), gzip.Header{}))
	expect(t, db, "SELECT count(*) FROM t", "2")
	tabletest.WriteFile(inMetadata("00010-def.metadata.json"), text)
	_, _, err := try(t, db, "FROM t")
	wantError(t, err, "00010-abc", "00010-def", "catalog")

	must(t, os.Remove(inMetadata("00010-def.metadata.json")))
	for i, id := range []string{"", "another"} {
		first := object{"format-version": 2, "table-uuid": id, "last-updated-ms": i}
		tabletest.WriteFile(inMetadata(fmt.Sprintf("00000-%d.metadata.json", i)), []byte(tabletest.JSON(first)))
	}
	_, _, err = try(t, openOnCPU(t, table.Folder), "FROM t")
	wantError(t, err, "two tables")

	t.Chdir(inMetadata(""))
	expect(t, openOnCPU(t, "v2.metadata.json"), "SELECT id FROM t", "1")
}

func TestPathsOutsideAnIcebergTablesLocation(t *testing.T) {
	table, elsewhere := newMembers(t), filepath.Join(t.TempDir(), "data", "a.parquet")
	writeRows(t, elsewhere, members(1))
	writeRows(t, filepath.Join(table.Folder, "data", "a.parquet"), members(2))
	table.Commit(tabletest.Entry{Path: "file://" + filepath.ToSlash(elsewhere), Rows: 1})
	db := openOnCPU(t, table.Folder)
	expect(t, db, "SELECT id FROM t", "1")
	must(t, db.AllowFolder(table.Folder))
	expect(t, db, "SELECT id FROM iceberg_scan('"+table.Folder+"', allow_moved_paths = true)", "2")
	if _, _, err := try(t, db, "SELECT id FROM '"+table.Folder+"'"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a file outside the allowed folder gave %v", err)
	}
}

func TestOnlyItsOwnPackageLinksIceberg(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".", "..").Output()
	must(t, err)
	if strings.Contains(string(out), "avro") || strings.Contains(string(out), "iceberg") {
		t.Error("the runtime or the root package imports Iceberg's reader")
	}
}
