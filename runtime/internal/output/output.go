// Package output writes a result in each of the supported formats.
package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Writer takes a result's rows in order. Nothing is written before the first rows, or Close.
type Writer interface {
	Write(columns []vec.Column, rows int) error
	Close() error
}

// New returns a writer of "table", "csv", "json" or "parquet".
func New(format string, w io.Writer, fields []ir.Field) (Writer, error) {
	buffered := bufio.NewWriterSize(w, 1<<16)
	switch format {
	case "table":
		return &tableWriter{out: buffered, fields: fields}, nil
	case "csv":
		return newCSV(buffered, fields), nil
	case "json":
		return newJSON(buffered, withUniqueNames(fields)), nil
	case "parquet":
		return newParquet(w, withUniqueNames(fields)), nil
	}
	return nil, fmt.Errorf("unknown format %q: use table, csv, json or parquet", format)
}

// Columns pairs a result's fields up as values and their validity.
func Columns(fields []ir.Field, batch *vec.Batch) []vec.Column {
	columns, rest := make([]vec.Column, len(fields)), batch.Fields
	for i, field := range fields {
		columns[i].Data, rest = rest[0], rest[1:]
		if field.Nullable {
			columns[i].Valid, rest = vec.Values[bool](rest[0]), rest[1:]
		}
	}
	return columns
}

// withUniqueNames renames a second "a" to "a_1", for formats that find values by name.
func withUniqueNames(fields []ir.Field) (renamed []ir.Field) {
	taken := map[string]bool{}
	for _, field := range fields {
		name := field.Name
		for i := 1; taken[strings.ToLower(field.Name)]; i++ {
			field.Name = fmt.Sprintf("%s_%d", name, i)
		}
		taken[strings.ToLower(field.Name)], renamed = true, append(renamed, field)
	}
	return renamed
}
