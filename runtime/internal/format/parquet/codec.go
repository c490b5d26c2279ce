package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// codec is how to decompress a page.
type codec struct {
	// decode returns how much it has put in dst. It allocates nothing by the lengths in src.
	decode func(dst, src []byte) (int, error)
	// maxExpansion is how much larger than a page its contents can be.
	maxExpansion int64
	// measure counts the contents, up to a limit, without keeping them.
	measure func(src []byte, limit int64) (int64, error)
	// start, if set, decodes as much as the start of src holds, and dst has room for.
	start func(dst, src []byte) int
}

var codecs = map[spec.CompressionCodec]codec{
	spec.Uncompressed: {decode: func(dst, src []byte) (int, error) { return copy(dst, src), nil }, maxExpansion: 1, start: copyStart},
	spec.Snappy:       {decode: decodeSnappy, maxExpansion: 22, start: decodeSnappyStart},
	spec.Lz4Raw:       {decode: func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }, maxExpansion: 256},
	spec.Lz4:          {decode: decodeAnyLZ4, maxExpansion: 256},
	spec.Gzip:         {stream(readGzip).decode, 1033, stream(readGzip).measure, stream(readGzip).start},
	spec.Zstd:         {decodeZstd, 1 << 15, stream(readZstd).measure, stream(readZstd).start},
	spec.Brotli:       {stream(readBrotli).decode, 1 << 31, stream(readBrotli).measure, stream(readBrotli).start},
}

func copyStart(dst, src []byte) int { return copy(dst, src) }

// checkRawSize keeps a false size from causing a huge allocation: one that is far above the page's
// own is believed only once that many bytes have been seen.
func checkRawSize(h *store.Handle, p *Page) error {
	codec, ok := codecs[p.Codec]
	if !ok {
		return fmt.Errorf("%w: the codec %s", errors.ErrUnsupported, p.Codec)
	}
	levels := int64(max(p.Levels, 0))
	size, claimed := int64(p.Size)-levels, int64(p.RawSize)-levels
	if claimed > codec.maxExpansion*size {
		return format.Damaged("a page header has impossible sizes")
	}
	if codec.measure == nil || claimed <= 4<<20+32*size {
		return nil
	}
	stored := make([]byte, size)
	if err := h.Read(stored, p.Offset+levels); err != nil {
		return err
	}
	found, err := codec.measure(stored, claimed+1)
	return checkDecompressed(found, claimed, err)
}

// Decompress fills the RawSize bytes of raw from the page as it is stored.
func (p *Page) Decompress(stored, raw []byte) error {
	levels := copy(raw, stored[:max(p.Levels, 0)])
	n, err := codecs[p.Codec].decode(raw[levels:p.RawSize], stored[levels:])
	return checkDecompressed(int64(n), int64(p.RawSize-levels), err)
}

func checkDecompressed(found, claimed int64, err error) error {
	switch {
	case err != nil:
		return format.Damaged("cannot decompress a page: %v", err)
	case found != claimed:
		return format.Damaged("a page does not decompress to the %d bytes that its header says", claimed)
	}
	return nil
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)) // fails only for a bad option
	return d
})

func decodeZstd(dst, src []byte) (int, error) {
	out, err := zstdDecoder().DecodeAll(src, dst[:0])
	if len(out) > 0 && len(out) == len(dst) && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return len(out), err
}

// lz4Magic starts LZ4's own framing.
const lz4Magic = "\x04\x22\x4d\x18"

// decodeAnyLZ4 is for a codec that writers have taken to mean three things.
func decodeAnyLZ4(dst, src []byte) (int, error) {
	switch {
	case decodeHadoopLZ4(dst, src):
		return len(dst), nil
	case bytes.HasPrefix(src, []byte(lz4Magic)):
		return stream(readLZ4Frames).decode(dst, src)
	}
	return lz4.UncompressBlock(src, dst)
}

// decodeHadoopLZ4 reports whether src is frames that fill dst. A frame is the size of its contents,
// and then blocks, each after its own size.
func decodeHadoopLZ4(dst, src []byte) bool {
	takeSize := func(limit int) (size int, ok bool) {
		if len(src) < 4 || int64(binary.BigEndian.Uint32(src)) > int64(limit) {
			return 0, false
		}
		size, src = int(binary.BigEndian.Uint32(src)), src[4:]
		return size, true
	}
	for len(src) > 0 {
		left, ok := takeSize(len(dst))
		if !ok {
			return false
		}
		for left > 0 {
			size, ok := takeSize(len(src) - 4)
			if !ok {
				return false
			}
			n, err := lz4.UncompressBlock(src[:size], dst[:left])
			if err != nil {
				return false
			}
			dst, src = dst[n:], src[size:]
			left -= n
		}
	}
	return len(dst) == 0
}

// A stream gives use a reader of what src decompresses to.
type stream func(src *bytes.Reader, use func(io.Reader) error) error

func (s stream) decode(dst, src []byte) (n int, err error) {
	err = s(bytes.NewReader(src), func(r io.Reader) error {
		n, err = io.ReadFull(r, dst)
		if err != nil {
			return err
		}
		more, err := io.Copy(io.Discard, io.LimitReader(r, 1)) // which also reaches the stream's own checksum
		n += int(more)
		return err
	})
	return n, err
}

func (s stream) start(dst, src []byte) (n int) {
	_ = s(bytes.NewReader(src), func(r io.Reader) error { // whoever needs more decodes the whole, and meets any error
		n, _ = io.ReadFull(r, dst)
		return nil
	})
	return n
}

func (s stream) measure(src []byte, limit int64) (n int64, err error) {
	err = s(bytes.NewReader(src), func(r io.Reader) error {
		n, err = io.Copy(io.Discard, io.LimitReader(r, limit))
		return err
	})
	return n, err
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

// readGzip takes any number of members, and the zlib framing that some writers use instead.
func readGzip(src *bytes.Reader, use func(io.Reader) error) error {
	if framed, err := zlib.NewReader(new(*src)); err == nil {
		return use(framed)
	}
	r := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(r)
	if err := r.Reset(src); err != nil {
		return err
	}
	return use(r)
}

func readBrotli(src *bytes.Reader, use func(io.Reader) error) error {
	return use(brotli.NewReader(src))
}

func readZstd(src *bytes.Reader, use func(io.Reader) error) error {
	const maxWindow = 128 << 20 // that of the highest level
	r, err := zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer r.Close()
	return use(r)
}

func readLZ4Frames(src *bytes.Reader, use func(io.Reader) error) error {
	return use(lz4.NewReader(src))
}

// DeviceScratch is the most that a device needs besides to decompress pages: each 3 bytes may be an 8-byte Zstd sequence.
func DeviceScratch(codec spec.CompressionCodec, rawSize int64) int64 {
	if codec != spec.Zstd {
		return 0
	}
	return 3 * rawSize
}
