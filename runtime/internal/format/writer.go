package format

import (
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Writer encodes a result's rows, in their order. It writes nothing before the first rows, or Close.
// It works on its Pool after Write has returned, so a later call may give the error.
type Writer interface {
	// Write takes over a batch whose columns are as column.Narrow makes them.
	Write(*column.Batch) error
	// Close writes what is left, and waits for all of it. It is not called if the query fails.
	Close() error
}

// NewWriter starts a Writer of one format.
type NewWriter func(pool *Pool, out io.Writer, fields []ir.Field, options WriteOptions) (Writer, error)

// WriteOptions are a user's choices. The zero value of each is the format's default.
type WriteOptions struct {
	Compression  Compression
	RowGroupRows int
	// Delimiter and OmitHeader are for CSV.
	Delimiter  string
	OmitHeader bool
	// Zone is the table of the time zone in which text has zoned timestamps.
	Zone []byte
}

// UniqueNames renames a second "a" to "a_1", for formats that find values by name.
func UniqueNames(fields []ir.Field) []ir.Field {
	renamed := slices.Clone(fields)
	taken := NameSet{}
	for i := range renamed {
		renamed[i].Name = taken.Claim(renamed[i].Name)
	}
	return renamed
}

// NamedFields is t.Fields, with the names that DuckDB's files give to those that have none: element, or in a tuple element1 and so on.
func NamedFields(t ir.Type) []ir.Field {
	fields := slices.Clone(t.Fields())
	for i := range fields {
		if t.IsTuple() {
			fields[i].Name = fmt.Sprint("element", i+1)
		} else if t.HasElements() {
			fields[i].Name = "element"
		}
	}
	return fields
}

// CheckUTF8 refuses text that is not UTF-8, for the formats that promise it. A file that we read may have such text.
func CheckUTF8(field ir.Field, c column.Column, rows int) error {
	if !IsText(field.Type) {
		return nil
	}
	text, isText := c.Values.(*column.Text)
	if isText && isAllUTF8(text) {
		return nil
	}
	for row := range rows {
		value := c.At(row, ir.Str).Str
		if !c.IsNull(row) && !utf8.ValidString(value) {
			return NotUTF8(field, value)
		}
	}
	return nil
}

// isAllUTF8 checks the strings as one, and then that none starts within a character.
func isAllUTF8(text *column.Text) bool {
	data := text.Data[:text.Offsets[text.Len()]]
	if !utf8.Valid(data[text.Offsets[0]:]) {
		return false
	}
	for _, start := range text.Offsets {
		if int(start) < len(data) && !utf8.RuneStart(data[start]) {
			return false
		}
	}
	return true
}

// NotUTF8 is the error of CheckUTF8.
func NotUTF8(field ir.Field, text string) error {
	return fmt.Errorf("column %q: %.40q is not UTF-8; write it as a BLOB, with encode()", field.Name, text)
}
