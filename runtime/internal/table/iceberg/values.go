package iceberg

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// Iceberg spells a value in three ways: as JSON in a schema, as bytes in a bound, and as Avro in a partition.

var errWrongShape = errors.New("it is not of the field's type")

// parseDefault takes a value in JSON.
func parseDefault(f *snapshot.Field, written any) (v snapshot.Value, err error) {
	if written == nil || f.Unsupported != "" {
		return v, nil
	}
	v.Filled = true
	object, isObject := written.(map[string]any)
	elements, isList := written.([]any)
	switch {
	case f.Nesting == ir.Null:
		v.Const, err = parseFlat(f.Type, written)
	case f.Nesting == ir.Struct && isObject:
		v.Items, err = parseItems(len(f.Items), func(i int) (snapshot.Value, error) {
			item := &f.Items[i]
			if own, isGiven := object[strconv.Itoa(int(item.ID))]; isGiven {
				return parseDefault(item, own)
			}
			return item.Default, nil
		})
	case f.Nesting == ir.List && isList:
		v.Items, err = parseItems(len(elements), func(i int) (snapshot.Value, error) { return parseDefault(&f.Items[0], elements[i]) })
	case f.Nesting == ir.Map && isObject:
		v.Items, err = parseEntries(f.Items[0].Items, object)
	default:
		err = errWrongShape
	}
	return v, err
}

func parseEntries(keyAndValue []snapshot.Field, object map[string]any) ([]snapshot.Value, error) {
	keys, _ := object["keys"].([]any)
	values, _ := object["values"].([]any)
	if len(keys) != len(values) {
		return nil, errWrongShape
	}
	return parseItems(len(keys), func(i int) (snapshot.Value, error) {
		key, keyErr := parseDefault(&keyAndValue[0], keys[i])
		value, valueErr := parseDefault(&keyAndValue[1], values[i])
		return snapshot.Value{Filled: true, Items: []snapshot.Value{key, value}}, errors.Join(keyErr, valueErr)
	})
}

func parseItems(count int, parse func(i int) (snapshot.Value, error)) (_ []snapshot.Value, err error) {
	items := make([]snapshot.Value, count)
	for i := 0; i < count && err == nil; i++ {
		items[i], err = parse(i)
	}
	return items, err
}

func parseFlat(t ir.Type, written any) (ir.Const, error) {
	var text string
	switch written := written.(type) {
	case string:
		text = written
	case json.Number:
		text = string(written)
	case bool:
		text = strconv.FormatBool(written)
	default:
		return ir.Const{}, errWrongShape
	}
	if t.Kind == ir.Blob {
		bytes, err := hex.DecodeString(text)
		return ir.StrConst(string(bytes)), err
	}
	value, exact, err := t.ParseText(text)
	if err == nil && !exact {
		err = fmt.Errorf("%q has too many digits for a %s", text, t)
	}
	return value, err
}

// decodeBound takes a value's bytes, which may be those of the narrower type that its field had then.
func decodeBound(t ir.Type, bytes []byte) (_ ir.Const, ok bool) {
	isNumber := t.IsInteger() || t.IsTemporal() || t.IsTime()
	var value any = bytes
	switch {
	case t.Kind == ir.UUID: // which Java orders otherwise
		return ir.Const{}, false
	case t.Kind == ir.Boolean && len(bytes) == 1:
		value = bytes[0] != 0
	case isNumber && len(bytes) == 4:
		value = int32(binary.LittleEndian.Uint32(bytes))
	case isNumber && len(bytes) == 8:
		value = int64(binary.LittleEndian.Uint64(bytes))
	case t.IsFloat() && len(bytes) == 4:
		value = math.Float32frombits(binary.LittleEndian.Uint32(bytes))
	case t.IsFloat() && len(bytes) == 8:
		value = math.Float64frombits(binary.LittleEndian.Uint64(bytes))
	}
	bound, ok := fromAvro(t, value)
	return bound, ok && (!t.IsFloat() || !math.IsNaN(bound.Float()))
}

// fromAvro takes a value that is not NULL, without its logical type.
func fromAvro(t ir.Type, value any) (_ ir.Const, ok bool) {
	switch value := value.(type) {
	case bool:
		return ir.BoolConst(value), t.Kind == ir.Boolean
	case int32:
		if t.IsTemporal() { // a date, even if the field is a timestamp by now
			return integerIn(t, int128.From64(int64(value)).Mul(int128.From64(t.TicksPerDay())))
		}
		return fromAvro(t, int64(value))
	case int64:
		if t.IsInteger() || t.IsTemporal() || t.IsTime() {
			return integerIn(t, int128.From64(value))
		}
	case float32:
		return ir.FloatConst(float64(value)), t.IsFloat()
	case float64:
		return ir.FloatConst(value), t.IsFloat()
	case string:
		if t.Kind == ir.UUID {
			id, err := uuid.Parse(value)
			return ir.UUIDConst(id), err == nil
		}
		return ir.StrConst(value), t.Rep() == ir.Str
	case []byte:
		return fromBytes(t, value)
	}
	return ir.Const{}, false
}

func fromBytes(t ir.Type, bytes []byte) (_ ir.Const, ok bool) {
	switch {
	case t.Kind == ir.UUID && len(bytes) == len(uuid.UUID{}):
		return ir.UUIDConst(uuid.UUID(bytes)), true
	case t.Kind == ir.Decimal && len(bytes) > 0:
		unscaled, fits := int128.FromBigEndian(bytes)
		value, ok := integerIn(t, unscaled)
		return value, ok && fits
	}
	return ir.StrConst(string(bytes)), t.Rep() == ir.Str
}

func integerIn(t ir.Type, value int128.Int) (_ ir.Const, ok bool) {
	return ir.WideConst(t.Rep(), value), t.Holds(value)
}
