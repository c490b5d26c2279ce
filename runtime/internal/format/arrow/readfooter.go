package arrow

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A stream is messages: a schema, then dictionaries and record batches, and then an end marker. Each is
// metadata and a body. A file is a stream between two magic strings, with a footer that lists the messages.

// FileFormat reads Arrow's IPC files and streams.
type FileFormat struct{}

const fileMagic = "ARROW1"

// The members of the union MessageHeader, in Arrow's Message.fbs.
const (
	schemaMessage = 1 + iota
	dictionaryMessage
	recordBatchMessage
)

// message is valid until the next one is read.
type message struct {
	kind, version int64
	header        flatTable
	body          store.Range
}

// describer reads the metadata of all of a file's messages.
type describer struct {
	handle *store.Handle
	// window holds the latest metadata, and held counts it if it is large.
	window []byte
	held   memory.Holding
	// unread is how much more metadata the file can have, however often its footer lists a message.
	unread int64

	layout *layout
	footer format.Footer
	// columns has an element for each of the schema's, and latest the index of the dictionary that each ID has now.
	columns []columnChunks
	latest  map[int64]int
	// valuesOf is the field that gives the type of each dictionary that can be read.
	valuesOf map[int64]*fileField
}

type columnChunks struct {
	packer    format.Packer
	anyFilled bool
}

// Describe implements format.Format.
func (FileFormat) Describe(_ context.Context, h *store.Handle, budget *format.Budget) (*format.Footer, error) {
	d := &describer{handle: h, held: memory.Holding{Account: budget.Ledger.Open()}, unread: h.Size(), layout: new(layout)}
	defer d.held.Release()
	start := make([]byte, min(h.Size(), 8))
	err := h.Read(start, 0)
	switch {
	case err != nil:
	case strings.HasPrefix(string(start), fileMagic):
		err = d.readFile()
	case strings.HasPrefix(string(start), "FEA1"):
		err = fmt.Errorf("%w: version 1 of Feather", errors.ErrUnsupported)
	default:
		err = d.readStream()
	}
	if err != nil {
		return nil, err
	}
	footer := d.footer
	footer.Chunks = make([]format.Chunks, len(d.columns))
	for i := range d.columns {
		footer.Chunks[i] = d.columns[i].packer.Finish()
		if footer.Rows > 0 && !d.columns[i].anyFilled && footer.Schema.Columns[i].Unsupported == "" {
			footer.MarkOnlyNulls(i)
		}
	}
	return &footer, nil
}

