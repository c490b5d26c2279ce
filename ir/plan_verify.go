package ir

import (
	"cmp"
	"fmt"
	"slices"
)

// VerifyPlan checks what every pass may assume of a plan, and must keep true:
//
//   - it is a tree, in which each column is made by one operator;
//   - an expression uses only the columns that reach it, and agrees with them on type and nullability;
//   - a column has its definition's type, though a pass may know better than the expression that it is never NULL;
//   - conditions are booleans, and aggregate and window calls stand only in their operators.
//
// With correlated set, the right side of a join may also use the columns of its left.
func VerifyPlan(p *Plan, correlated bool) error {
	v := &planVerifier{correlated: correlated, met: map[Node]bool{}, made: map[*Column]bool{}, shared: map[*Shared][]*Column{}}
	for _, s := range slices.Backward(p.Shared()) {
		v.shared[s] = v.operator(s.Input, nil)
	}
	reaching := newReach(v.operator(p.Root, nil), nil)
	for _, output := range p.Output {
		if !reaching.has(output.Column) {
			v.failf("the result's column %s does not reach it", output.Column)
		}
	}
	return v.err
}

type planVerifier struct {
	correlated bool
	met        map[Node]bool
	made       map[*Column]bool
	shared     map[*Shared][]*Column
	current    Node
	err        error // the first
}

// reach is the columns that an expression may use: its operator's, and those of the queries around it.
type reach struct {
	columns []*Column
	set     map[*Column]bool // made when first needed
	outer   *reach
}

func newReach(columns []*Column, outer *reach) *reach { return &reach{columns: columns, outer: outer} }

func (r *reach) has(c *Column) bool {
	if r == nil {
		return false
	}
	// Most expressions use what the operator just below has made, so a long chain of those needs no sets.
	const recent = 16
	if slices.Contains(r.columns[max(len(r.columns)-recent, 0):], c) {
		return true
	}
	if r.set == nil {
		r.set = make(map[*Column]bool, len(r.columns))
		for _, own := range r.columns {
			r.set[own] = true
		}
	}
	return r.set[c] || r.outer.has(c)
}

func (v *planVerifier) failf(format string, args ...any) {
	problem := fmt.Errorf(format, args...)
	if v.current != nil {
		problem = fmt.Errorf("%T: %w", v.current, problem)
	}
	v.err = cmp.Or(v.err, problem)
}

// operator checks a tree, and returns the columns of its rows.
func (v *planVerifier) operator(n Node, outer *reach) []*Column {
	if _, isOneRow := n.(*OneRow); v.met[n] && !isOneRow {
		v.failf("a %T has two parents", n)
		return nil
	}
	v.met[n] = true
	var passed []*Column
	switch n := n.(type) {
	case *Join:
		passed = v.join(n, outer)
	case *Union:
		v.union(n, outer)
	case *Scan:
		v.conditions(n, n.Hints, newReach(n.Columns, outer))
	case *Reference:
		v.definitions(n, n.Columns, newReach(v.shared[n.Shared], nil), Call)
	case *Recursion:
		v.union(&Union{Branches: []Branch{n.Base, n.Step}, Columns: n.Columns}, outer)
	case *OneRow, *Working:
	default:
		passed = v.unary(n, outer)
	}
	v.current = n
	for _, c := range n.Defines() {
		if v.made[*c] {
			v.failf("%s is made twice", *c)
		}
		v.made[*c] = true
		passed = append(passed, *c)
	}
	v.current = nil
	return passed
}

// unary checks an operator with one input, and returns the input's columns that it passes on.
func (v *planVerifier) unary(n Node, outer *reach) []*Column {
	input := v.operator(*n.Inputs()[0], outer)
	reaching := newReach(input, outer)
	switch n := n.(type) {
	case *Filter:
		v.conditions(n, n.Conditions, reaching)
	case *Project:
		v.definitions(n, n.Columns, reaching, Call)
	case *Window:
		v.definitions(n, n.Calls, reaching, WindowCall)
	case *Aggregate:
		v.definitions(n, n.Keys, reaching, Call)
		v.definitions(n, n.Aggregates, reaching, AggregateCall)
		return nil
	default:
		v.current = n
		for _, e := range n.Exprs() {
			v.expression(*e, reaching)
		}
	}
	return input
}

