package fuse

import "github.com/gqc-dev/gqc/ir"

func removeDeadValues(u *unit) {
	for _, region := range u.query.Regions() {
		ir.RemoveDead(*region)
	}
}

// flattenBranches computes both arms of an if and selects, where that is cheap. It is valid
// because ops without effects are total; an arm that can fail keeps its guard.
func flattenBranches(u *unit) {
	for _, region := range u.query.Regions() {
		*region = ir.Rewrite(*region, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
			if v.Op != ir.OpIf || len(v.Results) == 0 || !isCheap(v.Regions[0]) || !isCheap(v.Regions[1]) {
				return nil
			}
			condition := r.Copies(v.Args)[0]
			results, otherwise := r.Inline(v.Regions[0]), r.Inline(v.Regions[1])
			for i := range results {
				results[i] = r.Select(condition, results[i], otherwise[i])
			}
			return results
		})
	}
}

func isCheap(r *ir.Region) bool {
	cheap := true
	r.Walk(func(v *ir.Value) {
		if info := v.Op.Info(); info.Effect || info.Costly || v.Op == ir.OpDiv || v.Op == ir.OpRem {
			cheap = false
		}
	})
	return cheap
}
