package main

import (
	"context"
	"io"
	"math"
	"os"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/runtime"
)

// local answers the prompt with this process's engine.
type local struct {
	*runFlags
	engine *runtime.Engine
}

func (l *local) start(context.Context) error {
	if _, err := l.base(l.engine); err != nil {
		return err
	}
	if options := l.engine.Options(); options.Device == runtime.Auto && options.Scheduler == runtime.Synchronous {
		go l.engine.Devices() //nolint:errcheck // it only starts a GPU while the first statement is typed
	}
	return nil
}

// answer keeps the tables in memory, unless the user chose an executor.
func (l *local) answer(ctx context.Context, out io.Writer, file frontend.File) error {
	s, err := l.open(l.engine, file)
	if err != nil {
		return err
	}
	if l.options.Executor == "" && os.Getenv(variableOf("executor")) == "" {
		s.base.Defaults = []runtime.CallOption{runtime.WithExecutor(runtime.InMemory)}
	}
	return l.runScript(ctx, out, s)
}

func (l *local) textRows(ctx context.Context, sql string) ([]connect.TextRow, error) {
	s, err := l.open(l.engine, frontend.File{Name: "query", Text: sql})
	if err != nil {
		return nil, err
	}
	queries, err := s.plan(ctx, s.statements...)
	if err != nil {
		return nil, err
	}
	return collectRows(connect.TextRows(ctx, queries[0].Bound, math.MaxInt32, runtime.WithDevice(runtime.CPU)))
}

func (l *local) schema(ctx context.Context) (string, error) {
	base, err := l.base(l.engine)
	if err != nil {
		return "", err
	}
	scope, err := l.session.Enter(base)
	if err != nil {
		return "", err
	}
	defer scope.Leave()
	return compiler.WriteSchema(ctx, l.engine, scope.Tables())
}
