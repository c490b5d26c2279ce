package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// parameters infers each parameter's type from the types that its uses are cast to.
// Until it has one, a parameter binds like a NULL, which adapts to anything.
type parameters struct {
	all        []*parameter
	acceptNull []string
	changed    bool
}

type parameter struct {
	ir.Param
	pos    ir.Pos
	wanted []*ir.Expr // the casts of it, while it has no type
}

func (ps *parameters) find(name string) *parameter {
	for _, p := range ps.all {
		if strings.EqualFold(p.Name, name) {
			return p
		}
	}
	return nil
}

func (b *binder) parameter(n *ast.ParameterExpression, list bool) *ir.Expr {
	name := n.Identifier()
	p := b.params.find(name)
	if p == nil {
		nullable := !list && slices.ContainsFunc(b.params.acceptNull, func(s string) bool { return strings.EqualFold(s, name) })
		p = &parameter{Param: ir.Param{Field: ir.Field{Name: name, Nullable: nullable}, List: list}, pos: b.pos(n)}
		b.params.all = append(b.params.all, p)
	}
	if p.Clock {
		return b.clockClash(n)
	} else if p.List != list {
		return b.errorf(n, "$%s is used both as a list and as a single value", name)
	}
	return &ir.Expr{Kind: ir.ParamRef, Name: p.Name, Type: p.Type, Nullable: p.Nullable, Pos: b.pos(n)}
}

// learn notes what a call that has just been typed says of the parameters among its arguments.
func (ps *parameters) learn(call *ir.Expr) {
	for i, arg := range append([]*ir.Expr{call}, call.Args...) {
		ref := arg
		if arg.IsCall("cast") {
			ref = arg.Args[0]
		}
		if ref.Kind != ir.ParamRef {
			continue
		}
		p := ps.find(ref.Name)
		if p.Type.Kind == ir.Null && arg.Type.Kind != ir.Null {
			p.wanted = append(p.wanted, arg)
		}
		testsForNull := call.IsCall("is_null") || call.IsCall("not_distinct") || call.IsCall("coalesce") && i < len(call.Args)
		if testsForNull && !p.Nullable && !p.Clock {
			p.Nullable, ps.changed = true, true
		}
	}
}

// settle gives types to the parameters that were cast, and reports whether anything is new.
func (ps *parameters) settle() bool {
	changed := ps.changed
	for _, p := range ps.all {
		if len(p.wanted) == 0 {
			continue
		}
		var err error
		if p.Type, err = sqlfunc.CommonType(p.wanted, true); err != nil {
			p.Type = p.wanted[0].Type // the next round reports the use that does not fit
		}
		p.wanted, changed = nil, true
	}
	ps.changed = false
	return changed
}

func (ps *parameters) reportUntyped(r *reporter) {
	for _, p := range ps.all {
		switch p.Type.Kind {
		case ir.Null:
			r.errorAt(p.pos, "cannot tell the type of $%s; cast it, as in $%[1]s::INTEGER", p.Name)
		case ir.Interval:
			r.errorAt(p.pos, "$%s cannot be an INTERVAL; write INTERVAL ($%[1]s) DAY or the like", p.Name)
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
