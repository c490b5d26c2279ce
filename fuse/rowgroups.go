package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// hintScans shows each scan the conditions of the filter right above it.
func hintScans(u *unit) {
	u.plan.Walk(func(n ir.Node) {
		if filter, ok := n.(*ir.Filter); ok {
			if scan, ok := filter.Input.(*ir.Scan); ok {
				scan.Hints = slices.Clone(filter.Conditions)
			}
		}
	})
}

// keepRegion lowers a scan's hints to a test of a row group's statistics, or returns nil if they
// allow none. If the test fails, as a cast of a bound may, the runtime keeps the row group.
func keepRegion(query *ir.Query, scan *ir.Scan) *ir.Region {
	k := &keeper{&sqlfunc.Lowerer{Builder: ir.NewBuilder(), Query: query}, scan}
	keep := k.And(k.each(scan.Hints)...)
	if keep.IsConst(ir.BoolConst(true)) {
		return nil
	}
	return k.Finish(keep)
}

type keeper struct {
	*sqlfunc.Lowerer
	scan *ir.Scan
}

func (k *keeper) each(conditions []*ir.Expr) (results []*ir.Value) {
	for _, e := range conditions {
		results = append(results, k.mayHold(e))
	}
	return results
}

// mayHold is false only if e is true for no row of the row group.
func (k *keeper) mayHold(e *ir.Expr) *ir.Value {
	switch {
	case isRowless(e):
		return k.IsTrue(e)
	case e.IsCall("and"):
		return k.And(k.each(e.Args)...)
	case e.IsCall("or"):
		return k.Or(k.each(e.Args)...)
	case e.IsCall("is_null") && e.Args[0].Kind == ir.ColumnRef:
		return k.statistic(ir.OpAnyNull, ir.Bool, e.Args[0].Column)
	case e.IsCall("not") && e.Args[0].IsCall("is_null") && e.Args[0].Args[0].Kind == ir.ColumnRef:
		return k.statistic(ir.OpAnyFilled, ir.Bool, e.Args[0].Args[0].Column)
	case isComparison(e) && hasBounds(e.Args[0]) && isRowless(e.Args[1]):
		return k.withBounds(e.Args[0], func(lo, hi *ir.Value) *ir.Value { return k.mayCompare(e.Name, lo, hi, e.Args[1]) })
	case isComparison(e) && hasBounds(e.Args[1]) && isRowless(e.Args[0]):
		name := comparisons[e.Name].swapped
		return k.withBounds(e.Args[1], func(lo, hi *ir.Value) *ir.Value { return k.mayCompare(name, lo, hi, e.Args[0]) })
	case e.IsCall("in") && hasBounds(e.Args[0]) && allRowless(e.Args[1:]):
		return k.withBounds(e.Args[0], func(lo, hi *ir.Value) *ir.Value { return k.mayBeIn(e, lo, hi) })
	}
	return k.holdsIfConstant(e)
}

// holdsIfConstant evaluates e itself where each of its columns has one value, as a partition's key does.
func (k *keeper) holdsIfConstant(e *ir.Expr) *ir.Value {
	constant := k.Bool(true)
	e.Walk(func(part *ir.Expr) {
		if part.Kind == ir.ColumnRef {
			constant = k.And(constant, k.isConstant(part.Column))
		}
	})
	return k.If(constant, func() []*ir.Value {
		k.Column = func(c *ir.Column) sqlfunc.Value {
			return sqlfunc.Value{Type: c.Type, Data: k.statistic(ir.OpMin, c.Type.Rep(), c), Valid: k.statistic(ir.OpAnyFilled, ir.Bool, c)}
		}
		return []*ir.Value{k.IsTrue(e)}
	}, func() []*ir.Value { return []*ir.Value{k.Bool(true)} })[0]
}

