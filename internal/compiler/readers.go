package compiler

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// spellFiles names a table of files. The name is also the table's key, so no two ways to read files may share one.
func spellFiles(files frontend.Files) string {
	var parts []string
	for _, path := range files.Paths {
		parts = append(parts, quoteText(localpath.Redact(path)))
	}
	for _, option := range files.Options {
		var values []string
		for i, value := range option.Values {
			values = append(values, quoteText(value))
			if i < len(option.Keys) {
				values[i] = quoteText(option.Keys[i]) + ": " + values[i]
			}
		}
		parts = append(parts, option.Name+" = "+strings.Join(values, " "))
	}
	name := strings.Join(parts, ", ")
	if files.Reader == "" {
		return name
	}
	return files.Reader + "(" + name + ")"
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// sourceOf returns the source that a FROM clause names.
func sourceOf(files frontend.Files) (runtime.Source, error) {
	switch files.Reader {
	case "":
		return runtime.Files(files.Paths...), nil
	case "read_parquet", "parquet_scan":
		return readParquet(files)
	case "delta_scan", "iceberg_scan":
		return scanLogged(files)
	}
	return readText(files)
}

func readParquet(files frontend.Files) (runtime.Source, error) {
	source := runtime.Parquet(files.Paths...)
	for _, option := range files.Options {
		value, err := boolOption(option)
		switch {
		case err == nil && option.Name == "hive_partitioning":
			if !value {
				source = runtime.WithoutPartitions(source)
			}
		case err == nil && option.Name == "union_by_name" && value: // which is done anyway
		default:
			return nil, fmt.Errorf("%s with an option other than union_by_name = true, or hive_partitioning = true or false is not supported", files.Reader)
		}
	}
	return source, nil
}

// textOption returns the value of an option that takes one.
func textOption(option frontend.FileOption) (string, error) {
	if len(option.Values) != 1 || option.Keys != nil {
		return "", fmt.Errorf("the option %s takes one value", option.Name)
	}
	return option.Values[0], nil
}

func boolOption(option frontend.FileOption) (bool, error) {
	text, _ := textOption(option)
	value, err := strconv.ParseBool(strings.ToLower(text))
	if err != nil {
		return false, fmt.Errorf("the option %s takes true or false", option.Name)
	}
	return value, nil
}
