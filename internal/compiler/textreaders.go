package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/runtime"
)

// setter applies an option of a table function.
type setter func(frontend.FileOption) error

// readText returns the source of read_csv, read_json and their like.
func readText(files frontend.Files) (runtime.Source, error) {
	var csv runtime.CSVOptions
	var json runtime.JSONOptions
	isCSV := strings.HasPrefix(files.Reader, "read_csv")
	setters := jsonSetters(&json)
	if isCSV {
		setters = csvSetters(&csv)
	} else if strings.HasPrefix(files.Reader, "read_ndjson") {
		json.Array = runtime.NotNull(false)
	}
	var hasPartitions runtime.Null[bool]
	setters["hive_partitioning"] = setChoice(&hasPartitions)
	setters["union_by_name"] = onlyTrue("files' columns are always matched by name")
	setters["compression"] = oneOf(func(string) {}, "auto", "auto_detect", "gzip", "zstd", "none") // a file's first bytes tell

	for _, option := range files.Options {
		set := setters[option.Name]
		if set == nil {
			return nil, fmt.Errorf("the option %s of %s is not supported; there are %s", option.Name, files.Reader, strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
		}
		if err := set(option); err != nil {
			return nil, err
		}
	}
	source := json.Files(files.Paths...)
	if isCSV {
		source = csv.Files(files.Paths...)
	}
	if hasPartitions.Valid && !hasPartitions.V {
		source = runtime.WithoutPartitions(source)
	}
	return source, nil
}

func csvSetters(o *runtime.CSVOptions) map[string]setter {
	setTypes := func(option frontend.FileOption) error {
		types, err := typesOf(option)
		if option.Keys == nil {
			o.TypesInOrder = types
			return err
		}
		o.Types = map[string]string{}
		for i, t := range types {
			o.Types[option.Keys[i]] = t
		}
		return err
	}
	setSkip := func(option frontend.FileOption) error {
		o.Skip.Valid = true
		return setCount(&o.Skip.V, 0)(option)
	}
	return map[string]setter{
		"delim": setMark(&o.Delimiter), "sep": setMark(&o.Delimiter), "delimiter": setMark(&o.Delimiter),
		"quote": setMark(&o.Quote), "escape": setMark(&o.Escape), "comment": setMark(&o.Comment),
		"header": setChoice(&o.Header), "skip": setSkip, "encoding": setText(&o.Encoding),
		"nullstr": setList(&o.Nulls), "null": setList(&o.Nulls), "allow_quoted_nulls": setChoice(&o.QuotedNulls),
		"empty_rows": setChoice(&o.EmptyRows), "null_padding": setFlag(&o.PadRows), "ignore_errors": setFlag(&o.SkipBadRows),
		"names": setList(&o.Names), "column_names": setList(&o.Names), "columns": setColumns(&o.Names, &o.TypesInOrder),
		"types": setTypes, "dtypes": setTypes, "column_types": setTypes,
		"all_varchar": setFlag(&o.AllText), "sample_size": setCount(&o.SampleRows, -1),
		"dateformat": setText(&o.DateFormat), "date_format": setText(&o.DateFormat),
		"timestampformat": setText(&o.TimestampFormat), "timestamp_format": setText(&o.TimestampFormat),
		"decimal_separator": setText(&o.DecimalSeparator), "thousands": setText(&o.ThousandsSeparator),
		"auto_detect": func(option frontend.FileOption) error {
			sniffs, err := boolOption(option)
			if !sniffs { // DuckDB's defaults, unless other options say otherwise
				o.Delimiter, o.Quote, o.Escape = cmp.Or(o.Delimiter, ","), cmp.Or(o.Quote, `"`), cmp.Or(o.Escape, "none")
				o.Header.Valid, o.Skip.Valid, o.AllText = true, true, true
			}
			return err
		},
	}
}

func jsonSetters(o *runtime.JSONOptions) map[string]setter {
	setLayout := func(layout string) { o.Array = runtime.Null[bool]{V: layout == "array", Valid: layout != "auto"} }
	setRecords := func(records string) { o.Records = runtime.Null[bool]{V: records == "true", Valid: records != "auto"} }
	return map[string]setter{
		"format":     oneOf(setLayout, "auto", "array", "newline_delimited", "nd", "unstructured"),
		"records":    oneOf(setRecords, "auto", "true", "false"),
		"columns":    setColumns(&o.Names, &o.TypesInOrder),
		"dateformat": setText(&o.DateFormat), "date_format": setText(&o.DateFormat),
		"timestampformat": setText(&o.TimestampFormat), "timestamp_format": setText(&o.TimestampFormat),
		"auto_detect": onlyTrue("give columns in its place"),
		"sample_size": setCount(new(int), -1), // every record is looked at, which is at least as many
	}
}

func setText(field *string) setter {
	return func(option frontend.FileOption) (err error) {
		*field, err = textOption(option)
		return err
	}
}

// setMark takes the empty text for none.
func setMark(field *string) setter {
	return func(option frontend.FileOption) error {
		text, err := textOption(option)
		*field = cmp.Or(text, "none")
		return err
	}
}

func setFlag(field *bool) setter {
	return func(option frontend.FileOption) (err error) {
		*field, err = boolOption(option)
		return err
	}
}

func setChoice(field *runtime.Null[bool]) setter {
	return func(option frontend.FileOption) error {
		field.Valid = true
		return setFlag(&field.V)(option)
	}
}

func setCount(field *int, least int) setter {
	return func(option frontend.FileOption) error {
		text, _ := textOption(option)
		count, err := strconv.Atoi(text)
		if err != nil || count < least {
			return fmt.Errorf("the option %s takes a whole number, of at least %d", option.Name, least)
		}
		*field = count
		return nil
	}
}

func setList(field *[]string) setter {
	return func(option frontend.FileOption) error {
		if option.Keys != nil || option.Values == nil {
			return fmt.Errorf("the option %s takes a list of texts", option.Name)
		}
		*field = option.Values
		return nil
	}
}

func setColumns(names, types *[]string) setter {
	return func(option frontend.FileOption) (err error) {
		if option.Keys == nil {
			return errors.New("the option columns takes names and types, as in {id: 'BIGINT'}")
		}
		*names = option.Keys
		*types, err = typesOf(option)
		return err
	}
}

func typesOf(option frontend.FileOption) (types []string, _ error) {
	for _, text := range option.Values {
		t, err := frontend.ParseType(text)
		if err != nil {
			return nil, fmt.Errorf("the option %s: %w", option.Name, err)
		}
		types = append(types, t.String())
	}
	return types, nil
}

func oneOf(set func(string), values ...string) setter {
	return func(option frontend.FileOption) error {
		text, _ := textOption(option)
		text = strings.ToLower(text)
		if !slices.Contains(values, text) {
			return fmt.Errorf("the option %s takes one of %s", option.Name, strings.Join(values, ", "))
		}
		set(text)
		return nil
	}
}

func onlyTrue(why string) setter {
	return func(option frontend.FileOption) error {
		value, err := boolOption(option)
		if err == nil && !value {
			return fmt.Errorf("%s = false is not supported: %s", option.Name, why)
		}
		return err
	}
}
