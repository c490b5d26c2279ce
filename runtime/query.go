package runtime

import (
	"slices"
	"time"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// Query is a compiled query with its tables and parameters. It runs each time its rows are asked for.
type Query struct {
	statement exec.Statement
	engine    *Engine
	program   *Program
	tables    map[string]Source
	options   []CallOption // for every run
	// untilRun keeps its temporary tables until the end of its first run.
	untilRun *hold
	err      error // reported when it is run
}

// Query binds one of a program's queries. A parameter's value is of the Go type that its SQL type
// has in generated code, or any number that fits exactly, or nil, or a slice, a struct or a map for a nested type; or a
// string, which is read as the command line's -p is. That of a model is a *Model.
func (e *Engine) Query(program *Program, name string, tables map[string]Source, params map[string]any) *Query {
	q := &Query{engine: e, program: program, tables: tables}
	query, err := program.compiled.Query(name)
	if err != nil {
		q.statement.Query, q.err = &ir.Query{}, err
		return q
	}
	q.statement.Query = query
	q.statement.Params, q.statement.Lists, q.err = bindParams(query, params)
	if q.err == nil {
		q.untilRun, q.err = holdAll(listedAmong(tables))
	}
	return q
}

// With returns the query with options for each of its runs. Those that a run is given come after them.
func (q *Query) With(options ...CallOption) *Query {
	changed := *q
	changed.options = slices.Concat(q.options, options)
	return &changed
}

func (q *Query) newCall(options []CallOption) *call {
	return q.engine.newCall(slices.Concat(q.options, options))
}

// Err returns what is wrong with the query's name or parameters, without running it.
func (q *Query) Err() error { return q.err }

// Columns describes the result.
func (q *Query) Columns() (columns []Column) {
	for _, c := range q.statement.Query.Columns {
		columns = append(columns, columnOf(c))
	}
	return columns
}

// CallOption changes one run of a query.
type CallOption func(*call)

type call struct {
	device   Device
	executor Executor
	// timeout and memoryLimit are 0 for the engine's own.
	timeout     time.Duration
	memoryLimit int64
	stats       *Stats
	progress    func(Progress)
	writing     format.WriteOptions
	// format, if set, takes the place of what a file's name says.
	format Format
	// destination, if set, is where the rows go. Finishing it is timed and cancelled with the rest.
	destination output.Destination
	// preparing is set for a query that has no parameters yet, and checks every partition.
	preparing bool
}

// WithDevice overrides the engine's device.
func WithDevice(device Device) CallOption { return func(c *call) { c.device = device } }

// WithExecutor overrides the engine's executor.
func WithExecutor(executor Executor) CallOption { return func(c *call) { c.executor = executor } }

// WithStats has the run's statistics stored in stats when it ends, also if it fails.
func WithStats(stats *Stats) CallOption { return func(c *call) { c.stats = stats } }

// WithTimeout cancels a run sooner than the engine's Timeout would.
func WithTimeout(limit time.Duration) CallOption { return func(c *call) { c.timeout = limit } }

// WithMemoryLimit has a run spill past so many bytes of this process's host memory, if that is less than the engine's MemoryLimit.
func WithMemoryLimit(bytes int64) CallOption { return func(c *call) { c.memoryLimit = bytes } }

// WithFormat has WriteFile write a format, and the codec of WithCompression, whatever the file's name says.
func WithFormat(written Format) CallOption { return func(c *call) { c.format = written } }

// WithDelimiter puts some text other than a comma between the values of CSV.
func WithDelimiter(text string) CallOption { return func(c *call) { c.writing.Delimiter = text } }

// WithoutHeader leaves the columns' names out of CSV.
func WithoutHeader() CallOption { return func(c *call) { c.writing.OmitHeader = true } }
