// Package kernels holds the runtime's own CUDA, which depends on no query: decoders, sorts and indexes.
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
