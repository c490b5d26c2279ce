package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// Prepare checks that the files of each of a program's queries fit their schema, starts a GPU, and compiles the
// kernels that the files' footers call for. On a cluster it checks the workers instead.
func (e *Engine) Prepare(ctx context.Context, program *Program, tables map[string]Source, options ...CallOption) error {
	queries, err := program.compiled.Queries()
	if err != nil {
		return err
	}
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	c := e.newCall(options)
	c.preparing = true
	var agenda engine.Agenda
	check := func(ctx context.Context, x *engine.Execution) error {
		err := x.Prepare(ctx, &agenda)
		if err == nil && e.scheduler != nil {
			err = e.scheduler.Check(ctx, x)
		}
		return err
	}
	for _, query := range queries {
		q := &Query{engine: e, program: program, statement: exec.Statement{Query: query}, tables: tables}
		if err := q.start(ctx, c, check); err != nil {
			return fmt.Errorf("%s: %w", query.Name, err)
		}
	}
	return e.core.Compile(ctx, &agenda)
}

// Expect tells the engine that some of its queries are going to run, in this order, and returns at once.
// Their kernels are compiled meanwhile. Under Auto a GPU is started for that only if they have much to read.
func (e *Engine) Expect(queries ...*Query) {
	if e.scheduler != nil || e.options.Device == CPU || !e.core.GPUs.MayHaveGPU() {
		return
	}
	ctx, leave, err := e.enter(context.Background())
	if err != nil {
		return
	}
	const horizon = 256 // keeps what is compiled from being evicted before it is used
	queries = slices.Clone(queries[:min(len(queries), horizon)])
	go func() {
		defer leave()
		// Whatever goes wrong here goes wrong again when the query runs, and is reported then.
		_ = guard.Run(func() error {
			agenda := e.agendaOf(ctx, queries)
			if e.options.Device == GPU || e.options.Executor == InMemory {
				return e.core.Compile(ctx, agenda)
			}
			e.core.Anticipate(agenda)
			return nil
		})
	}()
}

// agendaOf leaves out the queries that cannot be started.
func (e *Engine) agendaOf(ctx context.Context, queries []*Query) *engine.Agenda {
	agenda := &engine.Agenda{}
	add := func(ctx context.Context, x *engine.Execution) error {
		err := x.Job.Plan()
		if err == nil {
			agenda.Add(ctx, x)
		}
		return err
	}
	for _, q := range queries {
		if q.err == nil && !agenda.Repeat(q.statement.Query) {
			_ = q.start(ctx, e.newCall([]CallOption{WithDevice(CPU)}), add)
		}
	}
	return agenda
}
