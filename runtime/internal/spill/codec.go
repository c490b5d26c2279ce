package spill

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/gqc-dev/gqc/internal/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// An encoded batch is its numbers of rows and fields, then each field's type and one or two runs of words.
// A run is a base, a width, and each word's distance from the base in that many bytes. The bytes of
// strings follow the run of their lengths. Nothing that outlives a query is in this form.

var order = binary.LittleEndian

// Encode returns a batch as bytes.
func Encode(batch *vec.Batch) []byte {
	dst := order.AppendUint32(order.AppendUint32(make([]byte, 0, SizeOf(batch).Bytes/2), uint32(batch.Rows)), uint32(len(batch.Fields)))
	words := make([]int64, batch.Rows)
	for _, field := range batch.Fields {
		dst = append(dst, byte(field.Rep()))
		switch v := field.(type) {
		case *vec.Of[bool]:
			dst = appendRun(dst, convert(words, v.Values, func(b bool) int64 { return int64(vec.Index(b)) }))
		case *vec.Of[int64]:
			dst = appendRun(dst, v.Values[:batch.Rows])
		case *vec.Of[float64]:
			dst = appendRun(dst, convert(words, v.Values, func(f float64) int64 { return int64(math.Float64bits(f)) }))
		case *vec.Of[int128.Int]:
			dst = appendRun(dst, convert(words, v.Values, func(n int128.Int) int64 { return int64(n.Lo) }))
			dst = appendRun(dst, convert(words, v.Values, func(n int128.Int) int64 { return n.Hi }))
		case *vec.Of[string]:
			dst = appendRun(dst, convert(words, v.Values, func(s string) int64 { return int64(len(s)) }))
			for _, s := range v.Values[:batch.Rows] {
				dst = append(dst, s...)
			}
		}
	}
	return dst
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

// Decode returns a batch whose strings point into src.
func Decode(src []byte) (*vec.Batch, error) {
	d := &decoder{rest: src}
	batch := &vec.Batch{Rows: int(order.Uint32(d.take(4)))}
	words := make([]int64, batch.Rows)
	for fields := order.Uint32(d.take(4)); fields > 0 && d.err == nil; fields-- {
		field := vec.New(ir.Rep(d.take(1)[0]), batch.Rows)
		switch v := field.(type) {
		case *vec.Of[bool]:
			convert(v.Values, d.run(words), func(w int64) bool { return w != 0 })
		case *vec.Of[int64]:
			d.run(v.Values)
		case *vec.Of[float64]:
			convert(v.Values, d.run(words), func(w int64) float64 { return math.Float64frombits(uint64(w)) })
		case *vec.Of[int128.Int]:
			convert(v.Values, d.run(words), func(w int64) int128.Int { return int128.Int{Lo: uint64(w)} })
			for i, w := range d.run(words) {
				v.Values[i].Hi = w
			}
		case *vec.Of[string]:
			convert(v.Values, d.run(words), func(length int64) string { return vec.String(d.take(length)) })
		default:
			d.err = errDamaged
		}
		batch.Fields = append(batch.Fields, field)
	}
	return batch, d.err
}
