package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// pruneColumns drops every column that the result does not depend on, so that it is not read.
func pruneColumns(u *unit) {
	used := map[*ir.Column]bool{}
	for _, output := range u.plan.Output {
		used[output.Column] = true
	}
	unused := func(c *ir.Column) bool { return !used[c] }
	unusedDefinition := func(d ir.Definition) bool { return !used[d.Column] }

	// An operator is visited after all that can use its columns.
	ir.WalkNodes(u.plan.Root, func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Scan:
			n.Columns = slices.DeleteFunc(n.Columns, unused)
		case *ir.Project:
			n.Columns = slices.DeleteFunc(n.Columns, unusedDefinition)
		case *ir.Aggregate:
			n.Aggregates = slices.DeleteFunc(n.Aggregates, unusedDefinition)
		case *ir.Sort:
			n.Carried = slices.DeleteFunc(n.Carried, unused)
		}
		for _, place := range n.Exprs() {
			(*place).Walk(func(e *ir.Expr) { used[e.Column] = true })
		}
	})
}
