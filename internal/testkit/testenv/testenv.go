// Package testenv finds what tests need: devices, NVRTC and shared files.
//
// GQC_TEST_GPU=1 puts a real GPU in place of the simulated one. GQC_TEST_NO_SKIPS=1 makes it a
// failure when a C++ compiler, NVRTC or Dask is missing. GQC_TEST_SANITIZER=1 suits the engine to compute-sanitizer.
package testenv

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/runtime"
)

// Skip skips a test for want of a tool, unless that is forbidden.
func Skip(t testing.TB, missing error) {
	t.Helper()
	if os.Getenv("GQC_TEST_NO_SKIPS") != "" {
		t.Fatalf("cannot run: %v", missing)
	}
	t.Skipf("skipped: %v", missing)
}

// RealGPU reports whether GPU tests run on hardware.
func RealGPU() bool { return os.Getenv("GQC_TEST_GPU") != "" }

// Long reports whether GQC_TEST_LONG asks for the slow tests too.
func Long() bool { return os.Getenv("GQC_TEST_LONG") != "" }

// OneIn returns how many of the SQL tests there are for each that is to run: GQC_TEST_ONE_IN, or else 1.
func OneIn() int {
	n, _ := strconv.Atoi(os.Getenv("GQC_TEST_ONE_IN"))
	return max(n, 1)
}

// Sampled reports whether a test should run only some of its cases, since the simulated GPU is slow.
func Sampled(options runtime.Options) bool {
	return options.Device == runtime.GPU && !RealGPU() && !Long()
}

// GPUOptions returns the options of an engine on the GPU under test.
func GPUOptions() (runtime.Options, error) {
	options := runtime.Options{Device: runtime.GPU, CacheDir: os.Getenv("GQC_CACHE_DIR")}
	if base, err := os.UserCacheDir(); err == nil && options.CacheDir == "" {
		options.CacheDir = filepath.Join(base, "gqc-test")
	}
	if os.Getenv("GQC_TEST_SANITIZER") != "" {
		testhook.Of(&options).ExactAllocations = true
		cuda.OneCallAtATime.Store(true)
	}
	if RealGPU() {
		return options, keepContext()
	}
	return options, simulate(&options, 1)
}

// keepContext opens the GPU for good, since making its context anew for each engine takes seconds on a busy machine.
var keepContext = sync.OnceValue(func() error {
	driver, err := cuda.LoadDriver()
	if err == nil {
		_, err = driver.Open(0)
	}
	return err
})

// GPU is GPUOptions, or a skip.
func GPU(t testing.TB) runtime.Options {
	t.Helper()
	options, err := GPUOptions()
	if err != nil {
		Skip(t, err)
	}
	return options
}

// SimulatedGPUs returns the options of an engine on several, or skips.
func SimulatedGPUs(t testing.TB, count int) runtime.Options {
	t.Helper()
	options := GPU(t)
	if RealGPU() {
		t.Skip("skipped: this needs the simulated GPU")
	} else if err := simulate(&options, count); err != nil {
		Skip(t, err)
	}
	return options
}

// OnEachDevice runs a subtest for the CPU and one for the GPU.
func OnEachDevice(t *testing.T, test func(t *testing.T, options runtime.Options)) {
	t.Run("cpu", func(t *testing.T) { test(t, runtime.Options{Device: runtime.CPU}) })
	t.Run("gpu", func(t *testing.T) { test(t, GPU(t)) })
}

// NVRTC returns the real compiler, or skips.
func NVRTC(t testing.TB) cuda.Compiler {
	t.Helper()
	compiler, _, err := cuda.FindNVRTC(90, 13000)
	if err != nil {
		Skip(t, err)
	}
	return compiler
}

// Shared returns a folder of the public test files, which lie outside the repository, or skips.
func Shared(t testing.TB, folder string) string {
	t.Helper()
	for up := ".."; len(up) < 16; up = filepath.Join(up, "..") {
		path := filepath.Join(up, "shared", "data", folder)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	t.Skipf("skipped: no ../shared/data/%s beside the repository", folder)
	return ""
}
