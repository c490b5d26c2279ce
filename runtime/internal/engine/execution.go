package engine

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Execution is a job on one of this process's devices: a whole query, or a task of one.
type Execution struct {
	Job *exec.Job
	// Tasks has those that have ended, if the query is spread over workers.
	Tasks TaskLog
	// MemoryLimit, if it is set before Start, lowers the engine's for this execution.
	MemoryLimit int64

	engine    *Engine
	program   *Program
	placement placement.Placement
	// outcome is set once the query has been spread.
	outcome *exchange.Outcome

	// impatient is set if the CPU is to work until a GPU is ready.
	impatient bool
	// delegate is the latest execution that has run the query in this one's place, and delegated its usage once it has ended.
	delegate  atomic.Pointer[Execution]
	delegated *Usage
}

// NewExecution takes one of a program's queries.
func (e *Engine) NewExecution(program *Program, statement exec.Statement, inMemory bool) *Execution {
	j := &exec.Job{Statement: statement, Tables: map[string]*table.Table{}, InMemory: inMemory, Testing: e.Config.GPUs.Testing}
	return &Execution{Job: j, engine: e, program: program}
}

// ScannedTables names each table that the query scans once, in the order of its pipelines.
func (x *Execution) ScannedTables() (names []string) {
	for _, p := range x.Job.Query.Pipelines {
		if p.Scan != nil && !slices.Contains(names, p.Scan.Table) {
			names = append(names, p.Scan.Table)
		}
	}
	return names
}

// OpenTables lists the sources of the tables that the query scans. With prune set, it leaves out the
// partitions that the query's parameters rule out.
func (x *Execution) OpenTables(ctx context.Context, sourceOf func(name string) table.Source, prune bool) error {
	ctx = localpath.LookingOnce(ctx)
	type opening struct {
		name   string
		opened *table.Table
		err    error
	}
	var openings []*opening
	// A remote table takes round trips, so those are opened side by side.
	const mostAtOnce = 16
	var remote errgroup.Group
	remote.SetLimit(mostAtOnce)
	for _, name := range x.ScannedTables() {
		o, source := &opening{name: name}, sourceOf(name)
		openings = append(openings, o)
		needs := table.Needs{Fields: scannedFields(x.Job.Query, o.name)}
		if prune {
			needs.Filter = x.Job.Filter(o.name)
		}
		open := func() error {
			o.err = guard.Run(func() (err error) {
				o.opened, err = x.openTable(ctx, o.name, source, needs)
				return err
			})
			return o.err
		}
		if table.IsRemote(source) {
			remote.Go(open)
		} else if open() != nil {
			break
		}
	}
	_ = remote.Wait() // the openings have the errors, in the pipelines' order
	for _, o := range openings {
		if o.err != nil {
			return o.err
		}
		x.Job.Tables[o.name] = o.opened
	}
	return context.Cause(ctx)
}

func (x *Execution) openTable(ctx context.Context, name string, source table.Source, needs table.Needs) (*table.Table, error) {
	if source == nil {
		return nil, fmt.Errorf("the table %q was given no source", name)
	}
	opened, err := x.engine.Tables.Open(ctx, source, needs)
	if err == nil {
		err = opened.Require(ctx, needs.Fields)
	}
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", name, err)
	}
	return opened, nil
}

func scannedFields(query *ir.Query, name string) (fields []ir.Field) {
	for _, p := range query.Pipelines {
		if p.Scan != nil && p.Scan.Table == name {
			fields = append(fields, p.Scan.Columns...)
		}
	}
	return fields
}

// Place chooses the device.
func (x *Execution) Place(choice placement.Choice) (err error) {
	x.placement, err = x.engine.GPUs.Place(choice, x.Job.Query, x.program.hasKernelsFor)
	return err
}

