package runtime_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestCancelling(t *testing.T) {
	path := writeFile(t, sales(0, 20_000), parquet.MaxRowsPerRowGroup(1000))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.MaxRowsPerPartition = 500
		db := open(t, options, path)
		query, err := db.Query(t.Context(), "SELECT id FROM t", nil)
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		rows := 0
		for _, err = range query.Rows(ctx) {
			rows++
			cancel()
		}
		if !errors.Is(err, context.Canceled) || rows > 501 {
			t.Errorf("after %d rows the error is %v", rows, err)
		}
		must(t, db.Close())
		if err := query.Write(t.Context(), io.Discard, runtime.FormatCSV); !errors.Is(err, runtime.ErrClosed) {
			t.Errorf("on a closed engine the error is %v", err)
		}
		options.Timeout = time.Nanosecond
		if _, _, err := try(t, open(t, options, path), "SELECT id FROM t"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("past the timeout the error is %v", err)
		}
	})
}

// These queries would take years, so the test ends only if their loops notice. How soon is in the log.
func TestCancellingEndlessWork(t *testing.T) {
	path := writeFile(t, sales(0, 7000))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, path)
		const few = "a.id < $n AND b.id < $n AND c.id < $n AND d.id < $n AND e.id < $n"
		for _, sql := range []string{
			"SELECT max(a.id + b.id + c.id + d.id + e.id) FROM t a, t b, t c, t d, t e WHERE " + few,
			"SELECT a.id FROM t a JOIN t b ON a.shop = b.shop JOIN t c ON b.shop = c.shop JOIN t d ON c.shop = d.shop JOIN t e ON d.shop = e.shop " +
				"WHERE a.id + b.id + c.id + d.id + e.id < 0 AND " + few,
		} {
			run := func(ctx context.Context, n int) error {
				query, err := db.Query(t.Context(), sql, map[string]any{"n": n})
				must(t, err)
				return query.Write(ctx, io.Discard, runtime.FormatCSV)
			}
			must(t, run(t.Context(), 0)) // which compiles the kernels
			deadline := time.Now().Add(500 * time.Millisecond)
			ctx, cancel := context.WithDeadline(t.Context(), deadline)
			if err := run(ctx, 7000); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s\n gave %v", sql, err)
			}
			t.Logf("stopped after %s", time.Since(deadline))
			cancel()
			must(t, run(t.Context(), 0))
		}
	})
}
