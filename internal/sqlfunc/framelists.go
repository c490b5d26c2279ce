package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// needsEachValue reports whether no summary of a frame gives an aggregate call's result.
func needsEachValue(f *ir.Expr) bool {
	return TakesTwoPasses(f) || isOfShape(f) || f.Name == "mode" || f.Name == "histogram"
}

// CallOver gives a window to an aggregate call, or to a window function's. One that has to see
// each of a moving frame's values becomes a function of their list.
func CallOver(over ir.Over, f *ir.Expr) (*ir.Expr, error) {
	isDistinct := f.Distinct && f.Name != "histogram" || IsOfDistinct(f)
	isOpen := over.Start.Kind == ir.Unbounded || over.End.Kind == ir.Unbounded
	// fuse marks the rows that count, has an ordering count them, or takes SlidingDistinctSum.
	hasShortcut := over.Exclude == ir.ExcludeNothing && (isOpen || f.Name == "count" || f.Name == "approx_count_distinct" || SlidingDistinctSum(over, f) != nil)
	switch {
	case over.IsWhole() || !needsEachValue(f) && (!isDistinct || hasShortcut):
		call := over.Call(f)
		call.Nullable = CanBeNull(call)
		return call, nil
	case isOpen && needsEachValue(f):
		return nil, fmt.Errorf("%s over a frame that is UNBOUNDED, but not the whole partition, is not supported", f.Name)
	case isOpen:
		return nil, fmt.Errorf("%s of DISTINCT values over a frame that is UNBOUNDED and has EXCLUDE is not supported", f.Name)
	}
	x := &expander{pos: f.Pos}
	counts, value, others := f.Args[0], f.Args[0], f.Args[1:]
	if f.Name == "list" { // in a struct, since its NULL is a value
		value = x.call("row", f.Args[1])
	} else {
		counts = trueOrNull(x.call("not", x.call("is_null", value)))
	}
	list := over.Call(Must("list", counts, value, ir.BooleanLiteral(false)))
	if isDistinct {
		list = x.call("list_distinct", list)
	}
	var result *ir.Expr
	switch {
	case f.Name == "list":
		each := ir.NewVariable(-1, list.Type.Element())
		result = x.call("list_transform", list, each, placeVariable, x.call("struct_extract_at", each, ir.BigIntLiteral(1)))
	case slices.Contains([]string{"count", "approx_count_distinct"}, f.Name):
		result = x.call("coalesce", x.call("array_length", list), ir.BigIntLiteral(0))
	case f.Name == "quantile_cont" && f.Type.IsInteger():
		result = x.aggregateOfList("approx_quantile", list, others...)
	default:
		result = x.aggregateOfList(f.Name, list, others...)
	}
	return x.cast(result, f.Type), x.err
}
