package structs

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// OwnTypes are the value types of the package runtime, which imports this one.
type OwnTypes struct {
	Decimal, Date, Interval reflect.Type
	// NumberOf is given a Decimal, DayOf a Date, and SpanOf an Interval.
	NumberOf func(reflect.Value) Number
	DayOf    func(reflect.Value) Day
	SpanOf   func(reflect.Value) Span
}

// Span is an interval.
type Span struct {
	Months, Days int32
	Microseconds int64
}

// Number is Unscaled / 10^Scale.
type Number struct {
	Unscaled int128.Int
	Scale    int
}

// Day is a date, which need not exist.
type Day struct{ Year, Month, Day int64 }

// valueCopy is one field's values in every row.
type valueCopy interface {
	grow(rows int)
	add(v reflect.Value)
	// skip takes the place of a NULL.
	skip()
	// sqlType is the column's type where no schema declares one.
	sqlType() ir.Type
	readsAs(t ir.Type) bool
	// at fails if the row's value does not fit.
	at(row int, as ir.Type) (ir.Const, error)
}

// copyOf is a valueCopy that keeps each value as a T.
type copyOf[T any] struct {
	values []T

	kind    ir.Kind
	take    func(reflect.Value) T
	accepts func(ir.Type) bool
	convert func(T, ir.Type) (ir.Const, error)
}

func newCopy[T any](kind ir.Kind, take func(reflect.Value) T, accepts func(ir.Type) bool, convert func(T, ir.Type) (ir.Const, error)) *copyOf[T] {
	return &copyOf[T]{kind: kind, take: take, accepts: accepts, convert: convert}
}

func (c *copyOf[T]) grow(rows int)          { c.values = slices.Grow(c.values, rows) }
func (c *copyOf[T]) add(v reflect.Value)    { c.values = append(c.values, c.take(v)) }
func (c *copyOf[T]) skip()                  { c.values = append(c.values, *new(T)) }
func (c *copyOf[T]) sqlType() ir.Type       { return c.kind.Type() }
func (c *copyOf[T]) readsAs(t ir.Type) bool { return c.accepts(t) }

func (c *copyOf[T]) at(row int, as ir.Type) (ir.Const, error) { return c.convert(c.values[row], as) }

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	uuidType     = reflect.TypeFor[uuid.UUID]()
	jsonType     = reflect.TypeFor[json.RawMessage]()
	valuerType   = reflect.TypeFor[driver.Valuer]()
)

// isValue reports whether a struct is a single value in SQL.
func (own OwnTypes) isValue(t reflect.Type) bool {
	return slices.ContainsFunc([]reflect.Type{own.Decimal, own.Date, own.Interval, timeType}, t.ConvertibleTo)
}

// copyFor returns an empty copy for values of a Go type, or nil if that is not supported. outer has the types that it is within.
func (own OwnTypes) copyFor(t reflect.Type, outer []reflect.Type) valueCopy {
	isLike := func(known reflect.Type) bool { return t.Kind() == known.Kind() && t.ConvertibleTo(known) }
	isKnown := t == own.Decimal || t == own.Date || t == own.Interval || t == uuidType
	switch {
	case !isKnown && reflect.PointerTo(t).Implements(valuerType):
		return nil // its meaning is not that of its underlying type, and only a value would tell what it is
	case isLike(own.Decimal):
		take := func(v reflect.Value) Number { return own.NumberOf(v.Convert(own.Decimal)) }
		return decimalCopy{newCopy(ir.Decimal, take, ir.Type.IsNumeric, convertNumber)}
	case isLike(own.Date):
		take := func(v reflect.Value) Day { return own.DayOf(v.Convert(own.Date)) }
		return newCopy(ir.Date, take, ir.Type.IsTemporal, convertDay)
	case isLike(own.Interval):
		take := func(v reflect.Value) Span { return own.SpanOf(v.Convert(own.Interval)) }
		return newCopy(ir.Interval, take, isKind(ir.Interval), convertSpan)
	case isLike(timeType):
		return newCopy(ir.Timestamp, takeAs[time.Time], ir.Type.IsTemporal, convertTime)
	case isLike(uuidType):
		return newCopy(ir.UUID, takeAs[uuid.UUID], isKind(ir.UUID), exactly(ir.UUIDConst))
	case t == durationType:
		return newCopy(ir.Time, takeAs[time.Duration], func(as ir.Type) bool { return as.IsTime() || as.Kind == ir.Interval }, convertDuration)
	case t == jsonType:
		return newCopy(ir.JSON, takeBytes, isText, convertText)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return newCopy(ir.Blob, takeBytes, isText, convertText)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map || t.Kind() == reflect.Struct:
		return own.copyForNested(t, outer)
	}
	return copyForBasic(t.Kind())
}

