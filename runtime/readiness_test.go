//go:build linux && amd64

package runtime_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/runtime"
)

// watchedGPU is a simulated one that counts what is done to it.
type watchedGPU struct {
	allocations, loads atomic.Int64
	launched           chan struct{}
}

// watchGPU returns the options of an engine under Auto, which expects a GPU to take readyTime to get ready.
func watchGPU(t *testing.T, readyTime time.Duration) (*watchedGPU, runtime.Options) {
	w := &watchedGPU{launched: make(chan struct{})}
	launch := sync.OnceFunc(func() { close(w.launched) })
	options := simulated(t, &simgpu.Driver{Fault: func(call string) error {
		switch call {
		case "Alloc":
			w.allocations.Add(1)
		case "Load":
			w.loads.Add(1)
		case "Launch":
			launch()
		}
		return nil
	}})
	options.Device = runtime.Auto
	testhook.Of(&options).GPUReadyTime = readyTime
	return w, options
}

func wantDevice(t *testing.T, stats runtime.Stats, device runtime.Device, reason string) {
	t.Helper()
	if stats.Device != device || stats.FellBack || !strings.Contains(stats.DeviceReason, reason) {
		t.Errorf("it ran on the %s (%s), and FellBack is %t", stats.Device, stats.DeviceReason, stats.FellBack)
	}
}

func prepared(t *testing.T, db *gqc.Context, sql string) *runtime.Query {
	query, err := db.Query(t.Context(), sql, nil)
	must(t, err)
	return query
}

const lastSale = "SELECT max(id) FROM t"

func TestShortQueriesDoNotStartTheGPU(t *testing.T) {
	gpu, options := watchGPU(t, time.Hour)
	db := open(t, options, writeFile(t, sales(0, 100)))
	db.Engine().Expect(prepared(t, db, lastSale), prepared(t, db, lastSale))
	stats := expect(t, db, lastSale, "99")
	wantDevice(t, stats, runtime.CPU, "no GPU had been started")
	must(t, db.Close())
	if gpu.allocations.Load() > 0 || stats.Rows != 1 || stats.BytesRead == 0 {
		t.Errorf("the GPU had %d allocations, and the statistics are %+v", gpu.allocations.Load(), stats)
	}
}

func TestResidentColumnsAndPrepareWaitForTheGPU(t *testing.T) {
	_, options := watchGPU(t, time.Hour)
	path := writeFile(t, sales(0, 100))
	wantDevice(t, expect(t, open(t, options, path), lastSale, "99", runtime.WithExecutor(runtime.InMemory)), runtime.GPU, "")

	engine := open(t, options).Engine()
	program := compile(t, "CREATE TABLE t (id BIGINT NOT NULL)", lastSale).Program()
	tables := map[string]runtime.Source{"t": runtime.Parquet(path)}
	must(t, engine.Prepare(t.Context(), program, tables))
	var stats runtime.Stats
	_, err := only[int64](t, engine.Query(program, "query", tables, nil), runtime.WithStats(&stats))
	must(t, err)
	wantDevice(t, stats, runtime.GPU, "")
}

func TestARepeatedQueryReachesTheGPU(t *testing.T) {
	_, options := watchGPU(t, time.Hour)
	options.CacheDir = t.TempDir()
	db := open(t, options)
	_, err := db.Engine().Devices() // starts it
	must(t, err)
	stats := expect(t, db, "SELECT 7", "7")
	wantDevice(t, stats, runtime.CPU, "had not been compiled")
	for stats.Device != runtime.GPU {
		time.Sleep(10 * time.Millisecond)
		stats = expect(t, db, "SELECT 8", "8")
	}
	if stats.DeviceReason != "GPU 0 is Simulated GPU" {
		t.Errorf("the reason is %q", stats.DeviceReason)
	}
}

