package runtime

import (
	"cmp"
	"database/sql"
	"fmt"
	"reflect"
	"time"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// isNestedDriverValue reports whether src is what toDriverValue makes of a nested value.
func isNestedDriverValue(src any) bool {
	switch src.(type) {
	case []any, map[string]any, map[any]any:
		return true
	}
	return false
}

// assignDriverValue converts such a value, or a part of one, into a place that holds its type's zero.
func assignDriverValue(place reflect.Value, src any) error {
	target := place.Addr().Interface()
	d := destinationOf(ir.Type{}, reflect.TypeOf(target))
	if src == nil {
		return d.checkNullable()
	}
	leaf := reflect.New(d.leaf)
	var err error
	switch scanner, isScanner := leaf.Interface().(sql.Scanner); {
	case isScanner:
		err = scanner.Scan(src)
	case reflect.TypeOf(src).AssignableTo(d.leaf):
		leaf.Elem().Set(reflect.ValueOf(src))
	case isNestedDriverValue(src):
		err = assignItems(leaf.Elem(), reflect.ValueOf(src))
	default:
		err = assignSingle(leaf, src)
	}
	d.set(target, leaf.Elem(), false)
	return err
}

func assignItems(place, src reflect.Value) (err error) {
	to := place.Type()
	switch {
	case src.Kind() == reflect.Slice && (to.Kind() == reflect.Slice || to.Kind() == reflect.Array && to.Len() == src.Len()):
		if to.Kind() == reflect.Slice {
			place.Set(reflect.MakeSlice(to, src.Len(), src.Len()))
		}
		for i := range src.Len() {
			err = cmp.Or(err, assignDriverValue(place.Index(i), src.Index(i).Interface()))
		}
		return err
	case src.Kind() == reflect.Map && to.Kind() == reflect.Map:
		return assignEntries(place, src)
	case to.Kind() == reflect.Struct && isComposite(to):
		return assignFields(place, src.Interface())
	}
	return doesNotFit(src.Interface(), place.Interface())
}

func assignEntries(place, src reflect.Value) error {
	to := place.Type()
	place.Set(reflect.MakeMapWithSize(to, src.Len()))
	for srcKey, srcValue := range src.Seq2() {
		key, value := reflect.New(to.Key()).Elem(), reflect.New(to.Elem()).Elem()
		if err := cmp.Or(assignDriverValue(key, srcKey.Interface()), assignDriverValue(value, srcValue.Interface())); err != nil {
			return err
		}
		place.SetMapIndex(key, value)
	}
	if place.Len() < src.Len() {
		return fmt.Errorf("two keys are the same in a %s", to)
	}
	return nil
}

func assignFields(place reflect.Value, src any) error {
	fields := govalue.Fields(place.Type(), isValueStruct)
	values, _ := src.([]any) // of a tuple
	byName, _ := src.(map[string]any)
	byIndex := map[int]any{}
	for i, value := range values {
		byIndex[i] = value
	}
	for name, value := range byName {
		if i := govalue.FindField(fields, name); i >= 0 {
			byIndex[i] = value
		}
	}
	if len(byIndex) != len(fields) || len(fields) == 0 {
		return doesNotFit(src, place.Interface())
	}
	for i, declared := range fields {
		field, err := fieldToSet(place, declared.Index)
		if err == nil {
			err = assignDriverValue(field, byIndex[i])
		}
		if err != nil {
			return fmt.Errorf("field %q: %w", declared.SQLName, err)
		}
	}
	return nil
}

// assignSingle finds the SQL value that a driver's stands for, and scans that.
func assignSingle(pointer reflect.Value, src any) error {
	to := pointer.Type().Elem()
	var kind ir.Kind
	switch src := src.(type) {
	case bool:
		kind = ir.Boolean
	case int64:
		kind = ir.BigInt
	case float64:
		kind = ir.Double
		if to.Kind() == reflect.Float32 {
			kind = ir.Float
		}
	case time.Time:
		kind = ir.Timestamp
		if src.Nanosecond()%int(time.Microsecond) != 0 {
			kind = ir.TimestampNS
		}
	case []byte:
		kind = ir.Blob
		if to == rawJSONType || decodesJSON(to) {
			kind = ir.JSON
		}
	default:
		kind = ir.Varchar
		if to == reflect.TypeFor[time.Duration]() {
			kind = ir.TimeNS
		} else if pointer.Elem().CanUint() {
			kind = ir.UBigInt
		}
	}
	value, err := paramReader{}.convertParam(src, kind.Type())
	if err != nil {
		return err
	}
	c := newCell(kind.Type(), pointer.Type())
	if err := c.load(&column.Column{Values: &column.Constant{Const: value}}, 0); err != nil {
		return err
	}
	c.store(pointer.Interface())
	return nil
}
