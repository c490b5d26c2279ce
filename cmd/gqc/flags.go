package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

var engineFlags = [][2]string{
	{"device", "run on `auto|gpu|cpu`; auto prefers a GPU, and gpu fails rather than fall back"},
	{"gpus", "pick among the visible GPUs by a `LIST` of indices or UUIDs; the first is used"},
	{"executor", "`streaming|in-memory`: bounded memory, or whole columns kept for later queries"},
	{"max-rows-per-partition", "at most `N` rows in a streamed piece (default: from the GPU's memory)"},
	{"chunked", "`BOOL`; false reads each file whole, and ignores the two read limits (default true)"},
	{"chunk-read-limit", "decode at most `SIZE` at a time (default: no limit)"},
	{"pass-read-limit", "hold at most `SIZE` for decompression (default 16GiB, or less where memory is less)"},
	{"verify-checksums", "`BOOL`; check the pages that are read against their checksums (default false)"},
	{"memory-limit", "fail a query that needs more than `SIZE` of host memory (default 80% of it)"},
	{"device-memory-limit", "likewise, `SIZE` of GPU memory (default 90% of what is free)"},
	{"pool-size", "the device pool's first `SIZE`"},
	{"pinned-pool-size", "pin at most `SIZE` of host memory for copies (default 2GiB, taken as needed)"},
	{"gpu-fraction", "the share `F` of the GPU that a query counts as (default 0.1: ten at once)"},
	{"cache-dir", "keep compiled kernels in `DIR`"},
	{"timeout", "cancel a query after `DURATION`"},
}

func addEngineFlags(flags *pflag.FlagSet, options *runtime.Options) {
	for _, f := range engineFlags {
		flags.Func(f[0], f[1], func(value string) error { return options.Set(f[0], value) })
	}
	flags.Lookup("chunked").NoOptDefVal = "true"
	flags.Lookup("verify-checksums").NoOptDefVal = "true"
}

func openEngine(options runtime.Options) (*runtime.Engine, error) {
	engine, err := runtime.Open(options)
	if err != nil && !errors.Is(err, runtime.ErrNoGPU) {
		err = usageError{err}
	}
	return engine, err
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// tableFlags say where tables are.
type tableFlags struct {
	tables, folders []string
}

func (f *tableFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&f.tables, "table", "t", nil, "`NAME=PATH`: a table in a file, a folder or a glob (** too); repeat a name to add paths")
	flags.StringArrayVar(&f.folders, "data", nil, "each *.parquet file and each folder in `DIR` is a table")
	readEnvironment(flags, "table", "data")
}

func (f *tableFlags) sources() (compiler.Sources, error) {
	sources := compiler.Sources{}
	for _, folder := range f.folders {
		if err := sources.AddFolder(folder); err != nil {
			return nil, err
		}
	}
	paths := map[string][]string{}
	for _, table := range f.tables {
		name, path, _ := strings.Cut(table, "=")
		if name == "" || path == "" {
			return nil, usagef("--table takes NAME=PATH, not %q", table)
		}
		key := strings.ToLower(name)
		paths[key] = append(paths[key], path)
		sources.Set(name, runtime.Parquet(paths[key]...))
	}
	return sources, nil
}

func readSQL(path string) (frontend.File, error) {
	text, err := os.ReadFile(path)
	return frontend.File{Name: path, Text: string(text)}, err
}