var (
	signedKinds = map[reflect.Kind]ir.Kind{
		reflect.Int8: ir.TinyInt, reflect.Int16: ir.SmallInt, reflect.Int32: ir.Integer, reflect.Int64: ir.BigInt, reflect.Int: ir.BigInt,
	}
	unsignedKinds = map[reflect.Kind]ir.Kind{
		reflect.Uint8: ir.UTinyInt, reflect.Uint16: ir.USmallInt, reflect.Uint32: ir.UInteger, reflect.Uint64: ir.UBigInt, reflect.Uint: ir.UBigInt,
	}
)

func copyForBasic(kind reflect.Kind) valueCopy {
	if integer, ok := signedKinds[kind]; ok {
		convert := func(v int64, as ir.Type) (ir.Const, error) {
			return convertNumber(Number{Unscaled: int128.From64(v)}, as)
		}
		return newCopy(integer, reflect.Value.Int, ir.Type.IsNumeric, convert)
	}
	if integer, ok := unsignedKinds[kind]; ok {
		convert := func(v uint64, as ir.Type) (ir.Const, error) {
			return convertNumber(Number{Unscaled: int128.Int{Lo: v}}, as)
		}
		return newCopy(integer, reflect.Value.Uint, ir.Type.IsNumeric, convert)
	}
	switch kind {
	case reflect.Bool:
		return newCopy(ir.Boolean, reflect.Value.Bool, isKind(ir.Boolean), exactly(ir.BoolConst))
	case reflect.Float32:
		return newCopy(ir.Float, reflect.Value.Float, ir.Type.IsFloat, exactly(ir.FloatConst))
	case reflect.Float64:
		return newCopy(ir.Double, reflect.Value.Float, func(as ir.Type) bool { return as.Kind == ir.Double || as.Kind == ir.Decimal }, convertDouble)
	case reflect.String:
		return newCopy(ir.Varchar, reflect.Value.String, isText, convertText)
	}
	return nil
}

func takeAs[T any](v reflect.Value) T {
	value, _ := reflect.TypeAssert[T](v.Convert(reflect.TypeFor[T]()))
	return value
}

func takeBytes(v reflect.Value) string { return string(v.Bytes()) }

func isText(t ir.Type) bool { return t.Rep() == ir.Str && !t.IsNested() }

func isKind(kind ir.Kind) func(ir.Type) bool {
	return func(t ir.Type) bool { return t.Kind == kind }
}

// exactly is the conversion of values that always fit.
func exactly[T any](constOf func(T) ir.Const) func(T, ir.Type) (ir.Const, error) {
	return func(v T, _ ir.Type) (ir.Const, error) { return constOf(v), nil }
}

// decimalCopy takes its type from its values.
type decimalCopy struct{ *copyOf[Number] }

func (c decimalCopy) sqlType() ir.Type {
	const usualDigits = 18 // which fit in 64 bits
	scale := 0
	for _, v := range c.values {
		scale = max(scale, v.Scale)
	}
	if scale > usualDigits {
		return ir.DecimalType(ir.MaxPrecision, scale)
	}
	usual := ir.DecimalType(usualDigits, scale)
	for _, v := range c.values {
		if _, err := convertNumber(v, usual); err != nil {
			return ir.DecimalType(ir.MaxPrecision, scale)
		}
	}
	return usual
}

func doesNotFit(value any, t ir.Type) error { return fmt.Errorf("%v does not fit %s", value, t) }

