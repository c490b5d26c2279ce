package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/runtime"
)

var idSchema = tabletest.Struct(tabletest.Field("id", "long"))

// newDelta returns a table at version 0, with no rows. Its folder has 0.parquet and so on, each with that one ID.
func newDelta(t *testing.T, files int, features ...string) *tabletest.Delta {
	log := &tabletest.Delta{Folder: filepath.Join(t.TempDir(), "table")}
	log.Commit(tabletest.Protocol(features...), tabletest.MetaData(idSchema, nil))
	for id := range files {
		tabletest.WriteFile(filepath.Join(log.Folder, fmt.Sprint(id, ".parquet")), fileOfID(t, id))
	}
	return log
}

func addID(id int) object { return tabletest.Add(fmt.Sprint(id, ".parquet"), nil) }

func TestEveryWayToNameADeltaTable(t *testing.T) {
	log := newDelta(t, 3)
	log.Commit(addID(0), addID(1))
	log.Commit(tabletest.Remove("0.parquet", nil), addID(2))
	t.Chdir(filepath.Dir(log.Folder))
	expectIDs(t, map[string]string{"table": "1 2", "./table/": "1 2", "table/0.parquet": "0", "table/*.parquet": "!only whole"})
	sources, err := compiler.NewSources([]string{"."}, nil)
	must(t, err)
	db := openOnCPU(t)
	for want, source := range map[string]runtime.Source{"1 2": sources["table"], "0 1": runtime.DeltaAt("table", 1), "": runtime.DeltaAt("table", 0)} {
		db.CreateTable("t", source)
		expect(t, db, "FROM t", want)
	}
	must(t, db.AllowFolder("."))
	expect(t, db, "FROM delta_scan('table') EXCEPT FROM delta_scan('table', version := 1)", "2")
	for scan, want := range map[string]string{
		"'table', version := 3": "no version 3: its latest is 2", "'table', version := 'x'": "whole number", "'table', pin_snapshot := true": "pin_snapshot",
		"'.'": "not a Delta table", "['table', 'table']": "one path",
	} {
		_, _, err := try(t, db, "FROM delta_scan("+scan+")")
		wantError(t, err, want)
	}
	t.Chdir(log.Folder)
	expectIDs(t, map[string]string{".": "1 2"})
}

func TestAQueryKeepsItsSnapshot(t *testing.T) {
	log := newDelta(t, 2)
	log.Commit(addID(0))
	db := openOnCPU(t, log.Folder)
	before, err := db.Engine().Snapshot(t.Context(), runtime.Delta(log.Folder))
	must(t, err)
	log.Commit(tabletest.Remove("0.parquet", nil), addID(1))
	expect(t, db, "FROM t", "1")
	db.CreateTable("before", before)
	expect(t, db, "FROM before", "0")

	// A table that is made anew in the same place has none of the old one's files.
	must(t, os.RemoveAll(filepath.Join(log.Folder, "_delta_log")))
	log.Next = 0
	log.Commit(tabletest.Protocol(), tabletest.MetaData(idSchema, nil))
	log.Commit(object{"commitInfo": object{}})
	log.Commit(addID(0))
	expect(t, db, "FROM t", "0")
}

type (
	checkpointRow struct {
		Add      *checkpointPath     `parquet:"add,optional"`
		Remove   *checkpointPath     `parquet:"remove,optional"`
		Sidecar  *checkpointPath     `parquet:"sidecar,optional"`
		Protocol *checkpointProtocol `parquet:"protocol,optional"`
		MetaData *checkpointMetaData `parquet:"metaData,optional"`
	}
	checkpointPath struct {
		Path string `parquet:"path"`
	}
	checkpointProtocol struct {
		Version int32 `parquet:"minReaderVersion"`
	}
	checkpointMetaData struct {
		Schema string `parquet:"schemaString"`
	}
)

