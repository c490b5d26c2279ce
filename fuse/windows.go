package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// joinWindows computes each aggregate of a whole partition by grouping, and joins it back. That needs
// no sort, and no partition has to fit in memory.
func joinWindows(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Window)
	if !ok {
		return node
	}
	var sorted []ir.Definition
	var partitions [][]*ir.Expr
	calls := map[int][]ir.Definition{}
	for _, d := range n.Calls {
		f, over := d.Expr.Window()
		if !over.IsWhole() || sqlfunc.IsWindowFunction(f.Name) || len(over.Order) > 0 && sqlfunc.FoldsFrames(f) && isSortedAnyway(n, over) {
			sorted = append(sorted, d)
			continue
		}
		i := slices.IndexFunc(partitions, func(keys []*ir.Expr) bool { return sameSet(keys, over.Partition) })
		if i < 0 {
			i = len(partitions)
			partitions = append(partitions, over.Partition)
		}
		calls[i] = append(calls[i], ir.Definition{Column: d.Column, Expr: f})
	}
	if len(partitions) == 0 {
		return n
	}
	rows, reuse := shareInPlace(plan, n.Input, false)
	n.Input, n.Calls = rows, sorted
	if len(sorted) > 0 {
		rows = n
	}
	for i, keys := range partitions {
		again, copies := reuse()
		groups := &ir.Aggregate{Input: again, Aggregates: calls[i]}
		join := &ir.Join{Left: rows, Right: groups}
		copies.ApplyTo(groups)
		for _, e := range keys {
			key := plan.Define(copies.Apply(e))
			groups.Keys = append(groups.Keys, key)
			join.Conditions = append(join.Conditions, same(e, key.Column.Ref()))
		}
		rows = join
	}
	return rows
}

func isSortedAnyway(n *ir.Window, over ir.Over) bool {
	return slices.ContainsFunc(n.Calls, func(d ir.Definition) bool {
		_, other := d.Expr.Window()
		return sqlfunc.IsWindowFunction(d.Expr.Name) && serves(other, over)
	})
}

func sameSet(a, b []*ir.Expr) bool {
	within := func(a, b []*ir.Expr) bool {
		return !slices.ContainsFunc(a, func(e *ir.Expr) bool { return !holds(b, e) })
	}
	return within(a, b) && within(b, a)
}

// serves reports whether rows that are sorted for one window are also in the order of another.
// A window with no order sees its rows as they came.
func serves(sorted, other ir.Over) bool {
	return refines(sorted, other) && (len(other.Order) > 0 || len(sorted.Order) == 0)
}

// refines reports whether one window has the partitions of another, and an order that starts with the other's.
func refines(sorted, other ir.Over) bool {
	sameKey := func(a, b ir.SortKey) bool {
		return a.Expr.Equal(b.Expr) && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
	}
	return sameSet(sorted.Partition, other.Partition) && len(sorted.Order) >= len(other.Order) &&
		slices.EqualFunc(sorted.Order[:len(other.Order)], other.Order, sameKey)
}

// longestOver returns the window of the call with the most keys in its order.
func longestOver(n *ir.Window) (longest ir.Over) {
	for _, call := range n.Calls {
		_, over := call.Expr.Window()
		if len(over.Order) >= len(longest.Order) {
			longest = over
		}
	}
	return longest
}

// comesInOrder reports whether a Window's rows come straight from another that has put them in its order.
// A frame whose bound is a value is searched for by the state's own keys, and so rules that out.
func comesInOrder(n *ir.Window) bool {
	for _, call := range n.Calls {
		_, over := call.Expr.Window()
		if max(over.Start.Kind, over.End.Kind) >= ir.ValueBefore {
			return false
		}
	}
	for below := n.Input; ; below = *below.Inputs()[0] {
		switch below := below.(type) {
		case *ir.Project, *ir.Filter:
		case *ir.Window:
			return refines(longestOver(below), longestOver(n))
		default:
			return false
		}
	}
}

// splitWindows leaves each Window the calls that one sort serves.
func splitWindows(_ *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Window)
	if !ok {
		return node
	}
	overOf := func(d ir.Definition) ir.Over {
		_, over := d.Expr.Window()
		return over
	}
	// Those with no order go lowest, where the rows are still as they came.
	slices.SortStableFunc(n.Calls, func(a, b ir.Definition) int { return len(overOf(b).Order) - len(overOf(a).Order) })
	var windows []*ir.Window
	for _, d := range n.Calls {
		i := slices.IndexFunc(windows, func(w *ir.Window) bool { return serves(overOf(w.Calls[0]), overOf(d)) })
		if i < 0 {
			i = len(windows)
			windows = append(windows, &ir.Window{})
		}
		windows[i].Calls = append(windows[i].Calls, d)
	}
	node = n.Input
	for _, w := range slices.Backward(windows) {
		w.Input, node = node, w
	}
	return node
}

// partitionedBy returns the columns that split the partitions of every call. A float's key has lost the sign of zero.
func partitionedBy(n *ir.Window) columnSet {
	set := columnSet{}
	for _, c := range ir.ColumnsOf(n.Input) {
		set[c] = !c.Type.HasUnlikeEquals() && !slices.ContainsFunc(n.Calls, func(d ir.Definition) bool {
			_, over := d.Expr.Window()
			return !holds(over.Partition, c.Ref())
		})
	}
	return set
}
