package session

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/runtime"
)

// target is what the options of COPY and the name of its file ask for.
type target struct {
	format    runtime.Format
	options   []runtime.CallOption
	isDataSet bool
	layout    runtime.DataSet

	compression runtime.Compression
	// csvOption is the name of one that only CSV takes.
	csvOption string
}

var formats = map[string]runtime.Format{
	"parquet": runtime.FormatParquet, "csv": runtime.FormatCSV,
	"json": runtime.FormatJSON, "jsonl": runtime.FormatJSON, "ndjson": runtime.FormatJSON,
	"arrow": runtime.FormatArrow, "feather": runtime.FormatArrow, "arrows": runtime.FormatArrowStream,
}

var modes = map[string]runtime.WriteMode{"overwrite": runtime.Overwrite, "overwrite_or_ignore": runtime.Replace, "append": runtime.Append}

func targetOf(name string, options []frontend.FileOption) (*target, error) {
	t := &target{}
	for _, option := range options {
		if err := t.apply(option); err != nil {
			return nil, fmt.Errorf("the option %s of COPY %w", strings.ToUpper(option.Name), err)
		}
	}
	extension, namedCodec := extensionOf(name)
	if t.format == "" && extension == "xlsx" {
		return nil, errors.New("COPY does not write workbooks; gqc run -o does")
	}
	t.format = cmp.Or(t.format, formats[extension], runtime.FormatCSV)
	if t.format == runtime.FormatCSV || t.format == runtime.FormatJSON {
		t.compression = cmp.Or(t.compression, namedCodec)
	}
	t.options = append(t.options, runtime.WithCompression(t.compression))
	appends := t.layout.Mode == runtime.Append
	namesFolder := strings.HasSuffix(name, "/") || appends && extension == "" && t.format == runtime.FormatParquet
	t.isDataSet = t.layout.PartitionBy != nil || t.layout.MaxFileSize > 0 || namesFolder
	switch {
	case t.isDataSet && t.format != runtime.FormatParquet:
		return nil, fmt.Errorf("a folder of files, as PARTITION_BY and FILE_SIZE_BYTES make, is supported only with FORMAT parquet, and not %s", t.format)
	case appends && !t.isDataSet:
		return nil, errors.New("APPEND adds Parquet files to a folder, and cannot add rows to one file")
	case t.csvOption != "" && t.format != runtime.FormatCSV:
		return nil, fmt.Errorf("the option %s of COPY is for CSV, and not for %s", strings.ToUpper(t.csvOption), t.format)
	}
	return t, nil
}

// extensionOf returns what a file's name ends in, before any extension of a codec.
func extensionOf(name string) (extension string, codec runtime.Compression) {
	name = strings.ToLower(name)
	codec = map[string]runtime.Compression{".gz": runtime.Gzip, ".zst": runtime.Zstd}[path.Ext(name)]
	if codec != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimPrefix(path.Ext(name), "."), codec
}

// apply returns the end of a sentence about the option.
func (t *target) apply(option frontend.FileOption) error {
	var value string
	if len(option.Values) == 1 {
		value = option.Values[0]
	}
	switch option.Name {
	case "format":
		t.format = formats[strings.ToLower(value)]
		return require(t.format != "", "parquet, csv, json or arrow")
	case "compression", "codec":
		return t.setCompression(strings.ToLower(value))
	case "row_group_size":
		rows, err := strconv.Atoi(value)
		t.options = append(t.options, runtime.WithRowGroupSize(rows))
		return require(err == nil && rows > 0, "a positive number of rows")
	case "header":
		t.csvOption = option.Name
		hasHeader, err := switchOf(option)
		if !hasHeader {
			t.options = append(t.options, runtime.WithoutHeader())
		}
		return err
	case "delimiter", "delim", "sep", "separator":
		t.csvOption = option.Name
		t.options = append(t.options, runtime.WithDelimiter(strings.ReplaceAll(value, `\t`, "\t")))
		return require(value != "" && !strings.ContainsAny(value, "\"\r\n"), "some text with no quote or line break")
	case "partition_by":
		t.layout.PartitionBy = option.Values
		return require(len(option.Values) > 0, "the names of columns")
	case "file_size_bytes":
		var size runtime.Options
		err := size.Set("memory-limit", value)
		t.layout.MaxFileSize = size.MemoryLimit
		return require(err == nil, "a size, such as '128MB'")
	case "overwrite", "overwrite_or_ignore", "append":
		return t.setMode(option)
	}
	return errors.New("is not supported; there are FORMAT, HEADER, DELIMITER, COMPRESSION, ROW_GROUP_SIZE, " +
		"PARTITION_BY, FILE_SIZE_BYTES, OVERWRITE, OVERWRITE_OR_IGNORE and APPEND")
}

func (t *target) setCompression(name string) error {
	var isKnown bool
	t.compression, isKnown = map[string]runtime.Compression{
		"auto": "", "none": runtime.Uncompressed, "uncompressed": runtime.Uncompressed,
		"snappy": runtime.Snappy, "gzip": runtime.Gzip, "zstd": runtime.Zstd,
	}[name]
	return require(isKnown, "snappy, zstd, gzip or uncompressed")
}

func (t *target) setMode(option frontend.FileOption) error {
	isOn, err := switchOf(option)
	if !isOn {
		return err
	}
	if t.layout.Mode != "" {
		return errors.New("cannot stand with another of OVERWRITE, OVERWRITE_OR_IGNORE and APPEND")
	}
	t.layout.Mode = modes[option.Name]
	return nil
}

// switchOf is true for an option that stands alone.
func switchOf(option frontend.FileOption) (bool, error) {
	if len(option.Values) == 0 {
		return true, nil
	}
	isOn, err := strconv.ParseBool(strings.ToLower(strings.Join(option.Values, ",")))
	return isOn, require(err == nil, "true or false")
}

func require(isValid bool, wanted string) error {
	if isValid {
		return nil
	}
	return errors.New("takes " + wanted)
}
