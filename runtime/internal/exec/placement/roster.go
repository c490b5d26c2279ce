// Package placement chooses the device that a job runs on, and says why.
//
// A [Roster] knows the GPUs that an engine may use. It looks for them when it is first asked, and starts
// each [GPU] only when a job needs it, since a context takes a good part of a second. A GPU that cannot
// be started, or has had a fault, is passed over for good. Falling back to the CPU is never silent:
// every [Placement] carries its reason.
package placement

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec/detect"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// ErrNoGPU is for a job that demands a GPU where none can be used.
var ErrNoGPU = errors.New("no GPU can be used")

// Choice is the user's, spelled as runtime.Device is.
type Choice string

// PreferGPU falls back to the CPU, and OnlyGPU fails instead.
const (
	PreferGPU Choice = "auto"
	OnlyGPU   Choice = "gpu"
	OnlyCPU   Choice = "cpu"
)

// Placement is where a job runs in this process, and why.
type Placement struct {
	// GPU is nil for the CPU.
	GPU    *GPU
	Reason string
	// FellBack is set if it is the CPU for want of a GPU.
	FellBack bool
}

// Config has the fields of runtime.Options that concern GPUs, under the same names.
type Config struct {
	GPUs           []string
	Driver         cuda.Driver
	Sizes          Sizes
	PinnedPoolSize int64
	ManagedMemory  bool
	GPUFraction    float64
	CacheDir       string
	Logger         *slog.Logger
	Testing        testhook.Settings
}

// Prebuilt reports whether a program has brought kernels for a GPU that has no NVRTC. Where it has
// brought some that do not suit, the error says why. A nil Prebuilt has none.
type Prebuilt func(prebuilt.Target) (bool, error)

// Roster is an engine's GPUs. Any number of goroutines may use it at once.
type Roster struct {
	config Config
	host   *memory.Ledger

	look    sync.Once
	found   detect.Found
	gpus    []*GPU
	problem error // with looking for them

	mu sync.Mutex // guards the starting of each GPU
	// tried is set once a GPU has been started, or found unusable.
	tried atomic.Bool
}

// NewRoster takes the ledger that pinned memory counts against.
func NewRoster(config Config, host *memory.Ledger) *Roster {
	return &Roster{config: config, host: host}
}

// Place chooses the CPU or the first GPU that can be used. The query may be nil.
func (r *Roster) Place(choice Choice, q *ir.Query, kernels Prebuilt) (Placement, error) {
	if choice == OnlyCPU {
		return Placement{Reason: "the CPU was asked for"}, nil
	}
	gpus, problem := r.usable(1, kernels)
	if len(gpus) > 0 && q != nil {
		if tooLarge := ptx.CheckCost(q); tooLarge != nil {
			gpus, problem = nil, tooLarge
		}
	}
	switch {
	case len(gpus) > 0:
		return Placement{GPU: gpus[0], Reason: reasonFor(gpus, problem)}, nil
	case choice == OnlyGPU:
		return Placement{}, fmt.Errorf("%w: %w", ErrNoGPU, problem)
	}
	return Placement{Reason: problem.Error(), FellBack: true}, nil
}

// MayHaveGPU is false if there is sure to be none. It starts nothing.
func (r *Roster) MayHaveGPU() bool {
	if r.config.Driver != nil { // its maker has started it
		return len(r.Chosen()) > 0
	}
	return !detect.HidesAll() && cuda.HasDriver()
}

// IsCold reports whether Place would have to wait for a first GPU to start.
func (r *Roster) IsCold() bool { return !r.tried.Load() && r.MayHaveGPU() }

// All starts every GPU that can compile kernels. It returns a placement on each, and the reason for them together.
func (r *Roster) All() (all []Placement, reason string) {
	gpus, problem := r.usable(len(r.Chosen()), nil)
	for _, g := range gpus {
		all = append(all, Placement{GPU: g, Reason: g.title})
	}
	return all, reasonFor(gpus, problem)
}

func reasonFor(gpus []*GPU, passedOver error) string {
	var titles []string
	for _, g := range gpus {
		titles = append(titles, g.title)
	}
	reason := strings.Join(titles, "; ")
	if passedOver != nil {
		reason += fmt.Sprint(", and is used since ", passedOver)
	}
	return reason
}

// First returns the GPU that small queries use. If there is none, it returns the furthest that the first
// one got, or else one that has nothing but the configured sizes.
func (r *Roster) First() *GPU {
	gpus, _ := r.usable(1, nil)
	switch {
	case len(gpus) > 0:
		return gpus[0]
	case len(r.gpus) > 0:
		return r.gpus[0]
	}
	return &GPU{Sizes: r.config.Sizes}
}

// Found returns all the visible GPUs.
func (r *Roster) Found() detect.Found {
	r.look.Do(func() { r.problem = r.choose() })
	return r.found
}

// Chosen returns those that may be tried.
func (r *Roster) Chosen() []*GPU {
	r.Found()
	return r.gpus
}

// Started returns those that have an executor.
func (r *Roster) Started() []*GPU {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.gpus), func(g *GPU) bool { return g.Executor == nil })
}

// Close frees every GPU. No job may be running.
func (r *Roster) Close() (err error) {
	for _, g := range r.Started() {
		err = errors.Join(err, g.Executor.Close())
	}
	return err
}

// usable returns up to so many GPUs, and why those before the last of them cannot be used.
func (r *Roster) usable(most int, kernels Prebuilt) (gpus []*GPU, problem error) {
	chosen := r.Chosen()
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.tried.Store(true)
	if most > 1 {
		var starting sync.WaitGroup
		for _, g := range chosen {
			starting.Go(func() { _ = g.check(r, kernels) }) // the loop below asks again
		}
		starting.Wait()
	}
	problem = r.problem
	for i := 0; i < len(chosen) && len(gpus) < most; i++ {
		if err := chosen[i].check(r, kernels); err != nil {
			problem = r.addProblem(problem, chosen[i], err)
		} else {
			gpus = append(gpus, chosen[i])
		}
	}
	return gpus, problem
}

func (r *Roster) addProblem(earlier error, g *GPU, err error) error {
	if len(r.found.GPUs) > 1 {
		err = fmt.Errorf("GPU %d: %w", g.Ordinal, err)
	}
	if earlier != nil {
		err = fmt.Errorf("%w; %w", earlier, err)
	}
	return err
}

// choose lists the GPUs that may be tried.
func (r *Roster) choose() error {
	load := cuda.LoadDriver
	if driver := r.config.Driver; driver != nil {
		load = func() (cuda.Driver, error) { return driver, nil }
	}
	r.found = detect.GPUs(load)
	if r.found.Problem != nil {
		return r.found.Problem
	}
	var ordinals []int
	for _, entry := range r.config.GPUs {
		ordinal := detect.Index(r.found.GPUs, entry)
		if ordinal < 0 {
			return fmt.Errorf("--gpus names %q, which is not one of the %d visible GPUs", entry, len(r.found.GPUs))
		}
		if !slices.Contains(ordinals, ordinal) {
			ordinals = append(ordinals, ordinal)
		}
	}
	if len(r.config.GPUs) == 0 {
		for ordinal := range r.found.GPUs {
			ordinals = append(ordinals, ordinal)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, ordinal := range ordinals {
		r.gpus = append(r.gpus, &GPU{Ordinal: ordinal, Sizes: r.config.Sizes, Compiler: r.config.Testing.Compiler})
	}
	return nil
}
