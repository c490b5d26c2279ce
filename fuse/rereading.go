package fuse

import "github.com/gqc-dev/gqc/ir"

// Some rewrites read their input several times, to spare a sort. This file says when that pays.

// manyRows is the least input for which a plan of several passes is worth its kernels.
const manyRows = 1 << 17

// passesPay reports whether input is worth several passes: it has many rows, and at least so many in a typical group.
func passesPay(plan *ir.Plan, input ir.Node, keys []*ir.Expr, least float64) bool {
	if !hasRoomForPasses(plan) {
		return false
	}
	e := estimatorOf(plan, input)
	return e.rows(input) >= manyRows && e.groupSize(input, keys) >= least
}

// hasRoomForPasses reports whether a plan is so far from having too many pipelines that a rewrite may add some for speed.
func hasRoomForPasses(plan *ir.Plan) bool {
	pipelines := 0
	plan.Walk(func(n ir.Node) {
		switch n.(type) {
		case *ir.Filter, *ir.Project:
		default:
			pipelines++
		}
	})
	return pipelines < maxPipelines/4
}

// groupSize is how many rows a group has. Where statistics cannot tell a key from a unique one, it has a hundred values:
// few queries ask for a quantile, or the first few, of groups that have one row.
func (e *estimator) groupSize(n ir.Node, keys []*ir.Expr) float64 {
	const guessedValues = 100
	counted, guessed := ir.Partition(keys, func(key *ir.Expr) bool {
		c := e.origin(key)
		return c != nil && c.Statistics.Distinct > 0 || e.domain(key) < guessedValues
	})
	size := e.rows(n) / e.groups(n, counted)
	for range guessed {
		size /= guessedValues
	}
	return size
}
