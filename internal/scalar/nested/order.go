package nested

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// Indices is the layout of the lists that AppendOrder and AppendFirsts make.
const Indices Layout = 4

// key is an item of a varying value.
type key struct {
	bytes string
	index uint32
	null  bool
}

// keysOf reads any bytes as some items, so that the ops are total.
func keysOf(value string) []key {
	if len(value) < PlaceBytes {
		return nil
	}
	size := uint32(len(value))
	keys := make([]key, max(min(place(value, 0), size)/PlaceBytes, 1)-1)
	for i := range keys {
		last := place(value, i+1)
		end := min(last&^NullBit, size)
		keys[i] = key{value[min(place(value, i)&^NullBit, end):end], uint32(i), last&NullBit != 0}
	}
	return keys
}

func sortKeys(keys []key, descending, nullsFirst bool) {
	slices.SortFunc(keys, func(a, b key) int {
		order := strings.Compare(a.bytes, b.bytes)
		switch {
		case a.null != b.null && a.null == nullsFirst:
			return -1
		case a.null != b.null:
			return 1
		case descending:
			order = -order
		}
		return cmp.Or(order, cmp.Compare(a.index, b.index))
	})
}

// AppendOrder appends the indices of a varying value's items, in the order of their bytes. Equal ones keep theirs.
func AppendOrder(dst []byte, value string, descending, nullsFirst bool) []byte {
	keys := keysOf(value)
	sortKeys(keys, descending, nullsFirst)
	for _, k := range keys {
		dst = binary.LittleEndian.AppendUint32(dst, k.index)
	}
	return appendAllValid(dst, len(keys))
}

// AppendFirsts appends for each item of a varying value the index of the first that equals it.
func AppendFirsts(dst []byte, value string) []byte {
	keys := keysOf(value)
	sortKeys(keys, false, false)
	start := len(dst)
	dst = append(dst, make([]byte, int(Indices)*len(keys))...)
	var first key
	for i, k := range keys {
		if i == 0 || k.null != first.null || k.bytes != first.bytes {
			first = k
		}
		binary.LittleEndian.PutUint32(dst[start+int(Indices)*int(k.index):], first.index)
	}
	return appendAllValid(dst, len(keys))
}
