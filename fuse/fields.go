package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// splitStructs makes a column of each field that is used, where its struct is made. A scan then reads that field as it
// does any column, with its statistics, and a struct of which only fields are used is never read, built or stored.
func splitStructs(u *unit) {
	s := &splitter{plan: u.plan, owners: map[*ir.Column]ir.Node{}, made: map[columnField]*ir.Column{}}
	rewriteNodes(func(_ *ir.Plan, n ir.Node) ir.Node {
		for _, e := range n.Exprs() {
			*e = s.rewrite(*e)
		}
		for _, c := range n.Defines() {
			if (*c).Type.Kind == ir.Struct {
				s.owners[*c] = n
			}
		}
		return n
	})(u)
}

type splitter struct {
	plan   *ir.Plan
	owners map[*ir.Column]ir.Node
	made   map[columnField]*ir.Column
}

type columnField struct {
	of    *ir.Column
	index int
}

func (s *splitter) rewrite(e *ir.Expr) *ir.Expr {
	if len(s.owners) == 0 || len(e.Args) == 0 {
		return e
	}
	e = e.MapArgs(s.rewrite)
	if !e.IsCall("field") {
		return e
	}
	return s.field(e.Args[0], sqlfunc.FieldIndex(e))
}

func (s *splitter) field(of *ir.Expr, index int) *ir.Expr {
	if of.Kind == ir.ColumnRef {
		if c := s.column(columnField{of.Column, index}); c != nil {
			return c.Ref()
		}
	}
	return sqlfunc.Field(of, index)
}

// column returns nil where a field is best taken from its struct.
func (s *splitter) column(f columnField) *ir.Column {
	c, isKnown := s.made[f]
	if !isKnown {
		field := f.of.Type.Fields()[f.index]
		field.Name, field.Nullable = ir.JoinPath(f.of.Name, field.Name), field.Nullable || f.of.Nullable
		c = s.plan.NewColumn(field)
		if !s.define(f, c) {
			c = nil
		}
		s.made[f], s.owners[c] = c, s.owners[f.of]
	}
	return c
}

// define adds c to the operator that makes its struct.
func (s *splitter) define(f columnField, c *ir.Column) bool {
	switch n := s.owners[f.of].(type) {
	case *ir.Scan:
		canBeNamed := ir.CanBeInPath(f.of.Type.Fields()[f.index].Name)
		if canBeNamed {
			n.Columns = append(n.Columns, c)
		}
		return canBeNamed
	case *ir.Project:
		return s.defineAmong(&n.Columns, f, c, true)
	case *ir.Reference:
		return s.defineAmong(&n.Columns, f, c, false)
	case *ir.Join:
		return s.defineAmong(&n.PaddedLeft, f, c, false) || s.defineAmong(&n.PaddedRight, f, c, false)
	case *ir.Union:
		place := slices.Index(n.Columns, f.of)
		for i, branch := range n.Branches {
			n.Branches[i].Values = append(branch.Values, s.field(branch.Values[place], f.index))
		}
		n.Columns = append(n.Columns, c)
		return true
	}
	return false
}

func (s *splitter) defineAmong(definitions *[]ir.Definition, f columnField, c *ir.Column, mayCompute bool) bool {
	i := slices.IndexFunc(*definitions, func(d ir.Definition) bool { return d.Column == f.of })
	if i < 0 {
		return false
	}
	whole := (*definitions)[i].Expr
	value := s.field(whole, f.index)
	computed := mayCompute && whole.IsCall("make_struct")
	if value.Kind != ir.ColumnRef && !computed {
		return false
	}
	*definitions = append(*definitions, ir.Definition{Column: c, Expr: value})
	return true
}
