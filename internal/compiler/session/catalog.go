package session

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Catalog is a scope's names, for one statement. It is a frontend.Catalog.
type Catalog struct {
	// Catalog is the base's schema, or else files.
	frontend.Catalog
	files *compiler.FileCatalog
	scope *Scope

	definitions func() frontend.Definitions
	// found has the session's tables and views that were looked up.
	found map[key]*entry
	// listed is set once the names of all tables have been asked for.
	listed bool
	// sawRows is set once the statement has run a query.
	sawRows bool
}

// Catalog describes the files as they are now.
func (s *Scope) Catalog(ctx context.Context) *Catalog {
	base := s.base
	c := &Catalog{scope: s, found: map[key]*entry{}, definitions: sync.OnceValue(s.definitions)}
	if base.Confinement != nil {
		c.files = compiler.NewConfinedCatalog(ctx, base.Engine, base.Tables, base.Confinement.Readable)
	} else {
		c.files = compiler.NewFileCatalog(ctx, base.Engine, base.Tables)
	}
	c.files.Functions = base.Functions
	if base.Listings != nil {
		c.files.Listings = base.Listings
	}
	c.Catalog = c.files
	if base.Schema != nil {
		c.Catalog = base.Schema
	}
	return c
}

func (s *Scope) definitions() frontend.Definitions {
	var macros []*frontend.Macro
	for k, e := range s.entries {
		if e.Macro != nil && s.find(k) != nil {
			macros = append(macros, e.Macro)
		}
	}
	return s.base.definitions().WithMacros(macros...)
}

// Beneath implements frontend.Overlay.
func (c *Catalog) Beneath() frontend.Catalog { return c.Catalog }

// Definitions implements frontend.Catalog.
func (c *Catalog) Definitions() frontend.Definitions { return c.definitions() }

func (c *Catalog) find(name string) *entry {
	k := keyOf(frontend.KindTable, name)
	e := c.scope.find(k)
	if e != nil {
		c.found[k] = e
	}
	return e
}

// Table implements frontend.Catalog.
func (c *Catalog) Table(name string) (*ir.Table, error) {
	if e := c.find(name); e != nil {
		return e.described, nil
	}
	return c.Catalog.Table(name)
}

// View implements frontend.Catalog.
func (c *Catalog) View(name string) *frontend.View {
	if e := c.find(name); e != nil {
		return e.View
	}
	return c.Catalog.View(name)
}

// TableNames implements frontend.Catalog.
func (c *Catalog) TableNames() []string {
	c.listed = true
	names := map[key]string{}
	for _, name := range c.Catalog.TableNames() {
		names[keyOf(frontend.KindTable, name)] = name
	}
	for k, e := range c.scope.entries {
		if e.Macro == nil && c.scope.find(k) != nil {
			names[k] = e.Name
		}
	}
	return slices.Sorted(maps.Values(names))
}

// Recorded returns a test of whether a plan that was made with this catalog suits another, whose scope has the same Version.
func (c *Catalog) Recorded() func(*Catalog) bool {
	if c.sawRows {
		return func(*Catalog) bool { return false }
	}
	hasSameFiles := c.files.Recorded()
	found := slices.Collect(maps.Keys(c.found))
	var names []string
	listed := c.listed
	if listed {
		names = c.TableNames()
	}
	return func(other *Catalog) bool {
		isHidden := func(k key) bool { return other.find(k.name) == nil }
		return !slices.ContainsFunc(found, isHidden) && (!listed || slices.Equal(names, other.TableNames())) && hasSameFiles(other.files)
	}
}

// Bind gives one of a program's queries the tables that the catalog has found, its parameters, and the session's settings.
func (c *Catalog) Bind(program *runtime.Program, name string, params []ir.Param, values map[string]any) *runtime.Query {
	base := c.scope.base
	tables := maps.Clone(c.files.Snapshots)
	if base.Schema != nil {
		for _, table := range base.Schema.Tables {
			_, tables[table.Name] = base.Tables.Find(table.Name)
		}
	}
	for _, e := range c.found {
		if e.rows != nil {
			tables[e.Name] = e.rows
		}
	}
	options := slices.Clone(base.Defaults)
	for _, s := range c.scope.settings {
		options = append(options, s.option)
	}
	return base.Engine.Query(program, name, tables, base.withModels(params, values)).With(options...)
}

func (b *Base) withModels(params []ir.Param, values map[string]any) map[string]any {
	if !slices.ContainsFunc(params, ir.Param.IsModel) {
		return values
	}
	all := map[string]any{}
	maps.Copy(all, values)
	for _, p := range params {
		name, given := valueNamed(values, p.Name)
		if !p.IsModel() {
			continue
		}
		if model := b.Model(p, given); model != nil {
			all[name] = model
		}
	}
	return all
}

// valueNamed finds a parameter's value in any case, and says how its name is spelled there.
func valueNamed(values map[string]any, name string) (spelled string, value any) {
	for spelled, value := range values {
		if strings.EqualFold(spelled, name) {
			return spelled, value
		}
	}
	return name, nil
}
