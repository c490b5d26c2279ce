package ptx

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// jsonScan spells a scan of a document, with the table of its paths.
func jsonScan(v *ir.Value, doc string) string {
	paths := v.Paths()
	return fmt.Sprintf("json_scan<%d>(thread, %s, %s)", len(paths), doc, constant(ir.StrConst(string(json.NewTable(paths)))))
}
