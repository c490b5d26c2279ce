package parquet

import (
	"encoding/binary"
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Errors that the device's decoder reports too.
var (
	ErrShortPage  = format.Damaged("a page's values end too soon")
	ErrBadIndex   = format.Damaged("an index is beyond its dictionary")
	ErrOutOfRange = format.Damaged("a value is out of range for its type")
	ErrBadRuns    = format.Damaged("a page's runs end too soon")
)

// plainDecoder reads PLAIN values, as many at a time as asked. Strings point into its bytes.
type plainDecoder struct {
	column *Column
	bytes  []byte
	bit    int // the next, of Bits
}

func (d *plainDecoder) decode(out vec.Vector, n int) error {
	size := n * d.column.Width
	if size > len(d.bytes) {
		return ErrShortPage
	}
	fixed := d.bytes[:size]
	d.bytes = d.bytes[size:]
	switch out := out.(type) {
	case *vec.Of[bool]:
		return d.booleans(out.Values[:n])
	case *vec.Of[string]:
		if d.column.Storage == Bytes {
			return d.strings(out.Values[:n])
		}
		for i := range n {
			out.Values[i] = column.String(fixed[i*d.column.Width:][:d.column.Width])
		}
	case *vec.Of[float64]:
		d.floats(out.Values[:n], fixed)
	case *vec.Of[int64]:
		return d.integers(out.Values[:n], fixed)
	case *vec.Of[int128.Int]:
		for i := range n {
			var ok bool
			out.Values[i], ok = d.column.integer(fixed[i*d.column.Width:])
			if !ok {
				return ErrOutOfRange
			}
		}
	}
	return nil
}

func (d *plainDecoder) skip(n int) error {
	switch {
	case d.column.Storage == Bits:
		d.bit += n // which the next read checks
	case d.column.Storage == Bytes:
		var ok bool
		for range n {
			_, d.bytes, ok = cutPrefixed(d.bytes)
			if !ok {
				return ErrShortPage
			}
		}
	case n*d.column.Width > len(d.bytes):
		return ErrShortPage
	default:
		d.bytes = d.bytes[n*d.column.Width:]
	}
	return nil
}

// view takes n values as they lie in the page, or returns nil if they need decoding or are not all there.
func (d *plainDecoder) view(n int) column.Values {
	if cpu.IsBigEndian || n*d.column.Width > len(d.bytes) {
		return nil
	}
	switch d.column.Storage {
	case Signed32:
		return takeArray[int32](d, n)
	case Unsigned32:
		return takeArray[uint32](d, n)
	case Signed64:
		return takeArray[int64](d, n)
	case Float32:
		return takeArray[float32](d, n)
	case Float64:
		return takeArray[float64](d, n)
	}
	return nil
}

func takeArray[T int32 | uint32 | int64 | float32 | float64](d *plainDecoder, n int) column.Values {
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(d.bytes))), n)
	d.bytes = d.bytes[n*d.column.Width:]
	return column.Array[T](values)
}

func (d *plainDecoder) booleans(out []bool) error {
	if d.bit+len(out) > 8*len(d.bytes) {
		return ErrShortPage
	}
	for i := range out {
		out[i] = d.bytes[d.bit/8]>>(d.bit%8)&1 == 1
		d.bit++
	}
	return nil
}

func (d *plainDecoder) strings(out []string) error {
	page, at := d.bytes, 0
	for i := range out {
		if len(page)-at < 4 {
			return ErrShortPage
		}
		size := binary.LittleEndian.Uint32(page[at : at+4])
		if uint64(size) > uint64(len(page)-at-4) {
			return ErrShortPage
		}
		out[i] = column.String(page[at+4 : at+4+int(size)])
		at += 4 + int(size)
	}
	d.bytes = page[at:]
	return nil
}

func (d *plainDecoder) floats(out []float64, b []byte) {
	for i := range out {
		switch d.column.Storage {
		case Float16:
			out[i] = float64(format.FromFloat16(binary.LittleEndian.Uint16(b[2*i:])))
		case Float32:
			out[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:])))
		default:
			out[i] = math.Float64frombits(binary.LittleEndian.Uint64(b[8*i:]))
		}
	}
}

func (d *plainDecoder) integers(out []int64, b []byte) error {
	switch d.column.Storage {
	case Signed32:
		for i := range out {
			out[i] = int64(int32(binary.LittleEndian.Uint32(b[4*i : 4*i+4])))
		}
	case Signed64:
		if !cpu.IsBigEndian {
			copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(out))), 8*len(out)), b)
			break
		}
		for i := range out {
			out[i] = int64(binary.LittleEndian.Uint64(b[8*i : 8*i+8]))
		}
	default:
		for i := range out {
			v, ok := d.column.integer(b[i*d.column.Width:])
			if !ok || !v.IsInt64() {
				return ErrOutOfRange
			}
			out[i] = v.Int64()
		}
	}
	return nil
}
