package runtime_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gqc-dev/gqc"
	pt "github.com/gqc-dev/gqc/internal/testkit/parquettest"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

var (
	millis = format.TimeUnit{Value: &format.MilliSeconds{}}
	nanos  = format.TimeUnit{Value: &format.NanoSeconds{}}
)

type int96 struct {
	Nanos int64
	Day   int32
}

// readColumn gives the rows of a made-up file, or an error, which must name the file.
func readColumn(t *testing.T, db *gqc.Context, c pt.Column, sql string) (string, runtime.Stats, error) {
	t.Helper()
	path := pt.Write(t, c.Bytes())
	db.CreateTable("t", runtime.Parquet(path))
	rows, stats, err := try(t, db, sql)
	if err != nil && !strings.Contains(err.Error(), "which is not supported") {
		wantError(t, err, path)
	}
	return rows, stats, err
}

// bigints is an optional BIGINT column of these pages.
func bigints(rows int, codec format.CompressionCodec, pages ...pt.Page) pt.Column {
	c := pt.Of(format.Int64, nil)
	c.Schema.RepetitionType.Set(format.Optional)
	c.Rows, c.Codec, c.Pages = rows, codec, pages
	return c
}

// filled is a page without NULLs.
func filled(encoding format.Encoding, rows int, values []byte) pt.Page {
	levels := append(binary.AppendUvarint(nil, uint64(rows)<<1), 1)
	return pt.DataPage(encoding, rows, slices.Concat(pt.Plain(string(levels)), values))
}

// compressed is the values 1 and 2, as a function compresses them.
func compressed(codec format.CompressionCodec, compress func(raw []byte) []byte) pt.Column {
	page := filled(format.Plain, 2, pt.Plain(int64(1), int64(2)))
	page.Body = compress(page.Body)
	return bigints(2, codec, page)
}

func through[W io.WriteCloser](open func(io.Writer) W) func([]byte) []byte {
	return func(raw []byte) []byte {
		var out bytes.Buffer
		w := open(&out)
		_, _ = w.Write(raw) // a Buffer takes anything
		_ = w.Close()
		return out.Bytes()
	}
}

func hadoopBlock(raw []byte) []byte {
	block := pt.Compress(format.Lz4Raw, raw)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(block))), block...)
}

func edited(c pt.Column, edit func(*pt.Column)) pt.Column {
	edit(&c)
	return c
}

func withChunk(c pt.Column, edit func(*format.ColumnChunk)) pt.Column {
	c.EditFooter = func(meta *format.FileMetaData) { edit(&meta.RowGroups[0].Columns[0]) }
	return c
}

