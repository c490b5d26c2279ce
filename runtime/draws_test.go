package runtime_test

import (
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/internal/testkit/testenv"
	"github.com/gqc-dev/gqc/runtime"
)

func TestEachRunDrawsAnew(t *testing.T) {
	path := writeFile(t, sales(0, 1))
	testenv.OnEachDevice(t, func(t *testing.T, options runtime.Options) {
		query, err := open(t, options, path).Query(t.Context(), "SELECT uuid() FROM t", nil)
		must(t, err)
		var first, second strings.Builder
		must(t, query.Write(t.Context(), &first, runtime.FormatCSV))
		must(t, query.Write(t.Context(), &second, runtime.FormatCSV))
		if first.String() == second.String() {
			t.Errorf("both runs gave %s", &first)
		}
	})
}
