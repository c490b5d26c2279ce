package fuse

import (
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// These are sizes of groups. In smaller ones than leastSelectedGroup, the cells and the values that are left would be too large
// a part of the rows. From leastCountedGroup on, equal values are counted before they are sorted, since there may be any number.
const (
	leastSelectedGroup = 128
	leastCountedGroup  = 4096
)

// selectQuantiles finds the quantiles of large groups with no sort of their rows. A first pass counts each group's
// values in buckets, which tells the few buckets that hold a wanted row. A second sorts the values in just those.
// How evenly the buckets fill decides only how much is sorted.
func selectQuantiles(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok {
		return node
	}
	var arguments []*ir.Expr
	var others []ir.Definition
	for _, d := range n.Aggregates {
		switch {
		case !isQuantile(d.Expr):
			others = append(others, d)
		case !sqlfunc.HasMagnitude(d.Expr.Args[0].Type):
			return node
		case !holds(arguments, d.Expr.Args[0]):
			arguments = append(arguments, d.Expr.Args[0])
		}
	}
	keys := exprsOf(n.Keys)
	if len(arguments) == 0 || len(arguments) > maxSeparatePasses/4 || !passesPay(plan, n.Input, keys, leastSelectedGroup) {
		return node
	}
	estimates := estimatorOf(plan, n.Input)
	size := estimates.groupSize(n.Input, keys)
	var selections []*selection
	for _, x := range arguments {
		selections = append(selections, &selection{plan: plan, keys: keys, x: x, bucket: estimates.bucketOf(x, size), groupSize: size})
	}
	input := plan.Share(n.Input, ir.ColumnsOf(n.Input), false)
	for _, s := range selections {
		s.input = input
		s.countCells()
	}
	project := &ir.Project{Input: selections[0].otherCalls(n.Keys, others)}
	for _, s := range selections {
		calls := slices.DeleteFunc(slices.Clone(n.Aggregates), func(d ir.Definition) bool {
			return !isQuantile(d.Expr) || !d.Expr.Args[0].Equal(s.x)
		})
		s.joinQuantiles(project, n.Keys, calls)
	}
	return project
}

func isQuantile(call *ir.Expr) bool {
	return call.Name == "quantile_cont" || call.Name == "quantile_disc"
}

// bucketOf chooses buckets that leave about as much work to the second pass as to the first.
func (e *estimator) bucketOf(x *ir.Expr, groupSize float64) *ir.Expr {
	const mostBits = 12
	bits := min(math.Round(math.Log2(groupSize/16)/2), mostBits)
	return sqlfunc.Must("magnitude", x, e.nearestToZero(x), ir.BigIntLiteral(int64(bits)))
}

// nearestToZero is where magnitudes are measured from, so that values far from zero, such as times, still differ in theirs.
func (e *estimator) nearestToZero(x *ir.Expr) *ir.Expr {
	zero := ir.NewLiteral(x.Type, ir.Datum{Const: ir.Const{Rep: x.Type.Rep()}})
	c := e.origin(x)
	if c == nil || !c.Statistics.Bounded {
		return zero
	}
	bound, ownZero := c.Statistics.Min, ir.Const{Rep: c.Type.Rep()}
	if ir.Compare(c.Statistics.Max, ownZero) < 0 {
		bound = c.Statistics.Max
	} else if ir.Compare(bound, ownZero) <= 0 {
		return zero
	}
	cast, err := sqlfunc.Cast(ir.NewLiteral(c.Type, ir.Datum{Const: bound}), x.Type, ir.Pos{})
	if err != nil {
		return zero
	}
	origin := sqlfunc.Fold(cast)
	isFinite := !x.Type.IsFloat() || math.Abs(origin.Value.Float()) <= math.MaxFloat64
	if origin.Kind != ir.Literal || origin.Value.Null || !isFinite {
		return zero
	}
	return origin
}

// selection finds the quantiles of one argument.
type selection struct {
	plan      *ir.Plan
	input     ir.Reuse
	groupSize float64
	// These are in terms of the input.
	keys      []*ir.Expr
	x, bucket *ir.Expr

	// A cell is one bucket of one group. toCells puts an expression of the input in terms of theirs.
	cells                 grouping
	toCells               ir.Substitution
	cellKeys              []*ir.Expr
	cellBucket, cellCount *ir.Expr
	sharedCells           ir.Reuse
}

func (s *selection) countCells() {
	var rows ir.Node
	rows, s.toCells = s.input()
	s.cells = groupRows(s.plan, rows)
	s.cellKeys = s.cells.keys(applyAll(s.toCells, s.keys))
	s.cellBucket = s.cells.key(s.toCells.Apply(s.bucket))
	s.cellCount = s.cells.call("count")
}

// readCells makes a use of the cells, which may then get no more columns.
func (s *selection) readCells() (ir.Node, ir.Substitution) {
	if s.sharedCells == nil {
		s.sharedCells = s.plan.Share(s.cells.node, ir.ColumnsOf(s.cells.node), false)
	}
	return s.sharedCells()
}

// otherCalls gives every group, with its calls that are no quantiles. Where those can be merged, the cells spare them a pass.
func (s *selection) otherCalls(keys, calls []ir.Definition) ir.Node {
	groups := &ir.Aggregate{Keys: slices.Clone(keys), Aggregates: calls}
	partialCalls, merges := partialsOf(groups)
	if !merges {
		rows, copies := s.input()
		groups.Input = rows
		copies.ApplyTo(groups)
		return groups
	}
	var partialValues []*ir.Expr
	for _, call := range partialCalls {
		partialValues = append(partialValues, s.cells.add(s.toCells.Apply(call)))
	}
	cells, copies := s.readCells()
	groups.Input, groups.Aggregates = cells, nil
	for i, key := range s.cellKeys {
		groups.Keys[i].Expr = copies.Apply(key)
	}
	project := &ir.Project{Input: groups}
	for _, d := range calls {
		value := fromPartials(d.Expr, func(call *ir.Expr) *ir.Expr {
			partial := partialValues[slices.IndexFunc(partialCalls, call.Equal)]
			return grouping{s.plan, groups}.add(merged(call, copies.Apply(partial)))
		})
		project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: value})
	}
	return project
}

