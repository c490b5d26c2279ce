package sqlfunc

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// typeMoments keeps integers and narrow decimals, whose products can be summed exactly.
func typeMoments(arity int) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		params, result, err := doubles(arity)(args)
		if err == nil && !slices.ContainsFunc(args, func(e *ir.Expr) bool { return !e.Type.IsExact() || e.Type.Rep() != ir.I64 }) {
			for i, arg := range args {
				params[i] = arg.Type
			}
		}
		return params, result, err
	}
}

// NeedsCentring reports whether an aggregate call is accurate only if each argument's mean is about zero.
// Adding a constant to one does not change its result.
func NeedsCentring(e *ir.Expr) bool {
	switch e.Name {
	case "var_pop", "var_samp", "stddev_pop", "stddev_samp", "covar_pop", "covar_samp", "corr", "sem":
		return e.Args[0].Type.IsFloat()
	}
	return isOfShape(e)
}

func isOfShape(e *ir.Expr) bool {
	return e.Name == "skewness" || e.Name == "kurtosis" || e.Name == "kurtosis_pop"
}

// A sample's measures have one degree of freedom less.
func variance(less int64) func(*aggregateCall) *ir.Value {
	return func(a *aggregateCall) *ir.Value { return a.variance(0, less) }
}

func deviation(less int64) func(*aggregateCall) *ir.Value {
	return func(a *aggregateCall) *ir.Value { return a.Op(ir.OpSqrt, a.variance(0, less)) }
}

func covariance(less int64) func(*aggregateCall) *ir.Value {
	return func(a *aggregateCall) *ir.Value { return a.covariance(0, 1, less) }
}

func (a *aggregateCall) correlation() *ir.Value {
	spread := a.Op(ir.OpMul, a.Op(ir.OpSqrt, a.variance(0, 0)), a.Op(ir.OpSqrt, a.variance(1, 0)))
	return a.Select(a.Op(ir.OpEq, spread, a.Float(0)), a.Float(math.NaN()), a.Op(ir.OpDiv, a.covariance(0, 1, 0), spread))
}

// variance is zero for one value, even an infinite one.
func (a *aggregateCall) variance(x int, less int64) *ir.Value {
	v := a.covariance(x, x, less)
	return a.Select(a.Or(a.Op(ir.OpLt, v, a.Float(0)), a.Op(ir.OpEq, a.count(), a.Int(1))), a.Float(0), v)
}

func (a *aggregateCall) covariance(x, y int, less int64) *ir.Value {
	return a.mean(a.comoment(x, y), a.plus(a.count(), -less), a.expr.Args[x].Type.Scale+a.expr.Args[y].Type.Scale)
}

func (a *aggregateCall) total(rep ir.Rep, input partInput, x, y int) *ir.Value {
	return a.read(Part{ir.Accumulator{Merge: ir.Sum, Rep: rep}, input, a.expr.Args, x, y})
}

// comoment is the sum of the products of two arguments' distances from their means.
func (a *aggregateCall) comoment(x, y int) *ir.Value {
	if a.expr.Args[x].Type.IsExact() {
		return a.exactComoment(x, y)
	}
	if a.framed {
		return a.total(ir.F64, comoment, x, y)
	}
	sums := a.Op(ir.OpMul, a.total(ir.F64, wholeValue, x, x), a.total(ir.F64, wholeValue, y, y))
	return a.minus(a.total(ir.F64, product, x, y), a.Op(ir.OpDiv, sums, a.Convert(a.count(), ir.F64)))
}

// exactComoment measures from the whole parts of the means in integers, and then corrects for their fractions.
func (a *aggregateCall) exactComoment(x, y int) *ir.Value {
	float := func(v *ir.Value) *ir.Value { return a.Convert(v, ir.F64) }
	times := func(u, v *ir.Value) *ir.Value { return a.Op(ir.OpMul, u, v) }
	n, sumX, sumY := a.Convert(a.count(), ir.I128), a.total(ir.I128, wholeValue, x, x), a.total(ir.I128, wholeValue, y, y)
	meanX, meanY := a.Op(ir.OpDiv, sumX, n), a.Op(ir.OpDiv, sumY, n)
	restX, restY := a.minus(sumX, times(meanX, n)), a.minus(sumY, times(meanY, n))
	whole := float(a.minus(a.minus(a.total(ir.I128, product, x, y), times(meanX, sumY)), times(meanY, restX)))
	isWide := func(e *ir.Expr) bool { return e.Type.AsDecimal().Precision > 10 }
	if slices.ContainsFunc(a.expr.Args, isWide) {
		// That may have wrapped around, and a rough figure is enough to tell how often.
		rough := a.minus(times(float(a.total(ir.I128, highOfProduct, x, y)), a.Float(0x1p64)), times(float(meanX), float(sumY)))
		whole = a.Op(ir.OpAdd, whole, times(a.Op(ir.OpRound, times(a.minus(rough, whole), a.Float(0x1p-128))), a.Float(0x1p128)))
	}
	return a.minus(whole, a.Op(ir.OpDiv, float(times(restX, restY)), float(n)))
}
