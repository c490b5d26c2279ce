package format

import "reflect"

// TextOptions says how a CSV or JSON file is spelled. What it leaves out is sniffed.
// The runtime's CSVOptions and JSONOptions document the fields. Skip is negative for certainly none.
type TextOptions struct {
	Delimiter, Quote, Escape, Comment string
	Header                            Choice
	Skip                              int
	Encoding                          string
	Nulls                             []string
	QuotedNulls                       Choice
	EmptyRows                         Choice
	PadRows, SkipBadRows              bool

	Records Choice
	Array   Choice

	Names                       []string
	Types                       map[string]string
	TypesInOrder                []string
	AllText                     bool
	SampleRows                  int
	DateFormat, TimestampFormat string
	DecimalSeparator, Thousands string
}

// Choice is yes, no, or left to sniffing.
type Choice int

// The choices.
const (
	Sniffed Choice = iota
	Yes
	No
)

// Or returns the choice, or else what was sniffed.
func (c Choice) Or(sniffed bool) bool { return c == Yes || c == Sniffed && sniffed }

// Equal takes options that may be nil.
func (o *TextOptions) Equal(other *TextOptions) bool { return reflect.DeepEqual(o, other) }

// Adjustable is a Format that takes TextOptions.
type Adjustable interface {
	With(options TextOptions) Format
}
