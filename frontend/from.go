package frontend

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// relation is an operator and the names under which SQL sees its columns.
type relation struct {
	node    ir.Node
	columns []namedColumn
	// broken is set once a mistake was reported, after which unknown names are no news.
	broken bool
}

type namedColumn struct {
	table, name string
	column      *ir.Column
	unsupported string
}

var brokenRelation = relation{node: &ir.OneRow{}, broken: true}

func (b *binder) refuse(n ast.Node, construct string) relation {
	b.unsupported(n, construct)
	return brokenRelation
}

func (b *binder) from(ref ast.TableRef) relation {
	switch ref := ref.(type) {
	case nil, *ast.EmptyTableRef:
		return relation{node: &ir.OneRow{}}
	case *ast.BaseTableRef:
		return b.namedTable(ref)
	case *ast.TableFunctionRef:
		return b.tableFunction(ref)
	case *ast.JoinRef:
		return b.refuse(ref.Right, "a join")
	case *ast.SubqueryRef, *ast.ExpressionListRef:
		return b.refuse(ref, "a subquery or VALUES in FROM")
	}
	return b.refuse(ref, "this kind of table")
}

func (b *binder) namedTable(ref *ast.BaseTableRef) relation {
	if ref.SchemaName != "" || ref.At != nil || ref.Sample != nil {
		return b.refuse(ref, "a schema name, AT or TABLESAMPLE")
	}
	name := ref.TableName
	table, err := b.catalog.Table(name)
	if table == nil && err == nil && strings.ContainsAny(name, `./\*`) {
		table, err = b.catalog.Files([]string{name})
		name, _, _ = strings.Cut(filepath.Base(name), ".")
	}
	switch {
	case err != nil:
		b.errorf(ref, "%w", err)
	case table == nil:
		b.errorf(ref, "no table %q%s", name, suggest(name, b.catalog.TableNames()))
	default:
		return b.rename(ref, b.scan(table), cmp.Or(ref.Alias, name), ref.ColumnNameAlias)
	}
	return brokenRelation
}

func (b *binder) tableFunction(ref *ast.TableFunctionRef) relation {
	call, ok := ref.Function.(*ast.FunctionExpression)
	if !ok || !strings.EqualFold(call.FunctionName, "read_parquet") || ref.WithOrdinality || ref.Sample != nil {
		return b.refuse(ref, "a table function other than read_parquet")
	}
	args := call.Arguments
	if len(args) != 1 {
		return b.refuse(ref, "read_parquet with options")
	}
	if list, ok := args[0].Expr.(*ast.FunctionExpression); ok && list.FunctionName == "list_value" {
		args = list.Arguments
	}
	var paths []string
	for _, arg := range args {
		path, ok := arg.Expr.(*ast.ConstantExpression)
		if !ok || path.Literal.Kind != ast.LiteralString {
			return b.refuse(arg.Expr, "a path that is not a string constant")
		}
		paths = append(paths, path.Literal.Text)
	}
	table, err := b.catalog.Files(paths)
	if err != nil {
		b.errorf(ref, "%w", err)
		return brokenRelation
	}
	return b.rename(ref, b.scan(table), cmp.Or(ref.Alias, "read_parquet"), ref.ColumnNameAlias)
}

func (b *binder) scan(table *ir.Table) relation {
	scan := &ir.Scan{Table: table.Name}
	r := relation{node: scan}
	for _, declared := range table.Columns {
		named := namedColumn{name: declared.Name, unsupported: declared.Unsupported}
		if declared.Unsupported == "" {
			named.column = b.newColumn(declared.Field)
			scan.Columns = append(scan.Columns, named.column)
		}
		r.columns = append(r.columns, named)
	}
	return r
}

// rename applies "AS table (names)".
func (b *binder) rename(ref ast.Node, r relation, table string, names []string) relation {
	if len(names) > len(r.columns) && !r.broken {
		b.errorf(ref, "%s has %d columns, and %d names were given", table, len(r.columns), len(names))
	}
	for i := range r.columns {
		r.columns[i].table = table
		if i < len(names) {
			r.columns[i].name = names[i]
		}
	}
	return r
}
