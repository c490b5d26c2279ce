package localpath

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"
)

// IsHidden reports whether a name is of the kind that writers give to markers and unfinished files.
// A partition's key may start with an underscore.
func IsHidden(name string) bool {
	if strings.HasPrefix(name, ".") || IsFolderMarker(name) {
		return true
	}
	return strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// IsFolderMarker reports whether a name is that of the empty file which stands for a folder in an object store.
func IsFolderMarker(name string) bool { return strings.HasSuffix(name, "_$folder$") }

// AmbiguousError is for a Parquet file whose name is not that of data. It may be a copy, or hold rows of its own.
func AmbiguousError(path string) error {
	return fmt.Errorf("%s is a Parquet file with an unusual suffix, so it is ambiguous whether its rows belong to the table: "+
		"rename or move it, or use a glob that spells out the suffix you want, such as *.parquet", path)
}

// IsDataName reports whether a folder's listing reads a Parquet file of this name. Hive and Trino give
// theirs no suffix, but a README has none either: without a suffix, a file's bytes must decide.
func IsDataName(name string) bool {
	return !IsHidden(name) && (HasParquetSuffix(name) || !strings.Contains(name, "."))
}

var sparkSuffix = regexp.MustCompile(`^\.c\d{3}$`)

// HasParquetSuffix reports whether a name ends as some writer ends those of its Parquet files.
func HasParquetSuffix(name string) bool {
	suffix := strings.ToLower(path.Ext(name))
	return suffix == ".parquet" || suffix == ".parq" || suffix == ".pq" || sparkSuffix.MatchString(suffix)
}

// HasArrowSuffix reports whether a name ends as those of Arrow's files and streams do.
func HasArrowSuffix(name string) bool {
	suffix := strings.ToLower(path.Ext(name))
	return suffix == ".arrow" || suffix == ".arrows" || suffix == ".feather"
}

var textSuffix = regexp.MustCompile(`(?i)\.(?:(csv|tsv)|jsonl?|ndjson)(?:\.(?:gz|zstd?|bz2|xz|zip|lz4|snappy|deflate))?$`)

// TextFormat returns CSV or JSON if a name ends as such files' do, compressed or not. Else it is empty.
func TextFormat(name string) string {
	match := textSuffix.FindStringSubmatch(name)
	switch {
	case match == nil:
		return ""
	case match[1] != "":
		return "CSV"
	}
	return "JSON"
}

// WithoutTextSuffix drops what TextFormat goes by.
func WithoutTextSuffix(name string) string { return textSuffix.ReplaceAllString(name, "") }

// LooksLikeParquet is HasParquetMagic for a local path. Only a regular file can.
func LooksLikeParquet(path string) (bool, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // to open a pipe would block
		return false, err
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	return HasParquetMagic(file)
}

// HasParquetMagic reports whether a file starts as Parquet does, even if its end is missing.
func HasParquetMagic(file io.Reader) (bool, error) {
	var start [16]byte
	n, err := io.ReadFull(file, start[:])
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, err
	}
	head := string(start[:n])
	if !strings.HasPrefix(head, "PAR1") && !strings.HasPrefix(head, "PARE") {
		return false, nil
	}
	// Text may start with these letters too, as PARENT_ID does. A page or a footer has control bytes.
	isBinary := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' }
	return strings.ContainsFunc(head, isBinary), nil
}

// NullPartition is how a folder's name spells NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

var escapedByte = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// Unescape undoes Hive's %XX in a folder's name. It leaves a lone % as it is, where net/url would fail.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapedByte.ReplaceAllStringFunc(text, func(code string) string {
		b, _ := hex.DecodeString(code[1:]) // the pattern has checked it
		return string(b)
	})
}