// neighbourhood is some of a group's values that are neighbours in their order: a cell, or some that are equal.
type neighbourhood struct {
	rows   ir.Node
	keys   []*ir.Expr
	bucket *ir.Expr
	// before counts the group's values in earlier buckets, and total all of them.
	before, total *ir.Expr
	// Of equal values: the value, and the number in its group of the last row that has it.
	value, through *ir.Expr
}

// wantedCells gives those that hold a row of some call's.
func (s *selection) wantedCells(calls []ir.Definition) neighbourhood {
	cells, copies := s.readCells()
	wanted := neighbourhood{keys: applyAll(copies, s.cellKeys), bucket: copies.Apply(s.cellBucket)}
	count := copies.Apply(s.cellCount)
	through := sumOver(wanted.keys, wanted.bucket, ir.CurrentRow, count)
	wanted.total = sumOver(wanted.keys, wanted.bucket, ir.Unbounded, count)
	cells = s.plan.Windowed(filtered(cells, []*ir.Expr{isKnown(wanted.bucket)}), &through, &wanted.total)
	wanted.before = sqlfunc.Must("-", through, count)
	var holdsRow []*ir.Expr
	for _, call := range calls {
		for _, number := range ascendingRows(call.Expr, wanted.total) {
			holdsRow = append(holdsRow, sqlfunc.Must("and", sqlfunc.Must("<", wanted.before, number), sqlfunc.Must("<=", number, through)))
		}
	}
	before, total := s.plan.Define(wanted.before), s.plan.Define(wanted.total)
	wanted.rows = &ir.Project{Input: filtered(cells, []*ir.Expr{connect("or", holdsRow)}), Columns: []ir.Definition{before, total}}
	wanted.before, wanted.total = before.Column.Ref(), total.Column.Ref()
	return wanted
}

