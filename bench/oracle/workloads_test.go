package oracle

import (
	"fmt"
	"testing"

	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestWorkloadsBeyondTPC(t *testing.T) {
	for _, benchmark := range []workload.Benchmark{workload.Groups, workload.Events, workload.Clicks, workload.Nested, workload.Analyst} {
		t.Run(string(benchmark), func(t *testing.T) {
			oracle := openDuckDB(t)
			if _, err := benchmark.Queries(oracle); err != nil {
				t.Skip(err)
			}
			s := newSuite(t, benchmark, 0.13, 2)
			must(t, workload.Attach(oracle, s.folder, "TABLE"))
			testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
				if options.Device == runtime.GPU && !testenv.Long() {
					return
				}
				db := s.open(t, options)
				for i, sql := range s.queries {
					t.Run(fmt.Sprint("Q", i+1), func(t *testing.T) {
						query, err := db.Query(t.Context(), sql, nil)
						must(t, err)
						for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
							got, err := answer.Of(t.Context(), query, runtime.WithExecutor(executor))
							must(t, err)
							err = got.Check(s.answers[i])
							if err != nil && benchmark == workload.Clicks {
								err = workload.CheckTies(oracle, sql, s.answers[i], []answer.Answer{got})
							}
							must(t, err)
						}
					})
				}
			})
		})
	}
}
