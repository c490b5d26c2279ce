package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// A series has a start and a stop, which are BIGINTs or timestamps, and a step in the three parts of an
// interval. Integers step by the last part. After those arguments, "series_count" takes whether the
// stop is included, and "series_value" a number below the count.
func seriesFunctions() map[string]function {
	return map[string]function{
		"series_count": {typing: typeSeriesCount, strict: lowerSeriesCount, internal: true},
		"series_value": {typing: typeSeriesValue, strict: lowerSeriesValue, internal: true},
	}
}

func typeSeriesValue(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t := args[0].Type
	return append(append([]ir.Type{t, t}, intervalTypes()...), args[len(args)-1].Type), t, nil
}

func typeSeriesCount(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeSeriesValue(args)
	return params, ir.BigInt.Type(), err
}

// evenMonth is the length of every month on the line that a monthly series is counted along.
const evenMonth = 31 * calendar.Day

func lowerSeriesCount(c *call, args []Value) *ir.Value {
	wide := func(v *ir.Value) *ir.Value { return c.Convert(v, ir.I128) }
	scaled := func(v *ir.Value, unit int64, rest *ir.Value) *ir.Value {
		return c.Op(ir.OpAdd, c.Op(ir.OpMul, wide(v), wide(c.Int(unit))), wide(rest))
	}
	span, zero := c.interval(args[2:]), c.Zero(ir.I128)
	start, stop, step := wide(args[0].Data), wide(args[1].Data), scaled(span.months, evenMonth, scaled(span.days, calendar.Day, span.micros))
	if args[0].Type.IsTemporal() {
		if z := c.clocksFor(args[0].Type); !z.isUTC() {
			onWall := span.stepsOnWall()
			c.refuse(c.And(onWall, c.Op(ir.OpNe, span.micros, c.Int(0))), "where the time zone is not UTC, a series cannot step by both days and smaller units")
			start = c.Select(onWall, wide(c.toWall(z, args[0].Data, args[0].Type)), start)
			stop = c.Select(onWall, wide(c.toWall(z, args[1].Data, args[1].Type)), stop)
		}
		first, isMonthly := c.moment(args[0]), c.Op(ir.OpNe, span.months, c.Int(0))
		span.requireEvenSteps(first, isMonthly)
		place := func(m moment) *ir.Value {
			return scaled(m.months(), evenMonth, scaled(m.dayOfMonth(), calendar.Day, m.clock))
		}
		start, stop = c.Select(isMonthly, place(first), start), c.Select(isMonthly, place(c.moment(args[1])), stop)
	}
	c.fail(c.Op(ir.OpEq, step, zero), "the step of a series cannot be zero")
	falls := c.Op(ir.OpLt, step, zero)
	rising := func(v *ir.Value) *ir.Value { return c.Select(falls, c.minus(zero, v), v) }
	room := c.minus(rising(c.minus(stop, start)), wide(c.Not(args[5].Data)))
	count := c.Select(c.Op(ir.OpLt, room, zero), zero, c.Op(ir.OpAdd, c.Op(ir.OpDiv, room, rising(step)), wide(c.Int(1))))
	c.refuse(c.Op(ir.OpGe, count, wide(c.Int(ir.PositionsPerPipeline))), "a series must have fewer than 2^48 rows")
	return c.Convert(count, ir.I64)
}

// requireEvenSteps refuses the series in which n steps of the interval differ from one step of n times that.
func (i interval) requireEvenSteps(first moment, isMonthly *ir.Value) {
	is := func(op ir.Op, part *ir.Value) *ir.Value { return i.Op(op, part, i.Int(0)) }
	either := func(op ir.Op) *ir.Value { return i.Or(is(op, i.days), is(op, i.micros)) }
	i.fail(i.And(either(ir.OpLt), either(ir.OpGt)), "the step of a series cannot mix signs")
	i.refuse(i.And(isMonthly, either(ir.OpNe)), "a series cannot step by both months and smaller units")
	i.refuse(i.And(isMonthly, i.Op(ir.OpGe, first.dayOfMonth(), i.Int(28))), "a series of months cannot start after the 28th of one")
}

// lowerSeriesValue wraps around, which is exact since the result lies between the start and the stop.
func lowerSeriesValue(c *call, args []Value) *ir.Value {
	span, n := c.interval(args[2:]), args[5].Data
	days := c.Op(ir.OpMul, n, span.days)
	if !span.months.IsConst(ir.IntConst(0)) {
		month := c.moment(args[0]).months()
		later := c.Op(ir.OpAdd, month, c.Op(ir.OpMul, n, span.months))
		days = c.Op(ir.OpAdd, days, c.minus(c.Op(ir.OpMonthStart, later), c.Op(ir.OpMonthStart, month)))
	}
	way := c.Op(ir.OpAdd, c.times(days, calendar.Day), c.Op(ir.OpMul, n, span.micros))
	t, z := args[0].Type, c.clocksFor(args[0].Type)
	if z.isUTC() {
		return c.Op(ir.OpAdd, args[0].Data, way)
	}
	wall := c.Op(ir.OpAdd, c.toWall(z, args[0].Data, t), way)
	value := instant{c, z, c.toInstant(z, wall, t)}
	// DuckDB takes each step from the last, so such a time would move all that follow it.
	offsetBefore := value.at(c.plus(value.micros, -calendar.Day)).ahead()
	isRepeated := c.And(c.Op(ir.OpNe, offsetBefore, value.ahead()), c.Op(ir.OpEq, value.at(c.minus(wall, offsetBefore)).ahead(), offsetBefore))
	isSkipped := c.Op(ir.OpNe, c.toWall(z, value.micros, t), wall)
	c.refuse(c.And(span.stepsOnWall(), c.Or(isRepeated, isSkipped)),
		"a series of zoned timestamps meets a time that the clocks skip or repeat; make it of TIMESTAMPs, and cast those")
	return c.Select(span.stepsOnWall(), value.micros, c.Op(ir.OpAdd, args[0].Data, way))
}

// stepsOnWall reports whether a step keeps the time of day, whatever the clocks do.
func (i interval) stepsOnWall() *ir.Value {
	return i.Or(i.Op(ir.OpNe, i.months, i.Int(0)), i.Op(ir.OpNe, i.days, i.Int(0)))
}
