package arrow

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// rawArray is an Arrow array of which nothing has been checked. It comes from a program or from a file.
type rawArray struct {
	dataType arrow.DataType
	// The array is so many rows, from an offset into its buffers.
	offset, rows int
	// buffers start with the validity bitmap, which is empty if no row is NULL.
	buffers [][]byte
	// children are the ends and the values of runs.
	children []rawArray
	// entries are those of a dictionary's indices.
	entries *entries
}

var (
	errShortBuffer = errors.New("a buffer is too short for its rows")
	errBadOffsets  = errors.New("the offsets of its strings are out of order, or beyond their bytes")
)

func nullColumn(t ir.Type) column.Column {
	return column.Column{Values: new(column.Constant(ir.NullDatum(t)))}
}

// importAs checks an array whose sqlType is t, and makes a column of it. That shares the buffers where it can.
func (a *rawArray) importAs(t ir.Type) (c column.Column, err error) {
	switch {
	case a.offset < 0 || a.rows < 0 || a.rows > math.MaxInt-a.offset-8:
		return c, errShortBuffer
	case a.rows == 0 || a.dataType.ID() == arrow.NULL:
		return nullColumn(t), nil
	case a.dataType.ID() == arrow.RUN_END_ENCODED:
		return a.importRuns(t)
	}
	c.Validity, err = a.validity()
	if err != nil {
		return c, err
	}
	if a.entries != nil {
		return a.importIndices(c.Validity, t)
	}
	if t.Rep() != ir.Str {
		c.Values, err = a.importFixed(c.Validity, t)
		return c, err
	}
	c.Values, err = a.importStrings(c.Validity)
	if err != nil {
		return c, err
	}
	return c, checkUTF8(c, a.rows, t)
}

func (a *rawArray) buffer(index int) []byte {
	if index >= len(a.buffers) {
		return nil
	}
	return a.buffers[index]
}

func (a *rawArray) bits(index int) (column.Bitmap, error) {
	if len(a.buffer(index)) < (a.offset+a.rows+7)/8 {
		return column.Bitmap{}, errShortBuffer
	}
	return column.Bitmap{Bits: a.buffer(index)}.From(a.offset), nil
}

func (a *rawArray) validity() (column.Bitmap, error) {
	if len(a.buffer(0)) == 0 {
		return column.Bitmap{}, nil
	}
	validity, err := a.bits(0)
	if err != nil || (column.Column{Validity: validity}).CountNulls(a.rows) == 0 {
		return column.Bitmap{}, err
	}
	return validity, nil
}

// elements views the array's values, or its offsets, of which there are so many.
func elements[T any](a *rawArray, count int) ([]T, error) {
	var element T
	bytes := a.buffer(1)
	all := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(element)))
	if len(all) < a.offset+count {
		return nil, errShortBuffer
	}
	return all[a.offset:][:count], nil
}

func shared[T column.Element](a *rawArray) (column.Values, error) {
	values, err := elements[T](a, a.rows)
	return column.Array[T](values), err
}

// converted makes each value that is not NULL into another.
func converted[From any, To column.Element](a *rawArray, validity column.Bitmap, convert func(From) (To, error)) (column.Array[To], error) {
	from, err := elements[From](a, a.rows)
	if err != nil {
		return nil, err
	}
	to := make(column.Array[To], a.rows)
	for row, value := range from {
		if !validity.Has(row) {
			continue
		}
		to[row], err = convert(value)
		if err != nil {
			return nil, err
		}
	}
	return to, nil
}

func (a *rawArray) importFixed(validity column.Bitmap, t ir.Type) (column.Values, error) {
	switch a.dataType.ID() {
	case arrow.BOOL:
		return a.importBooleans()
	case arrow.INT8:
		return shared[int8](a)
	case arrow.INT16:
		return shared[int16](a)
	case arrow.INT32:
		return shared[int32](a)
	case arrow.INT64:
		return shared[int64](a)
	case arrow.UINT8:
		return shared[uint8](a)
	case arrow.UINT16:
		return shared[uint16](a)
	case arrow.UINT32:
		return shared[uint32](a)
	case arrow.UINT64:
		return shared[uint64](a)
	case arrow.FLOAT32:
		return shared[float32](a)
	case arrow.FLOAT64:
		return shared[float64](a)
	case arrow.FLOAT16:
		return converted(a, validity, func(v uint16) (float32, error) { return format.FromFloat16(v), nil })
	case arrow.FIXED_SIZE_BINARY:
		return converted(a, validity, func(v [16]byte) (int128.Int, error) { return ir.UUIDConst(v).Bits, nil })
	}
	if t.Kind == ir.Interval {
		return a.importIntervals(validity)
	}
	return a.importLimited(validity, limitsOf(t))
}

func (a *rawArray) importBooleans() (column.Values, error) {
	bits, err := a.bits(1)
	if err != nil {
		return nil, err
	}
	values := make(column.Array[bool], a.rows)
	for row := range values {
		values[row] = bits.Has(row)
	}
	return values, nil
}

// limits are the values of a decimal, a date, a timestamp or a time, which are fewer than Arrow has bits for.
type limits struct {
	of          ir.Type
	least, most int128.Int
}

func limitsOf(t ir.Type) limits {
	if t.IsTemporal() {
		return limits{t, int128.From64(-t.Infinity()), int128.From64(t.Infinity())}
	}
	least, most := t.Range()
	return limits{t, least, most}
}

func (l *limits) check(v int128.Int) error {
	if v.Less(l.least) || l.most.Less(v) {
		return fmt.Errorf("a value is out of range for %s", l.of)
	}
	return nil
}

