package column

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// The reasons why parts make no value of their type.
var (
	ErrNull        = errors.New("it holds a NULL, and the schema says NOT NULL")
	ErrArrayLength = errors.New("a list does not have the length that the schema gives its array")
	ErrHugeValue   = fmt.Errorf("%w: a list, map or struct of more than %d MiB", errors.ErrUnsupported, nested.MaxSize>>20)
)

// Nester packs Parts into nested values. After its first error it does nothing more.
type Nester struct {
	// Reserve, if set, is told of memory before that is allocated. The nester and its parts keep it all.
	Reserve func(more int64) error

	err error
	// packed has the values, and the one that is being made starts at start.
	packed []byte
	start  int
	ends   []int
	// These are what the last column was made of.
	offsets []int32
	views   []string
	bitmap  []byte
	// runs has a buffer for each machine type that Append has met.
	runs map[ir.Rep]any
}

// Err returns the first error so far.
func (n *Nester) Err() error { return n.err }

// Fail stops the nester, unless err is nil or an earlier error has stopped it.
func (n *Nester) Fail(err error) { n.err = cmp.Or(n.err, err) }

// Grow makes room for more elements in a slice, and counts it. It is false if the nester has failed.
func Grow[T any](n *Nester, slice *[]T, more int) bool {
	if len(*slice)+more > cap(*slice) && n.err == nil {
		var element T
		room := max(len(*slice)+more, cap(*slice)+cap(*slice)/2)
		if n.Reserve != nil {
			n.err = n.Reserve(int64(room-cap(*slice)) * int64(unsafe.Sizeof(element)))
		}
		if n.err == nil {
			*slice = append(make([]T, 0, room), *slice...)
		}
	}
	return n.err == nil
}

// Pack makes a column of the first slots of some parts. It is valid until the next call.
func (n *Nester) Pack(p *Parts, rows int) (Column, error) {
	n.packed, n.ends = n.packed[:0], n.ends[:0]
	if !Grow(n, &n.ends, rows) {
		return Column{}, n.err
	}
	for row := 0; row < rows && n.err == nil; row++ {
		n.start = len(n.packed)
		if p.Valid[row] {
			n.putValue(p, row)
		} else if !p.Field.Nullable {
			n.err = ErrNull
		}
		n.ends = append(n.ends, len(n.packed))
	}
	c := Column{Values: n.values()}
	if n.err == nil && slices.Contains(p.Valid[:rows], false) {
		n.bitmap = AppendBits(n.bitmap[:0], p.Valid[:rows])
		c.Validity.Bits = n.bitmap
	}
	return c, n.err
}

func (n *Nester) values() Values {
	n.offsets, n.views = n.offsets[:0], n.views[:0]
	if len(n.packed) <= MaxText && Grow(n, &n.offsets, len(n.ends)+1) {
		n.offsets = append(n.offsets, 0)
		for _, end := range n.ends {
			n.offsets = append(n.offsets, int32(end))
		}
		return &Text{Offsets: n.offsets, Data: n.packed}
	}
	if !Grow(n, &n.views, len(n.ends)) {
		return nil
	}
	start := 0
	for _, end := range n.ends {
		n.views = append(n.views, String(n.packed[start:end]))
		start = end
	}
	return Array[string](n.views)
}

// extend adds bytes that may hold anything to the value that is being made. It returns nil if it cannot.
func (n *Nester) extend(size int) []byte {
	end := len(n.packed) + size
	if end-n.start > nested.MaxSize {
		n.Fail(ErrHugeValue)
	}
	if n.err != nil || end > cap(n.packed) && !Grow(n, &n.packed, size) {
		return nil
	}
	n.packed = n.packed[:end]
	return n.packed[end-size:]
}

// putValue appends the bytes of a slot that is not NULL.
func (n *Nester) putValue(p *Parts, slot int) {
	switch {
	case p.width > 0:
		copy(n.extend(p.width), p.bytes[slot*p.width:])
	case p.Field.Type.Kind == ir.Struct:
		n.putStruct(p.Items, slot)
	case p.Items == nil:
		copy(n.extend(len(p.texts[slot])), p.texts[slot])
	default:
		n.putList(p, p.Offsets[slot], p.Offsets[slot+1])
	}
}

func (n *Nester) putStruct(fields []Parts, slot int) {
	start := n.openVarying(len(fields))
	for i := 0; i < len(fields) && n.err == nil; i++ {
		n.putItem(&fields[i], slot, start, i)
	}
}

func (n *Nester) putList(p *Parts, first, end int) {
	element, t := &p.Items[0], p.Field.Type
	switch {
	case t.Kind == ir.Array && end-first != t.Length():
		n.Fail(fmt.Errorf("%w: it has %d elements, and the type is %s", ErrArrayLength, end-first, t))
	case first == end:
	case element.width > 0:
		n.putFixed(element, first, end)
	default:
		start := n.openVarying(end - first)
		for slot := first; slot < end && n.err == nil; slot++ {
			n.putItem(element, slot, start, slot-first)
		}
	}
}

func (n *Nester) putFixed(element *Parts, first, end int) {
	size := (end - first) * element.width
	value := n.extend(nested.Layout(element.width).Size(end-first, size))
	if value == nil {
		return
	}
	if element.Absent {
		n.noteNull(element)
		clear(value)
		return
	}
	valid := element.Valid[first:end]
	if !element.Field.Nullable && slices.Contains(valid, false) {
		n.noteNull(element)
	}
	copy(value, element.bytes[first*element.width:][:size])
	AppendBits(value[:size], valid)
}

// openVarying appends the places of a value with so many items, and returns where it starts.
func (n *Nester) openVarying(items int) (start int) {
	start = len(n.packed)
	if places := n.extend(nested.Varying.Size(items, 0)); len(places) > 0 {
		binary.LittleEndian.PutUint32(places, uint32(len(places)))
	}
	return start
}

// putItem appends a slot as the item with an index in the varying value at start.
func (n *Nester) putItem(p *Parts, slot, start, index int) {
	var mark uint32
	if p.Absent || !p.Valid[slot] {
		n.noteNull(p)
		mark = nested.NullBit
	} else {
		n.putValue(p, slot)
	}
	binary.LittleEndian.PutUint32(n.packed[start+nested.PlaceBytes*(index+1):], uint32(len(n.packed)-start)|mark)
}

func (n *Nester) noteNull(item *Parts) {
	switch {
	case item.Field.Nullable || item.Field.Type.Kind == ir.Null:
	case item.Field.Name == "":
		n.Fail(fmt.Errorf("an element: %w", ErrNull))
	default:
		n.Fail(fmt.Errorf("the field %q: %w", item.Field.Name, ErrNull))
	}
}
