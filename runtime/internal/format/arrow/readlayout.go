package arrow

import (
	"context"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// mostRows is the longest array that is believed. Arrow advises no longer one.
const mostRows = math.MaxInt32

// layout is a file's format.Layout. A record batch is a split.
type layout struct {
	schema *fileSchema
	// dictionaries has the parts of each, and dictionaryParts counts them all.
	dictionaries    [][]arrayPlace
	dictionaryParts int64
}

// arrayPlace is where an array is in its file.
type arrayPlace struct {
	rows, nulls int64
	codec       codec
	buffers     []store.Range
	children    []arrayPlace
	// dictionary is an index into the layout's.
	dictionary int
}

// noDictionary is for a column that has none, or none yet.
const noDictionary = -1

// packChunk adds one column of one record batch. It starts with what planning needs, so that Chunk reads no further.
func (a *arrayPlace) packChunk(p *format.Packer) {
	start, end := a.extent()
	p.Start()
	p.Put(min(start, end), max(end-start, 0))
	a.pack(p)
}

// extent returns where the array's buffers start and end. If they are all empty, the start is the greater.
func (a *arrayPlace) extent() (start, end int64) {
	start = math.MaxInt64
	for _, buffer := range a.buffers {
		if buffer.Size > 0 {
			start, end = min(start, buffer.Offset), max(end, buffer.End())
		}
	}
	for i := range a.children {
		childStart, childEnd := a.children[i].extent()
		start, end = min(start, childStart), max(end, childEnd)
	}
	return start, end
}

func (a *arrayPlace) pack(p *format.Packer) {
	p.Put(a.rows, a.nulls, int64(a.codec), int64(a.dictionary), int64(len(a.buffers)), int64(len(a.children)))
	for _, buffer := range a.buffers {
		p.Put(buffer.Offset, buffer.Size)
	}
	for i := range a.children {
		a.children[i].pack(p)
	}
}

func unpackChunk(chunks format.Chunks, split int) arrayPlace {
	u := chunks.Unpack(split)
	u.Next()
	u.Next()
	return unpackPlace(&u)
}

func unpackPlace(u *format.Unpacker) arrayPlace {
	a := arrayPlace{rows: u.Next(), nulls: u.Next(), codec: codec(u.Next()), dictionary: int(u.Next())}
	a.buffers = make([]store.Range, u.Next())
	a.children = make([]arrayPlace, u.Next())
	for i := range a.buffers {
		a.buffers[i] = store.Range{Offset: u.Next(), Size: u.Next()}
	}
	for i := range a.children {
		a.children[i] = unpackPlace(u)
	}
	return a
}

// decoder is a file's format.Decoder.
type decoder struct {
	field *fileField
	// sqlType is the column's own, and conversion, if set, widens it.
	sqlType    ir.Type
	conversion *format.Conversion
}

func (l *layout) Decoder(index int, as ir.Field) (format.Decoder, error) {
	stored := &l.schema.described.Columns[index]
	m, err := stored.Match(as)
	switch {
	case err != nil:
		return nil, err
	case stored.Inner != nil:
		return &nestedDecoder{&l.schema.fields[index], m}, nil
	}
	return &decoder{field: &l.schema.fields[index], sqlType: stored.Type, conversion: m.Conversion}, nil
}

// inBatches is the type of the arrays that record batches have.
func (f *fileField) inBatches() arrow.DataType {
	if f.indexType != nil {
		return f.indexType
	}
	return f.dataType
}

// Chunk has no bounds, since Arrow keeps none.
func (d *decoder) Chunk(chunks format.Chunks, split int) (c format.Chunk) {
	u := chunks.Unpack(split)
	c.Range = store.Range{Offset: u.Next(), Size: u.Next()}
	rows, nulls := u.Next(), u.Next()
	c.RawSize = max(codec(u.Next()).likelySize(c.Size), rows*max(elementBits(d.field.inBatches())/8, 1))
	hidesNulls := d.field.indexType != nil || d.field.buffers == 0
	c.Stats = format.Stats{AnyNull: nulls > 0 || hidesNulls, AnyFilled: nulls < rows, Nulls: nulls}
	return c
}

// likelySize guesses what some buffers decompress to. The true size is in the buffers themselves.
func (c codec) likelySize(stored int64) int64 {
	const usualRatio = 4
	if c == uncompressed {
		return stored
	}
	return usualRatio * stored
}

// elementBits is the size of each of an array's values, offsets or views. It is 0 for runs and for NULLs.
func elementBits(t arrow.DataType) int64 {
	switch t.ID() {
	case arrow.STRING, arrow.BINARY:
		return 32
	case arrow.LARGE_STRING, arrow.LARGE_BINARY:
		return 64
	case arrow.STRING_VIEW, arrow.BINARY_VIEW:
		return 128
	}
	if fixed, ok := t.(arrow.FixedWidthDataType); ok {
		return int64(fixed.BitWidth())
	}
	return 0
}

// Cut leaves a record batch whole if some of its rows cannot be read without the rest.
func (*layout) Cut(_ context.Context, s format.Split, bytes int64) ([]format.Part, error) {
	for i, c := range s.File.Columns {
		if c.Constant != nil {
			continue
		}
		f := fieldOf(c.Decoder)
		place := unpackChunk(c.Chunks, s.Index)
		if !f.canHold(&place, place.rows) {
			return nil, s.Wrap(i, format.Damaged("%v", errShortBuffer))
		}
		if place.codec != uncompressed || f.needsAllRows() {
			bytes = math.MaxInt64
		}
	}
	return format.CutEvenly(s, bytes), nil
}

func fieldOf(d format.Decoder) *fileField {
	if nested, ok := d.(*nestedDecoder); ok {
		return nested.field
	}
	return d.(*decoder).field
}

// canHold is false if an array's buffers are too short for so many rows.
func (f *fileField) canHold(place *arrayPlace, rows int64) bool {
	if len(place.buffers) > 1 {
		bits := int64(32) // a list's offset has at least as many
		if t := f.inBatches(); t != nil {
			bits = elementBits(t)
		} else if len(f.children) == 0 {
			bits = 0
		}
		return rows/8*bits <= place.codec.mostFrom(place.buffers[1].Size)
	}
	for i := range place.children {
		if (f.typeID == structID || f.length > 0) && !f.children[i].canHold(&place.children[i], rows) {
			return false
		}
	}
	return true
}

// needsAllRows reports whether the field has runs or views.
func (f *fileField) needsAllRows() bool {
	inner := slices.ContainsFunc(f.children, func(child fileField) bool { return child.needsAllRows() })
	return f.indexType == nil && (f.typeID == runsID || f.hasViews || inner)
}

func (*layout) SplitName() string { return "record batch" }

func (l *layout) Bytes() int64 {
	const fixed, perPart = 48, 160
	return fixed + perPart*l.dictionaryParts
}
