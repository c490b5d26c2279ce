package runtime

import (
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/gqc-dev/gqc/ir"
)

var (
	dateType     = reflect.TypeFor[Date]()
	decimalType  = reflect.TypeFor[Decimal]()
	intervalType = reflect.TypeFor[Interval]()
	uuidType     = reflect.TypeFor[UUID]()
	timeType     = reflect.TypeFor[time.Time]()
	rawJSONType  = reflect.TypeFor[json.RawMessage]()
)

// newCell chooses the conversion for a type of pointer. Each one reports whether the value fits exactly.
func newCell(column ir.Type, target reflect.Type) cell {
	d := destinationOf(column, target)
	if isForeignScanner(reflect.PointerTo(d.leaf)) {
		return &scannerCell{destination: d}
	}
	isDefinedAs := func(t reflect.Type) bool { return t.Kind() == d.leaf.Kind() && t.ConvertibleTo(d.leaf) }
	switch {
	case column.IsNested() && isComposite(d.leaf):
		return newCompositeCell(d, fillerOf(column, d.leaf))
	case column.Kind == ir.JSON && decodesJSON(d.leaf):
		return newCompositeCell(d, fillFromJSON)
	case d.leaf == reflect.TypeFor[time.Duration]():
		return cellOf(d, toDuration)
	case d.leaf == rawJSONType:
		return cellOf(d, toJSON)
	case d.leaf == reflect.TypeFor[driver.Value]():
		return cellOf(d, toDriverValue)
	case isDefinedAs(reflect.TypeFor[any]()):
		return cellOf(d, toAny)
	case isDefinedAs(reflect.TypeFor[[]byte]()):
		return cellOf(d, toBytes)
	case isDefinedAs(timeType):
		return cellOf(d, toTime)
	case isDefinedAs(dateType):
		return cellOf(d, toDate)
	case isDefinedAs(decimalType):
		return cellOf(d, toDecimal)
	case isDefinedAs(intervalType):
		return cellOf(d, toInterval)
	case isDefinedAs(uuidType):
		return cellOf(d, toUUID)
	}
	return newBasicCell(d)
}

func newBasicCell(d destination) cell {
	switch d.leaf.Kind() {
	case reflect.String:
		return cellOf(d, toString)
	case reflect.Bool:
		return cellOf(d, toBool)
	case reflect.Float32:
		return cellOf(d, toFloat32)
	case reflect.Float64:
		return cellOf(d, toFloat64)
	case reflect.Int:
		return cellOf(d, toSigned[int])
	case reflect.Int8:
		return cellOf(d, toSigned[int8])
	case reflect.Int16:
		return cellOf(d, toSigned[int16])
	case reflect.Int32:
		return cellOf(d, toSigned[int32])
	case reflect.Int64:
		return cellOf(d, toSigned[int64])
	case reflect.Uint:
		return cellOf(d, toUnsigned[uint])
	case reflect.Uint8:
		return cellOf(d, toUnsigned[uint8])
	case reflect.Uint16:
		return cellOf(d, toUnsigned[uint16])
	case reflect.Uint32:
		return cellOf(d, toUnsigned[uint32])
	case reflect.Uint64:
		return cellOf(d, toUnsigned[uint64])
	}
	return cellOf(d, func(ir.Type, ir.Const) (nothing struct{}, fits bool) { return nothing, false })
}

func toSigned[T int | int8 | int16 | int32 | int64](t ir.Type, c ir.Const) (T, bool) {
	n := T(c.Int())
	return n, t.IsInteger() && c.Bits.IsInt64() && int64(n) == c.Int()
}

func toUnsigned[T uint | uint8 | uint16 | uint32 | uint64](t ir.Type, c ir.Const) (T, bool) {
	n := T(c.Bits.Lo)
	return n, t.IsInteger() && c.Bits.Hi == 0 && uint64(n) == c.Bits.Lo
}

// toString copies text, which lies in a buffer that is used again.
func toString(t ir.Type, c ir.Const) (string, bool) {
	if t.Kind == ir.Varchar {
		return strings.Clone(c.Str), true
	}
	return t.Text(c), true
}

func toBool(t ir.Type, c ir.Const) (bool, bool)         { return c.Bool(), t.Kind == ir.Boolean }
func toFloat32(t ir.Type, c ir.Const) (float32, bool)   { return float32(c.Float()), t.Kind == ir.Float }
func toFloat64(t ir.Type, c ir.Const) (float64, bool)   { return c.Float(), t.IsFloat() }
func toDecimal(t ir.Type, c ir.Const) (Decimal, bool)   { return Decimal{c.Bits, t.Scale}, t.IsExact() }
func toInterval(t ir.Type, c ir.Const) (Interval, bool) { return intervalOf(c), t.Kind == ir.Interval }
func toUUID(t ir.Type, c ir.Const) (UUID, bool)         { return c.UUID(), t.Kind == ir.UUID }
func toBytes(t ir.Type, c ir.Const) ([]byte, bool) {
	return []byte(c.Str), t.Rep() == ir.Str && !t.IsNested()
}

func toJSON(t ir.Type, c ir.Const) (json.RawMessage, bool) {
	return json.RawMessage(c.Str), t.Kind == ir.JSON
}

func toDate(t ir.Type, c ir.Const) (Date, bool) {
	return dateOfDays(c.Int()), t.Kind == ir.Date && t.Holds(c.Bits)
}

func toTime(t ir.Type, c ir.Const) (time.Time, bool) {
	return timeOf(t, c.Int()), t.IsTemporal() && t.Holds(c.Bits)
}

func toDuration(t ir.Type, c ir.Const) (time.Duration, bool) {
	return durationOf(t, c.Int()), t.IsTime()
}

// toAny gives gqc's own types where database/sql would have text.
func toAny(t ir.Type, c ir.Const) (any, bool) {
	switch {
	case t.IsNested():
		return nestedToAny(t, c.Str, toAny), true
	case t.Kind == ir.Decimal || t.IsInteger() && !c.Bits.IsInt64():
		return toDecimal(t, c)
	case t.Kind == ir.Date && t.Holds(c.Bits):
		return toDate(t, c)
	case t.IsTime():
		return toDuration(t, c)
	case t.Kind == ir.Interval:
		return toInterval(t, c)
	case t.Kind == ir.UUID:
		return toUUID(t, c)
	case t.Kind == ir.JSON:
		return toJSON(t, c)
	}
	return toDriverValue(t, c)
}

// toDriverValue gives text for what database/sql has no exact type for, such as an infinite date.
func toDriverValue(t ir.Type, c ir.Const) (driver.Value, bool) {
	switch {
	case t.IsNested():
		return nestedToAny(t, c.Str, toDriverValue), true
	case t.Kind == ir.Boolean:
		return c.Bool(), true
	case t.IsFloat():
		return c.Float(), true
	case t.IsInteger() && c.Bits.IsInt64():
		return c.Int(), true
	case t.IsExact():
		return Decimal{c.Bits, t.Scale}.String(), true
	case t.IsTemporal() && t.Holds(c.Bits):
		return timeOf(t, c.Int()), true
	case t.IsTime():
		return timeOfDayText(durationOf(t, c.Int())), true
	case t.Kind == ir.Blob || t.Kind == ir.JSON:
		return []byte(c.Str), true
	}
	return toString(t, c)
}

func timeOfDayText(sinceMidnight time.Duration) string {
	return ir.TimeNS.Type().Text(ir.IntConst(sinceMidnight.Nanoseconds()))
}
