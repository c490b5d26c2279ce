package gpu

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/compile"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/decode"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Config is what an Executor is made from. No size but Physical is zero.
type Config struct {
	Device cuda.Device
	Info   cuda.DeviceInfo
	Target prebuilt.Target
	// Compiler is nil if jobs bring their own kernels.
	Compiler cuda.Compiler
	CacheDir string
	Warn     func(string)

	HostMemory, DeviceMemory *memory.Ledger
	PoolSize, PinnedLimit    int64
	// Physical, if not 0, bounds the queries that stream. The others then use managed memory, and may exceed it.
	Physical         int64
	Concurrency      int
	ExactAllocations bool
}

// Executor runs jobs on one GPU.
type Executor struct {
	gpu     *device.GPU
	kernels *compile.Cache
	// prepared holds the queries whose likely kernels have lately been seen to be compiled.
	prepared *lru.Cache[preparation, struct{}]
	readers  *decode.Readers
	resident *residentCache
	cores    int

	// permits bounds the jobs that run at once.
	permits *semaphore.Weighted
	// guaranteed is the device memory that a running job is sure of.
	guaranteed int64
	// streamingLimit is the most that a job takes if it streams.
	streamingLimit int64

	fault atomic.Pointer[error]
}

// New takes over the device, and closes it on failure too.
func New(c Config) (*Executor, error) {
	cores := min(runtime.GOMAXPROCS(0), 32)
	gpu, err := device.Open(device.Config{
		Device:           c.Device,
		PoolSize:         c.PoolSize,
		PoolLimit:        c.DeviceMemory.Limit,
		Managed:          c.Physical > 0,
		ExactAllocations: c.ExactAllocations,
		Pinned:           c.HostMemory.Open(),
		PinnedLimit:      c.PinnedLimit,
		Copiers:          2 * cores,
	})
	if err != nil {
		return nil, err
	}
	kernels := compile.NewCache(compile.Config{
		Device:   c.Device,
		Info:     c.Info,
		Target:   c.Target,
		Compiler: c.Compiler,
		Folder:   c.CacheDir,
		Warn:     c.Warn,
	})
	prepared, _ := lru.New[preparation, struct{}](256) // fails only for a size below 1
	return &Executor{
		prepared:       prepared,
		gpu:            gpu,
		kernels:        kernels,
		readers:        decode.StartReaders(cores),
		resident:       newResidentCache(gpu, c.DeviceMemory),
		cores:          cores,
		permits:        semaphore.NewWeighted(int64(c.Concurrency)),
		guaranteed:     min(c.DeviceMemory.Limit/4/int64(c.Concurrency), 256<<20),
		streamingLimit: cmp.Or(c.Physical, c.DeviceMemory.Limit),
	}, nil
}

// Close frees everything. No job may be running.
func (e *Executor) Close() error {
	e.kernels.Close()
	e.readers.Close()
	e.resident.close()
	err := e.gpu.Close()
	if e.Fault() != nil {
		return nil // the queries reported it
	}
	return err
}

// Fault returns the error that retired the device, if one has.
func (e *Executor) Fault() error {
	if err := e.fault.Load(); err != nil {
		return *err
	}
	return nil
}

// Usage asks how busy the GPU is.
func (e *Executor) Usage() (cuda.Usage, error) { return e.gpu.Usage() }

// Compiles reports whether kernels can be made at run time, as narrow columns and exchanges need.
func (e *Executor) Compiles() bool { return e.kernels.HasCompiler() }

func (e *Executor) poolFor(j *exec.Job) *device.Pool {
	if j.InMemory {
		return e.gpu.Managed
	}
	return e.gpu.Plain
}

// Run gives work the machine for a job of one of the code's queries.
func (e *Executor) Run(ctx context.Context, j *exec.Job, code *compile.Code, work func(exec.Machine) error) error {
	p := &permit{executor: e, account: j.Device}
	if err := p.acquire(ctx); err != nil {
		return err
	}
	defer p.release()
	if !j.InMemory {
		j.Device.Cap(e.streamingLimit)
	}
	emit := j.Result.Emit
	j.Result.Emit = func(batch *column.Batch) error { // whose consumer may be slow
		return p.lend(ctx, func() error { return emit(batch) })
	}
	err := e.runWhileCompiling(ctx, j, p, code, work)
	if errors.Is(err, cuda.ErrFault) {
		e.fault.CompareAndSwap(nil, &err)
	} else if err != nil && ctx.Err() != nil {
		_ = e.poolFor(j).Trim() // it may have been cancelled for taking too much
	}
	return err
}

// permit is a job's right to run, which comes with some guaranteed memory.
type permit struct {
	executor *Executor
	account  *memory.Account
	held     bool
}

func (p *permit) acquire(ctx context.Context) error {
	if err := p.executor.permits.Acquire(ctx, 1); err != nil {
		return context.Cause(ctx)
	}
	p.held = true
	p.account.SetAside(p.executor.guaranteed)
	return nil
}

// lend lets other jobs run, and have this one's guaranteed memory, while it waits. After an error the permit is not held.
func (p *permit) lend(ctx context.Context, wait func() error) error {
	p.account.SetAside(0)
	p.release()
	if err := wait(); err != nil {
		return err
	}
	return p.acquire(ctx)
}

// release does nothing if the permit is not held.
func (p *permit) release() {
	if p.held {
		p.held = false
		p.executor.permits.Release(1)
	}
}
