package sqlfunc

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
)

// A zoned timestamp is an instant. What depends on the calendar is computed on a zone's clocks, and turned back.
// The session's zone is not known while SQL is bound, so only lowerings ask for it.

func zoneFunctions() map[string]function {
	return map[string]function{
		"timezone":         {typing: typeTimeZone, strict: lowerTimeZone, folds: true},
		"make_timestamptz": {typing: typeMakeZoned, strict: lowerMakeZoned, folds: true},
		"current_setting":  {typing: typeSetting, strict: lowerSetting, folds: true},
	}
}

// clocks are those of one time zone. The zero value is UTC.
type clocks struct{ table, zone *ir.Value }

func (z clocks) isUTC() bool { return z.table == nil }

// zoneTable reads the parameter that has a zone's rules.
func (l *Lowerer) zoneTable(name string) *ir.Value {
	return l.unwritten(ir.Param{Zone: name}, "time zone", ir.Blob)
}

func (l *Lowerer) clocksOf(name string) clocks {
	if name == zone.UTC {
		return clocks{}
	}
	return clocks{l.zoneTable(name), l.Int(zone.First)}
}

// clocksFor returns the session's for a zoned timestamp. Any other value is its own time of day.
func (l *Lowerer) clocksFor(t ir.Type) clocks {
	if !t.IsZoned() || t.IsTime() {
		return clocks{}
	}
	return l.clocksOf(l.Query.Zone)
}

const unknownZone = "a time zone's name is unknown; write it as in 'America/New_York' or 'UTC'"

// clocksNamed fails for an unknown name.
func (c *call) clocksNamed(name *ir.Value) clocks {
	if name.Op == ir.OpConst {
		known, err := zone.Canonical(name.Const.Str)
		c.fail(c.Bool(err != nil), unknownZone)
		return c.clocksOf(known)
	}
	z := c.findClocks(name)
	c.fail(c.Op(ir.OpEq, z.zone, c.Int(zone.Unknown)), unknownZone)
	return z
}

func (c *call) findClocks(name *ir.Value) clocks {
	table := c.zoneTable(zone.All)
	return clocks{table, c.Op(ir.OpZoneFind, table, name)}
}

// offset is in seconds, at an instant of the type t.
func (c *call) offset(z clocks, instant *ir.Value, t ir.Type) *ir.Value {
	if z.isUTC() {
		return c.Int(0)
	}
	return c.Op(ir.OpZoneOffset, z.table, z.zone, c.floor(instant, ticksPerSecond(t)))
}

func ticksPerSecond(t ir.Type) int64 { return t.TicksPerDay() / (calendar.Day / calendar.Second) }

// toWall returns the time on a zone's clocks at an instant of the type t.
func (c *call) toWall(z clocks, instant *ir.Value, t ir.Type) *ir.Value {
	return c.moved(ir.OpAdd, instant, c.offset(z, instant, t), t)
}

// toInstant is the inverse of toWall.
func (c *call) toInstant(z clocks, wall *ir.Value, t ir.Type) *ir.Value {
	if z.isUTC() {
		return wall
	}
	return c.moved(ir.OpSub, wall, c.Op(ir.OpZoneWallOffset, z.table, z.zone, c.floor(wall, ticksPerSecond(t))), t)
}

// moved adds or subtracts seconds, and leaves an infinity as it is.
func (c *call) moved(op ir.Op, x, seconds *ir.Value, t ir.Type) *ir.Value {
	if seconds.IsConst(ir.IntConst(0)) {
		return x
	}
	ticks, isInfinite := c.times(seconds, ticksPerSecond(t)), c.outside(x, t)
	result := c.Op(op, x, ticks)
	c.fail(c.And(c.Not(isInfinite), c.Or(c.Op(overflowTests[op], x, ticks), c.outside(result, t))), timestampOutOfRange)
	return c.Select(isInfinite, x, result)
}

// requireUTC is for a TIMETZ, which has no room for an offset.
func (c *call) requireUTC(t ir.Type) {
	if t.Kind == ir.TimeTZ && c.Query.Zone != zone.UTC {
		c.RefuseIf(c.live, "a TIME WITH TIME ZONE is not supported where the session's time zone is not UTC")
	}
}

func checkZoneName(e *ir.Expr) (err error) {
	switch {
	case !converts(e, ir.Varchar.Type()):
		err = errNoMatch
	case e.Kind == ir.Literal && !e.Value.Null:
		_, err = zone.Canonical(e.Value.Str)
	}
	return err
}

// typeTimeZone is the rule of AT TIME ZONE, which takes a zone away or gives one. DuckDB takes a date as nanoseconds.
func typeTimeZone(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 || !args[1].Type.IsTemporal() && args[1].Type.Kind != ir.Null {
		return nil, ir.Type{}, errNoMatch
	}
	t := args[1].Type
	t = ir.TimestampType(t.IsZoned() || t.Kind == ir.Null, t.InNanos() || t.Kind == ir.Date)
	return []ir.Type{ir.Varchar.Type(), t}, ir.TimestampType(!t.IsZoned(), t.InNanos()), checkZoneName(args[0])
}

func lowerTimeZone(c *call, args []Value) *ir.Value {
	z, v := c.clocksNamed(args[0].Data), args[1]
	if v.Type.IsZoned() {
		return c.toWall(z, v.Data, v.Type)
	}
	return c.toInstant(z, v.Data, v.Type)
}

func typeMakeZoned(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	parts := []ir.Kind{ir.BigInt, ir.BigInt, ir.BigInt, ir.BigInt, ir.BigInt, ir.Double, ir.Varchar}
	if len(args) == len(parts) {
		if err := checkZoneName(args[6]); err != nil {
			return nil, ir.Type{}, err
		}
	}
	return overloads(signature(ir.TimestampTZ, ir.BigInt), signature(ir.TimestampTZ, parts[:6]...), signature(ir.TimestampTZ, parts...))(args)
}

func lowerMakeZoned(c *call, args []Value) *ir.Value {
	var z clocks
	switch len(args) {
	case 6:
		z = c.clocksFor(c.expr.Type)
	case 7:
		z = c.clocksNamed(args[6].Data)
	}
	return c.toInstant(z, lowerMakeTimestamp(c, args), c.expr.Type)
}

func typeSetting(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 || args[0].Kind != ir.Literal || !strings.EqualFold(args[0].Value.Str, "TimeZone") {
		return nil, ir.Type{}, errors.New("current_setting is not supported for anything but 'TimeZone'")
	}
	return signature(ir.Varchar, ir.Varchar)(args)
}

func lowerSetting(c *call, _ []Value) *ir.Value {
	c.clocksOf(c.Query.Zone) // so that it is folded only as the zone's other uses are
	return c.text(cmp.Or(c.Query.Zone, "UTC"))
}
