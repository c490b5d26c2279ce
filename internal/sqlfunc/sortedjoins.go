package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// These are the window functions of the joins that sort both of their sides together.

func trueOrNull(e *ir.Expr) *ir.Expr { return Must("case", e, e, ir.NullLiteral(e.Type)) }

// rowsWhere counts those in which the first argument is true.
func (w *windowCall) rowsWhere() Part {
	return countOfValues(trueOrNull(w.expr.Args[0]))
}

func (w *windowCall) lastWhere() Value {
	frame := w.Frame(w.over)
	summary, _ := w.Summary(w.rowsWhere())
	return w.argumentIn(1, frame, w.Input(ir.OpReach, ir.I64, summary, frame.To, w.Int(-1)), w.null())
}

func (w *windowCall) whereLeast() Value {
	row, _ := w.bestRow(Part{Accumulator: ir.Accumulator{Merge: ir.Least, Rep: ir.I64}, input: wholeValue, args: w.expr.Args[:1]})
	return w.argumentIn(1, w.Frame(w.over), row, w.null())
}

// countPoints spares the points, which are mostly far the more, a search for a frame.
func (w *windowCall) countPoints() Value {
	upToOwn := w.totalOf(w.rowsWhere(), Range{w.Partition().From, w.plus(w.index(), 1)})
	return w.is(w.either(w.At(w.expr.Args[0], nil).Data,
		func() *ir.Value { return upToOwn },
		func() *ir.Value { return w.totalOf(w.rowsWhere(), w.Frame(w.over)) }))
}
