package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// ranges returns what is left of the frame once its exclusion is taken out, in the rows' order. Any may be empty.
func (w *windowCall) ranges() []Range {
	frame := w.Frame(w.over)
	if w.over.Exclude == ir.ExcludeNothing {
		return []Range{frame}
	}
	within := func(row *ir.Value) *ir.Value {
		return w.Select(w.Op(ir.OpLt, row, frame.From), frame.From, w.Select(w.Op(ir.OpGt, row, frame.To), frame.To, row))
	}
	own := Range{w.index(), w.plus(w.index(), 1)}
	gap := own
	if w.over.Exclude != ir.ExcludeRow {
		gap = w.Peers()
	}
	before, after := Range{frame.From, within(gap.From)}, Range{within(gap.To), frame.To}
	if w.over.Exclude == ir.ExcludeTies {
		return []Range{before, {within(own.From), within(own.To)}, after}
	}
	return []Range{before, after}
}

// totalOf adds up a part of the kind Sum over some ranges.
func (w *windowCall) totalOf(p Part, ranges ...Range) (total *ir.Value) {
	for _, rows := range ranges {
		var own *ir.Value
		if p.input == eachRow {
			own = w.size(rows)
		} else {
			summary, _ := w.Summary(p)
			own = w.Input(ir.OpFold, p.Accumulator.Rep, summary, rows.From, rows.To)
		}
		if total != nil {
			own = w.Op(ir.OpAdd, total, own)
		}
		total = own
	}
	return total
}

// comomentOf adds to the ranges' own comoments what comes of the distances between their means.
func (w *windowCall) comomentOf(p Part, ranges []Range) *ir.Value {
	total := w.totalOf(p, ranges...)
	for i := 1; i < len(ranges); i++ {
		counts := countOfValues(p.args...)
		earlier, next := w.Convert(w.totalOf(counts, ranges[:i]...), ir.F64), w.Convert(w.totalOf(counts, ranges[i]), ir.F64)
		distance := func(arg int) *ir.Value {
			values := Part{p.Accumulator, wholeValue, p.args, arg, arg}
			return w.minus(w.Op(ir.OpDiv, w.totalOf(values, ranges[:i]...), earlier), w.Op(ir.OpDiv, w.totalOf(values, ranges[i]), next))
		}
		weight := w.Op(ir.OpDiv, w.Op(ir.OpMul, earlier, next), w.Op(ir.OpAdd, earlier, next))
		between := w.Op(ir.OpMul, weight, w.Op(ir.OpMul, distance(p.x), distance(p.y)))
		total = w.Op(ir.OpAdd, total, w.Select(w.Op(ir.OpGt, w.Op(ir.OpMul, earlier, next), w.Float(0)), between, w.Float(0)))
	}
	return total
}

// bestRow returns the first row with the least or the greatest value of a part, or -1, and the field that has those.
func (w *windowCall) bestRow(p Part) (best *ir.Value, field int) {
	summary, field := w.Summary(p)
	beats := ir.OpGt
	if p.Accumulator.Merge == ir.Least {
		beats = ir.OpLt
	}
	valueOf := func(row *ir.Value) *ir.Value { return w.Input(ir.OpPeek, p.Accumulator.Rep, field, row) }
	for _, rows := range w.ranges() {
		own := w.Input(ir.OpFold, ir.I64, summary, rows.From, rows.To)
		if best != nil {
			wins := w.And(w.Op(ir.OpGe, own, w.Int(0)), w.Op(beats, valueOf(own), valueOf(best)))
			own = w.Select(w.Or(w.Op(ir.OpLt, best, w.Int(0)), wins), own, best)
		}
		best = own
	}
	return best, field
}

// nthInFrame returns the first argument in the nth row that counts, from the frame's start, or for a direction of -1 from its end.
func (w *windowCall) nthInFrame(n *ir.Value, direction int64) Value {
	ranges := w.ranges()
	rows, start := ranges[0], ranges[0].From
	rest := ranges[1:]
	if direction < 0 {
		rows, rest = ranges[len(ranges)-1], ranges[:len(ranges)-1]
		start = rows.To
	}
	row := w.step(start, w.times(n, direction))
	for range len(rest) {
		counted := countOfRows
		if w.over.IgnoreNulls {
			counted = countOfValues(w.expr.Args[0])
		}
		n = w.minus(n, w.totalOf(counted, rows))
		if direction < 0 {
			rows, rest = rest[len(rest)-1], rest[:len(rest)-1]
			start = rows.To
		} else {
			rows, rest = rest[0], rest[1:]
			start = rows.From
		}
		isLater := w.Op(ir.OpGt, n, w.Int(0))
		row = w.Select(isLater, w.step(start, w.times(w.Select(isLater, n, w.Int(1)), direction)), row)
	}
	return w.valueIn(w.Frame(w.over), row, w.null())
}

// joinedFrame is string_agg of the frame.
func (w *windowCall) joinedFrame() Value {
	ranges := w.ranges()
	all := w.joined(ranges[0])
	for _, rows := range ranges[1:] {
		own := w.joined(rows)
		w.live = w.And(all.Valid, own.Valid)
		both := w.build(ir.OpConcat, w.build(ir.OpConcat, all.Data, w.At(w.expr.Args[1], nil).Data), own.Data)
		all = Value{all.Type, w.Select(w.live, both, w.Select(own.Valid, own.Data, all.Data)), w.Or(all.Valid, own.Valid)}
	}
	return all
}
