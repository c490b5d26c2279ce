package frontend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// parameters infers each parameter's type from the types that its uses are cast to.
// Until it has one, a parameter binds like a NULL, which adapts to anything.
type parameters struct {
	all    []*parameter
	byName map[string]*parameter
	// given is what the caller knows of the values, as Bind takes it.
	given []ir.Field
	// isAheadOfTime is set if the query will not be bound again for a value that its parameter cannot hold.
	isAheadOfTime bool
	changed       bool
}

type parameter struct {
	ir.Param
	pos ir.Pos
	// isValue is set once it is used as anything but a model.
	isValue bool
	// isScalar is set once it is used as a single value. IS NULL tells neither that nor List.
	isScalar bool
	// hasOwnType is set if its type is that of its value, and not that of its uses.
	hasOwnType bool

	// These are gathered while it has no type, and the first that is not empty decides.
	wanted    []*ir.Expr // the casts of it
	suggested []*ir.Expr // the types that suit the open calls around it, where those are cast
	beside    []ir.Type  // of the numbers that are written in those calls
}

func (ps *parameters) find(name string) *parameter { return ps.byName[strings.ToLower(name)] }

func (ps *parameters) add(p *parameter) {
	if ps.byName == nil {
		ps.byName = map[string]*parameter{}
	}
	ps.byName[strings.ToLower(p.Name)] = p
	ps.all = append(ps.all, p)
}

// parameter binds a use that suits both a list and a single value.
func (b *binder) parameter(n *ast.ParameterExpression) *ir.Expr {
	p := b.parameterNamed(n)
	switch {
	case p.Clock:
		return b.clockClash(n)
	case p.IsModel():
		return b.errorf(n, "$%s is used both as a model and as a value", p.Name)
	}
	p.isValue = true
	return &ir.Expr{Kind: ir.ParamRef, Name: p.Name, Type: p.Type, Nullable: p.Nullable, Pos: b.pos(n)}
}

func (b *binder) parameterNamed(n *ast.ParameterExpression) *parameter {
	name := n.Identifier()
	p := b.params.find(name)
	if p == nil {
		p = &parameter{Param: ir.Param{Field: ir.Field{Name: name}}, pos: b.pos(n)}
		for _, given := range b.params.given {
			if strings.EqualFold(given.Name, name) {
				p.Type, p.Nullable, p.hasOwnType = given.Type, given.Nullable, given.Type.Kind != ir.Null
			}
		}
		b.params.add(p)
	}
	return p
}

func (b *binder) scalarParameter(n *ast.ParameterExpression) *ir.Expr {
	e := b.parameter(n)
	p := b.params.find(n.Identifier())
	if p.List {
		return b.mixedUse(n)
	}
	p.isScalar = true
	return e
}

func (b *binder) listParameter(n *ast.ParameterExpression) *ir.Expr {
	b.typeByUse(n)
	e := b.parameter(n)
	p := b.params.find(n.Identifier())
	if p.isScalar {
		return b.mixedUse(n)
	}
	p.List = !p.Clock && !p.IsModel()
	return e
}

// typeByUse drops the nested type of a parameter's value, where the SQL says what it wants: the value is then converted exactly, or refused.
func (b *binder) typeByUse(n *ast.ParameterExpression) {
	p := b.parameterNamed(n)
	if p.hasOwnType && p.Type.IsNested() {
		p.Type, p.hasOwnType = ir.Null.Type(), false
		b.params.changed = true
	}
}

func (b *binder) mixedUse(n *ast.ParameterExpression) *ir.Expr {
	return b.errorf(n, "$%s is used both as a list and as a single value", n.Identifier())
}

// inListParameter binds "x IN $list". The list's elements take the type of x.
func (s scope) inListParameter(x ast.Expr, list *ast.ParameterExpression) *ir.Expr {
	e := s.call(list, "in", s.expr(x), s.listParameter(list))
	if s.refuseIntervals(s.pos(list), "in a list parameter", e.Args...) {
		return invalid
	}
	if e != invalid && e.Args[1].IsCall("cast") && e.Args[1].Args[0].Type.Kind != ir.Null {
		return s.errorf(list, "$%s is a list of %s elsewhere; cast this value to that type", list.Identifier(), e.Args[1].Args[0].Type)
	}
	return e
}

