package ir

import (
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
)

// Kind is a SQL type without its parameters.
type Kind uint8

// The SQL types. Null is the type of a bare NULL.
const (
	Null Kind = iota
	Boolean
	TinyInt
	SmallInt
	Integer
	BigInt
	HugeInt
	UTinyInt
	USmallInt
	UInteger
	UBigInt
	Float
	Double
	Decimal
	Date
	Timestamp
	Varchar
	TimestampTZ
	TimestampNS
	TimestampTZNS
	Time
	TimeTZ
	TimeNS
	UUID
	Blob
	JSON
	Interval

	// The nested types, whose values are laid out by internal/scalar/nested. Kind.Type does not make them.
	List
	Array
	Map
	Struct
)

var kinds = [...]struct {
	name     string
	rep      Rep
	bits     int // of an integer
	digits   int // that an integer may need
	unsigned bool
}{
	Null:      {name: "NULL", rep: I64},
	Boolean:   {name: "BOOLEAN", rep: Bool},
	TinyInt:   {"TINYINT", I64, 8, 3, false},
	SmallInt:  {"SMALLINT", I64, 16, 5, false},
	Integer:   {"INTEGER", I64, 32, 10, false},
	BigInt:    {"BIGINT", I64, 64, 19, false},
	HugeInt:   {"HUGEINT", I128, 128, 38, false},
	UTinyInt:  {"UTINYINT", I64, 8, 3, true},
	USmallInt: {"USMALLINT", I64, 16, 5, true},
	UInteger:  {"UINTEGER", I64, 32, 10, true},
	UBigInt:   {"UBIGINT", I128, 64, 20, true},
	Float:     {name: "FLOAT", rep: F64},
	Double:    {name: "DOUBLE", rep: F64},
	Decimal:   {name: "DECIMAL"},
	Date:      {name: "DATE", rep: I64},
	Timestamp: {name: "TIMESTAMP", rep: I64},
	Varchar:   {name: "VARCHAR", rep: Str},

	TimestampTZ:   {name: "TIMESTAMP WITH TIME ZONE", rep: I64},
	TimestampNS:   {name: "TIMESTAMP_NS", rep: I64},
	TimestampTZNS: {name: "TIMESTAMPTZ_NS", rep: I64},
	Time:          {name: "TIME", rep: I64},
	TimeTZ:        {name: "TIME WITH TIME ZONE", rep: I64},
	TimeNS:        {name: "TIME_NS", rep: I64},
	UUID:          {name: "UUID", rep: I128},
	Blob:          {name: "BLOB", rep: Str},
	JSON:          {name: "JSON", rep: Str},
	Interval:      {name: "INTERVAL", rep: I128},

	List:   {name: "LIST", rep: Str},
	Array:  {name: "ARRAY", rep: Str},
	Map:    {name: "MAP", rep: Str},
	Struct: {name: "STRUCT", rep: Str},
}

// The most digits that a decimal can have in 64 and in 128 bits.
const (
	MaxNarrowPrecision = 18
	MaxPrecision       = 38
)

// Type is a SQL type. Only decimals have a precision and a scale.
type Type struct {
	Kind             Kind
	Precision, Scale int
	nesting          *nesting
}

// Type returns the type of a kind that has no parameters.
func (k Kind) Type() Type { return Type{Kind: k} }

// DecimalType returns DECIMAL(precision, scale).
func DecimalType(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// TimestampType returns one of the four timestamps. Those not in nanoseconds are in microseconds.
func TimestampType(zoned, nanos bool) Type {
	switch {
	case zoned && nanos:
		return TimestampTZNS.Type()
	case zoned:
		return TimestampTZ.Type()
	case nanos:
		return TimestampNS.Type()
	}
	return Timestamp.Type()
}

// ValidDecimal reports whether DECIMAL(precision, scale) exists.
func ValidDecimal(precision, scale int) bool {
	return 1 <= precision && precision <= MaxPrecision && 0 <= scale && scale <= precision
}

// Rep returns how values of t are computed on: a decimal as a scaled integer, a date or a timestamp
// as ticks since 1970 in UTC, a time as ticks since midnight, a FLOAT as the double that equals it,
// and a UUID as its bits with the first inverted, so that it orders as a signed number.
func (t Type) Rep() Rep {
	switch {
	case t.Kind != Decimal:
		return kinds[t.Kind].rep
	case t.Precision <= MaxNarrowPrecision:
		return I64
	}
	return I128
}

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return t.Bits() > 0 }