// Start gives the job its limits and its memory, which done gives back. A client's limits count
// where the engine was given none.
func (x *Execution) Start(ctx context.Context, client Limits) (done func(), err error) {
	done = x.takeMemory(client)
	for name, opened := range x.Job.Tables {
		x.Job.Tables[name], err = opened.Hold(ctx, scannedFields(x.Job.Query, name), x.Job.Host)
		if err != nil {
			done()
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
	}
	return done, nil
}

func (x *Execution) takeMemory(client Limits) (giveBack func()) {
	j, gpu := x.Job, x.placement.GPU
	limits := x.engine.limitsFor(gpu, client)
	if x.MemoryLimit > 0 && x.MemoryLimit < limits.MemoryLimit {
		limits.MemoryLimit = x.MemoryLimit
		limits.PassReadLimit = max(min(limits.PassReadLimit, x.MemoryLimit/4), 1)
	}
	j.Limits = limits.forReading()
	j.Prebuilt, _ = x.program.prebuilt() // Place reports a damaged one, where it is needed
	j.Host = x.engine.host.Open()
	j.Host.Cap(limits.MemoryLimit)
	// On the CPU, what is kept in memory takes from the very room that spilling is to make.
	keep := j.Host.Limit() / 8
	if gpu != nil {
		keep = j.Host.Limit() / 2
		j.Device = gpu.Memory.Open()
		j.Device.Cap(limits.DeviceMemoryLimit)
	}
	ownsStore := j.Store == nil
	if ownsStore {
		j.Store = &spill.Store{Account: j.Host, Keep: keep, Folder: x.engine.Config.LocalDirectory}
	}
	return func() {
		j.Host.Close()
		if j.Device != nil {
			j.Device.Close()
		}
		if ownsStore {
			j.Store.Close()
		}
	}
}

// Prepare checks that the files fit the query. If it was placed on a GPU, it adds its kernels to an agenda.
func (x *Execution) Prepare(ctx context.Context, agenda *Agenda) error {
	for _, p := range x.Job.Query.Pipelines {
		if p.Scan == nil {
			continue
		}
		for _, file := range x.Job.Tables[p.Scan.Table].Files {
			if err := file.Fits(p.Scan.Columns); err != nil {
				return err
			}
		}
	}
	if x.placement.GPU != nil {
		agenda.Add(ctx, x)
	}
	return nil
}

// Run runs the query on its device, or on several GPUs if that pays.
func (x *Execution) Run(ctx context.Context) error {
	if x.impatient && !x.isGPUReady(ctx) {
		return x.runUntilGPUIsReady(ctx)
	}
	if devices := x.devices(); len(devices) > 1 {
		_, err := x.Spread(ctx, &localWorkers{client: x, devices: devices}, nil)
		return err
	}
	return x.onMachine(ctx, func(m exec.Machine) error { return exchange.Run(ctx, x.Job, m) })
}

// Spread runs the query as tasks. The workers add each to Tasks.
func (x *Execution) Spread(ctx context.Context, workers exchange.Workers, carried exchange.Carried) (exchange.Outcome, error) {
	outcome, err := exchange.Spread(ctx, x.Job, workers, x.engine.Config.BroadcastLimit, carried)
	x.outcome = &outcome
	return outcome, err
}

// Carry reads what the query needs of the tables that no other process can.
func (x *Execution) Carry(ctx context.Context) (carried exchange.Carried, err error) {
	err = x.onMachine(ctx, func(m exec.Machine) (err error) {
		carried, err = exchange.Carry(ctx, x.Job, m)
		return err
	})
	return carried, err
}

// Perform runs one task.
func (x *Execution) Perform(ctx context.Context, t *exchange.Task, peers exchange.Peers, results *exchange.Outbox) (exchange.Report, error) {
	return exchange.Perform(ctx, x.Job, t, peers, results, func(work func(exec.Machine) error) error { return x.onMachine(ctx, work) })
}

// onMachine gives work the executor of the job's device.
func (x *Execution) onMachine(ctx context.Context, work func(exec.Machine) error) error {
	gpu := x.placement.GPU
	if gpu == nil {
		return x.engine.cpu.Run(ctx, x.Job, work)
	}
	if x.program.reemitted {
		x.Job.Counters.KernelsReemitted.Add(int64(len(x.Job.Pipelines)))
	}
	return gpu.Executor.Run(ctx, x.Job, x.program.code, work)
}
