package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"

	"github.com/gqc-dev/gqc/runtime"
)

// readValues returns a set of values for each row that a client sends, and about what they take.
func readValues(reader flight.MessageReader, params []runtime.Column, limit int64) (sets []map[string]any, size int64, err error) {
	c := &converter{limit: limit}
	for reader.Next() {
		batch := reader.RecordBatch()
		names, err := namesFor(batch.Schema(), params)
		if err != nil {
			return nil, 0, err
		}
		for row := 0; row < int(batch.NumRows()) && len(names) > 0 && c.err == nil; row++ {
			values := map[string]any{}
			for i, name := range names {
				values[name] = c.value(batch.Column(i), row)
			}
			c.count(rowBytes)
			sets = append(sets, values)
		}
	}
	if err := reader.Err(); err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, fmt.Errorf("%w: %w", runtime.ErrParameter, err)
	}
	return sets, c.size, c.err
}

// namesFor says which parameter each column is for. That goes by their places, unless the columns have the names of named ones.
func namesFor(schema *arrow.Schema, params []runtime.Column) (names []string, err error) {
	if schema.NumFields() != len(params) {
		return nil, fmt.Errorf("%w: the statement has %d parameters, and was given %d values", runtime.ErrParameter, len(params), schema.NumFields())
	}
	var inPlace []string
	for i, field := range schema.Fields() {
		inPlace = append(inPlace, params[i].Name)
		name := strings.ToLower(strings.TrimPrefix(field.Name, "$"))
		_, notNumber := strconv.Atoi(name) // drivers number their columns, some from 0
		if notNumber != nil && !slices.Contains(names, name) && slices.ContainsFunc(params, func(p runtime.Column) bool { return p.Name == name }) {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return inPlace, nil
	case len(params):
		return names, nil
	}
	return nil, fmt.Errorf("%w: some values have the names of parameters, and some have not; there are $%s", runtime.ErrParameter, strings.Join(inPlace, ", $"))
}

// A value counts as so much, since a list of NULLs or of a dictionary's entries may take next to nothing in a request.
const valueBytes, rowBytes = 4, 64

// converter makes the Go values that a query takes. It keeps its first error.
type converter struct {
	size, limit int64
	err         error
}

func (c *converter) count(bytes int) {
	c.size += int64(bytes)
	if c.size > c.limit && c.err == nil {
		c.err = errTooLarge(c.limit)
	}
}

func (c *converter) refuse(err error) {
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%w: %w", runtime.ErrParameter, err)
	}
}

// entry is a map's, as the runtime takes it.
type entry struct{ Key, Value any }

func (c *converter) value(values arrow.Array, i int) any {
	c.count(valueBytes)
	if c.err != nil || values.DataType().ID() == arrow.NULL || values.IsNull(i) {
		return nil
	}
	switch a := values.(type) {
	case array.ExtensionArray:
		if id, isFixed := a.Storage().(*array.FixedSizeBinary); isFixed && a.ExtensionType().ExtensionName() == "arrow.uuid" {
			return runtime.UUID(id.Value(i))
		}
		return c.value(a.Storage(), i)
	case *array.Dictionary:
		return c.value(a.Dictionary(), a.GetValueIndex(i))
	case *array.DenseUnion:
		return c.value(a.Field(a.ChildID(i)), int(a.ValueOffset(i)))
	case *array.Struct:
		fields := map[string]any{}
		for j, field := range a.DataType().(*arrow.StructType).Fields() {
			fields[field.Name] = c.value(a.Field(j), i)
		}
		return fields
	case *array.Map:
		return collect(c, a, i, func(j int) entry { return entry{c.value(a.Keys(), j), c.value(a.Items(), j)} })
	case array.ListLike:
		return collect(c, a, i, func(j int) any { return c.value(a.ListValues(), j) })
	case array.StringLike:
		c.count(len(a.Value(i)))
		return strings.Clone(a.Value(i))
	case interface{ Value(int) []byte }:
		c.count(len(a.Value(i)))
		return bytes.Clone(a.Value(i))
	}
	return c.scalar(values, i)
}

