// Package fuse rewrites a plan, cuts it into pipelines and lowers those to SSA.
package fuse

import (
	"fmt"

	"github.com/gqc-dev/gqc/ir"
)

// unit is a query on its way through the passes. query is nil until it is lowered.
type unit struct {
	plan  *ir.Plan
	query *ir.Query
}

var passes = []struct {
	name     string
	run      func(*unit)
	required bool
}{
	{name: "fold-constants", run: rewriteExprs(foldConstants)},
	{name: "narrow-comparisons", run: rewriteExprs(narrowComparison)},
	{name: "hint-scans", run: hintScans},
	{name: "prune-columns", run: pruneColumns, required: true},
	{name: "lower", run: lower, required: true},
	{name: "remove-dead-values", run: removeDeadValues},
	{name: "flatten-branches", run: flattenBranches},
	{name: "remove-dead-values", run: removeDeadValues},
}

// Options are for tests.
type Options struct {
	// Plain runs only the passes that are required.
	Plain bool
}

// Compile lowers a plan, which it leaves in its rewritten form.
func Compile(plan *ir.Plan, options Options) (*ir.Query, error) {
	u := &unit{plan: plan}
	for _, pass := range passes {
		if options.Plain && !pass.required {
			continue
		}
		pass.run(u)
		if u.query == nil {
			continue
		}
		if err := ir.Verify(u.query); err != nil {
			return nil, fmt.Errorf("internal error after pass %s: %w\n%s", pass.name, err, u.query)
		}
	}
	return u.query, nil
}
