// Package testhook is how the project's own tests put an engine into awkward conditions.
// Answers must not depend on any of them.
package testhook

import (
	"time"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// Settings are those conditions.
type Settings struct {
	// Compiler stands in for NVRTC, and NoNVRTC hides both.
	Compiler cuda.Compiler
	NoNVRTC  bool
	// GPUReadyTime, if not 0, is how long a GPU is expected to take to start and to compile a query's kernels.
	GPUReadyTime time.Duration

	// TinyStates starts every state with room for one row.
	TinyStates bool
	// StateRoom, if not 0, is the bytes past which a state spills.
	StateRoom int64
	// Workers, if above 1, runs a query as tasks on so many stand-ins for its one device.
	Workers int
	// AfterExchange, if set, is called each time that a worker has heard from all the others.
	AfterExchange func()
	// CollideHashes gives every key the same hash.
	CollideHashes bool
	// ExactAllocations bypasses the device pool, so that a memory checker sees each buffer's bounds.
	ExactAllocations bool
	// ColumnsOnHost packs a GPU's resident columns to the bit, and keeps them only in the host's memory.
	ColumnsOnHost bool
	// PlainPlans turns the compiler's optional passes off.
	PlainPlans bool
	// WrongStatistics tells the compiler that large tables are small and small ones large.
	WrongStatistics bool
}

// Carrier is embedded in runtime.Options under a private name, so that only this module can reach the settings.
type Carrier struct{ settings Settings }

func (c *Carrier) carried() *Settings { return &c.settings }

// Of returns the settings of a *runtime.Options.
func Of(options interface{ carried() *Settings }) *Settings { return options.carried() }