// equalsAnyOf binds "x = ANY($list)", which in DuckDB is false, and not NULL, where the list is NULL or empty.
func (s scope) equalsAnyOf(x ast.Expr, list *ast.ParameterExpression) *ir.Expr {
	in := s.inListParameter(x, list)
	if in == invalid || !in.Nullable {
		return in
	}
	return s.call(list, "and", s.call(list, "has_elements", s.listParameter(list)), in)
}

// learn notes what a call that has just been typed says of the parameters among its arguments.
// It refuses to round one that has its value's type.
func (ps *parameters) learn(call *ir.Expr) error {
	for i, arg := range append([]*ir.Expr{call}, call.Args...) {
		ref := arg
		if arg.IsCall("cast") || arg.IsCall("cast_text") || arg.IsCall("cast_nested") || arg.IsCall("try_cast") {
			ref = arg.Args[0]
		}
		if isOpen(ref) && ref.Kind == ir.Call {
			ps.suggest(ref, arg.Type)
		}
		if ref.Kind != ir.ParamRef {
			continue
		}
		p := ps.find(ref.Name)
		meetsDouble := arg != call && arg.Type.Kind == ir.Double || p.Type.IsNested()
		if p.hasOwnType && !arg.Type.Covers(p.Type) && !meetsDouble {
			return fmt.Errorf("$%s is a %s, and this takes a %s", p.Name, p.Type, arg.Type)
		}
		if p.Type.Kind == ir.Null && !arg.Type.Has(isBareNull) {
			p.wanted = append(p.wanted, arg)
		}
		testsForNull := call.IsCall("is_null") || call.IsCall("not_distinct") || call.IsCall("coalesce") && i < len(call.Args)
		if testsForNull && !p.Nullable && !p.Clock {
			p.Nullable, ps.changed = true, true
		}
	}
	return nil
}

// settle gives types to parameters, and reports whether anything is new.
// Weaker evidence waits for a round in which stronger evidence has nothing to say.
func (ps *parameters) settle() bool {
	typed := ps.settleBy(func(p *parameter) ir.Type { return commonOrFirst(p.wanted) }) ||
		ps.settleBy(func(p *parameter) ir.Type { return commonOrFirst(p.suggested) }) ||
		ps.settleBy(ps.typeBesideNumbers)
	for _, p := range ps.all {
		p.wanted, p.suggested, p.beside = nil, nil, nil
	}
	changed := typed || ps.changed
	ps.changed = false
	return changed
}

func (ps *parameters) settleBy(typeOf func(*parameter) ir.Type) (changed bool) {
	for _, p := range ps.all {
		if p.Type.Kind == ir.Null {
			p.Type = sqlfunc.WithNulls(typeOf(p), !ps.isAheadOfTime)
			changed = changed || p.Type.Kind != ir.Null
		}
	}
	return changed
}

func commonOrFirst(uses []*ir.Expr) ir.Type {
	if len(uses) == 0 {
		return ir.Null.Type()
	}
	t, err := sqlfunc.CommonType(uses, true)
	if err != nil {
		return uses[0].Type // the next round reports the use that does not fit
	}
	return t
}

func (ps *parameters) reportUntyped(r *reporter) {
	for _, p := range ps.all {
		if p.Type.Kind == ir.Null {
			r.errorAt(p.pos, "cannot tell the type of $%s; cast it, as in $%[1]s::INTEGER", p.Name)
		}
	}
}

// declared returns the parameters in the order of their text.
func (ps *parameters) declared() (params []ir.Param) {
	slices.SortStableFunc(ps.all, func(a, b *parameter) int { return comparePositions(a.pos, b.pos) })
	for _, p := range ps.all {
		params = append(params, p.Param)
	}
	return params
}

// written returns the parameters that stand in the text.
func (ps *parameters) written() []*parameter {
	return slices.DeleteFunc(slices.Clone(ps.all), func(p *parameter) bool { return !p.IsWritten() })
}
