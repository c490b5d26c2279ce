package frontend

import (
	"cmp"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// binder binds one statement.
type binder struct {
	reporter
	statement *Statement
	catalog   Catalog
	params    *parameters
	columns   int // how many have been made
}

// invalid stands for an expression whose mistake has been reported. What uses it is invalid too,
// without a second report.
var invalid = &ir.Expr{Kind: ir.Literal, Name: "invalid", Nullable: true, Value: ir.NullDatum(ir.Type{})}

// Bind types a SELECT statement. Parameters that are named in nullParams accept NULL, as do those
// that the query tests for it.
func Bind(s *Statement, catalog Catalog, nullParams ...string) (*ir.Plan, error) {
	tree, ok := s.tree.(*ast.SelectStatement)
	if !ok {
		return nil, s.Errorf("only SELECT statements are supported")
	}
	params := &parameters{acceptNull: nullParams}
	// Each round learns the types of more parameters from their surroundings.
	for {
		b := &binder{reporter: reporter{file: s.File}, statement: s, catalog: catalog, params: params}
		root := b.query(tree.Node)
		if params.settle() {
			continue
		}
		if len(b.found) == 0 {
			params.reportUntyped(&b.reporter)
		}
		if err := b.err(); err != nil {
			return nil, err
		}
		return b.plan(root), nil
	}
}

func (b *binder) plan(root relation) *ir.Plan {
	plan := &ir.Plan{Name: cmp.Or(b.statement.Name, "query"), File: b.file.Name, Params: b.params.declared(), Root: root.node}
	for _, c := range root.columns {
		if c.column.Type.Kind == ir.Null {
			c.column.Type = ir.Integer.Type() // a result needs a type, and this is DuckDB's choice
		}
		plan.Output = append(plan.Output, ir.Output{Name: c.name, Column: c.column})
	}
	return plan
}

func (b *binder) newColumn(field ir.Field) *ir.Column {
	b.columns++
	return &ir.Column{Field: field, ID: b.columns}
}

// define makes a column for the value of e.
func (b *binder) define(name string, e *ir.Expr) ir.Definition {
	return ir.Definition{Column: b.newColumn(ir.Field{Name: name, Type: e.Type, Nullable: e.Nullable}), Expr: e}
}

func (b *binder) pos(n ast.Node) ir.Pos { return b.statement.position(n) }

func (b *binder) errorf(n ast.Node, format string, args ...any) *ir.Expr {
	b.errorAt(b.pos(n), format, args...)
	return invalid
}

func (b *binder) unsupported(n ast.Node, construct string) *ir.Expr {
	return b.errorf(n, "%s is not supported", construct)
}
