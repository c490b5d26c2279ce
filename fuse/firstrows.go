package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// keepFirstRows spares a window the sort of all its rows, where a filter keeps only the first few of each partition.
// The window must do nothing but rank them in one order, so that no row's value depends on a later row.
func keepFirstRows(plan *ir.Plan, node ir.Node) ir.Node {
	filter, ok := node.(*ir.Filter)
	if !ok {
		return node
	}
	window, ok := filter.Input.(*ir.Window)
	if !ok || !onlyRanks(window) {
		return node
	}
	kept, countsValues := int64(maxBoundedRank+1), false
	for _, call := range window.Calls {
		most, bounded := greatestKept(call.Column, filter.Conditions)
		switch {
		case !bounded:
		case most <= 1 && call.Expr.Name == "row_number":
			filter.Input = firstOfEach(plan, window)
			return filter
		case most < kept:
			kept, countsValues = max(most, 1), call.Expr.Name == "dense_rank"
		}
	}
	_, over := window.Calls[0].Expr.Window()
	if kept <= maxBoundedRank && len(over.Order) > 0 && passesPay(plan, window.Input, over.Partition, 8*float64(kept)) {
		window.Input = withinBounds(plan, window.Input, over, kept, countsValues)
	}
	return filter
}

// maxBoundedRank is the most rows of a partition for which a bound is sought.
const maxBoundedRank = 1 << 16

func onlyRanks(n *ir.Window) bool {
	_, first := n.Calls[0].Expr.Window()
	return !slices.ContainsFunc(n.Calls, func(call ir.Definition) bool {
		_, over := call.Expr.Window()
		isRank := slices.Contains([]string{"row_number", "rank", "dense_rank"}, call.Expr.Name)
		return !isRank || len(over.Within) > 0 || !serves(first, over) || !serves(over, first)
	})
}

// greatestKept returns a number that a rank cannot exceed in the rows that meet the conditions.
func greatestKept(rank *ir.Column, conditions []*ir.Expr) (most int64, bounded bool) {
	for _, e := range conjuncts(conditions) {
		if !isComparison(e) {
			continue
		}
		name, left, right := e.Name, e.Args[0], e.Args[1]
		if isRowless(left) {
			name, left, right = comparisons[name].swapped, right, left
		}
		limit, isKnown := smallConstant(right)
		if left.IsCall("-") { // as for the OFFSET of a correlated LIMIT
			offset, isSmall := smallConstant(left.Args[1])
			left, limit, isKnown = left.Args[0], limit+offset, isKnown && isSmall
		}
		if !isKnown || left.Kind != ir.ColumnRef || left.Column != rank || !slices.Contains([]string{"=", "<", "<="}, name) {
			continue
		}
		if name == "<" {
			limit--
		}
		if !bounded || limit < most {
			most, bounded = limit, true
		}
	}
	return most, bounded
}

func smallConstant(e *ir.Expr) (value int64, ok bool) {
	e = sqlfunc.Fold(e)
	value = e.Value.Int()
	return value, e.Kind == ir.Literal && e.Type.Kind == ir.BigInt && !e.Value.Null && 0 <= value && value <= maxBoundedRank
}

// firstOfEach gives the rows that a window numbers 1, as groups that each pick one. Of those that tie, it takes the earliest.
func firstOfEach(plan *ir.Plan, n *ir.Window) ir.Node {
	// The groups make the columns that the input did, so the input gets new ones.
	columns := ir.ColumnsOf(n.Input)
	input, copies := plan.Clone(n.Input, nil)
	_, over := copies.Apply(n.Calls[0].Expr).Window()
	position := sourceOrder(input)
	if len(over.Order) == 0 { // a column of positions is what has the input keep its order
		input, position = noteOrder(plan, input)
	}
	order := slices.Concat(over.Order, position)

	groups := &ir.Aggregate{Input: input}
	otherKeys := over.Partition
	for _, c := range columns {
		value := copies[c]
		if holds(over.Partition, value) && !hasUnlikeEquals(value) {
			groups.Keys = append(groups.Keys, ir.Definition{Column: c, Expr: value})
			otherKeys, _ = ir.Partition(otherKeys, func(key *ir.Expr) bool { return !key.Equal(value) })
		} else {
			groups.Aggregates = append(groups.Aggregates, ir.Definition{Column: c, Expr: pickOf(ir.BooleanLiteral(true), value, order)})
		}
	}
	if len(over.Partition) == 0 { // with no key there would be a group even of no rows
		otherKeys = []*ir.Expr{ir.BooleanLiteral(true)}
	}
	for _, key := range otherKeys {
		groups.Keys = append(groups.Keys, plan.Define(key))
	}
	ranks := &ir.Project{Input: groups}
	for _, call := range n.Calls {
		ranks.Columns = append(ranks.Columns, ir.Definition{Column: call.Column, Expr: ir.BigIntLiteral(1)})
	}
	return ranks
}

// withinBounds drops most of the rows that have at least k rows, or k distinct values, before them in their partition.
// It drops no other row.
//
// A first pass deals each partition's rows into k hands, and finds each hand's best value of the first key. The worst
// of those is a bound that k rows reach. Dealt at random, about k ln k rows do.
func withinBounds(plan *ir.Plan, input ir.Node, over ir.Over, k int64, countsValues bool) ir.Node {
	key := over.Order[0]
	best, worst, isWorse := "min", "max", ">"
	if key.Descending {
		best, worst, isWorse = "max", "min", "<"
	}
	rows, reuse := shareInPlace(plan, input, false)
	again, copies := reuse()
	value := plan.Define(copies.Apply(key.Expr))
	value.Column.Nullable = false
	hands := groupRows(plan, &ir.Project{Input: filtered(again, []*ir.Expr{isKnown(value.Expr)}), Columns: []ir.Definition{value}})
	partitionOfHand := hands.keys(applyAll(copies, over.Partition))
	dealtBy := sqlfunc.Must("row_position")
	if countsValues { // so that no two hands have the same
		dealtBy = value.Column.Ref()
	}
	hands.key(sqlfunc.Must("hash_bucket", dealtBy, ir.BigIntLiteral(k)))
	bestOfHand := hands.call(best, value.Column.Ref())

	bounds := groupRows(plan, hands.node)
	conditions := allSame(over.Partition, bounds.keys(partitionOfHand))
	isBeyond := sqlfunc.Must(isWorse, key.Expr, bounds.call(worst, bestOfHand))
	if key.Expr.Nullable && !key.NullsFirst {
		isBeyond = sqlfunc.Must("or", sqlfunc.Must("is_null", key.Expr), isBeyond)
	}
	hasEveryHand := sqlfunc.Must("=", bounds.call("count"), ir.BigIntLiteral(k))
	return &ir.Join{Kind: ir.Anti, Left: rows, Right: filtered(bounds.node, []*ir.Expr{hasEveryHand}), Conditions: append(conditions, isBeyond)}
}
