//go:build linux && amd64

package runtime_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/internal/testkit/simgpu"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

var (
	csvSeeds = []string{
		"a,b\n1,\"x\"\"y\nz, and much more\"\r\n-2.5e3,\n", "Title\n\na;b\n1.234,5;31.12.2020 1:02 PM\n# x\n", "a\tb\n\"x\"y\t2020-01-01T00:00:00Z\n",
		"\ufeffsep=|\na | b\n'1|2' | true\n|\n", "a,b\n1,\"\\\"\"\n", "1\n\n2",
	}
	jsonSeeds = []string{
		"{\"a\":1,\"b\":\"a long \\u00e9 \\\" string\"}\n{\"b\":{\"c\":[1.50,null]},\"a\":-1e2}", `[{"a":"2020-01-01"}, null, {"A":{}},]`, "1 2.5 NaN", `{"a":[[],{"":true}]}`,
	}
)

func seed(f *testing.F, seeds []string) {
	for _, text := range seeds {
		f.Add(text)
	}
}

// readAny fails the test if a file's error is gqc's own.
func readAny(t *testing.T, f textFolder, sql string, options ...runtime.CallOption) (string, error) {
	rows, _, err := try(t, f.Context, f.sql(sql), options...)
	if err != nil && (strings.Contains(err.Error(), "internal error") || strings.Contains(err.Error(), "changed while")) {
		t.Fatal(err)
	}
	return rows, err
}

// A file's rows must be those of encoding/csv, wherever the two have one dialect.
func FuzzCSV(f *testing.F) {
	seed(f, csvSeeds)
	folder := openTextFolder(f, runtime.Options{Device: runtime.CPU})
	f.Fuzz(func(t *testing.T, text string) {
		folder.write(t, "f", text)
		_, _ = readAny(t, folder, "FROM read_csv('@/f')")
		_, _ = readAny(t, folder, "FROM read_csv('@/f', null_padding = true, ignore_errors = true, comment = '#')")

		records, err := csv.NewReader(strings.NewReader("a,b\n" + text)).ReadAll()
		if err != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\r #\x00") {
			return
		}
		var want strings.Builder
		for _, r := range records[1:] {
			fmt.Fprintf(&want, "%s|%s|", r[0], r[1])
		}
		folder.write(t, "f", "a,b\n"+text)
		query, err := folder.Query(t.Context(), folder.sql(`SELECT coalesce(string_agg(concat(a, '|', b, '|'), ''), '') AS all FROM `+
			`read_csv('@/f', auto_detect = false, header = true, empty_rows = true)`), nil)
		must(t, err)
		var out strings.Builder
		must(t, query.Write(t.Context(), &out, runtime.FormatJSON))
		var got struct{ All string }
		must(t, json.Unmarshal([]byte(out.String()), &got))
		if got.All != want.String() {
			t.Fatalf("gave %q, want %q", got.All, want.String())
		}
	})
}

// Types come from all of a file's records, so one that has been described must be read. And the survey must agree with json_valid.
func FuzzJSONFile(f *testing.F) {
	seed(f, jsonSeeds)
	folder := openTextFolder(f, runtime.Options{Device: runtime.CPU})
	f.Fuzz(func(t *testing.T, text string) {
		folder.write(t, "f", text)
		if _, err := folder.Query(t.Context(), folder.sql("FROM read_json('@/f')"), nil); err == nil {
			_, err := readAny(t, folder, "FROM read_json('@/f')")
			if err != nil && !strings.Contains(err.Error(), "twice") && !strings.Contains(err.Error(), "ambiguous") {
				t.Fatal(err)
			}
		}
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		query, err := folder.Query(t.Context(), "SELECT json_valid($text)", map[string]any{"text": "[" + text + "\n]"})
		must(t, err)
		var out strings.Builder
		if query.Write(t.Context(), &out, runtime.FormatCSV) != nil { // it is too deep
			return
		}
		folder.write(t, "f", "["+text+"\n]")
		_, err = readAny(t, folder, "SELECT count(*) FROM read_json('@/f', format = 'array', records = false)")
		if isValid := strings.HasSuffix(out.String(), "true\n"); isValid != (err == nil) && !strings.Contains(fmt.Sprint(err), "twice") {
			t.Fatalf("json_valid is %t, and the file's error %v", isValid, err)
		}
	})
}

// The device must give the host's rows, or its error. The columns are declared, so that few kernels are compiled.
func FuzzDeviceText(f *testing.F) {
	seed(f, csvSeeds)
	seed(f, jsonSeeds)
	options := testenv.GPU(f)
	testhook.Of(&options).ExactAllocations, options.MaxRowsPerPartition = true, 3
	if !testenv.RealGPU() {
		options.Driver = simgpu.Sanitized(options.Driver)
	}
	folder := openTextFolder(f, options)
	f.Fuzz(func(t *testing.T, text string) {
		folder.write(t, "f", text)
		for _, columns := range []string{"{a: 'DOUBLE', b: 'VARCHAR'}", "{a: 'DECIMAL(9,2)', b: 'TIMESTAMPTZ'}"} {
			for _, reader := range []string{"read_csv", "read_json"} {
				sql := "SELECT a, b FROM " + reader + "('@/f', columns = " + columns + ")"
				want, hostErr := readAny(t, folder, sql, runtime.WithDevice(runtime.CPU))
				got, err := readAny(t, folder, sql)
				if got != want || (err == nil) != (hostErr == nil) {
					t.Fatalf("%s: the device gave %.200q, %v\nthe host gave %.200q, %v", sql, got, err, want, hostErr)
				}
			}
		}
	})
}
