//go:build linux && !nogpu

package cuda

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mockNVML has the signatures and the structs of nvml.h.
const mockNVML = `#include <string.h>
struct Rates { unsigned gpu, memory; };
struct Memory { unsigned long long total, free, used; };
extern "C" {
int nvmlInit_v2() { return 0; }
int nvmlDeviceGetHandleByUUID(const char* id, void** device) { *device = (void*)7; return strcmp(id, "GPU-1") ? 6 : 0; }
int nvmlDeviceGetUtilizationRates(void* device, Rates* r) { *r = {93, 5}; return device != (void*)7; }
int nvmlDeviceGetMemoryInfo(void* device, Memory* m) { *m = {80ull << 30, 50ull << 30, 30ull << 30}; return device != (void*)7; }
}`

func TestUsageIsReadFromNVML(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mock.so")
	cmd := exec.Command("c++", "-x", "c++", "-shared", "-fPIC", "-o", path, "-")
	if cmd.Stdin = strings.NewReader(mockNVML); cmd.Err != nil {
		t.Skip("skipped:", cmd.Err)
	} else if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	loadNVML = func() (*library, error) { return openLibrary(path) }
	if usage, err := usageOf("GPU-1"); err != nil || usage != (Usage{93, 30 << 30, 80 << 30}) {
		t.Errorf("got %+v, %v", usage, err)
	}
	if _, err := usageOf("GPU-2"); err == nil {
		t.Error("an unknown GPU has a usage")
	}
}
