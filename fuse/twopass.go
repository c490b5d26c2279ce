package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// expandTwoPass rewrites the aggregates that no accumulator can compute as they stand. Those that take one row's value
// become picks. Each of the others becomes plain ones, of rows that a window has told what they need to know of their group.
func expandTwoPass(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok {
		return node
	}
	t := &twoPass{plan: plan, node: n, group: ir.Over{Partition: exprsOf(n.Keys)}}
	if slices.ContainsFunc(n.Aggregates, func(d ir.Definition) bool { return sqlfunc.TakesOrder(d.Expr.Name) }) {
		n.Input, t.position = noteOrder(plan, n.Input)
	}
	project, calls := &ir.Project{Input: n}, n.Aggregates
	n.Aggregates = nil
	for _, d := range calls {
		if e := t.expand(d.Expr); e != nil {
			project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: e})
		} else {
			n.Aggregates = append(n.Aggregates, d)
		}
	}
	if len(project.Columns) == 0 {
		return n
	}
	if slices.ContainsFunc(calls, func(d ir.Definition) bool { return !isQuantile(d.Expr) }) {
		n.Input = joinWindows(plan, plan.Windowed(n.Input, n.Exprs()...))
		return project
	}
	isWanted := connect("or", t.wanted)
	windowed := plan.Windowed(n.Input, append(n.Exprs(), &isWanted)...)
	n.Input = filtered(joinWindows(plan, windowed), []*ir.Expr{isWanted})
	return project
}

type twoPass struct {
	plan  *ir.Plan
	node  *ir.Aggregate
	group ir.Over
	// position is each row's place in its source, noted before any window has sorted the rows.
	position []ir.SortKey
	// wanted has a condition for each row that a quantile takes. A group with no value still has one such row.
	wanted []*ir.Expr
}

// expand returns nil for a call that needs no rewriting.
func (t *twoPass) expand(call *ir.Expr) *ir.Expr {
	switch {
	case call.Name == "arg_min" || call.Name == "arg_max":
		value, key := call.Args[0], call.Args[1]
		order := []ir.SortKey{{Expr: key, Descending: call.Name == "arg_max"}, {Expr: value}}
		return t.add(pickOf(sqlfunc.Must("and", isKnown(value), isKnown(key)), value, order))
	case call.Name == "first" || call.Name == "last":
		return t.picked(call.Args[0], call.Args[1], sqlfunc.OrderOf(call), call.Name == "last")
	case call.Name == "mode":
		return t.mode(call)
	case call.Name == "string_agg":
		joined := sqlfunc.MustWindow(t.sorted(sqlfunc.OrderOf(call), false), sqlfunc.JoinOnce, call.Args[:2]...)
		joined.Pos = call.Pos
		return t.add(sqlfunc.Must("min", joined))
	case sqlfunc.IsOfDistinct(call):
		return t.collected(sqlfunc.Must("and", call.Args[0], t.isFirstOf(call.Args[:2]...)), call.Args[1], t.sorted(sqlfunc.OrderOf(call), false))
	case call.Name == "list" && sqlfunc.MostListed(call) != nil:
		sorted := t.sorted(sqlfunc.OrderOf(call), false)
		upToOwn := sorted
		upToOwn.End.Kind = ir.CurrentRow
		isTaken := sqlfunc.Must("<=", sqlfunc.MustWindow(upToOwn, "count", call.Args[0]), sqlfunc.MostListed(call))
		return t.collected(sqlfunc.Must("and", call.Args[0], isTaken), call.Args[1], sorted)
	case call.Name == "list":
		return t.collected(call.Args[0], call.Args[1], t.sorted(sqlfunc.OrderOf(call), false))
	case isQuantile(call):
		return t.quantile(call)
	case sqlfunc.TakesTwoPasses(call):
		return sqlfunc.Passes{First: t.ofGroup, Second: t.plain, Times: t.timesOf}.Expand(call)
	case sqlfunc.NeedsCentring(call):
		return t.add(call.MapArgs(func(x *ir.Expr) *ir.Expr {
			counted := onlyIf(sqlfunc.Must("and", isKnown(call.Args[0]), isKnown(call.Args[len(call.Args)-1])), x)
			return sqlfunc.Must("-", x, sqlfunc.MustWindow(t.group, "avg", counted))
		}))
	}
	return nil
}

