package runtime

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/internal/atomicfile"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// Format is a way to write a result.
type Format string

// FormatCSV has a header, NULL as an empty field and the empty string as "". FormatJSON has one object a line.
const (
	FormatTable   Format = "table"
	FormatCSV     Format = "csv"
	FormatJSON    Format = "json"
	FormatParquet Format = "parquet"
)

// FormatOf returns the format that a file's extension names: .parquet, .csv or .jsonl.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".parquet":
		return FormatParquet, nil
	case ".csv":
		return FormatCSV, nil
	case ".jsonl", ".ndjson":
		return FormatJSON, nil
	}
	return "", fmt.Errorf("cannot tell what to write to %s: name it .parquet, .csv or .jsonl", path)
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
	if err != nil {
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
