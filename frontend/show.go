package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// show binds DESCRIBE, SUMMARIZE and SHOW.
func (env environment) show(ref *ast.ShowRef) relation {
	switch {
	case ref.ShowType == ast.ShowTypeShowSpecial && ref.TableName == `"tables"`:
		var rows [][]*ir.Expr
		for _, name := range slices.Sorted(slices.Values(env.catalog.TableNames())) {
			rows = append(rows, []*ir.Expr{sqlfunc.TextLiteral(name)})
		}
		return env.textTable(ref, []string{"name"}, rows)
	case ref.ShowType == ast.ShowTypeShowSpecial || ref.ShowType == ast.ShowTypeShowFrom:
		env.errorf(ref, "this form of SHOW is not supported; there are SHOW TABLES, and DESCRIBE for a table's columns")
		return brokenRelation
	}
	subject := env.table(cmp.Or[ast.QueryNode](ref.Query, selectAll(&ast.BaseTableRef{TableName: ref.TableName})))
	switch {
	case subject.broken:
		return brokenRelation
	case ref.ShowType == ast.ShowTypeSummary:
		return env.summarize(ref, subject)
	}
	return env.describe(ref, subject)
}

// describe says, as DuckDB does of files, that any column may be NULL. Only a schema file can promise otherwise.
func (b *binder) describe(at ast.Node, subject relation) relation {
	var rows [][]*ir.Expr
	none := ir.NullLiteral(ir.Varchar.Type())
	for _, c := range subject.columns {
		nullable := "YES"
		if isSchema(b.catalog) && c.column != nil && !c.column.Nullable {
			nullable = "NO"
		}
		rows = append(rows, []*ir.Expr{sqlfunc.TextLiteral(c.name), c.spelledType(), sqlfunc.TextLiteral(nullable), none, none, none})
	}
	return b.textTable(at, strings.Fields("column_name column_type null key default extra"), rows)
}

// spelledType is that of the column in a result.
func (c namedColumn) spelledType() *ir.Expr {
	if c.column == nil {
		return sqlfunc.TextLiteral(c.unsupported)
	}
	return sqlfunc.TextLiteral(c.column.Type.MapLeaves(orInteger).Spell(QuoteIdentifier))
}

// textTable makes a table of constants. With no rows, its columns are VARCHAR.
func (b *binder) textTable(at ast.Node, names []string, rows [][]*ir.Expr) relation {
	if len(rows) == 0 {
		r := b.textTable(at, names, [][]*ir.Expr{slices.Repeat([]*ir.Expr{sqlfunc.TextLiteral("")}, len(names))})
		r.node = filter(r.node, ir.BooleanLiteral(false))
		return r
	}
	var branches []ir.Branch
	for _, row := range rows {
		branches = append(branches, ir.Branch{Input: &ir.OneRow{}, Values: row})
	}
	return b.union(at, branches, names)
}
