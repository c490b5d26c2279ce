package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestManyQueriesAtOnce(t *testing.T) {
	path := writeFile(t, sales(0, 7000), parquet.MaxRowsPerRowGroup(1000))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options, path)
		var queries sync.WaitGroup
		for i := range 24 {
			queries.Go(func() {
				query, err := db.Query(t.Context(), "SELECT count(*) FROM t WHERE id < $n AND note <> '' GROUP BY shop LIMIT 1", map[string]any{"n": 7 * (i + 1)})
				var count int
				if err == nil {
					executor := runtime.WithExecutor([]runtime.Executor{runtime.Streaming, runtime.InMemory}[i%2])
					count, err = runtime.One(t.Context(), query, func(n *int) []any { return []any{n} }, executor)
				}
				if err != nil || count != i+1 {
					t.Errorf("query %d gave %d, %v", i, count, err)
				}
			})
		}
		queries.Wait()
	})
}

func TestAStalledConsumerBlocksNobody(t *testing.T) {
	path := writeFile(t, sales(0, 20_000), parquet.MaxRowsPerRowGroup(1000))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		options.GPUFraction, options.PinnedPoolSize, options.MaxRowsPerPartition = 1, 1, 500
		db := open(t, options, path)
		query, err := db.Query(t.Context(), "SELECT id FROM t", nil)
		must(t, err)
		next, abandon := iter.Pull2(query.Rows(t.Context()))
		defer abandon()
		_, err, _ = next()
		must(t, err)
		expect(t, db, "SELECT max(id) FROM t", "19999")
	})
}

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

func TestAConsumersPanicIsItsOwn(t *testing.T) {
	query, err := open(t, runtime.Options{Device: runtime.CPU}).Query(t.Context(), "SELECT 1", nil)
	must(t, err)
	defer func() {
		if got := recover(); got != "mine" {
			t.Errorf("recovered %v", got)
		}
	}()
	for range query.Rows(t.Context()) {
		panic("mine")
	}
}

func TestOptionsBeatTheEnvironmentWhichBeatsDetection(t *testing.T) {
	t.Setenv("GQC_PASS_READ_LIMIT", "2GiB")
	t.Setenv("GQC_CHUNK_READ_LIMIT", "1e6")
	t.Setenv("GQC_POOL_SIZE", "4MB")
	options := testenv.GPU(t)
	options.PassReadLimit = 12345
	devices, err := open(t, options).Engine().Devices()
	must(t, err)
	s := devices.Settings
	if got := fmt.Sprint(s["pass-read-limit"], s["chunk-read-limit"], s["pool-size"]); got != "12345 1000000 4000000" || s["device-memory-limit"] == int64(0) {
		t.Errorf("the settings are %v", s)
	}
	t.Setenv("GQC_MEMORY_LIMIT", "lots")
	_, err = runtime.Open(options)
	wantError(t, err, "GQC_MEMORY_LIMIT", "lots")
}

func TestHiddenGPUsAreNotUsed(t *testing.T) {
	for _, setting := range []string{"", "-1", "-1,0"} {
		t.Setenv("CUDA_VISIBLE_DEVICES", setting)
		options := testenv.GPU(t)
		if _, err := runtime.Open(options); !errors.Is(err, runtime.ErrNoGPU) {
			t.Errorf("with %q the error is %v", setting, err)
		}
		options.Device = runtime.Auto
		stats := expect(t, open(t, options), "SELECT 1", "1")
		if stats.Device != runtime.CPU || !stats.FellBack {
			t.Errorf("with %q the query ran on the %s", setting, stats.Device)
		}
		wantError(t, errors.New(stats.DeviceReason), "CUDA_VISIBLE_DEVICES")
	}
}
