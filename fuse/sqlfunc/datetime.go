package sqlfunc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/internal/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// partFunctions are short for date_part with their own name.
var partFunctions = []string{
	"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond",
	"decade", "century", "millennium", "isoyear", "isodow", "dayofweek", "dayofyear", "dayofmonth", "weekofyear", "epoch",
}

var partSynonyms = map[string]string{
	"dayofweek": "dow", "weekday": "dow", "dayofyear": "doy", "dayofmonth": "day", "weekofyear": "week",
	"centuries": "century", "millennia": "millennium", "mon": "month", "min": "minute", "sec": "second",
	"y": "year", "d": "day", "h": "hour", "s": "second", "ms": "millisecond", "us": "microsecond",
}

func timeFunctions() map[string]function {
	return map[string]function{
		"add_interval": {typing: typeAddInterval, strict: lowerAddInterval, internal: true},
		"date_part":    {typing: typeDatePart, strict: lowerDatePart, synonyms: []string{"datepart"}},
		"date_trunc":   {typing: typeDateTrunc, strict: lowerDateTrunc, synonyms: []string{"datetrunc"}},
	}
}

// Unit returns the usual name of a date part or of a unit of time.
func Unit(spelled string) string {
	name := strings.ToLower(spelled)
	for _, candidate := range []string{name, strings.TrimSuffix(name, "s")} {
		if usual, ok := partSynonyms[candidate]; ok {
			return usual
		}
	}
	return strings.TrimSuffix(name, "s")
}

// Span is a length of time in the three units that do not convert into one another.
type Span struct{ Months, Days, Micros int64 }

// Spans gives the length of each unit of time.
var Spans = map[string]Span{
	"millennium": {Months: 12000}, "century": {Months: 1200}, "decade": {Months: 120},
	"year": {Months: 12}, "quarter": {Months: 3}, "month": {Months: 1}, "week": {Days: 7}, "day": {Days: 1},
	"hour": {Micros: calendar.Hour}, "minute": {Micros: calendar.Minute}, "second": {Micros: calendar.Second},
	"millisecond": {Micros: 1000}, "microsecond": {Micros: 1},
}

// moment is a date, a timestamp in microseconds or a time, taken apart.
type moment struct {
	*call
	days, clock *ir.Value
}

func (c *call) requireFinite(v Value) {
	c.fail(c.outside(v.Data, v.Type), "computing with an infinite date or timestamp is not supported")
}

func (c *call) moment(v Value) moment {
	if v.Type.IsTime() {
		return moment{c, c.Int(0), c.floor(v.Data, v.Type.TicksPerDay()/calendar.Day)}
	}
	c.requireFinite(v)
	if v.Type.Kind == ir.Date {
		return moment{c, v.Data, c.Int(0)}
	}
	return moment{c, c.floor(v.Data, calendar.Day), c.modulo(v.Data, calendar.Day)}
}

// momentFor takes apart the arguments of a function of a unit.
func (c *call) momentFor(args []Value) (m moment, unit string) {
	m, unit = c.moment(args[1]), Unit(args[0].Data.Const.Str)
	if args[1].Type.IsZoned() && Spans[unit].Months >= 12 { // DuckDB counts those years differently with a zone
		c.fail(c.Op(ir.OpLt, m.days, c.Int(calendar.Days(1, 1, 1))), "the "+unit+" of a zoned timestamp before 1 AD is not supported")
	}
	return m, unit
}

// inMicros returns the timestamp that functions of t compute in.
func inMicros(t ir.Type) ir.Type { return ir.TimestampType(t.IsZoned(), false) }

func (c *call) plus(v *ir.Value, n int64) *ir.Value  { return c.Op(ir.OpAdd, v, c.Int(n)) }
func (c *call) times(v *ir.Value, n int64) *ir.Value { return c.Op(ir.OpMul, v, c.Int(n)) }
func (c *call) floor(v *ir.Value, n int64) *ir.Value { return c.Op(ir.OpFloorDiv, v, c.Int(n)) }
func (c *call) minus(x, y *ir.Value) *ir.Value       { return c.Op(ir.OpSub, x, y) }

func (c *call) modulo(v *ir.Value, n int64) *ir.Value { return c.minus(v, c.times(c.floor(v, n), n)) }

func (m moment) months() *ir.Value      { return m.Op(ir.OpMonths, m.days) }
func (m moment) year() *ir.Value        { return m.floor(m.months(), 12) }
func (m moment) dayOfMonth() *ir.Value  { return m.minus(m.days, m.Op(ir.OpMonthStart, m.months())) }
func (m moment) sinceMonday() *ir.Value { return m.modulo(m.plus(m.days, 3), 7) }

func (m moment) dayOfYear() *ir.Value {
	return m.minus(m.days, m.Op(ir.OpMonthStart, m.times(m.year(), 12)))
}

// thursday is the day that decides which year an ISO week belongs to.
func (m moment) thursday() moment {
	return moment{m.call, m.plus(m.minus(m.days, m.sinceMonday()), 3), m.clock}
}

// era counts centuries or millennia, of which there is no 0th.
func (m moment) era(years int64) *ir.Value {
	after := m.plus(m.floor(m.plus(m.year(), -1), years), 1)
	return m.Select(m.Op(ir.OpGt, m.year(), m.Int(0)), after, m.plus(m.Op(ir.OpDiv, m.year(), m.Int(years)), -1))
}

func (m moment) timestamp() *ir.Value {
	const message = "the timestamp is out of range"
	t := ir.Timestamp.Type()
	return m.checked(ir.OpAdd, m.checked(ir.OpMul, m.days, m.Int(calendar.Day), t, message), m.clock, t, message)
}

