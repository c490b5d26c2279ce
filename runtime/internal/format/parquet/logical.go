package parquet

import (
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
)

func is(e *spec.SchemaElement, converted deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == converted
}

var inMillis, inMicros = spec.TimeUnit{Value: &spec.MilliSeconds{}}, spec.TimeUnit{Value: &spec.MicroSeconds{}}

// legacyTypes says what the annotations of older writers mean.
var legacyTypes = map[deprecated.ConvertedType]spec.LogicalTypeValue{
	deprecated.UTF8: &spec.StringType{}, deprecated.Enum: &spec.EnumType{}, deprecated.Json: &spec.JsonType{},
	deprecated.Date: &spec.DateType{},

	deprecated.TimeMillis: &spec.TimeType{Unit: inMillis}, deprecated.TimestampMillis: &spec.TimestampType{Unit: inMillis},
	deprecated.TimeMicros: &spec.TimeType{Unit: inMicros}, deprecated.TimestampMicros: &spec.TimestampType{Unit: inMicros},

	deprecated.Int8: &spec.IntType{BitWidth: 8, IsSigned: true}, deprecated.Uint8: &spec.IntType{BitWidth: 8},
	deprecated.Int16: &spec.IntType{BitWidth: 16, IsSigned: true}, deprecated.Uint16: &spec.IntType{BitWidth: 16},
	deprecated.Int32: &spec.IntType{BitWidth: 32, IsSigned: true}, deprecated.Uint32: &spec.IntType{BitWidth: 32},
	deprecated.Int64: &spec.IntType{BitWidth: 64, IsSigned: true}, deprecated.Uint64: &spec.IntType{BitWidth: 64},
}

// form is a type, and how it is stored.
type form struct {
	kind    ir.Kind
	storage Storage
	width   int
}

var physicalForms = map[spec.Type]form{
	spec.Boolean: {ir.Boolean, Bits, 0}, spec.Int32: {ir.Integer, Signed32, 4}, spec.Int64: {ir.BigInt, Signed64, 8},
	spec.Int96: {ir.Timestamp, Int96, 12}, spec.Float: {ir.Float, Float32, 4}, spec.Double: {ir.Double, Float64, 8},
	spec.ByteArray: {ir.Blob, Bytes, 0},
}

var integerForms = map[spec.IntType]form{
	{BitWidth: 8, IsSigned: true}: {ir.TinyInt, Signed32, 4}, {BitWidth: 8}: {ir.UTinyInt, Unsigned8, 4},
	{BitWidth: 16, IsSigned: true}: {ir.SmallInt, Signed32, 4}, {BitWidth: 16}: {ir.USmallInt, Unsigned16, 4},
	{BitWidth: 32, IsSigned: true}: {ir.Integer, Signed32, 4}, {BitWidth: 32}: {ir.UInteger, Unsigned32, 4},
	{BitWidth: 64, IsSigned: true}: {ir.BigInt, Signed64, 8}, {BitWidth: 64}: {ir.UBigInt, Unsigned64, 8},
}

// misannotated stands for the type of a column whose annotation cannot apply to its physical type.
const misannotated = "INVALID"

// resolve gives a flat column the type that DuckDB gives it, or names that type as unsupported.
func (c *Column) resolve(e *spec.SchemaElement) {
	plain := physicalForms[c.physical]
	if c.physical == spec.FixedLenByteArray && e.TypeLength.V > 0 {
		plain = form{ir.Blob, FixedBytes, int(e.TypeLength.V)}
	}
	c.Width = plain.width
	c.accept(plain.kind.Type(), plain.storage, plain.storage != Unreadable)
	logical := e.LogicalType.Value
	switch {
	case logical != nil || !e.ConvertedType.Valid:
	case is(e, deprecated.Decimal):
		logical = &spec.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case is(e, deprecated.Interval):
		c.accept(ir.Interval.Type(), Interval, c.Storage == FixedBytes && c.Width == 12)
	default:
		logical = legacyTypes[e.ConvertedType.V]
	}
	if c.Storage != Unreadable {
		c.annotate(logical)
	}
}

// annotate leaves the physical type for an annotation that it does not know.
func (c *Column) annotate(logical spec.LogicalTypeValue) {
	switch logical := logical.(type) {
	case *spec.NullType:
		c.Type = ir.Integer.Type()
		c.Storage, c.Width = Signed32, 4
		c.allNull = true
	case *spec.StringType, *spec.EnumType:
		c.accept(ir.Varchar.Type(), c.Storage, c.Type.Kind == ir.Blob)
	case *spec.JsonType:
		c.accept(ir.JSON.Type(), c.Storage, c.Type.Kind == ir.Blob)
	case *spec.DateType:
		c.accept(ir.Date.Type(), Signed32, c.Storage == Signed32)
	case *spec.IntType:
		integer := integerForms[*logical]
		c.accept(integer.kind.Type(), integer.storage, c.Type.IsInteger() && c.Width == integer.width)
	case *spec.DecimalType:
		c.resolveDecimal(ir.DecimalType(int(logical.Precision), int(logical.Scale)))
	case *spec.TimestampType:
		c.resolveTimestamp(logical.IsAdjustedToUTC, lengthOf(logical.Unit))
	case *spec.TimeType:
		c.resolveTime(logical.IsAdjustedToUTC, lengthOf(logical.Unit))
	case *spec.UUIDType:
		c.accept(ir.UUID.Type(), UUID, c.Storage == FixedBytes && c.Width == 16)
	case *spec.Float16Type:
		c.accept(ir.Float.Type(), Float16, c.Storage == FixedBytes && c.Width == 2)
	case *spec.GeometryType, *spec.GeographyType:
		c.refuse("GEOMETRY")
	}
}

func (c *Column) refuse(typeName string) {
	c.Type, c.Storage, c.Unsupported = ir.Type{}, Unreadable, typeName
}

func (c *Column) accept(t ir.Type, storage Storage, storedSuitably bool) {
	c.Type, c.Storage = t, storage
	if !storedSuitably {
		c.refuse(misannotated)
	}
}

// maxDecimalWidth allows for writers that pad a decimal far past the 16 bytes that it can need.
const maxDecimalWidth = 64

func (c *Column) resolveDecimal(t ir.Type) {
	valid := ir.ValidDecimal(t.Precision, t.Scale)
	inBytes := c.Type.Kind == ir.Blob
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

func lengthOf(unit spec.TimeUnit) time.Duration {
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
