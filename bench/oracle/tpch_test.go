package oracle

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gqc-dev/gqc/bench/tpch"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestTPCH(t *testing.T) {
	folder, oracle := t.TempDir(), openDuckDB(t)
	for part := range 2 {
		must(t, tpch.WritePart(folder, 0.02, "snappy", part, 2))
	}
	must(t, tpch.Attach(oracle, folder, "TABLE"))
	queries, err := tpch.Queries(oracle)
	must(t, err)
	queries = append(queries, tpch.ExtraQueries()...)
	answers := make([]answer.Answer, len(queries))
	for i, sql := range queries {
		answers[i], err = oracle.Answer(sql)
		must(t, err)
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := openGQC(t, options)
		for _, table := range tpch.Tables {
			db.CreateTable(table, runtime.Parquet(filepath.Join(folder, table)))
		}
		for i, sql := range queries {
			if options.Device == runtime.GPU && i >= 22 && !testenv.Long() {
				break
			}
			t.Run(fmt.Sprint("Q", i+1), func(t *testing.T) {
				t.Parallel()
				query, err := db.Query(t.Context(), sql, nil)
				must(t, err)
				for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
					got, err := answer.Of(t.Context(), query, runtime.WithExecutor(executor))
					must(t, err)
					must(t, got.Check(answers[i]))
				}
			})
		}
	})
}
