package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// What a row costs, in units of one that probes a table and finds nothing.
const (
	buildCost = 10
	matchCost = 3
)

// exhaustiveRelations is the most whose every order is tried.
const exhaustiveRelations = 10

// orderJoins chooses the order of inner joins, and the side that each join builds, by cost.
func orderJoins(u *unit) {
	e := newEstimator(u.plan)
	for _, root := range u.plan.Roots() {
		*root = e.order(*root)
	}
}

func (e *estimator) order(n ir.Node) ir.Node {
	if isInnerJoin(n) {
		g := newJoinGraph(e, n)
		for i, relation := range g.relations {
			g.relations[i] = e.orderInputs(relation)
		}
		n = g.build(g.search())
		for _, columns := range slices.Backward(g.projections) {
			n = &ir.Project{Input: n, Columns: columns}
		}
		return n
	}
	return e.orderInputs(n)
}

func (e *estimator) orderInputs(n ir.Node) ir.Node {
	join, ok := n.(*ir.Join)
	if ok && e.sinkSemiJoin(join) {
		return e.order(join.Left)
	}
	for _, input := range n.Inputs() {
		*input = e.order(*input)
	}
	if ok && join.Kind != ir.Inner {
		e.chooseBuildSide(join)
		e.deduplicate(join)
	}
	return n
}

// sinkSemiJoin moves a semi join with a small right side below inner joins, onto the one relation
// that it tests. If it does, n.Left is then the whole of the join.
func (e *estimator) sinkSemiJoin(n *ir.Join) bool {
	if n.Kind != ir.Semi || !isInnerJoin(n.Left) {
		return false
	}
	left, place := columnsOf(n.Left), &n.Left
	for isInnerJoin(*place) {
		inputs := (*place).Inputs()
		i := slices.IndexFunc(inputs, func(input *ir.Node) bool {
			others, own := columnSet{}, columnsOf(*input)
			for c := range left {
				others[c] = !own[c]
			}
			return !slices.ContainsFunc(n.Conditions, others.touches)
		})
		if i < 0 {
			return false
		}
		place = inputs[i]
	}
	if e.rows(n.Right) > e.rows(*place)/2 {
		return false
	}
	*place = &ir.Join{Kind: ir.Semi, Left: *place, Right: n.Right, Conditions: n.Conditions}
	clear(e.known)
	return true
}

// chooseBuildSide builds the left side if it is clearly smaller. Its rows are then marked by every
// match, where a probe would have stopped at the first, so matches must not be too many.
func (e *estimator) chooseBuildSide(n *ir.Join) {
	left, right := e.rows(n.Left), e.rows(n.Right)
	switch {
	case 1.5*left > right:
	case n.Kind == ir.Full:
		n.Left, n.Right, n.PaddedLeft, n.PaddedRight = n.Right, n.Left, n.PaddedRight, n.PaddedLeft
	default:
		// Estimates for computed keys are too rough to rely on here.
		equalities, _ := ir.Partition(n.Conditions, func(c *ir.Expr) bool {
			return isEquality(c) && e.origin(c.Args[0]) != nil && e.origin(c.Args[1]) != nil
		})
		n.BuildLeft = n.Kind == ir.Left || len(equalities) > 0 && e.pairs(&ir.Join{Left: n.Left, Right: n.Right, Conditions: equalities}) < 4*right
	}
}

// deduplicate groups a side that is only searched, by the columns that the search uses, if few rows differ in those.
func (e *estimator) deduplicate(n *ir.Join) {
	if n.BuildLeft || n.Kind == ir.Left || n.Kind == ir.Full {
		return
	}
	used := columnSet{}
	used.add(n.Conditions...)
	keys := references(used.among(n.Right))
	if len(keys) == 0 || slices.ContainsFunc(keys, hasUnlikeEquals) || 16*e.groups(n.Right, keys) > e.rows(n.Right) {
		return
	}
	distinct, copies := e.groupBy(n.Right, keys)
	copies.ApplyTo(n)
	n.Right = distinct
}

