package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

func differenceFunctions() map[string]function {
	return map[string]function{
		"date_diff": byUnit(function{typing: typeDifference(true), strict: lowerDateDiff, synonyms: []string{"datediff"}}, false),
		"date_sub":  byUnit(function{typing: typeDifference(false), strict: lowerDateSub, synonyms: []string{"datesub"}}, false),
		"age":       {typing: typeAge, strict: lowerAge},

		"elapsed":      {typing: typeElapsed, strict: lowerElapsed, internal: true},
		"elapsed_days": {typing: typeElapsed, strict: lowerElapsedDays, internal: true},
		"elapsed_rest": {typing: typeElapsed, strict: lowerElapsedRest, internal: true},
	}
}

// commonMoment is the type in which a function of several dates, timestamps or times takes them.
func commonMoment(args []*ir.Expr) (ir.Type, error) {
	t, err := CommonType(args, false)
	switch {
	case err != nil:
	case t.Kind == ir.Date || t.Kind == ir.Time:
		return t, nil
	case t.IsTemporal() && t.Kind != ir.TimestampTZNS || t.Kind == ir.Null:
		return inMicros(t), nil
	}
	return t, errNoMatch
}

// typeElapsed is the rule of the microseconds from the second argument to the first, or of the whole days and what they leave.
func typeElapsed(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := commonMoment(args)
	if err != nil || slices.ContainsFunc(args, func(e *ir.Expr) bool { return e.Untyped }) {
		err = mismatch("-", args)
	}
	return repeat(t, args), ir.BigInt.Type(), err
}

func lowerElapsed(c *call, args []Value) *ir.Value {
	return c.microsBetween(c.micros(args[1]), c.micros(args[0]))
}

// inOrder returns the earlier of two timestamps and the later, and the sign of their difference.
func (c *call) inOrder(args []Value) (start, end instant, sign *ir.Value) {
	z := c.clocksFor(args[0].Type)
	end, start = c.instant(z, args[0]), c.instant(z, args[1])
	backwards := c.And(c.Bool(!z.isUTC()), c.Op(ir.OpLt, end.micros, start.micros)) // where days are alike, either way counts the same
	earlier, later := c.Select(backwards, end.micros, start.micros), c.Select(backwards, start.micros, end.micros)
	return start.at(earlier), end.at(later), c.Select(backwards, c.Int(-1), c.Int(1))
}

func lowerElapsedDays(c *call, args []Value) *ir.Value {
	start, end, sign := c.inOrder(args)
	return c.mul(start.daysTo(end), sign)
}

func lowerElapsedRest(c *call, args []Value) *ir.Value {
	start, end, sign := c.inOrder(args)
	if start.clocks.isUTC() {
		return c.remainder(c.microsBetween(start.micros, end.micros), calendar.Day)
	}
	return c.mul(c.minus(end.micros, start.plusDays(start.daysTo(end)).micros), sign)
}

func (c *call) microsBetween(start, end *ir.Value) *ir.Value {
	return c.checked(ir.OpSub, end, start, ir.BigInt.Type(), "the difference of two timestamps is out of range")
}

func typeDifference(takesISOYear bool) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 3 {
			return nil, ir.Type{}, errNoMatch
		}
		unit, err := constantUnit(args[0], func(unit string) bool { return spanOf(unit) != Span{} || takesISOYear && unit == "isoyear" })
		if err != nil {
			return nil, ir.Type{}, err
		}
		t, err := commonMoment(args[1:])
		if err == nil && t.IsTime() && !isOfClock(unit) {
			err = fmt.Errorf("a time has no %s", unit)
		}
		return []ir.Type{ir.Varchar.Type(), t, t}, ir.BigInt.Type(), err
	}
}

// ends takes apart the arguments of date_diff or date_sub.
func (c *call) ends(args []Value) (start, end moment, unit string) {
	start, end, unit = c.moment(args[1]), c.moment(args[2]), Unit(args[0].Data.Const.Str)
	if spanOf(unit).Months > 0 || unit == "isoyear" {
		start.requireCommonEra(args[1].Type, unit)
		end.requireCommonEra(args[2].Type, unit)
	}
	return start, end, unit
}