func collect[T any](c *converter, lists array.ListLike, i int, item func(int) T) []T {
	items := []T{}
	start, end := lists.ValueOffsets(i)
	for j := start; j < end && c.err == nil; j++ {
		items = append(items, item(int(j)))
	}
	return items
}

func (c *converter) scalar(values arrow.Array, i int) any {
	switch a := values.(type) {
	case *array.Boolean:
		return a.Value(i)
	case *array.Int8, *array.Int16, *array.Int32, *array.Int64:
		n, _ := strconv.ParseInt(a.ValueStr(i), 10, 64)
		return n
	case *array.Uint8, *array.Uint16, *array.Uint32, *array.Uint64:
		n, _ := strconv.ParseUint(a.ValueStr(i), 10, 64)
		return n
	case *array.Float16:
		return a.Value(i).Float32()
	case *array.Float32:
		return a.Value(i)
	case *array.Float64:
		return a.Value(i)
	case *array.Decimal32:
		return c.decimal(strconv.Itoa(int(a.Value(i))), a)
	case *array.Decimal64:
		return c.decimal(strconv.FormatInt(int64(a.Value(i)), 10), a)
	case *array.Decimal128:
		return c.decimal(a.Value(i).BigInt().String(), a)
	case *array.Decimal256:
		return c.decimal(a.Value(i).BigInt().String(), a)
	}
	return c.temporal(values, i)
}

// decimal takes the digits without their point. Arrow's own spelling goes through a float.
func (c *converter) decimal(unscaled string, values arrow.Array) runtime.Decimal {
	const mostDigits = 76
	scale := int(values.DataType().(arrow.DecimalType).GetScale())
	if scale > mostDigits || scale < -mostDigits {
		c.refuse(fmt.Errorf("a decimal cannot have the scale %d", scale))
		return runtime.Decimal{}
	}
	digits := strings.TrimPrefix(unscaled, "-")
	sign := unscaled[:len(unscaled)-len(digits)]
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits + strings.Repeat("0", max(-scale, 0))
	if point := len(digits) - scale; scale > 0 {
		digits = digits[:point] + "." + digits[point:]
	}
	d, err := runtime.ParseDecimal(sign + digits)
	c.refuse(err)
	return d
}

func (c *converter) temporal(values arrow.Array, i int) any {
	switch a := values.(type) {
	case *array.Date32:
		return runtime.DateOf(a.Value(i).ToTime())
	case *array.Date64:
		return runtime.DateOf(a.Value(i).ToTime())
	case *array.Timestamp:
		return a.Value(i).ToTime(a.DataType().(*arrow.TimestampType).Unit)
	case *array.Time32:
		return time.Duration(a.Value(i)) * a.DataType().(*arrow.Time32Type).Unit.Multiplier()
	case *array.Time64:
		return time.Duration(c.times(int64(a.Value(i)), int64(a.DataType().(*arrow.Time64Type).Unit.Multiplier())))
	case *array.Duration:
		nanos := int64(a.DataType().(*arrow.DurationType).Unit.Multiplier())
		if nanos == 1 {
			return runtime.Interval{Microseconds: int64(a.Value(i)) / 1000}
		}
		return runtime.Interval{Microseconds: c.times(int64(a.Value(i)), nanos/1000)}
	case *array.MonthInterval:
		return runtime.Interval{Months: int32(a.Value(i))}
	case *array.DayTimeInterval:
		return runtime.Interval{Days: a.Value(i).Days, Microseconds: int64(a.Value(i).Milliseconds) * 1000}
	case *array.MonthDayNanoInterval:
		v := a.Value(i)
		return runtime.Interval{Months: v.Months, Days: v.Days, Microseconds: v.Nanoseconds / 1000}
	}
	c.refuse(fmt.Errorf("a value of Arrow's type %s is not supported", values.DataType()))
	return nil
}

func (c *converter) times(count, unit int64) int64 {
	if count*unit/unit != count {
		c.refuse(errors.New("a length of time is too long"))
	}
	return count * unit
}
