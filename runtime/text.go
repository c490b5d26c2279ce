package runtime

import (
	"maps"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// CSV is the CSV files that some paths name, as Parquet takes them. A file that is named outright, or by a glob, may have any suffix.
// The dialect is sniffed. So are the types, unless a schema file gives them.
func CSV(paths ...string) Source { return CSVOptions{}.Files(paths...) }

// JSON is CSV for JSON Lines, and for files that hold an array of records.
func JSON(paths ...string) Source { return JSONOptions{}.Files(paths...) }

// CSVOptions says how CSV files are spelled. What it leaves out is sniffed.
type CSVOptions struct {
	// Each of these is one character of ASCII, or "none". Comment starts one that lasts to the end of its line.
	Delimiter, Quote, Escape, Comment string
	Header                            Null[bool]
	// Skip is how many lines come before the table.
	Skip Null[int]
	// Encoding is utf-8, utf-16, latin-1 or windows-1252. A byte order mark overrides it.
	Encoding string
	// Nulls are the texts that stand for NULL, in place of the empty one. QuotedNulls is whether they do in quotes too, as by default.
	Nulls       []string
	QuotedNulls Null[bool]
	// EmptyRows is whether a line with nothing but delimiters is a row of NULLs, or else skipped.
	EmptyRows Null[bool]
	// PadRows gives a short row NULLs. SkipBadRows drops those of the wrong width, or with a value that its column cannot have.
	PadRows, SkipBadRows bool

	// Names are those of the first columns.
	Names []string
	// Types has some columns' by their names, and TypesInOrder those of the first. They are spelled as in Column.Type.
	Types        map[string]string
	TypesInOrder []string
	// AllText makes every other column a VARCHAR.
	AllText bool
	// SampleRows is how many rows types are sniffed from: by default 20,480, and all if it is negative.
	SampleRows int
	// The formats are strptime's.
	DateFormat, TimestampFormat          string
	DecimalSeparator, ThousandsSeparator string
}

// Files is CSV with these options.
func (o CSVOptions) Files(paths ...string) Source {
	skip := o.Skip.V
	if o.Skip.Valid && skip == 0 {
		skip = -1
	}
	return table.AsText(table.FromPaths(paths), format.CSV, format.TextOptions{
		Delimiter: o.Delimiter, Quote: o.Quote, Escape: o.Escape, Comment: o.Comment, Header: choiceOf(o.Header), Skip: skip,
		Encoding: o.Encoding, Nulls: slices.Clone(o.Nulls), QuotedNulls: choiceOf(o.QuotedNulls), EmptyRows: choiceOf(o.EmptyRows),
		PadRows: o.PadRows, SkipBadRows: o.SkipBadRows,
		Names: slices.Clone(o.Names), Types: maps.Clone(o.Types), TypesInOrder: slices.Clone(o.TypesInOrder),
		AllText: o.AllText, SampleRows: o.SampleRows, DateFormat: o.DateFormat, TimestampFormat: o.TimestampFormat,
		DecimalSeparator: o.DecimalSeparator, Thousands: o.ThousandsSeparator,
	})
}

// JSONOptions says how JSON files are read. What it leaves out is sniffed.
type JSONOptions struct {
	// Array is whether the records are the elements of one array, or else values that follow one another.
	Array Null[bool]
	// Records is whether their members are the columns. If not, there is one, named json.
	Records Null[bool]
	// Names, if set, are the only members that are columns. TypesInOrder has their types, spelled as in Column.Type.
	Names, TypesInOrder []string
	// The formats are strptime's.
	DateFormat, TimestampFormat string
}

// Files is JSON with these options.
func (o JSONOptions) Files(paths ...string) Source {
	return table.AsText(table.FromPaths(paths), format.JSON, format.TextOptions{
		Array: choiceOf(o.Array), Records: choiceOf(o.Records), Names: slices.Clone(o.Names), TypesInOrder: slices.Clone(o.TypesInOrder),
		DateFormat: o.DateFormat, TimestampFormat: o.TimestampFormat,
	})
}

func choiceOf(option Null[bool]) format.Choice {
	switch {
	case !option.Valid:
		return format.Sniffed
	case option.V:
		return format.Yes
	}
	return format.No
}
