package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// grouping builds the Aggregate of a query. Expressions are first bound over its input, with
// their aggregate calls in place, and then lifted above it.
type grouping struct {
	*binder
	input namespace
	node  ir.Aggregate
	// These index the node's definitions.
	keys, aggregates exprIndex
	// fields holds those of the keys that are struct literals, and madeOf indexes them by their values.
	fields []*ir.Expr
	madeOf exprIndex
}

func hasAggregate(e *ir.Expr) bool { return e.Find(ir.AggregateCall) != nil }

// isImplicitKey reports whether GROUP BY ALL groups by e.
func isImplicitKey(e *ir.Expr) bool {
	return !hasAggregate(e) && !hasWindow(e) && (e.Find(ir.ColumnRef) != nil || sqlfunc.HasDraw(e))
}

func (s scope) groupBy(n *ast.SelectNode, list selection) *grouping {
	g := &grouping{binder: s.binder, input: s.input, keys: exprIndex{}, aggregates: exprIndex{}, madeOf: exprIndex{}}
	if n.AggregateHandling == ast.ForceAggregates {
		for _, e := range list.exprs {
			if isImplicitKey(e) {
				g.column(&g.node.Keys, g.keys, e)
			}
		}
	}
	var keys []*ir.Column
	for _, tree := range n.GroupExpressions {
		key := s.ordinal(tree, list)
		if key == nil {
			key = s.in("GROUP BY").expr(tree)
		} else if hasAggregate(key) || hasWindow(key) {
			key = s.errorf(tree, "an aggregate or a window function is not allowed in GROUP BY")
		}
		if s.padsKeys && key != invalid && key.Kind == ir.Literal {
			key = s.unsupported(tree, "a constant in ROLLUP, CUBE or GROUPING SETS")
		}
		keys = append(keys, g.column(&g.node.Keys, g.keys, key))
	}
	if s.padsKeys {
		g.addSets(n.GroupSets, keys)
		return g
	}
	for _, key := range g.node.Keys {
		g.addFields(key.Expr, key.Column.Ref())
	}
	return g
}

// addFields lets a key's fields be selected, which in a struct literal have been bound as the values themselves.
func (g *grouping) addFields(made, key *ir.Expr) {
	if !made.IsCall("make_struct") {
		return
	}
	for i, value := range made.Args {
		field := sqlfunc.Field(key, i)
		g.madeOf.add(value, len(g.fields))
		g.fields = append(g.fields, field)
		g.addFields(value, field)
	}
}

// ordinal returns the item that a number stands for, or nil if tree is not a whole number.
func (s scope) ordinal(tree ast.Expr, list selection) *ir.Expr {
	c, ok := tree.(*ast.ConstantExpression)
	switch {
	case !ok || c.Literal.Kind != ast.LiteralInteger:
		return nil
	case 1 <= c.Value.Int64 && c.Value.Int64 <= int64(len(list.exprs)):
		return list.exprs[c.Value.Int64-1]
	case s.input.broken:
		return invalid
	}
	return s.errorf(tree, "there is no column %s: the SELECT list has %d", c.Literal.Text, len(list.exprs))
}

// column returns the column for e among the definitions, adding one if need be.
func (g *grouping) column(definitions *[]ir.Definition, index exprIndex, e *ir.Expr) *ir.Column {
	i := index.find(e)
	if i < 0 {
		i = len(*definitions)
		index.add(e, i)
		*definitions = append(*definitions, g.define(nameOfColumn(e), e))
	}
	return (*definitions)[i].Column
}

func (g *grouping) has(c *ir.Column) bool { return c != nil && g.keys.find(c.Ref()) >= 0 }

func (g *grouping) keyPlaces() (exprs []**ir.Expr) {
	for i := range g.node.Keys {
		exprs = append(exprs, &g.node.Keys[i].Expr)
	}
	return exprs
}

// finish puts the Aggregate and HAVING above input, and lifts the other expressions in place.
func (g *grouping) finish(input ir.Node, exprs []**ir.Expr, having *ir.Expr) ir.Node {
	g.node.Input = input
	for _, e := range exprs {
		*e = g.lift(*e)
	}
	if having == nil {
		return &g.node
	}
	return filter(&g.node, g.lift(having))
}

// lift puts an expression of the input in terms of the keys and the aggregates.
func (g *grouping) lift(e *ir.Expr) *ir.Expr {
	if e.Kind == ir.Literal {
		return e
	}
	g.plan.StopIfCancelled()
	if key := g.keys.find(asOutermost(e)); key >= 0 {
		return g.node.Keys[key].Column.Ref()
	}
	if sqlfunc.HasDraw(e) {
		for _, key := range g.node.Keys {
			if asWritten(key.Expr).Equal(asWritten(e)) {
				return key.Column.Ref()
			}
		}
	}
	if i := g.madeOf.find(e); i >= 0 {
		return g.fields[i]
	}
	switch {
	case e.Kind == ir.AggregateCall && e.Name == "grouping":
		return g.absentKeys(e)
	case e.Kind == ir.AggregateCall:
		if len(g.node.Aggregates) > maxAggregates {
			panic(ir.TooLarge{Limit: maxAggregates, Of: "aggregates in one SELECT"})
		}
		return g.column(&g.node.Aggregates, g.aggregates, e).Ref()
	case e.Kind == ir.ColumnRef && g.input.has(e.Column) && g.keys.find(invalid) < 0:
		g.errorAt(e.Pos, "column %q must be in GROUP BY or inside an aggregate", e.Column.Name)
	}
	lifted := e.MapArgs(g.lift)
	lifted.Nullable = sqlfunc.CanBeNull(lifted)
	return lifted
}
