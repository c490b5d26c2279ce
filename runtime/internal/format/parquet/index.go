package parquet

import (
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// chunkIndexes is where a chunk's indexes are. Those that it lacks, or that cannot be trusted, have no size.
type chunkIndexes struct {
	bloomFilter, columnIndex store.Range
	// dictionarySize is that of the chunk's first page, if that is a dictionary.
	dictionarySize int64
}

// maxIndexBytes bounds what is read for one index.
const maxIndexBytes = 16 << 20

// indexesOf takes a chunk with its statistics. A Bloom filter and a column index count only beside bounds that are
// trusted, and are checked against those when they are read.
func indexesOf(column *footerColumn, described *chunk, dataEnd int64) (found chunkIndexes) {
	meta := &column.MetaData
	inFile := func(offset, size int64) store.Range {
		if offset < int64(len(magic)) || offset >= dataEnd || size <= 0 || size > maxIndexBytes {
			return store.Range{}
		}
		return store.Range{Offset: offset, Size: min(size, dataEnd-offset)}
	}
	found.dictionarySize = inFile(described.Offset, meta.DataPageOffset-described.Offset).Size
	if !described.Stats.Bounded {
		return found
	}
	length := int64(meta.BloomFilterLength)
	if length == 0 { // only newer writers give it
		length = min(described.Size/8+1, maxIndexBytes)
	}
	found.bloomFilter = inFile(meta.BloomFilterOffset, length)
	found.columnIndex = inFile(column.ColumnIndexOffset, int64(column.ColumnIndexLength))
	return found
}

func (x *chunkIndexes) pack(p *format.Packer) {
	p.Put(x.bloomFilter.Offset, x.bloomFilter.Size, x.columnIndex.Offset, x.columnIndex.Size, x.dictionarySize)
}

// unpackIndexed is unpackChunk, and also takes what few queries need.
func (c *Column) unpackIndexed(chunks format.Chunks, group int) (described chunk, x chunkIndexes) {
	r := c.packedChunk(chunks, group)
	described.unpack(&r)
	x.bloomFilter = store.Range{Offset: r.Next(), Size: r.Next()}
	x.columnIndex = store.Range{Offset: r.Next(), Size: r.Next()}
	x.dictionarySize = r.Next()
	return described, x
}

// LocateIndex implements format.Indexer. A column that the host converts has other values than its indexes.
func (c *Column) LocateIndex(chunks format.Chunks, group int, kind format.IndexKind) store.Range {
	described, indexes := c.unpackIndexed(chunks, group)
	switch {
	case c.stored != nil || described.err != nil:
		return store.Range{}
	case kind == format.PageIndex:
		return indexes.columnIndex
	case !c.hasOneSpelling():
		return store.Range{}
	case indexes.bloomFilter.Size > 0:
		return indexes.bloomFilter
	}
	return store.Range{Offset: described.Offset, Size: indexes.dictionarySize}
}

// ReadIndex implements format.Indexer.
func (c *Column) ReadIndex(h *store.Handle, s format.Split, column int, kind format.IndexKind, options *format.IndexOptions) (*format.Index, error) {
	r := &indexReader{
		column:  c,
		handle:  h,
		options: options,
		scratch: Scratch{Account: options.Account},
		rows:    s.Rows(),
		dataEnd: s.File.Header.Layout.(*layout).dataEnd,
	}
	defer r.scratch.Release()
	r.chunk, r.indexes = c.unpackIndexed(s.File.Columns[column].Chunks, s.Index)
	switch {
	case kind == format.PageIndex:
		return r.columnIndex()
	case r.indexes.bloomFilter.Size > 0:
		return r.bloomFilter()
	}
	return r.dictionary()
}

// indexReader reads the indexes of one chunk.
type indexReader struct {
	column  *Column
	chunk   chunk
	indexes chunkIndexes
	// rows counts the row group's.
	rows, dataEnd int64

	handle  *store.Handle
	options *format.IndexOptions
	scratch Scratch
}

func (r *indexReader) read(stored store.Range) ([]byte, error) {
	bytes, err := r.scratch.alloc(stored.Size)
	if err != nil {
		return nil, err
	}
	r.options.BytesRead.Add(stored.Size)
	return bytes, r.handle.Read(bytes, stored.Offset)
}

// pages goes by the pages' own headers, which is how a scan finds their rows.
func (r *indexReader) pages() (Pages, error) {
	return indexChunk(r.handle, r.column, r.chunk, r.rows, r.dataEnd)
}
