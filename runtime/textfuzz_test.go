//go:build linux && amd64

package runtime_test

import (
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// readAny fails the test if a file's error is gqc's own.
func readAny(t *testing.T, f textFolder, sql string, options ...runtime.CallOption) (string, error) {
	rows, _, err := try(t, f.Context, f.sql(sql), options...)
	if err != nil && (strings.Contains(err.Error(), "internal error") || strings.Contains(err.Error(), "changed while")) {
		t.Fatal(err)
	}
	return rows, err
}

// The device must give the host's rows, or its error. The columns are declared, so that few kernels are compiled.
func FuzzDeviceText(f *testing.F) {
	for _, text := range []string{
		"1,\"x\"\"y\nz, and much more\"\r\n-2.5e3,\n", "a;b\n1.234,5;31.12.2020 1:02 PM\n# x\n", "a | b\n 1 | 2020-01-01T00:00:00Z\n",
		"{\"a\":1,\"b\":\"a long \\u00e9 \\\" string\"}\n{\"b\":{\"c\":[1.50,null]},\"a\":-1e2}", `[{"b":"2020-01-01"}, null, {"a":"1"},]`,
	} {
		f.Add(text)
	}
	options := testenv.GPU(f)
	testhook.Of(&options).ExactAllocations, options.MaxRowsPerPartition = true, 3
	if !testenv.RealGPU() {
		options.Driver = simgpu.Sanitized(options.Driver)
	}
	folder := openTextFolder(f, options)
	f.Fuzz(func(t *testing.T, text string) {
		folder.write(t, "f", text)
		for _, columns := range []string{"{a: 'DOUBLE', b: 'VARCHAR'}", "{a: 'DECIMAL(9,2)', b: 'TIMESTAMPTZ'}"} {
			for _, reader := range []string{"read_csv", "read_json"} {
				sql := "SELECT a, b FROM " + reader + "('@/f', columns = " + columns + ")"
				want, hostErr := readAny(t, folder, sql, runtime.WithDevice(runtime.CPU))
				got, err := readAny(t, folder, sql)
				if got != want || (err == nil) != (hostErr == nil) {
					t.Fatalf("%s: the device gave %.200q, %v\nthe host gave %.200q, %v", sql, got, err, want, hostErr)
				}
			}
		}
	})
}
