package arrow

import (
	"cmp"
	"context"
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// reader reads the buffers of a span's columns, and no others. The columns are views of those where they can be.
type reader struct {
	options      format.ReadOptions
	decompressor decompressor
	// dictionaries has the latest of each column and of each array within one, which the next span is likely to have too.
	dictionaries []map[*fileField]*heldDictionary
	// schema is that of the file that they are of.
	schema *fileSchema
}

type heldDictionary struct {
	layout  *layout
	index   int
	entries *entries
	held    memory.Holding
}

func (*layout) NewReader(options format.ReadOptions) format.Reader {
	r := &reader{options: options}
	for range options.Fields {
		r.dictionaries = append(r.dictionaries, map[*fileField]*heldDictionary{})
	}
	return r
}

func (r *reader) Close() {
	r.decompressor.close()
	r.dropDictionaries()
}

func (r *reader) dropDictionaries() {
	for _, ofColumn := range r.dictionaries {
		for _, kept := range ofColumn {
			kept.held.Release()
		}
		clear(ofColumn)
	}
}

func (r *reader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	h, err := span.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	if schema := span.File.Header.Layout.(*layout).schema; schema != r.schema {
		r.dropDictionaries()
		r.schema = schema
	}
	l := &arrayLoader{reader: r, handle: h, held: &memory.Holding{Account: r.options.Account}}
	defer l.held.Release()
	columns := make([]column.Column, len(span.File.Columns))
	for i, c := range span.File.Columns {
		if c.Constant != nil {
			continue
		}
		columns[i], err = l.column(span, i)
		if err != nil {
			return cmp.Or(h.Check(), span.Wrap(i, err)) // if the file has changed, that is the cause
		}
	}
	if err := h.Check(); err != nil {
		return err
	}
	return format.Deliver(ctx, span, columns, &r.options, visit)
}

// arrayLoader reads arrays of one file, and counts them in held.
type arrayLoader struct {
	reader *reader
	handle *store.Handle
	held   *memory.Holding
}

// convertedBytes is the most that a row takes if it has to be converted, with what is made on the way.
const convertedBytes = 24

func (l *arrayLoader) reserve(size int64) error { return l.held.Set(l.held.Size() + size) }

func damagedArray(err error) error {
	if err == nil {
		return nil
	}
	return format.Damaged("%v", err)
}

func (l *arrayLoader) column(span *format.Span, index int) (column.Column, error) {
	c := &span.File.Columns[index]
	source := fileArray{loader: l, file: span.File.Header.Layout.(*layout), column: index, field: fieldOf(c.Decoder), place: unpackChunk(c.Chunks, span.Index)}
	if nested, ok := c.Decoder.(*nestedDecoder); ok {
		return importMatch(source, nested.match, int(span.First), int(span.Count), l.reserve)
	}
	d := c.Decoder.(*decoder)
	raw, err := source.slice(int(span.First), int(span.Count), d.sqlType)
	if err == nil && (d.conversion != nil || d.field.indexType != nil && d.field.indexType.ID() != arrow.INT32) {
		err = l.reserve(convertedBytes * span.Count)
	}
	if err != nil {
		return column.Column{}, err
	}
	values, err := raw.importAs(d.sqlType)
	if err != nil || d.conversion == nil {
		return values, damagedArray(err)
	}
	return d.conversion.Column(values, raw.rows)
}

// dictionary returns that of an array whose SQL type is t, and keeps it in place of the array's previous one.
func (l *arrayLoader) dictionary(of fileArray, t ir.Type) (*entries, error) {
	file, index := of.file, of.place.dictionary
	if index == noDictionary {
		return importEntries(t)
	}
	kept := l.reader.dictionaries[of.column][of.field]
	if kept == nil {
		kept = &heldDictionary{held: memory.Holding{Account: l.reader.options.Account}}
		l.reader.dictionaries[of.column][of.field] = kept
	}
	if kept.entries != nil && kept.layout == file && kept.index == index {
		return kept.entries, nil
	}
	kept.entries = nil
	kept.held.Release()
	own := &arrayLoader{reader: l.reader, handle: l.handle, held: &kept.held}
	var parts []rawArray
	for _, place := range file.dictionaries[index] {
		part, err := own.array(of.field.dataType, place, 0, place.rows)
		if err == nil {
			err = own.reserve(convertedBytes * place.rows)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	loaded, err := importEntries(t, parts...)
	if err != nil {
		return nil, damagedArray(err)
	}
	kept.layout, kept.index = file, index
	kept.entries = loaded
	return loaded, nil
}

// array reads so many of an array's rows.
func (l *arrayLoader) array(t arrow.DataType, place arrayPlace, first, count int64) (rawArray, error) {
	raw := rawArray{dataType: t, offset: int(first), rows: int(count)}
	var err error
	runs, isRuns := t.(*arrow.RunEndEncodedType)
	switch {
	case place.rows > mostRows:
		return raw, format.Damaged("an array claims %d rows", place.rows)
	case count == 0 || t.ID() == arrow.NULL:
		return raw, nil
	case isRuns:
		raw.children, err = l.runs(runs, place)
	default:
		err = l.flat(&raw, place)
	}
	if err != nil || isShared(t) {
		return raw, err
	}
	return raw, l.reserve(convertedBytes * count)
}

func (l *arrayLoader) runs(t *arrow.RunEndEncodedType, place arrayPlace) (children []rawArray, _ error) {
	for i, childType := range []arrow.DataType{t.RunEnds(), t.Encoded()} {
		child, err := l.array(childType, place.children[i], 0, place.children[i].rows)
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	return children, nil
}

// isShared reports whether a column of a type is certain to be a view of its buffers.
func isShared(t arrow.DataType) bool {
	id := t.ID()
	return arrow.IsInteger(id) || id == arrow.FLOAT32 || id == arrow.FLOAT64 || id == arrow.DATE32 || id == arrow.STRING || id == arrow.BINARY
}

// flat fills in an array's buffers. They start at a whole byte of its bitmap, and so up to 7 rows early.
func (l *arrayLoader) flat(raw *rawArray, place arrayPlace) (err error) {
	first, end := int64(raw.offset)/8*8, int64(raw.offset+raw.rows)
	raw.offset -= int(first)
	raw.buffers = make([][]byte, len(place.buffers))
	raw.buffers[0], err = l.validity(place, first, end)
	if err != nil {
		return err
	}
	bits := elementBits(raw.dataType)
	hasOffsets := arrow.IsBaseBinary(raw.dataType.ID())
	if hasOffsets {
		end++
	}
	raw.buffers[1], err = l.bytes(place, 1, first/8*bits, end/8*bits+(end%8*bits+7)/8)
	if hasOffsets && err == nil {
		from, to := rebaseOffsets(raw.buffers[1], bits)
		raw.buffers[2], err = l.bytes(place, 2, from, to)
		return err
	}
	for i := 2; i < len(raw.buffers) && err == nil; i++ {
		raw.buffers[i], err = l.whole(place, i)
	}
	return err
}

// validity reads an array's bitmap from a row that starts a byte. It is nil if the array has no NULLs.
func (l *arrayLoader) validity(place arrayPlace, first, end int64) ([]byte, error) {
	if place.nulls == 0 {
		return nil, nil
	}
	bits, err := l.bytes(place, 0, first/8, (end+7)/8)
	if err != nil {
		return nil, err
	}
	found := column.Column{Validity: column.Bitmap{Bits: bits}}.CountNulls(int(end - first))
	if end-first == place.rows && int64(found) != place.nulls {
		return nil, format.Damaged("a bitmap does not have the NULLs that its batch says")
	}
	return bits, nil
}

// rebaseOffsets makes the first offset 0, and returns the range of bytes that they had.
func rebaseOffsets(offsets []byte, bits int64) (from, to int64) {
	if bits == 32 {
		return rebase(arrow.Int32Traits.CastFromBytes(offsets))
	}
	return rebase(arrow.Int64Traits.CastFromBytes(offsets))
}

func rebase[T int32 | int64](offsets []T) (from, to int64) {
	first, last := offsets[0], offsets[len(offsets)-1]
	for i := 0; i < len(offsets) && first != 0; i++ {
		offsets[i] -= first
	}
	return int64(first), int64(last)
}

// bytes returns a range of one of an array's buffers.
func (l *arrayLoader) bytes(place arrayPlace, index int, from, to int64) ([]byte, error) {
	buffer := place.buffers[index]
	if from < 0 || to < from || to > place.codec.mostFrom(buffer.Size) {
		return nil, damagedArray(errShortBuffer)
	}
	if place.codec == uncompressed {
		return l.read(store.Range{Offset: buffer.Offset + from, Size: to - from})
	}
	all, err := l.whole(place, index)
	if err != nil {
		return nil, err
	}
	if to > int64(len(all)) {
		return nil, damagedArray(errShortBuffer)
	}
	return all[from:to], nil
}

// whole returns one of an array's buffers, decompressed.
func (l *arrayLoader) whole(place arrayPlace, index int) ([]byte, error) {
	stored, err := l.read(place.buffers[index])
	if err != nil || place.codec == uncompressed || len(stored) == 0 {
		return stored, err
	}
	if len(stored) < 8 {
		return nil, damagedArray(errShortBuffer)
	}
	size, frames := int64(binary.LittleEndian.Uint64(stored)), stored[8:]
	if size == -1 {
		return frames, nil
	}
	decompressor := &l.reader.decompressor
	if err := decompressor.confirm(place.codec, frames, size); err != nil {
		return nil, err
	}
	if err := l.reserve(size); err != nil {
		return nil, err
	}
	raw := make([]byte, size)
	l.reader.options.Meter.Decoded.Add(size)
	if err := decompressor.decompress(place.codec, frames, raw); err != nil {
		return nil, err
	}
	return raw, l.reserve(-int64(len(stored)))
}

func (l *arrayLoader) read(r store.Range) ([]byte, error) {
	if r.Size == 0 {
		return nil, nil
	}
	if err := l.reserve(r.Size); err != nil {
		return nil, err
	}
	bytes := make([]byte, r.Size)
	return bytes, l.reader.options.Meter.Read(l.handle, bytes, r.Offset)
}
