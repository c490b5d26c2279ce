//go:build linux && amd64

package runtime_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/simgpu"
	"github.com/gqc-dev/gqc/internal/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func simulated(t *testing.T, driver *simgpu.Driver) runtime.Options {
	if testenv.RealGPU() {
		t.Skip("skipped: this needs the simulated GPU")
	}
	options := testenv.GPU(t)
	options.Testing.Driver = driver
	return options
}

// The simulated device's Close fails if a buffer has leaked.
func TestAnyAllocationMayFail(t *testing.T) {
	path := writeFile(t, sales(0, 100))
	const sql = "SELECT note, sum(amount) FROM t GROUP BY note ORDER BY 2 DESC LIMIT 1"
	for _, executor := range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
		for failing, reached := int64(1), true; reached; failing++ {
			var left atomic.Int64
			options := simulated(t, &simgpu.Driver{Fault: func(call string) error {
				if call == "Alloc" && left.Add(-1) == 0 {
					return cuda.ErrOutOfMemory
				}
				return nil
			}})
			options.Executor, options.Testing.ExactAllocations = executor, true
			db := open(t, options, path)
			left.Store(failing)
			_, _, err := try(t, db, sql)
			if reached = left.Swap(-1) <= 0; reached != errors.Is(err, cuda.ErrOutOfMemory) {
				t.Fatalf("when allocation %d fails, the error is %v", failing, err)
			}
			expect(t, db, sql, "a note on sale 99,99")
			must(t, db.Close())
		}
	}
}

func TestAFaultRetiresTheDevice(t *testing.T) {
	options := simulated(t, &simgpu.Driver{Fault: func(call string) error {
		return map[string]error{"Launch": cuda.ErrFault}[call]
	}})
	options.Device = runtime.Auto
	db := open(t, options, writeFile(t, sales(0, 100)))
	if _, _, err := try(t, db, "SELECT max(id) FROM t"); !errors.Is(err, runtime.ErrDeviceFault) {
		t.Fatalf("the error is %v", err)
	}
	if stats := expect(t, db, "SELECT max(id) FROM t", "99"); !stats.FellBack {
		t.Errorf("the next query ran on the %s: %s", stats.Device, stats.DeviceReason)
	}
}

func TestChoosingAmongGPUs(t *testing.T) {
	options := simulated(t, &simgpu.Driver{Count: 3})
	for _, choice := range []string{"2", "GPU-simulated-2"} {
		options.GPUs = []string{choice, "0"}
		if stats := expect(t, open(t, options), "SELECT 1", "1"); stats.DeviceReason != "GPU 2 is Simulated GPU" {
			t.Errorf("%s chose: %s", choice, stats.DeviceReason)
		}
	}
	options.GPUs = []string{"3"}
	_, err := runtime.Open(options)
	wantError(t, err, "not one of the 3 visible GPUs")
}

type countingCompiler struct {
	cuda.Compiler
	calls *atomic.Int64
}

func (c countingCompiler) Compile(source cuda.Source, arch int) ([]byte, error) {
	c.calls.Add(1)
	return c.Compiler.Compile(source, arch)
}

func TestTheCubinCache(t *testing.T) {
	var calls, warnings atomic.Int64
	options := simulated(t, &simgpu.Driver{})
	options.CacheDir, options.Testing.Compiler = t.TempDir(), countingCompiler{simgpu.Compiler{}, &calls}
	options.Warn = func(string) { warnings.Add(1) }
	run := func(step string, wantCalls, wantWarnings int64) {
		expect(t, open(t, options), "SELECT 1", "1")
		if calls.Load() != wantCalls || warnings.Load() != wantWarnings {
			t.Fatalf("after %s: %d compilations and %d warnings", step, calls.Load(), warnings.Load())
		}
	}
	run("a first run", 1, 0)
	run("a second run", 1, 0)
	cubins, _ := filepath.Glob(filepath.Join(options.CacheDir, "*"))
	must(t, os.Truncate(cubins[0], 100))
	run("damage", 2, 0)
	run("healing", 2, 0)
	options.CacheDir = cubins[0] // a file, so nothing can be put under it
	run("a cache that cannot be written", 3, 1)
}
