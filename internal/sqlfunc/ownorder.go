package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// A call that takes its frame's rows in an order of its own has fuse number them in that order first. Its Over.Within is then
//
//	that number, which is last for the rows that do not count
//	for rank and percent_rank also the number of its first peer, and for cume_dist that of its last
//
// or for a count of distinct values, the place in the partition, from 1, of the last earlier row with the same value, or else 0.

func (w *windowCall) inOwnOrder() Value {
	frame := w.Frame(w.over)
	switch w.expr.Name {
	case "count":
		return w.is(w.rowsBelow(w.plus(w.place(frame.From), 1)))
	case "quantile_cont", "quantile_disc":
		return w.quantileInOrder()
	case "list":
		return w.listInOrder()
	case "string_agg":
		return w.joinedInOrder()
	case "first_value":
		return w.valueInOrder(w.Int(0), w.null())
	case "last_value":
		return w.valueInOrder(w.plus(w.countedRows(), -1), w.null())
	case "nth_value":
		n := w.At(w.expr.Args[1], nil)
		w.live = n.Valid
		return w.valueInOrder(w.plus(w.Distance(n.Data), -1), w.null())
	}
	number := w.At(w.over.Within[len(w.over.Within)-1].Expr, nil).Data
	before := w.rowsBelow(number)
	switch w.expr.Name {
	case "percent_rank":
		return w.shareOf(before, w.plus(w.size(frame), -1))
	case "cume_dist":
		return w.shareOf(w.rowsBelow(w.plus(number, 1)), w.size(frame))
	case "ntile": // a row outside its frame may come after them all
		last := w.plus(w.size(frame), -1)
		w.live = w.Op(ir.OpGe, last, w.Int(0))
		return w.tileOf(w.Select(w.Op(ir.OpGt, before, last), last, before), w.size(frame))
	case "lag":
		return w.shiftedInOrder(before, ir.OpSub)
	case "lead":
		return w.shiftedInOrder(before, ir.OpAdd)
	}
	return w.is(w.plus(before, 1))
}

// SkipsNulls reports whether a call over a window takes no row whose first argument is NULL.
func SkipsNulls(f *ir.Expr, over ir.Over) bool { return over.IgnoreNulls || !IsWindowFunction(f.Name) }

func (w *windowCall) countedRows() *ir.Value {
	counted := countOfRows
	if SkipsNulls(w.expr, w.over) && w.expr.Args[0].Nullable {
		counted = countOfValues(w.expr.Args[0])
	}
	return w.totalOf(counted, w.ranges()...)
}

// askOrdering adds the op below or nth.
func (w *windowCall) askOrdering(op ir.Op, rows Range, n *ir.Value) *ir.Value {
	summary, _ := w.Summary(Part{Accumulator: ir.Accumulator{Merge: ir.Sum, Rep: ir.I64}, input: ordering, args: []*ir.Expr{w.over.Within[0].Expr}})
	return w.Input(op, ir.I64, summary, rows.From, rows.To, n)
}

func (w *windowCall) rowsBelow(number *ir.Value) *ir.Value {
	count := w.Int(0)
	for _, rows := range w.ranges() {
		count = w.Op(ir.OpAdd, count, w.askOrdering(ir.OpBelow, rows, number))
	}
	return count
}

// rowInOrder returns the frame's row that n others come before, if there is one.
func (w *windowCall) rowInOrder(n *ir.Value) *ir.Value {
	frame := w.Frame(w.over)
	if w.over.Exclude == ir.ExcludeNothing {
		return w.askOrdering(ir.OpNth, frame, n)
	}
	// It is the last row of the whole frame that no more than n of the ranges' rows come before, and only excluded rows can put it beyond the nth.
	excluded := w.minus(w.size(frame), w.totalOf(countOfRows, w.ranges()...))
	found := w.Loop([]*ir.Value{n, w.Op(ir.OpAdd, n, excluded)}, []ir.Rep{ir.I64}, func(loop *ir.Value, ends []*ir.Value) []*ir.Value {
		low, high := ends[0], ends[1]
		w.When(w.Op(ir.OpGe, low, high), func() { w.Break(loop, low) })
		middle := w.minus(high, w.floor(w.minus(high, low), 2))
		fits := w.Op(ir.OpLe, w.rowsBelow(w.At(w.over.Within[0].Expr, w.askOrdering(ir.OpNth, frame, middle)).Data), n)
		return []*ir.Value{w.Select(fits, middle, low), w.Select(fits, high, w.plus(middle, -1))}
	})
	return w.askOrdering(ir.OpNth, frame, found[0])
}

func (w *windowCall) valueInOrder(n *ir.Value, otherwise Value) Value {
	exists := w.And(w.Op(ir.OpGe, n, w.Int(0)), w.Op(ir.OpLt, n, w.countedRows()))
	return w.valueIn(w.Frame(w.over), w.Select(exists, w.rowInOrder(n), w.Int(-1)), otherwise)
}

func (w *windowCall) shiftedInOrder(place *ir.Value, direction ir.Op) Value {
	args := w.shiftArguments()
	offset := w.At(args[1], nil)
	w.live = offset.Valid
	frame, steps := w.Frame(w.over), w.Op(direction, w.Int(0), w.Distance(offset.Data))
	// A row outside its frame takes no place there.
	skipsOne := w.And(w.Op(ir.OpGt, steps, w.Int(0)), w.Or(w.Op(ir.OpLt, w.index(), frame.From), w.Op(ir.OpGe, w.index(), frame.To)))
	return w.valueInOrder(w.minus(w.Op(ir.OpAdd, place, steps), w.Convert(skipsOne, ir.I64)), w.At(args[2], nil))
}

func (w *windowCall) quantileInOrder() Value {
	count := Value{ir.BigInt.Type(), w.countedRows(), w.Bool(true)}
	counted := ir.NewVariable(-1, ir.Field{Type: count.Type})
	var picked []Value
	for _, row := range QuantileRows(w.expr, counted) {
		number := w.applied(row, []*ir.Expr{counted}, count)
		picked = append(picked, w.valueInOrder(w.plus(number.Data, -1), w.null()))
	}
	if len(picked) == 1 {
		return picked[0]
	}
	w.live = picked[0].Valid
	return w.is(lowerInterpolate(&w.call, append(picked, count, w.Lower(w.expr.Args[1]))))
}

func (w *windowCall) listInOrder() Value {
	count := w.countedRows()
	list := w.collect(w.expr.Type, func(add func(Value)) {
		w.eachIndex(count, func(i *ir.Value) { add(w.At(w.expr.Args[1], w.rowInOrder(i))) })
	})
	return Value{w.expr.Type, list, w.Op(ir.OpGt, count, w.Int(0))}
}

func (w *windowCall) joinedInOrder() Value {
	text, _ := Cast(w.expr.Args[0], ir.Varchar.Type(), w.expr.Pos) // typing has tried it
	count, separator := w.countedRows(), w.At(w.expr.Args[1], nil)
	joined := w.writeText(func(out textWriter) {
		w.eachIndex(count, func(i *ir.Value) {
			out.putIf(w.Op(ir.OpGt, i, w.Int(0)), w.OrZero(separator))
			out.put(w.At(text, w.rowInOrder(i)).Data)
		})
	})
	return Value{w.expr.Type, joined, w.And(separator.Valid, w.Op(ir.OpGt, count, w.Int(0)))}
}