// convertNumber rounds only to a float, as a cast would.
func convertNumber(n Number, as ir.Type) (ir.Const, error) {
	if as.IsFloat() {
		return ir.FloatConst(format.ToFloat(n.Unscaled, n.Scale, as)), nil
	}
	scaled := n.Unscaled
	isExact := true
	if as.Scale > n.Scale {
		factor := int128.Pow10(as.Scale - n.Scale)
		isExact = !scaled.MulOverflows(factor)
		scaled = scaled.Mul(factor)
	} else if as.Scale < n.Scale {
		var rest int128.Int
		scaled, rest = scaled.DivRem(int128.Pow10(n.Scale - as.Scale))
		isExact = rest.IsZero()
	}
	if !isExact || !as.Holds(scaled) {
		return ir.Const{}, doesNotFit(ir.DecimalType(n.Scale+1, n.Scale).Text(ir.WideConst(ir.I128, n.Unscaled)), as)
	}
	return ir.WideConst(as.Rep(), scaled), nil
}

// convertDouble takes a float for the decimal that it is spelled as, as a parameter's is taken.
func convertDouble(f float64, as ir.Type) (ir.Const, error) {
	if as.Kind == ir.Double {
		return ir.FloatConst(f), nil
	}
	c, isExact, err := as.ParseText(strconv.FormatFloat(f, 'g', -1, 64))
	if err != nil || !isExact {
		return ir.Const{}, doesNotFit(f, as)
	}
	return c, nil
}

// moment makes a date or a timestamp of a day and the nanoseconds into it. Digits past the type's unit
// are dropped, as a parameter's are, but a DATE has to be at midnight.
func moment(day, nanos int64, as ir.Type) (_ ir.Const, fits bool) {
	ticks := int128.From64(day).Mul(int128.From64(as.TicksPerDay())).Add(int128.From64(nanos / as.NanosPerTick()))
	infinity := int128.From64(as.Infinity())
	inRange := !infinity.Less(ticks) && !ticks.Less(infinity.Neg())
	return ir.IntConst(ticks.Int64()), inRange && (as.Kind != ir.Date || nanos == 0)
}

func convertDay(d Day, as ir.Type) (ir.Const, error) {
	day := calendar.Days(d.Year, d.Month, d.Day)
	var back Day
	back.Year, back.Month, back.Day = calendar.Civil(day)
	value, fits := moment(day, 0, as)
	if !fits || back != d {
		return value, doesNotFit(fmt.Sprintf("the date %04d-%02d-%02d", d.Year, d.Month, d.Day), as)
	}
	return value, nil
}

func convertTime(t time.Time, as ir.Type) (ir.Const, error) {
	const secondsInDay = 24 * 60 * 60
	day := calendar.FloorDiv(t.Unix(), secondsInDay)
	nanos := (t.Unix()-day*secondsInDay)*int64(time.Second) + int64(t.Nanosecond())
	value, fits := moment(day, nanos, as)
	if !fits {
		return value, doesNotFit(t.UTC(), as)
	}
	return value, nil
}

func convertSpan(span Span, as ir.Type) (ir.Const, error) {
	packed, fits := calendar.PackInterval(int64(span.Months), int64(span.Days), span.Microseconds)
	if !fits {
		return ir.Const{}, doesNotFit(span, as)
	}
	return ir.WideConst(ir.I128, packed), nil
}

func convertDuration(sinceMidnight time.Duration, as ir.Type) (ir.Const, error) {
	if as.Kind == ir.Interval {
		return convertSpan(Span{Microseconds: sinceMidnight.Microseconds()}, as)
	}
	if sinceMidnight < 0 || sinceMidnight > 24*time.Hour {
		return ir.Const{}, doesNotFit(sinceMidnight, as)
	}
	return ir.IntConst(sinceMidnight.Nanoseconds() / as.NanosPerTick()), nil
}

func convertText(text string, as ir.Type) (ir.Const, error) {
	switch {
	case as.Kind != ir.Blob && !utf8.ValidString(text):
		return ir.Const{}, fmt.Errorf("it is not UTF-8, as a %s must be", as)
	case as.Kind == ir.JSON && !json.Valid([]byte(text)):
		return ir.Const{}, errors.New("it is not valid JSON")
	}
	return ir.StrConst(text), nil
}
