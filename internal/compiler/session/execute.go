package session

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// Outcome is what a statement has done.
type Outcome struct {
	Command frontend.Command
	// Stats is nil unless it ran a query.
	Stats *runtime.Stats
	// Rows counts those that it kept or wrote.
	Rows int64
	// Plan is the answer to EXPLAIN.
	Plan string
}

// execution is one statement on its way.
type execution struct {
	*Scope
	leave     func()
	session   *Session
	statement *frontend.Statement
	values    map[string]any
	options   []runtime.CallOption
	outcome   Outcome
}

// Execute runs any statement, and discards the rows of a query. The options are for the query that it runs, if any.
func (s *Session) Execute(ctx context.Context, base *Base, statement *frontend.Statement, values map[string]any, options ...runtime.CallOption) (Outcome, error) {
	command, err := statement.Command()
	if err != nil {
		return Outcome{}, err
	}
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	scope, err := s.Enter(base)
	if err != nil {
		return Outcome{}, err
	}
	leave := sync.OnceFunc(scope.Leave)
	defer leave()
	x := &execution{Scope: scope, leave: leave, session: s, statement: statement, values: values, options: options, outcome: Outcome{Command: command}}
	switch c := command.(type) {
	case *frontend.Select:
		_, err = x.drain(ctx, statement)
	case *frontend.Explain:
		err = x.explain(ctx, c)
	case *frontend.Create:
		err = x.create(ctx, c)
	case *frontend.Drop:
		err = x.drop(c)
	case *frontend.Copy:
		err = x.copy(ctx, c)
	case *frontend.Set:
		err = x.set(c)
	}
	return x.outcome, err
}

// plan ends the scope, so that a long run delays the freeing of no table that it does not read.
func (x *execution) plan(ctx context.Context, query *frontend.Statement) (*Planned, error) {
	defer x.leave()
	return x.Plan(ctx, query, x.values)
}

// measured returns the options of the statement's run, which fills in the outcome's statistics.
func (x *execution) measured(more ...runtime.CallOption) []runtime.CallOption {
	x.outcome.Stats = new(runtime.Stats)
	return slices.Concat(x.options, more, []runtime.CallOption{runtime.WithStats(x.outcome.Stats)})
}

func (x *execution) drain(ctx context.Context, query *frontend.Statement) (*Planned, error) {
	planned, err := x.plan(ctx, query)
	if err != nil {
		return nil, err
	}
	for _, err := range planned.Bound.Rows(ctx, x.measured()...) {
		if err != nil {
			return nil, err
		}
	}
	return planned, nil
}

func (x *execution) explain(ctx context.Context, c *frontend.Explain) error {
	if c.Analyze {
		planned, err := x.drain(ctx, c.Query)
		if err == nil {
			x.outcome.Plan = localpath.Mask(planned.Analyze(*x.outcome.Stats))
		}
		return err
	}
	planned, err := x.plan(ctx, c.Query)
	if err != nil {
		return err
	}
	plan, err := planned.Explain("pipelines")
	x.outcome.Plan = localpath.Mask(plan)
	return err
}

// Result returns a query that gives the outcome in DuckDB's columns, for any statement but a query.
func (o Outcome) Result(ctx context.Context, engine *runtime.Engine) (*runtime.Query, error) {
	sql, values := `SELECT true AS "Success" WHERE false`, map[string]any{}
	switch c := o.Command.(type) {
	case *frontend.Explain:
		sql = `SELECT $key::VARCHAR AS explain_key, $plan::VARCHAR AS explain_value`
		values["key"], values["plan"] = "physical_plan", o.Plan
		if c.Analyze {
			values["key"] = "analyzed_plan"
		}
	case *frontend.Create, *frontend.Copy:
		sql = fmt.Sprintf(`SELECT %d::BIGINT AS "Count" WHERE %t`, o.Rows, o.Stats != nil)
	}
	statements, err := frontend.Parse(frontend.File{Name: "outcome", Text: sql})
	if err != nil {
		return nil, err
	}
	// The statement has had its effect, so no cancelling may now make it seem to have failed.
	unit, err := compiler.Compile(context.WithoutCancel(ctx), statements[0], &frontend.Schema{}, compiler.Options{})
	if err != nil {
		return nil, err
	}
	return engine.Query(unit.Program(), unit.Query.Name, nil, values).With(runtime.WithDevice(runtime.CPU)), nil
}
