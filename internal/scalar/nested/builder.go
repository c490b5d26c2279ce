package nested

import "encoding/binary"

// Builder collects the items of one value after another. Whoever uses it checks Size against MaxSize.
type Builder struct {
	Layout Layout
	// Bytes holds the items so far. The next one is appended to it, and then ended by EndItem.
	Bytes []byte

	count int
	// marks is the ends of a varying value's items within Bytes, or the indices of a fixed one's NULLs.
	marks []uint32
}

// EndItem takes what has been appended to Bytes as an item.
func (b *Builder) EndItem() {
	if b.Layout == Varying {
		b.marks = append(b.marks, uint32(len(b.Bytes)))
	}
	b.count++
}

// Add adds an item.
func (b *Builder) Add(item string) {
	b.Bytes = append(b.Bytes, item...)
	b.EndItem()
}

// AddNull adds a NULL.
func (b *Builder) AddNull() {
	switch b.Layout {
	case Joined:
	case Varying:
		b.marks = append(b.marks, uint32(len(b.Bytes))|NullBit)
	default:
		b.marks = append(b.marks, uint32(b.count))
		b.Bytes = append(b.Bytes, make([]byte, b.Layout)...)
	}
	b.count++
}

// Size is that of the value so far.
func (b *Builder) Size() int { return b.Layout.Size(b.count, len(b.Bytes)) }

// Room is the memory that the builder holds.
func (b *Builder) Room() int { return cap(b.Bytes) + PlaceBytes*cap(b.marks) }

// Finish appends the value to dst, and starts the next.
func (b *Builder) Finish(dst []byte) []byte {
	if b.Layout == Varying && b.count > 0 {
		start := uint32(PlaceBytes * (b.count + 1))
		dst = binary.LittleEndian.AppendUint32(dst, start)
		for _, end := range b.marks {
			dst = binary.LittleEndian.AppendUint32(dst, start+end)
		}
	}
	dst = append(dst, b.Bytes...)
	if b.Layout > Varying {
		dst = b.appendValidity(dst)
	}
	b.Reset()
	return dst
}

// Reset drops the items so far.
func (b *Builder) Reset() { b.Bytes, b.marks, b.count = b.Bytes[:0], b.marks[:0], 0 }

func (b *Builder) appendValidity(dst []byte) []byte {
	start := len(dst)
	dst = appendAllValid(dst, b.count)
	for _, index := range b.marks {
		dst[start+int(index/8)] &^= 1 << (index % 8)
	}
	return dst
}

func appendAllValid(dst []byte, count int) []byte {
	for ; count > 0; count -= 8 {
		dst = append(dst, 0xff>>max(8-count, 0))
	}
	return dst
}