func TestEachKindOfCheckpoint(t *testing.T) {
	head := []checkpointRow{{Protocol: &checkpointProtocol{1}}, {MetaData: &checkpointMetaData{tabletest.JSON(idSchema)}}}
	files := []checkpointRow{{Add: &checkpointPath{"0.parquet"}}, {Add: &checkpointPath{"1.parquet"}}, {Remove: &checkpointPath{"3.parquet"}}}
	withSidecar := append(head[:2:2], checkpointRow{Sidecar: &checkpointPath{"a%20b.parquet"}})
	const first, second = "checkpoint.0000000001.0000000002.parquet", "checkpoint.0000000002.0000000002.parquet"
	for kind, parts := range map[string]map[string][]checkpointRow{
		"classic":              {"checkpoint.parquet": append(head[:2:2], files...)},
		"in parts":             {first: files, second: head, "checkpoint.0000000001.0000000003.parquet": head},
		"classic with sidecar": {"checkpoint.parquet": withSidecar},
		"named by a UUID":      {"checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.parquet": withSidecar},
	} {
		t.Run(kind, func(t *testing.T) {
			log := newDelta(t, 4)
			must(t, os.Remove(log.LogFile(0, "json")))
			writeRows(t, filepath.Join(log.Folder, "_delta_log/_sidecars/a b.parquet"), files)
			for suffix, rows := range parts {
				writeRows(t, log.LogFile(5, suffix), rows)
			}
			db := openOnCPU(t, log.Folder)
			expect(t, db, "FROM t", "0 1")
			log.Next = 6
			log.Commit(tabletest.Remove("0.parquet", nil), addID(2))
			writeRows(t, log.LogFile(6, first), head) // whose other part is still to come
			expect(t, db, "FROM t", "1 2")
			expect(t, openOnCPU(t, log.Folder), "FROM t", "1 2")
			db.CreateTable("t", runtime.DeltaAt(log.Folder, 4))
			_, _, err := try(t, db, "FROM t")
			wantError(t, err, "version 4", "00000000000000000000.json")
		})
	}
}

func TestTheDeletionVectorOfTheProtocolsExample(t *testing.T) {
	log := newDelta(t, 0, "deletionVectors")
	writeRows(t, filepath.Join(log.Folder, "a.parquet"), sales(0, 30))
	vector := object{"storageType": "i", "pathOrInlineDv": "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", "sizeInBytes": 40, "cardinality": 6}
	log.Commit(tabletest.Add("a.parquet", object{"deletionVector": vector}))
	expect(t, openOnCPU(t, log.Folder), "FROM range(30) EXCEPT FROM t ORDER BY ALL", "3 4 7 11 18 29")
}

func TestDeltaColumnMapping(t *testing.T) {
	type (
		inner struct {
			N int32 `parquet:"col-3,id(3)"`
		}
		row struct {
			A      int32     `parquet:"col-1,id(1)"`
			S      []inner   `parquet:"col-2,list,id(2)"`
			Stale  int32     `parquet:"part,id(4)"`
			Moment time.Time `parquet:"col-6,timestamp(nanosecond),id(6)"`
		}
	)
	for _, mode := range []string{"name", "id"} {
		mapped := func(id int, name string, ofType any) object {
			f := tabletest.Field(name, ofType)
			f["metadata"] = object{"delta.columnMapping.id": id, "delta.columnMapping.physicalName": fmt.Sprint(map[string]string{"name": "col-", "id": "other-"}[mode], id)}
			return f
		}
		commitSchema := func(log *tabletest.Delta, fields ...object) {
			log.Commit(tabletest.Protocol("columnMapping", "typeWidening"), tabletest.MetaData(tabletest.Struct(fields...), object{"delta.columnMapping.mode": mode}, "part"))
		}
		log := &tabletest.Delta{Folder: t.TempDir()}
		writeRows(t, filepath.Join(log.Folder, "a.parquet"), []row{{1, []inner{{2}}, 9, time.Unix(0, -1)}})
		commitSchema(log, mapped(1, "a", "integer"), mapped(4, "part", "integer"), mapped(6, "moment", "timestamp"))
		log.Commit(tabletest.Add("a.parquet", object{"partitionValues": object{"col-4": "5", "other-4": "5"}}))
		db := open(t, runtime.Options{Device: runtime.CPU, Executor: runtime.InMemory}, log.Folder)
		expect(t, db, "FROM t", "1,5,1969-12-31 23:59:59.999999+00")
		list := object{"type": "array", "elementType": tabletest.Struct(mapped(3, "renamed", "long"))}
		commitSchema(log, mapped(5, "a", "integer"), mapped(1, "b", "decimal(12,2)"), mapped(2, "s", list), mapped(4, "part", "integer"))
		expect(t, db, "FROM t", ",1.00,[{'renamed': 2}],5")
	}
}