var dateParts = map[string]func(m moment) *ir.Value{
	"millennium":  func(m moment) *ir.Value { return m.era(1000) },
	"century":     func(m moment) *ir.Value { return m.era(100) },
	"decade":      func(m moment) *ir.Value { return m.Op(ir.OpDiv, m.year(), m.Int(10)) },
	"year":        moment.year,
	"isoyear":     func(m moment) *ir.Value { return m.thursday().year() },
	"quarter":     func(m moment) *ir.Value { return m.plus(m.floor(m.modulo(m.months(), 12), 3), 1) },
	"month":       func(m moment) *ir.Value { return m.plus(m.modulo(m.months(), 12), 1) },
	"week":        func(m moment) *ir.Value { return m.plus(m.floor(m.thursday().dayOfYear(), 7), 1) },
	"day":         func(m moment) *ir.Value { return m.plus(m.dayOfMonth(), 1) },
	"doy":         func(m moment) *ir.Value { return m.plus(m.dayOfYear(), 1) },
	"dow":         func(m moment) *ir.Value { return m.modulo(m.plus(m.days, 4), 7) },
	"isodow":      func(m moment) *ir.Value { return m.plus(m.sinceMonday(), 1) },
	"hour":        func(m moment) *ir.Value { return m.floor(m.clock, calendar.Hour) },
	"minute":      func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Hour), calendar.Minute) },
	"second":      func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Minute), calendar.Second) },
	"millisecond": func(m moment) *ir.Value { return m.floor(m.modulo(m.clock, calendar.Minute), 1000) },
	"microsecond": func(m moment) *ir.Value { return m.modulo(m.clock, calendar.Minute) },
	"epoch": func(m moment) *ir.Value {
		return m.Op(ir.OpDiv, m.Convert(m.timestamp(), ir.F64), m.Float(float64(calendar.Second)))
	},
}

// typeWithUnit is the rule of a function of a constant unit and a date, a timestamp or a time.
func typeWithUnit(args []*ir.Expr, known func(unit string) bool, result ir.Type) ([]ir.Type, ir.Type, error) {
	switch {
	case len(args) != 2 || args[1].Type.Kind == ir.Varchar:
		return nil, ir.Type{}, errNoMatch
	case args[0].Kind != ir.Literal || args[0].Type.Kind != ir.Varchar:
		return nil, ir.Type{}, errors.New("a date part that is not a string constant is not supported")
	case !known(Unit(args[0].Value.Str)):
		return nil, ir.Type{}, fmt.Errorf("the date part %q is not supported", args[0].Value.Str)
	case args[1].Type.Kind == ir.Date:
	case args[1].Type.IsTime() && result.IsNumeric() && isOfClock(Unit(args[0].Value.Str)):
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

func isOfClock(unit string) bool { return Spans[unit].Micros > 0 || unit == "epoch" }

func typeDatePart(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	result := ir.BigInt
	if len(args) > 0 && Unit(args[0].Value.Str) == "epoch" {
		result = ir.Double
	}
	return typeWithUnit(args, func(unit string) bool { return dateParts[unit] != nil }, result.Type())
}

func lowerDatePart(c *call, args []Value) *ir.Value {
	m, unit := c.momentFor(args)
	return dateParts[unit](m)
}

func typeDateTrunc(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	return typeWithUnit(args, func(unit string) bool { return Spans[unit] != Span{} }, inMicros(args[1].Type))
}

func lowerDateTrunc(c *call, args []Value) *ir.Value {
	m, unit := c.momentFor(args)
	switch span := Spans[unit]; {
	case span.Micros > 0:
		m.clock = c.times(c.floor(m.clock, span.Micros), span.Micros)
		return m.timestamp()
	case span.Months > 12: // years before 1 AD go towards zero
		m.days = c.Op(ir.OpMonthStart, c.times(c.Op(ir.OpDiv, m.year(), c.Int(span.Months/12)), span.Months))
	case span.Months > 0:
		m.days = c.Op(ir.OpMonthStart, c.times(c.floor(m.months(), span.Months), span.Months))
	case span.Days == 7:
		m.days = c.minus(m.days, m.sinceMonday())
	}
	m.clock = c.Int(0)
	return m.timestamp()
}

// The arguments of "add_interval" are a date, a timestamp or a time, then months, days and microseconds.
func typeAddInterval(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	start, result := args[0].Type, inMicros(args[0].Type)
	switch {
	case start.Kind == ir.Date:
	case start.IsTime() && !start.InNanos():
		result = start
	case start.IsTemporal() || start.Kind == ir.Null:
		start = result
	default:
		return nil, ir.Type{}, fmt.Errorf("an interval cannot be added to %s", start)
	}
	return []ir.Type{start, ir.Integer.Type(), ir.Integer.Type(), ir.BigInt.Type()}, result, nil
}

func lowerAddInterval(c *call, args []Value) *ir.Value {
	m := c.moment(args[0])
	if args[0].Type.IsTime() {
		return c.modulo(c.Op(ir.OpAdd, m.clock, c.Op(ir.OpRem, args[3].Data, c.Int(calendar.Day))), calendar.Day)
	}
	if months := args[1].Data; !months.IsConst(ir.IntConst(0)) {
		// A day that the new month lacks becomes its last.
		month := c.Op(ir.OpAdd, m.months(), months)
		same := c.Op(ir.OpAdd, c.Op(ir.OpMonthStart, month), m.dayOfMonth())
		last := c.plus(c.Op(ir.OpMonthStart, c.plus(month, 1)), -1)
		m.days = c.Select(c.Op(ir.OpLt, same, last), same, last)
	}
	m.days = c.Op(ir.OpAdd, m.days, args[2].Data)
	m.clock = c.checked(ir.OpAdd, m.clock, args[3].Data, ir.BigInt.Type(), "the timestamp is out of range")
	return m.timestamp()
}
