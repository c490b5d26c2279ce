package runtime

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Format is a way to write a result.
type Format string

// FormatCSV has a header, NULL as an empty field and the empty string as "". FormatJSON has one object a line.
// FormatArrow and FormatArrowStream are Arrow's IPC file and stream, and need the program to import the package arrowio.
const (
	FormatTable       Format = "table"
	FormatCSV         Format = "csv"
	FormatJSON        Format = "json"
	FormatParquet     Format = "parquet"
	FormatArrow       Format = "arrow"
	FormatArrowStream Format = "arrow-stream"
)

var formatsByExtension = map[string]Format{
	".parquet": FormatParquet, ".csv": FormatCSV, ".jsonl": FormatJSON, ".ndjson": FormatJSON,
	".arrow": FormatArrow, ".feather": FormatArrow, ".arrows": FormatArrowStream,
}

// FormatOf returns the format that a file's extension names: .parquet, .csv, .jsonl, .arrow, or .arrows for
// a stream. After .csv and .jsonl may come .gz or .zst.
func FormatOf(path string) (Format, error) {
	rest, compression := cutCompression(path)
	named, known := formatsByExtension[strings.ToLower(filepath.Ext(rest))]
	if !known || compression != Uncompressed && named != FormatCSV && named != FormatJSON {
		return "", fmt.Errorf("cannot tell what to write to %s: name it .parquet, .csv, .jsonl or .arrow", localpath.Redact(path))
	}
	return named, nil
}

// Compression is a codec for Parquet's pages, or for the whole of CSV or JSON.
type Compression string

// Snappy is the default for Parquet, and only for Parquet. The other formats' is Uncompressed.
const (
	Uncompressed Compression = "none"
	Snappy       Compression = "snappy"
	Gzip         Compression = "gzip"
	Zstd         Compression = "zstd"
)

// cutCompression takes off a path the extension that names a codec.
func cutCompression(path string) (rest string, named Compression) {
	extension := filepath.Ext(path)
	switch strings.ToLower(extension) {
	case ".gz":
		return strings.TrimSuffix(path, extension), Gzip
	case ".zst":
		return strings.TrimSuffix(path, extension), Zstd
	}
	return path, Uncompressed
}

// WithCompression chooses the codec of Write, WriteFile and WriteDataSet. One that the format lacks is an ErrParameter.
func WithCompression(compression Compression) CallOption {
	return func(c *call) { c.writing.Compression = format.Compression(compression) }
}

// WithRowGroupSize sets the rows of a Parquet row group, or with 0 the default. A group ends sooner if it
// would take too much of the memory limit, or more than a quarter of a DataSet's MaxFileSize.
func WithRowGroupSize(rows int) CallOption { return func(c *call) { c.writing.RowGroupRows = rows } }

// writeOptions returns those among a call's options, if they suit the format.
func (q *Query) writeOptions(written Format, options []CallOption) (format.WriteOptions, error) {
	settings := q.newCall(options).writing
	codecs := []Compression{Uncompressed}
	switch written {
	case FormatParquet:
		codecs = append(codecs, Snappy, Zstd, Gzip)
	case FormatCSV, FormatJSON:
		codecs = append(codecs, Zstd, Gzip)
	}
	switch {
	case settings.Compression != "" && !slices.Contains(codecs, Compression(settings.Compression)):
		return settings, fmt.Errorf("%w: %s has no compression %q: use one of %q", ErrParameter, written, settings.Compression, codecs)
	case settings.RowGroupRows < 0:
		return settings, fmt.Errorf("%w: a row group cannot have %d rows", ErrParameter, settings.RowGroupRows)
	case settings.RowGroupRows > 0 && written != FormatParquet:
		return settings, fmt.Errorf("%w: only Parquet has row groups, and %s is written", ErrParameter, written)
	case (settings.Delimiter != "" || settings.OmitHeader) && written != FormatCSV:
		return settings, fmt.Errorf("%w: only CSV has a delimiter and a header, and %s is written", ErrParameter, written)
	}
	table, err := zone.Load(q.statement.Query.Zone)
	settings.Zone = []byte(table)
	return settings, err
}
