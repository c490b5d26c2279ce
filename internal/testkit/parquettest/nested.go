package parquettest

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Nested is a file of one row group with any schema.
type Nested struct {
	// Schema has the columns, as in "optional a LIST { repeated list { required element int32 } }".
	// A field is its repetition, its name, and then any of a type, an annotation and its fields in braces.
	Schema string
	Rows   int
	Codec  format.CompressionCodec
	// Leaves has the pages of each. With none, the file has no row group.
	Leaves [][]Page
}

var (
	repetitions   = map[string]format.FieldRepetitionType{"required": format.Required, "optional": format.Optional, "repeated": format.Repeated}
	physicalTypes = map[string]format.Type{
		"boolean": format.Boolean, "int32": format.Int32, "int64": format.Int64, "float": format.Float, "double": format.Double, "bytes": format.ByteArray,
	}
	annotations = map[string]deprecated.ConvertedType{
		"LIST": deprecated.List, "MAP": deprecated.Map, "MAP_KEY_VALUE": deprecated.MapKeyValue,
		"UTF8": deprecated.UTF8, "INT_8": deprecated.Int8, "INTERVAL": deprecated.Interval,
	}
)

func parseSchema(text string) []format.SchemaElement {
	elements := []format.SchemaElement{{Name: "root"}}
	open := []int{0}
	for words := strings.Fields(text); len(words) > 0; words = words[1:] {
		last := &elements[len(elements)-1]
		if repetition, ok := repetitions[words[0]]; ok {
			group := &elements[open[len(open)-1]]
			group.NumChildren.Set(group.NumChildren.V + 1)
			words = words[1:]
			elements = append(elements, format.SchemaElement{Name: strings.Trim(words[0], `"`), RepetitionType: thrift.New(repetition)})
		} else if physical, ok := physicalTypes[words[0]]; ok {
			last.Type.Set(physical)
		} else if annotation, ok := annotations[words[0]]; ok {
			last.ConvertedType.Set(annotation)
		} else if words[0] == "NULL" {
			last.LogicalType.Value = &format.NullType{}
		} else if words[0] == "{" {
			open = append(open, len(elements)-1)
		} else {
			open = open[:len(open)-1]
		}
	}
	return elements
}

// Bytes returns the file.
func (n Nested) Bytes() []byte {
	file := []byte(magic)
	meta := format.FileMetaData{Version: 1, NumRows: int64(n.Rows), Schema: parseSchema(n.Schema)}
	leaves := slices.DeleteFunc(slices.Clone(meta.Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	group := format.RowGroup{NumRows: int64(n.Rows)}
	for i, pages := range n.Leaves {
		chunk := format.ColumnMetaData{Type: leaves[i].Type.V, PathInSchema: []string{leaves[i].Name}, Codec: n.Codec}
		for _, p := range pages {
			chunk.NumValues += int64(p.Header.DataPageHeader.V.NumValues + p.Header.DataPageHeaderV2.V.NumValues)
		}
		file = appendPages(file, pages, &chunk)
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: chunk})
	}
	if len(n.Leaves) > 0 {
		meta.RowGroups = append(meta.RowGroups, group)
	}
	return appendFooter(file, &meta)
}

// Levels is the repetition or the definition levels of a page. If Greatest is 0, the page has none.
type Levels struct {
	Greatest int
	Of       []int
}

// Runs encodes the levels as a repeated run for each change.
func (l Levels) Runs() (runs []byte) {
	for rest := l.Of; len(rest) > 0 && l.Greatest > 0; {
		count := 1
		for count < len(rest) && rest[count] == rest[0] {
			count++
		}
		runs = append(binary.AppendUvarint(runs, uint64(count)<<1), byte(rest[0]))
		rest = rest[count:]
	}
	return runs
}

// bitPacked has the highest bit first.
func (l Levels) bitPacked() []byte {
	width := bits.Len(uint(l.Greatest))
	packed := make([]byte, (len(l.Of)*width+7)/8)
	for bit := range len(l.Of) * width {
		packed[bit/8] |= byte(l.Of[bit/width]>>(width-1-bit%width)&1) << (7 - bit%8)
	}
	return packed
}

// PageForm is how a page has its levels.
type PageForm int

// The forms of a page.
const (
	Version1 PageForm = iota
	Version2
	BitPackedLevels
)

// Page returns a page of PLAIN values, with an entry for each definition level.
func (form PageForm) Page(codec format.CompressionCodec, repetitions, definitions Levels, values []byte) Page {
	if form == Version2 {
		return pageOfVersion2(codec, format.Plain, len(definitions.Of), repetitions.Runs(), definitions.Runs(), values)
	}
	var body []byte
	for _, levels := range []Levels{repetitions, definitions} {
		if form == BitPackedLevels {
			body = append(body, levels.bitPacked()...)
		} else if levels.Greatest > 0 {
			body = append(body, Plain(string(levels.Runs()))...)
		}
	}
	page := DataPage(format.Plain, len(definitions.Of), append(body, values...))
	page.Body = Compress(codec, page.Body)
	if form == BitPackedLevels {
		page.Header.DataPageHeader.V.RepetitionLevelEncoding = BitPacked
		page.Header.DataPageHeader.V.DefinitionLevelEncoding = BitPacked
	}
	return page
}

func pageOfVersion2(codec format.CompressionCodec, encoding format.Encoding, entries int, repetitions, definitions, values []byte) Page {
	header := format.PageHeader{Type: format.DataPageV2, UncompressedPageSize: int32(len(repetitions) + len(definitions) + len(values))}
	header.DataPageHeaderV2.Set(format.DataPageHeaderV2{
		NumValues: int32(entries), Encoding: encoding,
		RepetitionLevelsByteLength: int32(len(repetitions)), DefinitionLevelsByteLength: int32(len(definitions)),
	})
	return Page{header, slices.Concat(repetitions, definitions, Compress(codec, values))}
}
