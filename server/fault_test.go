//go:build linux && amd64

package server

import (
	"errors"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// Under Auto the engine would go on with the CPU, for months and unnoticed.
func TestAFaultOfTheGPUStopsTheServer(t *testing.T) {
	var isFaulty atomic.Bool
	engine := testenv.SimulatedGPUs(t, 1)
	engine.Device, engine.Driver = runtime.Auto, &simgpu.Driver{Fault: func(call string) error {
		if call == "Launch" && isFaulty.Load() {
			return cuda.ErrFault
		}
		return nil
	}}
	f := startOn(t, engine, Options{})
	c := f.connect()
	c.expect("SELECT 1", "1")
	isFaulty.Store(true)
	c.refuses("SELECT 1", codes.Unavailable, "the GPU faulted")
	if err := f.wait(); !errors.Is(err, runtime.ErrDeviceFault) {
		t.Errorf("the server ends with %v", err)
	}
}
