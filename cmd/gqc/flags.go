package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// optionFlag hands its text to a setter of options, which reads and checks it.
type optionFlag struct{ name, usage string }

var engineFlags = []optionFlag{
	{"device", "run on `auto|gpu|cpu`; auto uses the CPU until a GPU is ready, and gpu waits, or fails rather than fall back"},
	{"gpus", "pick among the visible GPUs by a `LIST` of indices or UUIDs (default: all)"},
	{"executor", "`streaming|in-memory`: bounded memory, or columns kept for later queries as far as they fit"},
	{"max-rows-per-partition", "at most `N` rows in a streamed piece (default: from the GPU's memory)"},
	{"chunked", "`BOOL`; false reads each file whole, and ignores the two read limits (default true)"},
	{"chunk-read-limit", "decode at most `SIZE` at a time (default: no limit)"},
	{"pass-read-limit", "hold at most `SIZE` for decompression (default 16GiB, or less where memory is less)"},
	{"verify-checksums", "`BOOL`; check the pages that are read against their checksums (default true)"},
	{"memory-limit", "spill to disk past `SIZE` of host memory (default 80% of what is available)"},
	{"device-memory-limit", "spill to host memory past `SIZE` of each GPU's (default 90% of what is free)"},
	{"local-directory", "spill to `DIR` (default: the temporary folder)"},
	{"managed-memory", "`BOOL`; give the in-memory executor CUDA managed memory, where supported (default false)"},
	{"pool-size", "the device pool's first `SIZE`"},
	{"pinned-pool-size", "pin at most `SIZE` of host memory for copies (default 2GiB, taken as needed)"},
	{"gpu-fraction", "the share `F` of the GPU that a query counts as (default 0.1: ten at once)"},
	{"cache-dir", "keep compiled kernels in `DIR`"},
}

// schedulerFlags say how to reach a cluster.
var schedulerFlags = []optionFlag{
	{"scheduler-file", "use the Dask cluster that `FILE` describes"},
	{"scheduler-address", "use the Dask cluster at `URL`"},
	{"wait-for-workers", "wait until the cluster has `N` workers"},
	{"connect-timeout", "wait at most `DURATION` for the scheduler file, the scheduler and the workers (default 60s)"},
}

// clientFlags are for the process that a query is given to.
var clientFlags = append([]optionFlag{
	{"time-zone", "take days and hours from the clocks of the zone `NAME`, such as Europe/Paris (default UTC)"},
	{"timeout", "cancel a query after `DURATION`"},
	{"broadcast-limit", "give each GPU or worker a join's table whole up to `SIZE`, and else partition it (default 64MiB)"},
	{"scheduler", "`synchronous|distributed`: this process, or a Dask cluster, which either of the next two flags implies"},
}, schedulerFlags...)

func addOptionFlags(flags *pflag.FlagSet, set func(name, value string) error, lists ...[]optionFlag) {
	for _, f := range slices.Concat(lists...) {
		flags.Func(f.name, f.usage, func(value string) error { return set(f.name, value) })
		if strings.HasPrefix(f.usage, "`BOOL`") {
			flags.Lookup(f.name).NoOptDefVal = "true"
		}
	}
}

// parseSize reads a size as the engine's own options do.
func parseSize(text string) (int64, error) {
	var options runtime.Options
	if options.Set("memory-limit", text) != nil {
		return 0, fmt.Errorf("%q is not a positive size, such as 128MB, 1GiB or 1e9", text)
	}
	return options.MemoryLimit, nil
}

// parseDuration is like parseSize.
func parseDuration(text string) (time.Duration, error) {
	var options runtime.Options
	err := options.Set("timeout", text)
	return options.Timeout, err
}

func openEngine(options runtime.Options) (*runtime.Engine, error) {
	engine, err := runtime.Open(options)
	return engine, asUsageError(err)
}

// asUsageError takes the error of opening an engine.
func asUsageError(err error) error {
	if err != nil && !errors.Is(err, runtime.ErrNoGPU) {
		return usageError{err}
	}
	return err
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
	flags.StringArrayVar(&f.folders, "data", nil, "each Parquet, Arrow, CSV or JSON file and each folder in `DIR` is a table")
	readEnvironment(flags, "table", "data")
}

func (f *tableFlags) sources() (compiler.Sources, error) {
	sources, err := compiler.NewSources(f.folders, f.tables)
	if errors.Is(err, compiler.ErrTableSpelling) {
		err = usagef("--%w", err)
	}
	return sources, err
}

func readSQL(path string) (frontend.File, error) {
	text, err := os.ReadFile(path)
	return frontend.File{Name: path, Text: string(text)}, err
}
