package scan

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/format"
)

// toPlain re-encodes the values of a page in a rarer encoding, so that both executors need
// decoders for two encodings only.
func (c *Column) toPlain(p *Page, values []byte) (out []byte, err error) {
	if c.stored != nil {
		if values, err = c.stored.toPlain(p, values); err != nil {
			return nil, err
		}
		return c.convert(values)
	}
	defer func() {
		if problem := recover(); problem != nil {
			err = damaged("cannot decode a %s page: %v", p.Encoding, problem)
		}
	}()
	switch p.Encoding {
	case format.Plain:
		return values, nil
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
		if deltaCount(values) > uint64(p.Count) {
			return nil, damaged("a page holds more values than rows")
		}
	case format.RLE:
		if c.Storage == Bits {
			return unpackBooleans(values, p.Count)
		}
	}
	out, err = c.transcode(parquet.LookupEncoding(p.Encoding), values)
	if errors.Is(err, encoding.ErrNotSupported) {
		return nil, fmt.Errorf("%w: the encoding %s", errors.ErrUnsupported, p.Encoding)
	} else if err != nil {
		return nil, damaged("cannot decode a %s page: %v", p.Encoding, err)
	}
	return out, nil
}

// deltaCount reads how many values a delta page claims, which the library allocates unchecked.
func deltaCount(b []byte) (count uint64) {
	for range 3 { // block size, miniblocks, count
		var n int
		count, n = binary.Uvarint(b)
		b = b[max(n, 0):]
	}
	return count
}

func (c *Column) transcode(from encoding.Encoding, values []byte) ([]byte, error) {
	to := new(plain.Encoding)
	switch c.physical {
	case format.Int32:
		return recode(from.DecodeInt32, to.EncodeInt32, values)
	case format.Int64:
		return recode(from.DecodeInt64, to.EncodeInt64, values)
	case format.Float:
		return recode(from.DecodeFloat, to.EncodeFloat, values)
	case format.Double:
		return recode(from.DecodeDouble, to.EncodeDouble, values)
	case format.FixedLenByteArray:
		return from.DecodeFixedLenByteArray(nil, values, c.Width)
	case format.ByteArray:
		data, offsets, err := from.DecodeByteArray(nil, values, nil)
		if err != nil {
			return nil, err
		}
		return to.EncodeByteArray(nil, data, offsets)
	}
	return nil, encoding.ErrNotSupported
}

func recode[T any](decode func([]T, []byte) ([]T, error), encode func([]byte, []T) ([]byte, error), values []byte) ([]byte, error) {
	decoded, err := decode(nil, values)
	if err != nil {
		return nil, err
	}
	return encode(nil, decoded)
}

// unpackBooleans stops where the runs do, since the page's NULLs have no value.
func unpackBooleans(values []byte, rows int) ([]byte, error) {
	runs, _, ok := cutPrefixed(values)
	if !ok {
		return nil, damaged("the booleans run past their page")
	}
	var bits []byte
	var value [1]int32
	d := runDecoder{bytes: runs, width: 1}
	for i := 0; i < rows && d.decode(value[:]) == nil; i++ {
		if i%8 == 0 {
			bits = append(bits, 0)
		}
		bits[i/8] |= byte(value[0]&1) << (i % 8)
	}
	return bits, nil
}
