package fuse

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
)

// The shares of rows that pass conditions of which statistics say nothing.
const (
	guessEqual = 0.05
	guessRange = 1.0 / 3
	guessLike  = 0.1
	guessOther = 0.25
)

// selectivity is the share of rows that meet all the conditions.
func (e *estimator) selectivity(conditions ...*ir.Expr) float64 {
	type span struct {
		column   *ir.Column
		from, to float64
	}
	var spans []*span // two bounds on one column are not independent
	share := 1.0
	for _, c := range conjuncts(conditions) {
		column, at, above := e.bound(c)
		if column == nil {
			share *= e.share(c)
			continue
		}
		s := &span{column, 0, 1}
		for _, known := range spans {
			if known.column == column {
				*s, *known = *known, span{nil, 0, 1}
			}
		}
		if spans = append(spans, s); above {
			s.from = max(s.from, at)
		} else {
			s.to = min(s.to, at)
		}
	}
	for _, s := range spans {
		share *= max(s.to-s.from, 0.005)
	}
	return max(share, 1e-12)
}

// bound sees a comparison of a column with a constant, and returns where in the column's range that lies.
func (e *estimator) bound(c *ir.Expr) (column *ir.Column, at float64, above bool) {
	if !isComparison(c) || c.Name == "=" || c.Name == "<>" {
		return nil, 0, false
	}
	for side, constant := range c.Args {
		if column = e.origin(c.Args[1-side]); column != nil && column.Statistics.Bounded && constant.Kind == ir.Literal {
			least, greatest := number(column.Type, column.Statistics.Min), number(column.Type, column.Statistics.Max)
			if at = (number(constant.Type, constant.Value.Const) - least) / (greatest - least); !math.IsNaN(at) {
				return column, min(max(at, 0), 1), (c.Name[0] == '>') == (side == 1)
			}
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

func (e *estimator) share(c *ir.Expr) float64 {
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
	share := 1 / max(e.domain(a), e.domain(b))
	if c := e.origin(a); isRowless(b) && (c == nil || c.Statistics.Distinct == 0) {
		return max(share, guessEqual)
	}
	return share
}
