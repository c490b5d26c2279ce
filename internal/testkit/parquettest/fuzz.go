package parquettest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// choices are a fuzzer's picks of all but the bytes of a column. Any number is a pick.
type choices struct {
	Form, Encoding, Codec, Layout byte
	Rows                          uint16
}

// The bits of a Layout.
const (
	optional = 1 << iota
	version2
	bitPackedLevels
	asStored // the bytes are taken for compressed ones
)

// forms has a column for each way of decoding values.
var forms = []Column{
	Of(format.Int64, nil), Of(format.ByteArray, nil), Of(format.Boolean, nil), Of(format.Int32, nil), Of(format.Int96, nil),
	Of(format.Float, nil), Of(format.Int64, deprecated.Uint64), Of(format.Int64, deprecated.TimestampMillis), Of(format.Int32, deprecated.TimeMillis),
	Of(format.FixedLenByteArray, nil, [13]byte{}), Of(format.FixedLenByteArray, &format.Float16Type{}, [2]byte{}),
	Of(format.FixedLenByteArray, &format.UUIDType{}, [16]byte{}), Of(format.FixedLenByteArray, &format.DecimalType{Precision: 38}, [17]byte{}),
	Of(format.ByteArray, &format.DecimalType{Precision: 38}),
}

var (
	encodings = []format.Encoding{
		format.Plain, format.RLEDictionary, format.RLE, format.ByteStreamSplit, format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray,
	}
	codecs = []format.CompressionCodec{format.Uncompressed, format.Snappy, format.Lz4, format.Gzip, format.Zstd, format.Brotli, format.Lz4Raw}
)

func pick[T any](from []T, choice byte) T { return from[int(choice)%len(from)] }

// column returns a sound footer and page headers around any levels and values.
func (ch choices) column(levels, values []byte) Column {
	c := pick(forms, ch.Form)
	c.Rows, c.Codec, c.Pages = int(ch.Rows), pick(codecs, ch.Codec), nil
	if ch.Layout&optional != 0 {
		c.Schema.RepetitionType.Set(format.Optional)
	} else {
		levels = nil
	}
	encoding := pick(encodings, ch.Encoding)
	if encoding == format.RLEDictionary { // three entries of any form
		dictionary := DictionaryPage(3, append(Plain("a", "", "longer than a view"), make([]byte, 30)...))
		dictionary.Body = Compress(c.Codec, dictionary.Body)
		c.Pages = append(c.Pages, dictionary)
	}
	page := DataPage(encoding, c.Rows, nil)
	switch {
	case ch.Layout&version2 != 0:
		page.Header.Type, page.Header.DataPageHeader = format.DataPageV2, thrift.Null[format.DataPageHeader]{}
		page.Header.DataPageHeaderV2.Set(format.DataPageHeaderV2{NumValues: int32(c.Rows), Encoding: encoding, DefinitionLevelsByteLength: int32(len(levels))})
	case ch.Layout&bitPackedLevels != 0:
		page.Header.DataPageHeader.V.DefinitionLevelEncoding = BitPacked
		levels, values = nil, slices.Concat(levels, values)
	case ch.Layout&optional != 0 && ch.Layout&asStored == 0:
		levels, values = nil, slices.Concat(Plain(string(levels)), values)
	default:
		levels = nil
	}
	size := 8 * c.Rows
	if ch.Layout&asStored == 0 {
		size, values = len(values), Compress(c.Codec, values)
	}
	page.Header.UncompressedPageSize, page.Body = int32(len(levels)+size), slices.Concat(levels, values)
	c.Pages = append(c.Pages, page)
	return c
}

