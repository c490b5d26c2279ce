package frontend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// pivotCase is some values of a PIVOT's keys, for which there is a column of each aggregate.
type pivotCase struct {
	name  string
	tests []*ir.Expr
}

// pivot binds a grouping with each aggregate once for each case, whose tests are its FILTER.
func (env environment) pivot(ref *ast.PivotRef) relation {
	env.countSelect()
	s := scope{environment: env, input: newNamespace(env.from(ref.Source))}
	if s.input.broken {
		return brokenRelation
	}
	var r relation
	if len(ref.UnpivotNames) > 0 {
		r = s.unpivot(ref)
	} else {
		r = s.pivotRows(ref)
	}
	return env.rename(ref, r, cmp.Or(ref.Alias, "unnamed_pivot"), ref.ColumnNameAlias)
}

func (s scope) pivotRows(ref *ast.PivotRef) relation {
	used := map[*ir.Column]bool{}
	cases := []pivotCase{{}}
	for i := range ref.Pivots {
		keys := s.in("the ON of a PIVOT").exprs(ref.Pivots[i].PivotExpressions...)
		noteColumns(used, keys...)
		own, ok := s.pivotCases(ref, &ref.Pivots[i], keys)
		if !ok {
			return brokenRelation
		}
		cases = combineCases(cases, own, i == 0)
	}
	aggregates := s.expandEach(ref.Aggregates...)
	for _, tree := range aggregates {
		e := s.expr(tree)
		if e == invalid {
			return brokenRelation
		}
		if !hasAggregate(e) || hasWindow(e) {
			s.errorf(tree, "a PIVOT uses aggregates, as in USING sum(amount)")
			return brokenRelation
		}
		noteColumns(used, e)
	}
	node, items := s.pivotGroups(ref, used)
	for _, c := range cases {
		counts := nodeOf(ref, s.call(ref, "and", c.tests...))
		for _, tree := range aggregates {
			name := c.name
			if len(ref.Aggregates) > 1 || tree.GetAlias() != "" {
				name += "_" + cmp.Or(tree.GetAlias(), s.spell(tree))
			}
			bind := func(s scope) *ir.Expr {
				s.pivoted = counts
				return s.expr(tree)
			}
			items = append(items, selectItem{tree: newBoundNode(tree, name, bind), alias: cmp.Or(name, "''")})
		}
	}
	if len(items) == 0 {
		s.errorf(ref, "this PIVOT has no values and no groups, and so no columns")
		return brokenRelation
	}
	return s.selectFrom(node, items)
}

// pivotGroups groups by the columns that are named, or else by all that are not used otherwise.
func (s scope) pivotGroups(ref *ast.PivotRef, used map[*ir.Column]bool) (*ast.SelectNode, []selectItem) {
	node := &ast.SelectNode{}
	node.SetSpan(ref.Span)
	for _, name := range ref.GroupBy {
		column := &ast.ColumnRefExpression{ColumnNames: []string{name}}
		column.SetSpan(ref.Span)
		node.GroupExpressions = append(node.GroupExpressions, column)
	}
	for _, c := range s.input.columnsOf("") {
		if len(ref.GroupBy) == 0 && !used[c.column] {
			node.GroupExpressions = append(node.GroupExpressions, newBoundNode(ref, c.name, func(s scope) *ir.Expr { return s.use(ref, c) }))
		}
	}
	var items []selectItem
	var all ast.GroupingSet
	for i, key := range node.GroupExpressions {
		items = append(items, selectItem{tree: key})
		all = append(all, i)
	}
	if len(all) > 0 {
		node.GroupSets = []ast.GroupingSet{all}
	}
	return node, items
}

func combineCases(earlier, own []pivotCase, isFirst bool) (all []pivotCase) {
	if len(earlier)*len(own) > maxAggregates {
		panic(ir.TooLarge{Limit: maxAggregates, Of: "values in one PIVOT"})
	}
	if isFirst {
		return own
	}
	for _, a := range earlier {
		for _, b := range own {
			all = append(all, pivotCase{a.name + "_" + b.name, slices.Concat(a.tests, b.tests)})
		}
	}
	return all
}

