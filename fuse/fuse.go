package fuse

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gqc-dev/gqc/ir"
)

// unit is a query on its way through the passes. query is nil until it is lowered.
type unit struct {
	plan  *ir.Plan
	query *ir.Query
	// correlated is set while the right side of a join may use the columns of its left.
	correlated bool
}

type pass struct {
	name     string
	run      func(*unit)
	required bool
}

var passes = []pass{
	{name: "identify-draws", run: identifyDraws, required: true},
	{name: "order-nested", run: rewriteNodes(orderNested), required: true},
	{name: "inline-recursions", run: inlineRecursions, required: true},
	{name: "split-structs", run: splitStructs},
	{name: "fold-constants", run: foldConstants},
	{name: "factor-disjunctions", run: rewriteExprs(factorDisjunction)},
	{name: "expand-grouping-sets", run: rewriteNodes(expandSets), required: true},
	{name: "inline-shared", run: inlineShared},
	{name: "drop-copies", run: dropCopies},
	{name: "push-filters", run: pushFilters},
	{name: "decorrelate", run: decorrelate, required: true},
	{name: "expand-grouping-sets", run: rewriteNodes(expandSets), required: true},
	{name: "limit-windows", run: rewriteNodes(limitWindow)},
	{name: "rank-limits", run: rewriteNodes(rankLimit), required: true},
	{name: "join-windows", run: rewriteNodes(joinWindows), required: true},
	{name: "rank-frames", run: rewriteNodes(rankFrames), required: true},
	{name: "derive-keys", run: rewriteNodes(deriveKeys)},
	{name: "share-shifted-sums", run: rewriteNodes(shareShiftedSums)},
	{name: "expand-distinct", run: rewriteNodes(expandDistinct), required: true},
	{name: "select-quantiles", run: rewriteNodes(selectQuantiles)},
	{name: "expand-two-pass", run: rewriteNodes(expandTwoPass), required: true},
	{name: "push-filters", run: pushFilters},
	{name: "keep-first-rows", run: rewriteNodes(keepFirstRows)},
	{name: "inline-shared", run: inlineShared},
	{name: "push-filters", run: pushFilters},
	{name: "drop-unseen-sorts", run: rewriteNodes(dropUnseenSorts)},
	{name: "filter-shared", run: filterShared},
	{name: "fold-constants", run: foldConstants},
	{name: "narrow-comparisons", run: rewriteExprs(narrowComparison)},
	{name: "prune-columns", run: pruneColumns},
	{name: "order-joins", run: orderJoins},
	{name: "group-early", run: groupEarly},
	{name: "sort-range-joins", run: sortRangeJoins},
	{name: "overlay-sides", run: overlaySides},
	{name: "choose-join-keys", run: rewriteNodes(chooseJoinKeys), required: true},
	{name: "hint-scans", run: hintScans},
	{name: "fetch-late", run: fetchLate},
	{name: "split-windows", run: rewriteNodes(splitWindows), required: true},
	{name: "keep-interval-keys", run: rewriteNodes(keepIntervalKeys), required: true},
	{name: "prune-columns", run: pruneColumns, required: true},
	{name: "order-shared", run: orderShared, required: true},
	{name: "lower", run: lower, required: true},
	{name: "remove-dead-values", run: removeDeadValues},
	{name: "share-json-scans", run: shareJSONScans},
	{name: "flatten-branches", run: flattenBranches},
	{name: "remove-dead-values", run: removeDeadValues},
}

// rewriteNodes makes a pass of a rule, which it applies to every operator, lowest first.
func rewriteNodes(rule func(*ir.Plan, ir.Node) ir.Node) func(*unit) {
	return func(u *unit) {
		var rewrite func(*ir.Node)
		rewrite = func(n *ir.Node) {
			for _, input := range (*n).Inputs() {
				rewrite(input)
			}
			u.plan.StopIfCancelled()
			*n = rule(u.plan, *n)
		}
		for _, root := range slices.Backward(u.plan.Roots()) {
			rewrite(root)
		}
	}
}

// Options are for tests.
type Options struct {
	// Plain runs only the passes that are required.
	Plain bool
	// WrongStatistics inverts the sizes of tables and the numbers of their distinct values.
	WrongStatistics bool
}

// Compile lowers a plan, which it leaves in its rewritten form.
func Compile(plan *ir.Plan, options Options) (*ir.Query, error) {
	return runPasses(passes, plan, options)
}

func runPasses(passes []pass, plan *ir.Plan, options Options) (*ir.Query, error) {
	u := &unit{plan: plan, correlated: true}
	if options.WrongStatistics {
		plan.Walk(invertStatistics)
	}
	if err := u.verify(); err != nil {
		return nil, fmt.Errorf("internal error after binding: %w", err)
	}
	for _, pass := range passes {
		if options.Plain && !pass.required {
			continue
		}
		plan.StopIfCancelled()
		pass.run(u)
		if err := u.verify(); err != nil {
			return nil, fmt.Errorf("internal error after pass %s: %w", pass.name, err)
		}
	}
	return u.query, nil
}

// verify always checks the IR, since the back ends trust it. It checks a plan only in tests, to keep planning quick.
func (u *unit) verify() error {
	if u.query != nil {
		if err := ir.Verify(u.query); err != nil {
			return fmt.Errorf("%w\n%s", err, u.query)
		}
	} else if testing.Testing() {
		if err := ir.VerifyPlan(u.plan, u.correlated); err != nil {
			return fmt.Errorf("%w\n%s", err, u.plan)
		}
	}
	return nil
}

func invertStatistics(n ir.Node) {
	if scan, ok := n.(*ir.Scan); ok {
		scan.Rows = 1 + 1e10/(scan.Rows*scan.Rows%1e10+1)
		for _, c := range scan.Columns {
			c.Statistics.Distinct = 1 + 1e4/(c.Statistics.Distinct+1)
		}
	}
}
