package fuse

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// The fractions of rows that pass conditions of which statistics say nothing.
const (
	guessEqual = 0.05
	guessRange = 1.0 / 3
	guessLike  = 0.1
	guessOther = 0.25
)

// columnTests is what some conditions ask of one column: a stretch of its range, and a fraction of its values.
type columnTests struct {
	column          *ir.Column
	from, to, named float64
}

// selectivity is the fraction of rows that meet all the conditions. Those on one column are not
// independent: its bounds make one range, and of its lists of values the shortest counts.
func (e *estimator) selectivity(conditions ...*ir.Expr) float64 {
	var all []*columnTests
	testsOf := func(column *ir.Column) *columnTests {
		i := slices.IndexFunc(all, func(t *columnTests) bool { return t.column == column })
		if i < 0 {
			i = len(all)
			all = append(all, &columnTests{column, 0, 1, 1})
		}
		return all[i]
	}
	fraction := 1.0
	for _, c := range conjuncts(conditions) {
		switch column, at, above := e.bound(c); {
		case column != nil && above:
			testsOf(column).from = max(testsOf(column).from, at)
		case column != nil:
			testsOf(column).to = min(testsOf(column).to, at)
		case listed(c) != nil:
			testsOf(listed(c)).named = min(testsOf(listed(c)).named, e.fraction(c))
		default:
			fraction *= e.fraction(c)
		}
	}
	for _, t := range all {
		fraction *= min(max(t.to-t.from, 0.005), t.named)
	}
	return max(fraction, 1e-12)
}

// listed returns the column that c asks to be one of some constants, or nil.
func listed(c *ir.Expr) *ir.Column {
	switch {
	case c.IsCall("or"):
		if first := listed(c.Args[0]); !slices.ContainsFunc(c.Args[1:], func(arg *ir.Expr) bool { return listed(arg) != first }) {
			return first
		}
	case (c.IsCall("=") || c.IsCall("in")) && allRowless(c.Args[1:]):
		return c.Args[0].Column
	}
	return nil
}

// bound sees a comparison of a column with a constant, and returns where in the column's range that lies.
func (e *estimator) bound(c *ir.Expr) (column *ir.Column, at float64, above bool) {
	if !isComparison(c) || c.Name == "=" || c.Name == "<>" {
		return nil, 0, false
	}
	for side, constant := range c.Args {
		column = e.origin(c.Args[1-side])
		if column == nil || !column.Statistics.Bounded || constant.Kind != ir.Literal {
			continue
		}
		least, greatest := number(column.Type, column.Statistics.Min), number(column.Type, column.Statistics.Max)
		at = (number(constant.Type, constant.Value.Const) - least) / (greatest - least)
		if !math.IsNaN(at) {
			return column, min(max(at, 0), 1), (c.Name[0] == '>') == (side == 1)
		}
	}
	return nil, 0, false
}

func number(t ir.Type, c ir.Const) float64 {
	switch {
	case t.IsFloat():
		return c.Float()
	case t.IsTemporal():
		return float64(c.Int()) / float64(t.TicksPerDay())
	}
	return c.Bits.Float64() / math.Pow10(t.Scale)
}

func (e *estimator) fraction(c *ir.Expr) float64 {
	switch {
	case c.IsCall("or"):
		missed := 1.0
		for _, arg := range c.Args {
			missed *= 1 - e.selectivity(arg)
		}
		return 1 - missed
	case c.IsCall("not"):
		return max(1-e.selectivity(c.Args[0]), 0.01)
	case isRowless(c):
		return 0.5
	case isEquality(c):
		return e.equal(c.Args[0], c.Args[1])
	case c.IsCall("<>"):
		return max(1-e.equal(c.Args[0], c.Args[1]), 0.5)
	case c.IsCall("in"):
		return min(float64(len(c.Args)-1)*e.equal(c.Args[0], c.Args[1]), 0.9)
	case isComparison(c):
		return guessRange
	case c.IsCall("like"):
		return guessLike
	case c.IsCall("is_null") && !c.Args[0].Nullable:
		return 0
	case c.IsCall("is_null"):
		return guessEqual
	}
	return guessOther
}

func (e *estimator) equal(a, b *ir.Expr) float64 {
	if isRowless(a) {
		a, b = b, a
	}
	fraction := 1 / max(e.domain(a), e.domain(b))
	if c := e.origin(a); isRowless(b) && (c == nil || c.Statistics.Distinct == 0) {
		return max(fraction, guessEqual)
	}
	return fraction
}
