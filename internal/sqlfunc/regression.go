package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/ir"
)

// regression puts the measures of a line through points in terms of other aggregates.
type regression struct {
	// y and x are each NULL wherever either argument is.
	y, x *ir.Expr
	of   func(aggregate string, args ...*ir.Expr) *ir.Expr
}

// regressions is filled in by init, since its rows refer back to it.
var regressions map[string]func(r regression) *ir.Expr

func init() {
	regressions = map[string]func(r regression) *ir.Expr{
		"regr_count":     regression.count,
		"regr_avgx":      func(r regression) *ir.Expr { return r.of("avg", r.x) },
		"regr_avgy":      func(r regression) *ir.Expr { return r.of("avg", r.y) },
		"regr_sxx":       func(r regression) *ir.Expr { return r.total(r.of("var_pop", r.x)) },
		"regr_syy":       func(r regression) *ir.Expr { return r.total(r.of("var_pop", r.y)) },
		"regr_sxy":       func(r regression) *ir.Expr { return r.total(r.of("covar_pop", r.y, r.x)) },
		"regr_slope":     func(r regression) *ir.Expr { return r.unlessFlat(r.x, double(math.NaN()), r.slope()) },
		"regr_intercept": regression.intercept,
		"regr_r2":        regression.determination,
	}
	for name := range regressions {
		aggregates[name] = aggregate{typing: typeMoments(2)}
	}
}

// expandRegression returns an expression whose only leaves are aggregate calls and constants.
func expandRegression(call *ir.Expr, grouped bool) *ir.Expr {
	beside := func(e, other *ir.Expr) *ir.Expr {
		if !other.Nullable {
			return e
		}
		return Must("case", Must("is_null", other), ir.NullLiteral(e.Type), e)
	}
	return regressions[call.Name](regression{
		y: beside(call.Args[0], call.Args[1]), x: beside(call.Args[1], call.Args[0]),
		of: func(aggregate string, args ...*ir.Expr) *ir.Expr {
			e, _ := BindAggregate(aggregate, call.Pos, grouped, args...) // which all take numbers
			return e
		},
	})
}

func (r regression) count() *ir.Expr {
	count := r.of("count", r.x)
	narrow, _ := Cast(count, ir.UInteger.Type(), count.Pos)
	return narrow
}

func (r regression) total(mean *ir.Expr) *ir.Expr { return Must("*", r.of("count", r.x), mean) }

func (r regression) slope() *ir.Expr {
	return Must("/", r.of("covar_pop", r.y, r.x), r.of("var_pop", r.x))
}

// unlessFlat gives flat where the values of an axis are all the same, and else e.
func (r regression) unlessFlat(axis, flat, e *ir.Expr) *ir.Expr {
	return Must("case", Must("=", r.of("var_pop", axis), double(0)), flat, e)
}

func (r regression) intercept() *ir.Expr {
	return r.unlessFlat(r.x, ir.NullLiteral(ir.Double.Type()), Must("-", r.of("avg", r.y), Must("*", r.slope(), r.of("avg", r.x))))
}

func (r regression) determination() *ir.Expr {
	correlation := r.of("corr", r.y, r.x)
	return r.unlessFlat(r.x, ir.NullLiteral(ir.Double.Type()), r.unlessFlat(r.y, double(1), Must("*", correlation, correlation)))
}