// IsUnsigned reports whether t is an unsigned integer.
func (t Type) IsUnsigned() bool { return kinds[t.Kind].unsigned }

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Kind == Float || t.Kind == Double }

// IsExact reports whether t is an integer or a decimal.
func (t Type) IsExact() bool { return t.IsInteger() || t.Kind == Decimal }

// IsNumeric reports whether t is exact or a float.
func (t Type) IsNumeric() bool { return t.IsExact() || t.IsFloat() }

// IsTemporal reports whether t is a date or a timestamp.
func (t Type) IsTemporal() bool {
	return t.Kind == Date || t == TimestampType(t.IsZoned(), t.InNanos())
}

// IsTime reports whether t is a time of day.
func (t Type) IsTime() bool { return t.Kind == Time || t.Kind == TimeTZ || t.Kind == TimeNS }

// IsZoned reports whether t has a time zone. Such a timestamp is an instant, and such a time is in UTC.
func (t Type) IsZoned() bool {
	return t.Kind == TimestampTZ || t.Kind == TimestampTZNS || t.Kind == TimeTZ
}

// InNanos reports whether t counts nanoseconds.
func (t Type) InNanos() bool {
	return t.Kind == TimestampNS || t.Kind == TimestampTZNS || t.Kind == TimeNS
}

// TicksPerDay is the length of a day in the unit of a date, a timestamp or a time.
func (t Type) TicksPerDay() int64 {
	switch {
	case t.Kind == Date:
		return 1
	case t.InNanos():
		return calendar.DayInNanos
	}
	return calendar.Day
}

// Bits is the width of an integer type.
func (t Type) Bits() int { return kinds[t.Kind].bits }

// AsDecimal returns the decimal type that stands for an exact type in arithmetic.
func (t Type) AsDecimal() Type {
	if t.Kind == Decimal {
		return t
	}
	return DecimalType(kinds[t.Kind].digits, 0)
}

// Range returns the least and greatest unscaled value of an exact type, or the finite extremes of
// a date, a timestamp or a time.
func (t Type) Range() (lo, hi int128.Int) {
	switch t.Kind {
	case Decimal:
		hi = int128.Pow10(t.Precision).Sub(int128.From64(1))
	case Date:
		hi = int128.From64(math.MaxInt32 - 1)
	case Timestamp, TimestampTZ, TimestampNS, TimestampTZNS:
		hi = int128.From64(math.MaxInt64 - 1)
	case Time, TimeTZ, TimeNS:
		return int128.Int{}, int128.From64(t.TicksPerDay()) // 24:00:00 is a time
	case HugeInt, UUID, Interval:
		return int128.Min, int128.Max
	default:
		all := uint64(math.MaxUint64) >> (64 - t.Bits())
		if t.IsUnsigned() {
			return int128.Int{}, int128.Int{Lo: all}
		}
		return int128.From64(^int64(all >> 1)), int128.Int{Lo: all >> 1}
	}
	return hi.Neg(), hi
}

// Holds reports whether the unscaled value v is within t's Range.
func (t Type) Holds(v int128.Int) bool {
	lo, hi := t.Range()
	return !v.Less(lo) && !hi.Less(v)
}

// Covers reports whether every value of type from is exactly a value of t. Nested ones must have the same bytes too.
func (t Type) Covers(from Type) bool {
	switch {
	case t == from || t.Kind == Double && from.Kind == Float || t.Kind == Varchar && from.Kind == JSON:
		return true
	case t.IsNested() && from.IsNested():
		return t.coversNested(from)
	case !t.IsExact() || !from.IsExact() || t.Scale < from.Scale:
		return false
	}
	lo, hi := from.Range()
	factor := int128.Pow10(t.Scale - from.Scale)
	return !lo.MulOverflows(factor) && !hi.MulOverflows(factor) && t.Holds(lo.Mul(factor)) && t.Holds(hi.Mul(factor))
}
