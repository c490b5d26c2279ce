package runtime_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

// textFolder is a context whose SQL may read the files of a folder, which it calls @.
type textFolder struct {
	*gqc.Context
	path string
}

func openTextFolder(t testing.TB, options runtime.Options) textFolder {
	f := textFolder{open(t, options), t.TempDir()}
	must(t, f.AllowFolder(f.path))
	return f
}

func (f textFolder) write(t *testing.T, name, text string) string {
	path := filepath.Join(f.path, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func (f textFolder) sql(text string) string {
	return strings.ReplaceAll(text, "@", filepath.ToSlash(f.path))
}

// show returns a query's columns with their types, and then its rows.
func (f textFolder) show(t *testing.T, sql string) (string, error) {
	query, err := f.Query(t.Context(), f.sql(sql), nil)
	if err != nil {
		return "", err
	}
	var columns []string
	for _, c := range query.Columns() {
		columns = append(columns, c.Name+" "+c.Type)
	}
	rows, _, err := try(t, f.Context, f.sql(sql))
	return strings.Join(columns, ", ") + ": " + rows, err
}

// textCase is a file, the options that it is read with, and what show gives or else a part of the error, after a !.
type textCase struct{ name, text, options, want string }

func checkTextCases(t *testing.T, reader string, cases []textCase) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		f := openTextFolder(t, options)
		for _, c := range cases {
			if testenv.Sampled(options) && !strings.HasSuffix(c.name, "*") { // each new set of columns is a kernel to compile
				continue
			}
			f.write(t, "f", c.text)
			got, err := f.show(t, "FROM "+reader+"('@/f'"+c.options+")")
			part, wantsError := strings.CutPrefix(c.want, "!")
			if wantsError && (err == nil || !strings.Contains(err.Error(), part)) || !wantsError && (err != nil || got != c.want) {
				t.Errorf("%s:\n gave %s, %v\n want %s", c.name, got, err, c.want)
			}
		}
	})
}

func inUTF16(text string) (encoded string) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded += string([]byte{byte(unit), byte(unit >> 8)})
	}
	return encoded
}

