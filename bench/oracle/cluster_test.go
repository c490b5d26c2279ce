package oracle

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// killer ends a Dask worker once the workers have made some more exchanges.
type killer struct {
	left, pid atomic.Int64
}

// arm first waits until the last victim has been replaced.
func (k *killer) arm(t *testing.T, db *gqc.Context, victim int, exchanges int64) {
	for {
		workers, err := db.Engine().Workers(t.Context())
		must(t, err)
		if len(workers) == clusterWorkers {
			k.pid.Store(int64(workers[victim].PID))
			k.left.Store(exchanges)
			return
		}
	}
}

func (k *killer) afterExchange() {
	if k.left.Add(-1) == 0 {
		if process, err := os.FindProcess(int(k.pid.Load())); err == nil {
			_ = process.Kill()
		}
	}
}

const clusterWorkers = 3

func (s *suite) onCluster(t *testing.T) {
	var k killer
	file := testenv.Cluster(t, "--workers", strconv.Itoa(clusterWorkers), "--device", "cpu", "--memory-limit", "1GiB")
	options := runtime.Options{SchedulerFile: file, BroadcastLimit: 128 << 10}
	options.MemoryLimit = 1 // which is too little for any task, so the workers' own must count
	db := s.open(t, options)
	for number := 1; number <= 22; number++ {
		if stats := s.check(t, db, number, runtime.Streaming); number == 1 || number == 9 {
			checkShared(t, stats, 3, runtime.CPU)
		}
	}

	t.Run("large joins are partitioned", func(t *testing.T) {
		const orders = 30_000
		query, err := db.Query(t.Context(), "SELECT max(o_comment), max(l_comment) FROM orders JOIN lineitem ON l_orderkey = o_orderkey", nil)
		must(t, err)
		var stats runtime.Stats
		must(t, query.Write(t.Context(), io.Discard, runtime.FormatCSV, runtime.WithStats(&stats)))
		for _, w := range stats.Shares {
			if stats.PartitionedJoins != 1 || w.LargestTableRows < orders/4 || w.LargestTableRows > orders/2 {
				t.Errorf("%d joins were partitioned, and %s held %d rows of %d", stats.PartitionedJoins, w.Name, w.LargestTableRows, orders)
			}
		}
	})
	t.Run("columns stay resident", func(t *testing.T) {
		if first, second := s.check(t, db, 3, runtime.InMemory), s.check(t, db, 3, runtime.InMemory); first.BytesRead == 0 || second.BytesRead > 0 {
			t.Errorf("the runs read %d and %d bytes", first.BytesRead, second.BytesRead)
		}
	})
	t.Run("errors and cancelling", func(t *testing.T) { s.failOnCluster(t, db) })

	options.MemoryLimit, testhook.Of(&options).AfterExchange = 0, k.afterExchange
	db = s.open(t, options)
	t.Run("a filter goes ahead of the rows", func(t *testing.T) {
		const join = "SELECT max(o_comment), max(l_comment) FROM lineitem JOIN orders ON l_orderkey = o_orderkey"
		session := db.NewSession()
		defer session.Close()
		_, all := textOf(t, session, join)
		_, few := textOf(t, session, join+" WHERE o_custkey % 8 = 0")
		if few.PartitionedJoins != 1 || few.ExchangedBytes > all.ExchangedBytes/6 {
			t.Errorf("an eighth of the orders took %d bytes, and all %d", few.ExchangedBytes, all.ExchangedBytes)
		}
	})
	t.Run("recursion and sources in the client", func(t *testing.T) { s.carryToCluster(t, db) })
	t.Run("a worker is killed at each stage", func(t *testing.T) {
		k.left.Store(0)
		s.check(t, db, 21, runtime.Streaming)
		exchanges := -k.left.Load()
		step := exchanges / 4
		if testenv.Long() {
			step = 1
		}
		for after := exchanges; after > 0; after -= step {
			k.arm(t, db, int(after%clusterWorkers), after)
			s.check(t, db, 21, runtime.Streaming)
			if k.left.Load() > 0 {
				t.Errorf("no worker was killed after %d exchanges", after)
			}
		}
	})
	t.Run("a worker is killed once rows have come", func(t *testing.T) { killWhileStreaming(t, db, &k) })
	t.Run("a worker is killed while a data set is written", func(t *testing.T) {
		const sql = "SELECT l_shipmode, l_orderkey, l_linenumber, o_comment FROM lineitem JOIN orders ON l_orderkey = o_orderkey"
		query, err := db.Query(t.Context(), sql, nil)
		must(t, err)
		folder, oracle := t.TempDir(), openDuckDB(t)
		must(t, workload.Attach(oracle, s.folder, "VIEW"))
		written := "SELECT l_shipmode, l_orderkey, l_linenumber, o_comment FROM " + duck.Quote(filepath.Join(folder, "**", "*.parquet"))
		for _, killed := range []bool{false, true} {
			k.arm(t, db, 1, 0)
			if killed {
				k.left.Store(3 * clusterWorkers)
			}
			must(t, query.WriteDataSet(t.Context(), folder, runtime.DataSet{PartitionBy: []string{"l_shipmode"}}))
			differing, err := oracle.Column("SELECT count(*) FROM ((" + sql + " EXCEPT ALL " + written + ") UNION ALL (" + written + " EXCEPT ALL " + sql + "))")
			if files, _ := filepath.Glob(filepath.Join(folder, "*", "*")); err != nil || differing[0] != "0" || !killed && len(files) != clusterWorkers*7 {
				t.Errorf("%v rows differ in %d files: %v", differing, len(files), err)
			}
		}
		if k.left.Load() > 0 {
			t.Error("no worker was killed")
		}
	})
}