// sorted orders a group by some keys, and where those tie by the rows' source.
func (t *twoPass) sorted(keys []ir.SortKey, backwards bool) ir.Over {
	over := t.group
	for _, key := range slices.Concat(keys, t.position) {
		over.Order = append(over.Order, ir.SortKey{Expr: key.Expr, Descending: key.Descending != backwards, NullsFirst: key.NullsFirst != backwards})
	}
	return over
}

// picked takes the value of the row that sorts first, or last, among those that count.
func (t *twoPass) picked(counts, value *ir.Expr, keys []ir.SortKey, last bool) *ir.Expr {
	return t.add(pickOf(counts, value, t.sorted(keys, last).Order))
}

// timesOf counts the rows of a group that have each row's value.
func (t *twoPass) timesOf(x *ir.Expr) *ir.Expr {
	return sqlfunc.MustWindow(ir.Over{Partition: append(slices.Clone(t.group.Partition), x)}, "count", x)
}

// ofGroup gives each row a call's value for its group.
func (t *twoPass) ofGroup(call *ir.Expr) *ir.Expr {
	value := t.group.Call(call)
	if !isQuantile(call) {
		return value
	}
	// The pass is past the rows that this joins, so their groups are rewritten here.
	join := joinWindows(t.plan, t.plan.Windowed(t.node.Input, &value)).(*ir.Join)
	join.Right = expandTwoPass(t.plan, join.Right)
	t.node.Input = join
	return value
}

// plain returns the value of a call that may itself need rewriting.
func (t *twoPass) plain(call *ir.Expr) *ir.Expr {
	if e := t.expand(call); e != nil {
		return e
	}
	return t.add(call)
}

// mode picks among the values that occur most often. A NULL occurs no times.
func (t *twoPass) mode(call *ir.Expr) *ir.Expr {
	x := call.Args[0]
	times := t.timesOf(x)
	t.node.Input = joinWindows(t.plan, t.plan.Windowed(t.node.Input, &times))
	if keys := sqlfunc.OrderOf(call); len(keys) > 0 {
		return t.picked(ir.BooleanLiteral(true), x, slices.Insert(keys, 0, ir.SortKey{Expr: times, Descending: true}), false)
	}
	return t.expand(sqlfunc.Must("arg_max", x, times))
}

// collected makes a list of the values of the rows that count.
func (t *twoPass) collected(counts, value *ir.Expr, sorted ir.Over) *ir.Expr {
	return t.add(sqlfunc.Must("min", sqlfunc.MustWindow(sorted, sqlfunc.CollectOnce, counts, value)))
}

// isFirstOf is true for the first of a group's rows that agree in some values.
func (t *twoPass) isFirstOf(values ...*ir.Expr) *ir.Expr {
	alike := ir.Over{Partition: slices.Concat(t.group.Partition, values), Order: t.position}
	return sqlfunc.Must("=", sqlfunc.MustWindow(alike, "row_number"), ir.BigIntLiteral(1))
}

// quantile sorts each group, and takes the values whose row numbers it needs.
func (t *twoPass) quantile(call *ir.Expr) *ir.Expr {
	x, fraction, sorted := call.Args[0], call.Args[1], t.group
	sorted.Order = []ir.SortKey{{Expr: sqlfunc.SortKey(x), Descending: sqlfunc.CountsFromGreatest(fraction)}}
	count := sqlfunc.MustWindow(sorted, "count", x)
	var picked []*ir.Expr
	for _, row := range sqlfunc.QuantileRows(call, count) {
		isWanted := sqlfunc.Must("=", sqlfunc.MustWindow(sorted, "row_number"), sqlfunc.Must("greatest", row, ir.BigIntLiteral(1)))
		t.wanted = append(t.wanted, isWanted)
		picked = append(picked, t.add(sqlfunc.Must("min", onlyIf(isWanted, x))))
	}
	return quantileOf(call, picked, t.add(sqlfunc.Must("max", count)))
}

// add returns the value of a plain aggregate call.
func (t *twoPass) add(call *ir.Expr) *ir.Expr { return grouping{t.plan, t.node}.add(call) }
