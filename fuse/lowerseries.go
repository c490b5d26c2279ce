package fuse

import (
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// series is a source of its own if its length is known before the query runs, so that all threads share it.
// Any other is a loop for each row of its input.
func (l *lowering) series(n *ir.Series, consume consumer) {
	numbered := func(r *row, number *ir.Value) {
		r.define(n.Number, func() sqlfunc.Value { return sqlfunc.Value{Type: n.Number.Type, Data: number, Valid: r.Bool(true)} })
		consume(r)
	}
	if !isSource(n) {
		l.produce(n.Input, func(r *row) {
			r.Series(r.OrZero(r.Lower(n.Count)), func(number *ir.Value) {
				r.Turns = append(r.Turns, number)
				numbered(r, number)
				r.Turns = r.Turns[:len(r.Turns)-1]
			})
		})
		return
	}
	ahead := newRow(l.query)
	count := ahead.Finish(ahead.OrZero(ahead.Lower(n.Count)))
	l.pipeline(&ir.Pipeline{Count: count}, func(r *row) {
		numbered(r, r.Op(ir.OpRem, r.Input(ir.OpPosition, ir.I64, 0), r.Int(ir.PositionsPerPipeline)))
	})
}

func isSource(n *ir.Series) bool {
	_, isAlone := n.Input.(*ir.OneRow)
	return isAlone && isRowless(n.Count)
}
