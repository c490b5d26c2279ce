package ir

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
)

// Width is the bytes that a value of t takes within a nested one, or 0 for a type whose machine type is a string.
// A bare NULL has an INTEGER's, since that is what a result makes of it.
func (t Type) Width() int {
	switch {
	case t.Rep() == Str:
		return 0
	case t.IsInteger():
		return t.Bits() / 8
	case t.Kind == Boolean:
		return 1
	case t.Kind == Float || t.Kind == Date || t.Kind == Null:
		return 4
	case t.Rep() == I128:
		return 16
	}
	return 8
}

// Layout is that of the values of a nested type.
func (t Type) Layout() nested.Layout {
	if t.Kind == Struct {
		return nested.Varying
	}
	return nested.Layout(t.Element().Type.Width())
}

// ItemField describes the item with an index in a value of a nested type.
func (t Type) ItemField(index int) Field {
	if t.Kind == Struct {
		return t.Fields()[index]
	}
	return t.Element()
}

// AppendItem appends the bytes that a value of t has within a nested one.
func (t Type) AppendItem(dst []byte, c Const) []byte {
	switch {
	case t.Rep() == Str:
		return append(dst, c.Str...)
	case t.Kind == Float:
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(c.Float())))
	}
	return AppendInteger(dst, c.Bits, t.Width())
}

// AppendInteger appends the lowest bytes of an integer, lowest first.
func AppendInteger(dst []byte, v int128.Int, width int) []byte {
	end := len(dst) + width
	dst = binary.LittleEndian.AppendUint64(dst, v.Lo)
	if width > 8 {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(v.Hi))
	}
	return dst[:end]
}

// ReadItem is the inverse of AppendItem.
func (t Type) ReadItem(bytes string) Const {
	if t.Rep() == Str {
		return StrConst(bytes)
	}
	width := int64(t.Width())
	low := SignedAt(bytes, 0, min(width, 8))
	bits := int128.From64(low)
	switch {
	case t.Kind == Float:
		return FloatConst(float64(math.Float32frombits(uint32(low))))
	case width == 16:
		bits.Hi = SignedAt(bytes, 8, 8)
	case t.IsUnsigned() || t.Kind == Double:
		bits = int128.Int{Lo: uint64(low) << (64 - 8*width) >> (64 - 8*width)}
	}
	return Const{Rep: t.Rep(), Bits: bits}
}

// Items takes a value of a nested type apart. It is for where speed does not matter.
func (t Type) Items(value string) []Datum {
	layout := t.Layout()
	items := make([]Datum, layout.Count(value))
	for i := range items {
		itemType := t.ItemField(i).Type
		items[i] = NullDatum(itemType)
		if bytes, valid := layout.Item(value, i); valid {
			items[i] = Datum{Const: itemType.ReadItem(bytes)}
		}
	}
	return items
}

// Nest is the inverse of Items.
func (t Type) Nest(items ...Datum) Const {
	b := nested.Builder{Layout: t.Layout()}
	for i, item := range items {
		if item.Null {
			b.AddNull()
			continue
		}
		b.Bytes = t.ItemField(i).Type.AppendItem(b.Bytes, item.Const)
		b.EndItem()
	}
	return StrConst(string(b.Finish(nil)))
}

// Brackets returns what stands before and after the text of a value of a nested type.
func (t Type) Brackets() (opening, closing string) {
	switch {
	case t.IsList():
		return "[", "]"
	case t.IsTuple() && len(t.Fields()) == 1:
		return "(", ",)"
	case t.IsTuple():
		return "(", ")"
	}
	return "{", "}"
}

// Label is what stands before the text of a struct's field.
func (f Field) Label() string {
	if f.Name == "" {
		return ""
	}
	return "'" + labelEscapes.Replace(f.Name) + "': "
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func appendNested(dst []byte, value string, t Type, zone string) []byte {
	opening, closing := t.Brackets()
	dst = append(dst, opening...)
	for i := range t.Layout().Count(value) {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if t.Kind == Map {
			entry, _ := nested.Varying.Item(value, i)
			dst = append(appendItemText(dst, entry, t.Element().Type, 0, zone), '=')
			dst = appendItemText(dst, entry, t.Element().Type, 1, zone)
		} else {
			dst = appendItemText(append(dst, t.ItemField(i).Label()...), value, t, i, zone)
		}
	}
	return append(dst, closing...)
}

func appendItemText(dst []byte, value string, of Type, index int, zone string) []byte {
	t := of.ItemField(index).Type
	bytes, valid := of.Layout().Item(value, index)
	switch {
	case !valid:
		return append(dst, "NULL"...)
	case !of.MayQuote(t):
		return t.AppendTextIn(dst, t.ReadItem(bytes), zone)
	}
	return nested.AppendQuoted(dst, string(t.AppendTextIn(nil, t.ReadItem(bytes), zone)))
}

// MayQuote reports whether the text of an item could be misread within that of a value of the nested type t.
func (t Type) MayQuote(item Type) bool {
	if item.Kind == JSON {
		return t.Kind != List
	}
	return !item.IsNested() && !item.IsNumeric() && item.Kind != Boolean && item.Kind != Null
}
