package runtime_test

import (
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// manyKeys is of every machine type, with strings both within their views and not.
const manyKeys = "%[1]s.id - 30000, %[1]s.id::HUGEINT * -9223372036854775807, %[1]s.id %% 2 = 0, %[1]s.id / 4, %[1]s.note, right(%[1]s.note, 5)"

// A GPU partitions and packs many rows itself, and leaves few to the host. So in these joins each hashes one side.
func TestAGPUPartitionsAndPacksRowsAsTheHostDoes(t *testing.T) {
	path := writeFile(t, sales(0, 60_000), parquet.MaxRowsPerRowGroup(10_000))
	alone := open(t, runtime.Options{Device: runtime.CPU}, path)
	options := testenv.GPU(t)
	options.BroadcastLimit, testhook.Of(&options).Workers = 1, 2
	db := open(t, options, path)
	for _, sql := range []string{
		"SELECT count(*), count(b.c0), sum(a.c1), max(b.c4), min(a.c5) FROM (SELECT " + fmt.Sprintf(manyKeys, "t") + " FROM t) a(c0, c1, c2, c3, c4, c5) " +
			"LEFT JOIN (SELECT " + fmt.Sprintf(manyKeys, "t") + " FROM t WHERE id % 20 < 2) b(c0, c1, c2, c3, c4, c5) USING (c0, c1, c2, c3, c4, c5)",
		// The filter is the host's, and drops the device's rows.
		"SELECT count(*), sum(a.id), max(b.note) FROM t a JOIN (FROM t WHERE id % 20 = 0) b ON a.note = b.note",
		"SELECT count(*), sum(a.id), max(b.note), count(*) FILTER (b.odd) FROM t a JOIN (SELECT id, note, id % 2 = 1 AS odd FROM t) b ON a.id = b.id + 7",
		`SELECT count(*), sum(n), sum(least), sum(most), sum(wide), max(first), count(late), sum(length(best)), sum(half) FROM (
			SELECT id % 25000 AS key, count(*) AS n, min(id - 99) AS least, max(-id) AS most, max(id::HUGEINT << 70) AS wide, min(note) AS first,
				max(note) FILTER (id > 50000) AS late, arg_max(note, id) AS best, sum(id / 2) AS half FROM t GROUP BY key)`,
	} {
		want, _, err := try(t, alone, sql)
		must(t, err)
		if stats := expect(t, db, sql, want); stats.ExchangedBytes < 10_000 {
			t.Errorf("%s\n exchanged only %d bytes", sql, stats.ExchangedBytes)
		}
	}
}

func TestAFilterKeepsRowsWithNoMatchFromSpilling(t *testing.T) {
	path := writeFile(t, sales(0, 60_000), parquet.MaxRowsPerRowGroup(10_000))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		testhook.Of(&options).StateRoom = 128 << 10
		db := open(t, options, path)
		const tables = " JOIN (FROM t WHERE id % 10 = 0) b ON a.id = b.id"
		inner := expect(t, db, "SELECT count(*), max(a.note || b.note) FROM t a"+tables, "6000,a note on sale 9990a note on sale 9990")
		outer := expect(t, db, "SELECT count(*), max(a.note || b.note) FROM t a LEFT"+tables, "60000,a note on sale 9990a note on sale 9990")
		if inner.SpilledBytes == 0 || inner.SpilledBytes > outer.SpilledBytes/3 {
			t.Errorf("the inner join spilled %d bytes, and the outer %d", inner.SpilledBytes, outer.SpilledBytes)
		}
	})
}
