package session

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

// Scope is a session over a base, as they were at one moment. Goroutines may share it.
type Scope struct {
	base *Base
	state
}

// Enter returns the session's scope, which must be left.
func (s *Session) Enter(base *Base) (scope *Scope, err error) {
	err = s.change(func() error {
		scope = &Scope{base, s.state}
		for _, e := range scope.entries {
			e.users.Add(1)
		}
		return nil
	})
	return scope, err
}

// Leave ends the scope. The queries that were bound in it stay good.
func (s *Scope) Leave() {
	for _, e := range s.entries {
		e.release()
	}
}

// Version is the same only for scopes whose sessions have the same definitions.
func (s *Scope) Version() uint64 { return s.version }

// isInBase reports whether the program or the command line has given a meaning to a name.
func (b *Base) isInBase(k key) bool {
	if k.space != frontend.KindTable {
		return b.definitions().Has(k.name)
	}
	if b.Schema != nil {
		table, _ := b.Schema.Table(k.name) // a schema has no errors
		return table != nil || b.Schema.View(k.name) != nil
	}
	_, source := b.Tables.Find(k.name)
	return source != nil
}

func (b *Base) definitions() frontend.Definitions {
	if b.Schema != nil {
		return b.Schema.Definitions()
	}
	return frontend.Definitions{Functions: b.Functions}
}

// find returns nil unless a name means one of the session's definitions. A program's own name wins, even if it came later.
func (s *Scope) find(k key) *entry {
	e := s.entries[k]
	if e != nil && s.base.Confinement != nil && s.base.isInBase(k) {
		return nil
	}
	return e
}

// KindOf says whether a name means one of the session's views or temporary tables, and is otherwise empty.
func (s *Scope) KindOf(table string) frontend.Kind {
	if e := s.find(keyOf(frontend.KindTable, table)); e != nil {
		return e.Kind
	}
	return ""
}

// Tables returns the base's, and the temporary ones.
func (s *Scope) Tables() compiler.Sources {
	tables := compiler.Sources{}
	maps.Copy(tables, s.base.Tables)
	for k, e := range s.entries {
		if e.rows != nil && s.find(k) != nil {
			tables.Set(e.Name, e.rows)
		}
	}
	return tables
}

// Options returns those to compile a statement with, for some values of its parameters.
func (s *Scope) Options(values map[string]any) compiler.Options {
	options := s.base.Options
	options.TimeZone = s.base.Engine.Options().TimeZone
	if s.timeZone.Valid {
		options.TimeZone = s.timeZone.V
	}
	for name, value := range values {
		if plain, err := govalue.Plain(value); err == nil && plain == nil {
			options.NullParams = append(options.NullParams, name)
		}
	}
	slices.Sort(options.NullParams)
	return options
}

// Planned is a compiled query.
type Planned struct {
	*compiler.Unit
	// Bound has its tables and its parameters, with which Err may find fault.
	Bound *runtime.Query
}

// Plan compiles a query. It ignores the values of parameters that the query does not have.
func (s *Scope) Plan(ctx context.Context, query *frontend.Statement, values map[string]any) (_ *Planned, err error) {
	ctx, cancel := compiler.WithTimeout(ctx, s.base.Engine)
	defer cancel()
	catalog := s.Catalog(ctx)
	var unit *compiler.Unit
	if s.base.Schema != nil {
		unit, err = compiler.Compile(ctx, query, catalog, s.Options(values))
	} else {
		unit, err = compiler.CompileFor(ctx, query, catalog, s.Options(values), values)
	}
	if err != nil {
		return nil, err
	}
	own := maps.Clone(values)
	maps.DeleteFunc(own, func(name string, _ any) bool {
		return !slices.ContainsFunc(unit.Query.Params, func(p ir.Param) bool { return strings.EqualFold(p.Name, name) })
	})
	return &Planned{unit, catalog.Bind(unit.Program(), unit.Query.Name, unit.Query.Params, own)}, nil
}

// CheckValues refuses a value that none of some statements has a parameter for.
func CheckValues(statements []*frontend.Statement, values map[string]any) error {
	used := map[string]bool{}
	for _, s := range statements {
		for _, name := range s.Parameters() {
			used[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !used[strings.ToLower(name)] {
			return fmt.Errorf("%w: the SQL has no parameter $%s", runtime.ErrParameter, name)
		}
	}
	return nil
}
