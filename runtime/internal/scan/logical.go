package scan

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
)

func is(e *format.SchemaElement, converted deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == converted
}

var inMillis, inMicros = format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}

// legacyTypes says what the annotations of older writers mean.
var legacyTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8: &format.StringType{}, deprecated.Enum: &format.EnumType{}, deprecated.Json: &format.JsonType{},
	deprecated.Date: &format.DateType{},

	deprecated.TimeMillis: &format.TimeType{Unit: inMillis}, deprecated.TimestampMillis: &format.TimestampType{Unit: inMillis},
	deprecated.TimeMicros: &format.TimeType{Unit: inMicros}, deprecated.TimestampMicros: &format.TimestampType{Unit: inMicros},

	deprecated.Int8: &format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Uint8: &format.IntType{BitWidth: 8},
	deprecated.Int16: &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Uint16: &format.IntType{BitWidth: 16},
	deprecated.Int32: &format.IntType{BitWidth: 32, IsSigned: true}, deprecated.Uint32: &format.IntType{BitWidth: 32},
	deprecated.Int64: &format.IntType{BitWidth: 64, IsSigned: true}, deprecated.Uint64: &format.IntType{BitWidth: 64},
}

// form is a type, and how it is stored.
type form struct {
	kind    ir.Kind
	storage Storage
	width   int
}

var physicalForms = map[format.Type]form{
	format.Boolean: {ir.Boolean, Bits, 0}, format.Int32: {ir.Integer, Signed32, 4}, format.Int64: {ir.BigInt, Signed64, 8},
	format.Int96: {ir.Timestamp, Int96, 12}, format.Float: {ir.Float, Float32, 4}, format.Double: {ir.Double, Float64, 8},
	format.ByteArray: {ir.Blob, Bytes, 0},
}

var integerForms = map[format.IntType]form{
	{BitWidth: 8, IsSigned: true}: {ir.TinyInt, Signed32, 4}, {BitWidth: 8}: {ir.UTinyInt, Unsigned8, 4},
	{BitWidth: 16, IsSigned: true}: {ir.SmallInt, Signed32, 4}, {BitWidth: 16}: {ir.USmallInt, Unsigned16, 4},
	{BitWidth: 32, IsSigned: true}: {ir.Integer, Signed32, 4}, {BitWidth: 32}: {ir.UInteger, Unsigned32, 4},
	{BitWidth: 64, IsSigned: true}: {ir.BigInt, Signed64, 8}, {BitWidth: 64}: {ir.UBigInt, Unsigned64, 8},
}

// misannotated stands for the type of a column whose annotation cannot apply to its physical type.
const misannotated = "INVALID"

// resolve gives a flat column the type that DuckDB gives it, or names that type as unsupported.
func (c *Column) resolve(e *format.SchemaElement) {
	plain := physicalForms[c.physical]
	if c.physical == format.FixedLenByteArray && e.TypeLength.V > 0 {
		plain = form{ir.Blob, FixedBytes, int(e.TypeLength.V)}
	}
	c.Width = plain.width
	c.accept(plain.kind.Type(), plain.storage, plain.storage != Unreadable)
	logical := e.LogicalType.Value
	switch {
	case logical != nil || !e.ConvertedType.Valid:
	case is(e, deprecated.Decimal):
		logical = &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case is(e, deprecated.Interval):
		c.refuse("INTERVAL")
	default:
		logical = legacyTypes[e.ConvertedType.V]
	}
	if c.Storage != Unreadable {
		c.annotate(logical)
	}
}

// annotate leaves the physical type for an annotation that it does not know.
func (c *Column) annotate(logical format.LogicalTypeValue) {
	switch logical := logical.(type) {
	case *format.NullType:
		c.Type, c.Storage, c.Width, c.AllNull = ir.Integer.Type(), Signed32, 4, true
	case *format.StringType, *format.EnumType:
		c.accept(ir.Varchar.Type(), c.Storage, c.Type.Kind == ir.Blob)
	case *format.JsonType:
		c.accept(ir.JSON.Type(), c.Storage, c.Type.Kind == ir.Blob)
	case *format.DateType:
		c.accept(ir.Date.Type(), Signed32, c.Storage == Signed32)
	case *format.IntType:
		integer := integerForms[*logical]
		c.accept(integer.kind.Type(), integer.storage, c.Type.IsInteger() && c.Width == integer.width)
	case *format.DecimalType:
		c.resolveDecimal(ir.DecimalType(int(logical.Precision), int(logical.Scale)))
	case *format.TimestampType:
		c.resolveTimestamp(logical.IsAdjustedToUTC, lengthOf(logical.Unit))
	case *format.TimeType:
		c.resolveTime(logical.IsAdjustedToUTC, lengthOf(logical.Unit))
	case *format.UUIDType:
		c.accept(ir.UUID.Type(), UUID, c.Storage == FixedBytes && c.Width == 16)
	case *format.Float16Type:
		c.accept(ir.Float.Type(), Float16, c.Storage == FixedBytes && c.Width == 2)
	case *format.GeometryType, *format.GeographyType:
		c.refuse("GEOMETRY")
	}
}

func (c *Column) refuse(typeName string) {
	c.Type, c.Storage, c.Unsupported = ir.Type{}, Unreadable, typeName
}

func (c *Column) accept(t ir.Type, storage Storage, storedSuitably bool) {
	if c.Type, c.Storage = t, storage; !storedSuitably {
		c.refuse(misannotated)
	}
}

// maxDecimalWidth allows for writers that pad a decimal far past the 16 bytes that it can need.
const maxDecimalWidth = 64

func (c *Column) resolveDecimal(t ir.Type) {
	valid, inBytes := ir.ValidDecimal(t.Precision, t.Scale), c.Type.Kind == ir.Blob
	switch {
	case inBytes && t.Precision > ir.MaxPrecision && 0 <= t.Scale && t.Scale <= t.Precision:
		c.convertHugeDecimals(t.Scale)
	case valid && inBytes && (c.Storage == Bytes || c.Width > maxDecimalWidth):
		c.convertDecimals(t)
	case inBytes:
		c.accept(t, BigEndian, valid)
	default:
		c.accept(t, c.Storage, valid && c.Type.IsInteger())
	}
}

func lengthOf(unit format.TimeUnit) time.Duration {
	if unit.Value == nil {
		return 0
	}
	return unit.Value.Duration()
}

func (c *Column) resolveTimestamp(zoned bool, unit time.Duration) {
	if c.Storage == Int96 { // it has a unit of its own
		return
	}
	storage := Signed64
	if unit == time.Millisecond {
		storage = Millis64
	}
	c.accept(ir.TimestampType(zoned, unit == time.Nanosecond), storage, c.Storage == Signed64 && unit > 0)
}

func (c *Column) resolveTime(zoned bool, unit time.Duration) {
	t := ir.Time.Type()
	if zoned {
		t = ir.TimeTZ.Type()
	}
	switch {
	case unit == time.Millisecond:
		c.accept(t, ClockMillis, c.Storage == Signed32)
	case unit == time.Nanosecond && zoned:
		c.accept(t, ClockNanosAsMicros, c.Storage == Signed64)
	case unit == time.Nanosecond:
		c.accept(ir.TimeNS.Type(), ClockNanos, c.Storage == Signed64)
	default:
		c.accept(t, ClockMicros, c.Storage == Signed64 && unit > 0)
	}
}
