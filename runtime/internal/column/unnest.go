package column

import (
	"slices"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// Unnester copies items of one type out of nested values, and makes a column of them. Their bytes must be within MaxText.
type Unnester struct {
	itemType ir.Type
	width    int
	data     []byte
	offsets  []int32 // for items that have no width
	valid    []bool
}

// Reset starts a column. It takes over the memory of the one before.
func (u *Unnester) Reset(itemType ir.Type) {
	*u = Unnester{itemType, itemType.Width(), u.data[:0], append(u.offsets[:0], 0), u.valid[:0]}
}

// Len counts the items.
func (u *Unnester) Len() int { return len(u.valid) }

// Add takes an item's bytes. With none it adds zeros, or the empty string.
func (u *Unnester) Add(item string, valid bool) {
	u.valid = append(u.valid, valid)
	u.data = append(u.data, item...)
	if u.width == 0 {
		u.offsets = append(u.offsets, int32(len(u.data)))
	} else if item == "" {
		u.data = append(u.data, make([]byte, u.width)...)
	}
}

// AddElements adds those of a list, an array or a map.
func (u *Unnester) AddElements(value string) {
	layout := nested.Layout(u.width)
	count := layout.Count(value)
	if items, isDense := DenseItems(layout, value); isDense {
		u.data = append(u.data, items...)
		u.valid = slices.Grow(u.valid, count)[:len(u.valid)+count]
		fill(u.valid[len(u.valid)-count:], true)
		return
	}
	for i := range count {
		u.Add(layout.Item(value, i))
	}
}

// DenseItems returns the items of a fixed value as they lie, one after another. It is false for a varying one, or if any is NULL.
func DenseItems(layout nested.Layout, value string) (items string, isDense bool) {
	if layout == nested.Varying {
		return "", false
	}
	count := layout.Count(value)
	items, validity := value[:count*int(layout)], value[count*int(layout):]
	for i := range len(validity) {
		if validity[i] != 0xff>>max(8*(i+1)-count, 0) {
			return "", false
		}
	}
	return items, true
}

// Column returns the items in the form that Narrow gives. It is valid until Reset.
func (u *Unnester) Column() (Column, error) {
	c := Column{Values: u.values(), Validity: BitmapOf(u.valid)}
	var err error
	if u.itemType.Kind == ir.Decimal && u.itemType.Rep() == ir.I64 { // the one type that a result may hold in fewer bytes
		c.Values, err = Narrow(u.itemType, c.Values)
	}
	return c, err
}

func (u *Unnester) values() Values {
	switch u.itemType.Kind {
	case ir.Boolean:
		return viewOf[bool](u.data)
	case ir.TinyInt:
		return viewOf[int8](u.data)
	case ir.SmallInt:
		return viewOf[int16](u.data)
	case ir.UTinyInt:
		return viewOf[uint8](u.data)
	case ir.USmallInt:
		return viewOf[uint16](u.data)
	case ir.UInteger:
		return viewOf[uint32](u.data)
	case ir.UBigInt:
		return viewOf[uint64](u.data)
	case ir.Float:
		return viewOf[float32](u.data)
	case ir.Double:
		return viewOf[float64](u.data)
	}
	switch u.width {
	case 0:
		return &Text{u.offsets, u.data}
	case 4:
		return viewOf[int32](u.data)
	case 8:
		return viewOf[int64](u.data)
	}
	return viewOf[int128.Int](u.data)
}

// viewOf relies on every platform of ours being little-endian, as items are.
func viewOf[T Element](data []byte) Array[T] {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(value)))
}

// StringAt returns a view of a row's bytes, in a column of strings or of nested values.
func (c Column) StringAt(row int) string {
	if text, isText := c.Values.(*Text); isText {
		return text.At(row)
	}
	return c.Values.at(row).Str
}
