package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// overlaySides narrows the rows of a union whose sides are sorted together. Two of its columns become one
// if, in each branch, they are equal or one of them is never read.
func overlaySides(u *unit) {
	isPaired := false
	u.plan.Walk(func(n ir.Node) {
		isPaired = isPaired || slices.ContainsFunc(n.Exprs(), func(e **ir.Expr) bool { return (*e).Unread })
	})
	if !isPaired {
		return
	}
	pruneColumns(u)
	rewriteNodes(overlayColumns)(u)
	dropCopies(u)
}

func overlayColumns(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Union)
	if !ok {
		return node
	}
	copies := &ir.Project{Input: n}
	for later := len(n.Columns) - 1; later > 0; later-- {
		plan.StopIfCancelled()
		earlier := overlayFor(n, later)
		if earlier < 0 {
			continue
		}
		copies.Columns = append(copies.Columns, ir.Definition{Column: n.Columns[later], Expr: n.Columns[earlier].Ref()})
		for i, b := range n.Branches {
			if b.Values[earlier].Unread {
				b.Values[earlier] = b.Values[later]
			}
			n.Branches[i].Values = slices.Delete(b.Values, later, later+1)
		}
		n.Columns = slices.Delete(n.Columns, later, later+1)
	}
	if len(copies.Columns) == 0 {
		return n
	}
	// A column that was overlaid in its turn is a copy too.
	for i, d := range slices.Backward(copies.Columns) {
		copies.Columns[i].Expr = ir.SubstitutionOf(copies.Columns[i+1:]).Apply(d.Expr)
	}
	return copies
}

// overlayFor returns an earlier column that can also serve as the one at an index, or -1. The first are the keys, which cost nothing more.
func overlayFor(n *ir.Union, later int) int {
	if !slices.ContainsFunc(n.Branches, func(b ir.Branch) bool { return b.Values[later].Unread }) {
		return -1
	}
	for earlier, c := range n.Columns[:later] {
		clashes := func(b ir.Branch) bool {
			x, y := b.Values[earlier], b.Values[later]
			return !x.Unread && !y.Unread && !x.Equal(y)
		}
		if c.Type == n.Columns[later].Type && c.Nullable == n.Columns[later].Nullable && !slices.ContainsFunc(n.Branches, clashes) {
			return earlier
		}
	}
	return -1
}
