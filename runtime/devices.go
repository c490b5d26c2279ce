package runtime

import (
	"context"
	"errors"
	"fmt"
	goruntime "runtime"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/detect"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
)

const oldestArch = 70

// gpuSetup is how far an engine got in starting a GPU. It has an executor or a problem.
type gpuSetup struct {
	found     detect.Found
	ordinal   int
	compiler  cuda.Compiler
	nvrtcPath string
	options   Options
	memory    *ledger.Ledger
	executor  *gpu.Executor
	problem   error
}

func setUpGPU(options Options, host *ledger.Ledger) *gpuSetup {
	s := &gpuSetup{options: options, compiler: options.Testing.Compiler}
	load := cuda.LoadDriver
	if driver := options.Testing.Driver; driver != nil {
		load = func() (cuda.Driver, error) { return driver, nil }
	}
	s.found = detect.GPUs(load)
	if s.problem = s.found.Problem; s.problem == nil {
		s.problem = s.choose()
	}
	if s.problem == nil {
		s.problem = s.start(host)
	}
	return s
}

func (s *gpuSetup) choose() (err error) {
	for i, entry := range s.options.GPUs {
		ordinal := detect.Index(s.found.GPUs, entry)
		if ordinal < 0 {
			return fmt.Errorf("--gpus names %q, which is not one of the %d visible GPUs", entry, len(s.found.GPUs))
		}
		if i == 0 {
			s.ordinal = ordinal
		}
	}
	chosen := s.found.GPUs[s.ordinal]
	if chosen.Arch < oldestArch {
		return fmt.Errorf("%s is sm_%d, and gqc needs sm_%d or later", chosen.Name, chosen.Arch, oldestArch)
	}
	if s.compiler == nil {
		s.compiler, s.nvrtcPath, err = cuda.FindNVRTC(chosen.Arch, s.found.Driver.Version())
	}
	return err
}

func (s *gpuSetup) start(host *ledger.Ledger) error {
	device, err := s.found.Driver.Open(s.ordinal)
	if err != nil {
		return err
	}
	free, err := device.FreeMemory()
	if err != nil {
		return errors.Join(err, device.Close())
	}
	o := &s.options
	o.resolveForGPU(free)
	s.memory = &ledger.Ledger{Limit: o.DeviceMemoryLimit, Flag: "device-memory-limit"}
	s.executor, err = gpu.New(gpu.Config{
		Device: device, Info: s.found.GPUs[s.ordinal], Compiler: s.compiler, CacheDir: o.CacheDir, Warn: o.Warn,
		HostMemory: host, DeviceMemory: s.memory, PoolSize: o.PoolSize, PinnedLimit: o.PinnedPoolSize,
		Concurrency: o.concurrency(), ExactAllocations: o.Testing.ExactAllocations,
	})
	return err
}

func (o *Options) concurrency() int { return int(min(1/o.GPUFraction+1e-9, 1<<20)) }

// place returns the GPU to run on, or nil for the CPU, and why.
func (e *Engine) place(device Device) (_ *gpuSetup, reason string, err error) {
	if device == CPU {
		return nil, "the CPU was asked for", nil
	}
	s := e.gpu()
	problem := s.problem
	if problem == nil {
		problem = s.executor.Fault()
	}
	switch {
	case problem == nil:
		return s, fmt.Sprintf("GPU %d is %s", s.ordinal, s.found.GPUs[s.ordinal].Name), nil
	case device == GPU:
		return nil, "", fmt.Errorf("%w: %w", ErrNoGPU, problem)
	}
	return nil, problem.Error(), nil
}

// Devices is what an engine found, and the settings that it chose.
type Devices struct {
	// Device is where queries run, and Reason why: for the CPU, what to fix to get a GPU.
	Device Device `json:"device"`
	Reason string `json:"device_reason"`
	// FoundBy names what listed the GPUs.
	FoundBy string    `json:"found_by,omitempty"`
	GPUs    []GPUInfo `json:"gpus"`
	// DriverCUDA is the newest CUDA that the driver supports.
	DriverCUDA string `json:"driver_cuda,omitempty"`
	NVRTC      string `json:"nvrtc,omitempty"`
	NVRTCPath  string `json:"nvrtc_path,omitempty"`
	// Zstd says what decompresses Zstd pages for the GPU.
	Zstd  string `json:"zstd,omitempty"`
	Cores int    `json:"cores"`
	// Settings holds options by their flags' names. Zero is no limit, or does not apply.
	Settings map[string]any `json:"settings"`
}

// GPUInfo describes a visible GPU. What could not be found out is zero.
type GPUInfo struct {
	Index           int    `json:"index"`
	Name            string `json:"name"`
	UUID            string `json:"uuid"`
	Arch            int    `json:"arch"`
	Multiprocessors int    `json:"multiprocessors"`
	Memory          int64  `json:"memory_bytes"`
	FreeMemory      int64  `json:"free_memory_bytes"`
}

// Devices reports on the machine, looking for GPUs even if the engine is set not to use one.
func (e *Engine) Devices() (Devices, error) {
	_, leave, err := e.enter(context.Background())
	if err != nil {
		return Devices{}, err
	}
	defer leave()
	s := e.gpu()
	used, reason, err := e.place(e.options.Device)
	found, o := s.found.WithFreeMemory(), s.options
	d := Devices{Device: CPU, Reason: reason, FoundBy: found.By, GPUs: []GPUInfo{}, NVRTCPath: s.nvrtcPath, Cores: goruntime.GOMAXPROCS(0)}
	if used != nil {
		d.Device, d.Zstd = GPU, used.executor.Zstd()
	}
	for i, g := range found.GPUs {
		d.GPUs = append(d.GPUs, GPUInfo{i, g.Name, g.UUID, g.Arch, g.Multiprocessors, g.Memory, g.FreeMemory})
	}
	if found.Driver != nil {
		d.DriverCUDA = fmt.Sprintf("%d.%d", found.Driver.Version()/1000, found.Driver.Version()%1000/10)
	}
	if s.compiler != nil {
		d.NVRTC = s.compiler.Version()
	}
	d.Settings = map[string]any{
		"executor": o.Executor, "max-rows-per-partition": o.MaxRowsPerPartition, "chunked": o.Chunked.V,
		"chunk-read-limit": o.ChunkReadLimit, "pass-read-limit": o.PassReadLimit,
		"memory-limit": o.MemoryLimit, "device-memory-limit": o.DeviceMemoryLimit,
		"pool-size": o.PoolSize, "pinned-pool-size": o.PinnedPoolSize, "gpu-fraction": o.GPUFraction, "cache-dir": o.CacheDir,
	}
	return d, err
}
