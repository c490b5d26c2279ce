package sqlfunc

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// partFunctions are short for date_part with their own name.
var partFunctions = []string{
	"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond",
	"decade", "century", "millennium", "isoyear", "isodow", "dayofweek", "dayofyear", "dayofmonth", "weekofyear", "epoch",
	"weekday", "yearweek", "era", "julian", "timezone", "timezone_hour", "timezone_minute",
}

// Clocks gives the types of the functions that tell the time at which a query started.
var Clocks = map[string]ir.Kind{
	"now": ir.TimestampTZ, "get_current_timestamp": ir.TimestampTZ, "transaction_timestamp": ir.TimestampTZ, "today": ir.Date, "current_date": ir.Date,
}

const timestampOutOfRange = "the timestamp is out of range"

func timeFunctions() map[string]function {
	return map[string]function{
		"date_part":     byUnit(function{typing: typeDatePart, strict: lowerDatePart, synonyms: []string{"datepart"}}, true),
		"date_trunc":    byUnit(function{typing: typeDateTrunc, strict: lowerDateTrunc, synonyms: []string{"datetrunc"}}, false),
		"last_day":      {typing: ofMoment(ir.Date), strict: lowerLastDay},
		"days_in_month": {typing: ofMoment(ir.BigInt), strict: lowerDaysInMonth},
	}
}

// moment is a date, a timestamp in microseconds or a time, taken apart. A zoned one is as its clocks show it.
type moment struct {
	*call
	days, clock *ir.Value
	// ahead is the seconds by which those clocks are ahead of UTC, or nil where there are none.
	ahead *ir.Value
}

func (c *call) requireFinite(v Value) {
	c.refuse(c.outside(v.Data, v.Type), "computing with an infinite date or timestamp is not supported")
}

func (c *call) moment(v Value) moment {
	switch {
	case v.Type.IsTime():
		return moment{call: c, days: c.Int(0), clock: c.floor(v.Data, v.Type.TicksPerDay()/calendar.Day)}
	case v.Type.Kind == ir.Date:
		c.requireFinite(v)
		return moment{call: c, days: v.Data, clock: c.Int(0)}
	}
	return c.instant(c.clocksFor(v.Type), v).wall()
}

func (c *call) momentOf(micros *ir.Value) moment {
	return moment{call: c, days: c.floor(micros, calendar.Day), clock: c.modulo(micros, calendar.Day)}
}

func (m moment) secondsAhead() *ir.Value { return cmp.Or(m.ahead, m.Int(0)) }

// momentFor takes apart the arguments of a function of a unit.
func (c *call) momentFor(args []Value) (m moment, unit string) {
	m, unit = c.moment(args[1]), Unit(args[0].Data.Const.Str)
	if Spans[unit].Months >= 12 {
		m.requireCommonEra(args[1].Type, unit)
	}
	return m, unit
}

// requireCommonEra refuses the years that DuckDB counts differently with a zone.
func (m moment) requireCommonEra(t ir.Type, wanted string) {
	if t.IsZoned() {
		m.refuse(m.Op(ir.OpLt, m.days, m.Int(calendar.Days(1, 1, 1))), "the "+wanted+" of a zoned timestamp before 1 AD is not supported")
	}
}

// inMicros returns the timestamp that functions of t compute in.
func inMicros(t ir.Type) ir.Type { return ir.TimestampType(t.IsZoned(), false) }

func (m moment) months() *ir.Value      { return m.Op(ir.OpMonths, m.days) }
func (m moment) year() *ir.Value        { return m.floor(m.months(), 12) }
func (m moment) dayOfMonth() *ir.Value  { return m.minus(m.days, m.Op(ir.OpMonthStart, m.months())) }
func (m moment) sinceMonday() *ir.Value { return m.modulo(m.plus(m.days, 3), 7) }

func (m moment) dayOfYear() *ir.Value {
	return m.minus(m.days, m.Op(ir.OpMonthStart, m.times(m.year(), 12)))
}

// thursday is the day that decides which year an ISO week belongs to.
func (m moment) thursday() moment {
	m.days = m.plus(m.minus(m.days, m.sinceMonday()), 3)
	return m
}

