package fuse

import (
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// mergers names the aggregate that makes a group's value of the values of its parts.
var mergers = map[string]string{"count": "sum", "sum": "sum", "min": "min", "max": "max"}

// partialsOf returns the calls that n's are made of, and whether they can all be merged.
func partialsOf(n *ir.Aggregate) (calls []*ir.Expr, merges bool) {
	merges = true
	for _, d := range n.Aggregates {
		for _, call := range partials(d.Expr) {
			merges = merges && !call.Distinct && mergers[call.Name] != ""
			if !holds(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	return calls, merges
}

func partials(call *ir.Expr) []*ir.Expr {
	if call.Name != "avg" || call.Distinct {
		return []*ir.Expr{call}
	}
	sum := sqlfunc.Must("sum", call.Args[0])
	sum.Pos = call.Pos
	return []*ir.Expr{sum, sqlfunc.Must("count", call.Args[0])}
}

// merged is the call that merges a partial call's values.
func merged(call, value *ir.Expr) *ir.Expr {
	merger := sqlfunc.Must(mergers[call.Name], value)
	merger.Pos = call.Pos
	return merger
}

// fromPartials computes a call from the values of its partial ones, merged or not.
func fromPartials(call *ir.Expr, valueOf func(partial *ir.Expr) *ir.Expr) *ir.Expr {
	var parts []*ir.Expr
	for _, partial := range partials(call) {
		// Counts that were summed are wider, which always converts.
		part, _ := sqlfunc.Cast(valueOf(partial), partial.Type, partial.Pos)
		parts = append(parts, orEmpty(partial, part))
	}
	if len(parts) > 1 {
		return sqlfunc.Must("mean_of", parts...)
	}
	return parts[0]
}
