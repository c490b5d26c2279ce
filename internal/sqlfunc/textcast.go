package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/ir"
)

// hasSpelling reports whether values of t are cast to and from text as the query runs.
func hasSpelling(t ir.Type) bool {
	return t.Rep() != ir.Str && t.Kind != ir.Null
}

func (c *call) toText(v Value) *ir.Value {
	switch t, x := v.Type, v.Data; {
	case t.Kind == ir.Boolean:
		return c.Select(x, c.text("true"), c.text("false"))
	case t.IsFloat():
		return c.Op(ir.OpSpellFloat, x, c.Bool(t.Kind == ir.Float))
	case t.IsExact():
		return c.Op(ir.OpSpellExact, c.Convert(x, ir.I128), c.Int(int64(t.AsDecimal().Precision)), c.Int(int64(t.Scale)))
	case t.Kind == ir.UUID:
		return c.Op(ir.OpSpellUUID, x)
	case t.Kind == ir.Interval:
		span := c.unpack(x)
		return c.Op(ir.OpSpellInterval, span.months, span.days, span.micros)
	}
	layout := notation.DateLayout
	if v.Type.IsTime() {
		layout = notation.ClockLayout
	} else if v.Type.Kind != ir.Date {
		layout += " " + notation.ClockLayout
	}
	if v.Type.IsZoned() {
		layout += offsetSpecifier
	}
	return c.spellMoment(v, layout)
}

const offsetSpecifier = "%z"

// spellMoment takes a layout of internal/scalar/notation, which may also have offsetSpecifier.
func (c *call) spellMoment(v Value, layout string) *ir.Value {
	t, z := v.Type, c.clocksFor(v.Type)
	days, nanos := c.Int(0), c.Int(0)
	switch wall := c.toWall(z, v.Data, t); {
	case t.IsTime():
		nanos = c.times(wall, t.NanosPerTick())
	case t.Kind == ir.Date:
		days = wall
	default:
		days, nanos = c.floor(wall, t.TicksPerDay()), c.times(c.modulo(wall, t.TicksPerDay()), t.NanosPerTick())
	}
	spelled := c.Op(ir.OpSpellMoment, days, nanos, c.withOffset(layout, c.offset(z, v.Data, t)))
	if t.IsTime() {
		return spelled
	}
	spelled = c.Select(c.Op(ir.OpEq, v.Data, c.Int(t.Infinity())), c.text("infinity"), spelled)
	return c.Select(c.Op(ir.OpEq, v.Data, c.Int(-t.Infinity())), c.text("-infinity"), spelled)
}

func (c *call) fromText(s *ir.Value, to ir.Type) *ir.Value { return c.fromTextIn(s, to, c.Query.Zone) }

// fromTextIn takes the zone of a zoned timestamp whose text has none.
func (c *call) fromTextIn(s *ir.Value, to ir.Type, session string) *ir.Value {
	message := fmt.Sprintf("a string is not a valid %s", to)
	switch {
	case to.Kind == ir.Boolean:
		return c.Op(ir.OpNe, c.parsed(c.Op(ir.OpParseBool, s), message), c.Zero(ir.I128))
	case to.Kind == ir.UUID:
		return c.parsed(c.Op(ir.OpParseUUID, s), message)
	case to.Kind == ir.Interval:
		return c.parsed(c.Op(ir.OpParseInterval, s), message)
	case to.IsFloat():
		return c.Op(ir.OpKeyFloat, c.Convert(c.parsed(c.Op(ir.OpParseFloat, s, c.Bool(to.Kind == ir.Float)), message), ir.I64))
	case to.IsExact():
		x := c.parsed(c.Op(ir.OpParseExact, s, c.Int(int64(to.Scale)), c.Int(exactForm(to))), message)
		c.fail(c.outside(x, to), message)
		return c.Convert(x, to.Rep())
	}
	c.requireUTC(to)
	x := c.Op(ir.OpParseMoment, s, c.Int(momentForm(to)), c.Bool(to.InNanos()))
	if to.Kind == ir.TimeTZ {
		c.refuse(c.isWide(x, notation.Unusual), otherOffset)
	} else if to.IsZoned() {
		x = c.inWrittenZone(s, x, to, session)
	}
	c.fail(c.isWide(x, notation.Malformed), message)
	if to.IsTime() {
		return c.Convert(x, ir.I64)
	}
	after, before := c.isWide(x, notation.Infinity), c.isWide(x, notation.Infinity.Neg())
	c.fail(c.And(c.outside(x, to), c.Not(c.Or(after, before))), message)
	return c.Select(after, c.Int(to.Infinity()), c.Select(before, c.Int(-to.Infinity()), c.Convert(x, ir.I64)))
}

func (c *call) isWide(x *ir.Value, v int128.Int) *ir.Value {
	return c.Op(ir.OpEq, x, c.integer(ir.I128, v))
}

// parsed checks that a parser's result is no verdict.
func (c *call) parsed(x *ir.Value, message string) *ir.Value {
	c.fail(c.Or(c.isWide(x, notation.Malformed), c.isWide(x, notation.Unusual)), message)
	return x
}

func exactForm(t ir.Type) int64 {
	switch {
	case t.Kind == ir.Decimal:
		return notation.Decimal
	case t.IsUnsigned():
		return notation.Unsigned
	}
	return notation.Signed
}

func momentForm(t ir.Type) int64 {
	switch {
	case t.Kind == ir.Date:
		return notation.Date
	case t.Kind == ir.TimeTZ:
		return notation.ZonedTime
	case t.IsTime():
		return notation.Time
	case t.IsZoned():
		return notation.Zoned
	}
	return notation.Timestamp
}
