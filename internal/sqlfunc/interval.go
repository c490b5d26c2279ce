package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// These functions mostly take an interval as three arguments: months, days and microseconds.
func intervalFunctions() map[string]function {
	return map[string]function{
		"add_interval":    {typing: typeAddInterval, strict: lowerAddInterval, internal: true},
		"interval_part":   byUnit(function{typing: typeIntervalPart, strict: lowerIntervalPart, internal: true}, true),
		"interval_length": {typing: typeIntervalLength, strict: lowerIntervalLength, internal: true},
		"make_interval":   {typing: typeMakeInterval, strict: lowerMakeInterval, internal: true},
		"interval_field":  {typing: signature(ir.BigInt, ir.Interval, ir.BigInt), strict: lowerIntervalField, internal: true},
		"interval_times":  scaling(ir.OpMul),
		"interval_over":   scaling(ir.OpDiv),
		"time_bucket":     {typing: typeTimeBucket, strict: lowerTimeBucket, folds: true},
	}
}

func intervalTypes() []ir.Type {
	return []ir.Type{ir.Integer.Type(), ir.Integer.Type(), ir.BigInt.Type()}
}

type interval struct {
	*call
	months, days, micros *ir.Value
}

func (c *call) interval(args []Value) interval {
	return interval{c, args[0].Data, args[1].Data, args[2].Data}
}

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
	return append([]ir.Type{start}, intervalTypes()...), result, nil
}

func lowerAddInterval(c *call, args []Value) *ir.Value {
	span := c.interval(args[1:])
	if args[0].Type.Kind == ir.TimestampTZ {
		return c.instant(c.clocksFor(args[0].Type), args[0]).plusInterval(span)
	}
	m := c.moment(args[0])
	if args[0].Type.IsTime() {
		return c.modulo(c.Op(ir.OpAdd, m.clock, c.remainder(span.micros, calendar.Day)), calendar.Day)
	}
	if !span.months.IsConst(ir.IntConst(0)) {
		m = m.inMonth(c.Op(ir.OpAdd, m.months(), span.months))
	}
	m.days = c.Op(ir.OpAdd, m.days, span.days)
	m.clock = c.checked(ir.OpAdd, m.clock, span.micros, ir.BigInt.Type(), timestampOutOfRange)
	return m.timestamp()
}

// inMonth moves m to another month. A day that the month lacks becomes its last.
func (m moment) inMonth(month *ir.Value) moment {
	same, last := m.Op(ir.OpAdd, m.Op(ir.OpMonthStart, month), m.dayOfMonth()), m.lastDayOf(month)
	m.days = m.Select(m.Op(ir.OpLt, same, last), same, last)
	return m
}

func (c *call) lastDayOf(month *ir.Value) *ir.Value {
	return c.plus(c.Op(ir.OpMonthStart, c.plus(month, 1)), -1)
}

// wholeDays takes a month as 30 days.
func (i interval) wholeDays() *ir.Value { return i.Op(ir.OpAdd, i.times(i.months, 30), i.days) }

// total counts units of some microseconds.
func (i interval) total(unit int64) *ir.Value {
	t := ir.BigInt.Type()
	days := i.checked(ir.OpMul, i.wholeDays(), i.Int(calendar.Day/unit), t, epochOutOfRange)
	return i.checked(ir.OpAdd, days, i.quotient(i.micros, unit), t, epochOutOfRange)
}

var intervalParts = map[string]func(i interval) *ir.Value{
	"millennium":  func(i interval) *ir.Value { return i.quotient(i.months, 12000) },
	"century":     func(i interval) *ir.Value { return i.quotient(i.months, 1200) },
	"decade":      func(i interval) *ir.Value { return i.quotient(i.months, 120) },
	"year":        func(i interval) *ir.Value { return i.quotient(i.months, 12) },
	"quarter":     func(i interval) *ir.Value { return i.plus(i.quotient(i.remainder(i.months, 12), 3), 1) },
	"month":       func(i interval) *ir.Value { return i.remainder(i.months, 12) },
	"day":         func(i interval) *ir.Value { return i.days },
	"hour":        func(i interval) *ir.Value { return i.quotient(i.micros, calendar.Hour) },
	"minute":      func(i interval) *ir.Value { return i.quotient(i.remainder(i.micros, calendar.Hour), calendar.Minute) },
	"second":      func(i interval) *ir.Value { return i.quotient(i.remainder(i.micros, calendar.Minute), calendar.Second) },
	"millisecond": func(i interval) *ir.Value { return i.quotient(i.remainder(i.micros, calendar.Minute), 1000) },
	"microsecond": func(i interval) *ir.Value { return i.remainder(i.micros, calendar.Minute) },
	"epoch": func(i interval) *ir.Value { // here a whole year has 365.25 days
		quarterDays := i.Op(ir.OpAdd, i.times(i.wholeDays(), 4), i.times(i.quotient(i.months, 12), 21))
		seconds := i.Convert(i.times(quarterDays, 6*3600), ir.F64)
		return i.Op(ir.OpAdd, seconds, i.Op(ir.OpDiv, i.Convert(i.micros, ir.F64), i.Float(float64(calendar.Second))))
	},
	Unit("epoch_ms"): func(i interval) *ir.Value { return i.total(1000) },
	Unit("epoch_us"): func(i interval) *ir.Value { return i.total(1) },
	Unit("epoch_ns"): func(i interval) *ir.Value {
		return i.checked(ir.OpMul, i.total(1), i.Int(1000), ir.BigInt.Type(), epochOutOfRange)
	},
}

// IsPartOfInterval reports whether the function with this name also takes an interval.
func IsPartOfInterval(name string) bool {
	return (slices.Contains(partFunctions, name) || functions[name].strict != nil) && intervalParts[Unit(name)] != nil
}

func typeIntervalPart(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	unit, err := constantUnit(args[0], func(unit string) bool { return intervalParts[unit] != nil })
	return append([]ir.Type{ir.Varchar.Type()}, intervalTypes()...), partType(unit), err
}

func lowerIntervalPart(c *call, args []Value) *ir.Value {
	return intervalParts[Unit(args[0].Data.Const.Str)](c.interval(args[1:]))
}

func typeIntervalLength([]*ir.Expr) ([]ir.Type, ir.Type, error) {
	return intervalTypes(), ir.HugeInt.Type(), nil
}

func lowerIntervalLength(c *call, args []Value) *ir.Value { return c.interval(args).length() }

func typeMakeInterval([]*ir.Expr) ([]ir.Type, ir.Type, error) {
	return intervalTypes(), ir.Interval.Type(), nil
}

func lowerMakeInterval(c *call, args []Value) *ir.Value { return c.interval(args).pack() }

// The second argument of "interval_field".
const (
	IntervalMonths = iota
	IntervalDays
	IntervalMicros
	IntervalLength
)

func lowerIntervalField(c *call, args []Value) *ir.Value {
	span := c.unpack(args[0].Data)
	return []*ir.Value{span.months, span.days, span.micros, c.Op(ir.OpHigh, args[0].Data)}[args[1].Data.Const.Int()]
}
