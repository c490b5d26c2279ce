package sqlfunc

import (
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
)

const otherOffset = "a string is in a zone other than UTC, which is not supported for a TIME WITH TIME ZONE"

// withOffset writes an offset into a layout, in place of each offsetSpecifier. Like DuckDB it leaves out the seconds.
func (c *call) withOffset(layout string, seconds *ir.Value) *ir.Value {
	spell := func() *ir.Value {
		if seconds.Op == ir.OpConst {
			return c.text(string(calendar.AppendOffset(nil, seconds.Const.Int()/60*60)))
		}
		isBehind := c.Op(ir.OpLt, seconds, c.Int(0))
		minutes := c.quotient(c.Select(isBehind, c.times(seconds, -1), seconds), 60)
		signed := func(clock string) *ir.Value { return c.Select(isBehind, c.text("-"+clock), c.text("+"+clock)) }
		form := c.Select(c.Op(ir.OpEq, c.remainder(minutes, 60), c.Int(0)), signed("%H"), signed("%H:%M"))
		return c.Op(ir.OpSpellMoment, c.Int(0), c.times(minutes, 1000*calendar.Minute), form)
	}
	written, from := c.text(""), 0
	for _, at := range specifierPattern.FindAllStringIndex(layout, -1) {
		if layout[at[0]:at[1]] == offsetSpecifier {
			written = c.concat(c.concat(written, c.text(layout[from:at[0]])), spell())
			from = at[1]
		}
	}
	return c.concat(written, c.text(layout[from:]))
}

// inWrittenZone corrects what parse.moment has made of a zoned timestamp's text, unless that has an offset.
func (c *call) inWrittenZone(s, parsed *ir.Value, t ir.Type, session string) *ir.Value {
	written := c.Op(ir.OpZoneWritten, s)
	onWall := func(z clocks) *ir.Value {
		wall := c.Op(ir.OpParseMoment, s, c.Int(notation.Timestamp), c.Bool(t.InNanos()))
		ticks := c.Convert(wall, ir.I64)
		if z.isUTC() {
			return wall
		}
		offset := c.Op(ir.OpZoneWallOffset, z.table, z.zone, c.floor(ticks, ticksPerSecond(t)))
		return c.Select(c.outside(wall, t), wall, c.minus(wall, c.Convert(c.times(offset, ticksPerSecond(t)), ir.I128)))
	}
	// This is for no zone, and the next for a name. Nothing may fail within them, since TRY_CAST could not see it.
	results := c.If(c.Op(ir.OpLe, written, c.Int(notation.NoZone)), func() []*ir.Value {
		if written.IsConst(ir.IntConst(notation.OwnOffset)) || session == zone.UTC {
			return []*ir.Value{parsed, c.Bool(false)}
		}
		return []*ir.Value{c.Select(c.Op(ir.OpEq, written, c.Int(notation.NoZone)), onWall(c.clocksOf(session)), parsed), c.Bool(false)}
	}, func() []*ir.Value {
		name := c.trimmed(c.Op(ir.OpBetween, s, written, c.Op(ir.OpSize, s)), " \t\r\n", text.Trailing)
		if name.Op == ir.OpConst {
			known, err := zone.Canonical(name.Const.Str)
			return []*ir.Value{onWall(c.clocksOf(known)), c.Bool(err != nil)}
		}
		z := c.findClocks(name)
		return []*ir.Value{onWall(z), c.Op(ir.OpEq, z.zone, c.Int(zone.Unknown))}
	})
	c.fail(c.And(results[1], c.Not(c.isWide(parsed, notation.Malformed))), unknownZone)
	return results[0]
}

// castZonedString checks a literal at once, though its value may wait for the session's zone.
func castZonedString(literal *ir.Expr, t ir.Type, pos ir.Pos) *ir.Expr {
	s := literal.Value.Str
	cast, _ := castCall(literal, t, pos)
	switch parsed := notation.ParseMoment(s, momentForm(t), t.InNanos()); {
	case parsed == notation.Unusual && t.IsTime():
		return Failing(t, pos, limitError(otherOffset))
	case parsed == notation.Unusual:
		if _, err := zone.Canonical(strings.TrimSpace(s[notation.WrittenZone(s):])); err != nil {
			return Failing(t, pos, err)
		}
	case FoldIn(cast, zone.UTC) == cast:
		return Failing(t, pos, fmt.Errorf("%q is not a valid %s", s, t))
	}
	return Fold(cast)
}
