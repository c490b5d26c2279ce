package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// pushFilters tests each condition as early as it can. One that uses an outer query's columns
// stays above the joins, where decorrelation finds it.
func pushFilters(u *unit) {
	for _, root := range u.plan.Roots() {
		*root = push(*root, nil)
	}
}

func filtered(n ir.Node, conditions []*ir.Expr) ir.Node {
	if len(conditions) == 0 {
		return n
	}
	return &ir.Filter{Input: n, Conditions: conditions}
}

// push returns the rows of n that meet the conditions. Those that were lower are still tested first.
func push(n ir.Node, conditions []*ir.Expr) ir.Node {
	n, conditions = mergeFilters(n, conditions)
	var below []*ir.Expr
	switch n := n.(type) {
	case *ir.Join:
		return pushIntoJoin(n, conditions)
	case *ir.Sort:
		below, conditions = conditions, nil
	case *ir.Project:
		mayMove := func(*ir.Expr) bool { return true }
		if slices.ContainsFunc(exprsOf(n.Columns), mentionsPosition) { // a correlated condition becomes a join, whose rows have other positions
			mayMove = columnsOf(n).covers
		}
		below, conditions = substitute(conditions, n.Columns, mayMove)
	case *ir.Aggregate:
		// A float key has lost the sign of zero, a set's key may be NULL, and with no keys there is a row even for no input.
		keys := slices.DeleteFunc(slices.Clone(n.Keys), func(d ir.Definition) bool { return d.Column.Type.HasUnlikeEquals() || n.Sets != nil })
		below, conditions = substitute(conditions, keys, definedBy(keys).owns)
	case *ir.Series:
		below, conditions = substitute(conditions, nil, func(e *ir.Expr) bool { return !isSource(n) && !setOf([]*ir.Column{n.Number}).touches(e) })
	case *ir.Window:
		below, conditions = substitute(conditions, nil, partitionedBy(n).covers)
	case *ir.Union:
		return pushIntoUnion(n, conditions)
	}
	for _, input := range n.Inputs() {
		*input = push(*input, below)
	}
	return filtered(n, conditions)
}

// mergeFilters takes the filters off the top of n, and returns their conditions along with the later ones.
func mergeFilters(n ir.Node, later []*ir.Expr) (ir.Node, []*ir.Expr) {
	lists := [][]*ir.Expr{later}
	for {
		filter, ok := n.(*ir.Filter)
		if !ok {
			slices.Reverse(lists)
			return n, conjuncts(slices.Concat(lists...))
		}
		n = filter.Input
		lists = append(lists, filter.Conditions)
	}
}

// maxGrownSize keeps definitions that build on one another from making a condition huge.
const maxGrownSize = 200

func size(e *ir.Expr) (n int) {
	e.Walk(func(*ir.Expr) { n++ })
	return n
}

// substitute puts the conditions that may move in terms of what the definitions are made of.
// Once one has to stay, so do the later ones that can fail, since it may be their guard. A position means something only where it stands.
func substitute(conditions []*ir.Expr, definitions []ir.Definition, mayMove func(*ir.Expr) bool) (moved, kept []*ir.Expr) {
	values := ir.SubstitutionOf(definitions)
	for _, e := range conditions {
		replaced := values.Apply(e)
		needsNoGuard := len(kept) == 0 || cannotFail(e)
		if mayMove(e) && needsNoGuard && !mentionsPosition(replaced) && size(replaced) <= max(size(e), maxGrownSize) {
			moved = append(moved, replaced)
		} else {
			kept = append(kept, e)
		}
	}
	return moved, kept
}

func pushIntoUnion(n *ir.Union, conditions []*ir.Expr) ir.Node {
	var below []*ir.Expr
	if !isValues(n) {
		below, conditions = ir.Partition(conditions, setOf(n.Columns).covers)
	}
	for i, branch := range n.Branches {
		values := ir.Substitution{}
		for j, c := range n.Columns {
			values[c] = branch.Values[j]
		}
		n.Branches[i].Input = push(branch.Input, applyAll(values, below))
	}
	return filtered(n, conditions)
}

