package parquet

import (
	"encoding/binary"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// ErrBadDeltas is an error that the device's decoder reports too.
var ErrBadDeltas = format.Damaged("a page's deltas are malformed, or end too soon")

// deltas is DELTA_BINARY_PACKED: a first value, then blocks of a least delta and some miniblocks,
// each of which packs its deltas' excess over that at a width of its own.
type deltas struct {
	miniblocks, perMiniblock, count int
	first                           int64
	blocks                          []byte
}

func parseDeltas(b []byte, maxCount int) (d deltas, err error) {
	var header [4]uint64
	for i := range header {
		var n int
		header[i], n = binary.Uvarint(b)
		if n <= 0 {
			return d, ErrBadDeltas
		}
		b = b[n:]
	}
	perBlock, miniblocks, count, zigzag := header[0], header[1], header[2], header[3]
	switch {
	case count > uint64(maxCount):
		return d, format.Damaged("a page holds more values than rows")
	case count <= 1: // there is no block, whatever the header says of them
		perBlock, miniblocks = 8, 1
	case miniblocks == 0 || miniblocks > perBlock || perBlock > 1<<20 || perBlock%(8*miniblocks) != 0:
		return d, ErrBadDeltas
	}
	return deltas{int(miniblocks), int(perBlock / miniblocks), int(count), int64(zigzag>>1) ^ -int64(zigzag&1), b}, nil
}

// each visits the miniblocks, whose packed bytes run on to the end of the page, and returns what follows them.
func (d *deltas) each(visit func(least int64, width uint, count int, packed []byte)) (rest []byte, err error) {
	rest = d.blocks
	for left := d.count - 1; left > 0; {
		least, n := binary.Varint(rest)
		if n <= 0 || len(rest)-n < d.miniblocks {
			return nil, ErrBadDeltas
		}
		widths := rest[n:][:d.miniblocks]
		rest = rest[n+d.miniblocks:]
		for ; len(widths) > 0 && left > 0; widths = widths[1:] {
			width, count := int(widths[0]), min(left, d.perMiniblock)
			if width > 64 || (count*width+7)/8 > len(rest) {
				return nil, ErrBadDeltas
			}
			visit(least, uint(width), count, rest)
			// Some writers leave out the padding of the last miniblock.
			rest = rest[min(d.perMiniblock/8*width, len(rest)):]
			left -= count
		}
	}
	return rest, nil
}

// undoDeltas returns the integers at the start of b as PLAIN ones of 4 or 8 bytes.
func undoDeltas(b []byte, size, maxCount int, scratch *Scratch) (plain, rest []byte, err error) {
	d, err := parseDeltas(b, maxCount)
	if err == nil { // the count is believed only once its blocks have been seen
		rest, err = d.each(func(int64, uint, int, []byte) {})
	}
	if err == nil { // every store takes 8 bytes
		plain, err = scratch.alloc(int64(d.count)*int64(size) + 8)
	}
	if err != nil {
		return nil, nil, err
	}
	last, at := uint64(d.first), 0
	binary.LittleEndian.PutUint64(plain, last)
	_, err = d.each(func(least int64, width uint, count int, packed []byte) {
		for i := range uint(count) {
			last += uint64(least) + bitsAt(packed, i*width, width)
			at += size
			binary.LittleEndian.PutUint64(plain[at:], last)
		}
	})
	return plain[:d.count*size], rest, err
}

// bitsAt reads up to 64 bits, which may lie in 9 bytes.
func bitsAt(packed []byte, bit, width uint) uint64 {
	packed = packed[bit/8:]
	if len(packed) < 9 {
		var padded [9]byte
		copy(padded[:], packed)
		packed = padded[:]
	}
	return (binary.LittleEndian.Uint64(packed)>>(bit%8) | uint64(packed[8])<<(64-bit%8)) & (1<<width - 1)
}

// undoDeltaStrings reads the lengths of strings and then their bytes. DELTA_BYTE_ARRAY has in front
// how much each shares with the one before. fixed is the length that all must have, or 0.
func undoDeltaStrings(b []byte, fixed int, p *Page, scratch *Scratch) (plain []byte, err error) {
	var shared []byte
	if p.Encoding == spec.DeltaByteArray {
		shared, b, err = undoDeltas(b, 4, p.Count, scratch)
		if err != nil {
			return nil, err
		}
	}
	own, text, err := undoDeltas(b, 4, p.Count, scratch)
	if err != nil {
		return nil, err
	}
	if shared != nil && len(shared) != len(own) {
		return nil, ErrBadDeltas
	}
	lengths := func(i int) (prefix, suffix int64) {
		if shared != nil {
			prefix = int64(binary.LittleEndian.Uint32(shared[4*i:]))
		}
		return prefix, int64(binary.LittleEndian.Uint32(own[4*i:]))
	}
	var size, previous int64
	count, left := len(own)/4, int64(len(text))
	for i := range count {
		prefix, suffix := lengths(i)
		left -= suffix
		if prefix > previous || left < 0 || fixed > 0 && prefix+suffix != int64(fixed) {
			return nil, ErrBadDeltas
		}
		previous = prefix + suffix
		size += 4 + previous
	}
	plain, err = scratch.alloc(size)
	if err != nil {
		return nil, err
	}
	plain, start := plain[:0], 0
	for i := range count {
		prefix, suffix := lengths(i)
		if fixed == 0 {
			plain = binary.LittleEndian.AppendUint32(plain, uint32(prefix+suffix))
		}
		next := len(plain)
		plain = append(plain, plain[start:][:prefix]...)
		plain = append(plain, text[:suffix]...)
		start = next
		text = text[suffix:]
	}
	return plain, nil
}
