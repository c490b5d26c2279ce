package spill

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// An encoded batch is its numbers of rows and columns, and then for each column its validity if it has any,
// its layout, and one or two runs of words. A run is a base, a width, and each word's distance from the base in that
// many bytes. The bytes of strings follow the run of their lengths. Nothing that outlives a query is in this form.

var order = binary.LittleEndian

// layout is how the values of one kind of column are encoded. words is room for one word for each row.
type layout struct {
	// encode is false for values of another kind.
	encode func(dst []byte, values column.Values, words []int64) ([]byte, bool)
	decode func(d *decoder, words []int64) column.Values
}

// layouts has the flat ones, which are all that states and results have. A layout's index is its number.
var layouts = []layout{
	integers[int64](), integers[int8](), integers[int16](), integers[int32](),
	integers[uint8](), integers[uint16](), integers[uint32](), integers[uint64](),
	inOneWord(func(b bool) int64 { return int64(vec.Index(b)) }, func(w int64) bool { return w != 0 }),
	inOneWord(func(f float32) int64 { return int64(math.Float32bits(f)) }, func(w int64) float32 { return math.Float32frombits(uint32(w)) }),
	inOneWord(func(f float64) int64 { return int64(math.Float64bits(f)) }, func(w int64) float64 { return math.Float64frombits(uint64(w)) }),
	layoutOf(appendWideIntegers, (*decoder).wideIntegers),
	layoutOf(appendStrings, (*decoder).strings),
	layoutOf(appendText, (*decoder).text),
}

func layoutOf[V column.Values](encode func([]byte, V, []int64) []byte, decode func(*decoder, []int64) V) layout {
	return layout{
		encode: func(dst []byte, values column.Values, words []int64) ([]byte, bool) {
			typed, ok := values.(V)
			if ok {
				dst = encode(dst, typed, words)
			}
			return dst, ok
		},
		decode: func(d *decoder, words []int64) column.Values { return decode(d, words) },
	}
}

func integers[T column.Integer]() layout {
	return layoutOf(func(dst []byte, values column.Array[T], words []int64) []byte {
		for i, value := range values {
			words[i] = int64(value)
		}
		return appendRun(dst, words)
	}, func(d *decoder, words []int64) column.Array[T] {
		values := make(column.Array[T], len(words))
		for i, word := range d.run(words) {
			values[i] = T(word)
		}
		return values
	})
}

func inOneWord[T column.Element](toWord func(T) int64, fromWord func(int64) T) layout {
	return layoutOf(func(dst []byte, values column.Array[T], words []int64) []byte {
		return appendRun(dst, convert(words, values, toWord))
	}, func(d *decoder, words []int64) column.Array[T] {
		return convert(make([]T, len(words)), d.run(words), fromWord)
	})
}

func appendWideIntegers(dst []byte, values column.Array[int128.Int], words []int64) []byte {
	dst = appendRun(dst, convert(words, values, func(n int128.Int) int64 { return int64(n.Lo) }))
	return appendRun(dst, convert(words, values, func(n int128.Int) int64 { return n.Hi }))
}

func appendStrings(dst []byte, values column.Array[string], words []int64) []byte {
	dst = appendRun(dst, convert(words, values, func(s string) int64 { return int64(len(s)) }))
	for _, s := range values {
		dst = append(dst, s...)
	}
	return dst
}

func appendText(dst []byte, text *column.Text, words []int64) []byte {
	for i := range words {
		words[i] = int64(text.Offsets[i+1] - text.Offsets[i])
	}
	return append(appendRun(dst, words), text.Data[text.Offsets[0]:text.Offsets[len(words)]]...)
}

// Encode returns a batch of flat columns as bytes.
func Encode(batch *column.Batch) []byte {
	dst := make([]byte, 0, batch.Bytes()/2)
	dst = order.AppendUint32(order.AppendUint32(dst, uint32(batch.Rows)), uint32(len(batch.Columns)))
	words := make([]int64, batch.Rows)
	for _, c := range batch.Columns {
		dst = appendColumn(appendValidity(dst, c.Validity, batch.Rows), c.Values, words)
	}
	return dst
}

