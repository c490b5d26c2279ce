package oracle

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/internal/testkit/parquettest"
)

func TestNestedFilesThatDuckDBWrites(t *testing.T) {
	oracle := openDuckDB(t)
	must(t, oracle.Execf(`CREATE TABLE leaves AS SELECT i, if(i %% 13 = 0, NULL, {flag: n %% 2 = 0, i8: (n %% 128)::TINYINT, i16: (n %% 30000)::SMALLINT,
		u8: abs(n %% 256)::UTINYINT, u16: abs(n %% 65536)::USMALLINT, u32: (n & 4294967295)::UINTEGER, i64: n, u64: (n::HUGEINT & 18446744073709551615)::UBIGINT,
		f32: n::FLOAT / 3, f64: n / 7, d4: (n %% 1000)::DECIMAL(4,1), d18: (n %% 1000000007)::DECIMAL(18,3), d38: n::DECIMAL(38,10),
		day: DATE '1970-01-01' + (n %% 100000)::INTEGER, ms: make_timestamp(n // 1000)::TIMESTAMP_MS, clock: make_timestamp(n // 1000)::TIME,
		u: md5(n::VARCHAR)::UUID, b: unhex(md5(n::VARCHAR)), s: repeat('é', abs(n %% 60)) || n %% 5}) AS v
		FROM (SELECT i, CASE WHEN i %% 11 = 0 THEN NULL WHEN i < 300 THEN i // 100 - 2 ELSE (hash(i)::HUGEINT - 9223372036854775807)::BIGINT END AS n FROM range(400) r(i));
		CREATE TABLE t AS SELECT v, if(i %% 7 = 0, NULL, [v, NULL, v][:i %% 4]) AS structs, [v.d4, NULL][:i %% 3] AS decimals, if(i %% 5 = 0, NULL, [v.u32, 1])::UINTEGER[2] AS pair,
		if(i %% 3 = 0, NULL, [pair, NULL])::UINTEGER[2][2] AS square,
		[[v.flag], NULL, []][:i %% 4] AS flags, [v.u] AS uuids, map([i, i + 1], [[v.s], NULL]) AS m FROM leaves`))
	var names, paths []string
	for i, codec := range []string{"snappy", "uncompressed", "gzip", "zstd", "brotli", "lz4"} {
		version, entries := 1+i%2, []int{5000, 1, 1}[i%3]
		names, paths = append(names, fmt.Sprint(codec, "-v", version, "-", entries)), append(paths, filepath.Join(t.TempDir(), "t.parquet"))
		must(t, oracle.Execf("COPY t TO %s (COMPRESSION %s, PARQUET_VERSION v%d, DICTIONARY_SIZE_LIMIT %d)", duck.Quote(paths[i]), codec, version, entries))
	}
	checkFiles(t, oracle, names, paths)
}

// writeListsWithParquetGo writes a list of each physical type, in the encoding if the type can have it.
func writeListsWithParquetGo(t *testing.T, e encoding.Encoding, options ...parquet.WriterOption) string {
	group := parquet.Group{}
	for name, c := range physicalColumns {
		chosen := e
		if e != &parquet.RLEDictionary && !suits(e, c.node.Type().Kind()) {
			chosen = &parquet.Plain
		}
		group[name] = parquet.Optional(parquet.List(parquet.Optional(parquet.Encoded(c.node, chosen))))
	}
	var file bytes.Buffer
	schema := parquet.NewSchema("t", group)
	w := parquet.NewWriter(&file, append(options, schema, parquet.PageBufferSize(1000), parquet.DictionaryMaxBytes(700))...)
	for i := range int64(200) {
		var row parquet.Row
		for column, field := range schema.Fields() {
			if i%5 < 2 { // a NULL, or an empty list
				row = append(row, parquet.NullValue().Level(0, int(i%5), column))
				continue
			}
			for k := range i%9 + 1 {
				value := parquet.ValueOf(physicalColumns[field.Name()].value(i*i*k-99)).Level(int(min(k, 1)), 3, column)
				if (i+k)%7 == 0 {
					value = parquet.NullValue().Level(int(min(k, 1)), 2, column)
				}
				row = append(row, value)
			}
		}
		_, err := w.WriteRows([]parquet.Row{row})
		must(t, err)
	}
	must(t, w.Close())
	return parquettest.Write(t, file.Bytes())
}

func TestListsThatParquetGoWrites(t *testing.T) {
	var names, paths []string
	codecs := []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw}
	for _, e := range []encoding.Encoding{
		&parquet.Plain, &parquet.RLE, &parquet.RLEDictionary, &parquet.ByteStreamSplit,
		&parquet.DeltaBinaryPacked, &parquet.DeltaByteArray, &parquet.DeltaLengthByteArray,
	} {
		for version := 1; version <= 2; version++ {
			codec := codecs[len(paths)%len(codecs)]
			names = append(names, fmt.Sprint(e, "-", codec, "-v", version))
			paths = append(paths, writeListsWithParquetGo(t, e, parquet.Compression(codec), parquet.DataPageVersion(version)))
		}
	}
	checkFiles(t, openDuckDB(t), names, paths)
}
