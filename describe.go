package gqc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Description is what is known of a statement before its parameters have values.
type Description struct {
	// Params are $1, $2 and so on in that order, and then the named ones as they first appear.
	// One whose type is not known yet is a VARCHAR, since a string does for any type.
	Params []runtime.Column
	// HasResult is set for a query and for EXPLAIN.
	HasResult bool
	// Columns is nil if there is no result, or if only the parameters' values can tell.
	// A value that its parameter's type cannot hold may still widen a column.
	Columns []runtime.Column
}

// Describe checks one statement, and runs nothing but what a PIVOT needs for its columns.
func (s *Session) Describe(ctx context.Context, sql string) (Description, error) {
	statement, err := parseOne(sql)
	if err != nil {
		return Description{}, err
	}
	command, err := statement.Command()
	if err != nil {
		return Description{}, err
	}
	var d Description
	for _, name := range inOrder(statement.Parameters()) {
		d.Params = append(d.Params, runtime.Column{Name: name, Type: ir.Varchar.Type().String(), Nullable: true})
	}
	switch command.(type) {
	case *frontend.Explain:
		d.HasResult = true
		d.Columns = []runtime.Column{{Name: "explain_key", Type: "VARCHAR"}, {Name: "explain_value", Type: "VARCHAR"}}
	case *frontend.Select:
		d.HasResult = true
		err = s.describeQuery(ctx, sql, &d)
	}
	if err != nil && (len(d.Params) == 0 || ctx.Err() != nil) { // with parameters, it may be for want of their types
		return Description{}, err
	}
	return d, nil
}

// inOrder puts the numbers first, and leaves the names in the order that they have.
func inOrder(params []string) []string {
	var numbers, names []string
	for _, param := range params {
		if strings.Trim(param, "0123456789") == "" {
			numbers = append(numbers, param)
		} else {
			names = append(names, param)
		}
	}
	slices.SortFunc(numbers, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return append(numbers, names...)
}

func (s *Session) describeQuery(ctx context.Context, sql string, d *Description) error {
	var p *plan
	_, err := s.compile(ctx, s.shared.base(), sql, nil, func(compiled *plan, _ *session.Catalog) { p = compiled })
	if err != nil {
		return err
	}
	d.Columns = s.shared.engine.Query(p.program, p.name, nil, nil).Columns()
	for _, param := range p.params {
		i := slices.IndexFunc(d.Params, func(c runtime.Column) bool { return strings.EqualFold(c.Name, param.Name) })
		switch {
		case i < 0 || param.IsModel():
		case param.List:
			d.Params[i].Type = ir.ListType(param.Type, true).String()
		default:
			d.Params[i].Type = param.Type.String()
		}
	}
	return nil
}

// Table is a name that SQL can select from.
type Table struct {
	Name string
	// One of these is set for what a statement has made.
	IsView, IsTemporary bool
}

// Tables lists the Context's tables and the session's own, sorted by name. It reads none.
func (s *Session) Tables() (tables []Table, err error) {
	scope, err := s.session.Enter(s.shared.base())
	if err != nil {
		return nil, err
	}
	defer scope.Leave()
	for _, name := range scope.Catalog(context.Background()).TableNames() {
		kind := scope.KindOf(name)
		tables = append(tables, Table{Name: name, IsView: kind == frontend.KindView, IsTemporary: kind == frontend.KindTable})
	}
	return tables, nil
}

// Columns describes one of the Tables as it is now. It leaves out the columns of types that no query can read.
func (s *Session) Columns(ctx context.Context, table string) (columns []runtime.Column, err error) {
	scope, err := s.session.Enter(s.shared.base())
	if err != nil {
		return nil, err
	}
	defer scope.Leave()
	if scope.KindOf(table) == frontend.KindView {
		d, err := s.Describe(ctx, "FROM "+frontend.QuoteIdentifier(table))
		return d.Columns, err
	}
	ctx, cancel := compiler.WithTimeout(ctx, s.shared.engine)
	defer cancel()
	described, err := scope.Catalog(ctx).Table(table)
	if err != nil {
		return nil, err
	}
	if described == nil {
		return nil, fmt.Errorf("there is no table %q", table)
	}
	for _, c := range described.Columns {
		if c.Unsupported == "" {
			columns = append(columns, runtime.Column{Name: c.Name, Type: c.Type.String(), Nullable: c.Nullable})
		}
	}
	return columns, nil
}
