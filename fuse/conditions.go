package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// connect joins conditions by "and" or "or".
func connect(name string, operands []*ir.Expr) *ir.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	return sqlfunc.Must(name, operands...)
}

// same is the condition that two values are equal or both NULL.
func same(a, b *ir.Expr) *ir.Expr {
	if a.Nullable && b.Nullable {
		return sqlfunc.Must("not_distinct", a, b)
	}
	return sqlfunc.Must("=", a, b)
}

func isKnown(e *ir.Expr) *ir.Expr { return sqlfunc.Must("not", sqlfunc.Must("is_null", e)) }

// onlyIf is e where a condition is true, and else NULL.
func onlyIf(condition, e *ir.Expr) *ir.Expr {
	return sqlfunc.Must("case", condition, e, ir.NullLiteral(e.Type))
}

func isEquality(e *ir.Expr) bool { return e.IsCall("=") || e.IsCall("not_distinct") }

func holds(conditions []*ir.Expr, e *ir.Expr) bool { return slices.ContainsFunc(conditions, e.Equal) }

// conjuncts splits conditions at their ANDs, and at ORs under a NOT, and drops the repeats.
func conjuncts(conditions []*ir.Expr) (all []*ir.Expr) {
	var add func(e *ir.Expr)
	seen := map[uint64][]*ir.Expr{}
	add = func(e *ir.Expr) {
		e = folded(e, zone.All)
		switch {
		case e.IsCall("and"):
			for _, arg := range e.Args {
				add(arg)
			}
		case e.IsCall("not") && e.Args[0].IsCall("or"):
			for _, arg := range e.Args[0].Args {
				add(sqlfunc.Must("not", arg))
			}
		case e.IsCall("not") && e.Args[0].IsCall("not"):
			add(e.Args[0].Args[0])
		case !e.Equal(ir.BooleanLiteral(true)):
			if hash := e.Hash(); !holds(seen[hash], e) {
				all = append(all, e)
				seen[hash] = append(seen[hash], e)
			}
		}
	}
	for _, e := range conditions {
		add(e)
	}
	return all
}

// cannotFail reports whether e is so plain that it may be computed for rows that the query would spare it.
func cannotFail(e *ir.Expr) bool {
	plain := e.Kind != ir.Call || isComparison(e) || e.IsCall("like") && len(e.Args) == 2 ||
		e.IsCall("cast") && e.Type.Covers(e.Args[0].Type) ||
		slices.Contains([]string{"and", "or", "not", "in", "is_null", "not_distinct", "field", "element", "array_length", "list_extract"}, e.Name)
	return plain && !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !cannotFail(arg) })
}

// factorDisjunction turns (a AND b) OR (a AND c) into a AND (b OR c), which also holds with NULLs.
// An a that can fail stays behind its guards.
func factorDisjunction(e *ir.Expr) *ir.Expr {
	if !e.IsCall("or") || len(e.Args) < 2 {
		return e
	}
	common, _ := ir.Partition(e.Args[0].Conjuncts(), func(c *ir.Expr) bool {
		return cannotFail(c) && !slices.ContainsFunc(e.Args[1:], func(other *ir.Expr) bool { return !holds(other.Conjuncts(), c) })
	})
	if len(common) == 0 {
		return e
	}
	var alternatives []*ir.Expr
	for _, arg := range e.Args {
		_, rest := ir.Partition(arg.Conjuncts(), func(c *ir.Expr) bool { return holds(common, c) })
		if len(rest) == 0 {
			return connect("and", common)
		}
		alternatives = append(alternatives, connect("and", rest))
	}
	return connect("and", append(common, connect("or", alternatives)))
}

// implied returns conditions on one side of a join that are true wherever all those given are.
func implied(conditions []*ir.Expr, side columnSet) (found []*ir.Expr) {
	for _, e := range conditions {
		if e.IsCall("or") && !side.covers(e) {
			found = append(found, outOfDisjunction(e, side)...)
		}
		if e.IsCall("=") {
			found = append(found, acrossEquality(conditions, e.Args[0], e.Args[1], side)...)
			found = append(found, acrossEquality(conditions, e.Args[1], e.Args[0], side)...)
		}
	}
	return found
}

// outOfDisjunction keeps what each alternative asks of one side, if every one asks something.
func outOfDisjunction(e *ir.Expr, side columnSet) []*ir.Expr {
	var alternatives []*ir.Expr
	for _, arg := range e.Args {
		own, _ := ir.Partition(arg.Conjuncts(), func(c *ir.Expr) bool { return side.owns(c) && cannotFail(c) })
		if len(own) == 0 {
			return nil
		}
		if alternative := connect("and", own); !holds(alternatives, alternative) {
			alternatives = append(alternatives, alternative)
		}
	}
	return []*ir.Expr{connect("or", alternatives)}
}

// acrossEquality gives a value of one side the comparisons with constants that its equal has.
func acrossEquality(conditions []*ir.Expr, from, to *ir.Expr, side columnSet) (found []*ir.Expr) {
	if !side.owns(to) || !cannotFail(to) || isRowless(from) {
		return nil
	}
	for _, e := range conditions {
		if (isComparison(e) || e.IsCall("in")) && e.Args[0].Equal(from) && allRowless(e.Args[1:]) {
			copied := *e
			copied.Args = append([]*ir.Expr{to}, e.Args[1:]...)
			copied.Nullable = e.Nullable || to.Nullable
			found = append(found, &copied)
		}
	}
	return found
}

// rejectsNulls reports whether e cannot be true when all the columns are NULL.
func (set columnSet) rejectsNulls(e *ir.Expr) bool {
	switch {
	case e.IsCall("and"):
		return slices.ContainsFunc(e.Args, set.rejectsNulls)
	case e.IsCall("or"):
		return !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !set.rejectsNulls(arg) })
	case e.IsCall("not") && e.Args[0].IsCall("is_null"):
		return set.makesNull(e.Args[0].Args[0])
	}
	return set.makesNull(e)
}

func (set columnSet) makesNull(e *ir.Expr) bool {
	if e.IsCall("in") || e.IsCall("only") {
		return set.makesNull(e.Args[0])
	}
	return e.Kind == ir.ColumnRef && set[e.Column] || sqlfunc.IsStrict(e) && slices.ContainsFunc(e.Args, set.makesNull)
}
