package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// leastSortedRows is how many each side must have for a sort to cost less than trying all pairs.
const leastSortedRows = 200

// band is a value of one side of a join that its conditions hold between two of the other's.
type band struct {
	point, low, high *ir.Expr
	// inclusive has those of the two conditions that also hold at their end.
	inclusive []*ir.Expr
}

// findBand takes the columns of the side that has the points, and those of the side that has the ranges.
func findBand(conditions []*ir.Expr, points, ranges columnSet) (found band, ok bool) {
	var lows, highs []band
	for _, e := range conditions {
		if e.Kind != ir.Call || !slices.Contains([]string{"<", "<=", ">", ">="}, e.Name) {
			continue
		}
		lesser, greater := e.Args[0], e.Args[1]
		if e.Name[0] == '>' {
			lesser, greater = greater, lesser
		}
		var inclusive []*ir.Expr
		if e.Name == "<=" || e.Name == ">=" {
			inclusive = []*ir.Expr{e}
		}
		switch t := lesser.Type; {
		case t != greater.Type || t.IsNested() || t.Kind == ir.Interval || t.Kind == ir.Boolean: // a RANGE frame cannot be built over these
		case points.owns(greater) && ranges.owns(lesser):
			lows = append(lows, band{point: greater, low: lesser, inclusive: inclusive})
		case points.owns(lesser) && ranges.owns(greater):
			highs = append(highs, band{point: lesser, high: greater, inclusive: inclusive})
		}
	}
	for _, low := range lows {
		for _, high := range highs {
			if low.point.Equal(high.point) {
				return band{low.point, low.low, high.high, slices.Concat(low.inclusive, high.inclusive)}, true
			}
		}
	}
	return band{}, false
}

// sortRangeJoins replaces each join of large sides that has no equality, but has a band.
func sortRangeJoins(u *unit) {
	var estimates *estimator
	rewriteNodes(func(plan *ir.Plan, node ir.Node) ir.Node {
		n, ok := node.(*ir.Join)
		if !ok || n.Kind == ir.Full || len(n.Conditions) == 0 {
			return node
		}
		left, right, conditions := columnsOf(n.Left), columnsOf(n.Right), conjuncts(n.Conditions)
		isKey := func(e *ir.Expr) bool {
			_, _, is := keySides(e, left, right)
			return is
		}
		found, hasLeftPoints := findBand(conditions, left, right)
		hasBand := hasLeftPoints
		if !hasBand {
			found, hasBand = findBand(conditions, right, left)
		}
		if !hasBand || slices.ContainsFunc(conditions, isKey) {
			return node
		}
		if estimates == nil {
			estimates = newEstimator(plan)
		}
		if min(estimates.rows(n.Left), estimates.rows(n.Right)) >= leastSortedRows {
			_, n.Conditions = ir.Partition(conditions, func(e *ir.Expr) bool { return holds(found.inclusive, e) })
			joinByPlaces(plan, n, found, hasLeftPoints)
		}
		return n
	})(u)
}

// joinByPlaces sorts the points and the ranges' starts together. Each point then has a place among the points, and each range
// a run of places, for each of which it is repeated. The join gains an equality of places, which takes in both ends.
//
// The left side of any join but an inner one must keep its rows one for one. If it has the ranges, it is left as it is,
// and the right side becomes the pairs of a point and a distinct range.
func joinByPlaces(plan *ir.Plan, n *ir.Join, b band, hasLeftPoints bool) {
	points, ranges := &n.Left, &n.Right
	if !hasLeftPoints {
		points, ranges = ranges, points
	}
	if hasLeftPoints || n.Kind == ir.Inner {
		var samePlace *ir.Expr
		*points, *ranges, samePlace = placed(plan, *points, *ranges, b)
		n.Conditions = append([]*ir.Expr{samePlace}, n.Conditions...)
		// The points are built, since the copies of the ranges may be very many.
		n.BuildLeft = hasLeftPoints && n.Kind != ir.Inner
		if n.Kind == ir.Inner && hasLeftPoints {
			n.Left, n.Right = n.Right, n.Left
		}
		return
	}
	var reuse ir.Reuse
	n.Left, reuse = shareInPlace(plan, n.Left, true)
	input, copies := reuse()
	low, high := plan.Define(copies.Apply(b.low)), plan.Define(copies.Apply(b.high))
	distinct := &ir.Aggregate{Input: input, Keys: []ir.Definition{low, high}}
	pairs := &ir.Join{Left: distinct, Right: n.Right}
	joinByPlaces(plan, pairs, band{point: b.point, low: low.Column.Ref(), high: high.Column.Ref()}, false)
	n.Right, n.BuildLeft = pairs, false
	n.Conditions = append([]*ir.Expr{sqlfunc.Must("=", b.low, low.Column.Ref()), sqlfunc.Must("=", b.high, high.Column.Ref())}, n.Conditions...)
}

// placed returns stand-ins for the two sides, with their very columns, and the condition that a point is within a range.
func placed(plan *ir.Plan, points, ranges ir.Node, b band) (newPoints, newRanges ir.Node, samePlace *ir.Expr) {
	pointRows, inPoints := plan.Clone(points, nil)
	rangeRows, inRanges := plan.Clone(ranges, nil)
	point, low, high := inPoints.Apply(b.point), inRanges.Apply(b.low), inRanges.Apply(b.high)
	both := plan.NewPairedUnion(pointRows, filtered(rangeRows, []*ir.Expr{sqlfunc.Must("<=", low, high)}))
	isPoint := both.Add(ir.BooleanLiteral(true), ir.BooleanLiteral(false))
	// A point that is NULL comes last, where no range reaches.
	order := []ir.SortKey{{Expr: both.Add(point, low)}}
	upToHigh := ir.Bound{Kind: ir.ValueAfter, Value: both.Add(nil, high)}
	carried := ir.Substitution{}
	for _, c := range ir.ColumnsOf(points) {
		carried[c] = both.Add(inPoints[c], nil)
	}
	for _, c := range ir.ColumnsOf(ranges) {
		carried[c] = both.Add(nil, inRanges[c])
	}

	window := &ir.Window{Input: both.Union}
	countPoints := func(start ir.Bound) *ir.Expr {
		d := plan.Define(sqlfunc.MustWindow(ir.Over{Order: order, Start: start, End: upToHigh}, sqlfunc.CountPoints, isPoint))
		window.Calls = append(window.Calls, d)
		return d.Column.Ref()
	}
	place, within := countPoints(ir.Bound{}), countPoints(ir.Bound{Kind: ir.Peers}) // a range's place is that of its last point

	sorted := plan.Share(window, ir.ColumnsOf(window), true)
	side := func(original ir.Node, condition *ir.Expr) (*ir.Project, ir.Substitution) {
		rows, copies := sorted()
		project := &ir.Project{Input: filtered(rows, []*ir.Expr{copies.Apply(condition)})}
		for _, c := range ir.ColumnsOf(original) {
			project.Columns = append(project.Columns, ir.Definition{Column: c, Expr: copies.Apply(carried[c])})
		}
		return project, copies
	}
	pointSide, ofPoint := side(points, isPoint)
	rangeSide, ofRange := side(ranges, sqlfunc.Must("not", isPoint))
	repeated := &ir.Series{Input: rangeSide, Count: ofRange.Apply(within), Number: plan.NewColumn(ir.Field{Type: ir.BigInt.Type()})}
	return pointSide, repeated, sqlfunc.Must("=", ofPoint.Apply(place), sqlfunc.Must("-", ofRange.Apply(place), repeated.Number.Ref()))
}
