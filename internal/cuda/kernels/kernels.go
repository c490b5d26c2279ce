// Package kernels holds the built-in kernels: the runtime's own CUDA, which depends on no query.
//
// Each .cu file of the source folder is compiled by itself, when a query first needs one of its kernels:
//
//   - snappy.cu, zstd.cu, gzip.cu and lz4.cu decompress Parquet pages. A block of threads takes a page,
//     or a segment of a large one that snappy_survey.cu has found.
//   - decode.cu and delta.cu turn pages into columns, after rebuild.cu has put together any strings that
//     are in parts. expand.cu does the same for columns that are not in pages.
//   - csv.cu and json_records.cu find the records of text, and parse them into columns.
//   - nest.cu packs the decoded leaves of a nested column into lists, maps and structs.
//   - compact.cu drops the deleted rows of decoded columns.
//   - resident.cu makes decoded columns compact, to stay on the device.
//   - rehash.cu, index.cu, sort.cu, radix.cu and summarise.cu work on a whole state: they index groups and tables,
//     sort rows, and build the summaries of frames.
//   - columns.cu turns the rows of a large result into the host's columns.
//   - pack.cu partitions and packs the rows that the exchange takes, and unpacks those that it brings.
//   - move.cu readies a state's rows to leave the device, or to be used after they have come back.
//
// They include the device library of package ptx, and so lay out rows as generated kernels do.
// A kernel takes one struct, which package abi has in Go. Pages are untrusted input: a kernel
// that meets a damaged one reports it, and never touches memory outside its buffers.
package kernels

import (
	"embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/codegen/ptx"
)

//go:embed source
var files embed.FS

// Headers holds those files and the device library, by the names under which they are included.
var Headers = sync.OnceValue(func() map[string]string {
	sources := ptx.Headers()
	maps.Copy(sources, ptx.ReadSources(files, "source"))
	return sources
})

// Files names those that have kernels.
func Files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(Headers())), func(name string) bool { return !strings.HasSuffix(name, ".cu") })
}

// Source returns the text to compile for one of the Files.
func Source(file string) string { return `#include "` + file + `"` }
