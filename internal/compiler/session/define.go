package session

import (
	"context"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
)

// maxDefinitions keeps a statement quick, since each looks at all of them. docs/scripts.md states it.
const maxDefinitions = 4096

func (x *execution) create(ctx context.Context, c *frontend.Create) error {
	if isWanted, err := x.mayCreate(x.state, c); !isWanted {
		return err
	}
	k, e := keyOf(c.Kind, c.Name), &entry{Create: c}
	e.users.Add(1)
	defer e.release()
	prepare := x.check
	if c.Kind == frontend.KindTable {
		prepare = x.fill
	}
	if err := prepare(ctx, e); err != nil {
		return err
	}
	return x.session.change(func() error {
		isWanted, err := x.mayCreate(x.session.state, c) // another statement may have taken the name meanwhile
		if isWanted {
			x.session.put(k, e)
		}
		return err
	})
}

// mayCreate is false with no error if IF NOT EXISTS applies.
func (x *execution) mayCreate(now state, c *frontend.Create) (bool, error) {
	k := keyOf(c.Kind, c.Name)
	old, isInBase, isConfined := now.entries[k], x.base.isInBase(k), x.base.Confinement != nil
	mayHide := !isConfined && (c.Temporary || c.OrReplace)
	switch {
	case c.IfNotExists && (old != nil || isInBase && !mayHide):
		return false, nil
	case isInBase && isConfined:
		return false, x.statement.Errorf("the program has defined %q, and SQL cannot replace or hide that; take another name", c.Name)
	case isInBase && !mayHide:
		return false, x.statement.Errorf("%q exists already; a TEMP %s would hide it", c.Name, strings.ToUpper(string(c.Kind)))
	case isConfined && c.Macro == nil && strings.ContainsAny(c.Name, `./\*`):
		return false, x.statement.Errorf("the name %q could hide a file; take another", c.Name)
	case x.base.KeepsBuiltIns && c.Macro != nil && c.Macro.HidesBuiltIn():
		return false, x.statement.Errorf("the macro %s would hide a built-in function from later queries, which only Exec allows", c.Name)
	case old == nil && len(now.entries) >= maxDefinitions:
		return false, x.statement.Errorf("a session can have %d views, macros and temporary tables; DROP some", maxDefinitions)
	case old != nil && !c.OrReplace:
		return false, x.statement.Errorf("the %s %q exists already; use CREATE OR REPLACE, or DROP it first", old.Kind, old.Name)
	case old != nil && old.Kind != c.Kind:
		return false, x.statement.Errorf("%q is a %s, which a %s cannot replace; DROP it first", old.Name, old.Kind, c.Kind)
	}
	return true, nil
}

// check binds a view or a macro, as if it had been defined.
func (x *execution) check(ctx context.Context, e *entry) error {
	ctx, cancel := compiler.WithTimeout(ctx, x.base.Engine)
	defer cancel()
	trial := &Scope{x.base, x.with(keyOf(e.Kind, e.Name), e)}
	if e.View != nil {
		return e.View.Check(ctx, trial.Catalog(ctx))
	}
	return e.Macro.Check(ctx, trial.Catalog(ctx))
}

// fill runs the query of a temporary table.
func (x *execution) fill(ctx context.Context, e *entry) error {
	planned, err := x.plan(ctx, e.Query)
	if err != nil {
		return err
	}
	e.rows, err = planned.Bound.Keep(ctx, x.measured()...)
	if err != nil {
		return err
	}
	x.outcome.Rows = e.rows.Rows()
	e.described, err = compiler.NewFileCatalog(ctx, x.base.Engine, compiler.Sources{e.Name: e.rows}).Table(e.Name)
	if err != nil {
		return err
	}
	for i, c := range planned.Query.Columns { // a file cannot have every type that a result can, such as INTERVAL
		described := &e.described.Columns[i]
		if described.Unsupported != "" {
			*described = ir.TableColumn{Field: ir.Field{Name: described.Name, Type: c.Type, Nullable: c.Nullable}}
		}
	}
	return nil
}

func (x *execution) drop(c *frontend.Drop) error {
	return x.session.change(func() error {
		entries := x.session.state.entries
		k := keyOf(c.Kind, c.Name)
		if c.Kind == frontend.KindMacro && entries[k] == nil {
			k.space = frontend.KindTableMacro
		}
		switch old := entries[k]; {
		case old == nil && x.base.isInBase(k):
			return x.statement.Errorf("%q was not made by a statement, so DROP cannot remove it", c.Name)
		case old == nil && c.IfExists:
		case old == nil:
			return x.statement.Errorf("there is no %s %q", c.Kind, c.Name)
		case old.Macro == nil && old.Kind != c.Kind:
			return x.statement.Errorf("%q is a %s; use DROP %s", old.Name, old.Kind, strings.ToUpper(string(old.Kind)))
		default:
			x.session.put(k, nil)
		}
		return nil
	})
}
