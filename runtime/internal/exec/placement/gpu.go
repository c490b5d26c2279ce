package placement

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/runtime/internal/exec/detect"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// GPU is how far an engine got in starting one.
type GPU struct {
	Ordinal int
	// Compiler is nil without NVRTC.
	Compiler  cuda.Compiler
	NVRTCPath string
	// These are set once it has been started.
	Sizes    Sizes
	Memory   *memory.Ledger
	Executor *gpu.Executor

	title   string
	noNVRTC error
	target  prebuilt.Target
	problem error
}

// Sizes are the options whose defaults depend on the GPU.
type Sizes struct{ MemoryLimit, DeviceMemoryLimit, PoolSize, MaxRowsPerPartition int64 }

// check starts the GPU if that has not been tried, and says why it cannot be used.
func (g *GPU) check(r *Roster, kernels Prebuilt) error {
	if g.title == "" {
		g.problem = g.inspect(r.found, r.config)
	}
	if g.problem == nil && g.noNVRTC != nil {
		if err := g.checkKernels(kernels); err != nil {
			return err
		}
	}
	switch {
	case g.problem != nil:
	case g.Executor == nil:
		g.problem = g.start(r.found, r.config, r.host)
	case g.Executor.Fault() != nil:
		g.problem = g.Executor.Fault()
		r.config.Logger.Warn(fmt.Sprintf("GPU %d will not be used again: %v", g.Ordinal, g.problem))
	}
	return g.problem
}

// checkKernels says why a GPU without NVRTC has nothing to run.
func (g *GPU) checkKernels(kernels Prebuilt) error {
	if kernels == nil {
		return g.noNVRTC
	}
	suit, err := kernels(g.target)
	switch {
	case err != nil:
		return fmt.Errorf("%w; and %w", err, g.noNVRTC)
	case !suit:
		return g.noNVRTC
	}
	return nil
}

const oldestArch = 70

// inspect takes nothing of the GPU.
func (g *GPU) inspect(found detect.Found, config Config) error {
	info := found.GPUs[g.Ordinal]
	g.title = fmt.Sprintf("GPU %d is %s", g.Ordinal, info.Name)
	if info.Arch < oldestArch {
		return fmt.Errorf("%s is sm_%d, and gqc needs sm_%d or later", info.Name, info.Arch, oldestArch)
	}
	g.target = prebuilt.Target{Arch: info.Arch, Driver: found.Driver.Version()}
	switch {
	case config.Testing.NoNVRTC:
		g.Compiler, g.noNVRTC = nil, cuda.ErrNoNVRTC
	case g.Compiler == nil:
		g.Compiler, g.NVRTCPath, g.noNVRTC = cuda.FindNVRTC(info.Arch, g.target.Driver)
	}
	g.target.HasNVRTC = g.noNVRTC == nil
	return nil
}

func (g *GPU) start(found detect.Found, config Config, host *memory.Ledger) error {
	info := found.GPUs[g.Ordinal]
	device, err := found.Driver.Open(g.Ordinal)
	if err != nil {
		return err
	}
	free, err := device.FreeMemory()
	if err != nil {
		return errors.Join(err, device.Close())
	}
	sizes := &g.Sizes
	if info.Integrated {
		sizes.shareHostMemory(free, detect.HostMemory()/5*4)
	}
	sizes.fitToGPU(free)
	g.Memory = &memory.Ledger{Limit: min(sizes.DeviceMemoryLimit, free), Flag: "device-memory-limit"}
	var physical int64
	if config.ManagedMemory && info.Pages {
		physical = g.Memory.Limit
		g.Memory.Limit = sizes.DeviceMemoryLimit
	} else if config.ManagedMemory {
		config.Logger.Warn(g.title + ", which has no managed memory: --managed-memory has no effect there")
	}
	g.Executor, err = gpu.New(gpu.Config{
		Device:           device,
		Info:             info,
		Target:           g.target,
		Compiler:         g.Compiler,
		CacheDir:         config.CacheDir,
		Warn:             func(message string) { config.Logger.Warn(message) },
		HostMemory:       host,
		DeviceMemory:     g.Memory,
		PoolSize:         sizes.PoolSize,
		PinnedLimit:      config.PinnedPoolSize,
		Physical:         physical,
		Concurrency:      concurrency(config.GPUFraction),
		ExactAllocations: config.Testing.ExactAllocations,
	})
	if err == nil && info.Integrated {
		host.Lower(sizes.MemoryLimit)
	}
	return err
}

// concurrency returns how many queries fit a GPU, if each counts as a fraction of it.
func concurrency(fraction float64) int {
	const roundingError, most = 1e-9, 1 << 20
	return int(min(1/fraction+roundingError, most))
}

// fitToGPU fills in the options that follow from the GPU's free memory.
func (sizes *Sizes) fitToGPU(free int64) {
	sizes.DeviceMemoryLimit = cmp.Or(sizes.DeviceMemoryLimit, max(free/10*9, 1))
	if sizes.DeviceMemoryLimit <= min(1<<30, free/10*9) { // one slab wastes least
		sizes.PoolSize = cmp.Or(sizes.PoolSize, sizes.DeviceMemoryLimit)
	}
	sizes.PoolSize = cmp.Or(sizes.PoolSize, max(min(64<<20, free/16), 1))
	sizes.MaxRowsPerPartition = cmp.Or(sizes.MaxRowsPerPartition, min(max(sizes.DeviceMemoryLimit>>8, 1<<14), 1<<22))
}

// shareHostMemory sets the two limits of an integrated GPU, which count the same RAM, so that together they
// stay within what is usable, or within MemoryLimit if the user has raised that above it.
func (sizes *Sizes) shareHostMemory(free, usable int64) {
	total := max(usable, sizes.MemoryLimit)
	byDefault := min(max(total-sizes.MemoryLimit, total/2), free/10*9)
	// The host always keeps something to read into and to spill from.
	hostKeeps := min(sizes.MemoryLimit, total/8)
	sizes.DeviceMemoryLimit = max(min(cmp.Or(sizes.DeviceMemoryLimit, byDefault), total-hostKeeps), 1)
	sizes.MemoryLimit = min(sizes.MemoryLimit, total-sizes.DeviceMemoryLimit)
}
