package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// each runs a test for every query, side by side. The simulator takes the extra ones only in the long tests.
func (s *suite) each(t *testing.T, options runtime.Options, test func(t *testing.T, number int)) {
	for number := 1; number <= len(s.queries) && (number <= 22 || options.Device != runtime.GPU || testenv.Long()); number++ {
		t.Run(fmt.Sprint("Q", number), func(t *testing.T) {
			t.Parallel()
			test(t, number)
		})
	}
}

// sampledExecutor is the only one that the simulator runs a query in, since each has kernels of its own to compile.
func sampledExecutor(number int) runtime.Executor {
	if number%2 == 0 {
		return runtime.InMemory
	}
	return runtime.Streaming
}

func TestTPCH(t *testing.T) {
	s := newSuite(t, workload.TPCH, 0.02, 3)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) {
			for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
				if !testenv.Sampled(options) || executor == sampledExecutor(number) {
					s.check(t, db, number, executor)
				}
			}
		})
	})
	t.Run("spilling", func(t *testing.T) {
		options := runtime.Options{Device: runtime.CPU}
		testhook.Of(&options).StateRoom = 64 << 10
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) { s.check(t, db, number, runtime.Streaming) })
	})
	t.Run("two GPUs", func(t *testing.T) {
		options := testenv.SimulatedGPUs(t, 2)
		options.MaxRowsPerPartition, options.BroadcastLimit = 8000, 128<<10
		db := s.open(t, options)
		s.each(t, options, func(t *testing.T, number int) {
			if testenv.Sampled(options) && sampledExecutor(number) != runtime.Streaming {
				t.Skip("skipped: the long tests have this")
			}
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