func (k *keeper) isConstant(c *ir.Column) *ir.Value {
	if c.Type.IsFloat() || c.Type.IsNested() {
		return k.Bool(false) // bounds leave NaN out, and a nested value has none
	}
	single := k.And(k.statistic(ir.OpBounded, ir.Bool, c), k.Op(ir.OpEq, k.statistic(ir.OpMin, c.Type.Rep(), c), k.statistic(ir.OpMax, c.Type.Rep(), c)))
	if !c.Nullable {
		return single
	}
	return k.Or(k.Not(k.statistic(ir.OpAnyFilled, ir.Bool, c)), k.And(single, k.Not(k.statistic(ir.OpAnyNull, ir.Bool, c))))
}

func (k *keeper) statistic(op ir.Op, rep ir.Rep, c *ir.Column) *ir.Value {
	return k.Input(op, rep, slices.Index(k.scan.Columns, c))
}

// hasBounds reports whether e is a column, or a cast of one that keeps its order.
func hasBounds(e *ir.Expr) bool {
	if e.IsCall("cast") && keepsOrder(e.Args[0].Type, e.Type) {
		e = e.Args[0]
	}
	return e.Kind == ir.ColumnRef && !e.Type.IsNested() && e.Type.Kind != ir.Interval
}

func keepsOrder(from, to ir.Type) bool {
	return to.Covers(from) || to.IsTemporal() && from.IsTemporal() || to.IsFloat() && from.IsInteger()
}

// clockChangeDays is more than any zone's clocks have moved. A cast to or from a zone keeps the order of values that far apart.
const clockChangeDays = 2

// withBounds applies a test to the bounds of e.
func (k *keeper) withBounds(e *ir.Expr, test func(lo, hi *ir.Value) *ir.Value) *ir.Value {
	column := e.Find(ir.ColumnRef).Column
	bound := func(op ir.Op, outward int64) *ir.Value {
		k.Column = func(c *ir.Column) sqlfunc.Value {
			data := k.statistic(op, c.Type.Rep(), c)
			if k.Query.Zone != "" && c.Type.IsZoned() != e.Type.IsZoned() && c.Type.Kind != ir.Date {
				margin := k.Int(outward * clockChangeDays * c.Type.TicksPerDay())
				data = k.Select(k.Op(ir.OpAddOverflows, data, margin), k.Int(outward*c.Type.Infinity()), k.Op(ir.OpAdd, data, margin))
			}
			return sqlfunc.Value{Type: c.Type, Data: data, Valid: k.Bool(true)}
		}
		return k.Lower(e).Data
	}
	unbounded := k.Not(k.statistic(ir.OpBounded, ir.Bool, column))
	possible := k.Or(unbounded, test(bound(ir.OpMin, -1), bound(ir.OpMax, 1)))
	return k.And(k.statistic(ir.OpAnyFilled, ir.Bool, column), possible)
}

func (k *keeper) mayCompare(name string, lo, hi *ir.Value, other *ir.Expr) *ir.Value {
	v := k.Lower(other)
	switch op := comparisons[name].op; op {
	case ir.OpEq:
		return k.And(v.Valid, k.Compare(ir.OpLe, lo, v.Data), k.Compare(ir.OpGe, hi, v.Data))
	case ir.OpNe:
		return k.And(v.Valid, k.Or(k.Compare(op, lo, v.Data), k.Compare(op, hi, v.Data)))
	case ir.OpLt, ir.OpLe:
		return k.And(v.Valid, k.Compare(op, lo, v.Data))
	default:
		return k.And(v.Valid, k.Compare(op, hi, v.Data))
	}
}

func (k *keeper) mayBeIn(in *ir.Expr, lo, hi *ir.Value) *ir.Value {
	possible := k.Bool(false)
	list, others := k.ListOf(in)
	if list >= 0 {
		possible = k.Input(ir.OpOverlaps, ir.Bool, list, lo, hi)
	}
	for _, item := range others {
		possible = k.Or(possible, k.mayCompare("=", lo, hi, item))
	}
	return possible
}
