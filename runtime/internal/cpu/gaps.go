package cpu

import (
	"slices"

	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// gaps is the places, in order, of a batch's rows that are deleted.
type gaps []int32

// take makes them those of a batch that has so many rows, from one of a cursor's on.
func (g *gaps) take(cursor *snapshot.Cursor, first int64, rows int) {
	*g = (*g)[:0]
	for row := range cursor.TakeBefore(first + int64(rows)) {
		*g = append(*g, int32(row-first))
	}
}

// selectLive lists the other rows of a vector, which is the batch's in [from, to), and counts them.
func (g gaps) selectLive(selected []int32, from, to int) (count int) {
	start, _ := slices.BinarySearch(g, int32(from))
	next := 0
	for _, row := range g[start:] {
		if int(row) >= to {
			break
		}
		count += copy(selected[count:], firstRows[next:int(row)-from])
		next = int(row) - from + 1
	}
	return count + copy(selected[count:], firstRows[next:to-from])
}