func TestDeltaFilesArePrunedUnopened(t *testing.T) {
	for _, c := range []struct {
		ofType          string
		least, greatest any
		kept, pruned    string
	}{
		{"long", 5, 9, "c = 9", "c > 9"},
		{"long", 5, 9, "c = 5", "c IS NULL"},
		{"date", "2024-01-01", "2024-01-31", "c = '2024-01-31'", "c >= '2024-02-01'"},
		{"timestamp", "2024-01-01T01:00:00.000+01:00", "2024-01-01T00:00:01.000Z", "c = '2024-01-01 00:00:01.000999'", "c > '2024-01-01 00:00:01.001'"},
		{"string", "a", "ab\ufffd", "c = 'ab😀'", "c = 'ac'"},
		{"float", 0.7, 1.1, "c = 0.7::FLOAT", "c < 0.5"},
		{"double", 1, 2, "c = 'NaN'::DOUBLE", "c < 1"},
		{"decimal(9,2)", 1.5, 2.25, "c = 2.25", "c > 2.25"},
		{"decimal(30,0)", 1e20, 1e20, "c = 100000000000000000001", "false"},
	} {
		log := &tabletest.Delta{Folder: t.TempDir()}
		stats := object{"numRecords": 2, "minValues": object{"c": c.least}, "maxValues": object{"c": c.greatest}, "nullCount": object{"c": 0}}
		log.Commit(tabletest.Protocol(), tabletest.MetaData(tabletest.Struct(tabletest.Field("c", c.ofType)), nil),
			tabletest.Add("missing.parquet", object{"stats": tabletest.JSON(stats)}))
		expectPruning(t, log.Folder, c.kept, c.pruned)
	}
}

func TestBadDeltaTablesAreRefused(t *testing.T) {
	withVector := func(log *tabletest.Delta, rows []uint64, name string, value any) {
		vector := log.Vector(rows)
		vector[name] = value
		log.Commit(tabletest.Add("0.parquet", object{"deletionVector": vector}))
	}
	for want, spoil := range map[string]func(log *tabletest.Delta){
		`"catalogManaged"`: func(log *tabletest.Delta) { log.Commit(tabletest.Protocol("deletionVectors", "catalogManaged")) },
		`format "orc"`: func(log *tabletest.Delta) {
			metadata := tabletest.MetaData(idSchema, nil)
			metadata["metaData"].(object)["format"] = object{"provider": "orc"}
			log.Commit(metadata)
		},
		"VARIANT": func(log *tabletest.Delta) {
			log.Commit(tabletest.MetaData(tabletest.Struct(tabletest.Field("id", "variant")), nil))
		},
		"lacks 00000000000000000001.json": func(log *tabletest.Delta) { log.Next++; log.Commit(addID(0)) },
		"1.json: damaged data: action 1":  func(log *tabletest.Delta) { tabletest.WriteFile(log.LogFile(1, "json"), []byte(`{"add":{"pa`)) },
		"twice":                           func(log *tabletest.Delta) { log.Commit(addID(0)); withVector(log, []uint64{0}, "offset", 1) },
		"past the end":                    func(log *tabletest.Delta) { withVector(log, []uint64{1}, "offset", 1) },
		"the table's log says 2":          func(log *tabletest.Delta) { withVector(log, []uint64{0}, "cardinality", 2) },
		"wrong length or checksum":        func(log *tabletest.Delta) { withVector(log, []uint64{0}, "offset", 0) },
		"shorter than":                    func(log *tabletest.Delta) { withVector(log, []uint64{0}, "sizeInBytes", 1<<30) },
		`storage type "z"`:                func(log *tabletest.Delta) { withVector(log, []uint64{0}, "storageType", "z") },
		`"x" is not a valid BIGINT`: func(log *tabletest.Delta) {
			log.Commit(tabletest.MetaData(idSchema, nil, "id"), tabletest.Add("0.parquet", object{"partitionValues": object{"id": "x"}}))
		},
	} {
		log := newDelta(t, 1, "deletionVectors")
		spoil(log)
		_, _, err := try(t, openOnCPU(t, log.Folder), "SELECT id FROM t")
		wantError(t, err, want)
	}
}

