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
	if s.shared.plans.get(key) == nil { // only a query has a plan, so one that has is not parsed again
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
		if known := s.shared.plans.get(key); known != nil && known.isValid(catalog) {
			return known, known.params, nil
		}
		made, err := newPlan(ctx, parse, catalog, options)
		if err != nil {
			return nil, nil, err
		}
		s.shared.plans.put(key, made)
		return made, made.params, nil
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
