package ir

import (
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
)

// Infinity is how DuckDB stores infinity in a date or a timestamp. Its negation is -infinity.
func (t Type) Infinity() int64 {
	_, last := t.Range()
	return last.Int64() + 1
}

// NanosPerTick is the unit of a timestamp or a time.
func (t Type) NanosPerTick() int64 { return calendar.DayInNanos / t.TicksPerDay() }

// appendMoment spells a date, a timestamp or a time. It keeps the seconds of an offset, which DuckDB drops, so that it is read back the same.
func appendMoment(dst []byte, ticks int64, t Type, table string) []byte {
	var offset int64
	switch {
	case t.IsTime():
	case ticks == t.Infinity():
		return append(dst, "infinity"...)
	case ticks == -t.Infinity():
		return append(dst, "-infinity"...)
	case t.Kind == Date:
		return calendar.AppendDate(dst, ticks)
	default:
		perDay, perSecond := t.TicksPerDay(), 1e9/t.NanosPerTick()
		if t.IsZoned() && table != "" {
			offset = zone.Offset(table, zone.First, calendar.FloorDiv(ticks, perSecond))
		}
		days := calendar.FloorDiv(ticks, perDay)
		ticks += offset*perSecond - days*perDay
		carried := calendar.FloorDiv(ticks, perDay)
		dst = append(calendar.AppendDate(dst, days+carried), ' ')
		ticks -= carried * perDay
	}
	dst = calendar.AppendClock(dst, ticks*t.NanosPerTick())
	if t.IsZoned() {
		dst = calendar.AppendOffset(dst, offset)
	}
	return dst
}

// ParseTextIn is ParseText, but a zoned timestamp may name its zone, and with neither that nor an offset is in the session's.
func (t Type) ParseTextIn(s, session string) (c Const, exact bool, err error) {
	written := notation.WrittenZone(s)
	if !t.IsTemporal() || !t.IsZoned() || written == notation.OwnOffset {
		return t.ParseText(s)
	}
	if written != notation.NoZone {
		session, err = zone.Canonical(strings.TrimSpace(s[written:]))
		if err != nil {
			return c, false, err
		}
		s = s[:written]
	}
	c, exact, err = t.ParseText(s)
	if err != nil {
		return c, false, err
	}
	table, err := zone.Load(session)
	perSecond := 1e9 / t.NanosPerTick()
	instant := c.Bits.Sub(int128.From64(perSecond * zone.WallOffset(table, zone.First, calendar.FloorDiv(c.Int(), perSecond))))
	if err == nil && !t.Holds(instant) {
		err = fmt.Errorf("%q is out of range for %s", s, t)
	}
	return WideConst(I64, instant), exact, err
}

// parseTemporal drops the digits past the type's unit. Only a zoned type takes an offset from UTC.
func parseTemporal(s string, t Type) (c Const, exact, ok bool) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "infinity", "+infinity", "inf":
		return IntConst(t.Infinity()), true, true
	case "-infinity", "-inf":
		return IntConst(-t.Infinity()), true, true
	}
	days, clock, ok := calendar.ParseMoment(s)
	ok = ok && (clock.Offset == 0 || t.IsZoned())
	if t.Kind == Date {
		return IntConst(days), clock.Nanos == 0, ok && t.Holds(int128.From64(days))
	}
	sinceMidnight := calendar.FloorDiv(clock.Nanos-clock.Offset, t.NanosPerTick())
	ticks := int128.From64(days).Mul(int128.From64(t.TicksPerDay())).Add(int128.From64(sinceMidnight))
	return WideConst(I64, ticks), true, ok && t.Holds(ticks)
}

// parseTime takes no offset from UTC, which DuckDB would keep as a part of the value.
func parseTime(s string, t Type) (Const, bool) {
	clock, ok := calendar.ParseClock(s)
	return IntConst(clock.Nanos / t.NanosPerTick()), ok && clock.Offset == 0
}
