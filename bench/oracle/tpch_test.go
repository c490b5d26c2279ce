package oracle

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/tpch"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// tpchSuite is the tables at a small scale, in several files, and DuckDB's answers.
type tpchSuite struct {
	folder  string
	queries []string
	answers []answer.Answer
}

func newTPCH(t *testing.T) *tpchSuite {
	s, oracle := &tpchSuite{folder: t.TempDir()}, openDuckDB(t)
	for part := range 3 {
		must(t, tpch.WritePart(s.folder, 0.02, "snappy", part, 3))
	}
	must(t, tpch.Attach(oracle, s.folder, "TABLE"))
	queries, err := tpch.Queries(oracle)
	must(t, err)
	for _, sql := range append(queries, tpch.ExtraQueries()...) {
		want, err := oracle.Answer(sql)
		must(t, err)
		s.queries, s.answers = append(s.queries, sql), append(s.answers, want)
	}
	return s
}

func (s *tpchSuite) open(t *testing.T, options runtime.Options) *gqc.Context {
	db := openGQC(t, options)
	for _, table := range tpch.Tables {
		db.CreateTable(table, runtime.Parquet(filepath.Join(s.folder, table)))
	}
	return db
}

// check runs the query with a number, from 1.
func (s *tpchSuite) check(t *testing.T, db *gqc.Context, number int, executor runtime.Executor) (stats runtime.Stats) {
	t.Helper()
	query, err := db.Query(t.Context(), s.queries[number-1], nil)
	must(t, err)
	got, err := answer.Of(t.Context(), query, runtime.WithExecutor(executor), runtime.WithStats(&stats))
	must(t, err)
	must(t, got.Check(s.answers[number-1]))
	return stats
}

// each runs a test for every query, side by side. The simulator takes the extra ones only in the long tests.
func (s *tpchSuite) each(t *testing.T, options runtime.Options, test func(t *testing.T, number int)) {
	for number := 1; number <= len(s.queries) && (number <= 22 || options.Device != runtime.GPU || testenv.Long()); number++ {
		t.Run(fmt.Sprint("Q", number), func(t *testing.T) {
			t.Parallel()
			test(t, number)
		})
	}
}

func TestTPCH(t *testing.T) {
	s := newTPCH(t)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) {
			s.check(t, db, number, runtime.Streaming)
			s.check(t, db, number, runtime.InMemory)
		})
	})
	t.Run("spilling", func(t *testing.T) {
		options := runtime.Options{Device: runtime.CPU}
		options.Testing.StateRoom = 64 << 10
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) { s.check(t, db, number, runtime.Streaming) })
	})
	t.Run("two GPUs", func(t *testing.T) {
		options := testenv.SimulatedGPUs(t, 2)
		options.MaxRowsPerPartition, options.BroadcastLimit = 8000, 128<<10
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) {
			if stats := s.check(t, db, number, runtime.Streaming); strings.Contains(s.queries[number-1], "lineitem") {
				checkShared(t, stats, 2, runtime.GPU)
			}
		})
	})
	t.Run("cluster", func(t *testing.T) { s.onCluster(t) })
}

// checkShared wants each worker to have scanned a fair part of the rows.
func checkShared(t *testing.T, stats runtime.Stats, workers int, device runtime.Device) {
	t.Helper()
	var total int64
	for _, w := range stats.Shares {
		total += w.RowsScanned
	}
	if stats.Workers != workers || stats.Device != device || slices.ContainsFunc(stats.Shares, func(w runtime.WorkerStats) bool { return w.RowsScanned < total/10 }) {
		t.Errorf("the work was shared as %+v", stats.Shares)
	}
}
