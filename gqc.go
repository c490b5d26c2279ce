// Package gqc runs SQL that is known only at run time, over Parquet, on a GPU or on the CPU.
// For SQL that is known when you build, "gqc compile" writes a typed package instead.
package gqc

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// Context is an engine and its tables. Any number of goroutines may use it at once.
type Context struct {
	engine  *runtime.Engine
	options compiler.Options
	plans   *lru.Cache[planKey, *plan]

	mu     sync.Mutex
	tables compiler.Sources // replaced, never changed
}

type planKey struct{ sql, nullParams string }

// plan is a compiled statement, good for as long as its tables keep their columns.
type plan struct {
	name    string
	program *runtime.Program
	isValid func(*compiler.FileCatalog) bool
}

// Open starts an engine with no tables.
func Open(options runtime.Options) (*Context, error) {
	engine, err := runtime.Open(options)
	if err != nil {
		return nil, err
	}
	c := &Context{engine: engine, tables: compiler.Sources{}}
	c.options.Plain, c.options.WrongStatistics = options.Testing.PlainPlans, options.Testing.WrongStatistics
	c.plans, _ = lru.New[planKey, *plan](256) // fails only for a size below 1
	return c, nil
}

// Close closes the engine.
func (c *Context) Close() error { return c.engine.Close() }

// Engine returns the engine, which generated packages may share.
func (c *Context) Engine() *runtime.Engine { return c.engine }

// CreateTable names a source, in place of any table with that name. Its files are not read yet.
func (c *Context) CreateTable(name string, source runtime.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tables = maps.Clone(c.tables)
	c.tables.Set(name, source)
}

// Query compiles one SELECT for its tables' files as they are now, and returns it ready to run.
// params holds a value for each $name, as runtime.Engine.Query takes them.
func (c *Context) Query(ctx context.Context, sql string, params map[string]any) (*runtime.Query, error) {
	options := c.options
	for name, value := range params {
		if n, ok := value.(interface{ IsNull() bool }); ok && n.IsNull() || value == nil {
			options.NullParams = append(options.NullParams, name)
		}
	}
	slices.Sort(options.NullParams)
	c.mu.Lock()
	catalog := compiler.NewFileCatalog(ctx, c.engine, c.tables)
	c.mu.Unlock()

	key := planKey{sql, strings.Join(options.NullParams, "\x00")}
	p, known := c.plans.Get(key)
	if !known || !p.isValid(catalog) {
		var err error
		if p, err = compile(sql, catalog, options); err != nil {
			return nil, err
		}
		c.plans.Add(key, p)
	}
	query := c.engine.Query(p.program, p.name, catalog.Snapshots, params)
	if err := query.Err(); err != nil {
		return nil, err
	}
	return query, nil
}

func compile(sql string, catalog *compiler.FileCatalog, options compiler.Options) (*plan, error) {
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: sql})
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, fmt.Errorf("a query is one statement, and this is %d", len(statements))
	}
	unit, err := compiler.Compile(statements[0], catalog, options)
	if err != nil {
		return nil, err
	}
	return &plan{unit.Query.Name, unit.Program(), catalog.Recorded()}, nil
}