// groupBy groups input by some of its columns, and maps those to the keys.
func (e *estimator) groupBy(input ir.Node, columns []*ir.Expr) (*ir.Aggregate, ir.Substitution) {
	groups, copies := &ir.Aggregate{Input: input}, ir.Substitution{}
	for _, c := range columns {
		d := e.plan.Define(c)
		groups.Keys = append(groups.Keys, d)
		copies[c.Column] = d.Column.Ref()
	}
	e.noteColumns(groups)
	return groups, copies
}

// joinTree is a way to join some relations.
type joinTree struct {
	set          relationSet
	probe, build *joinTree // nil for one relation
	// crosses counts the joins with no condition, of which fewer is better at any cost.
	crosses int
	cost    float64
}

func (t *joinTree) beats(other *joinTree) bool {
	return other == nil || t.crosses < other.crosses || t.crosses == other.crosses && t.cost < other.cost
}

func (g *joinGraph) combine(probe, build *joinTree) *joinTree {
	set := probe.set | build.set
	t := &joinTree{set, probe, build, probe.crosses + build.crosses, probe.cost + build.cost}
	t.cost += g.rows(probe.set) + buildCost*g.rows(build.set) + matchCost*g.rows(set)
	keyed, linked := false, false
	for _, class := range g.classes {
		var uses relationSet
		for _, member := range class {
			uses |= member.uses
		}
		keyed = keyed || uses.overlaps(probe.set) && uses.overlaps(build.set)
	}
	for _, other := range g.others {
		if set.holds(other.uses) && other.uses.overlaps(probe.set) && other.uses.overlaps(build.set) {
			keyed, linked = keyed || isEquality(other.expr), true
		}
	}
	if !keyed {
		t.cost += g.rows(probe.set) * g.rows(build.set)
		if !linked {
			t.crosses++
		}
	}
	return t
}

// search joins the cheapest pairs until few enough trees are left to try every order of them.
func (g *joinGraph) search() *joinTree {
	var trees []*joinTree
	for i := range g.relations {
		trees = append(trees, &joinTree{set: 1 << i})
	}
	for len(trees) > exhaustiveRelations {
		var best *joinTree
		for _, probe := range trees {
			for _, build := range trees {
				if t := g.combine(probe, build); probe != build && t.beats(best) {
					best = t
				}
			}
		}
		trees = append(slices.DeleteFunc(trees, func(t *joinTree) bool { return t.set.overlaps(best.set) }), best)
	}
	best := make([]*joinTree, 1<<len(trees))
	for i, t := range trees {
		best[1<<i] = t
	}
	for chosen := range best {
		for build := (chosen - 1) & chosen; build > 0; build = (build - 1) & chosen {
			if t := g.combine(best[chosen&^build], best[build]); t.beats(best[chosen]) {
				best[chosen] = t
			}
		}
	}
	return best[len(best)-1]
}

// build makes the operators of a tree, each with the conditions that it is the first to be able to test.
func (g *joinGraph) build(t *joinTree) ir.Node {
	var conditions []*ir.Expr
	for _, class := range g.classes {
		if t.probe == nil {
			own := members(class, t.set)
			for i := 1; i < len(own); i++ {
				conditions = append(conditions, sqlfunc.Must("=", own[0], own[i]))
			}
		} else if a, b := members(class, t.probe.set), members(class, t.build.set); len(a) > 0 && len(b) > 0 {
			conditions = append(conditions, sqlfunc.Must("=", a[0], b[0]))
		}
	}
	for _, other := range g.others {
		if t.set.holds(other.uses) && (t.probe == nil || !t.probe.set.holds(other.uses) && !t.build.set.holds(other.uses)) {
			conditions = append(conditions, other.expr)
		}
	}
	if t.probe == nil {
		return filtered(g.relations[t.set.first()], conditions)
	}
	return &ir.Join{Left: g.build(t.probe), Right: g.build(t.build), Conditions: conditions}
}