func (v *planVerifier) join(n *Join, outer *reach) []*Column {
	left := slices.Clip(v.operator(n.Left, outer))
	seenFromRight := outer
	if v.correlated {
		seenFromRight = newReach(left, outer)
	}
	right := v.operator(n.Right, seenFromRight)
	both, leftOnly, rightOnly := slices.Concat(left, right), newReach(left, outer), newReach(right, seenFromRight)
	v.conditions(n, n.Conditions, newReach(both, outer))
	v.definitions(n, n.PaddedLeft, leftOnly, Call)
	v.definitions(n, n.PaddedRight, rightOnly, Call)
	for _, key := range n.Keys {
		v.expression(key.Left, leftOnly)
		v.expression(key.Right, rightOnly)
		if key.Left.Type != key.Right.Type {
			v.failf("the keys %s and %s differ in type", key.Left, key.Right)
		}
	}
	switch n.Kind {
	case Inner:
		return both
	case Full:
		return nil
	}
	return left
}

func (v *planVerifier) union(n *Union, outer *reach) {
	for _, branch := range n.Branches {
		reaching := newReach(v.operator(branch.Input, outer), outer)
		v.current = n
		if len(branch.Values) != len(n.Columns) {
			v.failf("a branch has %d values for %d columns", len(branch.Values), len(n.Columns))
			return
		}
		for i, value := range branch.Values {
			v.definitions(n, []Definition{{n.Columns[i], value}}, reaching, Call)
		}
	}
}

func (v *planVerifier) conditions(n Node, conditions []*Expr, reaching *reach) {
	v.current = n
	for _, e := range conditions {
		v.expression(e, reaching)
		if e.Type.Kind != Boolean {
			v.failf("the condition %s is a %s", e, e.Type)
		}
	}
}

// definitions checks those of one kind: aggregate calls, window calls, or for Call any other expressions.
func (v *planVerifier) definitions(n Node, definitions []Definition, reaching *reach, kind ExprKind) {
	v.current = n
	for _, d := range definitions {
		parts := []*Expr{d.Expr}
		if kind != Call {
			parts = d.Expr.Args
			if d.Expr.Kind != kind {
				v.failf("%s is the wrong kind of call", d.Expr)
			}
		}
		for _, part := range parts {
			v.expression(part, reaching)
		}
		if !suits(d.Expr.Type, d.Column.Type) {
			v.failf("%s, a %s, is defined as %s, a %s", d.Column, d.Column.Type, d.Expr, d.Expr.Type)
		}
	}
}

// suits reports whether a value may be taken for one of a type. A NULL of no type suits any, also within a nested one.
func suits(from, to Type) bool {
	if from.IsNested() && from.Kind == to.Kind {
		return slices.EqualFunc(from.Fields(), to.Fields(), func(a, b Field) bool { return suits(a.Type, b.Type) || a.Type == Integer.Type() && b.Type.Kind == Null })
	}
	return from == to || from.Kind == Null
}

func (v *planVerifier) expression(e *Expr, reaching *reach) {
	e.Walk(func(part *Expr) {
		switch {
		case part.Kind == AggregateCall || part.Kind == WindowCall:
			v.failf("%s stands outside its operator", part)
		case part.Kind != ColumnRef:
		case !reaching.has(part.Column):
			v.failf("%s uses %s, which does not reach it", e, part.Column)
		case !suits(part.Column.Type, part.Type) || part.Column.Nullable && !part.Nullable:
			v.failf("%s, a %s, is used as a %s", part.Column, part.Column.Field, Field{"", part.Type, part.Nullable})
		}
	})
}
