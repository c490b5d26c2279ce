package parquet

import (
	"encoding/binary"
	"math"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Storage is how a PLAIN page holds a column's values. The device's storage.cuh mirrors this file.
type Storage uint32

// The storages that both executors decode.
const (
	Unreadable Storage = iota
	Bits
	Signed32
	Unsigned32
	Signed64
	Unsigned64
	Millis64 // a timestamp, to be scaled to microseconds
	Float32
	Float64
	BigEndian  // a signed integer of Width bytes
	Bytes      // each value after its 4-byte length
	FixedBytes // Width bytes
	Unsigned8  // in 32 bits, whose others some writers fill with its top bit
	Unsigned16
	Float16
	Int96 // nanoseconds since midnight, then a Julian day
	UUID
	// Times of day, which must lie within one.
	ClockMillis
	ClockMicros
	ClockNanos
	ClockNanosAsMicros
	Interval // months, days and milliseconds, in 32 bits each
)

// integer reads the value at the start of b, and reports whether it is in range.
func (c *Column) integer(b []byte) (int128.Int, bool) {
	switch c.Storage {
	case BigEndian:
		return int128.FromBigEndian(b[:c.Width])
	case UUID:
		return ir.UUIDConst(uuid.UUID(b)).Bits, true
	case Interval: // DuckDB writes negative months and days, and no negative time
		months, days := int32(binary.LittleEndian.Uint32(b)), int32(binary.LittleEndian.Uint32(b[4:]))
		return calendar.PackInterval(int64(months), int64(days), 1000*int64(binary.LittleEndian.Uint32(b[8:])))
	case Unsigned64:
		return int128.Int{Lo: binary.LittleEndian.Uint64(b)}, true
	case Int96:
		return fromInt96(int64(binary.LittleEndian.Uint64(b)), int32(binary.LittleEndian.Uint32(b[8:]))), true
	}
	v := int64(int32(binary.LittleEndian.Uint32(b)))
	if c.Width == 8 {
		v = int64(binary.LittleEndian.Uint64(b))
	}
	switch c.Storage {
	case Unsigned8:
		v = int64(uint8(v))
	case Unsigned16:
		v = int64(uint16(v))
	case Unsigned32:
		v = int64(uint32(v))
	case Millis64:
		if v != math.MaxInt64 && v != -math.MaxInt64 { // DuckDB's infinities
			return int128.From64(v).Mul(int128.From64(1000)), true
		}
	case ClockMillis:
		return int128.From64(v * 1000), uint64(v*1000) <= uint64(calendar.Day)
	case ClockMicros:
		return int128.From64(v), uint64(v) <= uint64(calendar.Day)
	case ClockNanos:
		return int128.From64(v), uint64(v) <= uint64(calendar.DayInNanos)
	case ClockNanosAsMicros:
		return int128.From64(v / 1000), uint64(v) <= uint64(calendar.DayInNanos)
	}
	return int128.From64(v), true
}

func fromInt96(nanos int64, julianDay int32) int128.Int {
	const epoch = 2440588 * calendar.Day
	micros := int128.From64(int64(julianDay)).Mul(int128.From64(calendar.Day)).Add(int128.From64(nanos / 1000))
	if micros.IsInt64() {
		return int128.From64(micros.Int64() - epoch) // Spark adds the epoch in 64 bits, which may wrap
	}
	return micros.Sub(int128.From64(epoch))
}
