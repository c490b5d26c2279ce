package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

const intervalOutOfRange = "an INTERVAL of more than 292,000 years is out of range"

// unpack takes a value of the type INTERVAL apart.
func (c *call) unpack(packed *ir.Value) interval {
	counts := c.Convert(packed, ir.I64)
	span := interval{call: c, months: c.floor(counts, calendar.IntervalMonth), days: c.plus(c.modulo(counts, calendar.IntervalMonth), -calendar.IntervalDayBias)}
	span.micros = c.minus(c.Op(ir.OpHigh, packed), c.times(span.wholeDays(), calendar.Day))
	return span
}

// length is in microseconds, and 128 bits wide.
func (i interval) length() *ir.Value {
	days := i.Op(ir.OpMul, i.Convert(i.wholeDays(), ir.I128), i.integer(ir.I128, int128.From64(calendar.Day)))
	return i.Op(ir.OpAdd, days, i.Convert(i.micros, ir.I128))
}

// pack is calendar.PackInterval, for parts of either width.
func (i interval) pack() *ir.Value {
	tooMany := i.Or(i.outside(i.months, ir.Integer.Type()), i.outside(i.days, ir.Integer.Type()), i.outside(i.micros, ir.BigInt.Type()))
	i.months, i.days = i.Convert(i.months, ir.I64), i.Convert(i.days, ir.I64)
	i.fail(i.Or(tooMany, i.outside(i.length(), ir.BigInt.Type())), intervalOutOfRange)
	return i.ofHalves(i.length(), i.Op(ir.OpAdd, i.times(i.months, calendar.IntervalMonth), i.plus(i.days, calendar.IntervalDayBias)))
}

func (l *Lowerer) ofHalves(high, low *ir.Value) *ir.Value {
	shifted := l.Op(ir.OpMul, l.Convert(high, ir.I128), l.Const(ir.WideConst(ir.I128, int128.Int{Hi: 1})))
	return l.Op(ir.OpAdd, shifted, l.Op(ir.OpLow, l.Convert(low, ir.I128)))
}

// inMicrosAlone returns the interval of the same length that has no months and no days.
func (l *Lowerer) inMicrosAlone(packed *ir.Value) *ir.Value {
	return l.ofHalves(l.Op(ir.OpHigh, packed), l.Int(calendar.IntervalDayBias))
}

// scaling multiplies or divides an interval by a DOUBLE. What is left of months goes to days, and of days to microseconds.
func scaling(op ir.Op) function {
	return function{typing: signature(ir.Interval, ir.Interval, ir.Double), internal: true, strict: func(c *call, args []Value) *ir.Value {
		span, factor := c.unpack(args[0].Data), args[1].Data
		if op == ir.OpDiv {
			c.fail(c.Op(ir.OpEq, factor, c.Float(0)), "an INTERVAL is divided by zero")
		}
		scaled := func(part *ir.Value) *ir.Value { return c.Op(op, c.Convert(part, ir.F64), factor) }
		whole := func(x *ir.Value) *ir.Value { return c.Op(ir.OpTrunc, x) }
		rest := func(x *ir.Value) *ir.Value { return c.minus(x, whole(x)) }
		toMillionths := func(x *ir.Value, per float64) *ir.Value {
			return c.Op(ir.OpDiv, c.Op(ir.OpRoundEven, c.mul(c.mul(x, c.Float(per)), c.Float(1e6))), c.Float(1e6))
		}
		const secondsPerDay = 86400
		months, days := scaled(span.months), scaled(span.days)
		daysOfMonths := toMillionths(rest(months), 30)
		seconds := toMillionths(c.minus(c.Op(ir.OpAdd, rest(days), daysOfMonths), whole(daysOfMonths)), secondsPerDay)
		daysOfSeconds := whole(c.Op(ir.OpDiv, seconds, c.Float(secondsPerDay)))
		seconds = c.minus(seconds, c.mul(daysOfSeconds, c.Float(secondsPerDay)))
		exact := func(x *ir.Value) *ir.Value { return c.floatToExact(x, ir.BigInt.Type(), intervalOutOfRange) }
		return interval{
			call: c, months: exact(whole(months)),
			days:   exact(c.Op(ir.OpAdd, c.Op(ir.OpAdd, whole(days), daysOfSeconds), whole(daysOfMonths))),
			micros: exact(c.Op(ir.OpAdd, scaled(span.micros), c.mul(seconds, c.Float(1e6)))),
		}.pack()
	}}
}

// betweenIntervals returns what lies some way from one to another, in days and microseconds.
func (c *call) betweenIntervals(first, second, way *ir.Value) *ir.Value {
	start := c.unpack(first).length()
	distance := c.Convert(c.minus(c.unpack(second).length(), start), ir.F64)
	micros := c.Convert(c.Op(ir.OpAdd, start, c.Convert(c.Op(ir.OpRound, c.mul(distance, way)), ir.I128)), ir.I64)
	between := interval{c, c.Int(0), c.quotient(micros, calendar.Day), c.remainder(micros, calendar.Day)}
	return c.Select(c.Op(ir.OpEq, way, c.Float(0)), first, between.pack())
}

// intervalAggregates take the place of sum and avg, under names of their own, which no rewrite for numbers knows.
var intervalAggregates = map[string]string{"sum": "interval sum", "avg": "interval avg"}

// intervalSums adds up the months, the days and the microseconds apart.
func (a *aggregateCall) intervalSums() interval {
	sum := func(field int64) *ir.Value {
		return a.of("sum", Must("interval_field", a.expr.Args[0], ir.BigIntLiteral(field)))
	}
	return interval{&a.call, sum(IntervalMonths), sum(IntervalDays), sum(IntervalMicros)}
}

func (a *aggregateCall) intervalSum() *ir.Value { return a.intervalSums().pack() }

func (a *aggregateCall) intervalMean() *ir.Value {
	sums, count := a.intervalSums(), a.Convert(a.count(), ir.I128)
	each := func(total *ir.Value) *ir.Value { return a.Op(ir.OpDiv, total, count) }
	rest := func(total *ir.Value) *ir.Value { return a.Op(ir.OpRem, total, count) }
	in := func(n *ir.Value, unit int64) *ir.Value { return a.mul(n, a.integer(ir.I128, int128.From64(unit))) }
	daysOfMonths := in(rest(sums.months), 30)
	microsOfDays := in(a.Op(ir.OpAdd, rest(sums.days), rest(daysOfMonths)), calendar.Day)
	return interval{&a.call, each(sums.months), a.Op(ir.OpAdd, each(sums.days), each(daysOfMonths)), a.Op(ir.OpAdd, each(sums.micros), each(microsOfDays))}.pack()
}
