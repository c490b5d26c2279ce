package runtime

import (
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
	err       error // reported when it is run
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
	return q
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
	stats    *Stats
	progress func(Progress)
	writing  format.WriteOptions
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
