package scan

import (
	"cmp"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
)

// Storage is how a PLAIN page holds a column's values. The device's decode.cu has the same numbers.
type Storage uint32

// The storages that are read.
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
	BigEndian // a signed integer of Width bytes
	Bytes     // each value after its 4-byte length
)

// Column is a top-level column of a file.
type Column struct {
	ir.TableColumn
	Storage Storage
	Width   int // of one value in a PLAIN page; 0 for Bits and Bytes

	physical format.Type
	leaf     int
	chunks   []Chunk
	constant *constantPages // if the file does not hold the column
}

// TypeName spells the column's type, supported or not.
func (c *Column) TypeName() string { return cmp.Or(c.Unsupported, c.Type.String()) }

// columnsOf returns the top-level columns of a flattened schema tree, and how many leaves it has.
func columnsOf(schema []format.SchemaElement) (columns []*Column, leaves int, err error) {
	for i := 1; i < len(schema); {
		e := &schema[i]
		c := &Column{leaf: leaves, physical: e.Type.V}
		c.Name, c.Nullable = e.Name, e.RepetitionType.V != format.Required
		switch {
		case e.NumChildren.V > 0:
			c.Unsupported = "STRUCT"
			if is(e, deprecated.List) || is(e, deprecated.Map) {
				c.Unsupported = "LIST"
			}
		case e.RepetitionType.V == format.Repeated:
			c.Unsupported = "LIST"
		default:
			c.resolve(e)
		}
		columns = append(columns, c)
		for pending := 1; pending > 0; i, pending = i+1, pending-1 {
			if i >= len(schema) || schema[i].NumChildren.V < 0 {
				return nil, 0, damaged("the schema is not a tree")
			}
			if pending += int(schema[i].NumChildren.V); schema[i].NumChildren.V == 0 {
				leaves++
			}
		}
	}
	if len(columns) == 0 {
		return nil, 0, damaged("the file has no columns")
	}
	return columns, leaves, nil
}

func is(e *format.SchemaElement, converted deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == converted
}

// legacyTypes says what the annotations of older writers mean.
var legacyTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
	deprecated.UTF8: &format.StringType{}, deprecated.Enum: &format.EnumType{}, deprecated.Json: &format.JsonType{},
	deprecated.Date: &format.DateType{}, deprecated.TimeMillis: &format.TimeType{}, deprecated.TimeMicros: &format.TimeType{},
	deprecated.TimestampMillis: &format.TimestampType{Unit: format.TimeUnit{Value: &format.MilliSeconds{}}},
	deprecated.TimestampMicros: &format.TimestampType{Unit: format.TimeUnit{Value: &format.MicroSeconds{}}},
	deprecated.Int8:            &format.IntType{BitWidth: 8, IsSigned: true}, deprecated.Uint8: &format.IntType{BitWidth: 8},
	deprecated.Int16: &format.IntType{BitWidth: 16, IsSigned: true}, deprecated.Uint16: &format.IntType{BitWidth: 16},
	deprecated.Int32: &format.IntType{BitWidth: 32, IsSigned: true}, deprecated.Uint32: &format.IntType{BitWidth: 32},
	deprecated.Int64: &format.IntType{BitWidth: 64, IsSigned: true}, deprecated.Uint64: &format.IntType{BitWidth: 64},
}

var integerKinds = map[format.IntType]ir.Kind{
	{BitWidth: 8, IsSigned: true}: ir.TinyInt, {BitWidth: 8}: ir.UTinyInt,
	{BitWidth: 16, IsSigned: true}: ir.SmallInt, {BitWidth: 16}: ir.USmallInt,
	{BitWidth: 32, IsSigned: true}: ir.Integer, {BitWidth: 32}: ir.UInteger,
	{BitWidth: 64, IsSigned: true}: ir.BigInt, {BitWidth: 64}: ir.UBigInt,
}