// The values of types are DuckDB's for the same files, but for the day before the Julian epoch, which it misreads.
func TestDecodingWhatFewWritersWrite(t *testing.T) {
	nulls := pt.DataPage(format.RLEDictionary, 2, pt.Plain("\x04\x00"))
	bitPacked := pt.DataPage(format.Plain, 3, pt.Plain(byte(0b1010_0000), int64(1), int64(2)))
	bitPacked.Header.DataPageHeader.V.DefinitionLevelEncoding = pt.BitPacked
	cases := map[string]struct {
		column pt.Column
		want   string
	}{
		"INT96": {pt.Of(format.Int96, nil, int96{1999, 2440587}, int96{-1999, 2440588}, int96{0, -1}),
			"1969-12-31 00:00:00.000001 1969-12-31 23:59:59.999999 4714-11-23 (BC) 00:00:00"},
		"milliseconds": {pt.Of(format.Int64, deprecated.TimestampMillis, int64(-1), int64(math.MaxInt64), int64(-math.MaxInt64)),
			"1969-12-31 23:59:59.999 infinity -infinity"},
		"time in milliseconds":      {pt.Of(format.Int32, deprecated.TimeMillis, int32(1999), int32(86400000)), "00:00:01.999 24:00:00"},
		"zoned time in nanoseconds": {pt.Of(format.Int64, &format.TimeType{IsAdjustedToUTC: true, Unit: nanos}, int64(1999)), "00:00:00.000001+00"},
		"float16": {pt.Of(format.FixedLenByteArray, &format.Float16Type{}, uint16(1), uint16(0x83ff), uint16(0x7bff), uint16(0xfc00), uint16(0x8000)),
			"5.9604645e-08 -6.097555e-05 65504.0 -inf -0.0"},
		"unsigned with its sign extended": {pt.Of(format.Int32, deprecated.Uint8, int32(-1), int32(255)), "255 255"},
		"decimals of any length": {pt.Of(format.ByteArray, &format.DecimalType{Precision: 5, Scale: 2}, "", strings.Repeat("\x00", 70)+"\x01", "\xff"),
			"0.00 0.01 -0.01"},
		"decimals of 45 digits":  {pt.Of(format.ByteArray, &format.DecimalType{Precision: 45, Scale: 2}, "\x01", "\xff\x00"), "0.01 -2.56"},
		"text of a fixed length": {pt.Of(format.FixedLenByteArray, deprecated.UTF8, [2]byte{'a', 'b'}), "ab"},

		"bit-packed levels":            {bigints(3, format.Uncompressed, bitPacked), "1  2"},
		"indices without a dictionary": {bigints(2, format.Uncompressed, nulls), " "},
		"an empty page":                {bigints(1, format.Uncompressed, pt.DataPage(format.Plain, 0, nil), filled(format.Plain, 1, pt.Plain(int64(7)))), "7"},
		"deltas without their padding": {bigints(3, format.Uncompressed, filled(format.DeltaBinaryPacked, 3, []byte{128, 1, 4, 3, 14, 1, 2, 9, 9, 9, 0b1100})), "7 6 8"},
		"gzip in zlib's framing":       {compressed(format.Gzip, through(zlib.NewWriter)), "1 2"},
		"LZ4 in frames":                {compressed(format.Lz4, through(lz4.NewWriter)), "1 2"},
		"Zstd after a skippable frame": {compressed(format.Zstd, func(raw []byte) []byte {
			return append(pt.Plain(int32(0x184d2a50), "note"), pt.Compress(format.Zstd, raw)...)
		}), "1 2"},
		"Hadoop's LZ4 in several blocks": {compressed(format.Lz4, func(raw []byte) []byte {
			return slices.Concat([]byte{0, 0, 0, 9}, hadoopBlock(raw[:4]), hadoopBlock(raw[4:9]), []byte{0, 0, 0, byte(len(raw) - 9)}, hadoopBlock(raw[9:]))
		}), "1 2"},
		"an empty group beside it": {edited(pt.Of(format.Int64, nil, int64(7)), func(c *pt.Column) {
			c.EditFooter = func(meta *format.FileMetaData) {
				meta.Schema = slices.Insert(meta.Schema, 1, format.SchemaElement{Name: "empty", NumChildren: thrift.New(int32(0))})
			}
		}), "7"},
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		db := open(t, options)
		for name, c := range cases {
			if got, _, err := readColumn(t, db, c.column, "SELECT x FROM t"); err != nil || got != c.want {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
			}
		}
	})
}

func TestDecodingBelievesNoLength(t *testing.T) {
	const huge = math.MaxInt32
	noise := make([]byte, 1<<17)
	for i := range noise {
		noise[i] = byte(crc32.ChecksumIEEE(pt.Plain(int32(i))))
	}
	oversized := func(codec format.CompressionCodec) pt.Column {
		page := pt.DataPage(format.Plain, 1, pt.Compress(codec, noise))
		page.Header.UncompressedPageSize = huge
		return bigints(1, codec, page)
	}
	bomb := func(codec format.CompressionCodec) pt.Column {
		return compressed(codec, func([]byte) []byte { return pt.Compress(codec, make([]byte, 80<<20)) })
	}
	manyDeltas := append(binary.AppendUvarint([]byte{128, 1, 4}, huge), 0, 0, 0, 0, 0, 0)
	longText := edited(pt.Of(format.ByteArray, nil, ""), func(c *pt.Column) {
		c.Pages[0] = pt.DataPage(format.DeltaLengthByteArray, 1, binary.AppendVarint([]byte{128, 1, 4, 1}, huge))
	})
	cases := map[string]pt.Column{
		"zstd's size": oversized(format.Zstd), "brotli's size": oversized(format.Brotli), "gzip's size": oversized(format.Gzip),
		"snappy's size": oversized(format.Snappy), "LZ4's size": oversized(format.Lz4),
		"gzip's contents": bomb(format.Gzip), "zstd's contents": bomb(format.Zstd),
		"snappy's preamble": compressed(format.Snappy, func([]byte) []byte { return binary.AppendUvarint(nil, huge) }),
		"count of deltas":   bigints(huge, format.Uncompressed, filled(format.DeltaBinaryPacked, huge, manyDeltas)),
		"length of text":    longText,
		"dictionary":        bigints(1, format.Uncompressed, pt.DictionaryPage(huge, nil)),
		"count of rows":     bigints(1<<27, format.Uncompressed, filled(format.Plain, 1, pt.Plain(int64(1)))),
		"time":              pt.Of(format.Int32, &format.TimeType{Unit: millis}, int32(-1)),
		"type of the chunk": withChunk(pt.Of(format.Int64, nil, int64(1)), func(c *format.ColumnChunk) { c.MetaData.Type = format.Double }),
	}
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, options.Executor = range []runtime.Executor{runtime.Streaming, runtime.InMemory} {
			db := open(t, options)
			for name, column := range cases {
				if name == "count of deltas" && options.Executor == runtime.InMemory {
					continue // the footer and the page agree on the rows, so room is made for them
				}
				allocated := allocatedBy(func() {
					_, _, err := readColumn(t, db, column, "FROM t")
					wantError(t, err, `column "x", row group 0`, "damaged")
				})
				if allocated > 48<<20 {
					t.Errorf("%s: a false %s took %d bytes", options.Executor, name, allocated)
				}
			}
		}
	})
}