func TestCSVAsPeopleSaveItHasTheRowsOfACleanFile(t *testing.T) {
	const clean = "id,name,day,price,paid\n1,Zoë,2024-01-31,1234.5,true\n2,\"a, \"\"b\"\" and others\",2024-02-01,0.25,false\n"
	const want = `id BIGINT, name VARCHAR, day DATE, price DOUBLE, paid BOOLEAN: 1,Zoë,2024-01-31,1234.5,true 2,"a, ""b"" and others",2024-02-01,0.25,false`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	delimited := func(delimiter string) string { return with(", ", ", ", ",", delimiter) }
	var cases []textCase
	for name, text := range map[string]string{
		"clean":            clean,
		"no last line end": strings.TrimSuffix(clean, "\n"),
		"CRLF":             with("\n", "\r\n"),
		"CR":               with("\n", "\r"),
		"CRCRLF":           with("\n", "\r\r\n"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           inUTF16(delimited("\t")),
		"semicolons":       delimited(";"),
		"bars":             delimited("|"),
		"Excel's hint":     "sep=;\n" + delimited(";"),
		"spaces":           delimited(" , "),
		"capitals":         with("true", "TRUE", "false", "False"),
		"yes and no":       with("true", "Yes", "false", "no"),
		"blank lines":      "\n" + with("\n", "\n\n  \n"),
		"a title":          "Sales, by day\nas of March\n\n" + clean,
		"a sheet's title":  "Sales,,,,\n,,,,\n" + with("true\n", "true\n,,,,\n") + ",,,,\n",
		"a second header":  "Who,,,How much,\n" + clean,
		"comments":         "# made today\n" + with("true\n", "true\n# checked\n"),
		"spare delimiters": with("true", "true,", "false", "false,"),
		"all in quotes":    with("id,name", `"id","name"`, "1,Zoë", `"1","Zoë"`, "0.25", `"0.25"`),
		"backslashes":      with(`""b""`, `\"b\"`),
		"decimal commas":   with(", ", ", ", ",", ";", "1234.5", "1.234,5", "0.25", "0,25"),
		"thousands":        with("1234.5", `"1,234.50"`),
		"day first":        with("2024-01-31", "31.01.2024", "2024-02-01", "01.02.2024"),
		"month first":      with("2024-01-31", "1/31/2024", "2024-02-01", "2/1/2024"),
		"month names":      with("2024-01-31", "31-JAN-2024", "2024-02-01", "1-Feb-2024"),
		"short years":      with("2024-01-31", "1/31/24", "2024-02-01", "2/1/24"),
	} {
		cases = append(cases, textCase{name + "*", text, "", want})
	}
	checkTextCases(t, "read_csv", cases)
}

func TestCSVTypesAndOptions(t *testing.T) {
	checkTextCases(t, "read_csv", []textCase{
		{"codes stay text", "a,b,c\n007,+49,1.2.3\n1,2,3\n", "", "a VARCHAR, b VARCHAR, c VARCHAR: 007,+49,1.2.3 1,2,3"},
		{"wide integers*", "a,b\n99999999999999999999,1e3\n-1,-0.0\n", "", "a HUGEINT, b DOUBLE: 99999999999999999999,1000.0 -1,-0.0"},
		{
			"moments*", "a,b,c,d\n2020-02-29,2020-01-01T10:00:00+02,1:02 PM,12/31/2020 12:30 AM\n2020-01-01 10:00:00.5,2020-01-01,23:59:59,\n", "",
			"a TIMESTAMP, b TIMESTAMP WITH TIME ZONE, c TIME, d TIMESTAMP: 2020-02-29 00:00:00,2020-01-01 08:00:00+00,13:02:00,2020-12-31 00:30:00 " +
				"2020-01-01 10:00:00.5,2020-01-01 00:00:00+00,23:59:59,",
		},
		{"no header", "x,1\ny,2\n", "", "column0 VARCHAR, column1 BIGINT: x,1 y,2"},
		{"an empty file", "", "", "column0 VARCHAR: "},
		{"many blank lines first", strings.Repeat(" \n", 3000) + "a,b\n1,2\n", "", "a BIGINT, b BIGINT: 1,2"},
		{"many blank values first", strings.Repeat("\"\"\n", 3000) + "a,b\n", "", "!line 3001: the row has 2 fields"},
		{"only a header", "a,b\n", "", "a VARCHAR, b VARCHAR: "},
		{"twin and blank names", "a,,A\n1,2,3\n", "", "a BIGINT, column1 BIGINT, A_1 BIGINT: 1,2,3"},
		{"a quote within a bare field", "a,b\n1,5\" disk\n", "", `a BIGINT, b VARCHAR: 1,"5"" disk"`},
		{"a path that ends with a backslash", "a,b\n1,\"C:\\\"\n2,\"x\"\n", "", `a BIGINT, b VARCHAR: 1,C:\ 2,x`},
		{"single quotes", "a,b\n1,'x,y'\n", "", `a BIGINT, b VARCHAR: 1,"x,y"`},
		{"tabs with stray quotes", "a\tb\n1\t\"x\" y\n", "", `a BIGINT, b VARCHAR: 1,"""x"" y"`},
		{"one column of decimal commas", "a\n1,5\n2,25\n", "", "a DOUBLE: 1.5 2.25"},
		{"another column settles the day", "a,b\n01/02/2020,13/02/2020\n", "", "a DATE, b DATE: 2020-02-01,2020-02-13"},
		{"another column settles the comma", "a;b\n1,500;2,5\n", "", "a DOUBLE, b DOUBLE: 1.5,2.5"},

		{"day or month", "a,b\n01/02/2020,1\n", "", `!column "a": it is ambiguous which part of "01/02/2020" is the day: give dateformat = '%d/%m/%Y' or '%m/%d/%Y'`},
		{"dateformat", "a,b\n01/02/2020,1\n", ", dateformat = '%m/%d/%Y'", "a DATE, b BIGINT: 2020-01-02,1"},
		{"a doubtful date as text", "a,b\n01/02/2020,1\n", ", types = {a: 'text'}", "a VARCHAR, b BIGINT: 01/02/2020,1"},
		{"comma or thousands", "a;b\n1,500;1\n", "", `!whether "1,500" has a decimal separator or one of thousands: give decimal_separator`},
		{"a point among decimal commas", "a;b\n1.500;2,5\n", "", `!whether "1.500" has a decimal separator`},
		{"decimal_separator", "a;b\n1.500;2,5\n", ", decimal_separator = ','", "a BIGINT, b DOUBLE: 1500,2.5"},
		{"thousands", "a;b\n1'500.5;2\n", ", thousands = ''''", "a DOUBLE, b BIGINT: 1500.5,2"},
		{"blank or NULL", "a,b\n1,2\n,\n", "", "!line 3: it is ambiguous whether a line with no values is blank, or a row of NULLs: give empty_rows"},
		{"empty_rows*", "a\r\n1\r\n\r\n3\r\n", ", empty_rows = true", "a BIGINT: 1  3"},
		{"no empty_rows*", "a\n1\n\n3\n\n", ", empty_rows = false", "a BIGINT: 1 3"},

		{"a short row", "a,b\n1,2\n3\n4,5\n", "", "!line 3: the row has 1 of the table's 2 columns; give null_padding"},
		{"a long row", "a,b\n1,\"2\n\"\n3,4,5\n4,5\n", "", "!line 4: the row has 3 fields, and the table 2 columns"},
		{"a short first row", "1\n1,2,3\n4,5,6\n", "", "!line 1: the row has 1 of the table's 3 columns"},
		{"null_padding*", "a,b\n1,2\n3\n4,5\n", ", null_padding = true", "a BIGINT, b BIGINT: 1,2 3, 4,5"},
		{"ignore_errors*", "a,b\n1,2\n3\n4,x\n5,6,7\n8,9\n", ", ignore_errors = true, types = {b: 'BIGINT'}", "a BIGINT, b BIGINT: 1,2 8,9"},
		{"cut short", "a,b\n1,2\n3,\"x\n", "", "!line 3: a quote is never closed"},
		{"more after a quote", "a,b\n1,\"x\"y\n", "", "!line 2: a field goes on after its closing quote"},
		{"no quotes", "a,b\n1,\"x\"y\n", ", quote = ''", `a BIGINT, b VARCHAR: 1,"""x""y"`},
		{"not UTF-8", "a,b\n1,caf\xe9\n", "", "!line 2: the text is not UTF-8: give its encoding"},
		{"a name that is not", "caf\xe9,b\n1,2\n", "", "!line 1: the text is not UTF-8"},
		{"encoding", "a,b\n1,caf\xe9 \x80\n", ", encoding = 'windows-1252'", "a BIGINT, b VARCHAR: 1,café €"},
		{"UTF-16 with no mark", inUTF16("a,b\n")[2:], "", "!give encoding = 'utf-16'"},
		{"another compression", "BZh91AY&SY", "", "!compressed in a way that is not supported"},

		{"nullstr*", "a,b\nNA,\n1,\"NA\"\n", ", nullstr = ['NA', '-'], allow_quoted_nulls = false", `a BIGINT, b VARCHAR: ,"" 1,NA`},
		{"skip and header", "a,b\n1,2\n3,4\n", ", skip = 1, header = true", "1 BIGINT, 2 BIGINT: 3,4"},
		{"comment*", "%x\na b\n1 2%y\n%z \"\n3 4\n", ", comment = '%', delim = ' '", "a BIGINT, b BIGINT: 1,2 3,4"},
		{"names", "x,y\nz,w\n", ", names = ['a']", "a VARCHAR, column1 VARCHAR: x,y z,w"},
		{"all_varchar", "a\n1.50\n", ", all_varchar = true", "a VARCHAR: 1.50"},
		{
			"columns*", "-1.005,0.1,255,2020-01-01 00:00:00.123456789,550e8400-e29b-41d4-a716-446655440000,infinity\n",
			", columns = {a: 'numeric(5,2)', b: 'real', c: 'utinyint', d: 'timestamp_ns', e: 'uuid', f: 'date'}",
			"a DECIMAL(5,2), b FLOAT, c UTINYINT, d TIMESTAMP_NS, e UUID, f DATE: -1.01,0.1,255,2020-01-01 00:00:00.123456789,550e8400-e29b-41d4-a716-446655440000,infinity",
		},
		{"a fraction is not rounded*", "a\n1\n1.5\n", ", types = ['bigint']", `!line 3, column "a": "1.5" is not a valid BIGINT`},
		{"a whole number with a point*", "a\n1.0\n1.5e1\n", ", types = ['bigint']", "a BIGINT: 1 15"},
		{"out of range", "a\n128\n", ", types = ['tinyint']", `!"128" is not a valid TINYINT`},
		{"a time is not cut off", "a\n2020-01-01 10:00:00\n", ", types = ['date']", "!is not a valid DATE"},
		{"an offset is not dropped", "a\n2020-01-01 10:00:00+02\n", ", types = ['timestamp']", "!is not a valid TIMESTAMP"},
		{"a type for no column", "a\n1\n", ", types = {b: 'int'}", `!a type is given for the column "b", which the file lacks`},
		{"a nested type", "a\n[1]\n", ", types = ['int[]']", "!read it as VARCHAR, and cast that"},
		{"an unknown option", "a\n1\n", ", rejects = true", "!the option rejects of read_csv is not supported; there are all_varchar"},
		{"a long delimiter", "a\n1\n", ", delim = '::'", "!the delimiter must be one character"},
		{"an unknown field of a format", "a\n1\n", ", dateformat = '%j'", `!%j in the format "%j" is not supported`},
	})
}

func TestJSONFiles(t *testing.T) {
	const want = `a BIGINT, b VARCHAR: 1,"a long line, with ""é""" 2,`
	const first, second = `{"a": 1, "b": "a long line, with \"\u00e9\""}`, `{"b":null,"\u0061":2}`
	checkTextCases(t, "read_json", []textCase{
		{"lines*", first + "\n" + second + "\n", "", want},
		{"CRLF, a BOM and blank lines*", "\ufeff" + first + "\r\n\r\n" + second, "", want},
		{
			"a day that does not exist", strings.Repeat(`{"a":"2021-01-31","b":"2021-01-31","c":"2021-01-31","d":"2021-01-31"}`, 2) +
				`{"a":"2021-02-29","b":"2021-00-01","c":"2021-04-31","d":"2020-02-29"}`, "",
			"a VARCHAR, b VARCHAR, c VARCHAR, d DATE: " + strings.Repeat("2021-01-31,2021-01-31,2021-01-31,2021-01-31 ", 2) + "2021-02-29,2021-00-01,2021-04-31,2020-02-29",
		},
		{"UTF-16*", inUTF16(first + "\n" + second), "", want},
		{"an array*", "[" + first + ",\n " + second + "\n]\n", "", want},
		{"on several lines*", strings.ReplaceAll(first, `, "b`, ",\n  \"b") + " " + second, "", want},
		{
			"types*", `{"a":18446744073709551615,"b":1,"c":true,"d":"2020-01-01T10:00:00Z","e":1.50,"f":null}` + "\n" + `{"a":-1,"b":2.5,"e":{"x": [1e2, "a long string"]}}`, "",
			`a HUGEINT, b DOUBLE, c BOOLEAN, d TIMESTAMP WITH TIME ZONE, e JSON, f JSON: 18446744073709551615,1.0,true,2020-01-01 10:00:00+00,1.5, -1,2.5,,,"{""x"":[100.0,""a long string""]}",`,
		},
		{
			"nested*", `{"s":{"x":1,"l":[{"d":"2020-01-01"},null]},"m":{}}` + "\n" + `{"s":{"y":"a"},"m":{"":1}}`, "",
			`s STRUCT(x BIGINT, l STRUCT(d DATE)[], y VARCHAR), m MAP(VARCHAR, BIGINT): "{'x': 1, 'l': [{'d': 2020-01-01}, NULL], 'y': NULL}",{} "{'x': NULL, 'l': NULL, 'y': a}",{''=1}`,
		},
		{"twins", `{"a":1,"A":2}`, "", "a BIGINT, A_1 BIGINT: 1,2"},
		{"no objects*", "[1, null, 3]", "", "json BIGINT: 1  3"},
		{"a list on each line", "[1]\n[2,3]\n", "", `json BIGINT[]: [1] "[2, 3]"`},
		{"a null record", "null\n{\"a\":1}", "", "a BIGINT:  1"},
		{"records", `{"a":1}`, ", records = false", "json STRUCT(a BIGINT): {'a': 1}"},
		{"columns*", `{"a":"1","b":[1, 2],"c":1}`, ", columns = {b: 'text', A: 'int', z: 'date'}", `b VARCHAR, A INTEGER, z DATE: "[1,2]",1,`},
		{"a bad value*", "{\"a\":1}\n{\"a\":\"x\"}", ", columns = {a: 'bigint'}", `!line 2, column "a": "x" is not a valid BIGINT`},
		{"a bad element", "{\"a\":[1]}\n{\"a\":[{}]}", ", columns = {a: 'int[]'}", `!line 2, column "a": "{}" is not a valid INTEGER`},
		{"malformed", "{\"a\":1}\n{\"a\":tru}\n{}\n", "", `!line 2: the JSON is malformed at "tru}"`},
		{"cut short", "{\"a\":1}\n{\"a\":1", "", "!line 2: the record never ends"},
		{"an array cut short", `[{"a":1},`, "", "!the array is never closed"},
		{"no comma", `[{"a":1} {"a":2}]`, "", "!the JSON is malformed"},
		{"more after an array", "[1]\n[2]", ", format = 'array'", "!line 2: there is more after the array's end"},
		{"a key twice", `{"a":1,"a":2}`, "", `!an object has the key "a" twice`},
		{"a stray value", "{\"a\":1}\n5\n", "", "!line 2: the record is no object"},
		{"too deep", strings.Repeat("[", 300), "", "!nested more than 256 deep"},
	})
}

func TestTextFilesOfAFolder(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		f := openTextFolder(t, options)
		for name, text := range map[string]string{
			"csv/k=1/a.csv": "id,x,y\n1,,2\n", "csv/k=2/b.TSV": "y\tID\tx\tz\nabc\t2.5\t7\t2020-01-01\n", "csv/k=2/empty.csv": "", "csv/k=2/c.csv": "other\n5\n",
			"csv/_SUCCESS": "", "csv/README.txt": "not data",
			"json/a.jsonl": `{"s":{"x":1},"v":1,"n":null}`, "json/b.ndjson": `{"s":{"y":"2020-01-01"},"v":"a","n":2}`,
			"mixed/a.csv": "a\n1\n", "mixed/b.json": "{}", "export/a.csv": "a\n1\n",
		} {
			f.write(t, name, text)
		}
		must(t, os.Rename(writeFile(t, sales(0, 3)), filepath.Join(f.path, "export/a.parquet")))
		for sql, want := range map[string]string{
			"FROM '@/csv'": "id DOUBLE, x BIGINT, y VARCHAR, z DATE, other BIGINT, k BIGINT: 1.0,,2,,,1 2.5,7,abc,2020-01-01,,2 ,,,,5,2",
			"SELECT count(*) n, sum(k) k FROM read_csv('@/csv/*/*.csv') WHERE k = 2": "n BIGINT, k HUGEINT: 1,2",
			"SELECT s.x, s.Y, v, n FROM '@/json'":                                    `x BIGINT, Y DATE, v JSON, n BIGINT: 1,,1, ,2020-01-01,"""a""",2`,
			"SELECT count(*) n FROM '@/export'":                                      "n BIGINT: 3",
		} {
			got, err := f.show(t, sql)
			if err != nil || !strings.EqualFold(got, want) {
				t.Errorf("%s\n gave %s, %v\n want %s", sql, got, err, want)
			}
		}
		_, err := f.show(t, "FROM '@/mixed'")
		wantError(t, err, "a.csv is CSV and", "b.json is JSON")
		_, err = f.show(t, "FROM read_csv('@/../outside.csv')")
		wantError(t, err, "not in a folder that the program allows")

		// The same file, with other options, and then changed.
		expect(t, f.Context, f.sql("FROM '@/mixed/a.csv' UNION ALL SELECT count(*) FROM read_csv('@/mixed/a.csv', header = false) ORDER BY 1"), "1 2")
		f.write(t, "mixed/a.csv", "a\n7\n")
		expect(t, f.Context, f.sql("FROM '@/mixed/a.csv'"), "7", runtime.WithExecutor(runtime.InMemory))
	})
}

