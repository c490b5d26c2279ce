package sqlfunc

import (
	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// instant is a finite TIMESTAMPTZ, and the clocks by which its days and months are counted.
type instant struct {
	*call
	clocks clocks
	micros *ir.Value
}

func (c *call) instant(z clocks, v Value) instant {
	c.requireFinite(v)
	return instant{c, z, v.Data}
}

func (t instant) at(micros *ir.Value) instant { return instant{t.call, t.clocks, micros} }

// ahead is how far its clocks are ahead of UTC, in microseconds.
func (t instant) ahead() *ir.Value {
	return t.times(t.offset(t.clocks, t.micros, ir.TimestampTZ.Type()), calendar.Second)
}

func (t instant) wall() moment {
	m := t.momentOf(t.toWall(t.clocks, t.micros, ir.TimestampTZ.Type()))
	m.ahead = t.offset(t.clocks, t.micros, ir.TimestampTZ.Type())
	return m
}

func (t instant) onWall(m moment) instant {
	return t.at(t.toInstant(t.clocks, m.timestamp(), ir.TimestampTZ.Type()))
}

func (t instant) plusMicros(micros *ir.Value) instant {
	if micros.IsConst(ir.IntConst(0)) {
		return t
	}
	return t.at(t.checked(ir.OpAdd, t.micros, micros, ir.TimestampTZ.Type(), timestampOutOfRange))
}

// plusDays keeps the time of day. Where the clocks skip that, it gives the time after their change.
func (t instant) plusDays(days *ir.Value) instant {
	later := t.plusMicros(t.checked(ir.OpMul, days, t.Int(calendar.Day), ir.BigInt.Type(), timestampOutOfRange))
	if t.clocks.isUTC() || later == t {
		return later
	}
	correction := t.remainder(t.minus(t.ahead(), later.ahead()), calendar.Day)
	corrected := later.plusMicros(correction)
	isSkipped := t.And(t.Op(ir.OpLt, correction, t.Int(0)), t.Op(ir.OpNe, corrected.ahead(), later.ahead()))
	return t.at(t.Select(isSkipped, later.micros, corrected.micros))
}

func (t instant) plusMonths(months *ir.Value) instant {
	if months.IsConst(ir.IntConst(0)) {
		return t
	}
	wall := t.wall()
	later := t.onWall(wall.inMonth(t.Op(ir.OpAdd, wall.months(), months)))
	return t.at(t.Select(t.Op(ir.OpEq, months, t.Int(0)), t.micros, later.micros))
}

// plusInterval adds the microseconds last, or first if any part is negative, as DuckDB does only with a zone.
func (t instant) plusInterval(span interval) *ir.Value {
	isNegative := func(part *ir.Value) *ir.Value { return t.Op(ir.OpLt, part, t.Int(0)) }
	return t.either(t.Or(isNegative(span.months), isNegative(span.days), isNegative(span.micros)), func() *ir.Value {
		return t.plusMicros(span.micros).plusMonths(span.months).plusDays(span.days).micros
	}, func() *ir.Value {
		return t.plusMonths(span.months).plusDays(span.days).plusMicros(span.micros).micros
	})
}

// stepsTo counts how many days or months fit on the way to an end, in either direction. The guess is off by at most one.
func (t instant) stepsTo(end instant, guess *ir.Value, step func(instant, *ir.Value) instant) *ir.Value {
	backwards := t.Op(ir.OpLt, end.micros, t.micros)
	onward := t.Select(backwards, t.Int(-1), t.Int(1))
	fits := func(count *ir.Value) *ir.Value {
		reached := step(t, count).micros
		return t.Select(backwards, t.Op(ir.OpGe, reached, end.micros), t.Op(ir.OpLe, reached, end.micros))
	}
	more := t.Op(ir.OpAdd, guess, onward)
	count := t.Select(fits(more), more, t.Select(fits(guess), guess, t.minus(guess, onward)))
	return t.Select(t.Op(ir.OpEq, t.micros, end.micros), t.Int(0), count)
}

func (t instant) daysTo(end instant) *ir.Value {
	if t.clocks.isUTC() {
		return t.quotient(t.microsBetween(t.micros, end.micros), calendar.Day)
	}
	return t.stepsTo(end, t.quotient(t.microsBetween(t.wall().timestamp(), end.wall().timestamp()), calendar.Day), instant.plusDays)
}

func (t instant) monthsTo(end instant) *ir.Value {
	return t.stepsTo(end, t.minus(end.wall().months(), t.wall().months()), instant.plusMonths)
}