func (s scope) pivotCases(ref *ast.PivotRef, column *ast.PivotColumn, keys []*ir.Expr) (cases []pivotCase, ok bool) {
	switch {
	case slices.Contains(keys, invalid):
		return nil, false
	case column.PivotEnum != "":
		s.unsupported(ref, "an ENUM as the values of a PIVOT")
		return nil, false
	case len(column.Entries) == 0:
		values, ok := s.foundValues(ref, column, keys[0])
		for _, value := range values {
			cases = append(cases, s.pivotCase(ref, keys, sqlfunc.TextLiteral(value)))
		}
		return cases, ok
	}
	listed := map[string]bool{}
	for _, entry := range column.Entries {
		values := s.pivotValues(entry, len(keys))
		if slices.Contains(values, invalid) {
			return nil, false
		}
		if len(values) != len(keys) {
			s.errorf(ref, "each value of this PIVOT must have %d parts", len(keys))
			return nil, false
		}
		c := s.pivotCase(ref, keys, values...)
		if spelled := fmt.Sprint(values); listed[spelled] {
			s.errorf(ref, "the value %s is listed twice", c.name)
		} else {
			listed[spelled] = true
		}
		c.name = cmp.Or(entry.Alias, c.name)
		cases = append(cases, c)
	}
	return cases, true
}

// pivotValues returns constants of text. A bare name is its own text.
func (s scope) pivotValues(entry ast.PivotColumnEntry, parts int) (values []*ir.Expr) {
	for _, value := range entry.Values {
		values = append(values, sqlfunc.TextLiteral(value.Str))
	}
	if entry.StarExpr == nil {
		return values
	}
	trees, isRow := itemsOf(entry.StarExpr, "row")
	if !isRow || parts == 1 {
		trees = []ast.Expr{entry.StarExpr}
	}
	for _, tree := range trees {
		if name, isName := tree.(*ast.ColumnRefExpression); isName {
			tree = nodeOf(name, sqlfunc.TextLiteral(strings.Join(name.ColumnNames, ".")))
		}
		values = append(values, s.constant(&ast.CastExpression{Child: tree, ResolvedType: "VARCHAR"}, "a value of a PIVOT"))
	}
	return values
}

// pivotCase matches each key by its text, as DuckDB does.
func (s scope) pivotCase(at ast.Node, keys []*ir.Expr, values ...*ir.Expr) (c pivotCase) {
	var names []string
	for i, key := range keys {
		s.countTerms(s.size(key))
		name := values[i].Value.Str
		test := s.call(at, "is_null", key)
		if values[i].Value.Null {
			name = "NULL"
		} else {
			test = s.hasText(at, key, name)
		}
		names = append(names, name)
		c.tests = append(c.tests, test)
	}
	c.name = strings.Join(names, "_")
	return c
}

// hasText spares spelling the key of each row, if it is of a type whose values have one spelling each.
// That of a zoned value depends on the session.
func (s scope) hasText(at ast.Node, key *ir.Expr, text string) *ir.Expr {
	t := key.Type
	if !t.IsExact() && !t.IsTemporal() || t.IsZoned() {
		return s.call(at, "=", s.cast(at, key, ir.Varchar.Type()), sqlfunc.TextLiteral(text))
	}
	value, _, err := t.ParseText(text)
	if err != nil || t.Text(value) != text {
		return ir.BooleanLiteral(false)
	}
	return s.call(at, "=", key, ir.NewLiteral(t, ir.Datum{Const: value}))
}

// withPivotFilter returns a call that counts only the rows of the case being bound, if it is an aggregate's.
func (s scope) withPivotFilter(n *ast.FunctionExpression, name string) *ast.FunctionExpression {
	if s.pivoted == nil || !sqlfunc.IsAggregate(name) && name != "first" && name != "last" && !strings.HasPrefix(name, "json_group_") {
		return n
	}
	call := *n
	call.Filter = s.pivoted
	if n.Filter != nil {
		call.Filter = allOf(n, s.pivoted, n.Filter)
	}
	return &call
}
