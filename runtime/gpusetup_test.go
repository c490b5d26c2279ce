//go:build linux && amd64

package runtime_test

import (
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/exec/detect"
)

func TestAnIntegratedGPUAndTheHostShareOneMemory(t *testing.T) {
	// More than any machine has, so that the machine's own memory does not count.
	const vast = 1 << 50
	limitsOf := func(host, device, free int64) (int64, int64) {
		options := simulated(t, &simgpu.Driver{Memory: free, Integrated: true})
		options.MemoryLimit, options.DeviceMemoryLimit = host, device
		devices, err := open(t, options).Engine().Devices()
		must(t, err)
		return devices.Settings["memory-limit"].(int64), devices.Settings["device-memory-limit"].(int64)
	}
	for _, c := range []struct{ host, device, free, wantHost, wantDevice int64 }{
		{vast, 0, vast, vast / 2, vast / 2},
		{vast, 0, 10 << 30, vast - 9<<30, 9 << 30},
		{vast, vast / 4, vast, vast / 4 * 3, vast / 4},
		{vast, vast, vast, vast / 8, vast / 8 * 7},
		{1 << 20, 2 << 20, vast, 1 << 20, 2 << 20},
	} {
		host, device := limitsOf(c.host, c.device, c.free)
		if host != c.wantHost || device != c.wantDevice {
			t.Errorf("%+v gave %d for the host and %d for the device", c, host, device)
		}
	}
	// Other processes change what is available meanwhile. Counted twice, it would be 1.7 times as much.
	available := detect.HostMemory()
	host, device := limitsOf(0, 0, available)
	if host+device > available/4*5 || device < host/2 {
		t.Errorf("of %d bytes, the defaults give the host %d and the device %d", available, host, device)
	}
}

func TestQueriesOnTheCPULeaveAnIntegratedGPUItsMemory(t *testing.T) {
	const vast = 1 << 50
	options := simulated(t, &simgpu.Driver{Memory: vast, Integrated: true})
	options.MemoryLimit = vast
	if limit := open(t, options).Engine().Status().HostLimit; limit != vast/2 {
		t.Errorf("the host's ledger allows %d", limit)
	}
}

func TestAMIGInstanceIsChosenByItsUUIDAndReportsItsMemory(t *testing.T) {
	options := simulated(t, &simgpu.Driver{Count: 2, MIG: true})
	options.GPUs = []string{"MIG-simulated-1"}
	var gpus []runtime.GPUUsage
	options.OnQuery = func(r runtime.Report) { gpus = r.GPUs }
	expect(t, open(t, options), "SELECT 1", "1")
	if len(gpus) != 1 || gpus[0].Index != 1 || gpus[0].HasUtilization || gpus[0].UsedMemory == 0 {
		t.Errorf("the GPUs are %+v", gpus)
	}
}
