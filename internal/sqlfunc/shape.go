package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// These aggregates measure the shape of a distribution, from the sums of the powers of its values.

func (a *aggregateCall) standardError() *ir.Value {
	return a.Op(ir.OpDiv, a.Op(ir.OpSqrt, a.variance(0, 0)), a.Op(ir.OpSqrt, a.Convert(a.count(), ir.F64)))
}

// shape has the number of values, and the means of the powers of their distances from their mean.
type shape struct {
	*aggregateCall
	n, second, third, fourth *ir.Value
}

// shapeOf makes the result NULL for fewer than so many values, and for values that are all the same.
func (a *aggregateCall) shapeOf(least int64) shape {
	x := a.expr.Args[0]
	square := Must("*", x, x)
	mean, squares := a.of("avg", x), a.of("avg", square)
	cubes, fourths := a.of("avg", Must("*", square, x)), a.of("avg", Must("*", square, square))

	// The values are centred, so the mean is only what rounding has left of it.
	s := shape{aggregateCall: a, n: a.Convert(a.count(), ir.F64)}
	s.second = a.minus(squares, a.mul(mean, mean))
	s.third = a.minus(cubes, a.mul(mean, a.minus(a.mul(a.Float(3), squares), a.mul(a.Float(2), mean, mean))))
	s.fourth = a.minus(fourths, a.mul(mean, a.minus(a.mul(a.Float(4), cubes), a.mul(mean, a.minus(a.mul(a.Float(6), squares), a.mul(a.Float(3), mean, mean))))))
	varies := a.Or(a.Op(ir.OpNe, a.of("min", x), a.of("max", x)), a.isNaN(mean))
	a.live = a.And(a.Op(ir.OpGe, a.count(), a.Int(least)), varies, a.Op(ir.OpGt, s.second, a.Float(0)))
	return s
}

func (s shape) nPlus(more float64) *ir.Value { return s.Op(ir.OpAdd, s.n, s.Float(more)) }

func (s shape) finite(result *ir.Value) *ir.Value {
	s.fail(s.Not(s.isFinite(result)), "the "+s.expr.Name+" is out of range")
	return result
}

func (s shape) peakedness() *ir.Value { return s.Op(ir.OpDiv, s.fourth, s.mul(s.second, s.second)) }

func (a *aggregateCall) skewness() *ir.Value {
	s := a.shapeOf(3)
	correction := a.Op(ir.OpDiv, a.Op(ir.OpSqrt, a.mul(s.n, s.nPlus(-1))), s.nPlus(-2))
	return s.finite(a.Op(ir.OpDiv, a.mul(correction, s.third), a.mul(s.second, a.Op(ir.OpSqrt, s.second))))
}

func (a *aggregateCall) populationKurtosis() *ir.Value {
	s := a.shapeOf(2)
	return s.finite(a.minus(s.peakedness(), a.Float(3)))
}

func (a *aggregateCall) sampleKurtosis() *ir.Value {
	s := a.shapeOf(4)
	excess := a.minus(a.mul(s.nPlus(1), s.peakedness()), a.mul(a.Float(3), s.nPlus(-1)))
	return s.finite(a.Op(ir.OpDiv, a.mul(s.nPlus(-1), excess), a.mul(s.nPlus(-2), s.nPlus(-3))))
}
