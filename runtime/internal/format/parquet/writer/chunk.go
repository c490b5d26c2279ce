package writer

import (
	"bytes"
	"hash/crc32"
	"math/bits"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	metadata "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// A page ends with the row that reaches these many entries, or these many bytes of PLAIN values.
const (
	pageEntries = 32 << 10
	pageBytes   = 256 << 10
)

// chunk is one column of a row group. Its offsets count from its own start.
type chunk struct {
	data  []byte
	meta  metadata.ColumnMetaData
	pages []metadata.PageLocation
	// columnIndex is encoded, and nil if some page has no true bounds.
	columnIndex []byte
}

// workspace is the buffers that one chunk after another is made in.
type workspace struct {
	values                  []uint64
	text                    column.Text
	dictionary              dictionary
	levels                  levels
	unnested                column.Unnester
	runs, body, packed, out []byte
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// chunkEncoder makes one chunk.
type chunkEncoder struct {
	work        *workspace
	leaf        *leaf
	compression format.Compression
	values      valueSet
	dictionary  *dictionary // nil if the chunk is PLAIN
	chunk       chunk
	statistics  statistics
}

// encodeChunk takes a workspace that has the values' levels.
func encodeChunk(work *workspace, l *leaf, values valueSet, compression format.Compression) chunk {
	work.out = work.out[:0]
	entries := max(len(work.levels.definitions), values.len())
	e := &chunkEncoder{work: work, leaf: l, compression: compression, values: values}
	e.statistics.values = values
	work.dictionary.reset(values.len())
	if values.len() > 0 && values.index(&work.dictionary) {
		e.dictionary = &work.dictionary
		e.addDictionaryPage()
	}
	e.chunk.meta.DataPageOffset = int64(len(work.out))
	for p := e.nextPage(page{}); p.rows > 0; p = e.nextPage(p) {
		e.addDataPage(p)
	}
	e.finish(entries)
	return e.chunk
}

// page is some whole rows of a chunk, their entries in the levels, and the range of values that they have.
type page struct {
	firstRow, rows      int
	firstEntry, entries int
	from, to            int
}

// nulls also counts empty lists, as other writers do.
func (p page) nulls() int64 { return int64(p.entries - (p.to - p.from)) }

// nextPage has no rows after the last.
func (e *chunkEncoder) nextPage(previous page) page {
	p := page{firstRow: previous.firstRow + previous.rows, firstEntry: previous.firstEntry + previous.entries, from: previous.to, to: previous.to}
	end := e.values.len()
	if e.dictionary == nil {
		end = e.values.pageEnd(p.from)
	}
	definitions, repetitions := e.work.levels.definitions, e.work.levels.repetitions
	if len(definitions) == 0 {
		p.rows = min(pageEntries, end-p.from)
		p.entries = p.rows
		p.to += p.rows
		return p
	}
	hasValue := e.leaf.definition()
	for i := p.firstEntry; i < len(definitions); i++ {
		if len(repetitions) == 0 || repetitions[i] == 0 {
			if p.entries >= pageEntries || p.to >= end && end < e.values.len() {
				break
			}
			p.rows++
		}
		p.entries++
		if definitions[i] == hasValue {
			p.to++
		}
	}
	return p
}

func (e *chunkEncoder) addDictionaryPage() {
	body := e.work.body[:0]
	for _, first := range e.dictionary.firsts {
		body = e.values.appendPlain(body, int(first), int(first)+1)
	}
	header := metadata.DictionaryPageHeader{NumValues: int32(len(e.dictionary.firsts)), Encoding: metadata.Plain}
	e.addPage(metadata.PageHeader{Type: metadata.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, body)
}

func (e *chunkEncoder) encoding() metadata.Encoding {
	if e.dictionary == nil {
		return metadata.Plain
	}
	return metadata.RLEDictionary
}

func (e *chunkEncoder) addDataPage(p page) {
	body := e.appendLevels(e.work.body[:0], p)
	if e.dictionary == nil {
		body = e.values.appendPlain(body, p.from, p.to)
	} else {
		width := max(bits.Len(uint(len(e.dictionary.firsts)-1)), 1)
		body = append(append(body, byte(width)), e.encodeCodes(p, width)...)
	}
	header := metadata.DataPageHeader{
		NumValues:               int32(p.entries),
		Encoding:                e.encoding(),
		DefinitionLevelEncoding: metadata.RLE,
		RepetitionLevelEncoding: metadata.RLE,
		Statistics:              metadata.Statistics{NullCount: p.nulls()},
	}
	start := len(e.work.out)
	e.addPage(metadata.PageHeader{Type: metadata.DataPage, DataPageHeader: thrift.New(header)}, body)
	location := metadata.PageLocation{Offset: int64(start), CompressedPageSize: int32(len(e.work.out) - start), FirstRowIndex: int64(p.firstRow)}
	e.chunk.pages = append(e.chunk.pages, location)
	e.statistics.add(p, e.dictionary)
}

// encodeCodes drops the library's error, which is only for a width out of range.
func (e *chunkEncoder) encodeCodes(p page, width int) []byte {
	e.work.runs, _ = (&rle.Encoding{BitWidth: width}).EncodeInt32(e.work.runs, e.dictionary.codes[p.from:p.to])
	return e.work.runs
}

func (e *chunkEncoder) addPage(header metadata.PageHeader, body []byte) {
	w := e.work
	w.body = body
	w.packed = e.compression.Append(w.packed[:0], body)
	header.UncompressedPageSize = int32(len(body))
	header.CompressedPageSize = int32(len(w.packed))
	header.CRC = int32(crc32.ChecksumIEEE(w.packed))
	encoded := marshal(&header)
	w.out = append(append(w.out, encoded...), w.packed...)
	e.chunk.meta.TotalUncompressedSize += int64(len(encoded) + len(body))
}

var codecs = map[format.Compression]metadata.CompressionCodec{
	format.Uncompressed: metadata.Uncompressed, format.Snappy: metadata.Snappy, format.Gzip: metadata.Gzip, format.Zstd: metadata.Zstd,
}

func (e *chunkEncoder) finish(entries int) {
	e.chunk.data = bytes.Clone(e.work.out)
	meta := &e.chunk.meta
	meta.Codec = codecs[e.compression]
	meta.Type = e.leaf.physical
	meta.PathInSchema = e.leaf.path
	meta.NumValues = int64(entries)
	meta.TotalCompressedSize = int64(len(e.chunk.data))
	meta.Encoding = []metadata.Encoding{metadata.Plain, metadata.RLE}
	meta.Statistics, e.chunk.columnIndex = e.statistics.finish()
	if e.dictionary != nil {
		meta.Encoding = append(meta.Encoding, metadata.RLEDictionary)
		meta.EncodingStats = append(meta.EncodingStats, metadata.PageEncodingStats{PageType: metadata.DictionaryPage, Encoding: metadata.Plain, Count: 1})
		meta.Statistics.DistinctCount = int64(len(e.dictionary.firsts))
	}
	dataPages := metadata.PageEncodingStats{PageType: metadata.DataPage, Encoding: e.encoding(), Count: int32(len(e.chunk.pages))}
	meta.EncodingStats = append(meta.EncodingStats, dataPages)
}

// marshal cannot fail on the library's own structures.
func marshal(structure any) []byte {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), structure)
	if err != nil {
		panic(err)
	}
	return encoded
}
