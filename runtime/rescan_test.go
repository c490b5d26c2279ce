package runtime_test

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// levels has 20 row groups, of which only the fourth has NULLs.
func levels(t *testing.T) string {
	type reading struct {
		ID    int64  `parquet:"id,plain"`
		Level *int32 `parquet:"level,optional,plain"`
		Place string `parquet:"place,plain"`
	}
	rows := make([]reading, 20_000)
	for i := range rows {
		rows[i] = reading{ID: int64(i), Place: "a place with a long name"}
		if i/1000 != 3 || i%2 == 0 {
			rows[i].Level = new(int32(i % 10))
		}
	}
	return writeFile(t, rows, parquet.MaxRowsPerRowGroup(1000))
}

func TestASecondScanOfTheSameRowsReadsNoFile(t *testing.T) {
	path := levels(t)
	cases := []struct {
		// The query reads what its scans do alone, but for those that are spared.
		sql, want string
		unspared  []string
	}{
		{
			"SELECT count(*), sum(id) FROM t WHERE level > (SELECT avg(level) + min(id) FROM t)", "9700,98969400",
			[]string{"SELECT sum(level), sum(id) FROM t"},
		},
		{
			"SELECT count(*), count(level) FROM t WHERE id BETWEEN 2500 AND 4499 AND id >= (SELECT sum(level) // 30 + min(id) FROM t)", "1584,1084",
			[]string{"SELECT sum(level), sum(id) FROM t"},
		},
		{
			"SELECT id, level FROM t WHERE id % 1000 = (SELECT min(level + id) + 1 FROM t) LIMIT 3 OFFSET 2", "2001,1 3001, 4001,1",
			[]string{"SELECT sum(level), sum(id) FROM t"},
		},
		{
			"SELECT count(*), sum(id) FROM t WHERE level > (SELECT avg(level) FROM t WHERE id < 3000)", "9700,98969400",
			[]string{"SELECT sum(level) FROM t WHERE id < 3000", "SELECT sum(level), sum(id) FROM t"},
		},
		{
			"SELECT count(*) FROM t WHERE length(place) > (SELECT min(length(place)) - 1 FROM t)", "20000",
			[]string{"SELECT min(place) FROM t", "SELECT min(place) FROM t"},
		},
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.Executor, options.ChunkReadLimit = runtime.Streaming, 32<<10
		db := open(t, options, path)
		for _, c := range cases {
			var wantRead int64
			for _, sql := range c.unspared {
				_, stats, err := try(t, db, sql)
				must(t, err)
				wantRead += stats.BytesRead
			}
			if read := expect(t, db, c.sql, c.want).BytesRead; options.Device == runtime.GPU && read != wantRead {
				t.Errorf("%s read %d bytes, want %d", c.sql, read, wantRead)
			}
		}
	})
}

func TestACopyForASecondScanGivesWay(t *testing.T) {
	path := levels(t)
	options := testenv.GPU(t)
	options.Executor, options.DeviceMemoryLimit = runtime.Streaming, 16<<20
	db := open(t, options, path)
	once := expect(t, db, "SELECT sum(id) FROM t", "199990000").BytesRead
	const sql = "SELECT count(*) FROM t WHERE id * $n < (SELECT count(DISTINCT id * 1000003 + i) FROM t, range($n) r(i))"
	for n, scans := range map[string]int64{"1": 1, "8": 2} {
		if read := expect(t, db, strings.ReplaceAll(sql, "$n", n), "20000").BytesRead; read != scans*once {
			t.Errorf("with %s groups for each row it read %d bytes, and one scan reads %d", n, read, once)
		}
	}
}
