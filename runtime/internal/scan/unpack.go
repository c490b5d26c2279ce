package scan

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/golang/snappy"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// Body is a decompressed page whose values are PLAIN, or indices into a dictionary.
type Body struct {
	Levels, Values []byte
}

// NeedsTranscoding reports whether only Unpack can make a Body of the page.
func (p *Page) NeedsTranscoding() bool {
	return (p.Encoding != format.Plain || p.converted) && !p.IsIndexed()
}

// Decompress fills the RawSize bytes of raw from the page as it is stored.
func (p *Page) Decompress(stored, raw []byte) error {
	plainPart := copy(raw, stored[:max(p.Levels, 0)])
	return decompress(p.Codec, raw[plainPart:p.RawSize], stored[plainPart:])
}

// Unpack turns the stored bytes of a page into a Body, in raw, which has room for RawSize bytes.
func (c *Column) Unpack(p *Page, stored, raw []byte) (Body, error) {
	raw = raw[:p.RawSize]
	if err := p.Decompress(stored, raw); err != nil {
		return Body{}, err
	}
	body := Body{raw[:max(p.Levels, 0)], raw[max(p.Levels, 0):]}
	if p.Levels == InlineLevels {
		var ok bool
		if body.Levels, body.Values, ok = cutPrefixed(raw); !ok {
			return Body{}, damaged("the definition levels run past their page")
		}
	}
	if !p.NeedsTranscoding() || len(body.Values) == 0 {
		return body, nil
	}
	var err error
	body.Values, err = c.toPlain(p, body.Values)
	return body, err
}

// cutPrefixed splits off bytes that follow their own 4-byte length.
func cutPrefixed(b []byte) (prefixed, rest []byte, ok bool) {
	if len(b) < 4 || uint64(binary.LittleEndian.Uint32(b)) > uint64(len(b)-4) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(b))
	return b[4:end], b[end:], true
}

// decompress fills dst exactly.
func decompress(codec format.CompressionCodec, dst, src []byte) (err error) {
	var n int
	switch codec {
	case format.Uncompressed:
		n = copy(dst, src)
	case format.Snappy:
		if n, err = snappy.DecodedLen(src); err == nil && n == len(dst) {
			_, err = snappy.Decode(dst, src)
		}
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(src, dst)
	case format.Gzip, format.Zstd, format.Brotli:
		var out []byte
		out, err = parquet.LookupCompressionCodec(codec).Decode(dst[:0], src)
		if n = len(out); n > 0 && n == len(dst) && &out[0] != &dst[0] {
			copy(dst, out)
		}
	default:
		return fmt.Errorf("%w: the codec %s", errors.ErrUnsupported, codec)
	}
	if err != nil {
		return damaged("cannot decompress a page: %v", err)
	}
	if n != len(dst) {
		return damaged("a page decompresses to %d bytes, not %d", n, len(dst))
	}
	return nil
}