func TestALogsPathsAreConfined(t *testing.T) {
	outside := newDelta(t, 1)
	file := filepath.ToSlash(filepath.Join(outside.Folder, "0.parquet"))
	outside.Vector([]uint64{0})
	vectors, err := filepath.Glob(filepath.Join(outside.Folder, "ab", "*"))
	must(t, err)
	vector := tabletest.InlineVector([]uint64{0})
	vector["storageType"], vector["pathOrInlineDv"] = "p", "file:"+filepath.ToSlash(vectors[0])
	climbing := "../../" + filepath.Base(filepath.Dir(outside.Folder)) + "/table/0.parquet"
	for i, add := range []object{
		tabletest.Add("file://"+file, nil), tabletest.Add(file, nil), tabletest.Add(url.PathEscape(climbing), nil),
		tabletest.Add("0.parquet", object{"deletionVector": vector}),
	} {
		log := newDelta(t, 1, "deletionVectors")
		log.Commit(add)
		db := openOnCPU(t, log.Folder)
		expect(t, db, "SELECT count(*) FROM t", map[bool]string{true: "1", false: "0"}[i < 3])
		must(t, db.AllowFolder(log.Folder))
		if _, _, err := try(t, db, "SELECT count(*) FROM '"+log.Folder+"'"); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%v gave %v", add, err)
		}
	}
	for _, path := range []string{"s3://bucket/a.parquet", "https://127.0.0.1:9/a.parquet?token=secret", "file://host/a.parquet", "dbfs:/a.parquet"} {
		log := newDelta(t, 0)
		log.Commit(tabletest.Add(path, nil))
		db := openOnCPU(t, log.Folder)
		_, _, err := try(t, db, "FROM t")
		wantError(t, err, "can have only local files")
		if strings.Contains(err.Error(), "secret") {
			t.Errorf("the error is %v", err)
		}
		log.Commit(tabletest.Remove(path, nil))
		expect(t, db, "FROM t", "")
	}
}

// openCounter counts how often commits, and other files, are opened.
type openCounter struct {
	fs.FS
	commits, data atomic.Int64
}

func (c *openCounter) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.FS, name) }

func (c *openCounter) Open(name string) (fs.File, error) {
	switch filepath.Ext(name) {
	case ".json":
		c.commits.Add(1)
	case ".parquet":
		c.data.Add(1)
	}
	return c.FS.Open(name)
}

func TestALongLogIsReadOnce(t *testing.T) {
	const commits, filesEach = 1000, 10
	log := newDelta(t, 1)
	commit := func(first int) {
		var actions []object
		for id := first; id < first+filesEach; id++ {
			stats := object{"numRecords": 1, "minValues": object{"id": id}, "maxValues": object{"id": id}}
			actions = append(actions, tabletest.Add(fmt.Sprint(id, ".parquet"), object{"stats": tabletest.JSON(stats)}))
		}
		log.Commit(actions...)
	}
	for i := range commits {
		commit(i * filesEach)
	}
	files := &openCounter{FS: os.DirFS(log.Folder)}
	source, db := runtime.ParquetFS(files), openOnCPU(t)
	for _, wantCommits := range []int64{commits + 1, 0, 1} {
		got, stats, err := declared(t, db.Engine(), source, "id BIGINT", "SELECT id FROM t WHERE id = $id", map[string]any{"id": 0})
		must(t, err)
		read, opened := files.commits.Swap(0), files.data.Swap(0)
		if got != "0" || stats.FilesOpened != 1 || read != wantCommits || opened > 2 {
			t.Errorf("got %q from %d files, which were opened %d times, after %d commits; want %d", got, stats.FilesOpened, opened, read, wantCommits)
		}
		if wantCommits == 0 {
			commit(commits * filesEach)
		}
	}

	small, err := gqc.Open(runtime.Options{Device: runtime.CPU, MemoryLimit: 2 << 20})
	must(t, err)
	defer func() { must(t, small.Close()) }()
	if _, err := small.Engine().Snapshot(t.Context(), source); !errors.Is(err, runtime.ErrMemoryLimit) {
		t.Errorf("under a small limit, the error is %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := db.Engine().Snapshot(cancelled, runtime.Delta(log.Folder)); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled, the error is %v", err)
	}
}
