package engine

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// What a core takes to answer a query, for each stored byte that it reads and each row of its tables. They are
// TPC-H's averages. A query that takes far longer is noticed while it runs.
const (
	coreTimePerByte = 5 * time.Nanosecond
	coreTimePerRow  = 2 * time.Nanosecond
)

// cpuTime estimates from footers how long the CPU takes for a job that has been planned.
func cpuTime(j *exec.Job) time.Duration {
	total := float64(coreTimePerByte) * float64(j.BytesToRead())
	for _, p := range j.Pipelines {
		if p.Scan != nil {
			total += float64(coreTimePerRow) * float64(j.Tables[p.Scan.Table].Rows())
		} else if rows, err := j.Count(p); err == nil { // the run reports an error
			total += float64(coreTimePerRow) * float64(rows)
		}
	}
	return time.Duration(min(total/float64(runtime.GOMAXPROCS(0)), float64(time.Hour)))
}

// PlaceSoonest is Place with placement.PreferGPU, but it waits for no GPU to start, and Run for no kernels.
func (x *Execution) PlaceSoonest() error {
	if !x.engine.GPUs.IsCold() {
		err := x.Place(placement.PreferGPU)
		x.impatient = x.placement.GPU != nil
		return err
	}
	if tooLarge := ptx.CheckCost(x.Job.Query); tooLarge != nil {
		x.placement = placement.Placement{Reason: tooLarge.Error(), FellBack: true}
		return nil
	}
	x.impatient = true
	return nil
}

func (x *Execution) isGPUReady(ctx context.Context) bool {
	placed := x.placement.GPU
	return placed != nil && len(placed.Executor.Missing(ctx, x.Job, x.program.code)) == 0
}

// runUntilGPUIsReady runs the query on the CPU. If it is expected to be long, or turns out so, a GPU is made ready
// meanwhile, and starts it again unless rows have been given out. That GPU is several times faster, so little is
// lost even if the CPU had nearly finished.
func (x *Execution) runUntilGPUIsReady(ctx context.Context) error {
	w := x.engine.warmer
	onCPU := placement.Placement{Reason: "the CPU was sooner, since no GPU had been started"}
	if x.placement.GPU != nil {
		onCPU.Reason = "the CPU was sooner, since the query's kernels had not been compiled for the GPU"
	}
	staysOpen := w.startIfOld(x.program)

	expected := cpuTime(x.Job)
	isLong := expected >= w.readyTime
	patience := expected + w.readyTime
	if isLong {
		patience = w.readyTime / 16 // a limit or an index may yet make it short
	}
	attempt, stop := context.WithCancel(ctx)
	h := newHandover(attempt, x.Job.Result.Emit, isLong && x.Job.Result.Wanted() > manyRows)
	// Finding the kernels reads the query's files, and so must end before the query does. Compiling them need not.
	var finding sync.WaitGroup
	defer finding.Wait()
	defer stop()
	finding.Go(func() {
		select {
		case <-time.After(patience):
		case <-attempt.Done():
			return
		}
		kernels := w.kernelsOf(attempt, x)
		w.inBackground(func() {
			if h.offer(w.readyNow(attempt, x.program, kernels)) {
				stop()
			}
		})
	})

	err := x.runElsewhere(attempt, onCPU, h.take)
	onGPU := h.accepted()
	if err != nil && onGPU.GPU != nil && ctx.Err() == nil {
		onGPU.Reason += ", and took over from the CPU once it was ready"
		return x.runElsewhere(ctx, onGPU, x.Job.Result.Emit)
	}
	stop()
	if staysOpen || !x.engine.GPUs.IsCold() {
		w.readyLater(ctx, x)
	}
	x.noteFallback()
	if err != nil {
		return err
	}
	return h.flush()
}

// noteFallback corrects the CPU's reason if it has turned out meanwhile that no GPU can be used.
func (x *Execution) noteFallback() {
	if x.delegated == nil || x.placement.GPU != nil || x.engine.GPUs.IsCold() {
		return
	}
	where := x.engine.warmer.place(x.program)
	if where.FellBack {
		x.delegated.DeviceReason = where.Reason
		x.delegated.FellBack = true
	}
}

// runElsewhere runs the query as another execution, whose memory is given back whether or not it finishes.
func (x *Execution) runElsewhere(ctx context.Context, where placement.Placement, emit func(*column.Batch) error) error {
	other := x.engine.NewExecution(x.program, x.Job.Statement, x.Job.InMemory)
	other.placement = where
	other.MemoryLimit = x.MemoryLimit
	other.Job.Tables = x.Job.Tables
	other.Job.Timeline = x.Job.Timeline
	other.Job.Result.Emit = emit
	giveBack := other.takeMemory(Limits{})
	defer giveBack()
	if err := other.Job.Plan(); err != nil {
		return err
	}
	x.delegate.Store(other)
	defer func() { x.delegated = new(other.Usage()) }()
	return other.Run(ctx)
}

const (
	// manyRows is more than the CPU gives while a GPU gets ready.
	manyRows = 10_000_000
	// maxHeldBytes of a long query's result are held back, so that a small result need not wait for the GPU.
	maxHeldBytes = 1 << 20
)

var errHandedOver = errors.New("a GPU has taken the query over")

// handover decides whose rows the caller gets: the CPU's, or those of a GPU that is ready before the first has left.
type handover struct {
	ctx  context.Context
	emit func(*column.Batch) error

	// holding is set while rows are held back for the GPU's sake. These are for the goroutine that runs the job.
	holding   bool
	held      []*column.Batch
	heldBytes int64

	// offered is closed once it is known whether a GPU can run the query.
	offered chan struct{}
	decide  sync.Once
	winner  placement.Placement
}

func newHandover(ctx context.Context, emit func(*column.Batch) error, holding bool) *handover {
	return &handover{ctx: ctx, emit: emit, holding: holding, offered: make(chan struct{})}
}

// offer takes a placement that is ready, or else one with no GPU. It reports whether the CPU is to stop.
func (h *handover) offer(ready placement.Placement) bool {
	defer close(h.offered)
	h.decide.Do(func() { h.winner = ready })
	return h.winner.GPU != nil
}

// accepted returns the offer that was made in time, if there was one. No later one counts.
func (h *handover) accepted() placement.Placement {
	h.decide.Do(func() {})
	return h.winner
}

// take is the CPU's Emit.
func (h *handover) take(batch *column.Batch) error {
	h.held = append(h.held, batch)
	if h.holding {
		h.heldBytes += batch.Bytes()
		if h.heldBytes <= maxHeldBytes {
			return nil
		}
		h.holding = false
		select {
		case <-h.offered:
		case <-h.ctx.Done():
			return context.Cause(h.ctx)
		}
	}
	if h.accepted().GPU != nil {
		return errHandedOver
	}
	return h.flush()
}

func (h *handover) flush() error {
	held := h.held
	h.held = nil
	for _, batch := range held {
		if err := h.emit(batch); err != nil {
			return err
		}
	}
	return nil
}
