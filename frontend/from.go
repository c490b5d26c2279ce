package frontend

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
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
	// merged is set once USING has put another column in its place, after which it needs its table's name.
	merged bool
	// synonym is another name that finds it.
	synonym string
}

var brokenRelation = relation{node: &ir.OneRow{}, broken: true}

func (b *binder) refuse(n ast.Node, construct string) relation {
	b.unsupported(n, construct)
	return brokenRelation
}

func (env environment) from(ref ast.TableRef) relation {
	switch ref := ref.(type) {
	case nil, *ast.EmptyTableRef:
		return relation{node: &ir.OneRow{}}
	case *ast.BaseTableRef:
		return env.namedTable(ref)
	case *ast.TableFunctionRef:
		return env.tableFunction(ref)
	case *ast.JoinRef:
		return env.join(ref)
	case *ast.SubqueryRef:
		if ref.Sample != nil {
			return env.refuse(ref, "TABLESAMPLE")
		}
		return env.rename(ref, env.table(ref.Subquery.Node), cmp.Or(ref.Alias, "unnamed_subquery"), ref.ColumnNameAlias)
	case *ast.ExpressionListRef:
		return env.rename(ref, env.values(ref), ref.Alias, nil)
	}
	return env.refuse(ref, "this kind of table")
}

func (env environment) namedTable(ref *ast.BaseTableRef) relation {
	if ref.SchemaName != "" || ref.At != nil || ref.Sample != nil {
		return env.refuse(ref, "a schema name, AT or TABLESAMPLE")
	}
	if named := env.namedQuery(ref.TableName); named != nil {
		return env.rename(ref, named.use(ref), cmp.Or(ref.Alias, ref.TableName), ref.ColumnNameAlias)
	}
	return env.storedTable(ref)
}

func (b *binder) storedTable(ref *ast.BaseTableRef) relation {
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

func (env environment) tableFunction(ref *ast.TableFunctionRef) relation {
	if ref.WithOrdinality || ref.Sample != nil {
		return env.refuse(ref, "WITH ORDINALITY or TABLESAMPLE")
	}
	if call, ok := ref.Function.(*ast.FunctionExpression); ok {
		switch name := strings.ToLower(call.FunctionName); name {
		case "read_parquet", "parquet_scan":
			return env.readParquet(ref, call)
		case "range", "generate_series":
			return env.series(ref, call, name)
		}
	}
	return env.refuse(ref, "a table function other than read_parquet, range and generate_series")
}

func (b *binder) readParquet(ref *ast.TableFunctionRef, call *ast.FunctionExpression) relation {
	args := call.Arguments
	if len(args) > 0 {
		if slices.ContainsFunc(args[1:], func(option ast.FunctionArgument) bool { return !isDefaultOption(option) }) {
			return b.refuse(ref, "read_parquet with an option other than union_by_name = true or hive_partitioning = true")
		}
		args = args[:1]
		if list, ok := args[0].Expr.(*ast.FunctionExpression); ok && list.FunctionName == "list_value" {
			args = list.Arguments
		}
	}
	var paths []string
	for _, arg := range args {
		path, ok := arg.Expr.(*ast.ConstantExpression)
		if !ok || path.Literal.Kind != ast.LiteralString {
			return b.refuse(arg.Expr, "a path that is not a string constant")
		}
		paths = append(paths, path.Literal.Text)
	}
	if len(paths) == 0 {
		b.errorf(ref, "read_parquet needs at least one path")
		return brokenRelation
	}
	table, err := b.catalog.Files(paths)
	if err != nil {
		b.errorf(ref, "%w", err)
		return brokenRelation
	}
	return b.rename(ref, b.scan(table), cmp.Or(ref.Alias, call.FunctionName), ref.ColumnNameAlias)
}

// isDefaultOption reports whether an option of read_parquet asks for what is done anyway.
func isDefaultOption(option ast.FunctionArgument) bool {
	if equation, ok := option.Expr.(*ast.ComparisonExpression); ok && equation.Type == ast.CompareEqual {
		if name, ok := equation.Left.(*ast.ColumnRefExpression); ok {
			option = ast.FunctionArgument{Name: strings.Join(name.ColumnNames, "."), Expr: equation.Right}
		}
	}
	value, ok := option.Expr.(*ast.ConstantExpression)
	return ok && (strings.EqualFold(value.Literal.Text, "true") || value.Literal.Text == "1") &&
		(strings.EqualFold(option.Name, "union_by_name") || strings.EqualFold(option.Name, "hive_partitioning"))
}

func (b *binder) scan(table *ir.Table) relation {
	scan := &ir.Scan{Table: table.Name, Rows: table.Rows}
	r := relation{node: scan}
	for _, declared := range table.Columns {
		named := namedColumn{name: declared.Name, unsupported: declared.Unsupported}
		if declared.Unsupported == "" {
			named.column = b.plan.NewColumn(declared.Field)
			named.column.Statistics = declared.Statistics
			scan.Columns = append(scan.Columns, named.column)
		}
		r.columns = append(r.columns, named)
	}
	return r
}

// rename applies "AS table (names)". A second column named a becomes a_1.
func (b *binder) rename(ref ast.Node, r relation, table string, names []string) relation {
	if len(names) > len(r.columns) && !r.broken {
		b.errorf(ref, "%s has %d columns, and %d names were given", table, len(r.columns), len(names))
	}
	r.columns = slices.Clone(r.columns)
	taken := map[string]bool{}
	for i := range r.columns {
		c := &r.columns[i]
		if c.table = table; i < len(names) {
			c.name = names[i]
		}
		for given, n := c.name, 1; taken[strings.ToLower(c.name)]; n++ {
			c.name = fmt.Sprintf("%s_%d", given, n)
		}
		taken[strings.ToLower(c.name)] = true
	}
	return r
}

// values returns the columns that have a supported type.
func (r relation) values() (columns []*ir.Column) {
	for _, c := range r.columns {
		if c.column != nil {
			columns = append(columns, c.column)
		}
	}
	return columns
}

// mapped returns r's names for another node, whose columns stand for r's as copies says.
func (r relation) mapped(node ir.Node, copies ir.Substitution) relation {
	r.node, r.columns = node, slices.Clone(r.columns)
	for i, c := range r.columns {
		if c.column != nil {
			r.columns[i].column = copies[c.column].Column
		}
	}
	return r
}
