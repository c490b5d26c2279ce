package decode

import (
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
)

// guessKernels goes by a row group's footer alone, for a remote file, whose page headers would each take a request.
func guessKernels(span *format.Span, need func(kernel)) {
	for column, c := range span.File.Columns {
		if c.Constant != nil || parquet.NestedOf(span, column) != nil {
			need(expander)
		}
		if parquet.NestedOf(span, column) != nil {
			need(levelDecoder)
		}
		for _, codec := range parquet.CodecsOf(span.Split, column) {
			need(plainDecoder)
			if d := decompressors[codec]; d.largest > 0 {
				need(d.kernel)
			}
		}
	}
}
