package ir

import (
	"maps"
	"slices"
)

// WalkNodes calls visit on n and then on every operator below it. It does not enter a Shared.
func WalkNodes(n Node, visit func(Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		WalkNodes(*input, visit)
	}
}

// AnyExpr reports whether an expression of n, or of an operator below it, passes a test.
func AnyExpr(n Node, test func(*Expr) bool) bool {
	return slices.ContainsFunc(n.Exprs(), func(e **Expr) bool { return test(*e) }) ||
		slices.ContainsFunc(n.Inputs(), func(input *Node) bool { return AnyExpr(*input, test) })
}

// Shared returns what the plan's references read, each after all that refer to it.
func (p *Plan) Shared() (all []*Shared) {
	var enter func(Node)
	seen := map[*Shared]bool{}
	enter = func(n Node) {
		if r, ok := n.(*Reference); ok && !seen[r.Shared] {
			seen[r.Shared] = true
			WalkNodes(r.Shared.Input, enter)
			all = append(all, r.Shared)
		}
	}
	WalkNodes(p.Root, enter)
	slices.Reverse(all)
	return all
}

// Roots returns the places that hold the plan's root and the input of each Shared, in that order.
func (p *Plan) Roots() []*Node {
	roots := []*Node{&p.Root}
	for _, s := range p.Shared() {
		roots = append(roots, &s.Input)
	}
	return roots
}

// Walk calls visit on every operator of the plan, before any whose columns it can use.
func (p *Plan) Walk(visit func(Node)) {
	for _, root := range p.Roots() {
		WalkNodes(*root, visit)
	}
}

// ColumnsOf returns the columns that n's rows have.
func ColumnsOf(n Node) []*Column { return appendColumns(nil, n) }

func appendColumns(columns []*Column, n Node) []*Column {
	passed := n.Inputs()
	switch n := n.(type) {
	case *Aggregate, *Union, *Recursion:
		passed = nil
	case *Join:
		if n.Kind == Full {
			passed = nil
		} else if n.Kind != Inner {
			passed = passed[:1]
		}
	}
	for _, input := range passed {
		columns = appendColumns(columns, *input)
	}
	for _, c := range n.Defines() {
		columns = append(columns, *c)
	}
	return columns
}

// FreeColumns returns the columns that n and the operators below it use, and do not make.
func FreeColumns(n Node) (free []*Column) {
	known := map[*Column]bool{nil: true}
	WalkNodes(n, func(n Node) {
		for _, c := range n.Defines() {
			known[*c] = true
		}
	})
	WalkNodes(n, func(n Node) {
		for _, e := range n.Exprs() {
			(*e).Walk(func(part *Expr) {
				if part.Kind == ColumnRef && !known[part.Column] {
					known[part.Column] = true
					free = append(free, part.Column)
				}
			})
		}
	})
	return free
}

// Substitution gives columns other values.
type Substitution map[*Column]*Expr

// SubstitutionOf replaces each definition's column by its expression.
func SubstitutionOf(definitions []Definition) Substitution {
	s := Substitution{}
	for _, d := range definitions {
		s[d.Column] = d.Expr
	}
	return s
}

// Apply returns e with the columns replaced. Where one that could not be NULL now can, so can what uses it.
func (s Substitution) Apply(e *Expr) *Expr {
	if e.Kind == ColumnRef && s[e.Column] != nil {
		return s[e.Column]
	}
	if len(e.Args) == 0 {
		return e
	}
	applied := e.MapArgs(s.Apply)
	for i, arg := range applied.Args {
		applied.Nullable = applied.Nullable || arg.Nullable && !e.Args[i].Nullable && e.Kind == Call
	}
	return applied
}

// ApplyTo replaces the columns in an operator's own expressions.
func (s Substitution) ApplyTo(n Node) {
	for _, e := range n.Exprs() {
		*e = s.Apply(*e)
	}
}

// Clone copies a tree, with new columns, and with those from outside replaced as free says.
// The result maps each of the tree's columns to its copy.
func (p *Plan) Clone(n Node, free Substitution) (Node, Substitution) {
	copies := Substitution{}
	maps.Copy(copies, free)
	var clone func(Node) Node
	clone = func(n Node) Node {
		n = n.shallow()
		for _, input := range n.Inputs() {
			*input = clone(*input)
		}
		copies.ApplyTo(n)
		for _, c := range n.Defines() {
			copied := p.NewColumn((*c).Field)
			copied.Statistics, copies[*c] = (*c).Statistics, copied.Ref()
			*c = copied
		}
		return n
	}
	return clone(n), copies
}

// Reuse makes another use of some rows, and maps their columns to that use's.
type Reuse func() (Node, Substitution)

// Share lets some columns of n be used several times. If it depends on columns or a recursion from outside, each use is a copy.
func (p *Plan) Share(n Node, columns []*Column, pinned bool) Reuse {
	if len(FreeColumns(n)) > 0 || len(FreeRecursions(n)) > 0 {
		return func() (Node, Substitution) { return p.Clone(n, nil) }
	}
	p.shared++
	shared := &Shared{ID: p.shared, Input: n, Pinned: pinned}
	return func() (Node, Substitution) {
		r, copies := &Reference{Shared: shared}, Substitution{}
		for _, c := range columns {
			d := p.Define(c.Ref())
			r.Columns = append(r.Columns, d)
			copies[c] = d.Column.Ref()
		}
		return r, copies
	}
}