// valuesIn reads the input again for the values in some cells, and numbers them.
func (s *selection) valuesIn(cells neighbourhood) neighbourhood {
	rows, copies := s.input()
	x := copies.Apply(s.x)
	inCell := append(allSame(applyAll(copies, s.keys), cells.keys), sqlfunc.Must("=", copies.Apply(s.bucket), cells.bucket))
	values := cells
	values.rows = &ir.Join{Left: rows, Right: cells.rows, Conditions: inCell}
	values.value = x
	var inBucket *ir.Expr
	if s.groupSize < leastCountedGroup {
		inBucket = sqlfunc.MustWindow(ir.Over{Partition: values.cell(), Order: []ir.SortKey{{Expr: x}}}, "row_number")
	} else {
		distinct := groupRows(s.plan, values.rows)
		values = neighbourhood{
			rows: distinct.node, keys: distinct.keys(cells.keys), bucket: distinct.key(cells.bucket),
			before: distinct.key(cells.before), total: distinct.key(cells.total), value: distinct.key(x),
		}
		inBucket = sumOver(values.cell(), values.value, ir.CurrentRow, distinct.call("count"))
		if hasUnlikeEquals(x) { // whose key has lost the sign of zero
			values.value = distinct.call("min", x)
		}
	}
	values.through = sqlfunc.Must("+", values.before, inBucket)
	values.rows = s.plan.Windowed(values.rows, &values.through)
	return values
}

func (s neighbourhood) cell() []*ir.Expr { return append(slices.Clip(s.keys), s.bucket) }

// joinQuantiles gives the groups below a Project the calls' values. A group with no value has no cell, and gets NULL.
func (s *selection) joinQuantiles(project *ir.Project, keys, calls []ir.Definition) {
	values := s.valuesIn(s.wantedCells(calls))
	groups := groupRows(s.plan, values.rows)
	join := &ir.Join{Kind: ir.Left, Left: project.Input, Right: groups.node}
	for i, key := range groups.keys(values.keys) {
		join.Conditions = append(join.Conditions, same(keys[i].Column.Ref(), key))
	}
	padded := func(column *ir.Expr) *ir.Expr {
		d := s.plan.Pad(column.Column)
		join.PaddedRight = append(join.PaddedRight, d)
		return d.Column.Ref()
	}
	total := padded(groups.call("max", values.total))
	for _, call := range calls {
		var picked []*ir.Expr
		for _, number := range ascendingRows(call.Expr, values.total) {
			picked = append(picked, padded(groups.call("min", onlyIf(sqlfunc.Must("<=", number, values.through), values.value))))
		}
		project.Columns = append(project.Columns, ir.Definition{Column: call.Column, Expr: quantileOf(call.Expr, picked, total)})
	}
	project.Input = join
}

// sumOver adds up counts from the start of a partition to the current row, or to its end.
func sumOver(partition []*ir.Expr, order *ir.Expr, end ir.BoundKind, count *ir.Expr) *ir.Expr {
	over := ir.Over{Partition: partition, Order: []ir.SortKey{{Expr: order}}, End: ir.Bound{Kind: end}}
	sum, _ := sqlfunc.Cast(sqlfunc.MustWindow(over, "sum", count), ir.BigInt.Type(), ir.Pos{}) // as any integer can be
	return sum
}

// ascendingRows is sqlfunc.QuantileRows, always counted from the least value.
func ascendingRows(quantile, total *ir.Expr) []*ir.Expr {
	numbers := sqlfunc.QuantileRows(quantile, total)
	if sqlfunc.CountsFromGreatest(quantile.Args[1]) {
		for i, number := range numbers {
			numbers[i] = sqlfunc.Must("-", sqlfunc.Must("+", total, ir.BigIntLiteral(1)), number)
		}
	}
	return numbers
}

// quantileOf computes a quantile of so many values from those in its rows.
func quantileOf(call *ir.Expr, picked []*ir.Expr, count *ir.Expr) *ir.Expr {
	if len(picked) == 1 {
		return picked[0]
	}
	between := sqlfunc.Must("interpolate", picked[0], picked[1], count, call.Args[1])
	between.Pos = call.Pos
	return between
}
