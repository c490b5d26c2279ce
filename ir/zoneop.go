package ir

import (
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
)

// The pure ops of time zones. Each is the function that its row names.
const (
	OpZoneFind       Op = firstZoneOp + iota // for a table of zones, and a name
	OpZoneOffset                             // for a table, a zone of it, and an instant in seconds
	OpZoneWallOffset                         // likewise, for a time on the zone's clocks
	OpZoneWritten                            // in a timestamp's text

	opCount
)

var zoneOps = map[Op]OpInfo{
	OpZoneFind:       textual("zone.find", func(table, name, _ Const) Const { return IntConst(zone.Find(table.Str, name.Str)) }, I64, Str, Str),
	OpZoneOffset:     offsetting("zone.offset", zone.Offset),
	OpZoneWallOffset: offsetting("zone.wall.offset", zone.WallOffset),
	OpZoneWritten:    textual("zone.written", func(s, _, _ Const) Const { return IntConst(notation.WrittenZone(s.Str)) }, I64, Str),
}

func offsetting(name string, offset func(table string, zone, second int64) int64) OpInfo {
	return textual(name, func(table, zone, second Const) Const { return IntConst(offset(table.Str, zone.Int(), second.Int())) }, I64, Str, I64, I64)
}