func (m moment) week() *ir.Value { return m.plus(m.floor(m.thursday().dayOfYear(), 7), 1) }

// era counts centuries or millennia, of which there is no 0th.
func (m moment) era(years int64) *ir.Value {
	after := m.plus(m.floor(m.plus(m.year(), -1), years), 1)
	return m.Select(m.Op(ir.OpGt, m.year(), m.Int(0)), after, m.plus(m.Op(ir.OpDiv, m.year(), m.Int(years)), -1))
}

func (m moment) timestamp() *ir.Value {
	t := ir.Timestamp.Type()
	return m.checked(ir.OpAdd, m.checked(ir.OpMul, m.days, m.Int(calendar.Day), t, timestampOutOfRange), m.clock, t, timestampOutOfRange)
}

// sameOffset returns the instant of m, by the offset that it had when it was taken apart.
func (m moment) sameOffset() *ir.Value {
	return m.moved(ir.OpSub, m.timestamp(), m.secondsAhead(), ir.Timestamp.Type())
}

var dateParts = map[string]func(m moment) *ir.Value{
	"millennium":  func(m moment) *ir.Value { return m.era(1000) },
	"century":     func(m moment) *ir.Value { return m.era(100) },
	"decade":      func(m moment) *ir.Value { return m.Op(ir.OpDiv, m.year(), m.Int(10)) },
	"year":        moment.year,
	"isoyear":     func(m moment) *ir.Value { return m.thursday().year() },
	"quarter":     func(m moment) *ir.Value { return m.plus(m.floor(m.modulo(m.months(), 12), 3), 1) },
	"month":       func(m moment) *ir.Value { return m.plus(m.modulo(m.months(), 12), 1) },
	"week":        moment.week,
	"day":         func(m moment) *ir.Value { return m.plus(m.dayOfMonth(), 1) },
	"doy":         func(m moment) *ir.Value { return m.plus(m.dayOfYear(), 1) },
	"dow":         func(m moment) *ir.Value { return m.modulo(m.plus(m.days, 4), 7) },
	"isodow":      func(m moment) *ir.Value { return m.plus(m.sinceMonday(), 1) },
	"hour":        func(m moment) *ir.Value { return m.floor(m.clock, calendar.Hour) },
	"minute":      func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Hour), calendar.Minute) },
	"second":      func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Minute), calendar.Second) },
	"millisecond": func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Minute), 1000) },
	"microsecond": func(m moment) *ir.Value { return m.modulo(m.clock, calendar.Minute) },
	"era":         func(m moment) *ir.Value { return m.Convert(m.Op(ir.OpGt, m.year(), m.Int(0)), ir.I64) },
	"yearweek": func(m moment) *ir.Value {
		year := m.thursday().year()
		return m.Op(ir.OpAdd, m.times(year, 100), m.Select(m.Op(ir.OpGt, year, m.Int(0)), m.week(), m.times(m.week(), -1)))
	},
	"julian": func(m moment) *ir.Value {
		const daysTo1970 = 2440588
		return m.Op(ir.OpAdd, m.Convert(m.plus(m.days, daysTo1970), ir.F64), m.Op(ir.OpDiv, m.Convert(m.clock, ir.F64), m.Float(float64(calendar.Day))))
	},
	"epoch": func(m moment) *ir.Value {
		return m.Op(ir.OpDiv, m.Convert(m.sameOffset(), ir.F64), m.Float(float64(calendar.Second)))
	},
	"timezone":        moment.secondsAhead,
	"timezone_hour":   func(m moment) *ir.Value { return m.quotient(m.secondsAhead(), 3600) },
	"timezone_minute": func(m moment) *ir.Value { return m.remainder(m.quotient(m.secondsAhead(), 60), 60) },
}

func constantUnit(e *ir.Expr, known func(unit string) bool) (string, error) {
	switch {
	case e.Kind != ir.Literal || e.Type.Kind != ir.Varchar:
		return "", errors.New("a date part must be a string")
	case !known(Unit(e.Value.Str)):
		return "", fmt.Errorf("the date part %q is not supported", e.Value.Str)
	}
	return Unit(e.Value.Str), nil
}