func TestAnEngineThatStaysOpenStartsTheGPU(t *testing.T) {
	_, options := watchGPU(t, 20*time.Millisecond)
	db := open(t, options)
	for expect(t, db, "SELECT 7", "7").Device != runtime.GPU {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestALongQueryWithALargeResultGoesToTheGPU(t *testing.T) {
	const rows = 50_000
	_, options := watchGPU(t, time.Nanosecond)
	db := open(t, options, writeFile(t, sales(0, rows)))
	var want []string
	for _, row := range sales(0, rows) {
		want = append(want, row.Note)
	}
	stats := expect(t, db, "SELECT note FROM t", strings.Join(want, " "))
	if stats.Device != runtime.GPU || stats.Rows != rows {
		t.Errorf("the statistics are %+v", stats)
	}
}

func TestALongQueryWithNoUsableGPUGivesAllItsRowsAndSaysWhy(t *testing.T) {
	const rows = 50_000
	_, options := watchGPU(t, time.Nanosecond)
	testhook.Of(&options).NoNVRTC = true
	got, stats, err := try(t, open(t, options, writeFile(t, sales(0, rows))), "SELECT note FROM t")
	must(t, err)
	if strings.Count(got, "a note") != rows || !stats.FellBack || !strings.Contains(stats.DeviceReason, "NVRTC") {
		t.Errorf("the statistics are %+v", stats)
	}
}

func TestASmallResultAndClosingDoNotWaitForTheCompiler(t *testing.T) {
	_, options := watchGPU(t, time.Nanosecond)
	options.CacheDir = t.TempDir()
	testhook.Of(&options).Compiler = stuckCompiler{begun: func() {}, over: t.Context().Done()}
	db := open(t, options, writeFile(t, sales(0, 100)))
	wantDevice(t, expect(t, db, "SELECT id FROM t WHERE id < 3", "0 1 2"), runtime.CPU, "the CPU was sooner")
	must(t, db.Close())
}

// slowReader is slow past an offset, from when it is told to be until a channel is closed.
type slowReader struct {
	io.ReaderAt
	from   int64
	isSlow atomic.Bool
	until  <-chan struct{}
}

func (r *slowReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.isSlow.Load() && offset >= r.from {
		select {
		case <-r.until:
		case <-time.After(time.Second):
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func TestAQueryThatTurnsOutLongIsTakenOver(t *testing.T) {
	contents, err := os.ReadFile(writeFile(t, sales(0, 5000), parquet.MaxRowsPerRowGroup(10)))
	must(t, err)
	gpu, options := watchGPU(t, 100*time.Millisecond)
	options.MaxRowsPerPartition = 1000
	// The GPU reads a pass of 100 row groups before it launches anything.
	reader := &slowReader{ReaderAt: bytes.NewReader(contents), from: int64(len(contents)) / 4, until: gpu.launched}
	db := open(t, options)
	db.CreateTable("t", runtime.ParquetReader(reader, int64(len(contents))))
	query := prepared(t, db, "SELECT sum(amount) FROM t")
	reader.isSlow.Store(true)
	var stats runtime.Stats
	got, err := answer.Of(t.Context(), query, runtime.WithStats(&stats))
	if err != nil || got.Rows[0] != "247500" || stats.RowGroupsRead != 500 {
		t.Errorf("it gave %v and %v, from %d row groups", got.Rows, err, stats.RowGroupsRead)
	}
	wantDevice(t, stats, runtime.GPU, "took over from the CPU")
}

// signallingCompiler reports each compilation that has ended.
type signallingCompiler struct {
	simgpu.Compiler
	ended chan struct{}
}

func (c signallingCompiler) Compile(source cuda.Source, arch int) (cuda.Images, error) {
	defer func() { c.ended <- struct{}{} }()
	return c.Compiler.Compile(source, arch)
}

func TestExpectedQueriesAreCompiledBeforeTheyRun(t *testing.T) {
	ended := make(chan struct{}, 10)
	options := simulated(t, &simgpu.Driver{})
	options.CacheDir = t.TempDir()
	testhook.Of(&options).Compiler = signallingCompiler{ended: ended}
	db := open(t, options)
	db.Engine().Expect(prepared(t, db, "SELECT 7"), prepared(t, db, "SELECT 8"))
	<-ended
	expect(t, db, "SELECT 9", "9")
	if len(ended) > 0 {
		t.Error("it was compiled again")
	}
}

func TestChangedLiteralsAndNamesLoadNoKernel(t *testing.T) {
	const sql = `SELECT sum(%s * %d) + %d FROM %s WHERE id BETWEEN %d AND %d AND (note LIKE '%%%s' OR note = '%s' OR shop IN (%s))`
	path := writeFile(t, sales(0, 100))
	for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
		gpu, options := watchGPU(t, 0)
		options.Device, options.Executor = runtime.GPU, executor
		db := open(t, options, path)
		db.CreateTable("u", runtime.Parquet(path))
		expect(t, db, fmt.Sprintf(sql, "amount", 2, 2, "t", 2, 12, "e 5", "a note on sale 12", "3, 9"), "62")
		loads := gpu.loads.Load()
		expect(t, db, fmt.Sprintf(sql, "amount", 3, 1000, "u", 20, 25, "21", "a note on sale 20", "4, 1"), "1264")
		if executor == runtime.Streaming { // nor does their size matter
			expect(t, db, fmt.Sprintf(sql, "amount", 1<<40, 5, "t", -1<<40, 3, "a note on sale 1", "short", "5, 6"), fmt.Sprint(1<<40+5))
		}
		if gpu.loads.Load() != loads {
			t.Errorf("%s: %d more kernels were loaded", executor, gpu.loads.Load()-loads)
		}
	}
}

func TestNarrowLiteralsCompareRightlyWithWideColumns(t *testing.T) {
	type row struct {
		N int64 `parquet:"n,plain"`
	}
	options := simulated(t, &simgpu.Driver{})
	options.Executor = runtime.InMemory
	db := open(t, options, writeFile(t, []row{{-1 << 40}, {-1 << 31}, {5}, {1<<31 - 2}, {1<<31 - 1}, {1<<32 + 5}}))
	for literal, want := range map[int64]string{5: "2,1", -1<<31 + 2: "2,0", 1<<31 - 2: "3,1", 1<<31 - 1: "4,1", -1 << 31: "1,1"} {
		expect(t, db, fmt.Sprintf("SELECT count(*) FILTER (n < %d), count(*) FILTER (%[1]d = n) FROM t", literal), want)
	}
}

func TestAChangeToOneGeneratedQueryLeavesTheCubinsOfOthers(t *testing.T) {
	var calls atomic.Int64
	options := simulated(t, &simgpu.Driver{})
	options.CacheDir = t.TempDir()
	testhook.Of(&options).Compiler = countingCompiler{simgpu.Compiler{}, &calls}
	kept := compile(t, "", "-- name: Kept :one\nSELECT 1")
	for _, other := range []string{"SELECT 2", "SELECT 'a', 3"} {
		changed := compile(t, "", "-- name: Changed :one\n"+other)
		program := runtime.NewProgram(compiler.IR(changed, kept), compiler.CUDA(changed, kept))
		got, err := only[int64](t, open(t, options).Engine().Query(program, "Kept", nil, nil))
		if got != 1 || err != nil || calls.Load() != 1 {
			t.Errorf("it gave %d and %v, after %d compilations", got, err, calls.Load())
		}
	}
}
