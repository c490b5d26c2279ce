package gqc

import (
	"context"
	"fmt"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/runtime"
)

// Session has views, macros, temporary tables and settings of its own, over the tables of its Context.
// Any number of goroutines may use it at once.
type Session struct {
	shared  *Context
	session session.Session
}

// NewSession returns a session that has defined nothing. It sees no other's definitions, nor the Context's own.
func (c *Context) NewSession() *Session { return &Session{shared: c} }

// Close frees the session's temporary tables, each once the queries that have it are done.
func (s *Session) Close() { s.session.Close() }

// Settings returns the values that SET has given, by their names in lower case.
func (s *Session) Settings() map[string]string { return s.session.Settings() }

// IsBlank reports whether the session is as a new one: with no definition, and no setting.
func (s *Session) IsBlank() bool { return s.session.IsBlank() }

// Query is Context.Query in the session.
func (s *Session) Query(ctx context.Context, sql string, params map[string]any) (*runtime.Query, error) {
	base := s.shared.base()
	var query *runtime.Query
	command, err := s.compile(ctx, base, sql, params, func(p *plan, catalog *session.Catalog) {
		query = catalog.Bind(p.program, p.name, p.params, params)
	})
	if query != nil {
		err = query.Err()
	}
	if err != nil {
		return nil, err
	}
	if command == nil {
		return query, nil
	}
	// A program that passes on its users' queries does not expect one of them to change what the others compute.
	base.KeepsBuiltIns = true
	outcome, err := s.execute(ctx, base, []*frontend.Statement{command}, params)
	if err != nil {
		return nil, err
	}
	return outcome.Result(ctx, s.shared.engine)
}

// Exec is Context.Exec in the session.
func (s *Session) Exec(ctx context.Context, sql string, params map[string]any) (rows int64, err error) {
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: sql})
	if err != nil {
		return 0, err
	}
	outcome, err := s.execute(ctx, s.shared.base(), statements, params)
	return outcome.Rows, err
}

// execute returns the outcome of the last statement. What can be refused without running any is refused first.
func (s *Session) execute(ctx context.Context, base *session.Base, statements []*frontend.Statement, params map[string]any) (last session.Outcome, err error) {
	withQuestionMarks := 0
	for _, statement := range statements {
		if _, err := statement.Command(); err != nil {
			return last, err
		}
		if statement.HasQuestionMark() {
			withQuestionMarks++
		}
	}
	if withQuestionMarks > 1 {
		return last, fmt.Errorf("%w: only one of several statements may have ?, since each would count from 1; write $1 or $name", runtime.ErrParameter)
	}
	if err := session.CheckValues(statements, params); err != nil {
		return last, err
	}
	for _, statement := range statements {
		last, err = s.session.Execute(ctx, base, statement, params)
		if err != nil {
			return session.Outcome{}, err
		}
	}
	return last, nil
}