func (a *rawArray) importLimited(validity column.Bitmap, l limits) (column.Values, error) {
	factor := int128.From64(1)
	if withUnit, ok := a.dataType.(arrow.TemporalWithUnit); ok { // which is no finer than the SQL type's
		factor = int128.From64(withUnit.TimeUnit().Multiplier().Nanoseconds() / l.of.NanosPerTick())
	}
	switch a.dataType.ID() {
	case arrow.DATE32, arrow.DECIMAL32:
		return sharedWithin(a, validity, l, func(v int32) int128.Int { return int128.From64(int64(v)) })
	case arrow.DATE64:
		return convertedWithin(a, validity, l, func(v int64) int128.Int { return int128.From64(calendar.FloorDiv(v, 24*time.Hour.Milliseconds())) })
	case arrow.TIME32:
		return convertedWithin(a, validity, l, func(v int32) int128.Int { return int128.From64(int64(v)).Mul(factor) })
	case arrow.DECIMAL128:
		same := func(v int128.Int) int128.Int { return v }
		if l.of.Rep() == ir.I128 {
			return sharedWithin(a, validity, l, same)
		}
		return convertedWithin(a, validity, l, same)
	case arrow.DECIMAL256:
		return convertedWithin(a, validity, l, fromDecimal256)
	}
	if factor == int128.From64(1) {
		return sharedWithin(a, validity, l, int128.From64)
	}
	return convertedWithin(a, validity, l, func(v int64) int128.Int { return int128.From64(v).Mul(factor) })
}

func fromDecimal256(v decimal256.Num) int128.Int {
	words := v.Array()
	low := int128.Int{Lo: words[0], Hi: int64(words[1])}
	sign := uint64(low.Hi >> 63)
	if words[2] != sign || words[3] != sign {
		return int128.Max // which no decimal holds
	}
	return low
}

func sharedWithin[T column.Element](a *rawArray, validity column.Bitmap, l limits, widen func(T) int128.Int) (column.Values, error) {
	values, err := elements[T](a, a.rows)
	for row := 0; row < len(values) && err == nil; row++ {
		if validity.Has(row) {
			err = l.check(widen(values[row]))
		}
	}
	return column.Array[T](values), err
}

func convertedWithin[T any](a *rawArray, validity column.Bitmap, l limits, widen func(T) int128.Int) (column.Values, error) {
	if l.of.Rep() == ir.I128 {
		return converted(a, validity, func(v T) (int128.Int, error) {
			wide := widen(v)
			return wide, l.check(wide)
		})
	}
	return converted(a, validity, func(v T) (int64, error) {
		wide := widen(v)
		return wide.Int64(), l.check(wide)
	})
}

func (a *rawArray) importStrings(validity column.Bitmap) (column.Values, error) {
	switch a.dataType.ID() {
	case arrow.STRING, arrow.BINARY:
		offsets, err := checkedOffsets[int32](a)
		return &column.Text{Offsets: offsets, Data: a.buffer(2)}, err
	case arrow.LARGE_STRING, arrow.LARGE_BINARY:
		return a.importLargeStrings()
	case arrow.FIXED_SIZE_BINARY:
		return a.importFixedStrings()
	}
	return a.importViews(validity)
}

func checkedOffsets[T int32 | int64](a *rawArray) ([]T, error) {
	offsets, err := elements[T](a, a.rows+1)
	if err != nil {
		return nil, err
	}
	if offsets[0] < 0 || !slices.IsSorted(offsets) || int64(offsets[a.rows]) > int64(len(a.buffer(2))) {
		return nil, errBadOffsets
	}
	return offsets, nil
}

func (a *rawArray) importLargeStrings() (column.Values, error) {
	offsets, err := checkedOffsets[int64](a)
	if err != nil {
		return nil, err
	}
	data := a.buffer(2)
	if offsets[a.rows]-offsets[0] > column.MaxText {
		values := make(column.Array[string], a.rows)
		for row := range values {
			values[row] = column.String(data[offsets[row]:offsets[row+1]])
		}
		return values, nil
	}
	text := &column.Text{Offsets: make([]int32, len(offsets)), Data: data[offsets[0]:]}
	for i, offset := range offsets {
		text.Offsets[i] = int32(offset - offsets[0])
	}
	return text, nil
}

func (a *rawArray) importFixedStrings() (column.Values, error) {
	width := a.dataType.(*arrow.FixedSizeBinaryType).ByteWidth
	if width < 0 || width > 0 && len(a.buffer(1))/width < a.offset+a.rows {
		return nil, errShortBuffer
	}
	values := make(column.Array[string], a.rows)
	for row := range values {
		values[row] = column.String(a.buffer(1)[(a.offset+row)*width:][:width])
	}
	return values, nil
}

// importViews reads a length, and then either a short string or the buffer and the offset of a long one.
func (a *rawArray) importViews(validity column.Bitmap) (column.Values, error) {
	const longestInline = 12
	views, err := elements[[16]byte](a, a.rows)
	if err != nil {
		return nil, err
	}
	values := make(column.Array[string], a.rows)
	for row := range views {
		if !validity.Has(row) {
			continue
		}
		view := views[row][:]
		length := int64(binary.LittleEndian.Uint32(view))
		data, start := view, int64(4)
		if length > longestInline {
			data = a.buffer(2 + int(binary.LittleEndian.Uint32(view[8:])))
			start = int64(binary.LittleEndian.Uint32(view[12:]))
		}
		if start+length > int64(len(data)) {
			return nil, errBadOffsets
		}
		values[row] = column.String(data[start:][:length])
	}
	return values, nil
}

func checkUTF8(c column.Column, rows int, t ir.Type) error {
	if format.CheckUTF8(ir.Field{Type: t}, c, rows) != nil {
		return errors.New("it has text that is not UTF-8")
	}
	return nil
}