func TestASchemaOverridesWhatIsSniffed(t *testing.T) {
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		f := openTextFolder(t, options)
		const schema = "CREATE TABLE t (zip VARCHAR NOT NULL, price DECIMAL(9,2), day DATE)"
		unit := compile(t, schema, "FROM t")
		run := func(source runtime.Source) (string, error) {
			var out strings.Builder
			err := f.Engine().Query(unit.Program(), unit.Query.Name, map[string]runtime.Source{"t": source}, nil).Write(t.Context(), &out, runtime.FormatCSV)
			return out.String(), err
		}
		for _, source := range []runtime.Source{
			runtime.CSV(f.write(t, "a.txt", "Day;ZIP;Price;spare\n31.01.2024;1234;1.000,1;x\n")),
			runtime.JSON(f.write(t, "b.txt", `{"zip":1234,"price":1000.10,"day":"2024-01-31"}`)),
			runtime.CSVOptions{Names: []string{"zip", "price", "day"}, DateFormat: "%Y%m%d"}.Files(f.write(t, "c.txt", "1234,1000.1,20240131")),
		} {
			got, err := run(source)
			if want := "zip,price,day\n1234,1000.10,2024-01-31\n"; err != nil || got != want {
				t.Errorf("gave %q, %v", got, err)
			}
		}
		_, err := run(runtime.CSV(f.write(t, "d.csv", "zip,price,day\n1,1,\n,2,\n")))
		wantError(t, err, `d.csv: line 3, column "zip"`, "NULL")
	})
}
