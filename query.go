package gqc

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// planKey has what a plan depends on of its parameters' values: which are NULL, and which need a type of their own.
type planKey struct{ sql, nullParams, ownTypes string }

// plan is a compiled statement, good for as long as its tables keep their columns.
type plan struct {
	name    string
	params  []ir.Param
	program *runtime.Program
	isValid func(*compiler.FileCatalog) bool
}

// Query compiles one SELECT for its tables' files as they are now, and returns it ready to run.
// params holds a value for each $name, as runtime.Engine.Query takes them.
func (c *Context) Query(ctx context.Context, sql string, params map[string]any) (*runtime.Query, error) {
	options := c.options
	for name, value := range params {
		if plain, err := govalue.Plain(value); err == nil && plain == nil {
			options.NullParams = append(options.NullParams, name)
		}
	}
	slices.Sort(options.NullParams)
	ctx, cancel := compiler.WithTimeout(ctx, c.engine)
	defer cancel()
	catalog := c.catalog(ctx)

	p, err := compiler.ForValues(ctx, params, func(own []ir.Field) (*plan, []ir.Param, error) {
		options.OwnTypes = own
		p, err := c.planOf(ctx, sql, catalog, options)
		if err != nil {
			return nil, nil, err
		}
		return p, p.params, nil
	})
	if err != nil {
		return nil, err
	}
	query := c.engine.Query(p.program, p.name, catalog.Snapshots, c.withModels(p.params, params))
	if err := query.Err(); err != nil {
		return nil, err
	}
	return query, nil
}

// withModels adds the models that the SQL names by their files, which must be in the allowed folders.
func (c *Context) withModels(declared []ir.Param, given map[string]any) map[string]any {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := map[string]any{}
	maps.Copy(all, given)
	for _, p := range declared {
		if path := p.Model.File; path != "" {
			c.models.ContainsOrAdd(path, runtime.ModelFileWithin(c.allowed, path))
			all[p.Name], _ = c.models.Get(path)
		}
	}
	return all
}

func (c *Context) planOf(ctx context.Context, sql string, catalog *compiler.FileCatalog, options compiler.Options) (*plan, error) {
	key := planKey{sql, strings.Join(options.NullParams, "\x00"), fmt.Sprint(options.OwnTypes)}
	p, known := c.plans.Get(key)
	if known && p.isValid(catalog) {
		return p, nil
	}
	p, err := compile(ctx, sql, catalog, options)
	if err != nil {
		return nil, err
	}
	c.plans.Add(key, p)
	return p, nil
}

func compile(ctx context.Context, sql string, catalog *compiler.FileCatalog, options compiler.Options) (*plan, error) {
	statements, err := frontend.Parse(frontend.File{Name: "query", Text: sql})
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, fmt.Errorf("a query is one statement, and this is %d", len(statements))
	}
	unit, err := compiler.Compile(ctx, statements[0], catalog, options)
	if err != nil {
		return nil, err
	}
	return &plan{unit.Query.Name, unit.Query.Params, unit.Program(), catalog.Recorded()}, nil
}