// spanOf is the length of a unit, or of what a date part counts.
func spanOf(unit string) Span {
	switch unit {
	case "dow", "isodow", "doy", "julian":
		unit = "day"
	case "epoch":
		unit = "second"
	}
	return Spans[unit]
}

// typeWithUnit is the rule of a function of a constant unit and a date, a timestamp or a time.
func typeWithUnit(args []*ir.Expr, known func(unit string) bool, result ir.Type) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 || args[1].Type.Kind == ir.Varchar {
		return nil, ir.Type{}, errNoMatch
	}
	switch unit, err := constantUnit(args[0], known); {
	case err != nil:
		return nil, ir.Type{}, err
	case args[1].Type.Kind == ir.Date:
	case args[1].Type.IsTime() && result.IsNumeric() && isOfClock(unit):
	case args[1].Type.IsTemporal() || args[1].Type.Kind == ir.Null:
		return []ir.Type{args[0].Type, inMicros(args[1].Type)}, result, nil
	default:
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{args[0].Type, args[1].Type}, result, nil
}

// ofMoment is the rule of a function of one date or timestamp.
func ofMoment(result ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		switch {
		case len(args) != 1 || !args[0].Type.IsTemporal() && args[0].Type.Kind != ir.Null:
			return nil, ir.Type{}, errNoMatch
		case args[0].Type.Kind == ir.Date:
			return []ir.Type{args[0].Type}, result.Type(), nil
		}
		return []ir.Type{inMicros(args[0].Type)}, result.Type(), nil
	}
}

func isOfClock(unit string) bool { return spanOf(unit).Micros > 0 }

func partType(unit string) ir.Type {
	if unit == "epoch" || unit == "julian" {
		return ir.Double.Type()
	}
	return ir.BigInt.Type()
}

func typeDatePart(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	return typeWithUnit(args, func(unit string) bool { return dateParts[unit] != nil }, partType(Unit(args[0].Value.Str)))
}

func lowerDatePart(c *call, args []Value) *ir.Value {
	m, unit := c.momentFor(args)
	return dateParts[unit](m)
}

func typeDateTrunc(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	return typeWithUnit(args, func(unit string) bool { return spanOf(unit) != Span{} || unit == "isoyear" || unit == "yearweek" }, inMicros(args[1].Type))
}

func lowerDateTrunc(c *call, args []Value) *ir.Value {
	m, unit := c.momentFor(args)
	return m.truncated(unit, c.clocksFor(args[1].Type))
}

// truncated keeps the offset for units below an hour. An hour that the clocks repeat is its later one, as in DuckDB.
func (m moment) truncated(unit string, z clocks) *ir.Value {
	c := m.call
	switch span := spanOf(unit); {
	case unit == "isoyear":
		m.days = c.minus(c.minus(m.days, m.sinceMonday()), c.times(c.plus(m.week(), -1), 7))
	case span.Micros > 0:
		m.clock = c.times(c.floor(m.clock, span.Micros), span.Micros)
		if span.Micros < calendar.Hour {
			return m.sameOffset()
		}
		return c.toInstant(z, m.timestamp(), ir.Timestamp.Type())
	case span.Months > 12: // years before 1 AD go towards zero
		m.days = c.Op(ir.OpMonthStart, c.times(c.Op(ir.OpDiv, m.year(), c.Int(span.Months/12)), span.Months))
	case span.Months > 0:
		m.days = c.Op(ir.OpMonthStart, c.times(c.floor(m.months(), span.Months), span.Months))
	case span.Days == 7 || unit == "yearweek":
		m.days = c.minus(m.days, m.sinceMonday())
	}
	m.clock = c.Int(0)
	return c.toInstant(z, m.timestamp(), ir.Timestamp.Type())
}

func lowerLastDay(c *call, args []Value) *ir.Value {
	last := c.lastDayOf(c.moment(args[0]).months())
	c.fail(c.outside(last, c.expr.Type), "the date is out of range")
	return last
}

func lowerDaysInMonth(c *call, args []Value) *ir.Value {
	month := c.moment(args[0]).months()
	return c.minus(c.Op(ir.OpMonthStart, c.plus(month, 1)), c.Op(ir.OpMonthStart, month))
}
