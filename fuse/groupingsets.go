package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// expandSets makes a union of one aggregate for each grouping set. Where all the calls can be merged,
// a set is computed from the groups of a finer one, so a ROLLUP reads its input once.
func expandSets(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok || n.Sets == nil {
		return node
	}
	union := &ir.Union{Columns: ir.ColumnsOf(n)}
	deferred := 0 // how many of the first sets are left for a later run of this pass
	if len(ir.FreeColumns(n)) > 0 {
		// Correlated rows cannot be shared, so only the empty sets are split off until that is undone.
		deferred = slices.IndexFunc(n.Sets, func(set []int) bool { return len(set) == 0 })
		if deferred < 0 {
			return n
		}
	}
	if deferred > 0 {
		rest, copies := plan.Clone(n, nil)
		rest.(*ir.Aggregate).Sets = n.Sets[:deferred]
		union.Branches = []ir.Branch{{Input: rest, Values: applyAll(copies, references(union.Columns))}}
	}
	calls, merges := partialsOf(n)
	input := plan.Share(n.Input, ir.ColumnsOf(n.Input), false)
	var levels []*level
	for number := deferred; number < len(n.Sets); number++ {
		next := &level{plan: plan, set: n.Sets[number]}
		finer := slices.IndexFunc(levels, func(l *level) bool { return merges && l.covers(next.set) })
		if finer < 0 {
			next.group(input, func(key int) *ir.Expr { return n.Keys[key].Expr }, calls)
		} else {
			next.merge(levels[finer])
		}
		levels = slices.Insert(levels, 0, next) // the coarsest is found first
		union.Branches = append(union.Branches, next.branch(n, number, calls))
	}
	return union
}

// level is the groups of one set.
type level struct {
	plan *ir.Plan
	set  []int
	rows ir.Reuse
	// keys has a column for each of the set's, and values one for each call.
	keys, values []*ir.Expr
	calls        []*ir.Expr
}

func (l *level) covers(set []int) bool {
	return !slices.ContainsFunc(set, func(key int) bool { return !slices.Contains(l.set, key) })
}

func (l *level) key(index int) *ir.Expr { return l.keys[slices.Index(l.set, index)] }

func (l *level) group(input ir.Reuse, key func(int) *ir.Expr, calls []*ir.Expr) {
	rows, copies := input()
	n := &ir.Aggregate{Input: rows}
	for i, index := range l.set {
		n.Keys = append(n.Keys, l.plan.Define(copies.Apply(key(index))))
		l.keys = append(l.keys, n.Keys[i].Column.Ref())
	}
	for i, call := range calls {
		n.Aggregates = append(n.Aggregates, l.plan.Define(copies.Apply(call)))
		l.values = append(l.values, n.Aggregates[i].Column.Ref())
	}
	l.calls, l.rows = calls, l.plan.Share(n, ir.ColumnsOf(n), false)
}

func (l *level) merge(finer *level) {
	var calls []*ir.Expr
	for i, call := range finer.calls {
		calls = append(calls, merged(call, finer.values[i]))
	}
	l.group(finer.rows, finer.key, calls)
}

// branch gives the columns of n, from the level's values of its partial calls.
func (l *level) branch(n *ir.Aggregate, number int, calls []*ir.Expr) ir.Branch {
	rows, copies := l.rows()
	var values []*ir.Expr
	for i, key := range n.Keys {
		if slices.Contains(l.set, i) {
			values = append(values, copies.Apply(l.key(i)))
		} else {
			values = append(values, ir.NullLiteral(key.Expr.Type))
		}
	}
	for _, d := range n.Aggregates {
		values = append(values, fromPartials(d.Expr, func(call *ir.Expr) *ir.Expr { return copies.Apply(l.values[slices.IndexFunc(calls, call.Equal)]) }))
	}
	return ir.Branch{Input: rows, Values: append(values, ir.BigIntLiteral(int64(number)))}
}
