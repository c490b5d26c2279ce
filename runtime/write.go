package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/atomicfile"
	"github.com/gqc-dev/gqc/internal/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Format is a way to write a result.
type Format string

// FormatCSV has a header, NULL as an empty field and the empty string as "". FormatJSON has one object a line.
// FormatArrow is Arrow's IPC file format, and needs the program to import the package arrowio.
const (
	FormatTable   Format = "table"
	FormatCSV     Format = "csv"
	FormatJSON    Format = "json"
	FormatParquet Format = "parquet"
	FormatArrow   Format = "arrow"
)

// FormatOf returns the format that a file's extension names: .parquet, .csv, .jsonl or .arrow.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".parquet":
		return FormatParquet, nil
	case ".csv":
		return FormatCSV, nil
	case ".jsonl", ".ndjson":
		return FormatJSON, nil
	case ".arrow", ".feather":
		return FormatArrow, nil
	}
	return "", fmt.Errorf("cannot tell what to write to %s: name it .parquet, .csv, .jsonl or .arrow", path)
}

// Write runs the query and streams its result to w.
func (q *Query) Write(ctx context.Context, w io.Writer, format Format, options ...CallOption) error {
	if q.err != nil {
		return q.err
	}
	writer, err := output.New(string(format), w, q.query.Columns)
	if err != nil {
		return err
	}
	if err := q.run(ctx, options, writer.Write); err != nil {
		return err
	}
	return writer.Close()
}

// WriteFile runs the query and streams its result to a file, in the format of its extension.
// The file is put in place only when it is whole.
func (q *Query) WriteFile(ctx context.Context, path string, options ...CallOption) error {
	format, err := FormatOf(path)
	if err := cmp.Or(localpath.CheckOutput(path), err); err != nil {
		return err
	}
	file, err := atomicfile.Create(path, 0o666)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := q.Write(ctx, file, format, options...); err != nil {
		return err
	}
	return file.Commit()
}

// DataSet is the layout of a folder of Parquet files.
type DataSet struct {
	// PartitionBy names the columns that become folders, as in day=2024-07-01/region=north, outermost first.
	PartitionBy []string
	// MaxFileSize is in bytes, and 0 for no limit. A file holds at least one row.
	MaxFileSize int64
}

// WriteDataSet runs the query and writes its result to a folder. Once all files are whole it replaces
// the partitions that the result has rows for, and leaves the others. An empty file _SUCCESS comes last.
// A layout that does not suit the result is an ErrParameter.
func (q *Query) WriteDataSet(ctx context.Context, folder string, layout DataSet, options ...CallOption) error {
	if err := cmp.Or(q.err, localpath.CheckOutput(folder)); err != nil {
		return err
	}
	keys, err := output.Keys(q.query.Columns, layout.PartitionBy)
	if layout.MaxFileSize < 0 || folder == "" {
		err = errors.New("a data set needs a folder, and a MaxFileSize that is not negative")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrParameter, err)
	}
	set, err := output.NewDataSet(folder, q.query.Columns, keys, layout.MaxFileSize)
	if err != nil {
		return err
	}
	defer set.Discard()
	return q.run(ctx, append(slices.Clip(options), func(c *call) { c.dataSet = set }), set.Write)
}

func init() {
	output.Stream = func(ctx context.Context, query, options any, write func([]vec.Column, int) error) error {
		return query.(*Query).run(ctx, options.([]CallOption), write)
	}
}
