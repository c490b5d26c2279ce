package runtime

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/gqc-dev/gqc/ir"
)

// These methods let gqc's value types serve database/sql, with any driver. A Scan that fails changes nothing.

// Value gives the start of the day in UTC.
func (d Date) Value() (driver.Value, error) {
	if DateOf(d.Time()) != d {
		return nil, fmt.Errorf("there is no day %s", d)
	}
	return d.Time(), nil
}

// Scan takes a time at midnight, or YYYY-MM-DD.
func (d *Date) Scan(src any) error {
	if text, ok := textOf(src); ok {
		return d.UnmarshalText([]byte(text))
	}
	t, ok := src.(time.Time)
	sinceMidnight := t.Hour() + t.Minute() + t.Second() + t.Nanosecond()
	if !ok || sinceMidnight != 0 {
		return doesNotFit(src, d)
	}
	*d = DateOf(t)
	return nil
}

// Value gives the digits.
func (d Decimal) Value() (driver.Value, error) { return d.String(), nil }

// Scan takes digits or an integer.
func (d *Decimal) Scan(src any) error {
	text, ok := textOf(src)
	if n, isInteger := src.(int64); isInteger {
		text = strconv.FormatInt(n, 10)
	} else if !ok {
		return doesNotFit(src, d)
	}
	decimal, err := ParseDecimal(text)
	if err != nil {
		return err
	}
	*d = decimal
	return nil
}

// Value gives the String.
func (i Interval) Value() (driver.Value, error) { return i.String(), nil }

// Scan takes the String.
func (i *Interval) Scan(src any) error {
	text, ok := textOf(src)
	if !ok {
		return doesNotFit(src, i)
	}
	return i.UnmarshalText([]byte(text))
}

// Value gives nil for NULL, and else what database/sql makes of V.
func (n Null[T]) Value() (driver.Value, error) { return sql.Null[T](n).Value() }

// Scan converts as database/sql does, but it rounds no number, and a time.Duration is a time of day.
// It also takes a nested value from gqc's driver into a slice, an array, a struct or a map.
func (n *Null[T]) Scan(src any) error {
	if isNestedDriverValue(src) {
		var value T
		if err := assignDriverValue(reflect.ValueOf(&value).Elem(), src); err != nil {
			return err
		}
		*n = NotNull(value)
		return nil
	}
	if _, isDuration := any(n.V).(time.Duration); isDuration && src != nil {
		text, _ := textOf(src)
		c, _, err := ir.TimeNS.Type().ParseText(text)
		if err != nil {
			return doesNotFit(src, n)
		}
		src = time.Duration(c.Int())
	}
	var scanned sql.Null[T]
	if err := scanned.Scan(src); err != nil {
		return err
	}
	if scanned.Valid && wasRounded(src, reflect.ValueOf(&scanned.V).Elem()) {
		return doesNotFit(src, n)
	}
	*n = Null[T](scanned)
	return nil
}

func wasRounded(src any, value reflect.Value) bool {
	if !value.CanFloat() || isForeignScanner(value.Addr().Type()) {
		return false
	}
	if text, ok := textOf(src); ok {
		src = text
	}
	if value.Kind() == reflect.Float32 {
		return !floatHolds(value.Float(), ir.Float.Type(), src)
	}
	return !floatHolds(value.Float(), ir.Double.Type(), src)
}

func textOf(src any) (string, bool) {
	if bytes, ok := src.([]byte); ok {
		return string(bytes), true
	}
	text, ok := src.(string)
	return text, ok
}

func doesNotFit(src, target any) error {
	if src == nil {
		return fmt.Errorf("a NULL does not fit %T", target)
	}
	return fmt.Errorf("the %T %[1]v does not fit %T", src, target)
}