var physicalTypes = map[format.Type]struct {
	kind    ir.Kind
	storage Storage
	width   int
}{
	format.Boolean: {ir.Boolean, Bits, 0}, format.Int32: {ir.Integer, Signed32, 4}, format.Int64: {ir.BigInt, Signed64, 8},
	format.Float: {ir.Float, Float32, 4}, format.Double: {ir.Double, Float64, 8}, format.ByteArray: {ir.Null, Bytes, 0},
}

// resolve gives a flat column the type that DuckDB gives it, or names that type as unsupported.
func (c *Column) resolve(e *format.SchemaElement) {
	plain := physicalTypes[c.physical]
	c.Type, c.Storage, c.Width = plain.kind.Type(), plain.storage, plain.width
	logical := e.LogicalType.Value
	switch {
	case logical != nil || !e.ConvertedType.Valid:
	case is(e, deprecated.Decimal):
		logical = &format.DecimalType{Precision: e.Precision.V, Scale: e.Scale.V}
	case is(e, deprecated.Interval):
		c.refuse("INTERVAL")
		return
	default:
		logical = legacyTypes[e.ConvertedType.V]
	}
	switch logical := logical.(type) {
	case nil, *format.NullType:
		if c.physical == format.Int96 {
			c.refuse("TIMESTAMP_NS")
		} else if plain.kind == ir.Null {
			c.Unsupported = "BLOB"
		}
	case *format.StringType, *format.EnumType:
		c.accept(ir.Varchar.Type(), c.Storage == Bytes)
	case *format.DateType:
		c.accept(ir.Date.Type(), c.Storage == Signed32)
	case *format.IntType:
		c.resolveInteger(integerKinds[*logical].Type())
	case *format.DecimalType:
		c.resolveDecimal(ir.DecimalType(int(logical.Precision), int(logical.Scale)), int(e.TypeLength.V))
	case *format.TimestampType:
		c.resolveTimestamp(logical)
	case *format.TimeType:
		c.refuse("TIME")
	case *format.UUIDType:
		c.refuse("UUID")
	case *format.JsonType:
		c.refuse("JSON")
	default:
		c.refuse("BLOB")
	}
}

func (c *Column) refuse(typeName string) {
	c.Type, c.Storage, c.Unsupported = ir.Type{}, Unreadable, typeName
}

func (c *Column) accept(t ir.Type, storedSuitably bool) {
	if c.Type = t; !storedSuitably {
		c.refuse("BLOB")
	}
}

func (c *Column) resolveInteger(t ir.Type) {
	c.accept(t, t.IsInteger() && (c.Storage == Signed32 && t.Bits() <= 32 || c.Storage == Signed64 && t.Bits() == 64))
	switch c.Type.Kind {
	case ir.UInteger:
		c.Storage = Unsigned32
	case ir.UBigInt:
		c.Storage = Unsigned64
	}
}

// maxDecimalWidth allows for writers that pad a decimal far past the 16 bytes that it can need.
const maxDecimalWidth = 64

func (c *Column) resolveDecimal(t ir.Type, length int) {
	if c.physical == format.FixedLenByteArray && 0 < length && length <= maxDecimalWidth {
		c.Storage, c.Width = BigEndian, length
	}
	c.accept(t, ir.ValidDecimal(t.Precision, t.Scale) && (c.Storage == Signed32 || c.Storage == Signed64 || c.Storage == BigEndian))
}

func (c *Column) resolveTimestamp(t *format.TimestampType) {
	switch {
	case t.IsAdjustedToUTC:
		c.refuse("TIMESTAMPTZ")
	case t.Unit.Value == nil || t.Unit.Value.Duration() == time.Nanosecond:
		c.refuse("TIMESTAMP_NS")
	default:
		c.accept(ir.Timestamp.Type(), c.Storage == Signed64)
		if c.Storage == Signed64 && t.Unit.Value.Duration() == time.Millisecond {
			c.Storage = Millis64
		}
	}
}
