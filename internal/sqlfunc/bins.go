package sqlfunc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// maxBins bounds the work for each row, which every bin tests.
const maxBins = 256

// binnedHistogram counts the values up to each of some bounds, and above the one before. Those beyond the last have a bin only if there are any.
func binnedHistogram(pos ir.Pos, grouped bool, value, bounds *ir.Expr) (*ir.Expr, error) {
	x := &expander{pos: pos}
	if value.Type.Kind == ir.Decimal {
		value = x.cast(value, ir.Double.Type())
	}
	t := value.Type
	beyond, ok := lastBin(t)
	if !ok || !bounds.Type.IsList() {
		return nil, mismatch("histogram", []*ir.Expr{value, bounds})
	}
	bounds = Fold(x.cast(bounds, ir.ListType(t, true)))
	if x.err != nil {
		return nil, x.err
	}
	if bounds.Kind != ir.Literal || bounds.Value.Null {
		return nil, errors.New("bins of a histogram that are not a constant list are not supported")
	}
	ends := bounds.Type.Items(bounds.Value.Str)
	if len(ends) > maxBins || slices.ContainsFunc(ends, func(end ir.Datum) bool { return end.Null }) {
		return nil, fmt.Errorf("a histogram takes at most %d bins, and none that is NULL", maxBins)
	}
	slices.SortFunc(ends, func(a, b ir.Datum) int { return ir.Compare(a.Const, b.Const) })
	ends = slices.CompactFunc(ends, func(a, b ir.Datum) bool { return ir.Compare(a.Const, b.Const) == 0 })

	count := func(counted *ir.Expr) *ir.Expr {
		return x.try(func() (*ir.Expr, error) { return BindAggregate("count", pos, grouped, counted) })
	}
	var entries []*ir.Expr
	all, earlier := count(value), ir.BigIntLiteral(0)
	add := func(end, upToEnd *ir.Expr) {
		entries = append(entries, x.call("row", end, x.cast(x.call("-", upToEnd, earlier), ir.UBigInt.Type())))
	}
	for _, end := range ends {
		upToEnd := count(x.call("case", x.call("<=", value, ir.NewLiteral(t, end)), value, ir.NullLiteral(t)))
		add(ir.NewLiteral(t, end), upToEnd)
		earlier = upToEnd
	}
	add(ir.NewLiteral(t, ir.Datum{Const: beyond}), all)
	filled := x.call("case", x.call(">", all, earlier), ir.BigIntLiteral(int64(len(ends)+1)), ir.BigIntLiteral(int64(len(ends))))
	counts := x.call("map_from_entries", x.call("list_slice", x.call("list_value", entries...), ir.BigIntLiteral(1), filled))
	return x.call("case", x.call(">", all, ir.BigIntLiteral(0)), counts, ir.NullLiteral(counts.Type)), x.err
}

// lastBin returns the key that DuckDB gives the values beyond all bounds.
func lastBin(t ir.Type) (key ir.Const, ok bool) {
	switch {
	case t.IsInteger():
		_, greatest := t.Range()
		return ir.WideConst(t.Rep(), greatest), true
	case t.IsFloat():
		return ir.FloatConst(math.Inf(1)), true
	case t.IsTemporal():
		return ir.IntConst(t.Infinity()), true
	}
	return ir.StrConst(""), t.Kind == ir.Varchar
}
