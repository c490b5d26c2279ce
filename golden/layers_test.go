package golden

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the lowest up. One may import those of its own layer and of any below.
// A name stands for the folders inside it too, unless they are listed themselves.
var layers = [][]string{
	{"internal/base", "internal/scalar", "internal/cuda", "internal/dask"},
	{"ir", "internal/testhook"},
	{"codegen/ptx"},
	{"internal/cuda/kernels", "internal/cuda/prebuilt"},

	{"runtime/internal/column", "runtime/internal/memory", "runtime/internal/commit"},
	{"runtime/internal/store", "runtime/internal/exchange/spill"},
	{"runtime/internal/format", "runtime/internal/model"},
	{"runtime/internal/table", "runtime/internal/cache", "runtime/internal/output"},
	{"runtime/internal/exec"},
	{"runtime/internal/cpu", "runtime/internal/gpu", "runtime/internal/exchange"},
	{"runtime/internal/exec/placement"},
	{"runtime/internal/engine"},
	{"runtime/internal/cluster"},
	{"runtime"},

	{"internal/sqlfunc", "internal/gofunc"},
	{"frontend", "fuse", "codegen/go"},
	{"internal/compiler"},
	{"."},
	{"sqldriver", "internal/connect", "server"},
	{"cmd", "examples", "golden", "internal/testkit"},
}

// apart lists what must not import what, though the layers would let it.
var apart = []struct{ importers, imported []string }{
	{[]string{"internal/sqlfunc", "internal/gofunc", "frontend", "fuse", "codegen"}, []string{"runtime", "internal/cuda", "internal/dask"}},
	{[]string{"internal/sqlfunc", "frontend", "fuse"}, []string{"codegen"}},
	{[]string{"frontend", "codegen"}, []string{"fuse"}},
	{[]string{"fuse", "codegen"}, []string{"frontend"}},
	{[]string{"runtime/internal/cpu", "runtime/internal/exchange"}, []string{"runtime/internal/gpu", "codegen"}},
	{[]string{"runtime/internal/gpu"}, []string{"runtime/internal/cpu"}},
	{
		[]string{"runtime/internal/table", "runtime/internal/cache", "runtime/internal/exec", "runtime/internal/exchange", "runtime/internal/cpu"},
		[]string{"runtime/internal/format/parquet", "runtime/internal/format/arrow"},
	},
}

func isWithin(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func isWithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return isWithin(path, folder) })
}

// layerOf goes by the longest name that covers a package. A new internal package has to be listed.
func layerOf(t *testing.T, path string) int {
	layer, longest := -1, ""
	for i, folders := range layers {
		for _, folder := range folders {
			if isWithin(path, folder) && len(folder) > len(longest) {
				layer, longest = i, folder
			}
		}
	}
	if layer < 0 || longest == "runtime" && isWithin(path, "runtime/internal") {
		t.Fatalf("%s is in no layer", path)
	}
	return layer
}

func TestNoImportRunsUpTheLayers(t *testing.T) {
	const module = "github.com/gqc-dev/gqc"
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	must(t, err)
	for line := range strings.Lines(string(listing)) {
		var paths []string
		for _, path := range strings.Fields(line) {
			if isWithin(path, module) {
				paths = append(paths, strings.TrimPrefix("."+strings.TrimPrefix(path, module), "./"))
			}
		}
		importer := paths[0]
		for _, imported := range paths[1:] {
			allowed := layerOf(t, imported) <= layerOf(t, importer)
			for _, rule := range apart {
				if isWithinAny(importer, rule.importers) && isWithinAny(imported, rule.imported) {
					allowed = false
				}
			}
			if !allowed {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}