// appendValidity starts with 0 for no bitmap, and else with one more than its offset.
func appendValidity(dst []byte, validity column.Bitmap, rows int) []byte {
	if validity.Bits == nil {
		return append(dst, 0)
	}
	validity = validity.From(0)
	return append(append(dst, byte(1+validity.Offset)), validity.Bits[:(validity.Offset+rows+7)/8]...)
}

func appendColumn(dst []byte, values column.Values, words []int64) []byte {
	for number, l := range layouts {
		if encoded, ok := l.encode(append(dst, byte(number)), values, words); ok {
			return encoded
		}
	}
	panic(fmt.Sprintf("spill: cannot encode %T", values))
}

func convert[To, From any](to []To, from []From, change func(From) To) []To {
	for i, v := range from[:len(to)] {
		to[i] = change(v)
	}
	return to
}

// Whole words are written and read, so a run ends in padding.
const padding = 8

func appendRun(dst []byte, words []int64) []byte {
	base, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, w := range words {
		base, greatest = min(base, w), max(greatest, w)
	}
	width := (bits.Len64(uint64(greatest-base)) + 7) / 8
	dst = append(order.AppendUint64(dst, uint64(base)), byte(width))
	start := len(dst)
	dst = slices.Grow(dst, width*len(words)+padding)[:start+width*len(words)+padding]
	for i := 0; i < len(words) && width > 0; i++ {
		order.PutUint64(dst[start+i*width:], uint64(words[i]-base))
	}
	return dst
}

var errDamaged = errors.New("rows that were spilled or exchanged are damaged")

// decoder reads zeros once it has run out of bytes.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) take(n int64) []byte {
	if n < 0 || n > int64(len(d.rest)) {
		d.rest, d.err = nil, errDamaged
		return make([]byte, padding)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) run(words []int64) []int64 {
	base, width := int64(order.Uint64(d.take(8))), int(d.take(1)[0])
	stored, mask := d.take(int64(width*len(words)+padding)), uint64(1)<<(8*width)-1
	for i := 0; i < len(words) && d.err == nil; i++ {
		words[i] = base + int64(order.Uint64(stored[i*width:])&mask)
	}
	return words
}

func (d *decoder) wideIntegers(words []int64) column.Array[int128.Int] {
	values := convert(make([]int128.Int, len(words)), d.run(words), func(w int64) int128.Int { return int128.Int{Lo: uint64(w)} })
	for i, w := range d.run(words) {
		values[i].Hi = w
	}
	return values
}

func (d *decoder) strings(words []int64) column.Array[string] {
	return convert(make([]string, len(words)), d.run(words), func(length int64) string { return column.String(d.take(length)) })
}

func (d *decoder) text(words []int64) *column.Text {
	offsets := make([]int32, len(words)+1)
	for i, length := range d.run(words) {
		if length < 0 || length > int64(column.MaxText-offsets[i]) {
			d.err = errDamaged
			break
		}
		offsets[i+1] = offsets[i] + int32(length)
	}
	return &column.Text{Offsets: offsets, Data: d.take(int64(offsets[len(words)]))}
}

func (d *decoder) validity(rows int) column.Bitmap {
	mark := int(d.take(1)[0])
	if mark == 0 {
		return column.Bitmap{}
	}
	offset := mark - 1
	return column.Bitmap{Bits: d.take(int64(offset+rows+7) / 8), Offset: offset}
}

// Decode returns a batch whose strings and bitmaps point into src.
func Decode(src []byte) (*column.Batch, error) { return decodeFirst(src, math.MaxUint32) }

// decodeFirst stops after so many columns.
func decodeFirst(src []byte, most uint32) (*column.Batch, error) {
	d := &decoder{rest: src}
	batch := &column.Batch{Rows: int(order.Uint32(d.take(4)))}
	words := make([]int64, batch.Rows)
	for columns := min(order.Uint32(d.take(4)), most); columns > 0 && d.err == nil; columns-- {
		validity, number := d.validity(batch.Rows), int(d.take(1)[0])
		if number >= len(layouts) {
			return nil, errDamaged
		}
		batch.Columns = append(batch.Columns, column.Column{Values: layouts[number].decode(d, words), Validity: validity})
	}
	return batch, d.err
}
