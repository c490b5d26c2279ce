package textfile

import (
	"sort"
	"unsafe"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// splitBytes is about how much text a split has.
const splitBytes = 4 << 20

// Runs is where a file's records are.
type Runs struct {
	coding coding
	// marks has one for each run, and then one for the end.
	marks []mark
	// splits has the first run of each, and then the count of runs.
	splits []int
}

func newRuns(c coding, marks []mark) *Runs {
	r := &Runs{coding: c, marks: append([]mark(nil), marks...)}
	last := len(marks) - 1
	for first := 0; first < last; first = r.after(first, last, splitBytes) {
		r.splits = append(r.splits, first)
	}
	r.splits = append(r.splits, last)
	return r
}

// after returns the run that follows as many from first on as fit so many bytes, and at least one. It is at most last.
func (r *Runs) after(first, last int, bytes int64) int {
	return first + 1 + sort.Search(last-first-1, func(i int) bool { return r.marks[first+2+i].offset-r.marks[first].offset > bytes })
}

// between returns the text of the runs from first up to end.
func (r *Runs) between(first, end int) store.Range {
	return store.Range{Offset: r.marks[first].offset, Size: r.marks[end].offset - r.marks[first].offset}
}

func (r *Runs) ofSplit(index int) store.Range { return r.between(r.splits[index], r.splits[index+1]) }

// covering returns the runs that have a span's rows, and how many rows of the first come before those.
func (r *Runs) covering(span *format.Span) (first, end int, skip int64) {
	firstRow := r.marks[r.splits[span.Index]].row + span.First
	first = sort.Search(len(r.marks), func(i int) bool { return r.marks[i].row > firstRow }) - 1
	end = sort.Search(len(r.marks), func(i int) bool { return r.marks[i].row >= firstRow+span.Count })
	return first, end, firstRow - r.marks[first].row
}

// Rows counts the file's.
func (r *Runs) Rows() int64 { return r.marks[len(r.marks)-1].row }

func (r *Runs) bytes() int64 {
	return int64(len(r.marks))*int64(unsafe.Sizeof(mark{})) + 8*int64(len(r.splits))
}
