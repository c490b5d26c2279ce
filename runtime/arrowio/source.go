package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	arrowformat "github.com/gqc-dev/gqc/runtime/internal/format/arrow"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

func init() { format.Install(format.Arrow, arrowformat.FileFormat{}) }

// Source makes a table of all of a reader's batches, which any number of queries may use. It checks them,
// and retains them until the source is garbage. Queries read their buffers in place, so those must not change.
// A nested column is checked and copied when a query first reads it. A column of a type that is not supported is
// no obstacle to the others; a query that uses it gets an error.
func Source(reader array.RecordReader) (runtime.Source, error) {
	described, err := arrowformat.ImportBatches(reader)
	if err != nil {
		return nil, err
	}
	return table.FromMemory("Arrow batches", described), nil
}
