package runtime_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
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

// Each search would take hours. The warm-up has a text too short for that.
func TestCancellingOneLongSearch(t *testing.T) {
	path := writeFile(t, []sale{{ID: 0, Note: "aaa"}, {ID: 1, Note: strings.Repeat("a", 8<<20)}}, parquet.Compression(&parquet.Uncompressed))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, path)
		for _, search := range []string{
			"length(regexp_replace(note, 'a+b|a', 'b', 'g'))",
			"length(regexp_replace(note, '(a{1,60})+b|a', '\\1', 'g'))",
			"length(regexp_replace(repeat('a', id * 1000000), 'a+b|a', 'b', 'g'))",
			"note LIKE '%' || left(note, id * 4000000) || 'b'",
			"length(trim(note, repeat('b', id * 16000000) || 'a'))",
			"note GLOB '*' || left(note, id * 4000000) || 'b'",
			"levenshtein(note, left(note, id * 100000))",
		} {
			run := func(ctx context.Context, id int) error {
				query, err := db.Query(t.Context(), "SELECT "+search+" FROM t WHERE id = $id", map[string]any{"id": id})
				must(t, err)
				return query.Write(ctx, io.Discard, runtime.FormatCSV)
			}
			must(t, run(t.Context(), 0))
			deadline := time.Now().Add(300 * time.Millisecond)
			ctx, cancel := context.WithDeadline(t.Context(), deadline)
			if err := run(ctx, 1); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s gave %v", search, err)
			}
			t.Logf("stopped after %s", time.Since(deadline))
			cancel()
			must(t, run(t.Context(), 0))
		}
	})
}

func TestALongSearchOfConstantsIsLeftToTheRun(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU, Timeout: time.Second})
	_, _, err := try(t, db, "SELECT regexp_replace(repeat('a', 1000000), 'a+b|a', 'b', 'g')")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}

func TestPlanningHeedsTheContextAndTheTimeout(t *testing.T) {
	const sql = "SELECT n + 1 FROM (VALUES (1), (2)) v(n)"
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := open(t, runtime.Options{Device: runtime.CPU}).Query(ctx, sql, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled, the error is %v", err)
	}
	_, err := open(t, runtime.Options{Device: runtime.CPU, Timeout: time.Nanosecond}).Query(t.Context(), sql, nil)
	wantError(t, err, "planning the query took longer")
}
