package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// scope is where an expression stands: what it can name, and whether it may aggregate.
type scope struct {
	environment
	input   namespace
	aliases []selectItem // those of the SELECT list that are visible, which are its first
	byAlias nameIndex    // of the whole list
	// alwaysHasRows is set if every group has, since it comes of a GROUP BY without an empty set.
	alwaysHasRows bool
	// padsKeys is set if a grouping set may make any key NULL.
	padsKeys bool
	// These name the place, if aggregates or window functions are not allowed in it.
	noAggregates, noWindows string
	// keys is set in HAVING, where an alias hides a column that is not one of them.
	keys *grouping
	// zips is set if several lists are unnested side by side, so that any element may be NULL.
	zips      bool
	variables []variable
	// pivoted is the condition on the rows that aggregates count, within a column of a PIVOT.
	pivoted ast.Expr
}

// in returns the scope of a place that takes no aggregates or window functions.
func (s scope) in(place string) scope {
	s.noAggregates, s.noWindows, s.keys = place, place, nil
	return s
}

func (s scope) columnRef(ref *ast.ColumnRefExpression) *ir.Expr {
	if e := s.named(ref); e != nil {
		return e
	}
	if e := s.clockKeyword(ref); e != nil {
		return e
	}
	switch names := ref.ColumnNames; {
	case len(names) == 1:
		return s.unknownColumn(ref, "", names[0])
	case len(names) == 2 || s.namesTable(names[0]):
		return s.unknownColumn(ref, names[0], names[1])
	}
	return s.unsupported(ref, "a schema or a catalog before a table's name")
}

// named returns nil if a name means nothing. Its first part is a variable, a macro's parameter, a table or a column, and the rest are fields.
func (s scope) named(ref *ast.ColumnRefExpression) *ir.Expr {
	names := ref.ColumnNames
	if e := s.variable(names[0]); e != nil {
		return s.fields(ref, e, names[1:])
	}
	if e := s.macroArgument(ref); e != nil {
		return s.fields(ref, e, names[1:])
	}
	for in := &s; in != nil; in = in.outer {
		e, fields := in.ownColumn(ref)
		switch {
		case e == nil:
		case in != &s && (hasAggregate(e) || hasWindow(e) || hasSubquery(e) || hasUnnest(e)):
			return s.unsupported(ref, "using an outer query's alias for an aggregate, a window function, an unnest or a subquery")
		default:
			return s.fields(ref, e, fields)
		}
	}
	return nil
}

// ownColumn returns nil unless a name starts with one of this query's own, and else the rest of it too.
func (s scope) ownColumn(ref *ast.ColumnRefExpression) (e *ir.Expr, fields []string) {
	names := ref.ColumnNames
	if len(names) == 1 {
		e = s.lookup(ref, "", names[0])
		if e == nil {
			e = s.wholeRow(ref, names[0])
		}
		return e, nil
	}
	e = s.lookup(ref, names[0], names[1])
	if e != nil {
		return e, names[2:]
	}
	e = s.lookup(ref, "", names[0])
	if e != nil && e != invalid && !e.Type.IsNested() && e.Type.Kind != ir.JSON && s.namesTable(names[0]) {
		return nil, nil
	}
	return e, names[1:]
}

// lookup returns nil if the name is not one of this query's own.
func (s scope) lookup(ref ast.Node, table, name string) *ir.Expr {
	matches := s.input.find(table, name)
	alias := -1
	if table == "" {
		alias = s.byAlias.lastBefore(name, len(s.aliases))
	}
	switch {
	case len(matches) > 1:
		return s.errorf(ref, "the column name %q is ambiguous", name)
	case len(matches) == 1 && (alias < 0 || s.keys == nil || s.keys.has(matches[0].column)):
		return s.use(ref, matches[0])
	case alias >= 0:
		item := s.aliases[alias]
		s.aliases, s.keys, s.variables = s.aliases[:alias], nil, nil
		return s.item(item)
	case s.input.broken:
		return invalid
	}
	return nil
}

func (s scope) use(at ast.Node, c namedColumn) *ir.Expr {
	if c.unsupported != "" {
		return s.errorf(at, "column %q has the type %s, which is not supported", c.name, c.unsupported)
	}
	e := c.column.Ref()
	e.Pos = s.pos(at)
	return e
}

func (s scope) unknownColumn(ref ast.Node, table, name string) *ir.Expr {
	if s.isFull() {
		return invalid
	}
	searched := relation{columns: s.input.columnsOf(table)}
	for outer := s.outer; outer != nil && len(searched.columns) == 0; outer = outer.outer {
		searched.columns = outer.input.columnsOf(table)
	}
	if table != "" && len(searched.columns) == 0 {
		return s.errorf(ref, "no table %q in FROM%s", table, suggest(table, s.input.tables()))
	}
	var candidates []string
	for _, c := range searched.columns {
		candidates = append(candidates, c.name)
	}
	for _, item := range s.aliases {
		candidates = append(candidates, item.alias)
	}
	where := ""
	if len(searched.columns) > 0 {
		where = " in " + strings.Join(searched.tables(), ", ")
	}
	return s.errorf(ref, "no column %q%s%s", name, where, suggest(name, candidates))
}

func (s scope) namesTable(name string) bool {
	return len(s.input.columnsOf(name)) > 0 || s.outer != nil && s.outer.namesTable(name)
}

// uses reports whether e uses any of some columns.
func uses(e *ir.Expr, columns []*ir.Column) (found bool) {
	e.Walk(func(part *ir.Expr) { found = found || slices.Contains(columns, part.Column) })
	return found
}

// noteColumns adds those that some expressions use to a set.
func noteColumns(used map[*ir.Column]bool, exprs ...*ir.Expr) {
	for _, e := range exprs {
		e.Walk(func(part *ir.Expr) {
			if part.Kind == ir.ColumnRef {
				used[part.Column] = true
			}
		})
	}
}
