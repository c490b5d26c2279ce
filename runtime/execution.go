package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/spill"
)

// execution is a job on one of this process's devices: a whole query, or a task of one.
type execution struct {
	*job.Job
	placement
	engine  *Engine
	program *Program
}

// bound is a query with the values of its parameters.
type bound struct {
	query  *ir.Query
	params []ir.Datum
	lists  [][]ir.Const
}

func (e *Engine) newJob(b bound, executor Executor) *job.Job {
	return &job.Job{Query: b.query, Params: b.params, Lists: b.lists, Tables: map[string]*scan.Table{}, InMemory: executor == InMemory, Testing: e.options.Testing}
}

// open gives the job its limits and its memory. A cluster's client's limits count where the engine was given none.
func (x *execution) open(client limits) (done func()) {
	e := x.engine
	o := e.options
	if len(x.gpus) > 0 {
		o = x.gpus[0].options
	}
	o = o.deferring(e.given, client)
	x.Limits = job.Limits{PieceRows: cmp.Or(o.MaxRowsPerPartition, math.MaxInt64), ChunkBytes: math.MaxInt64, PassBytes: math.MaxInt64}
	if x.Limits.VerifyChecksums, x.Limits.WholeFiles = o.VerifyChecksums.V, !o.Chunked.V; o.Chunked.V {
		x.Limits.ChunkBytes, x.Limits.PassBytes = cmp.Or(o.ChunkReadLimit, math.MaxInt64), o.PassReadLimit
	}
	x.Prebuilt, _ = x.program.prebuilt() // placement reports a damaged one, where it is needed
	x.Host = e.memory.Open()
	x.Host.Cap(o.MemoryLimit)
	// On the CPU, what is kept in memory takes from the very room that spilling is to make.
	keep := x.Host.Limit() / 8
	if len(x.gpus) > 0 {
		x.Device, keep = x.gpus[0].memory.Open(), x.Host.Limit()/2
		x.Device.Cap(o.DeviceMemoryLimit)
	}
	ownsStore := x.Store == nil
	if ownsStore {
		x.Store = &spill.Store{Account: x.Host, Keep: keep, Folder: o.LocalDirectory}
	}
	return func() {
		if x.Host.Close(); x.Device != nil {
			x.Device.Close()
		}
		if ownsStore {
			x.Store.Close()
		}
	}
}

// onMachine gives work the executor of the job's device.
func (x *execution) onMachine(ctx context.Context, work func(job.Machine) error) (err error) {
	if len(x.gpus) == 0 {
		err = x.engine.cpu.Run(ctx, x.Job, work)
	} else {
		if x.program.reemitted {
			x.Counters.KernelsReemitted.Add(int64(len(x.Pipelines)))
		}
		err = x.gpus[0].executor.Run(ctx, x.Job, x.program.kernels(), work)
	}
	if x.InMemory && errors.Is(err, ErrMemoryLimit) {
		return fmt.Errorf("%w; the in-memory executor holds whole columns, so use the streaming one (--executor streaming)", err)
	}
	return err
}
