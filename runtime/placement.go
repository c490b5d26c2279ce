package runtime

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/detect"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
)

// place returns the GPU to run on, or nil for the CPU, and why.
func (e *Engine) place(device Device) (_ *gpuSetup, reason string, err error) {
	if device == CPU {
		return nil, "the CPU was asked for", nil
	}
	s, usable, problem := e.gpus.current()
	switch {
	case usable && problem == nil:
		return s, s.title, nil
	case usable:
		return s, fmt.Sprintf("%s, and is used since %v", s.title, problem), nil
	case device == GPU:
		return nil, "", fmt.Errorf("%w: %w", ErrNoGPU, problem)
	}
	return nil, problem.Error(), nil
}

// gpuRoster starts an engine's GPUs one at a time: the next only once the last cannot be used.
type gpuRoster struct {
	options Options
	host    *ledger.Ledger

	mu      sync.Mutex
	found   detect.Found // set by the first call of current
	untried []int
	tried   []*gpuSetup
	usable  bool  // whether the last of those is
	problem error // with the others
}

// current returns the latest attempt to start a GPU, whether that can be used, and why the others cannot.
func (r *gpuRoster) current() (_ *gpuSetup, usable bool, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tried == nil {
		r.tried, r.problem = []*gpuSetup{{options: r.options}}, r.look()
	}
	if s := r.tried[len(r.tried)-1]; r.usable && s.executor.Fault() != nil {
		r.usable = false
		r.note(s.ordinal, s.executor.Fault())
		r.options.Warn(fmt.Sprintf("GPU %d will not be used again: %v", s.ordinal, s.executor.Fault()))
	}
	for ; !r.usable && len(r.untried) > 0; r.untried = r.untried[1:] {
		s := &gpuSetup{ordinal: r.untried[0], options: r.options, compiler: r.options.Testing.Compiler}
		err := s.start(r.found, r.host)
		if r.tried, r.usable = append(r.tried, s), err == nil; err != nil {
			r.note(s.ordinal, err)
		}
	}
	return r.tried[len(r.tried)-1], r.usable, r.problem
}

// look lists the GPUs that may be tried.
func (r *gpuRoster) look() error {
	load := cuda.LoadDriver
	if driver := r.options.Testing.Driver; driver != nil {
		load = func() (cuda.Driver, error) { return driver, nil }
	}
	if r.found = detect.GPUs(load); r.found.Problem != nil {
		return r.found.Problem
	}
	var chosen []int
	for _, entry := range r.options.GPUs {
		if ordinal := detect.Index(r.found.GPUs, entry); ordinal < 0 {
			return fmt.Errorf("--gpus names %q, which is not one of the %d visible GPUs", entry, len(r.found.GPUs))
		} else if !slices.Contains(chosen, ordinal) {
			chosen = append(chosen, ordinal)
		}
	}
	for ordinal := 0; len(r.options.GPUs) == 0 && ordinal < len(r.found.GPUs); ordinal++ {
		chosen = append(chosen, ordinal)
	}
	r.untried = chosen
	return nil
}

func (r *gpuRoster) note(ordinal int, err error) {
	if len(r.found.GPUs) > 1 {
		err = fmt.Errorf("GPU %d: %w", ordinal, err)
	}
	if r.problem != nil {
		err = fmt.Errorf("%w; %w", r.problem, err)
	}
	r.problem = err
}

func (r *gpuRoster) close() (err error) {
	for _, s := range r.tried {
		if s.executor != nil {
			err = errors.Join(err, s.executor.Close())
		}
	}
	return err
}

// gpuSetup is how far an engine got in starting a GPU.
type gpuSetup struct {
	ordinal   int
	title     string
	compiler  cuda.Compiler
	nvrtcPath string
	options   Options
	memory    *ledger.Ledger
	executor  *gpu.Executor
}

const oldestArch = 70

func (s *gpuSetup) start(found detect.Found, host *ledger.Ledger) (err error) {
	info := found.GPUs[s.ordinal]
	if s.title = fmt.Sprintf("GPU %d is %s", s.ordinal, info.Name); info.Arch < oldestArch {
		return fmt.Errorf("%s is sm_%d, and gqc needs sm_%d or later", info.Name, info.Arch, oldestArch)
	}
	if s.compiler == nil {
		if s.compiler, s.nvrtcPath, err = cuda.FindNVRTC(info.Arch, found.Driver.Version()); err != nil {
			return err
		}
	}
	device, err := found.Driver.Open(s.ordinal)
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
		Device: device, Info: info, Compiler: s.compiler, CacheDir: o.CacheDir, Warn: o.Warn,
		HostMemory: host, DeviceMemory: s.memory, PoolSize: o.PoolSize, PinnedLimit: o.PinnedPoolSize,
		Concurrency: int(min(1/o.GPUFraction+1e-9, 1<<20)), ExactAllocations: o.Testing.ExactAllocations,
	})
	return err
}
