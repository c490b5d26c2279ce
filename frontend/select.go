package frontend

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

func (env environment) query(n ast.QueryNode) (r relation) {
	env = env.with(n.CTEMapRef().Entries)
	switch n := n.(type) {
	case *ast.SelectNode:
		r = env.selectNode(n)
	case *ast.SetOperationNode:
		r = env.setOperation(n)
	case *ast.RecursiveCTENode:
		r = env.recursive(n)
	default:
		return env.refuse(n, "INSERT, UPDATE, DELETE or COPY inside a query")
	}
	env.hoist(r.node)
	return r
}

// selectItem is one column of a SELECT list: an expression, or one of the columns that * stands for.
type selectItem struct {
	tree    ast.Expr
	alias   string
	starred *namedColumn
	// path is set if the item is a field of what tree gives, and has the index at each level.
	path []int
}

func (s scope) item(item selectItem) *ir.Expr {
	if item.starred != nil {
		return s.use(item.tree, *item.starred)
	}
	if item.path != nil {
		return s.fieldItem(item)
	}
	return s.expr(item.tree)
}

// selection is a SELECT list with its expressions bound.
type selection struct {
	items []selectItem
	exprs []*ir.Expr
	// byName has the names of the result's columns.
	byName nameIndex
}

func (s scope) newSelection(items []selectItem) selection {
	list := selection{items: items, byName: nameIndex{}}
	for i, item := range items {
		list.byName.add(s.itemName(item), i)
	}
	return list
}

func (env environment) selectNode(n *ast.SelectNode) relation {
	env.countSelect()
	s := scope{environment: env, input: newNamespace(env.sampled(env.from(n.FromTable), n.Sample))}
	items := s.expandStars(n.SelectList)
	// A column of an unsupported type may pass through a *, if nothing here depends on its values or its place.
	passes := func(item selectItem) bool {
		return env.asTable && item.starred != nil && item.starred.unsupported != "" &&
			n.Qualify == nil && len(n.Modifiers)+len(n.GroupExpressions) == 0 && n.AggregateHandling != ast.ForceAggregates
	}
	r := s.selectFrom(n, slices.DeleteFunc(slices.Clone(items), passes))
	computed := r.columns
	r.columns = nil
	for _, item := range items {
		if passes(item) {
			r.columns = append(r.columns, *item.starred)
		} else {
			r.columns = append(r.columns, computed[0])
			computed = computed[1:]
		}
	}
	return r
}

// selectFrom binds the clauses after FROM, and stacks their operators in the order in which SQL applies them.
func (s scope) selectFrom(n *ast.SelectNode, items []selectItem) relation {
	list := s.newSelection(items)
	s.alwaysHasRows = len(n.GroupSets) > 0 && !slices.ContainsFunc(n.GroupSets, func(set ast.GroupingSet) bool { return len(set) == 0 })
	s.aliases, s.byAlias = items, nameIndex{}
	for i, item := range items {
		if item.alias != "" {
			s.byAlias.add(item.alias, i)
		}
	}

	node := s.input.node
	if n.Where != nil {
		node = filter(node, s.in("WHERE").condition(s.expandCondition(n.Where)))
	}
	if len(n.GroupSets) > 1 {
		node = s.padKeys(node)
	}
	list.exprs = s.selectList(list.items)
	if n.AggregateHandling == ast.ForceAggregates && slices.ContainsFunc(list.exprs, isImplicitKey) {
		s.alwaysHasRows = true // which makes fewer aggregates nullable
		list.exprs = s.selectList(list.items)
	}
	if hasSeveralUnnests(list.exprs) {
		s.zips = true
		list.exprs = s.selectList(list.items)
	}
	groups := s.groupBy(n, list)
	var having, qualify *ir.Expr
	if n.Having != nil {
		withKeys := s
		withKeys.keys, withKeys.noWindows = groups, "HAVING"
		having = withKeys.condition(n.Having)
	}
	mods := s.modifiers(n.Modifiers, list, false)
	var later []**ir.Expr // the expressions that are computed after any grouping
	for i := range list.exprs {
		later = append(later, &list.exprs[i])
	}
	later = append(later, mods.places()...)
	anyLater := func(test func(*ir.Expr) bool) bool {
		return slices.ContainsFunc(later, func(e **ir.Expr) bool { return test(*e) })
	}
	if n.Qualify != nil {
		qualify = s.condition(n.Qualify)
		later = append(later, &qualify)
		if hasUnnest(qualify) {
			s.errorf(n.Qualify, "unnest is not allowed in QUALIFY")
		} else if !anyLater(hasWindow) && len(s.found) == 0 {
			s.errorf(n.Qualify, "QUALIFY needs a window function, in it or in the SELECT list")
		}
	}

	if s.alwaysHasRows || len(n.GroupSets) > 0 || having != nil || anyLater(hasAggregate) {
		node = groups.finish(node, later, having)
		groups.node.Input = s.unnested(groups.node.Input, groups.keyPlaces())
	}
	node = s.plan.Windowed(node, later...)
	if qualify != nil {
		node = filter(node, qualify)
	}
	return s.project(s.unnested(node, later), list, mods)
}

// project computes the SELECT list over node, and applies the modifiers.
func (s scope) project(node ir.Node, list selection, mods *modifiers) relation {
	project := &ir.Project{Input: node}
	for i, e := range list.exprs {
		project.Columns = append(project.Columns, s.define(cmp.Or(list.items[i].alias, nameOfColumn(e)), e))
	}
	result := relation{broken: s.input.broken || slices.Contains(list.exprs, invalid)}
	var columns []*ir.Column
	result.node, columns = mods.apply(s.binder, project)
	for i, c := range columns {
		result.columns = append(result.columns, namedColumn{name: s.itemName(list.items[i]), column: c})
	}
	return result
}

func (s scope) selectList(items []selectItem) (exprs []*ir.Expr) {
	for i, item := range items {
		s.aliases = items[:i]
		exprs = append(exprs, s.item(item))
	}
	return exprs
}

func nameOfColumn(e *ir.Expr) string {
	if e.Kind == ir.ColumnRef {
		return e.Column.Name
	}
	return ""
}

// filter returns input with a condition applied, split at its ANDs.
func filter(input ir.Node, condition *ir.Expr) ir.Node {
	return &ir.Filter{Input: input, Conditions: condition.Conjuncts()}
}
