package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// fileArray is an arraySource in a file's record batch.
type fileArray struct {
	loader *arrayLoader
	file   *layout
	// column is the index of the field that it is read for.
	column int
	field  *fileField
	place  arrayPlace
}

func (a fileArray) slice(first, count int, t ir.Type) (rawArray, error) {
	if int64(first) > a.place.rows-int64(count) {
		return rawArray{}, damagedArray(errShortBuffer)
	}
	if a.field.dataType == nil {
		return a.loader.nested(a.field, a.place, int64(first), int64(count))
	}
	raw, err := a.loader.array(a.field.inBatches(), a.place, int64(first), int64(count))
	if err == nil && a.field.indexType != nil {
		raw.entries, err = a.loader.dictionary(a, t)
	}
	return raw, err
}

func (a fileArray) child(index int) (arraySource, int, error) {
	a.field, a.place = &a.field.children[index], a.place.children[index]
	return a, 0, nil
}

func (fileArray) fault(err error) error { return damagedArray(err) }

// nested reads the validity of so many rows of a struct, a list or a map, and any offsets.
func (l *arrayLoader) nested(f *fileField, place arrayPlace, first, count int64) (raw rawArray, err error) {
	raw = rawArray{dataType: arrow.Null, offset: int(first % 8), rows: int(count), buffers: make([][]byte, len(place.buffers))}
	start, end := first/8*8, first+count
	raw.buffers[0], err = l.validity(place, start, end)
	if err != nil || len(place.buffers) == 1 {
		return raw, err
	}
	width := int64(4)
	if f.typeID == largeListID {
		raw.dataType, width = arrow.LargeListOf(arrow.Null), 8
	}
	raw.buffers[1], err = l.bytes(place, 1, start*width, (end+1)*width)
	return raw, err
}

// storedNested describes a struct, a list or a map. It is false for a field of any other type.
func (f *fileField) storedNested() (c format.StoredColumn, ok bool) {
	if f.indexType != nil {
		return c, false
	}
	hasElement := len(f.children) == 1
	switch {
	case f.typeID == structID:
		fields := make([]format.StoredColumn, len(f.children))
		for i := range fields {
			fields[i] = f.children[i].stored()
		}
		return format.StoredStruct(fields...), true
	case hasElement && (f.typeID == listID || f.typeID == largeListID || f.typeID == fixedListID && f.length > 0):
		return format.StoredList(f.children[0].stored(), int(f.length)), true
	case hasElement && f.typeID == mapID && f.children[0].isPair():
		pair := f.children[0].children
		return format.StoredMap(pair[0].stored(), pair[1].stored()), true
	}
	return c, false
}

func (f *fileField) isPair() bool {
	return f.typeID == structID && f.indexType == nil && len(f.children) == 2
}

// nestedDecoder is the format.Decoder of a nested column, or of a path into one.
type nestedDecoder struct {
	field *fileField
	match *format.Match
}

// Ranges implements format.Scattered.
func (d *nestedDecoder) Ranges(chunks format.Chunks, split int) []store.Range {
	return d.buffersIn(unpackChunk(chunks, split))
}

// buffersIn lists the buffers that are read of the column's array.
func (d *nestedDecoder) buffersIn(place arrayPlace) (buffers []store.Range) {
	for _, index := range d.match.Route {
		buffers = append(buffers, place.buffers...)
		place = place.children[index]
	}
	return appendBuffers(buffers, &place, d.match)
}

// appendBuffers takes all those of a flat array, for which the match may be nil.
func appendBuffers(buffers []store.Range, place *arrayPlace, m *format.Match) []store.Range {
	buffers = append(buffers, place.buffers...)
	if m == nil || m.Items == nil {
		for i := range place.children {
			buffers = appendBuffers(buffers, &place.children[i], nil)
		}
		return buffers
	}
	for i := range m.Items {
		if item := &m.Items[i]; item.Stored != nil {
			buffers = appendBuffers(buffers, &place.children[item.Stored.Index], item)
		}
	}
	return buffers
}

func (d *nestedDecoder) Chunk(chunks format.Chunks, split int) (c format.Chunk) {
	place := unpackChunk(chunks, split)
	for _, buffer := range d.buffersIn(place) {
		if c.Size == 0 {
			c.Offset = buffer.Offset
		}
		c.Size += buffer.Size
	}
	c.RawSize = max(place.codec.likelySize(c.Size), place.rows)
	c.Stats = format.Stats{AnyNull: place.nulls > 0 || d.match.Route != nil, AnyFilled: place.nulls < place.rows, Nulls: place.nulls}
	return c
}
