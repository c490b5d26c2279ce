package cpu

import (
	"slices"
	"sort"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// framedRows is a complete state with frames.
type framedRows struct {
	count     int64
	summaries []summary
	// pageOf returns the page that holds a row. Unless the rows are too many for memory, one page has them all.
	pageOf func(row int64) *page
}

// page is a run of sorted rows.
type page struct {
	*vec.Builder
	first int64
	// lastRows has the last row of each page, and number says which page this is.
	lastRows *vec.Builder
	number   int
}

// continues reports whether the page's first row agrees with the row before it in some fields.
func (p *page) continues(fields []int) bool {
	differs := func(field int) bool { return p.Fields[field].Compare(0, p.lastRows.Fields[field], p.number-1) != 0 }
	return p.number > 0 && !slices.ContainsFunc(fields, differs)
}

func newFramedRows(s *ir.State, sorted *vec.Builder, h helpers) *framedRows {
	all := &page{Builder: sorted}
	rows := &framedRows{count: int64(sorted.Rows), summaries: make([]summary, len(s.Frames.Summaries))}
	rows.pageOf = func(int64) *page { return all }
	h.each(len(rows.summaries), func(i int) { rows.summaries[i] = newSummary(s.Frames.Summaries[i], all, h) })
	return rows
}

func (rows *framedRows) cut(row int64) int64 { return max(min(row, rows.count), 0) }

// seeFrames compiles an op that looks at the source's other rows.
func (f *frame) seeFrames(v *ir.Value) {
	s := f.body.worker.pipeline.State
	rows, args, out := f.body.worker.run.framed[s], f.useAll(v.Args), f.newRegister(v)
	switch v.Op {
	case ir.OpIndices:
		out.Fill(ir.IntConst(rows.count))
	case ir.OpPeek:
		f.step(rows.peek(v.Index, args[0].(*vec.Of[int64]), out))
	case ir.OpSeek, ir.OpSeekPast:
		f.step(rows.seek(s.Order[v.Index], v.Op == ir.OpSeekPast, args, out))
	case ir.OpJoin:
		f.step(building3(&f.body.strings, args, out, rows.join(v.Index, &f.body.strings)))
	case ir.OpReach:
		reach := rows.summaries[v.Index].reach
		f.step(each2(args, out, func(from, n int64) int64 { return reach(rows.cut(from), n) }))
	case ir.OpBelow:
		f.step(rows.askOfRanges(rows.summaries[v.Index].ordering.below, args, out))
	case ir.OpNth:
		f.step(rows.askOfRanges(rows.summaries[v.Index].ordering.nth, args, out))
	default:
		f.step(rows.fold(v.Index, args, out))
	}
}

func (rows *framedRows) askOfRanges(ask func(from, to, n int64) int64, args []vec.Vector, out vec.Vector) func(int) {
	return ternary(args, out, func(out, starts, ends, numbers []int64) {
		for i := range out {
			out[i] = ask(rows.cut(min(starts[i], ends[i])), rows.cut(ends[i]), numbers[i])
		}
	})
}

// peek gathers each run of the wanted rows that lies in one page.
func (rows *framedRows) peek(field int, wanted *vec.Of[int64], out vec.Vector) func(int) {
	index := make([]int32, out.Len())
	run := vec.New(out.Rep(), 0)
	return func(n int) {
		for start := 0; start < n; {
			p := rows.pageOf(rows.nearest(wanted.Values[start]))
			end := start
			for ; end < n; end++ {
				row := rows.nearest(wanted.Values[end]) - p.first
				if uint64(row) >= uint64(p.Rows) {
					break
				}
				index[end] = int32(row)
			}
			run.View(out, start, end)
			run.Gather(p.Fields[field], index[start:end])
			start = end
		}
	}
}

// nearest returns a row that exists.
func (rows *framedRows) nearest(row int64) int64 { return max(min(row, rows.count-1), 0) }

func (rows *framedRows) fold(index int, args []vec.Vector, out vec.Vector) func(int) {
	switch fold := rows.summaries[index].newFolder().(type) {
	case folder[int64]:
		return foldEach(rows, fold, args, out)
	case folder[int128.Int]:
		return foldEach(rows, fold, args, out)
	case folder[moments]:
		return foldEach(rows, func(from, to int64) float64 { return fold(from, to).sum }, args, out)
	default:
		return foldEach(rows, fold.(folder[float64]), args, out)
	}
}

func foldEach[T vec.Element](rows *framedRows, fold folder[T], args []vec.Vector, out vec.Vector) func(int) {
	starts, ends, folded := args[0].(*vec.Of[int64]), args[1].(*vec.Of[int64]), out.(*vec.Of[T])
	return func(n int) {
		for i, to := range ends.Values[:n] {
			folded.Values[i] = fold(rows.cut(min(starts.Values[i], to)), rows.cut(to))
		}
	}
}

// seek starts from the row before's answer, which is mostly the same or near.
func (rows *framedRows) seek(key ir.OrderKey, past bool, args []vec.Vector, out vec.Vector) func(int) {
	starts, ends, sought := args[0].(*vec.Of[int64]), args[1].(*vec.Of[int64]), args[2]
	found, sign, least := vec.Values[int64](out), 1-2*vec.Index(key.Descending), vec.Index(past)
	var guess int64
	return func(n int) {
		for i := range n {
			to := rows.cut(ends.Values[i])
			from := min(rows.cut(starts.Values[i]), to)
			guess = gallop(from, to, guess, func(row int64) bool {
				p := rows.pageOf(row)
				return sign*p.Fields[key.Field].Compare(int(row-p.first), sought, i) >= least
			})
			found[i] = guess
		}
	}
}

// gallop returns the first number in [from, to) that passes a test which all later ones pass, or else to.
func gallop(from, to, guess int64, passes func(int64) bool) int64 {
	if from < guess && guess <= to {
		if passes(guess - 1) {
			to = guess - 1
		} else {
			from = guess
		}
	}
	for step := int64(1); from < to; step *= 2 {
		probe := min(from+step, to) - 1
		if passes(probe) {
			to = probe
			break
		}
		from = probe + 1
	}
	return from + int64(sort.Search(int(to-from), func(i int) bool { return passes(from + int64(i)) }))
}

// join measures a string before it builds it, since that may be far larger than the memory that is left.
func (rows *framedRows) join(field int, room *stringRoom) func(dst []byte, from, to int64, separator string) []byte {
	each := func(from, to int64, separator string, take func(before, s string) bool) {
		before := ""
		for row := rows.cut(from); row < rows.cut(to); row++ {
			p := rows.pageOf(row)
			if !vec.Values[bool](p.Fields[field+1])[row-p.first] {
				continue
			}
			if !take(before, vec.Values[string](p.Fields[field])[row-p.first]) {
				return
			}
			before = separator
		}
	}
	return func(dst []byte, from, to int64, separator string) []byte {
		size := 0
		each(from, to, separator, func(before, s string) bool {
			size += len(before) + len(s)
			return size <= text.MaxJoinedSize && !room.watch.Stops(1)
		})
		if size > text.MaxJoinedSize || !room.admits(size) {
			return append(dst, text.TooLong...)
		}
		dst = slices.Grow(dst, size)
		each(from, to, separator, func(before, s string) bool {
			dst = append(append(dst, before...), s...)
			return !room.watch.Stops(1)
		})
		return dst
	}
}
