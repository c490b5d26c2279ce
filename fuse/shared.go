package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// inlineShared gives each reference a copy of its own, unless computing the rows once pays.
func inlineShared(u *unit) {
	var estimates *estimator
	inlineIf(u, func(shared *ir.Shared, uses int, inlined map[*ir.Shared]bool) bool {
		if estimates == nil {
			estimates = newEstimator(u.plan)
		}
		return !shared.Pinned && (uses == 1 || isCheaperToRepeat(shared.Input, estimates, inlined))
	})
}

// inlineRecursions lets a LIMIT end one that is used once.
func inlineRecursions(u *unit) {
	inlineIf(u, func(shared *ir.Shared, uses int, _ map[*ir.Shared]bool) bool {
		_, isRecursion := shared.Input.(*ir.Recursion)
		return isRecursion && uses == 1
	})
}

// inlineIf asks of each Shared, after those that it reads.
func inlineIf(u *unit, inlines func(shared *ir.Shared, uses int, inlined map[*ir.Shared]bool) bool) {
	uses := map[*ir.Shared]int{}
	u.plan.Walk(func(n ir.Node) {
		if r, ok := n.(*ir.Reference); ok {
			uses[r.Shared]++
		}
	})
	if len(uses) == 0 {
		return
	}
	inline := map[*ir.Shared]bool{}
	for _, shared := range slices.Backward(u.plan.Shared()) {
		inline[shared] = inlines(shared, uses[shared], inline)
	}
	rewriteNodes(func(plan *ir.Plan, n ir.Node) ir.Node {
		r, ok := n.(*ir.Reference)
		if !ok || !inline[r.Shared] {
			return n
		}
		if uses[r.Shared] == 1 { // a chain of copies would take quadratic time
			return &ir.Project{Input: r.Shared.Input, Columns: r.Columns}
		}
		input, copies := plan.Clone(r.Shared.Input, nil)
		project := &ir.Project{Input: input, Columns: r.Columns}
		copies.ApplyTo(project)
		return project
	})(u)
}

// filterShared drops the shared rows that no reference keeps. It tests each column apart, so that
// the tests can pass through groups and joins.
func filterShared(u *unit) {
	for _, shared := range u.plan.Shared() {
		var wanted []*ir.Expr
		unfiltered := 0
		u.plan.Walk(func(n ir.Node) {
			if r, ok := n.(*ir.Reference); ok && r.Shared == shared {
				unfiltered++
			} else if filter, ok := n.(*ir.Filter); ok {
				if r, ok := filter.Input.(*ir.Reference); ok && r.Shared == shared {
					wanted = append(wanted, ir.SubstitutionOf(r.Columns).Apply(connect("and", filter.Conditions)))
					unfiltered--
				}
			}
		})
		if unfiltered > 0 {
			continue
		}
		var conditions []*ir.Expr
		for _, c := range ir.ColumnsOf(shared.Input) {
			conditions = append(conditions, outOfDisjunction(&ir.Expr{Args: wanted}, columnSet{c: true})...)
		}
		shared.Input = push(shared.Input, conditions)
	}
}

// isCheaperToRepeat reports whether n is only a scan that keeps many of its rows, once some shared rows are inlined.
func isCheaperToRepeat(n ir.Node, estimates *estimator, inlined map[*ir.Shared]bool) bool {
	for next := n; ; {
		switch source := next.(type) {
		case *ir.Scan, *ir.OneRow:
			return estimates.rows(n) > estimates.rows(source)/8
		case *ir.Filter, *ir.Project, *ir.Series:
			next = *source.Inputs()[0]
		case *ir.Reference:
			if !inlined[source.Shared] {
				return false
			}
			next = source.Shared.Input
		default:
			return false
		}
	}
}

// shareInPlace returns a stand-in for n, with its very columns, and a way to use its rows again.
func shareInPlace(plan *ir.Plan, n ir.Node, pinned bool) (ir.Node, ir.Reuse) {
	input, toInput := plan.Clone(n, nil)
	reuseInput, columns := plan.Share(input, ir.ColumnsOf(input), pinned), ir.ColumnsOf(n)
	reuse := func() (ir.Node, ir.Substitution) {
		use, fromInput := reuseInput()
		copies := ir.Substitution{}
		for _, c := range columns {
			copies[c] = fromInput.Apply(toInput[c])
		}
		return use, copies
	}
	use, _ := reuseInput()
	standIn, isShared := use.(*ir.Reference)
	if !isShared {
		return n, reuse
	}
	for i, c := range columns {
		standIn.Columns[i].Column = c
	}
	return standIn, reuse
}
