package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/gpu"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/compile"
)

const (
	// contextTime is what making and destroying a CUDA context adds to a process.
	contextTime = 500 * time.Millisecond
	// compileCoreTime is what one core takes to compile a query's kernels, with those that decode.
	compileCoreTime = 3 * time.Second
	// maxWaitingQueries bounds those whose kernels are yet to be compiled in the background.
	maxWaitingQueries = 256
)

// warmer starts an engine's first GPU and compiles for it, while no query waits for that.
type warmer struct {
	gpus   *placement.Roster
	logger *slog.Logger
	warned sync.Once
	opened time.Time
	// readyTime is how long a query must take on the CPU for a GPU that is not ready to beat it.
	readyTime time.Duration

	// ctx ends when the engine is closed.
	ctx     context.Context
	cancel  func()
	running sync.WaitGroup
	// turn has the background finish one query's kernels before it starts on the next one's.
	turn *semaphore.Weighted

	mu      sync.Mutex
	waiting map[*ir.Query]bool
}

func newWarmer(gpus *placement.Roster, config placement.Config) *warmer {
	w := &warmer{gpus: gpus, logger: config.Logger, opened: time.Now(), turn: semaphore.NewWeighted(1), waiting: map[*ir.Query]bool{}}
	w.readyTime = cmp.Or(config.Testing.GPUReadyTime, contextTime+compileCoreTime/time.Duration(runtime.GOMAXPROCS(0)))
	w.ctx, w.cancel = context.WithCancel(context.Background())
	return w
}

// close waits for a GPU that is being started, but for no compiler.
func (w *warmer) close() {
	w.cancel()
	w.running.Wait()
}

func (w *warmer) inBackground(work func()) {
	w.running.Go(func() {
		w.warn(guard.Run(func() error {
			work()
			return nil
		}))
	})
}

// warn tells of the first failure, unless closing caused it.
func (w *warmer) warn(err error) {
	if err != nil && w.ctx.Err() == nil {
		w.warned.Do(func() {
			w.logger.Warn(fmt.Sprintf("a query stays on the CPU, since its kernels cannot be compiled: %v", err))
		})
	}
}

// repays reports whether a GPU's start and its end are a small part of so long a time.
func (w *warmer) repays(life time.Duration) bool { return life >= 2*w.readyTime }

// startIfOld starts a GPU if the engine has been open for long, and so is likely to stay so. It reports whether it is that old.
func (w *warmer) startIfOld(program *Program) bool {
	isOld := w.repays(time.Since(w.opened))
	if isOld && w.gpus.IsCold() {
		w.inBackground(func() { w.place(program) })
	}
	return isOld
}

// place starts a GPU if need be.
func (w *warmer) place(program *Program) placement.Placement {
	where, _ := w.gpus.Place(placement.PreferGPU, nil, program.hasKernelsFor) // this choice has no error
	return where
}

// kernelsOf returns a job's likely kernels.
func (w *warmer) kernelsOf(ctx context.Context, x *Execution) (kernels []compile.Request) {
	w.warn(guard.Run(func() error {
		kernels = gpu.LikelyKernels(ctx, x.Job, x.program.code)
		return nil
	}))
	return kernels
}

// readyNow returns a GPU that has some kernels, or else a placement with none.
func (w *warmer) readyNow(ctx context.Context, program *Program, kernels []compile.Request) (ready placement.Placement) {
	if ctx.Err() != nil {
		return ready
	}
	err := guard.Run(func() error {
		where := w.place(program)
		if where.GPU == nil {
			return nil
		}
		err := where.GPU.Executor.Compile(ctx, kernels, compile.Urgent)
		if err == nil {
			ready = where
		}
		return err
	})
	if ctx.Err() == nil {
		w.warn(err)
	}
	return ready
}

// readyLater has a job's likely kernels compiled in the background, for the next time that it runs.
func (w *warmer) readyLater(ctx context.Context, x *Execution) {
	query, program := x.Job.Query, x.program
	w.mu.Lock()
	declined := w.waiting[query] || len(w.waiting) >= maxWaitingQueries
	if !declined {
		w.waiting[query] = true
	}
	w.mu.Unlock()
	if declined {
		return
	}
	kernels := w.kernelsOf(ctx, x)
	w.inBackground(func() {
		w.compileInTurn(program, kernels)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.waiting, query)
	})
}

func (w *warmer) compileInTurn(program *Program, kernels []compile.Request) {
	if w.turn.Acquire(w.ctx, 1) != nil {
		return
	}
	defer w.turn.Release(1)
	if where := w.place(program); where.GPU != nil {
		w.warn(where.GPU.Executor.Compile(w.ctx, kernels, compile.Background))
	}
}

// Agenda is queries that are going to run, in order. The zero Agenda has none.
type Agenda struct {
	entries []*agendaEntry
	byQuery map[*ir.Query]*agendaEntry
	cpuTime time.Duration
}

type agendaEntry struct {
	program *Program
	kernels []compile.Request
	cpuTime time.Duration
}

// Add takes an execution that has been started, unless it is too large for a GPU.
func (a *Agenda) Add(ctx context.Context, x *Execution) {
	if ptx.CheckCost(x.Job.Query) != nil {
		return
	}
	entry := &agendaEntry{program: x.program, kernels: gpu.LikelyKernels(ctx, x.Job, x.program.code), cpuTime: cpuTime(x.Job)}
	if a.byQuery == nil {
		a.byQuery = map[*ir.Query]*agendaEntry{}
	}
	a.byQuery[x.Job.Query] = entry
	a.entries = append(a.entries, entry)
	a.cpuTime += entry.cpuTime
}

// Repeat counts a query once more, and reports whether it had been added.
func (a *Agenda) Repeat(q *ir.Query) bool {
	entry := a.byQuery[q]
	if entry != nil {
		a.cpuTime += entry.cpuTime
	}
	return entry != nil
}

// Compile makes all of an agenda's kernels side by side, for queries that would wait for them.
func (e *Engine) Compile(ctx context.Context, a *Agenda) error {
	if len(a.entries) == 0 {
		return nil
	}
	where := e.warmer.place(a.entries[0].program)
	if where.GPU == nil {
		return nil
	}
	var kernels []compile.Request
	for _, entry := range a.entries {
		kernels = append(kernels, entry.kernels...)
	}
	return where.GPU.Executor.Compile(ctx, kernels, compile.Urgent)
}

// Anticipate compiles an agenda's kernels in the background, for queries that would not wait, if they are
// enough work to repay a GPU's start. It begins with the last, since the CPU will have run the first by then.
func (e *Engine) Anticipate(a *Agenda) {
	w := e.warmer
	if w.gpus.IsCold() && !w.repays(a.cpuTime) {
		return
	}
	w.inBackground(func() {
		for _, entry := range slices.Backward(a.entries) {
			w.compileInTurn(entry.program, entry.kernels)
		}
	})
}
