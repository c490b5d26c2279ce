package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/ir"
)

// The arguments of time_bucket are an interval, a date or a timestamp, and perhaps an origin or a zone's name.
func typeTimeBucket(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 4 && len(args) != 5 {
		return nil, ir.Type{}, errors.New("time_bucket takes an interval, a date or a timestamp, and perhaps an origin, an offset or a time zone")
	}
	if !slices.ContainsFunc(args[:3], func(part *ir.Expr) bool { return part.Kind != ir.Literal || part.Value.Null }) {
		c := &call{Lowerer: &Lowerer{Builder: ir.NewBuilder()}}
		width := interval{c, c.Int(args[0].Value.Int()), c.Int(args[1].Value.Int()), c.Int(args[2].Value.Int())}
		if !width.isBucketWidth().Const.Bool() {
			return nil, ir.Type{}, errors.New(badWidth)
		}
	}
	if len(args) == 5 && args[3].Type.IsZoned() && args[3].Type.IsTemporal() && converts(args[4], ir.Varchar.Type()) {
		t := ir.TimestampTZ.Type()
		return append(intervalTypes(), t, ir.Varchar.Type()), t, checkZoneName(args[4])
	}
	t, err := commonMoment(args[3:])
	if err != nil || t.IsTime() {
		err = fmt.Errorf("time_bucket is not supported for %s", args[3].Type)
	}
	return append(intervalTypes(), t, t)[:len(args)], t, err
}

const badWidth = "the width of time_bucket must be positive, and either months or else days and time"

func (i interval) isBucketWidth() *ir.Value {
	is := func(op ir.Op, v *ir.Value) *ir.Value { return i.Op(op, v, i.Zero(v.Rep)) }
	fixed := i.Op(ir.OpAdd, i.mul(i.Convert(i.days, ir.F64), i.Float(float64(calendar.Day))), i.Convert(i.micros, ir.F64))
	return i.Or(
		i.And(is(ir.OpGt, i.months), is(ir.OpEq, i.days), is(ir.OpEq, i.micros)),
		i.And(is(ir.OpEq, i.months), is(ir.OpGt, fixed), i.Op(ir.OpLe, fixed, i.Float(0x1p62))))
}

// bucketing lays buckets from an origin. Those of days and of months follow the clocks of their instants.
type bucketing struct {
	*call
	width         interval
	value, origin instant
}

// lowerTimeBucket is in UTC unless it is given a zone, whatever the session's, as DuckDB's is.
func lowerTimeBucket(c *call, args []Value) *ir.Value {
	var z clocks
	hasZone := len(args) == 5 && args[4].Type.Kind == ir.Varchar
	if hasZone {
		z = c.clocksNamed(args[4].Data)
	}
	b := bucketing{call: c, width: c.interval(args), value: instant{c, z, c.micros(args[3])}}
	c.fail(c.Not(b.width.isBucketWidth()), badWidth)
	b.origin = b.value.onWall(c.momentOf(c.Int(calendar.Days(2000, 1, 3) * calendar.Day))) // a Monday
	if len(args) == 5 && !hasZone {
		b.origin.micros = c.micros(args[4])
	}
	start := c.either(c.Op(ir.OpGt, b.width.months, c.Int(0)), func() *ir.Value {
		b.value.wall().requireCommonEra(args[3].Type, "time_bucket")
		return b.ofMonths()
	}, func() *ir.Value {
		return c.either(c.And(c.Bool(!z.isUTC()), c.Op(ir.OpEq, b.width.micros, c.Int(0))), b.ofDays, b.ofMicros)
	})
	return c.cast(Value{Type: inMicros(c.expr.Type), Data: start}, c.expr.Type)
}

func (b bucketing) past(v, n *ir.Value) *ir.Value {
	return b.minus(v, b.mul(b.Op(ir.OpFloorDiv, v, n), n))
}

func (b bucketing) ofMonths() *ir.Value {
	month := b.value.wall().months()
	month = b.minus(month, b.past(b.minus(month, b.origin.wall().months()), b.width.months))
	return b.value.onWall(moment{call: b.call, days: b.Op(ir.OpMonthStart, month), clock: b.Int(0)}).micros
}

func (b bucketing) ofDays() *ir.Value {
	days := b.origin.daysTo(b.value)
	start := b.origin.plusDays(b.minus(days, b.Op(ir.OpRem, days, b.width.days)))
	return b.Select(b.Op(ir.OpLt, b.value.micros, start.micros), start.plusDays(b.times(b.width.days, -1)).micros, start.micros)
}

func (b bucketing) ofMicros() *ir.Value {
	width := b.Op(ir.OpAdd, b.times(b.width.days, calendar.Day), b.width.micros)
	past := b.past(b.minus(b.past(b.value.micros, width), b.past(b.origin.micros, width)), width)
	return b.checked(ir.OpSub, b.value.micros, past, ir.Timestamp.Type(), timestampOutOfRange)
}
