package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// need is what of a nested value is looked at. That of a list is that of its elements. A nil need is for no field.
type need struct {
	all    bool
	fields map[int]*need
}

var everything = &need{all: true}

func (n *need) with(other *need) *need {
	switch {
	case n == nil || other != nil && other.all:
		return other
	case other == nil || n.all:
		return n
	}
	both := &need{fields: map[int]*need{}}
	for _, side := range []*need{n, other} {
		for index, field := range side.fields {
			both.fields[index] = field.with(both.fields[index])
		}
	}
	return both
}

// narrowed returns t with a bare NULL in the place of each field that is not needed, which a scan then does not read.
func (n *need) narrowed(t ir.Type) ir.Type {
	if !t.IsNested() || t.Kind == ir.Map || t.IsTuple() || n != nil && n.all {
		return t
	}
	fields := slices.Clone(t.Fields())
	if t.IsList() {
		fields[0].Type = n.narrowed(fields[0].Type)
		return t.WithFields(fields...)
	}
	for i := range fields {
		if n != nil && n.fields[i] != nil {
			fields[i].Type = n.fields[i].narrowed(fields[i].Type)
		} else {
			fields[i].Type, fields[i].Nullable = ir.Null.Type(), true
		}
	}
	return t.WithFields(fields...)
}

// needs has those of a plan's nested columns, and of the variables of the lambdas that are being looked at.
type needs struct {
	columns   map[*ir.Column]*need
	variables map[int64]*need
}

func needsOf(plan *ir.Plan) map[*ir.Column]*need {
	all := needs{map[*ir.Column]*need{}, map[int64]*need{}}
	for _, output := range plan.Output {
		all.note(output.Column.Ref(), everything)
	}
	plan.Walk(all.noteOperator)
	return all.columns
}

func (all needs) noteOperator(node ir.Node) {
	pass := func(definitions ...ir.Definition) {
		for _, d := range definitions {
			all.note(d.Expr, all.columns[d.Column])
		}
	}
	exprs := node.Exprs()
	switch n := node.(type) {
	case *ir.Project:
		pass(n.Columns...)
		exprs = nil
	case *ir.Reference:
		pass(n.Columns...)
	case *ir.Join:
		pass(slices.Concat(n.PaddedLeft, n.PaddedRight)...)
		exprs = (&ir.Join{Conditions: n.Conditions, Keys: n.Keys}).Exprs()
	case *ir.Union:
		for _, branch := range n.Branches {
			for i, c := range n.Columns {
				pass(ir.Definition{Column: c, Expr: branch.Values[i]})
			}
		}
		exprs = nil
	}
	for _, e := range exprs {
		all.note(*e, everything)
	}
}

// note adds what is needed to compute some of e.
func (all needs) note(e *ir.Expr, wanted *need) {
	others := e.Args
	switch {
	case e.Kind == ir.ColumnRef && e.Type.IsNested():
		all.columns[e.Column] = all.columns[e.Column].with(wanted)
	case e.Kind == ir.Variable:
		all.variables[e.Value.Int()] = all.variables[e.Value.Int()].with(wanted)
	case e.Kind != ir.Call:
	case e.Name == "field":
		all.note(e.Args[0], &need{fields: map[int]*need{sqlfunc.FieldIndex(e): wanted.with(&need{})}})
		return
	case e.Name == "element" || e.Name == "list_extract" || e.Name == "list_slice" || e.Name == "cast":
		all.note(e.Args[0], wanted)
		others = e.Args[1:]
	case e.Name == "case":
		for i, arg := range e.Args {
			if i%2 == 0 && i+1 < len(e.Args) {
				all.note(arg, everything)
			} else {
				all.note(arg, wanted)
			}
		}
		return
	case e.Name == "array_length" || e.Name == "is_null":
		all.note(e.Args[0], nil)
		return
	case e.Name == "list_transform":
		all.note(e.Args[0], all.ofElement(e, wanted))
		return
	case e.Name == "list_filter" || e.Name == "list_any":
		all.note(e.Args[0], all.ofElement(e, everything).with(wanted))
		return
	}
	for _, arg := range others {
		all.note(arg, everything)
	}
}

// ofElement returns what a lambda needs of each element, for some of its body.
func (all needs) ofElement(call *ir.Expr, wanted *need) *need {
	number := call.Args[1].Value.Int()
	outer := all.variables[number]
	defer func() { all.variables[number] = outer }()
	all.variables[number] = nil
	all.note(call.Args[3], wanted)
	return all.variables[number]
}
