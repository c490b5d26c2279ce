// Package nested is how a list, a map or a struct lies in one run of bytes. Such a value holds no
// pointer, so states, the exchange and the cache keep it as they keep a string.
//
// A value is a sequence of items, any of which may be NULL. There are two layouts:
//
//	fixed     item 0 | item 1 | ... | a validity bitmap, lowest bit first, padded with zeros
//	varying   where the items start | where item 0 ends | where item 1 ends | ... | item 0 | item 1 | ...
//
// A list of numbers, dates or the like is fixed, at the width of its type. Any other list is varying, and so are a
// struct, whose items are its fields, and a map, which is a list of structs. The places are 32-bit words that count from
// the start of the value, and the end of a NULL has [NullBit] set. Numbers are little-endian, and nothing is aligned.
//
// What must hold, so that equal values have equal bytes:
//
//   - A value with no items has no bytes.
//   - A NULL is zeros in a fixed value, and has no bytes in a varying one.
//
// The layouts are not stored anywhere but in the constants of generated IR.
package nested

import "encoding/binary"

// Layout is the width of a fixed value's items in bytes, or one of the constants.
type Layout int

const (
	// Varying is the layout of items that differ in size.
	Varying Layout = 0
	// Joined is no layout to read: it is the items' bytes alone, as for building a text. It has no NULLs.
	Joined Layout = -1
)

const (
	// PlaceBytes is the size of each place at the start of a varying value.
	PlaceBytes = 4
	// NullBit marks the end of an item that is NULL.
	NullBit = 1 << 31
	// MaxSize is the most bytes of a value. docs/sql-nested.md states it.
	MaxSize = 256 << 20
)

// Size is the bytes of a value with so many items, which have so many bytes in all.
func (l Layout) Size(items, bytes int) int {
	switch {
	case items == 0 || l == Joined:
		return bytes
	case l == Varying:
		return PlaceBytes*(items+1) + bytes
	}
	return bytes + (items+7)/8
}

// Count returns how many items a value has.
func (l Layout) Count(value string) int {
	switch {
	case value == "":
		return 0
	case l == Varying:
		return int(place(value, 0))/PlaceBytes - 1
	}
	return 8 * len(value) / (8*int(l) + 1)
}

// Item returns the bytes of the item with an index below Count, and whether it is not NULL.
func (l Layout) Item(value string, index int) (bytes string, valid bool) {
	if l == Varying {
		start, end := place(value, index), place(value, index+1)
		return value[start&^NullBit : end&^NullBit], end&NullBit == 0
	}
	width := int(l)
	return value[index*width:][:width], value[l.Count(value)*width+index/8]>>(index%8)&1 == 1
}

func place(value string, index int) uint32 {
	return binary.LittleEndian.Uint32([]byte(value[PlaceBytes*index:][:PlaceBytes]))
}