// FuzzPages has check read files of one page, starting from valid ones of each form, encoding and codec.
func FuzzPages(f *testing.F, check func(t *testing.T, file []byte)) {
	lengths := []byte{128, 1, 4, 4, 0, 0, 2, 0, 0, 0, 0b110110, 0, 0, 0, 0, 0, 0, 0} // 0, 2, 3 and 6
	values := [][]byte{
		append(Plain("a", "", "longer than a view", "b"), make([]byte, 40)...), {2, 3, 0b00100100, 0}, Plain("\x03\x05"), make([]byte, 4*8*13),
		lengths, slices.Concat(lengths, []byte("abcdefghijk")), slices.Concat([]byte{128, 1, 4, 4, 0, 0, 0, 0, 0, 0}, lengths, []byte("abcdefghijk")),
	}
	for i := range len(forms) * len(encodings) {
		encoding, layout := i/len(forms), byte(i%4)
		f.Add(byte(i), byte(encoding), byte(i%5), layout, uint16(4+2*(layout&optional)), []byte{3, 0b101101}, values[encoding])
	}
	// Several tiles of each codec with each kind of symbol, and more runs than the device takes at once.
	var long []byte
	for i := range 3000 {
		long = append(long, Plain(int64(i*i%1013))...)
	}
	for i, codec := range codecs {
		f.Add(byte(0), byte(0), byte(i), byte(asStored), uint16(3000), []byte{}, Compress(codec, long))
		f.Add(byte(0), byte(0), byte(i), byte(asStored), uint16(40), []byte{}, Compress(codec, bytes.Repeat([]byte("abcde"), 64)))
	}
	f.Add(byte(1), byte(1), byte(1), byte(optional), uint16(2400), bytes.Repeat([]byte{2, 0, 6, 1}, 600), append([]byte{2}, bytes.Repeat([]byte{2, 2, 4, 1}, 600)...))
	f.Add(byte(1), byte(0), byte(0), byte(optional|bitPackedLevels), uint16(1600), bytes.Repeat([]byte{0xf7}, 200), bytes.Repeat(Plain("some text"), 1400))
	// More deltas than the device takes at once, in miniblocks that straddle its batches.
	var numbers []int64
	var texts []string
	for i := range 2200 {
		numbers = append(numbers, int64(i*i%1013)<<(i/40))
		texts = append(texts, fmt.Sprint("some text ", i/3))
	}
	blocks := Blocks{Values: 48, Miniblocks: 2}
	f.Add(byte(0), byte(4), byte(0), byte(0), uint16(len(numbers)), []byte{}, blocks.Deltas(numbers))
	f.Add(byte(1), byte(5), byte(0), byte(0), uint16(len(texts)), []byte{}, blocks.DeltaLengths(texts))
	f.Add(byte(1), byte(6), byte(0), byte(0), uint16(len(texts)), []byte{}, blocks.DeltaPrefixes(texts))
	f.Fuzz(func(t *testing.T, form, encoding, codec, layout byte, rows uint16, levels, values []byte) {
		check(t, choices{form, encoding, codec, layout, rows}.column(levels, values).Bytes())
	})
}

// levelsSchema has two leaves that share a list, and one of them has another.
const levelsSchema = `optional x LIST { repeated list { optional element {
	required a int32 optional b LIST { repeated list { optional element bytes UTF8 } } } } }`

// FuzzLevels has check read files of one nested column, x, whose two leaves have any levels. Each byte is an
// entry: its upper half is the repetition level, and its lower the definition level. There are values enough for all.
func FuzzLevels(f *testing.F, check func(t *testing.T, file []byte)) {
	a, b := []byte{0x03, 0x12, 0x13, 0x00, 0x01, 0x03}, []byte{0x06, 0x25, 0x26, 0x12, 0x14, 0x00, 0x01, 0x03}
	for form := range byte(3) {
		f.Add(form, form+1, uint16(4), a, b)
	}
	f.Add(byte(0), byte(200), uint16(1600), bytes.Repeat(a, 400), bytes.Repeat(b, 400))
	// Too few rows, too many, a first entry that repeats, levels that are too high, an empty list that goes on, leaves that differ.
	f.Add(byte(0), byte(3), uint16(5), a, b)
	f.Add(byte(1), byte(3), uint16(3), a, b)
	f.Add(byte(0), byte(3), uint16(1), []byte{0x13, 0x03}, []byte{0x13, 0x03})
	f.Add(byte(0), byte(3), uint16(1), []byte{0x04}, []byte{0x07})
	f.Add(byte(1), byte(3), uint16(1), []byte{0x03, 0x23}, []byte{0x03, 0x33})
	f.Add(byte(0), byte(3), uint16(1), []byte{0x01, 0x13}, []byte{0x01, 0x13})
	f.Add(byte(0), byte(3), uint16(2), []byte{0x03, 0x13, 0x03}, []byte{0x03, 0x03, 0x13})
	f.Fuzz(func(t *testing.T, form, pageEntries byte, rows uint16, a, b []byte) {
		pages := func(entries []byte, greatestRepetition, greatestDefinition int, value []byte) (pages []Page) {
			for some := range slices.Chunk(entries, int(pageEntries)+1) {
				repetitions, definitions := Levels{Greatest: greatestRepetition}, Levels{Greatest: greatestDefinition}
				for _, entry := range some {
					repetitions.Of, definitions.Of = append(repetitions.Of, int(entry>>4)), append(definitions.Of, int(entry&15))
				}
				pages = append(pages, PageForm(form%3).Page(format.Uncompressed, repetitions, definitions, bytes.Repeat(value, len(some))))
			}
			return pages
		}
		leaves := [][]Page{pages(a, 1, 3, Plain(int32(7))), pages(b, 2, 6, Plain("longer than a view"))}
		check(t, Nested{Schema: levelsSchema, Rows: int(rows), Leaves: leaves}.Bytes())
	})
}
