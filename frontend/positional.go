package frontend

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// joinByPosition pairs the rows of two sides by their places.
func (b *binder) joinByPosition(left, right relation) relation {
	numbered := func(r relation) relation {
		number := b.plan.Define(sqlfunc.MustWindow(ir.Over{}, "row_number"))
		r.node = &ir.Window{Input: r.node, Calls: []ir.Definition{number}}
		r.columns = append(slices.Clip(r.columns), namedColumn{column: number.Column})
		return r
	}
	last := func(r relation) *ir.Expr { return r.columns[len(r.columns)-1].column.Ref() }
	left, right = numbered(left), numbered(right)
	n := &ir.Join{Kind: ir.Full, Left: left.node, Right: right.node, Conditions: []*ir.Expr{sqlfunc.Must("=", last(left), last(right))}}
	left, n.PaddedLeft = b.pad(left)
	right, n.PaddedRight = b.pad(right)
	sorted := &ir.Sort{Input: n, Keys: []ir.SortKey{{Expr: sqlfunc.Must("coalesce", last(left), last(right))}}}
	return relation{node: sorted, columns: slices.Concat(left.columns[:len(left.columns)-1], right.columns[:len(right.columns)-1])}
}
