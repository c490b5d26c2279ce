package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// grouping builds an Aggregate for a rewrite. Its methods take expressions of the input, and return the groups' columns.
type grouping struct {
	plan *ir.Plan
	node *ir.Aggregate
}

func groupRows(plan *ir.Plan, input ir.Node) grouping {
	return grouping{plan, &ir.Aggregate{Input: input}}
}

func (g grouping) key(e *ir.Expr) *ir.Expr {
	d := g.plan.Define(e)
	g.node.Keys = append(g.node.Keys, d)
	return d.Column.Ref()
}

func (g grouping) keys(exprs []*ir.Expr) (columns []*ir.Expr) {
	for _, e := range exprs {
		columns = append(columns, g.key(e))
	}
	return columns
}

// add adds an aggregate call, unless the node has it.
func (g grouping) add(call *ir.Expr) *ir.Expr {
	i := slices.IndexFunc(g.node.Aggregates, func(d ir.Definition) bool { return d.Expr.Equal(call) })
	if i < 0 {
		i = len(g.node.Aggregates)
		g.node.Aggregates = append(g.node.Aggregates, g.plan.Define(call))
	}
	return g.node.Aggregates[i].Column.Ref()
}

// call is add for a call by its name. It comes after the keys, since with one a group always has a row.
func (g grouping) call(name string, args ...*ir.Expr) *ir.Expr {
	call, err := sqlfunc.BindAggregate(name, ir.Pos{}, len(g.node.Keys) > 0, args...)
	if err != nil {
		panic(err)
	}
	return g.add(call)
}

func exprsOf(definitions []ir.Definition) (exprs []*ir.Expr) {
	for _, d := range definitions {
		exprs = append(exprs, d.Expr)
	}
	return exprs
}

func applyAll(s ir.Substitution, exprs []*ir.Expr) (applied []*ir.Expr) {
	for _, e := range exprs {
		applied = append(applied, s.Apply(e))
	}
	return applied
}

// allSame returns the conditions that two lists of keys name the same group.
func allSame(a, b []*ir.Expr) (conditions []*ir.Expr) {
	for i := range a {
		conditions = append(conditions, same(a[i], b[i]))
	}
	return conditions
}
