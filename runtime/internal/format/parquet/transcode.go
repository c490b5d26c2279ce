package parquet

import (
	"errors"
	"fmt"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// ErrHugePage is an error that the device's decoder reports too.
var ErrHugePage = fmt.Errorf("%w: a page whose values take more than 2 GiB", errors.ErrUnsupported)

// allows reports whether the column's values may have an encoding, other than that of indices.
func (c *Column) allows(encoding spec.Encoding) bool {
	switch encoding {
	case spec.Plain:
		return true
	case spec.RLE:
		return c.Storage == Bits
	case spec.ByteStreamSplit:
		return c.Width > 0
	case spec.DeltaBinaryPacked:
		return c.physical == spec.Int32 || c.physical == spec.Int64
	case spec.DeltaLengthByteArray, spec.DeltaByteArray:
		return c.physical == spec.ByteArray || c.physical == spec.FixedLenByteArray
	}
	return false
}

// NeedsHost reports whether a device can decode a page only once Load has made a Body of it.
func (c *Column) NeedsHost(p *Page) bool {
	const largestRebuilt = 1 << 30 // a kernel counts its places in signed words
	switch {
	case p.Levels == packedLevels:
		return true
	case p.IsIndexed() || c.LevelsOnly:
		return false
	}
	return c.stored != nil || !c.allows(p.Encoding) || p.Encoding == spec.DeltaByteArray && p.RawSize > largestRebuilt
}

// toPlain re-encodes the values of a page in a rarer encoding, so that the host needs decoders
// for two encodings only. The library's decoders are of no use here: they trust a page's lengths.
func (c *Column) toPlain(p *Page, body Body, scratch *Scratch) (plain []byte, err error) {
	values := body.Values
	switch {
	case c.stored != nil:
		plain, err = c.stored.toPlain(p, body, scratch)
		if err != nil {
			return nil, err
		}
		return c.convert(plain)
	case !c.allows(p.Encoding):
		return nil, fmt.Errorf("%w: the encoding %s for %s values", errors.ErrUnsupported, p.Encoding, c.physical)
	case p.Encoding == spec.Plain:
		return values, nil
	case p.Encoding == spec.RLE:
		return unpackBooleans(body, p.Count, scratch)
	case p.Encoding == spec.ByteStreamSplit:
		return joinStreams(values, c.Width, scratch)
	case p.Encoding == spec.DeltaBinaryPacked:
		plain, _, err = undoDeltas(values, c.Width, p.Count, scratch)
		return plain, err
	}
	return undoDeltaStrings(values, c.Width, p, scratch)
}

// joinStreams undoes BYTE_STREAM_SPLIT, which has the first byte of every value, then the second, and so on.
func joinStreams(streams []byte, width int, scratch *Scratch) ([]byte, error) {
	if len(streams)%width != 0 {
		return nil, format.Damaged("a page's byte streams differ in length")
	}
	plain, err := scratch.alloc(int64(len(streams)))
	for k, count := 0, len(plain)/width; k < width && err == nil; k++ {
		for i, b := range streams[k*count:][:count] {
			plain[i*width+k] = b
		}
	}
	return plain, err
}

// unpackBooleans takes exactly one value for each row that is not NULL. The padding of its last byte could otherwise pass for values.
func unpackBooleans(body Body, rows int, scratch *Scratch) ([]byte, error) {
	runs, _, ok := cutPrefixed(body.Values)
	if !ok {
		return nil, format.Damaged("the booleans run past their page")
	}
	count, err := body.countValues(rows)
	if err != nil {
		return nil, err
	}
	plain, err := scratch.alloc(int64(count+7) / 8)
	d := runDecoder{bytes: runs, width: 1}
	var batch [256]int32
	for done := 0; done < count && err == nil; done += len(batch) {
		part := batch[:min(len(batch), count-done)]
		err = d.decode(part)
		for i, value := range part {
			plain[(done+i)/8] |= byte(value&1) << (i % 8)
		}
	}
	return plain, err
}