func pushIntoJoin(n *ir.Join, conditions []*ir.Expr) ir.Node {
	if simpler := simplifyJoin(n, conditions); simpler != nil {
		return push(simpler, conditions)
	}
	left, right := columnsOf(n.Left), columnsOf(n.Right)
	on := conjuncts(n.Conditions)
	var toLeft, toRight, above []*ir.Expr
	switch n.Kind {
	case ir.Inner:
		all := conjuncts(slices.Concat(on, conditions))
		on, above = ir.Partition(all, columnsOf(n).covers)
		toLeft, on = ir.Partition(on, left.covers)
		toRight, on = ir.Partition(on, right.covers)
		toLeft = append(toLeft, implied(all, left)...)
		toRight = append(toRight, implied(all, right)...)
	case ir.Full:
		above = conditions
	default:
		// A right row matters only if it matches a left row that passes.
		toLeft, above = ir.Partition(conditions, left.covers)
		inferred := implied(slices.Concat(on, toLeft), right)
		if n.Kind == ir.Semi {
			own, rest := ir.Partition(on, left.owns)
			toLeft = append(toLeft, own...)
			on = rest
		}
		toRight, on = ir.Partition(on, right.covers)
		toRight = append(toRight, inferred...)
	}
	n.Left, n.Right, n.Conditions = push(n.Left, toLeft), push(n.Right, toRight), on
	return filtered(n, above)
}

// simplifyJoin returns a cheaper join that is as good under the conditions, or nil.
// Padding that they reject need not be made, and a mark that they test makes a semi or an anti join.
// So does padding that they ask for.
func simplifyJoin(n *ir.Join, conditions []*ir.Expr) ir.Node {
	rejects := func(padded []ir.Definition) bool {
		return slices.ContainsFunc(conditions, definedBy(padded).rejectsNulls)
	}
	project := &ir.Project{Input: n}
	switch {
	case n.Kind == ir.Left && rejects(n.PaddedRight):
		n.Kind, n.PaddedRight, project.Columns = ir.Inner, nil, n.PaddedRight
	case n.Kind == ir.Left && slices.ContainsFunc(conditions, func(e *ir.Expr) bool { return asksForPadding(e, n) }):
		for _, d := range n.PaddedRight {
			project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: ir.NullLiteral(d.Column.Type)})
		}
		n.Kind, n.PaddedRight = ir.Anti, nil
	case n.Kind == ir.Full && rejects(n.PaddedLeft):
		n.Kind, n.PaddedLeft, project.Columns = ir.Left, nil, n.PaddedLeft
	case n.Kind == ir.Full && rejects(n.PaddedRight):
		n.Left, n.Right = n.Right, n.Left
		n.Kind, n.PaddedLeft, n.PaddedRight, project.Columns = ir.Left, nil, n.PaddedLeft, n.PaddedRight
	case n.Kind == ir.Mark && holds(conditions, n.Mark.Ref()):
		n.Kind, n.Mark, project.Columns = ir.Semi, nil, []ir.Definition{{Column: n.Mark, Expr: ir.BooleanLiteral(true)}}
	case n.Kind == ir.Mark && slices.ContainsFunc(conditions, func(e *ir.Expr) bool { return e.IsCall("not") && e.Args[0].Equal(n.Mark.Ref()) }):
		n.Kind, n.Mark, project.Columns = ir.Anti, nil, []ir.Definition{{Column: n.Mark, Expr: ir.BooleanLiteral(false)}}
	default:
		return nil
	}
	return project
}

// asksForPadding reports whether e tests for NULL a column of a left join's right side that no match has NULL in.
func asksForPadding(e *ir.Expr, n *ir.Join) bool {
	return e.IsCall("is_null") && slices.ContainsFunc(n.PaddedRight, func(d ir.Definition) bool {
		return e.Args[0].Equal(d.Column.Ref()) && d.Expr.Kind == ir.ColumnRef &&
			(!d.Expr.Nullable || slices.ContainsFunc(n.Conditions, columnSet{d.Expr.Column: true}.rejectsNulls))
	})
}
