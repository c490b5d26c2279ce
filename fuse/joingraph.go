package fuse

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// relationSet has a bit for each relation of a joinGraph.
type relationSet uint64

const maxRelations = 64

func (s relationSet) count() int                      { return bits.OnesCount64(uint64(s)) }
func (s relationSet) first() int                      { return bits.TrailingZeros64(uint64(s)) }
func (s relationSet) holds(other relationSet) bool    { return other&^s == 0 }
func (s relationSet) overlaps(other relationSet) bool { return s&other != 0 }

// joinGraph is a tree of inner joins, taken apart.
type joinGraph struct {
	*estimator
	relations []ir.Node
	// classes are values that must all be equal, so that any two of them may be joined on.
	classes [][]term
	others  []term
	// projections lay between the joins, outermost first.
	projections [][]ir.Definition

	conditions   []*ir.Expr // until they are sorted into the above
	nested       int
	sizes        map[relationSet]float64
	fractions    map[*ir.Expr]float64
	factors      map[relationSet]float64
	classDomains map[*term]float64
}

// term is an expression and the relations that it uses.
type term struct {
	expr *ir.Expr
	uses relationSet
}

func isInnerJoin(n ir.Node) bool {
	switch n := n.(type) {
	case *ir.Join:
		return n.Kind == ir.Inner
	case *ir.Filter, *ir.Project:
		return isInnerJoin(*n.Inputs()[0])
	}
	return false
}

func newJoinGraph(e *estimator, n ir.Node) *joinGraph {
	g := &joinGraph{estimator: e, sizes: map[relationSet]float64{}, fractions: map[*ir.Expr]float64{}, factors: map[relationSet]float64{}, classDomains: map[*term]float64{}}
	g.gather(n)
	owners := map[*ir.Column]relationSet{}
	for i, relation := range g.relations {
		for _, c := range ir.ColumnsOf(relation) {
			owners[c] = 1 << i
		}
	}
	termOf := func(x *ir.Expr) term {
		t := term{expr: x}
		x.Walk(func(part *ir.Expr) { t.uses |= owners[part.Column] })
		return t
	}
	for _, c := range g.conditions {
		if c.IsCall("=") && termOf(c).uses.count() == 2 && termOf(c.Args[0]).uses.count() == 1 && termOf(c.Args[1]).uses.count() == 1 {
			g.equate(termOf(c.Args[0]), termOf(c.Args[1]))
		} else {
			g.others = append(g.others, term{c, max(termOf(c).uses, 1)}) // one that uses none goes with the first
		}
	}
	return g
}

func (g *joinGraph) gather(n ir.Node) {
	if !isInnerJoin(n) || g.nested == maxRelations-1 {
		g.relations = append(g.relations, n)
		return
	}
	switch n := n.(type) {
	case *ir.Join:
		g.conditions = slices.Concat(keyConditions(n), n.Conditions, g.conditions)
		g.nested++
	case *ir.Filter:
		g.conditions = slices.Concat(n.Conditions, g.conditions)
	case *ir.Project:
		moved, kept := substitute(g.conditions, n.Columns, func(*ir.Expr) bool { return true })
		if len(kept) > 0 {
			g.relations = append(g.relations, n)
			return
		}
		g.conditions = moved
		g.projections = append(g.projections, n.Columns)
	}
	for _, input := range n.Inputs() {
		g.gather(*input)
	}
}

func (g *joinGraph) equate(a, b term) {
	class := []term{a, b}
	g.classes = slices.DeleteFunc(g.classes, func(other []term) bool {
		isEither := func(t term) bool { return t.expr.Equal(a.expr) || t.expr.Equal(b.expr) }
		if !slices.ContainsFunc(other, isEither) {
			return false
		}
		class = append(class, slices.DeleteFunc(slices.Clone(other), isEither)...)
		return true
	})
	g.classes = append(g.classes, class)
}

func (g *joinGraph) all() relationSet { return 1<<len(g.relations) - 1 }

// members returns those of a class that lie in the set.
func members(class []term, set relationSet) (found []*ir.Expr) {
	for _, t := range class {
		if set.holds(t.uses) {
			found = append(found, t.expr)
		}
	}
	return found
}

func (g *joinGraph) classDomain(class []term) (domain float64) {
	if known, ok := g.classDomains[&class[0]]; ok {
		return known
	}
	for _, t := range class {
		domain = max(domain, g.domain(t.expr))
	}
	g.classDomains[&class[0]] = min(domain, g.usedRange(class))
	return g.classDomains[&class[0]]
}

// usedRange is for a key of which another table uses a small stretch, as sales do of a calendar.
// A filter that keeps few of the key's rows is then taken to have been aimed at that stretch.
func (g *joinGraph) usedRange(class []term) float64 {
	narrowest, kept := math.Inf(1), 1.0
	for _, t := range class {
		span := math.Inf(1)
		if c := g.origin(t.expr); c != nil && c.Statistics.Bounded && c.Type.IsInteger() {
			span = max(number(c.Type, c.Statistics.Max)-number(c.Type, c.Statistics.Min)+1, 1)
		}
		narrowest, kept = min(narrowest, span), max(kept, min(span, g.estimator.rows(g.relations[t.uses.first()])))
	}
	return max(narrowest, kept)
}

// rows estimates the join of some of the relations, which does not depend on its order.
func (g *joinGraph) rows(set relationSet) float64 {
	if rows, ok := g.sizes[set]; ok {
		return rows
	}
	rows := 1.0
	for i, relation := range g.relations {
		if set.holds(1 << i) {
			rows *= g.estimator.rows(relation)
			for j := range i {
				if set.holds(1 << j) {
					rows *= g.compositeKeyFactor(1<<i, 1<<j)
				}
			}
		}
	}
	for _, class := range g.classes {
		if joined := len(members(class, set)); joined > 1 {
			domain := g.classDomain(class)
			for range joined - 1 {
				rows /= domain
			}
		}
	}
	for _, t := range g.others {
		if set.holds(t.uses) {
			rows *= g.remainingSelectivity(t)
		}
	}
	g.sizes[set] = min(max(rows, 1), 1e30)
	return g.sizes[set]
}

// remainingSelectivity allows for what each relation has been filtered by out of a disjunction.
func (g *joinGraph) remainingSelectivity(t term) float64 {
	fraction, ok := g.fractions[t.expr]
	if ok {
		return fraction
	}
	fraction = g.selectivity(t.expr)
	for i, relation := range g.relations {
		if t.expr.IsCall("or") && t.uses.count() > 1 && t.uses.holds(1<<i) {
			fraction /= g.selectivity(outOfDisjunction(t.expr, columnsOf(relation))...)
		}
	}
	g.fractions[t.expr] = min(fraction, 1)
	return g.fractions[t.expr]
}

// compositeKeyFactor corrects for two relations that are joined on several columns: together those
// have no more values than the smaller table has rows.
func (g *joinGraph) compositeKeyFactor(a, b relationSet) float64 {
	if factor, ok := g.factors[a|b]; ok {
		return factor
	}
	product, largest, smallerTable := 1.0, 1.0, 1e30
	for _, class := range g.classes {
		if len(members(class, a)) == 0 || len(members(class, b)) == 0 {
			continue
		}
		domain := g.classDomain(class)
		product, largest = product*domain, max(largest, domain)
		for _, x := range members(class, a|b) {
			if c := g.origin(x); c != nil {
				smallerTable = min(smallerTable, g.tableRows(c))
			}
		}
	}
	g.factors[a|b] = max(product/max(smallerTable, largest), 1)
	return g.factors[a|b]
}
