package frontend

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/ir"
)

// lineage follows the Go types of a schema's columns through a plan, as far as values stay what they were.
type lineage struct {
	schema *Schema
	// known has the type, or nil, of each column that is scanned or was asked for.
	known map[*ir.Column]*GoType
	// sources has the expressions that give each other column its values.
	sources map[*ir.Column][]*ir.Expr
	exprs   []*ir.Expr
	shared  map[*ir.Shared]bool
}

func inheritGoTypes(plan *ir.Plan, schema *Schema) GoTypes {
	l := &lineage{schema: schema, known: map[*ir.Column]*GoType{}, sources: map[*ir.Column][]*ir.Expr{}, shared: map[*ir.Shared]bool{}}
	l.visit(plan.Root)
	types := GoTypes{Params: map[string]*GoType{}}
	for _, output := range plan.Output {
		types.Columns = append(types.Columns, l.typeOf(output.Column.Ref()))
	}
	compared := l.comparedWith()
	for _, p := range plan.Params {
		t := agreed(compared[p.Name])
		if t == nil {
			continue
		}
		if p.List {
			t = &GoType{Type: gotype.SliceOf(t.Type), For: ir.ListType(t.For, false)}
		}
		types.Params[p.Name] = t
	}
	return types
}

func (l *lineage) visit(node ir.Node) {
	var definitions []ir.Definition
	switch n := node.(type) {
	case *ir.Scan:
		for _, c := range n.Columns {
			l.known[c] = l.schema.GoType(n.Table, c.Name)
		}
	case *ir.Project:
		definitions = n.Columns
	case *ir.Aggregate:
		definitions = slices.Concat(n.Keys, n.Aggregates)
	case *ir.Window:
		definitions = n.Calls
	case *ir.Join:
		definitions = slices.Concat(n.PaddedLeft, n.PaddedRight)
	case *ir.Union:
		for _, branch := range n.Branches {
			for i, c := range n.Columns {
				definitions = append(definitions, ir.Definition{Column: c, Expr: branch.Values[i]})
			}
		}
	case *ir.Reference:
		definitions = n.Columns
		if !l.shared[n.Shared] {
			l.shared[n.Shared] = true
			l.visit(n.Shared.Input)
		}
	}
	for _, d := range definitions {
		l.sources[d.Column] = append(l.sources[d.Column], d.Expr)
	}
	for _, e := range node.Exprs() {
		if *e != nil {
			l.exprs = append(l.exprs, *e)
		}
	}
	for _, input := range node.Inputs() {
		l.visit(*input)
	}
}

// pickingCalls give the value that their first argument has in some row.
var pickingCalls = []string{"min", "max", "any_value", "arg_min", "arg_max", "mode", "first_value", "last_value", "nth_value"}

func (l *lineage) typeOf(e *ir.Expr) *GoType {
	var t *GoType
	switch {
	case e.Kind == ir.ColumnRef:
		t = l.typeOfColumn(e.Column)
	case e.IsCall("coalesce"):
		t = l.typeOfAll(e.Args)
	case e.Kind == ir.AggregateCall && (e.Name == "first" || e.Name == "last"): // whose first argument says which rows count
		t = l.typeOf(e.Args[1])
	case (e.Kind == ir.AggregateCall || e.Kind == ir.WindowCall) && slices.Contains(pickingCalls, e.Name):
		t = l.typeOf(e.Args[0])
	}
	if t == nil || t.For != e.Type {
		return nil
	}
	return t
}

func (l *lineage) typeOfColumn(c *ir.Column) *GoType {
	t, isKnown := l.known[c]
	if !isKnown {
		t = l.typeOfAll(l.sources[c])
		l.known[c] = t
	}
	return t
}

func (l *lineage) typeOfAll(exprs []*ir.Expr) *GoType {
	types := make([]*GoType, len(exprs))
	for i, e := range exprs {
		types[i] = l.typeOf(e)
	}
	return agreed(types)
}

// agreed returns nil unless all the types are one.
func agreed(types []*GoType) *GoType {
	differs := func(t *GoType) bool { return t == nil || t.Text != types[0].Text }
	if len(types) == 0 || slices.ContainsFunc(types, differs) {
		return nil
	}
	return types[0]
}

// comparedWith returns, by each parameter's name, the types of the values that it is compared with.
func (l *lineage) comparedWith() map[string][]*GoType {
	types := map[string][]*GoType{}
	note := func(param, other *ir.Expr) {
		if param.Kind != ir.ParamRef {
			return
		}
		if t := l.typeOf(other); t != nil {
			types[param.Name] = append(types[param.Name], t)
		}
	}
	for _, e := range l.exprs {
		e.Walk(func(call *ir.Expr) {
			if call.Kind != ir.Call || !slices.Contains(comparingCalls, call.Name) {
				return
			}
			for _, arg := range call.Args[1:] {
				note(arg, call.Args[0])
				note(call.Args[0], arg)
			}
		})
	}
	return types
}