func (d *describer) readFile() error {
	const version, schema, dictionaries, recordBatches, blockSize = 0, 1, 2, 3, 24
	var tail [4 + len(fileMagic)]byte
	end := d.handle.Size() - int64(len(tail))
	if end > 0 {
		if err := d.handle.Read(tail[:], end); err != nil {
			return err
		}
	}
	if string(tail[4:]) != fileMagic {
		return format.Damaged("the Arrow file was cut short: it does not end in %s", fileMagic)
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	footer, err := d.readMetadata(end-size, size)
	if err != nil {
		return err
	}
	if err := d.setSchema(footer.table(schema), footer.integer(version, 2, 0)); err != nil {
		return err
	}
	var offsets []int64
	for _, blocks := range []flatVector{footer.vector(dictionaries, blockSize), footer.vector(recordBatches, blockSize)} {
		for i := range blocks.count {
			offsets = append(offsets, blocks.long(i, 0))
		}
	}
	if footer.buffer.failed {
		return errBadMetadata
	}
	for _, offset := range offsets {
		m, err := d.readMessage(offset)
		if err != nil {
			return err
		}
		if m == nil {
			return errBadMetadata
		}
		if err := d.add(m); err != nil {
			return err
		}
	}
	return nil
}

func (d *describer) readStream() error {
	m, err := d.readMessage(0)
	if errors.Is(err, store.ErrDamaged) || err == nil && (m == nil || m.kind != schemaMessage) {
		return format.Damaged("not an Arrow file or stream")
	}
	if err != nil {
		return err
	}
	if err := d.setSchema(m.header, m.version); err != nil {
		return err
	}
	for {
		offset := m.body.End()
		if offset == d.handle.Size() { // which Arrow allows, but a writer that was stopped leaves the same
			return format.Damaged("the Arrow stream was cut short: it has no end marker")
		}
		m, err = d.readMessage(offset)
		switch {
		case err != nil:
			return err
		case m == nil && d.handle.Size()-offset > 8:
			return format.Damaged("more bytes follow the end of the Arrow stream")
		case m == nil:
			return nil
		}
		if err := d.add(m); err != nil {
			return err
		}
	}
}

// readMessage returns nil for the end marker.
func (d *describer) readMessage(offset int64) (*message, error) {
	const version, kind, header, bodyLength = 0, 1, 2, 3
	size, err := d.readWord(&offset)
	if size == math.MaxUint32 { // which all but the earliest writers put before the size
		size, err = d.readWord(&offset)
	}
	if err != nil || size == 0 {
		return nil, err
	}
	root, err := d.readMetadata(offset, size)
	if err != nil {
		return nil, err
	}
	m := &message{kind: root.integer(kind, 1, 0), version: root.integer(version, 2, 0), header: root.table(header)}
	m.body = store.Range{Offset: offset + size, Size: root.integer(bodyLength, 8, 0)}
	if root.buffer.failed || !m.header.exists() {
		return nil, errBadMetadata
	}
	return m, d.checkWithin(m.body)
}

func (d *describer) checkWithin(r store.Range) error {
	if r.Offset < 0 || r.Size < 0 || r.Size > d.handle.Size()-r.Offset {
		return format.Damaged("a message runs past the end of the file")
	}
	return nil
}

// readWord reads 4 bytes, and moves past them.
func (d *describer) readWord(offset *int64) (int64, error) {
	var word [4]byte
	if err := d.checkWithin(store.Range{Offset: *offset, Size: 4}); err != nil {
		return 0, err
	}
	err := d.handle.Read(word[:], *offset)
	*offset += 4
	return int64(binary.LittleEndian.Uint32(word[:])), err
}

func (d *describer) readMetadata(offset, size int64) (flatTable, error) {
	const uncounted = 256 << 10
	d.unread -= size
	if d.unread < 0 {
		return flatTable{}, errBadMetadata
	}
	if err := d.checkWithin(store.Range{Offset: offset, Size: size}); err != nil {
		return flatTable{}, err
	}
	if size > int64(len(d.window)) {
		if err := d.held.Set(max(size-uncounted, 0)); err != nil {
			return flatTable{}, fmt.Errorf("cannot hold the metadata: %w", err)
		}
		d.window = make([]byte, size)
	}
	buffer := &flatBuffer{bytes: d.window[:size]}
	err := d.handle.Read(buffer.bytes, offset)
	return buffer.root(), err
}

func (d *describer) setSchema(declared flatTable, version int64) error {
	fields, err := readFields(declared, version)
	if err != nil {
		return err
	}
	schema, err := internSchema(fields)
	if err != nil {
		return err
	}
	d.layout.schema = schema
	d.footer.Schema = schema.described
	d.footer.Layout = d.layout
	d.columns = make([]columnChunks, len(fields))
	d.latest = map[int64]int{}
	d.valuesOf = map[int64]*fileField{}
	return d.noteDictionaries(schema.fields)
}

func (d *describer) noteDictionaries(fields []fileField) error {
	for i := range fields {
		f := &fields[i]
		if err := d.noteDictionaries(f.children); err != nil {
			return err
		}
		if f.indexType == nil || f.dataType == nil {
			continue
		}
		other := d.valuesOf[f.dictionaryID]
		if other != nil && other.dataType.String() != f.dataType.String() {
			return format.Damaged("two columns of different types have one dictionary")
		}
		d.valuesOf[f.dictionaryID] = f
	}
	return nil
}

func (d *describer) add(m *message) error {
	switch m.kind {
	case dictionaryMessage:
		return d.addDictionary(m)
	case recordBatchMessage:
		return d.addRecordBatch(m)
	}
	return format.Damaged("a message of the type %d is out of place", m.kind)
}

// addDictionary has a delta extend the dictionary of the earlier batches too, whose indices do not reach it.
func (d *describer) addDictionary(m *message) error {
	const idField, data, isDelta = 0, 1, 2
	id := m.header.integer(idField, 8, 0)
	values := d.valuesOf[id]
	if values == nil {
		return nil
	}
	batch := newBatchWalker(m.header.table(data), m.body)
	part := batch.array(values, false)
	index, isKnown := d.latest[id]
	if !isKnown || m.header.integer(isDelta, 1, 0) == 0 {
		index = len(d.layout.dictionaries)
		d.latest[id] = index
		d.layout.dictionaries = append(d.layout.dictionaries, nil)
	}
	d.layout.dictionaries[index] = append(d.layout.dictionaries[index], part)
	d.layout.dictionaryParts++
	return batch.finish()
}

func (d *describer) addRecordBatch(m *message) error {
	batch := newBatchWalker(m.header, m.body)
	batch.dictionaries = d.latest
	for i := range d.columns {
		f := &d.layout.schema.fields[i]
		place := batch.array(f, f.indexType != nil)
		if place.rows != batch.rows {
			return format.Damaged("a column of record batch %d does not have the batch's rows", len(d.footer.SplitRows))
		}
		if c := &d.footer.Schema.Columns[i]; c.Unsupported != "" && c.Inner == nil {
			continue
		}
		place.packChunk(&d.columns[i].packer)
		d.columns[i].anyFilled = d.columns[i].anyFilled || place.nulls < batch.rows
	}
	d.footer.SplitRows = append(d.footer.SplitRows, batch.rows)
	d.footer.Rows += batch.rows
	return batch.finish()
}

// batchWalker takes a record batch's arrays in order. They are flattened into lists of nodes and of buffers.
type batchWalker struct {
	rows  int64
	codec codec
	body  store.Range
	// dictionaries has the index of the one that each ID has now.
	dictionaries map[int64]int

	metadata                   *flatBuffer
	nodes, buffers, viewCounts flatVector
}

func newBatchWalker(batch flatTable, body store.Range) *batchWalker {
	const length, nodes, buffers, compression, viewCounts = 0, 1, 2, 3, 4
	w := &batchWalker{
		rows: batch.integer(length, 8, 0), codec: uncompressed, body: body, metadata: batch.buffer,
		nodes: batch.vector(nodes, 16), buffers: batch.vector(buffers, 16), viewCounts: batch.vector(viewCounts, 8),
	}
	if compressed := batch.table(compression); compressed.exists() {
		w.codec = lz4Frames + codec(uint8(compressed.integer(0, 1, 0)))
	}
	return w
}

// take removes the first element of a list, and returns its first and last 8 bytes.
func (w *batchWalker) take(list *flatVector) (first, last int64) {
	if list.count == 0 {
		w.metadata.failed = true
		return 0, 0
	}
	first, last = list.long(0, 0), list.long(0, list.size-8)
	list.start += list.size
	list.count--
	return first, last
}

// array takes an array of a field's values, or of indices into them.
func (w *batchWalker) array(f *fileField, isIndices bool) arrayPlace {
	place := arrayPlace{codec: w.codec, dictionary: noDictionary}
	if index, ok := w.dictionaries[f.dictionaryID]; ok && isIndices {
		place.dictionary = index
	}
	place.rows, place.nulls = w.take(&w.nodes)
	if place.nulls < 0 || place.nulls > place.rows {
		w.metadata.failed = true
	}
	count, children := int64(f.buffers), f.children
	if isIndices {
		count, children = 2, nil
	} else if f.hasViews {
		more, _ := w.take(&w.viewCounts)
		count += min(max(more, 0), math.MaxInt32)
	}
	for i := int64(0); i < count && !w.metadata.failed; i++ {
		offset, size := w.take(&w.buffers)
		if offset < 0 || size < 0 || size > w.body.Size-offset {
			w.metadata.failed = true
		}
		place.buffers = append(place.buffers, store.Range{Offset: w.body.Offset + offset, Size: size})
	}
	for i := range children {
		place.children = append(place.children, w.array(&children[i], children[i].indexType != nil))
	}
	return place
}

func (w *batchWalker) finish() error {
	switch {
	case w.metadata.failed || w.nodes.count > 0 || w.buffers.count > 0:
		return format.Damaged("a record batch does not match the file's schema")
	case w.codec > zstdFrames:
		return format.Damaged("a record batch has an unknown codec")
	case w.rows > mostRows:
		return format.Damaged("a record batch claims %d rows", w.rows)
	}
	return nil
}
