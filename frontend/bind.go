package frontend

import (
	"cmp"
	"context"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// binder binds one statement.
type binder struct {
	reporter
	usage
	origin
	catalog Catalog
	params  *parameters
	plan    *ir.Plan

	positions  map[ast.Node]ir.Pos
	views      map[*View]*namedQuery
	subqueries map[*ir.Column]*subquery
	bound      map[subqueryKey]*ir.Expr
	// filtering holds the subqueries that only decide whether a row passes, so that NULL is as good as false.
	filtering map[ast.Expr]bool
	// failing holds the constants that cannot be computed, other than in a branch that rows may not take.
	failing []*ir.Expr
	// draws counts the calls of random and uuid.
	draws int64
	// openVariables counts those of the lambdas being bound.
	openVariables int
	// pivotValuesFound has what earlier rounds have asked for, and wanted what this one does.
	pivotValuesFound map[*ast.PivotColumn][]string
	wanted           *valuesQuery
}

// origin is the text that is being bound.
type origin struct {
	statement *Statement
	// usedAt is set within a view or a macro, whose own text may be in another file. It is the place of the outermost
	// one's use, where every mistake in it is reported.
	usedAt ir.Pos
}

// enter starts on the text of a view or a macro that is used at a node. It returns the origin to go back to.
func (b *binder) enter(definition *Statement, use ast.Node) (previous origin) {
	previous = b.origin
	b.origin = origin{definition, b.pos(use)}
	return previous
}

func (b *binder) returnTo(previous origin) { b.origin = previous }

// environment is what a query can name besides its own tables.
type environment struct {
	*binder
	outer *scope
	cte   *namedQuery // the innermost, whose own environment has the one before
	// expansion is set within the body of a macro.
	expansion *expansion
	// asTable is set if only those of the query's columns that are named later matter.
	asTable bool
}

func (env environment) table(n ast.QueryNode) relation {
	env.asTable = true
	return env.query(n)
}

func newBinder(s *Statement, catalog Catalog, params *parameters) *binder {
	return &binder{
		reporter: reporter{file: s.File}, usage: usage{sizes: map[*ir.Expr]int{}}, origin: origin{statement: s}, catalog: catalog, params: params,
		plan: &ir.Plan{Name: cmp.Or(s.Name, "query"), File: s.File.Name}, positions: map[ast.Node]ir.Pos{},
		views: map[*View]*namedQuery{}, subqueries: map[*ir.Column]*subquery{}, bound: map[subqueryKey]*ir.Expr{}, filtering: map[ast.Expr]bool{},
	}
}

// invalid stands for an expression whose mistake has been reported. What uses it is invalid too,
// without a second report.
var invalid = &ir.Expr{Kind: ir.Literal, Name: "invalid", Nullable: true, Value: ir.NullDatum(ir.Type{})}

// Bind types a SELECT statement. A parameter that is among the given fields accepts NULL if its field
// does, and takes its field's type if that has one. Otherwise the query decides both.
func Bind(ctx context.Context, s *Statement, catalog Catalog, given ...ir.Field) (*ir.Plan, error) {
	tree, ok := s.tree.(*ast.SelectStatement)
	if !ok {
		return nil, s.Errorf("only SELECT statements are supported, and not %s", s.keyword)
	}
	params := &parameters{given: given, isAheadOfTime: isSchema(catalog)}
	pivotValues := map[*ast.PivotColumn][]string{}
	// Each round learns the types of more parameters from their surroundings, or the values of a PIVOT.
	for {
		b := newBinder(s, catalog, params)
		b.plan.Context, b.pivotValuesFound = ctx, pivotValues
		root := environment{binder: b}.query(tree.Node)
		if b.wanted != nil {
			if err := b.findValues(); err != nil {
				return nil, err
			}
			params = &parameters{given: given, isAheadOfTime: params.isAheadOfTime}
			continue
		}
		if params.settle() {
			continue
		}
		root = b.asStored(root)
		b.reportFailing()
		if len(b.found) == 0 {
			params.reportUntyped(&b.reporter)
		}
		if err := b.err(); err != nil {
			return nil, err
		}
		return b.finish(root), nil
	}
}

// asStored applies what a CREATE TABLE says of its query's result.
func (b *binder) asStored(root relation) relation {
	s := b.statement
	if s.withoutRows {
		root.node = filter(root.node, ir.BooleanLiteral(false))
	}
	if len(s.names) > 0 {
		return b.rename(s.tree, root, "the query", s.names)
	}
	return root
}

// Overlay is a Catalog that adds names to another.
type Overlay interface{ Beneath() Catalog }

// isSchema reports whether a query is compiled from a schema file, and so before its values are known.
func isSchema(catalog Catalog) bool {
	if overlay, ok := catalog.(Overlay); ok {
		return isSchema(overlay.Beneath())
	}
	_, is := catalog.(*Schema)
	return is
}

func (b *binder) finish(root relation) *ir.Plan {
	plan := b.plan
	plan.Params, plan.Root = b.params.declared(), root.node
	for _, c := range root.columns {
		c.column.Type = c.column.Type.MapLeaves(orInteger)
		plan.Output = append(plan.Output, ir.Output{Name: c.name, Column: c.column})
	}
	return plan
}

// orInteger is for a result, which needs a type even for a bare NULL. This is DuckDB's choice.
func orInteger(t ir.Type) ir.Type {
	if t.Kind == ir.Null {
		return ir.Integer.Type()
	}
	return t
}

// define makes a column for the value of e.
func (b *binder) define(name string, e *ir.Expr) ir.Definition {
	return ir.Definition{Column: b.plan.NewColumn(ir.Field{Name: name, Type: e.Type, Nullable: e.Nullable}), Expr: e}
}

func (b *binder) pos(n ast.Node) ir.Pos {
	if b.usedAt != (ir.Pos{}) {
		return b.usedAt
	}
	pos, ok := b.positions[n]
	if !ok { // finding one may take a walk through all of a long list
		pos = b.statement.position(n)
		b.positions[n] = pos
	}
	return pos
}

func (b *binder) errorf(n ast.Node, format string, args ...any) *ir.Expr {
	b.errorAt(b.pos(n), format, args...)
	return invalid
}

func (b *binder) unsupported(n ast.Node, construct string) *ir.Expr {
	return b.errorf(n, "%s is not supported", construct)
}
