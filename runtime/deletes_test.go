package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

type object = tabletest.Object

func writeRows[T any](t testing.TB, path string, rows []T, options ...parquet.WriterOption) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := parquet.WriteFile(path, rows, options...); err != nil {
		t.Fatal(err)
	}
}

// parcel has a column of each width that a device decodes to.
type parcel struct {
	ID     int64    `parquet:"id,plain"`
	Urgent bool     `parquet:"urgent"`
	Floor  int16    `parquet:"floor"`
	Weight *int32   `parquet:"weight,optional"`
	Town   string   `parquet:"town,dict"`
	Label  string   `parquet:"label,plain"`
	Stops  []string `parquet:"stops,list"`
}

var parcelSchema = tabletest.Struct(
	tabletest.Field("id", "long"), tabletest.Field("urgent", "boolean"), tabletest.Field("floor", "short"), tabletest.Field("weight", "integer"),
	tabletest.Field("town", "string"), tabletest.Field("label", "string"), tabletest.Field("stops", object{"type": "array", "elementType": "string"}),
)

func parcels(first, count int) []parcel {
	rows := make([]parcel, count)
	for i := range rows {
		id := first + i
		rows[i] = parcel{ID: int64(id), Urgent: id%3 == 0, Floor: int16(id % 11), Town: fmt.Sprint("town ", id%5)}
		rows[i].Label = fmt.Sprintf("the label of the parcel with the number %d", id*7919%10007)
		rows[i].Stops = slices.Repeat([]string{rows[i].Town}, id%3)
		if id%4 != 0 {
			rows[i].Weight = new(int32(id % 97))
		}
	}
	return rows
}

// parcelsWithDeletes writes a Delta table, and plain files of the rows that it has left.
func parcelsWithDeletes(t *testing.T) (deltaFolder, plainFolder string) {
	const fileRows, groupRows = 1200, 400
	random := rand.New(rand.NewPCG(1, 2))
	patterns := []func(row int) bool{
		func(row int) bool { return row < 7 || random.IntN(100) == 0 },
		func(int) bool { return false },
		func(int) bool { return true },
		func(row int) bool { return row >= groupRows-3 && row < 2*groupRows+3 }, // a whole row group
		func(int) bool { return random.IntN(2) == 0 },
		func(row int) bool { return row != fileRows/2 },
	}
	log, plainFolder := &tabletest.Delta{Folder: t.TempDir()}, t.TempDir()
	actions := []object{tabletest.Protocol("deletionVectors"), tabletest.MetaData(parcelSchema, nil)}
	for i, isDeleted := range patterns {
		name, rows := fmt.Sprint(i, ".parquet"), parcels(i*fileRows, fileRows)
		writeRows(t, filepath.Join(log.Folder, name), rows, parquet.MaxRowsPerRowGroup(groupRows), parquet.PageBufferSize(512))
		var deleted []uint64
		var left []parcel
		for row := range rows {
			if isDeleted(row) {
				deleted = append(deleted, uint64(row))
			} else {
				left = append(left, rows[row])
			}
		}
		writeRows(t, filepath.Join(plainFolder, name), left)
		more := object{"stats": `{"numRecords": 10000000}`} // so that plans fetch columns late
		switch {
		case deleted == nil:
		case i%2 == 0:
			more["deletionVector"] = log.Vector(deleted)
		default:
			more["deletionVector"] = tabletest.InlineVector(deleted)
		}
		actions = append(actions, tabletest.Add(name, more))
	}
	log.Commit(actions...)
	return log.Folder, plainFolder
}

// The first few are enough to reach every part of the GPU's code.
var queriesOfParcels = []string{
	"FROM t",
	"SELECT count(*) FROM t",
	"FROM t ORDER BY weight DESC, id LIMIT 3",
	"SELECT id FROM t LIMIT 5 OFFSET 1210",
	"SELECT id FROM t LIMIT 3",
	"SELECT id, label FROM t WHERE id BETWEEN 3900 AND 4420",
	"SELECT min(id), max(id), count(weight) FROM t",
	"SELECT town, urgent, count(*), sum(weight) FROM t WHERE floor > 2 GROUP BY ALL ORDER BY ALL",
	"SELECT id FROM t ORDER BY id LIMIT 2",
	"FROM t WHERE id = 3",
	"FROM t WHERE id = 4700",
	"SELECT upper(label) || town FROM t WHERE id % 50 = 0",
	"SELECT row_number() OVER (), id FROM t QUALIFY id % 100 = 0",
	"SELECT first(id), last(id) FROM t",
	"SELECT count(*) FROM t a JOIN t b ON a.id = b.id + 1",
}

func expectSameRows(t *testing.T, db, plain *gqc.Context, queries []string) {
	t.Helper()
	for _, sql := range queries {
		want, _, err := try(t, plain, sql)
		must(t, err)
		expect(t, db, sql, want)
	}
}

func TestDeletedRowsAreAsIfNeverWritten(t *testing.T) {
	deltaFolder, plainFolder := parcelsWithDeletes(t)
	plain := openOnCPU(t, plainFolder)
	onSimulator := []string{"default", "in-memory", "tiny-states", "small-limits"}
	testenv.OnEachDevice(t, func(t *testing.T, base runtime.Options) {
		for _, setting := range testenv.Settings {
			queries := queriesOfParcels
			if testenv.Sampled(base) {
				queries = queries[:4]
			}
			if setting.Small && base.Device == runtime.GPU || testenv.Sampled(base) && !slices.Contains(onSimulator, setting.Name) {
				continue
			}
			t.Run(setting.Name, func(t *testing.T) {
				options := base
				setting.Apply(&options)
				expectSameRows(t, open(t, options, deltaFolder), plain, queries)
			})
		}
	})
}

