package column

import (
	"fmt"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// Narrow copies an Array of t's machine type into the form of a result's values: flat, at the true
// width of t, and owning their bytes.
//
//	BOOLEAN                          Array[bool]
//	an integer, HUGEINT aside        an Array of the Go integer with its width and sign
//	DATE, DECIMAL up to 9 digits     Array[int32]
//	DECIMAL up to 18 digits, times   Array[int64], as are timestamps
//	other DECIMALs, HUGEINT          Array[int128.Int], as are UUID and INTERVAL in the IR's packing
//	FLOAT, DOUBLE                    Array[float32], Array[float64]
//	VARCHAR, BLOB, JSON              *Text
//
// Strings of more than MaxText bytes in all stay an Array, so an executor gives fewer at a time.
// An integer that its type cannot hold, as a damaged file may give, is an error.
func Narrow(t ir.Type, values Values) (Values, error) {
	if integers, ok := values.(Array[int64]); ok {
		return narrowIntegers(t, integers)
	}
	return narrowOthers(t, values), nil
}

func narrowOthers(t ir.Type, values Values) Values {
	switch values := values.(type) {
	case Array[bool]:
		return slices.Clone(values)
	case Array[string]:
		return packText(values)
	case Array[float64]:
		if t.Kind != ir.Float {
			return slices.Clone(values)
		}
		singles := make(Array[float32], len(values))
		convert(singles, values, nil)
		return singles
	case Array[int128.Int]:
		if t.Kind != ir.UBigInt {
			return slices.Clone(values)
		}
		low := make(Array[uint64], len(values))
		for i, value := range values {
			low[i] = value.Lo
		}
		return low
	}
	panic(fmt.Sprintf("column: %T is no machine type", values))
}

func narrowIntegers(t ir.Type, values Array[int64]) (Values, error) {
	const mostDigitsIn32Bits = 9
	switch {
	case t.Kind == ir.TinyInt:
		return narrowed[int8](t, values)
	case t.Kind == ir.SmallInt:
		return narrowed[int16](t, values)
	case t.Kind == ir.Integer, t.Kind == ir.Date, t.Kind == ir.Decimal && t.Precision <= mostDigitsIn32Bits:
		return narrowed[int32](t, values)
	case t.Kind == ir.UTinyInt:
		return narrowed[uint8](t, values)
	case t.Kind == ir.USmallInt:
		return narrowed[uint16](t, values)
	case t.Kind == ir.UInteger:
		return narrowed[uint32](t, values)
	}
	return slices.Clone(values), nil
}

func narrowed[To Integer](t ir.Type, values Array[int64]) (Values, error) {
	result := make(Array[To], len(values))
	for i, value := range values {
		result[i] = To(value)
		if int64(result[i]) != value {
			return nil, fmt.Errorf("the stored value %d is out of range for %s", value, t)
		}
	}
	return result, nil
}

// MaxText is the most bytes that the offsets of a Text reach.
const MaxText = math.MaxInt32

func packText(values Array[string]) Values {
	size := values.textBytes()
	if size > MaxText {
		owned := slices.Clone(values)
		Own(owned)
		return owned
	}
	text := &Text{Offsets: make([]int32, len(values)+1), Data: make([]byte, 0, size)}
	for i, value := range values {
		text.Data = append(text.Data, value...)
		text.Offsets[i+1] = int32(len(text.Data))
	}
	return text
}

// Own moves strings into one new allocation, since they may point into a page, and returns its size.
func Own(values []string) int64 {
	size := Array[string](values).textBytes()
	arena := make([]byte, 0, size)
	for i, value := range values {
		arena = append(arena, value...)
		values[i] = String(arena[len(arena)-len(value):])
	}
	return size
}

// Result narrows the fields of an IR result, which are a column's values and then, if it is nullable, whether each is valid.
func Result(columns []ir.Field, fields *Batch) (*Batch, error) {
	result := &Batch{Rows: fields.Rows, Columns: make([]Column, len(columns))}
	rest := fields.Columns
	for i, c := range columns {
		values, err := Narrow(c.Type, rest[0].Values)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Name, err)
		}
		result.Columns[i].Values = values
		rest = rest[1:]
		if c.Nullable {
			result.Columns[i].Validity = BitmapOf(rest[0].Values.(Array[bool]))
			rest = rest[1:]
		}
	}
	return result, nil
}