func allocatedBy(work func()) uint64 {
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	work()
	goruntime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDamagedFooters(t *testing.T) {
	db := open(t, runtime.Options{Device: runtime.CPU})
	for name, footer := range map[string][]byte{
		"nested structs": bytes.Repeat([]byte{0x1c}, 20<<20),
		"nested lists":   bytes.Repeat([]byte{0x19}, 20<<20),
		"long list":      {0x29, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07},
	} {
		path := pt.Write(t, slices.Concat([]byte("PAR1"), footer, pt.Plain(uint32(len(footer))), []byte("PAR1")))
		db.CreateTable("t", runtime.Parquet(path))
		allocated := allocatedBy(func() {
			_, _, err := try(t, db, "FROM t")
			wantError(t, err, path, "cannot read the footer")
		})
		if allocated > 16<<20 {
			t.Errorf("a footer of %s took %d bytes", name, allocated)
		}
	}
}

func TestRefusalsAreTheDocumentedOnes(t *testing.T) {
	one := pt.Of(format.Int64, nil, int64(1))
	refusals := map[string]pt.Column{
		"has the type LIST of GEOMETRY": edited(pt.Of(format.ByteArray, &format.GeometryType{}, ""), func(c *pt.Column) {
			c.Schema.RepetitionType.Set(format.Repeated)
		}),
		"has the type VARIANT": edited(one, func(c *pt.Column) {
			c.EditFooter = func(meta *format.FileMetaData) {
				variant := format.SchemaElement{Name: "x", NumChildren: meta.Schema[0].NumChildren}
				variant.LogicalType.Value = &format.VariantType{}
				meta.Schema = slices.Insert(meta.Schema, 1, variant)
			}
		}),
		"has the type GEOMETRY": pt.Of(format.ByteArray, &format.GeometryType{}, ""),
		"has the type INVALID":  pt.Of(format.Double, deprecated.Date, 1.0),
		"the codec LZO":         edited(one, func(c *pt.Column) { c.Codec = format.LZO }),
		"the encoding":          bigints(1, format.Uncompressed, filled(99, 1, []byte{0})),
		"encrypted":             withChunk(one, func(c *format.ColumnChunk) { c.CryptoMetadata.Value = &format.EncryptionWithFooterKey{} }),
		"in another file":       withChunk(one, func(c *format.ColumnChunk) { c.FilePath = "other.parquet" }),
		"legacy calendar": edited(pt.Of(format.Int64, deprecated.TimestampMicros, int64(-1e16)), func(c *pt.Column) {
			c.EditFooter = func(meta *format.FileMetaData) {
				meta.KeyValueMetadata = []format.KeyValue{{Key: "org.apache.spark.version", Value: "2.4.8"}}
			}
		}),
		"more than 2 GiB": bigints(1<<29, format.Uncompressed, filled(format.DeltaBinaryPacked, 1<<29,
			append(binary.AppendUvarint([]byte{128, 128, 64, 1}, 1<<29), make([]byte, 1025)...))),
	}
	db := open(t, runtime.Options{Device: runtime.CPU})
	for message, column := range refusals {
		_, _, err := readColumn(t, db, column, "SELECT x FROM t")
		if wantError(t, err, message); !strings.HasPrefix(message, "has the type") && !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v is not ErrUnsupported", err)
		}
	}
	page, err := os.ReadFile("../docs/parquet.md")
	if errors.Is(err, os.ErrNotExist) && testenv.RealGPU() {
		return // a bundle has no docs
	}
	must(t, err)
	_, section, _ := strings.Cut(string(page), "## What is refused")
	listed := regexp.MustCompile("(?m)\\| `([^`]+)`[^|]*\\|$").FindAllStringSubmatch(section, -1)
	for _, row := range listed {
		if _, ok := refusals[row[1]]; !ok {
			t.Errorf("the docs list %q, which is not tested", row[1])
		}
	}
	if len(listed) != len(refusals) {
		t.Errorf("the docs list %d refusals, want %d", len(listed), len(refusals))
	}
}
