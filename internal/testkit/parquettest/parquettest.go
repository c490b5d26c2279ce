// Package parquettest assembles Parquet files from their parts, for tests that need what no
// writer at hand would write.
package parquettest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Page is a header, and a body as it is stored.
type Page struct {
	Header format.PageHeader
	Body   []byte
}

// DataPage returns an uncompressed version 1 page.
func DataPage(encoding format.Encoding, rows int, body []byte) Page {
	v1 := format.DataPageHeader{NumValues: int32(rows), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE}
	return Page{format.PageHeader{Type: format.DataPage, UncompressedPageSize: int32(len(body)), DataPageHeader: thrift.New(v1)}, body}
}

// DictionaryPage returns an uncompressed dictionary.
func DictionaryPage(entries int, body []byte) Page {
	header := format.DictionaryPageHeader{NumValues: int32(entries)}
	return Page{format.PageHeader{Type: format.DictionaryPage, UncompressedPageSize: int32(len(body)), DictionaryPageHeader: thrift.New(header)}, body}
}

// Plain encodes numbers and arrays of bytes as they are, and a string after its length.
func Plain(values ...any) (body []byte) {
	for _, v := range values {
		if s, ok := v.(string); ok {
			body, v = binary.LittleEndian.AppendUint32(body, uint32(len(s))), []byte(s)
		}
		body = must(binary.Append(body, binary.LittleEndian, v))
	}
	return body
}

// Compress returns a page's body as a codec stores it.
func Compress(codec format.CompressionCodec, raw []byte) []byte {
	if codec == format.Lz4 { // one of the things that it may mean
		codec = format.Lz4Raw
	}
	return must(parquet.LookupCompressionCodec(codec).Encode(nil, raw))
}

// Column is the only column of a file of one row group.
type Column struct {
	Schema format.SchemaElement
	Rows   int
	Codec  format.CompressionCodec
	Pages  []Page
	Stats  format.Statistics
	// EditFooter may change anything else.
	EditFooter func(*format.FileMetaData)
}

// Of returns a required column named x, in one PLAIN page. The annotation is a logical type, a
// converted type or nil. The first value gives a fixed length.
func Of(physical format.Type, annotation any, values ...any) Column {
	c := Column{Rows: len(values), Pages: []Page{DataPage(format.Plain, len(values), Plain(values...))}}
	c.Schema = format.SchemaElement{Name: "x", Type: thrift.New(physical), RepetitionType: thrift.New(format.Required)}
	if physical == format.FixedLenByteArray {
		c.Schema.TypeLength.Set(int32(len(Plain(values[0]))))
	}
	switch annotation := annotation.(type) {
	case deprecated.ConvertedType:
		c.Schema.ConvertedType.Set(annotation)
	case *format.DecimalType:
		c.Schema.ConvertedType.Set(deprecated.Decimal)
		c.Schema.Precision, c.Schema.Scale = thrift.New(annotation.Precision), thrift.New(annotation.Scale)
	case format.LogicalTypeValue:
		c.Schema.LogicalType.Value = annotation
	}
	return c
}

const magic = "PAR1"

// appendPages also notes their place and their sizes.
func appendPages(file []byte, pages []Page, chunk *format.ColumnMetaData) []byte {
	chunk.DataPageOffset = int64(len(file))
	for _, p := range pages {
		p.Header.CompressedPageSize = int32(len(p.Body))
		file = append(append(file, marshal(&p.Header)...), p.Body...)
		chunk.TotalUncompressedSize += int64(p.Header.UncompressedPageSize)
	}
	chunk.TotalCompressedSize = int64(len(file)) - chunk.DataPageOffset
	return file
}

func appendFooter(file []byte, meta *format.FileMetaData) []byte {
	footer := marshal(meta)
	return append(binary.LittleEndian.AppendUint32(append(file, footer...), uint32(len(footer))), magic...)
}

// Bytes returns the file.
func (c Column) Bytes() []byte {
	chunk := format.ColumnMetaData{
		Type: c.Schema.Type.V, PathInSchema: []string{c.Schema.Name}, Codec: c.Codec, NumValues: int64(c.Rows), Statistics: c.Stats,
	}
	file := appendPages([]byte(magic), c.Pages, &chunk)
	meta := format.FileMetaData{
		Version: 1, NumRows: int64(c.Rows),
		Schema:       []format.SchemaElement{{Name: "root", NumChildren: thrift.New(int32(1))}, c.Schema},
		RowGroups:    []format.RowGroup{{NumRows: int64(c.Rows), Columns: []format.ColumnChunk{{MetaData: chunk}}}},
		ColumnOrders: []format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}},
	}
	if c.EditFooter != nil {
		c.EditFooter(&meta)
	}
	return appendFooter(file, &meta)
}

// Write puts a file in a new temporary folder, and returns its path.
func Write(t testing.TB, file []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.parquet")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func marshal(v any) []byte { return must(thrift.Marshal(new(thrift.CompactProtocol), v)) }

func must(b []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return b
}

// BitPacked is the deprecated encoding of levels, which old files use.
const BitPacked format.Encoding = 4