func (s *suite) failOnCluster(t *testing.T, db *gqc.Context) {
	run := func(ctx context.Context, sql string) error {
		query, err := db.Query(t.Context(), sql, nil)
		must(t, err)
		return query.Write(ctx, io.Discard, runtime.FormatCSV)
	}
	if err := run(t.Context(), "SELECT max(1 // (l_linenumber - 7)) FROM lineitem"); err == nil || !strings.Contains(err.Error(), "query:1:12: division by zero") {
		t.Errorf("the error is %v", err)
	}
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		err := run(ctx, "SELECT max(a.l_orderkey + b.o_orderkey + c.c_custkey) FROM lineitem a, orders b, customer c")
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the error is %v", err)
		}
	}
	s.check(t, db, 6, runtime.Streaming)
}

func textOf(t *testing.T, db *gqc.Session, sql string) (string, runtime.Stats) {
	t.Helper()
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	var text strings.Builder
	var stats runtime.Stats
	must(t, query.Write(t.Context(), &text, runtime.FormatCSV, runtime.WithStats(&stats)))
	return text.String(), stats
}

// carryToCluster compares with one process.
func (s *suite) carryToCluster(t *testing.T, db *gqc.Context) {
	type label struct {
		Key  int64
		Name *string
		Tags []int32
	}
	labels := make([]label, 40_000)
	for i := range labels {
		labels[i] = label{Key: int64(i * 7 % 40_000), Tags: []int32{int32(i), 1}}
		if i%3 > 0 {
			labels[i].Name = new(strconv.Itoa(i))
		}
	}
	alone := s.open(t, runtime.Options{Device: runtime.CPU})
	var sessions []*gqc.Session
	for _, each := range []*gqc.Context{db, alone} {
		each.CreateTable("labels", runtime.Slice(labels))
		each.CreateTable("nobody", runtime.Slice([]label{}))
		each.CreateTable("here", runtime.ParquetFS(os.DirFS(s.folder), "nation"))
		session := each.NewSession()
		defer session.Close()
		_, err := session.Exec(t.Context(), "CREATE TEMP TABLE rich AS SELECT c_custkey, c_name FROM customer WHERE c_acctbal > 9000", nil)
		must(t, err)
		sessions = append(sessions, session)
	}
	for _, sql := range []string{
		"FROM labels",
		"FROM labels LIMIT 5 OFFSET 20000",
		"SELECT count(*), count(name), max(name), sum(tags[1]) FROM lineitem JOIN labels ON l_orderkey = key",
		"SELECT count(*) FROM labels LEFT JOIN nobody USING (key)",
		"SELECT n_name, count(*) FROM here JOIN customer ON n_nationkey = c_nationkey GROUP BY ALL ORDER BY ALL",
		"SELECT c_name, sum(o_totalprice) FROM rich JOIN orders ON o_custkey = c_custkey GROUP BY ALL ORDER BY ALL",
		`WITH RECURSIVE reached(key) AS (SELECT c_custkey FROM customer WHERE c_custkey < 50
			UNION SELECT (o_orderkey % 3000)::BIGINT FROM reached JOIN orders ON o_custkey = key) SELECT count(*), sum(key) FROM reached`,
	} {
		got, _ := textOf(t, sessions[0], sql)
		if want, _ := textOf(t, sessions[1], sql); got != want {
			t.Errorf("%s gave %.200s, want %.200s", sql, got, want)
		}
	}
	type wide struct{ Text string }
	db.CreateTable("large", runtime.Slice(slices.Repeat([]wide{{strings.Repeat("x", 1<<20)}}, 70)))
	query, err := db.Query(t.Context(), "SELECT max(text) FROM large", nil)
	must(t, err)
	if err := query.Write(t.Context(), io.Discard, runtime.FormatCSV); err == nil || !strings.Contains(err.Error(), "table large: a query takes at most 64 MiB") {
		t.Errorf("the error is %v", err)
	}
}

// killWhileStreaming takes results that are too large to have been fetched by then. The groups come in another order each time.
func killWhileStreaming(t *testing.T, db *gqc.Context, k *killer) {
	const count = 600_000
	type row struct {
		N    int64
		Text string
	}
	fields := func(r *row) []any { return []any{&r.N, &r.Text} }
	for _, sql := range []string{
		"SELECT range AS n, repeat('x', 40 + range % 9) AS text FROM range(600000)",
		"SELECT range % 600000 AS n, max(repeat('x', 40 + range % 9)) AS text FROM range(700000) GROUP BY n",
	} {
		k.arm(t, db, clusterWorkers-1, 0)
		query, err := db.Query(t.Context(), sql, nil)
		must(t, err)
		seen, rows := make([]bool, count), 0
		for r, err := range runtime.Iter(t.Context(), query, fields) {
			must(t, err)
			if seen[r.N] {
				t.Fatalf("%s gave %d twice", sql, r.N)
			}
			seen[r.N] = true
			rows++
			if rows == 1 {
				k.left.Store(1)
				k.afterExchange()
			}
		}
		if rows != count {
			t.Errorf("%s gave %d rows", sql, rows)
		}
	}
	// No task of this one would ever end.
	query, err := db.Query(t.Context(), "SELECT range AS n, '' AS text FROM range(100000000000000)", nil)
	must(t, err)
	for _, err := range runtime.Iter(t.Context(), query, fields) {
		must(t, err)
		break
	}
}