// lowerDateDiff counts the boundaries that lie between two moments. Weeks, though, are sevens of days.
func lowerDateDiff(c *call, args []Value) *ir.Value {
	start, end, unit := c.ends(args)
	z := c.clocksFor(args[1].Type)
	between := func(count func(m moment) *ir.Value) *ir.Value { return c.minus(count(end), count(start)) }
	starts := func(m moment, unit string) instant { return instant{c, z, m.truncated(unit, z)} }
	switch span := spanOf(unit); {
	case unit == "isoyear":
		return between(dateParts[unit])
	case !z.isUTC() && span.Days > 0:
		return c.quotient(starts(start, "day").daysTo(starts(end, "day")), span.Days)
	case !z.isUTC() && 0 < span.Months && span.Months <= 12:
		return c.quotient(starts(start, unit).monthsTo(starts(end, unit)), span.Months)
	case span.Months >= 12:
		return between(func(m moment) *ir.Value { return c.quotient(m.year(), span.Months/12) })
	case span.Months > 0:
		return between(func(m moment) *ir.Value { return c.quotient(m.months(), span.Months) })
	case span.Days > 0:
		return c.quotient(c.minus(end.days, start.days), span.Days)
	case !z.isUTC():
		return c.quotient(c.microsBetween(start.truncated(unit, z), end.truncated(unit, z)), span.Micros)
	default:
		return c.microsBetween(c.floor(start.timestamp(), span.Micros), c.floor(end.timestamp(), span.Micros))
	}
}

// lowerDateSub counts the whole units that fit between two moments.
func lowerDateSub(c *call, args []Value) *ir.Value {
	start, end, unit := c.ends(args)
	span, z := spanOf(unit), c.clocksFor(args[1].Type)
	from, to := instant{c, z, c.micros(args[1])}, instant{c, z, c.micros(args[2])}
	switch {
	case span.Micros > 0:
		return c.quotient(c.microsBetween(from.micros, to.micros), span.Micros)
	case span.Days > 0:
		return c.quotient(from.daysTo(to), span.Days)
	case args[1].Type.IsZoned():
		return c.quotient(from.monthsTo(to), span.Months)
	}
	months := c.minus(end.months(), start.months())
	forward := c.minus(months, c.Convert(end.isBefore(start.inMonth(end.months())), ir.I64))
	overshoots := start.isBefore(end.inMonth(start.months())) // without a zone, DuckDB steps forward from the end
	backward := c.Op(ir.OpAdd, months, c.Convert(overshoots, ir.I64))
	return c.quotient(c.Select(end.isBefore(start), backward, forward), span.Months)
}

func (m moment) isBefore(other moment) *ir.Value {
	return m.Select(m.Op(ir.OpEq, m.days, other.days), m.Op(ir.OpLt, m.clock, other.clock), m.Op(ir.OpLt, m.days, other.days))
}

func typeAge(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	t, err := commonMoment(args)
	if err == nil && t.IsTime() {
		err = errNoMatch
	}
	return repeat(t, args), ir.Interval.Type(), err
}

// lowerAge subtracts the months, the days and the clocks apart. A month that is borrowed is as long as the earlier moment's.
func lowerAge(c *call, args []Value) *ir.Value {
	backwards := c.Op(ir.OpLt, args[0].Data, args[1].Data)
	either := func(a, b Value) moment {
		return c.moment(Value{Type: a.Type, Data: c.Select(backwards, a.Data, b.Data)})
	}
	start, end := either(args[0], args[1]), either(args[1], args[0])
	clock := c.minus(end.clock, start.clock)
	days := c.Op(ir.OpAdd, c.minus(end.dayOfMonth(), start.dayOfMonth()), c.floor(clock, calendar.Day))
	borrowed := c.Convert(c.Op(ir.OpLt, days, c.Int(0)), ir.I64)
	monthDays := c.minus(c.Op(ir.OpMonthStart, c.plus(start.months(), 1)), c.Op(ir.OpMonthStart, start.months()))
	signed := func(v *ir.Value) Value { return Value{Data: c.Select(backwards, c.times(v, -1), v)} }
	return lowerMakeInterval(c, []Value{
		signed(c.minus(c.minus(end.months(), start.months()), borrowed)),
		signed(c.Op(ir.OpAdd, days, c.mul(borrowed, monthDays))),
		signed(c.modulo(clock, calendar.Day)),
	})
}
