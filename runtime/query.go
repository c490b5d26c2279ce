package runtime

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"time"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Query is a compiled query with its tables and parameters. It runs each time its rows are asked for.
type Query struct {
	engine  *Engine
	program *Program
	query   *ir.Query
	tables  map[string]Source
	params  []ir.Datum
	lists   [][]ir.Const
	err     error // reported when it is run

	preparing bool // it has no parameters yet, and checks every partition
}

// Query binds one of a program's queries. A parameter's value is of the Go type that its SQL type
// has in generated code, or any number that fits exactly, or nil, or a slice for a list; or a
// string, which is read as the command line's -p is.
func (e *Engine) Query(program *Program, name string, tables map[string]Source, params map[string]any) *Query {
	q := &Query{engine: e, program: program, tables: tables}
	if q.query, q.err = program.query(name); q.err != nil {
		q.query = &ir.Query{}
		return q
	}
	q.params, q.lists, q.err = bindParams(q.query, params)
	return q
}

// Err returns what is wrong with the query's name or parameters, without running it.
func (q *Query) Err() error { return q.err }

// Columns describes the result.
func (q *Query) Columns() (columns []Column) {
	for _, c := range q.query.Columns {
		columns = append(columns, Column{c.Name, c.Type.String(), c.Nullable})
	}
	return columns
}

// CallOption changes one run of a query.
type CallOption func(*call)

type call struct {
	device   Device
	executor Executor
	stats    *Stats
	finish   func(context.Context) error // work after the last row, which is timed and cancelled with the rest
}

// WithDevice overrides the engine's device.
func WithDevice(device Device) CallOption { return func(c *call) { c.device = device } }

// WithExecutor overrides the engine's executor.
func WithExecutor(executor Executor) CallOption { return func(c *call) { c.executor = executor } }

// WithStats has the run's statistics stored in stats when it ends, also if it fails.
func WithStats(stats *Stats) CallOption { return func(c *call) { c.stats = stats } }

// execution is a query whose files are listed and whose device is chosen.
type execution struct {
	*job.Job
	gpu *gpuSetup // nil on the CPU
}

// start sets a run up, and calls work with it.
func (q *Query) start(ctx context.Context, options []CallOption, work func(context.Context, execution) error) error {
	e := q.engine
	c := call{device: e.options.Device, executor: e.options.Executor, stats: new(Stats)}
	for _, option := range options {
		option(&c)
	}
	*c.stats = Stats{Executor: c.executor, Workers: 1}
	defer func(start time.Time) { c.stats.Seconds = time.Since(start).Seconds() }(time.Now())
	if err := checkPlacement(c.device, c.executor); err != nil {
		return err
	}
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if limit := e.options.Timeout; limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the query ran for longer than %s: %w", limit, context.DeadlineExceeded))
		defer cancel()
	}

	x := execution{Job: &job.Job{Query: q.query, Params: q.params, Lists: q.lists, InMemory: c.executor == InMemory, Testing: e.options.Testing}}
	if x.Tables, err = q.openTables(ctx, x.Job); err != nil {
		return err
	}
	if x.gpu, c.stats.DeviceReason, err = e.place(c.device); err != nil {
		return err
	}
	if x.gpu != nil {
		if err := ptx.CheckCost(q.query); err != nil && c.device == GPU {
			return err
		} else if err != nil {
			x.gpu, c.stats.DeviceReason = nil, err.Error()
		}
	}
	c.stats.FellBack = x.gpu == nil && c.device == Auto
	x.Limits, x.Host = e.options.limits(), e.memory.Open()
	defer x.Host.Close()
	if x.gpu != nil {
		x.Limits, x.Device = x.gpu.options.limits(), x.gpu.memory.Open()
	}
	defer c.stats.collect(e, x)
	if err := work(ctx, x); err != nil || c.finish == nil {
		return err
	}
	return c.finish(ctx)
}

func (o *Options) limits() job.Limits {
	limits := job.Limits{PieceRows: cmp.Or(o.MaxRowsPerPartition, math.MaxInt64), ChunkBytes: math.MaxInt64, PassBytes: math.MaxInt64, WholeFiles: !o.Chunked.V}
	limits.VerifyChecksums = o.VerifyChecksums.V
	if o.Chunked.V {
		limits.ChunkBytes, limits.PassBytes = cmp.Or(o.ChunkReadLimit, math.MaxInt64), o.PassReadLimit
	}
	return limits
}

func (q *Query) openTables(ctx context.Context, j *job.Job) (map[string]*scan.Table, error) {
	tables := map[string]*scan.Table{}
	for _, p := range q.query.Pipelines {
		if p.Scan == nil || tables[p.Scan.Table] != nil {
			continue
		}
		source := q.tables[p.Scan.Table]
		if source == nil {
			return nil, fmt.Errorf("the table %q was given no source", p.Scan.Table)
		}
		var filter scan.Filter
		if !q.preparing {
			filter = j.Filter(p.Scan.Table)
		}
		table, err := q.engine.footers.Open(ctx, source, filter)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", p.Scan.Table, err)
		}
		tables[p.Scan.Table] = table
	}
	return tables, context.Cause(ctx)
}

// run hands the result's rows to emit, on the caller's goroutine.
func (q *Query) run(ctx context.Context, options []CallOption, emit func(columns []vec.Column, rows int) error) (err error) {
	if q.err != nil {
		return q.err
	}
	emitting := false // a panic of the caller's own code goes on
	defer func() {
		if emitting {
			return
		}
		if problem := recover(); problem != nil {
			err = fmt.Errorf("internal error: %v\n%s", problem, debug.Stack())
		}
	}()
	return q.start(ctx, options, func(ctx context.Context, x execution) error {
		x.Emit = func(batch *vec.Batch) error {
			emitting = true
			err := emit(output.Columns(q.query.Columns, batch), batch.Rows)
			emitting = false
			return err
		}
		if x.gpu == nil {
			return q.engine.cpu.Run(ctx, x.Job)
		}
		if q.program.reemitted {
			x.Counters.KernelsReemitted.Add(int64(len(q.query.Pipelines)))
		}
		return x.gpu.executor.Run(ctx, x.Job, q.program.kernels())
	})
}

// Prepare checks that the files of each of a program's queries fit their schema, and compiles the
// kernels that do not depend on what the files hold.
func (e *Engine) Prepare(ctx context.Context, program *Program, tables map[string]Source, options ...CallOption) error {
	parsed, err := program.queries()
	if err != nil {
		return err
	}
	for _, query := range parsed.Queries {
		q := &Query{engine: e, program: program, query: query, tables: tables, preparing: true}
		if err := q.start(ctx, options, q.prepare); err != nil {
			return fmt.Errorf("%s: %w", query.Name, err)
		}
	}
	return nil
}

func (q *Query) prepare(ctx context.Context, x execution) error {
	for _, p := range q.query.Pipelines {
		if p.Scan == nil {
			continue
		}
		for _, file := range x.Tables[p.Scan.Table].Files {
			if _, err := file.Groups(p.Scan.Columns); err != nil {
				return err
			}
		}
	}
	if x.gpu == nil {
		return nil
	}
	return x.gpu.executor.Prepare(ctx, x.Job, q.program.kernels())
}
