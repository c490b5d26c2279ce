package runtime_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// noteOf has line ends, and what looks like a record, so that a guess at where one starts is often wrong.
func noteOf(id int) string {
	if id%1000 == 500 {
		return strings.Repeat("9,\"x\"\n", 10_000)
	}
	return fmt.Sprintf("note %d\n%d,\"%s\"\r\n", id, id, strings.Repeat("é", id%40))
}

// notesIn returns so many rows in each form of file, and the total of their notes' lengths.
func notesIn(rows int) (files map[string]string, length int) {
	var csv, lines, pretty strings.Builder
	csv.WriteString("id,note\r\n")
	pretty.WriteString("[")
	for id := range rows {
		note := noteOf(id)
		length += len([]rune(note))
		quoted, _ := json.Marshal(note)
		fmt.Fprintf(&csv, "%d,\"%s\"\r\n", id, strings.ReplaceAll(note, `"`, `""`))
		fmt.Fprintf(&lines, "{\"id\":%d,\"note\":%s}\n", id, quoted)
		fmt.Fprintf(&pretty, "%s\n  {\n    \"id\": %d,\n    \"note\": %s\n  }", ","[:min(id, 1)], id, quoted)
	}
	return map[string]string{
		"a.csv": csv.String(), "a.jsonl": lines.String(), "a.json": pretty.String() + "\n]",
		"a.csv.gz":    string(format.Gzip.Append(nil, []byte(csv.String()))),
		"a.jsonl.zst": string(format.Zstd.Append(nil, []byte(lines.String()))),
	}, length
}

func checkNotes(t *testing.T, options runtime.Options, files map[string]string, rows, length int) {
	f := openTextFolder(t, options)
	for name, text := range files {
		f.CreateTable("t", runtime.Files(f.write(t, name, text)))
		stats := expect(t, f.Context, "SELECT count(*), sum(id), sum(length(note)) FROM t", fmt.Sprintf("%d,%d,%d", rows, rows*(rows-1)/2, length))
		if isCompressed := strings.Count(name, ".") > 1; stats.Device == runtime.GPU && !isCompressed && stats.HostDecodedBytes > 0 {
			t.Errorf("%s: the host parsed %d bytes", name, stats.HostDecodedBytes)
		}
		last := rows - 2
		expect(t, f.Context, fmt.Sprintf("SELECT id, length(note) FROM (FROM t LIMIT 1 OFFSET %d)", last), fmt.Sprintf("%d,%d", last, len([]rune(noteOf(last)))))
		expect(t, f.Context, "SELECT id, note[:6] FROM t ORDER BY id % 1000, id LIMIT 1 OFFSET 1", "1000,note 1")
	}
}

func TestLargeTextFilesWithLineEndsInQuotes(t *testing.T) {
	const rows = 60_000
	files, length := notesIn(rows)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		if testenv.Sampled(options) {
			delete(files, "a.json")
			delete(files, "a.csv")
			delete(files, "a.jsonl.zst")
		}
		checkNotes(t, options, files, rows, length)
	})
}

func TestTextFilesUnderEverySetting(t *testing.T) {
	const rows = 1100
	files, length := notesIn(rows)
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		for _, setting := range testenv.Settings {
			if setting.Small || setting.Long && testenv.Sampled(options) {
				continue
			}
			t.Run(setting.Name, func(t *testing.T) {
				own := options
				setting.Apply(&own)
				checkNotes(t, own, files, rows, length)
			})
		}
	})
}

func TestWhatComesLateInATextFile(t *testing.T) {
	const rows = 100_000
	repeat := func(line string) string { return strings.Repeat(line, rows) }
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		f := openTextFolder(t, options)
		f.write(t, "a.csv", "n,note\n"+repeat("1,\"two\nlines\"\n")+"1.5,x\n")
		_, _, err := try(t, f.Context, f.sql("SELECT sum(n) FROM '@/a.csv'"))
		wantError(t, err, `a.csv: line 200002, column "n": "1.5" is not a valid BIGINT, which the first rows have`)
		expect(t, f.Context, f.sql("SELECT sum(n) FROM read_csv('@/a.csv', sample_size = -1)"), "100001.5")

		f.write(t, "b.csv", "day,n\n"+repeat("01/02/2020,1\n")+"01/13/2020,1\n")
		expect(t, f.Context, f.sql("SELECT min(day) FROM '@/b.csv'"), "2020-01-02")

		f.write(t, "c.jsonl", repeat("{\"n\":1,\"s\":{\"a\":1}}\n")+`{"n":0.5,"s":{"b":2},"late":3}`)
		expect(t, f.Context, f.sql("SELECT sum(n), sum(s.b), sum(late) FROM '@/c.jsonl'"), "100000.5,2,3")
	})
}

func TestTextFilesPastALimitOrDamaged(t *testing.T) {
	f := openTextFolder(t, runtime.Options{Device: runtime.CPU, Timeout: time.Minute})
	rows := strings.Repeat("1,2\n", 5<<20)
	whole := format.Gzip.Append(nil, []byte("a,b\n"+rows))
	for name, c := range map[string]struct{ text, want string }{
		"open.csv":     {"a,b\n" + rows[:2<<20] + "1,\"" + rows, "line 524290: a record of more than 16 MiB starts here, or a quote"},
		"open.json":    {"{}\n{\"a\":[" + strings.Repeat("1,\n", 6<<20), "line 2: a record of more than 16 MiB"},
		"wide.csv":     {strings.Repeat("a,", 100_000) + "a\n", "100001 columns, and at most 100000"},
		"short.csv.gz": {string(whole[:len(whole)-4]), "cannot decompress the file as gzip"},
	} {
		f.write(t, name, c.text)
		_, err := f.show(t, "SELECT count(*) FROM '@/"+name+"'")
		wantError(t, err, name, c.want)
	}
}

func TestATextFileMayBeLargerThanTheMemoryLimit(t *testing.T) {
	const rows = 8 << 20
	text := "a,b\n" + strings.Repeat("1,abcdef\n", rows)
	f := openTextFolder(t, runtime.Options{Device: runtime.CPU, MemoryLimit: 32 << 20})
	for name, bytes := range map[string]string{"a.csv": text, "a.csv.zst": string(format.Zstd.Append(nil, []byte(text)))} {
		f.write(t, name, bytes)
		stats := expect(t, f.Context, f.sql("SELECT sum(a) FROM '@/"+name+"'"), fmt.Sprint(rows))
		if stats.BytesRead > int64(len(bytes)) {
			t.Errorf("%s has %d bytes, and %d were read", name, len(bytes), stats.BytesRead)
		}
	}
}
