package sqlfunc

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// toTemporal converts among dates and timestamps. A zone is taken away or given by the session's clocks.
func (c *call) toTemporal(x *ir.Value, from, to ir.Type, message string) *ir.Value {
	switch {
	case from.IsZoned() && !to.IsZoned():
		return c.toTicks(c.toWall(c.clocksFor(from), x, from), from, to, message)
	case to.IsZoned() && !from.IsZoned():
		return c.toInstant(c.clocksFor(to), c.toTicks(x, from, to, message), to)
	}
	return c.toTicks(x, from, to, message)
}

// toTicks changes the unit. It keeps the values' order, and their infinities.
func (c *call) toTicks(x *ir.Value, from, to ir.Type, message string) *ir.Value {
	var converted *ir.Value
	switch factor := to.TicksPerDay() / from.TicksPerDay(); {
	case factor == 1:
		return x
	case factor > 1:
		last := math.MaxInt64 / factor
		c.fail(c.And(c.Op(ir.OpOutside, x, c.Int(-last), c.Int(last)), c.Not(c.outside(x, from))), message)
		converted = c.times(x, factor)
	case to.Kind != ir.Date:
		converted = c.nearestThousand(x)
	case from.Kind == ir.TimestampNS: // DuckDB rounds this one first, but not the zoned one
		converted = c.floor(c.nearestThousand(x), calendar.Day)
	default:
		converted = c.floor(x, from.TicksPerDay())
	}
	infinity := c.Select(c.Op(ir.OpLt, x, c.Int(0)), c.Int(-to.Infinity()), c.Int(to.Infinity()))
	return c.Select(c.outside(x, from), infinity, converted)
}

// toTime converts a time, or takes a timestamp's.
func (c *call) toTime(x *ir.Value, from, to ir.Type) *ir.Value {
	c.requireUTC(to)
	if from.IsTemporal() {
		c.fail(c.outside(x, from), "an infinite timestamp has no time of day")
		x = c.toWall(c.clocksFor(from), x, from)
	}
	perDay := from.TicksPerDay()
	if perDay > to.TicksPerDay() {
		x, perDay = c.nearestThousand(x), to.TicksPerDay()
	}
	if from.IsTemporal() {
		x = c.modulo(x, perDay)
	}
	return c.times(x, to.TicksPerDay()/perDay)
}

// nearestThousand counts thousands, rounding halves away from zero.
func (c *call) nearestThousand(x *ir.Value) *ir.Value {
	return c.Op(ir.OpAdd, c.quotient(x, 1000), c.quotient(c.remainder(x, 1000), 500))
}
