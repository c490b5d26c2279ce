package oracle

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// The simulator takes minutes to compile all the kernels, so outside the long tests it has these:
// a rollup, windows of each kind, and set operations.
var simulatedDS = []int{36, 51, 87}

func TestTPCDS(t *testing.T) {
	s := newSuite(t, workload.TPCDS, 0.1, 1)
	each := func(t *testing.T, options runtime.Options, executors ...runtime.Executor) {
		db := s.open(t, options)
		for number := 1; number <= len(s.queries); number++ {
			if options.Device == runtime.GPU && !testenv.Long() && !slices.Contains(simulatedDS, number) {
				continue
			}
			t.Run(fmt.Sprint("Q", number), func(t *testing.T) {
				t.Parallel()
				for _, executor := range executors {
					s.check(t, db, number, executor)
				}
			})
		}
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		executors := []runtime.Executor{runtime.Streaming, runtime.InMemory}
		if options.Device == runtime.GPU && !testenv.Long() {
			executors = executors[:1]
		}
		each(t, options, executors...)
	})
	t.Run("spilling on three workers", func(t *testing.T) {
		options := runtime.Options{Device: runtime.CPU, BroadcastLimit: 256 << 10}
		testhook.Of(&options).StateRoom, testhook.Of(&options).Workers = 1<<20, 3
		each(t, options, runtime.Streaming)
	})
}
