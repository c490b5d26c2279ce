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

// place chooses the CPU or the first GPU that can be used, for a query and with its program's own kernels if those are given.
func (e *Engine) place(device Device, q *ir.Query, program *Program) (placement, error) {
	if device == CPU {
		return placement{reason: "the CPU was asked for"}, nil
	}
	p, problem := e.gpus.usable(1, program.hasKernelsFor)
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

// A kernelSupply says why there are no kernels for a GPU that has no NVRTC, if there are none.
type kernelSupply func(*gpuSetup) error

func needsNVRTC(s *gpuSetup) error { return s.noNVRTC }

// usable returns up to so many GPUs, and why those before the last of them cannot be used.
func (r *gpuRoster) usable(most int, supply kernelSupply) (p placement, problem error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.setups == nil && r.problem == nil {
		r.problem = r.look()
	}
	if most > 1 { // since a context takes a good part of a second
		var starting sync.WaitGroup
		for _, s := range r.setups {
			starting.Go(func() { _ = s.check(r, supply) })
		}
		starting.Wait()
	}
	var titles []string
	problem = r.problem
	for i := 0; i < len(r.setups) && len(p.gpus) < most; i++ {
		s := r.setups[i]
		if err := s.check(r, supply); err == nil {
			p.gpus, titles = append(p.gpus, s), append(titles, s.title)
		} else {
			problem = r.note(problem, s, err)
		}
	}
	if p.reason = strings.Join(titles, "; "); problem != nil {
		p.reason += fmt.Sprint(", and is used since ", problem)
	}
	return p, problem
}

// first returns the GPU that small queries use, or else the furthest that the first one got.
func (r *gpuRoster) first() *gpuSetup {
	p, _ := r.usable(1, needsNVRTC)
	return slices.Concat(p.gpus, r.setups, []*gpuSetup{{options: r.options}})[0]
}

// look lists the GPUs that may be tried.
func (r *gpuRoster) look() error {
	load := cuda.LoadDriver
	if driver := r.options.Driver; driver != nil {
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
func (r *gpuRoster) note(earlier error, s *gpuSetup, err error) error {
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
