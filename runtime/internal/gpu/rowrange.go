package gpu

import (
	"cmp"
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// rowRange is a table's rows from first up to end.
type rowRange struct{ first, end int64 }

// compare is 0 if the range has the row.
func (r rowRange) compare(row int64) int {
	switch {
	case r.end <= row:
		return -1
	case r.first > row:
		return 1
	}
	return 0
}

// rangesOf keeps the order of the splits, and joins those that follow one another.
func rangesOf(splits []table.Split) (ranges []rowRange) {
	for _, split := range splits {
		if last := len(ranges) - 1; last >= 0 && ranges[last].end == split.FirstRow {
			ranges[last].end += split.Rows()
		} else if split.Rows() > 0 {
			ranges = append(ranges, rowRange{split.FirstRow, split.FirstRow + split.Rows()})
		}
	}
	return ranges
}

// sortedRangesOf is rangesOf in the table's order.
func sortedRangesOf(splits []table.Split) []rowRange {
	return rangesOf(slices.SortedFunc(slices.Values(splits), func(a, b table.Split) int { return cmp.Compare(a.FirstRow, b.FirstRow) }))
}

// covers reports whether sorted ranges have all the rows of some splits.
func covers(sorted []rowRange, splits []table.Split) bool {
	return !slices.ContainsFunc(rangesOf(splits), func(wanted rowRange) bool {
		i, found := slices.BinarySearchFunc(sorted, wanted.first, rowRange.compare)
		return !found || wanted.end > sorted[i].end
	})
}