func TestDeletesAreAppliedWithNoDecodingOnTheHost(t *testing.T) {
	deltaFolder, plainFolder := parcelsWithDeletes(t)
	options := testenv.GPU(t)
	options.MaxRowsPerPartition = 333 // so that pieces start within a mask's words, and some have no row left
	want, _, err := try(t, openOnCPU(t, plainFolder), "FROM t")
	must(t, err)
	if stats := expect(t, open(t, options, deltaFolder), "FROM t", want); stats.HostDecodedBytes != 0 {
		t.Errorf("the host decoded %d bytes", stats.HostDecodedBytes)
	}
}

func TestDeletedRowsOfALongPass(t *testing.T) {
	type row struct {
		ID int64 `parquet:"id,plain"`
	}
	rows := make([]row, 300_000)
	var deleted []uint64
	var sum int64
	for i := range rows {
		rows[i].ID = int64(i)
		if i%97 == 0 || i>>4 == 1<<14 {
			deleted = append(deleted, uint64(i))
		} else {
			sum += int64(i)
		}
	}
	log := &tabletest.Delta{Folder: t.TempDir()}
	writeRows(t, filepath.Join(log.Folder, "a.parquet"), rows)
	log.Commit(tabletest.Protocol("deletionVectors"), tabletest.MetaData(tabletest.Struct(tabletest.Field("id", "long")), nil),
		tabletest.Add("a.parquet", object{"deletionVector": log.Vector(deleted)}))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		expect(t, open(t, options, log.Folder), "SELECT sum(id) FROM t", fmt.Sprint(sum))
	})
}

func TestAColumnThatIsStoredWiderThanItsTableSays(t *testing.T) {
	deltaFolder, plainFolder := parcelsWithDeletes(t)
	log := &tabletest.Delta{Folder: deltaFolder, Next: 1}
	narrow := func(index int) {
		fields := slices.Clone(parcelSchema["fields"].([]object))
		fields[index] = tabletest.Field(fields[index]["name"].(string), "byte")
		log.Commit(tabletest.MetaData(tabletest.Struct(fields...), nil))
	}
	narrow(3)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.PassReadLimit = range []int64{0, 1} {
			expectSameRows(t, open(t, options, deltaFolder), openOnCPU(t, plainFolder), queriesOfParcels[:1])
		}
	})
	narrow(0)
	_, _, err := try(t, openOnCPU(t, deltaFolder), "SELECT id FROM t")
	wantError(t, err, `column "id"`, "TINYINT cannot hold")
}

func TestALateFetchFindsItsRowsAmongDeletedOnes(t *testing.T) {
	deltaFolder, plainFolder := parcelsWithDeletes(t)
	const sql = "FROM t ORDER BY weight DESC, id % 1000, id LIMIT 1"
	want, _, err := try(t, openOnCPU(t, plainFolder), sql)
	must(t, err)
	stats := expect(t, openOnCPU(t, deltaFolder), sql, want)
	if scanned := stats.Pipelines[0].RowsIn; stats.RowsSkipped != scanned-1 {
		t.Errorf("of %d rows, the second scan skipped %d", scanned, stats.RowsSkipped)
	}
}

func TestResidentColumnsDoNotOutliveTheirDeletes(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		log := &tabletest.Delta{Folder: t.TempDir()}
		writeRows(t, filepath.Join(log.Folder, "a.parquet"), parcels(0, 5))
		writeRows(t, filepath.Join(log.Folder, "b.parquet"), parcels(5, 2))
		log.Commit(tabletest.Protocol("deletionVectors"), tabletest.MetaData(parcelSchema, nil), tabletest.Add("a.parquet", nil), tabletest.Add("b.parquet", nil))
		options.Executor = runtime.InMemory
		db := open(t, options, log.Folder)
		const sql = "SELECT id FROM t ORDER BY id"
		expect(t, db, sql, "0 1 2 3 4 5 6")
		before := object{}
		for _, change := range []struct {
			deleted []uint64
			want    string
		}{{[]uint64{1}, "0 2 3 4 5 6"}, {[]uint64{3}, "0 1 2 4 5 6"}, {nil, "0 1 2 3 4 5 6"}} {
			after := object{}
			if change.deleted != nil {
				after["deletionVector"] = log.Vector(change.deleted)
			}
			log.Commit(tabletest.Add("a.parquet", after), tabletest.Remove("a.parquet", before))
			before = after
			expect(t, db, sql, change.want)
			if again := expect(t, db, sql, change.want); again.BytesRead != 0 {
				t.Errorf("%d bytes were read again", again.BytesRead)
			}
		}
	})
}

func TestAClusterHasTheClientsSnapshot(t *testing.T) {
	if testenv.RealGPU() || testing.Short() {
		t.Skip("skipped: this builds the command, for a cluster of CPUs")
	}
	deltaFolder, plainFolder := parcelsWithDeletes(t)
	evolved := evolvedIceberg(t)
	options := runtime.Options{SchedulerFile: testenv.Cluster(t, "--workers", "2", "--device", "cpu")}
	for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
		expectSameRows(t, open(t, options, deltaFolder), openOnCPU(t, plainFolder), queriesOfParcels[:6])
		expect(t, open(t, options, evolved.Folder), "FROM t", evolvedRows)
	}
}
