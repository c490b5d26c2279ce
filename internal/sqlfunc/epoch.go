package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

const epochOutOfRange = "the time since 1970 is out of range for BIGINT"

// These functions make moments of numbers, and count the time since 1970.
func epochFunctions() map[string]function {
	return map[string]function{
		"epoch_ms":   {typing: overloads(signature(ir.Timestamp, ir.BigInt), typeTicks), strict: lowerEpochMillis},
		"epoch_us":   {typing: typeTicks, strict: func(c *call, args []Value) *ir.Value { return c.micros(args[0]) }},
		"epoch_ns":   {typing: typeNanos, strict: lowerEpochNanos},
		"nanosecond": {typing: typeNanos, strict: lowerNanosecond},

		"to_timestamp":      {typing: signature(ir.TimestampTZ, ir.Double), strict: lowerToTimestamp},
		"make_timestamp_ms": {typing: signature(ir.Timestamp, ir.BigInt), strict: lowerEpochMillis},
		"make_timestamp_ns": {typing: signature(ir.TimestampNS, ir.BigInt), strict: lowerMakeTimestamp},
		"make_timestamp": {strict: lowerMakeTimestamp, typing: overloads(
			signature(ir.Timestamp, ir.BigInt), signature(ir.Timestamp, ir.BigInt, ir.BigInt, ir.BigInt, ir.BigInt, ir.BigInt, ir.Double))},
		"make_date": {strict: lowerMakeDate, typing: overloads(signature(ir.Date, ir.Integer), signature(ir.Date, ir.BigInt, ir.BigInt, ir.BigInt))},
		"make_time": {strict: lowerMakeTime, typing: signature(ir.Time, ir.BigInt, ir.BigInt, ir.Double)},
	}
}

func typeTicks(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.IsTime() {
		return []ir.Type{args[0].Type}, ir.BigInt.Type(), nil
	}
	return ofMoment(ir.BigInt)(args)
}

func typeNanos(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 1 && args[0].Type.InNanos() {
		return []ir.Type{args[0].Type}, ir.BigInt.Type(), nil
	}
	return typeTicks(args)
}

// micros counts from 1970, or for a time from midnight.
func (c *call) micros(v Value) *ir.Value {
	if v.Type.Kind == ir.Date || v.Type.IsTime() {
		return c.moment(v).timestamp()
	}
	c.requireFinite(v)
	return v.Data
}

func lowerEpochMillis(c *call, args []Value) *ir.Value {
	switch v := args[0]; {
	case v.Type.IsInteger():
		return c.checked(ir.OpMul, v.Data, c.Int(1000), c.expr.Type, timestampOutOfRange)
	case v.Type.IsTime():
		return c.floor(c.micros(v), 1000)
	}
	return c.nearestThousand(c.micros(args[0]))
}

func lowerEpochNanos(c *call, args []Value) *ir.Value {
	if v := args[0]; v.Type.InNanos() {
		c.requireFinite(v)
		return v.Data
	}
	return c.checked(ir.OpMul, c.micros(args[0]), c.Int(1000), c.expr.Type, epochOutOfRange)
}

func lowerNanosecond(c *call, args []Value) *ir.Value {
	if args[0].Type.InNanos() {
		return c.modulo(lowerEpochNanos(c, args), 1000*calendar.Minute)
	}
	return c.times(c.modulo(c.moment(args[0]).clock, calendar.Minute), 1000)
}

func lowerToTimestamp(c *call, args []Value) *ir.Value {
	return c.floatToExact(c.Op(ir.OpMul, args[0].Data, c.Float(float64(calendar.Second))), ir.BigInt.Type(), timestampOutOfRange)
}

func lowerMakeTimestamp(c *call, args []Value) *ir.Value {
	if len(args) == 1 {
		c.fail(c.outside(args[0].Data, c.expr.Type), timestampOutOfRange)
		return args[0].Data
	}
	return moment{call: c, days: lowerMakeDate(c, args[:3]), clock: lowerMakeTime(c, args[3:])}.timestamp()
}

func lowerMakeDate(c *call, args []Value) *ir.Value {
	if len(args) == 1 {
		return args[0].Data
	}
	year, month, day := args[0].Data, args[1].Data, args[2].Data
	months := c.plus(c.Op(ir.OpAdd, c.times(year, 12), month), -1)
	days := c.plus(c.Op(ir.OpAdd, c.Op(ir.OpMonthStart, months), day), -1)
	wild := c.Or(c.outside(year, ir.Integer.Type()), c.notWithin(month, 1, 12), c.notWithin(day, 1, 31))
	c.fail(c.Or(wild, c.Op(ir.OpGt, days, c.lastDayOf(months)), c.outside(days, ir.Date.Type())), "there is no such date")
	return days
}

// lowerMakeTime lets seconds run to 60.5, and the time to 24:00.
func lowerMakeTime(c *call, args []Value) *ir.Value {
	hour, minute, seconds := args[0].Data, args[1].Data, args[2].Data
	whole := c.Op(ir.OpTrunc, seconds)
	micros := c.Convert(c.Op(ir.OpRound, c.Op(ir.OpMul, c.minus(seconds, whole), c.Float(float64(calendar.Second)))), ir.I64)
	clock := micros
	for i, count := range []*ir.Value{hour, minute, c.Convert(whole, ir.I64)} {
		clock = c.Op(ir.OpAdd, clock, c.times(count, [...]int64{calendar.Hour, calendar.Minute, calendar.Second}[i]))
	}
	wildSeconds := c.Or(c.Op(ir.OpLt, whole, c.Float(0)), c.Op(ir.OpLt, micros, c.Int(0)), c.Op(ir.OpGt, seconds, c.Float(60.5)))
	c.fail(c.Or(c.notWithin(hour, 0, 24), c.notWithin(minute, 0, 59), wildSeconds, c.outside(clock, ir.Time.Type())), "there is no such time")
	return clock
}
