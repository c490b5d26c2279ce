package textfile_test

import (
	stdcsv "encoding/csv"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	_ "github.com/gqc-dev/gqc/runtime/internal/format/csv"
	_ "github.com/gqc-dev/gqc/runtime/internal/format/json"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// reading is a file's values, row by row. It has the error of describing it, or else that of reading it.
type reading struct {
	values           []string
	describing, then error
}

func read(t *testing.T, name format.Name, options format.TextOptions, text string) (r reading) {
	ledger := &memory.Ledger{Limit: 1 << 30}
	h, err := store.FromReader("f", strings.NewReader(text), int64(len(text))).OpenLatest(t.Context(), "f", ledger)
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	installed, _ := format.Installed(name)
	footer, err := installed.(format.Adjustable).With(options).Describe(t.Context(), h, format.NewBudget(ledger))
	if err != nil {
		return reading{describing: err}
	}
	var fields []ir.Field
	var columns []format.Column
	for i, c := range footer.Schema.Columns {
		decoder, err := footer.Layout.Decoder(i, c.Field)
		if err != nil {
			return reading{then: err}
		}
		fields, columns = append(fields, c.Field), append(columns, format.Column{Name: c.Name, Decoder: decoder})
	}
	meter := &format.Meter{Bytes: new(atomic.Int64), Decoded: new(atomic.Int64)}
	reader := footer.Layout.NewReader(format.ReadOptions{Fields: fields, BatchRows: 3, Account: ledger.Open(), Meter: meter})
	defer reader.Close()
	file := format.NewProjection(h.Object, &footer.Header, columns)
	for i := 0; i < len(footer.SplitRows) && r.then == nil; i++ {
		r.then = reader.Read(t.Context(), new(format.Split{File: file, Index: i}.Whole()), func(batch *column.Batch) error {
			for row := range batch.Rows {
				for i, c := range batch.Columns {
					value := ""
					if !c.IsNull(row) {
						value = strings.Clone(fields[i].Type.Text(c.At(row, fields[i].Type.Rep())))
					}
					r.values = append(r.values, value)
				}
			}
			return nil
		})
	}
	return r
}

// readInWindows also checks that where a survey's windows end changes nothing.
func readInWindows(t *testing.T, name format.Name, options format.TextOptions, text string, window uint8) reading {
	whole := read(t, name, options, text)
	defer textfile.WithWindows(1 + int(window)%32 + len(text)/64)()
	cut := read(t, name, options, text)
	if !slices.Equal(whole.values, cut.values) || (whole.describing == nil) != (cut.describing == nil) {
		t.Fatalf("whole: %q, %v\nin windows: %q, %v", whole.values, whole.describing, cut.values, cut.describing)
	}
	return whole
}

// A file's rows must be those of encoding/csv, wherever the two have one dialect.
func FuzzCSV(f *testing.F) {
	for i, text := range []string{
		"a,b\n1,\"x\"\"y\nz, and much more\"\r\n-2.5e3,\n", "Title\n\na;b\n1.234,5;31.12.2020 1:02 PM\n# x\n", "a\tb\n\"x\"y\t2020-01-01T00:00:00Z\n",
		"\ufeffsep=|\na | b\n'1|2' | true\n|\n", "a,b\n1,\"\\\"\"\n", "1\r\n\r\n2", "x,\"\n\"\n,\n",
	} {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, window uint8) {
		r := readInWindows(t, format.CSV, format.TextOptions{}, text, window)
		if r.then != nil && !strings.Contains(r.then.Error(), "ambiguous") { // the sample has every row
			t.Fatal(r.then)
		}
		readInWindows(t, format.CSV, format.TextOptions{PadRows: true, SkipBadRows: true, Comment: "#", EmptyRows: format.Yes}, text, window)

		records, err := stdcsv.NewReader(strings.NewReader("a,b\n" + text)).ReadAll()
		if err != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r \t\x00\x1a") {
			return
		}
		plain := format.TextOptions{Delimiter: ",", Quote: `"`, Escape: "none", Header: format.Yes, Skip: -1, AllText: true, EmptyRows: format.Yes}
		if got, want := read(t, format.CSV, plain, "a,b\n"+text), slices.Concat(records[1:]...); !slices.Equal(got.values, want) {
			t.Fatalf("gave %q, %v; want %q", got.values, got.describing, want)
		}
	})
}

// Types come from all of a file's records, so one that has been described can be read. And a survey takes what the scanner does.
func FuzzJSON(f *testing.F) {
	for i, text := range []string{
		"{\"a\":1,\"b\":\"a \\u00e9 \\\" string\"}\r\n{\"b\":{\"c\":[1.50,null]},\"a\":-1e2}", "[{\"a\":\"2020-01-01\"},\n null, {\"A\":{}},]", "12 2.5\nNaN",
		"{\n\"a\":[[],{\"\":true}]\n}",
	} {
		f.Add(text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, window uint8) {
		r := readInWindows(t, format.JSON, format.TextOptions{}, text, window)
		if problem := fmt.Sprint(r.then); r.then != nil && !strings.Contains(problem, "twice") && !strings.Contains(problem, "ambiguous") {
			t.Fatal(r.then)
		}
		array := "[" + text + "\n]"
		_, verdict := scan.Scan(array, scan.NewTable(nil), nil)
		if !utf8.ValidString(text) || verdict == scan.TooDeep {
			return
		}
		r = read(t, format.JSON, format.TextOptions{Array: format.Yes, Records: format.No}, array)
		if (verdict == scan.Valid) != (r.describing == nil) && !strings.Contains(fmt.Sprint(r.describing), "twice") {
			t.Fatalf("the scanner's verdict is %d, and the survey's error %v", verdict, r.describing)
		}
	})
}
