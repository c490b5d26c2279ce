package writer

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

const intervalBytes = 12

// unordered are values for which Parquet defines no order, and so no bounds.
type unordered struct{ byteArrays }

func (unordered) bounds(int, int) (lower, upper []byte, ok bool) { return nil, nil, false }

func (w *workspace) gatherIntervals(pieces []piece) (valueSet, error) {
	text := w.emptyText()
	for _, p := range pieces {
		for row := range p.Values.(column.Array[int128.Int]) {
			if !p.Validity.Has(row) {
				continue
			}
			value := p.At(row, ir.I128)
			months, days, micros := value.Interval()
			if months < 0 || days < 0 || micros < 0 || micros%1000 != 0 || micros/1000 > math.MaxUint32 {
				return nil, fmt.Errorf("%s does not fit Parquet's INTERVAL, which has no sign, no microseconds and at most 1,193 hours; write its epoch() instead",
					ir.Interval.Type().Text(value))
			}
			for _, part := range [...]uint32{uint32(months), uint32(days), uint32(micros / 1000)} {
				text.Data = binary.LittleEndian.AppendUint32(text.Data, part)
			}
			text.Offsets = append(text.Offsets, int32(len(text.Data)))
		}
	}
	text.Data = slices.Grow(text.Data, wordBytes)
	return unordered{byteArrays{text: text, fixed: true}}, nil
}
