package runtime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/detect"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
)

// placement is where a job runs in this process, and why.
type placement struct {
	gpus     []*gpuSetup // none for the CPU; a job has one
	reason   string
	fellBack bool
}

func (p placement) device() Device {
	if len(p.gpus) == 0 {
		return CPU
	}
	return GPU
}

// place chooses the CPU or the first GPU that can be used, for a query if one is given.
func (e *Engine) place(device Device, q *ir.Query) (placement, error) {
	if device == CPU {
		return placement{reason: "the CPU was asked for"}, nil
	}
	p, problem := e.gpus.usable(1)
	if len(p.gpus) > 0 && q != nil {
		if tooLarge := ptx.CheckCost(q); tooLarge != nil {
			p, problem = placement{}, tooLarge
		}
	}
	switch {
	case len(p.gpus) > 0:
		return p, nil
	case device == GPU:
		return p, fmt.Errorf("%w: %w", ErrNoGPU, problem)
	}
	return placement{reason: problem.Error(), fellBack: true}, nil
}

// gpuRoster starts each of an engine's GPUs when a query first needs it.
type gpuRoster struct {
	options Options
	host    *ledger.Ledger

	mu      sync.Mutex
	found   detect.Found // set by the first call of usable
	setups  []*gpuSetup
	problem error // with looking for them
}

// usable returns up to so many GPUs, and why those before the last of them cannot be used.
func (r *gpuRoster) usable(most int) (p placement, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.setups == nil && r.problem == nil {
		r.problem = r.look()
	}
	if most > 1 { // since a context takes a good part of a second
		var starting sync.WaitGroup
		for _, s := range r.setups {
			starting.Go(func() { _ = s.check(r) })
		}
		starting.Wait()
	}
	var titles []string
	problem = r.problem
	for i := 0; i < len(r.setups) && len(p.gpus) < most; i++ {
		if s := r.setups[i]; s.check(r) == nil {
			p.gpus, titles = append(p.gpus, s), append(titles, s.title)
		} else {
			problem = r.note(problem, s)
		}
	}
	if p.reason = strings.Join(titles, "; "); problem != nil {
		p.reason += fmt.Sprint(", and is used since ", problem)
	}
	return p, problem
}

// first returns the GPU that small queries use, or else the furthest that the first one got.
func (r *gpuRoster) first() *gpuSetup {
	p, _ := r.usable(1)
	return slices.Concat(p.gpus, r.setups, []*gpuSetup{{options: r.options}})[0]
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
	for _, ordinal := range chosen {
		r.setups = append(r.setups, &gpuSetup{ordinal: ordinal, options: r.options, compiler: r.options.Testing.Compiler})
	}
	return nil
}

// note adds a GPU's problem to those of others.
func (r *gpuRoster) note(earlier error, s *gpuSetup) error {
	err := s.problem
	if len(r.found.GPUs) > 1 {
		err = fmt.Errorf("GPU %d: %w", s.ordinal, err)
	}
	if earlier != nil {
		err = fmt.Errorf("%w; %w", earlier, err)
	}
	return err
}

func (r *gpuRoster) close() (err error) {
	for _, s := range r.setups {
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
	problem   error
}

// check starts the GPU if that has not been tried, and says why it cannot be used.
func (s *gpuSetup) check(r *gpuRoster) error {
	switch {
	case s.problem != nil:
	case s.executor == nil:
		s.problem = s.start(r.found, r.host)
	case s.executor.Fault() != nil:
		s.problem = s.executor.Fault()
		r.options.Warn(fmt.Sprintf("GPU %d will not be used again: %v", s.ordinal, s.problem))
	}
	return s.problem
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
	s.memory = &ledger.Ledger{Limit: min(o.DeviceMemoryLimit, free), Flag: "device-memory-limit"}
	var physical int64
	if o.ManagedMemory.V && info.Pages {
		physical, s.memory.Limit = s.memory.Limit, o.DeviceMemoryLimit
	} else if o.ManagedMemory.V {
		o.Warn(s.title + ", which has no managed memory: --managed-memory has no effect there")
	}
	s.executor, err = gpu.New(gpu.Config{
		Device: device, Info: info, Compiler: s.compiler, CacheDir: o.CacheDir, Warn: o.Warn,
		HostMemory: host, DeviceMemory: s.memory, PoolSize: o.PoolSize, PinnedLimit: o.PinnedPoolSize, Physical: physical,
		Concurrency: int(min(1/o.GPUFraction+1e-9, 1<<20)), ExactAllocations: o.Testing.ExactAllocations,
	})
	return err
}
