//go:build linux && amd64

package runtime_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func FuzzDevicePages(f *testing.F) { parquettest.FuzzPages(f, deviceCheck(f)) }

func FuzzDeviceLevels(f *testing.F) { parquettest.FuzzLevels(f, deviceCheck(f)) }

// The device must give the host's rows, or fail where it does. With -asan, the simulator checks
// every access that its kernels make.
func deviceCheck(f *testing.F) func(*testing.T, []byte) {
	options := testenv.GPU(f)
	testhook.Of(&options).ExactAllocations, options.MaxRowsPerPartition = true, 1000
	if !testenv.RealGPU() {
		options.Driver = simgpu.Sanitized(options.Driver)
	}
	db, err := gqc.Open(options)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() {
		if err := db.Close(); err != nil {
			f.Error(err)
		}
	})
	return func(t *testing.T, file []byte) {
		db.CreateTable("t", runtime.ParquetReader(bytes.NewReader(file), int64(len(file))))
		want, _, hostErr := try(t, db, "FROM t", runtime.WithDevice(runtime.CPU))
		got, _, err := try(t, db, "FROM t")
		if got != want || (err == nil) != (hostErr == nil) {
			t.Fatalf("the device gave %.200q, %v\nthe host gave %.200q, %v", got, err, want, hostErr)
		}
		if err != nil && !strings.Contains(err.Error(), `column "x", row group 0`) {
			t.Fatal(err)
		}
	}
}
