package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

type columnSet map[*ir.Column]bool

func setOf(columns []*ir.Column) columnSet {
	set := make(columnSet, len(columns))
	for _, c := range columns {
		set[c] = true
	}
	return set
}

func columnsOf(n ir.Node) columnSet { return setOf(ir.ColumnsOf(n)) }

func definedBy(definitions []ir.Definition) columnSet {
	set := columnSet{}
	for _, d := range definitions {
		set[d.Column] = true
	}
	return set
}

// covers reports whether e uses no other column.
func (set columnSet) covers(e *ir.Expr) bool {
	return (e.Kind != ir.ColumnRef || set[e.Column]) && !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !set.covers(arg) })
}

// touches reports whether e uses any of the columns.
func (set columnSet) touches(e *ir.Expr) bool {
	return e.Kind == ir.ColumnRef && set[e.Column] || slices.ContainsFunc(e.Args, set.touches)
}

// owns reports whether e uses some of the columns, and no other.
func (set columnSet) owns(e *ir.Expr) bool { return set.touches(e) && set.covers(e) }

func (set columnSet) add(exprs ...*ir.Expr) {
	for _, e := range exprs {
		e.Walk(func(part *ir.Expr) { set[part.Column] = true })
	}
}

// among returns those of n's columns that are in the set.
func (set columnSet) among(n ir.Node) []*ir.Column {
	return slices.DeleteFunc(ir.ColumnsOf(n), func(c *ir.Column) bool { return !set[c] })
}

func references(columns []*ir.Column) (refs []*ir.Expr) {
	for _, c := range columns {
		refs = append(refs, c.Ref())
	}
	return refs
}

// pruneColumns drops every column that the result does not depend on, so that it is not read or stored.
func pruneColumns(u *unit) {
	used := columnSet{}
	for _, output := range u.plan.Output {
		used[output.Column] = true
	}
	used.prune(&u.plan.Root)
	for _, shared := range u.plan.Shared() {
		shared.Carried = used.among(shared.Input)
		used.prune(&shared.Input)
	}
}

// prune visits an operator after all that can use its columns, which have added them to the set.
func (set columnSet) prune(place *ir.Node) {
	needed := func(definitions []ir.Definition) []ir.Definition {
		return slices.DeleteFunc(definitions, func(d ir.Definition) bool { return !set[d.Column] })
	}
	switch n := (*place).(type) {
	case *ir.Scan:
		n.Columns = set.among(n)
	case *ir.Project:
		n.Columns = needed(n.Columns)
		if len(n.Columns) == 0 {
			*place = n.Input
			set.prune(place)
			return
		}
	case *ir.Aggregate:
		n.Aggregates = needed(n.Aggregates)
	case *ir.Window:
		n.Calls, n.Carried = needed(n.Calls), set.among(n.Input)
		if len(n.Calls) == 0 {
			*place = n.Input
			set.prune(place)
			return
		}
	case *ir.Sort:
		n.Carried = set.among(n)
	case *ir.Reference:
		n.Columns = needed(n.Columns)
		for _, d := range n.Columns {
			set.add(d.Expr)
		}
	case *ir.Union:
		set.pruneUnion(n)
	case *ir.Join:
		if n.Kind == ir.Mark && !set[n.Mark] {
			*place = n.Left
			set.prune(place)
			return
		}
		n.PaddedLeft, n.PaddedRight = needed(n.PaddedLeft), needed(n.PaddedRight)
		set.add(n.Conditions...)
		for _, d := range slices.Concat(n.PaddedLeft, n.PaddedRight) {
			set.add(d.Expr)
		}
		n.Carried = set.among(buildSide(n))
	}
	for _, e := range (*place).Exprs() {
		set.add(*e)
	}
	for _, input := range (*place).Inputs() {
		set.prune(input)
	}
}

func (set columnSet) pruneUnion(n *ir.Union) {
	for i, c := range slices.Backward(n.Columns) {
		if set[c] {
			continue
		}
		n.Columns = slices.Delete(n.Columns, i, i+1)
		for j := range n.Branches {
			n.Branches[j].Values = slices.Delete(n.Branches[j].Values, i, i+1)
		}
	}
}

// hasUnlikeEquals tells a value that no rewrite may group by, since its group would lose the sign of a zero, or take a day for 24 hours.
func hasUnlikeEquals(e *ir.Expr) bool { return e.Type.HasUnlikeEquals() }

// isRowless reports whether e uses no column.
func isRowless(e *ir.Expr) bool { return e.Find(ir.ColumnRef) == nil }

func allRowless(exprs []*ir.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *ir.Expr) bool { return !isRowless(e) })
}
