package frontend

import (
	"cmp"
	"fmt"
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

// isIn reports whether a name with this table's before it, or with none, can mean c.
func (c namedColumn) isIn(table string) bool {
	if table == "" {
		return !c.merged
	}
	return strings.EqualFold(c.table, table)
}

var brokenRelation = relation{node: &ir.OneRow{}, broken: true}

func (b *binder) refuse(n ast.Node, construct string) relation {
	b.unsupported(n, construct)
	return brokenRelation
}

func (env environment) from(ref ast.TableRef) relation {
	return env.sampled(env.wholeTable(ref), sampleOf(ref))
}

func (env environment) wholeTable(ref ast.TableRef) relation {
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
		return env.rename(ref, env.table(ref.Subquery.Node), cmp.Or(ref.Alias, "unnamed_subquery"), ref.ColumnNameAlias)
	case *ast.ExpressionListRef:
		return env.rename(ref, env.valuesList(ref), ref.Alias, nil)
	case *ast.PivotRef:
		return env.pivot(ref)
	case *ast.ShowRef:
		return env.rename(ref, env.show(ref), "", nil)
	}
	return env.refuse(ref, fmt.Sprintf("a %T", ref))
}

func (env environment) namedTable(ref *ast.BaseTableRef) relation {
	if strings.EqualFold(ref.SchemaName, "recurring") && ref.CatalogName == "" {
		named := env.namedQuery(ref.TableName)
		if named == nil || named.recurring == nil {
			return env.refuse(ref, "recurring, outside the step of a recursion with USING KEY,")
		}
		return env.rename(ref, named.recurring(ref), cmp.Or(ref.Alias, ref.TableName), ref.ColumnNameAlias)
	}
	switch {
	case ref.SchemaName != "" || ref.CatalogName != "":
		return env.refuse(ref, "a schema or a catalog before a table's name")
	case ref.At != nil:
		return env.refuse(ref, "AT after a table")
	}
	if named := env.namedQuery(ref.TableName); named != nil {
		return env.rename(ref, named.use(ref), cmp.Or(ref.Alias, ref.TableName), ref.ColumnNameAlias)
	}
	return env.storedTable(ref)
}

func (env environment) tableFunction(ref *ast.TableFunctionRef) relation {
	call, isCall := ref.Function.(*ast.FunctionExpression)
	switch {
	case !isCall:
		return env.refuse(ref, "an expression as a table")
	case ref.WithOrdinality && !slices.Contains([]string{"unnest", "range", "generate_series"}, strings.ToLower(call.FunctionName)):
		return env.refuse(ref, "WITH ORDINALITY, other than after unnest, range or generate_series,")
	case !isBuiltIn(qualifiers(call)):
		env.errorf(ref, "there is no schema %q", strings.Join(qualifiers(call), "."))
		return brokenRelation
	}
	if m := env.definitions().macro(call.FunctionName, true); m != nil {
		return env.tableMacro(ref, call, m)
	}
	name := strings.ToLower(call.FunctionName)
	if slices.Contains(fileReaders, name) {
		if env.expansion.isWithinTrial() { // the files may be an argument
			return brokenRelation
		}
		return env.readFiles(ref, env.expansion.substituted(call).(*ast.FunctionExpression))
	}
	switch name {
	case "unnest":
		return env.unnestTable(ref, call)
	case "range", "generate_series":
		return env.series(ref, call, name)
	}
	env.errorf(ref, "the table function %q is not supported; there are read_parquet, read_csv, read_json, delta_scan, iceberg_scan, unnest, range and generate_series", call.FunctionName)
	return brokenRelation
}

// rename applies "AS table (names)". A second column named a becomes a_1.
func (b *binder) rename(ref ast.Node, r relation, table string, names []string) relation {
	if len(names) > len(r.columns) && !r.broken {
		b.errorf(ref, "%s has %d columns, and %d names were given", table, len(r.columns), len(names))
	}
	r.columns = slices.Clone(r.columns)
	taken := map[string]bool{}
	repeats := map[string]int{}
	for i := range r.columns {
		c := &r.columns[i]
		c.table = table
		if i < len(names) {
			c.name = names[i]
		}
		given := c.name
		for taken[strings.ToLower(c.name)] {
			repeats[given]++
			c.name = fmt.Sprintf("%s_%d", given, repeats[given])
		}
		taken[strings.ToLower(c.name)] = true
	}
	return r
}

// columnsOf returns the columns of a table, or all that a bare name can mean if table is empty.
func (r relation) columnsOf(table string) (columns []namedColumn) {
	for _, c := range r.columns {
		if c.isIn(table) {
			columns = append(columns, c)
		}
	}
	return columns
}

func (r relation) tables() (names []string) {
	for _, c := range r.columns {
		if c.table != "" && !slices.Contains(names, c.table) {
			names = append(names, c.table)
		}
	}
	return names
}

// supportedColumns returns those whose type is supported.
func (r relation) supportedColumns() (columns []*ir.Column) {
	for _, c := range r.columns {
		if c.column != nil {
			columns = append(columns, c.column)
		}
	}
	return columns
}

// mapped returns r's names for another node, whose columns stand for r's as copies says.
func (r relation) mapped(node ir.Node, copies ir.Substitution) relation {
	r.node = node
	r.columns = slices.Clone(r.columns)
	for i, c := range r.columns {
		if c.column != nil {
			r.columns[i].column = copies[c.column].Column
		}
	}
	return r
}
