package gqc

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// planKey has what a plan depends on of its parameters' values: which are NULL, and which need a type of their own.
// Sessions that have defined nothing share their plans.
type planKey struct {
	sql, nullParams, ownTypes, timeZone string
	definitions                         uint64
}

// plan is a compiled statement, good for as long as its tables keep their columns.
type plan struct {
	name    string
	params  []ir.Param
	program *runtime.Program
	isValid func(*session.Catalog) bool
	// text is the length of its SQL and its IR.
	text int
}

// Query compiles one statement for its tables' files as they are now, and returns it ready to run.
// params holds a value for each $name, as runtime.Engine.Query takes them.
// A statement that is no query, such as CREATE VIEW or EXPLAIN, is run at once, and the result gives its outcome.
func (c *Context) Query(ctx context.Context, sql string, params map[string]any) (*runtime.Query, error) {
	return c.own.Query(ctx, sql, params)
}

// Exec runs some statements in turn, until one fails. It returns how many rows the last one has kept or written.
// All who use the Context see what they define; NewSession keeps that apart.
func (c *Context) Exec(ctx context.Context, sql string, params map[string]any) (rows int64, err error) {
	return c.own.Exec(ctx, sql, params)
}

// compile gives use a query's plan, and the catalog that it suits. If the statement is no query, it returns that instead.
func (s *Session) compile(ctx context.Context, base *session.Base, sql string, params map[string]any, use func(*plan, *session.Catalog)) (*frontend.Statement, error) {
	scope, err := s.session.Enter(base)
	if err != nil {
		return nil, err
	}
	defer scope.Leave()
	options := scope.Options(params)
	key := planKey{sql: sql, nullParams: strings.Join(options.NullParams, "\x00"), timeZone: options.TimeZone, definitions: scope.Version()}
	parse := sync.OnceValues(func() (*frontend.Statement, error) { return parseOne(sql) })
	if s.shared.plans.get(key) == nil {
		statement, err := parse()
		if err != nil || !statement.IsQuery() {
			return statement, err
		}
	}
	ctx, cancel := compiler.WithTimeout(ctx, s.shared.engine)
	defer cancel()
	catalog := scope.Catalog(ctx)
	p, err := compiler.ForValues(ctx, params, func(own []ir.Field) (*plan, []ir.Param, error) {
		options.OwnTypes = own
		if len(own) > 0 {
			key.ownTypes = fmt.Sprint(own)
		}
		p := s.shared.plans.get(key)
		if p == nil || !p.isValid(catalog) {
			p, err = newPlan(ctx, parse, catalog, options)
			if err != nil {
				return nil, nil, err
			}
			s.shared.plans.put(key, p)
		}
		return p, p.params, nil
	})
	if err == nil {
		use(p, catalog)
	}
	return nil, err
}

func parseOne(sql string) (*frontend.Statement, error) {
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: sql})
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, fmt.Errorf("a query is one statement, and this is %d; Exec takes several", len(statements))
	}
	return statements[0], nil
}

func newPlan(ctx context.Context, parse func() (*frontend.Statement, error), catalog *session.Catalog, options compiler.Options) (*plan, error) {
	statement, err := parse()
	if err != nil {
		return nil, err
	}
	unit, err := compiler.Compile(ctx, statement, catalog, options)
	if err != nil {
		return nil, err
	}
	text := compiler.IR(unit)
	return &plan{
		name: unit.Query.Name, params: unit.Query.Params, program: runtime.NewProgram(text, ""),
		isValid: catalog.Recorded(), text: len(statement.File.Text) + len(text),
	}, nil
}
