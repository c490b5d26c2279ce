package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// A folder gives a summary of a range of rows, and is for one goroutine. N is an int64, an
// int128.Int or a float64, as the fold op gives, or else moments.
type folder[N any] func(from, to int64) N

// summary answers for the ranges of some sorted rows.
type summary struct {
	// newFolder returns a folder[N].
	newFolder func() any
	// reach is the op of that name, for a summary that has it.
	reach func(from, n int64) int64
	// ordering is all that one of that kind has.
	ordering *ordering
}

func summaryOf[N any](fold folder[N]) summary { return summary{newFolder: func() any { return fold }} }

// newSummary takes a page with all the rows, or with some of them. The summary's ranges count from
// the start of the page, and the rows that it names from the start of all.
func newSummary(m ir.Summary, p *page, h helpers) summary {
	values, last := p.Fields[m.Fields[0]], p.Fields[m.Fields[len(m.Fields)-1]]
	switch {
	case m.Kind == ir.Trues || m.Kind == ir.Starts:
		f := newFlags(m, p, h)
		counted := summaryOf(f.count)
		counted.reach = f.reach
		return counted
	case m.Kind == ir.Ordering:
		return summary{ordering: newOrdering(vec.Values[int64](values)[:p.Rows])}
	case m.Kind == ir.Comoment:
		leaf := momentsOfRow(vec.Values[float64](values), vec.Values[float64](p.Fields[m.Fields[1]]), vec.Values[bool](last))
		return newTree(momentsMerger, p.Rows, leaf, h).summary()
	case m.Kind == ir.Lowest || m.Kind == ir.Highest:
		counts := vec.Values[bool](last)
		leaf := func(row int64) int64 { return (p.first + row) | int64(vec.Index(counts[row])-1) }
		compare := func(a, b int64) int { return values.Compare(int(a-p.first), values, int(b-p.first)) }
		return newTree(bestMerger(m.Kind, compare), p.Rows, leaf, h).summary()
	case m.Kind == ir.WideTotal:
		narrow := vec.Values[int64](values)
		return summaryOf(wideTotals(p.Rows, func(row int) int128.Int { return int128.From64(narrow[row]) }))
	case values.Rep() == ir.I128:
		wide := vec.Values[int128.Int](values)
		return summaryOf(wideTotals(p.Rows, func(row int) int128.Int { return wide[row] }))
	case values.Rep() == ir.I64:
		fold := totals(vec.Values[int64](values)[:p.Rows])
		totalled := summaryOf(fold)
		totalled.reach = reachBySearch(fold, int64(p.Rows))
		return totalled
	}
	floats := vec.Values[float64](values)
	return newTree(sumMerger[float64](), p.Rows, func(row int64) float64 { return floats[row] }, h).summary()
}

// totals needs no tree, since integers subtract exactly.
func totals(values []int64) folder[int64] {
	before := make([]int64, len(values)+1)
	for row, value := range values {
		before[row+1] = before[row] + value
	}
	return func(from, to int64) int64 { return before[to] - before[from] }
}

func wideTotals(count int, value func(row int) int128.Int) folder[int128.Int] {
	before := make([]int128.Int, count+1)
	for row := range count {
		before[row+1] = before[row].Add(value(row))
	}
	return func(from, to int64) int128.Int { return before[to].Sub(before[from]) }
}

func reachBySearch(count folder[int64], rows int64) func(from, n int64) int64 {
	return func(from, n int64) int64 {
		if n < 0 {
			return from - 1 - gallop(0, from, 0, func(back int64) bool { return -count(from-1-back, from) <= n })
		}
		row := gallop(from, rows, 0, func(row int64) bool { return count(from, row+1) >= n })
		if n == 0 || row == rows {
			return -1
		}
		return row
	}
}

// merger joins the summaries of two ranges, in either order. none is that of no rows.
type merger[N any] struct {
	none  N
	merge func(a, b N) N
}

func sumMerger[N int64 | float64]() merger[N] {
	return merger[N]{merge: func(a, b N) N { return a + b }}
}

// bestMerger picks between rows, which it is told how to compare.
func bestMerger(kind ir.SummaryKind, compare func(a, b int64) int) merger[int64] {
	return merger[int64]{none: -1, merge: func(a, b int64) int64 {
		first, second := min(a, b), max(a, b)
		if first < 0 {
			return second
		}
		order := compare(second, first)
		if order < 0 && kind == ir.Lowest || order > 0 && kind == ir.Highest {
			return second
		}
		return first
	}}
}

type moments struct{ count, meanX, meanY, sum float64 }

func momentsOfRow(x, y []float64, counts []bool) func(row int64) moments {
	return func(row int64) moments {
		if !counts[row] {
			return moments{}
		}
		return moments{1, x[row], y[row], (0 * x[row]) * (0 * y[row])} // NaN unless both are finite
	}
}

var momentsMerger = merger[moments]{merge: func(a, b moments) moments {
	if a.count == 0 {
		return b
	}
	if b.count == 0 {
		return a
	}
	count, dx, dy := a.count+b.count, b.meanX-a.meanX, b.meanY-a.meanY
	share := b.count / count
	return moments{count, a.meanX + dx*share, a.meanY + dy*share, a.sum + b.sum + dx*dy*(a.count*share)}
}}
