package scan

import "encoding/binary"

// runDecoder reads Parquet's mix of repeated and bit-packed runs, as many values at a time as asked.
type runDecoder struct {
	bytes []byte // from the header after the current run
	width uint

	left     uint64 // values in the current run
	repeated int32
	packed   []byte // nil in a repeated run; else from its start to the end of the page
	bit      uint
}

func (d *runDecoder) nextRun() error {
	header, n := binary.Uvarint(d.bytes)
	if n <= 0 || header >= 1<<32 || d.width > 32 {
		return ErrBadRuns
	}
	d.bytes, d.left = d.bytes[n:], header>>1
	if header&1 == 1 && d.width > 0 {
		// Some writers leave out the padding of the last run.
		size := min(d.left*uint64(d.width), uint64(len(d.bytes)))
		d.packed, d.bit, d.left, d.bytes = d.bytes, 0, size*8/uint64(d.width), d.bytes[size:]
		return nil
	}
	size := int(d.width+7) / 8
	if size > len(d.bytes) {
		return ErrBadRuns
	}
	var value [4]byte
	copy(value[:], d.bytes[:size])
	d.packed, d.repeated, d.bytes = nil, int32(binary.LittleEndian.Uint32(value[:])), d.bytes[size:]
	if header&1 == 1 {
		d.left *= 8
	}
	return nil
}

// skipRepeats consumes the next n values if they all equal value and lie in one run.
func (d *runDecoder) skipRepeats(value int32, n int) bool {
	if d.left == 0 && d.nextRun() != nil || d.packed != nil || d.repeated != value || d.left < uint64(n) {
		return false
	}
	d.left -= uint64(n)
	return true
}

func (d *runDecoder) decode(out []int32) error {
	for len(out) > 0 {
		if d.left == 0 {
			if err := d.nextRun(); err != nil {
				d.bytes = nil
				return err
			}
		}
		part := out[:min(uint64(len(out)), d.left)]
		if d.packed != nil {
			d.unpack(part)
		} else {
			for i := range part {
				part[i] = d.repeated
			}
		}
		out, d.left = out[len(part):], d.left-uint64(len(part))
	}
	return nil
}

func (d *runDecoder) unpack(out []int32) {
	packed, bit, width, mask := d.packed, d.bit, d.width, uint64(1)<<d.width-1
	for i := range out {
		var word uint64
		if at := bit / 8; at+8 <= uint(len(packed)) {
			word = binary.LittleEndian.Uint64(packed[at : at+8])
		} else {
			var last [8]byte
			copy(last[:], packed[at:])
			word = binary.LittleEndian.Uint64(last[:])
		}
		out[i] = int32(word >> (bit % 8) & mask)
		bit += width
	}
	d.bit = bit
}
