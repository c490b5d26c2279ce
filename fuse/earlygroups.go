package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// groupEarly also groups the rows below the joins that give an aggregate its text keys, by the numbers
// that lead to those. Rows that agree in all that is used above them meet the same rows there, so a
// partial group can stand for them all, and text is hashed once for it rather than for each row.
func groupEarly(u *unit) {
	e := newEstimator(u.plan)
	rewriteNodes(func(_ *ir.Plan, node ir.Node) ir.Node {
		if n, ok := node.(*ir.Aggregate); ok {
			if early := e.newEarlyGroups(n); early != nil && early.findPlace(&early.joins, nil) {
				return early.rewrite()
			}
		}
		return node
	})(u)
}

// earlyGroups is an aggregate in terms of the columns of the joins below it.
type earlyGroups struct {
	*estimator
	node  *ir.Aggregate
	joins ir.Node
	keys  []*ir.Expr
	// calls are the node's partial ones, and joinedCalls the same in terms of the joins.
	calls, joinedCalls []*ir.Expr

	// place is what to group by earlyKeys, and above has the joins that lead to it.
	place     *ir.Node
	above     []*ir.Join
	earlyKeys []*ir.Expr
}

func isText(e *ir.Expr) bool { return e.Type.Rep() == ir.Str }

// newEarlyGroups returns nil for an aggregate that could not gain, or could fail for a row that no join keeps.
func (e *estimator) newEarlyGroups(n *ir.Aggregate) *earlyGroups {
	calls, merges := partialsOf(n)
	g := &earlyGroups{estimator: e, node: n, joins: n.Input, keys: exprsOf(n.Keys), calls: calls}
	if !merges || !slices.ContainsFunc(g.keys, isText) {
		return nil
	}
	exprs := slices.Concat(g.keys, calls)
	for project, ok := g.joins.(*ir.Project); ok; project, ok = g.joins.(*ir.Project) {
		var kept []*ir.Expr
		exprs, kept = substitute(exprs, project.Columns, func(*ir.Expr) bool { return true })
		if len(kept) > 0 {
			return nil
		}
		g.joins = project.Input
	}
	g.keys, g.joinedCalls = exprs[:len(n.Keys)], exprs[len(n.Keys):]
	if slices.ContainsFunc(g.joinedCalls, func(call *ir.Expr) bool { return sqlfunc.AggregateCanFail(call, e.plan.Params) }) {
		return nil
	}
	return g
}

// findPlace looks below a join for the highest input that has all the calls' arguments, and is worth grouping.
func (g *earlyGroups) findPlace(at *ir.Node, above []*ir.Join) bool {
	join, ok := (*at).(*ir.Join)
	if !ok || join.Kind != ir.Inner {
		return false
	}
	above = append(slices.Clip(above), join)
	used := columnSet{}
	used.add(g.keys...)
	for _, join := range above {
		used.add(join.Conditions...)
	}
	for _, input := range join.Inputs() {
		own := columnsOf(*input)
		if slices.ContainsFunc(g.joinedCalls, func(call *ir.Expr) bool { return !own.covers(call) }) {
			continue
		}
		g.place, g.above, g.earlyKeys = input, above, references(used.among(*input))
		if g.pays() || g.findPlace(input, above) {
			return true
		}
	}
	return false
}

// pays asks for far fewer groups than rows, of rows that the joins mostly keep. Nor may they be many
// more than the final groups, since a few of those are summed in a GPU's fastest memory.
func (g *earlyGroups) pays() bool {
	if len(g.earlyKeys) == 0 || slices.ContainsFunc(g.earlyKeys, isText) || slices.ContainsFunc(g.earlyKeys, hasUnlikeEquals) {
		return false
	}
	groups, rows, kept := g.groups(*g.place, g.earlyKeys), g.rows(*g.place), g.rows(g.joins)
	return 4*groups < min(rows, kept) && rows < 2*kept && groups < 4*g.groups(g.joins, g.keys)
}

func (g *earlyGroups) rewrite() ir.Node {
	early, copies := g.groupBy(*g.place, g.earlyKeys)
	*g.place = early
	for _, join := range g.above {
		copies.ApplyTo(join)
	}
	final := &ir.Aggregate{Input: g.joins, Keys: g.node.Keys}
	for i, key := range g.keys {
		final.Keys[i].Expr = copies.Apply(key)
	}
	for _, call := range g.joinedCalls {
		partial := g.plan.Define(call)
		early.Aggregates = append(early.Aggregates, partial)
		final.Aggregates = append(final.Aggregates, g.plan.Define(merged(call, partial.Column.Ref())))
	}
	project := &ir.Project{Input: final}
	for _, d := range g.node.Aggregates {
		value := fromPartials(d.Expr, func(call *ir.Expr) *ir.Expr {
			return final.Aggregates[slices.IndexFunc(g.calls, call.Equal)].Column.Ref()
		})
		project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: value})
	}
	return project
}
