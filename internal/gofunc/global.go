package gofunc

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// maxInitialSteps is how long a variable's value may take to work out, which is about a second.
const maxInitialSteps = 20_000_000

// global returns the value of a package's variable, as constants. checkGlobals sees to it that nothing changes that.
func (t *translator) global(v *types.Var, use ast.Node) node {
	if known, ok := t.globals[v]; ok {
		return known
	}
	spec := t.variables[v]
	defer t.enter(spec, use, 0)()
	initialiser := t.newTranslator(spec)
	values := initialiser.initialValues(spec)

	var computed []*ir.Value
	initialiser.frozen(values, spec, func(scalar *ir.Value) node {
		computed = append(computed, scalar)
		return scalar
	})
	constants, failed := (&ir.Interpreter{MaxSteps: maxInitialSteps}).Run(initialiser.Finish(computed...))
	if failed != nil {
		t.refuse(spec, "the value of %s cannot be worked out: %s", v.Name(), failed.Text)
	}
	values = initialiser.frozen(values, spec, func(*ir.Value) node {
		next := t.Const(constants[0])
		constants = constants[1:]
		return next
	}).(aggregate)
	for i, name := range spec.Names {
		t.globals[t.info.Defs[name].(*types.Var)] = values[i]
	}
	return t.globals[v]
}

// frozen is mapLeaves that also copies what a value refers to.
func (t *translator) frozen(value node, at ast.Node, replace func(*ir.Value) node) node {
	switch v := value.(type) {
	case aggregate:
		parts := make(aggregate, len(v))
		for i, part := range v {
			parts[i] = t.frozen(part, at, replace)
		}
		return parts
	case *slice:
		return &slice{new(t.frozen(*v.memory, at, replace).(aggregate)), mapLeaves(v.bounds, replace).(aggregate)}
	case *table:
		return &table{v.keys, t.frozen(v.elements, at, replace).(aggregate)}
	case *pointer:
		if len(v.to.options) > 1 {
			t.unsupported(at, "a variable that points to an element")
		}
		return &pointer{placeOf(t.frozen(v.to.options[0], at, replace))}
	case *function:
		if v.outer != nil {
			t.unsupported(at, "a variable that holds a closure")
		}
	}
	return mapLeaves(value, replace)
}

// checkGlobals refuses a variable that may not keep its first value. Code that has been translated may
// hand one on, since any assignment through that would have been refused.
func (shared *translation) checkGlobals() {
	inOrder := slices.SortedFunc(maps.Keys(shared.globals), func(a, b *types.Var) int { return int(a.Pos() - b.Pos()) })
	for _, v := range inOrder {
		for _, c := range shared.changes[v] {
			if c.isLoan && shared.isWithinEntered(c) {
				continue
			}
			how := "assigned to"
			if c.isLoan {
				how = "handed on, and so may be changed,"
			}
			panic(&Refusal{shared.files.Position(c.at), "the variable " + v.Name() + " is " + how + " here, but " + shared.name + " takes it for a constant"})
		}
	}
}

func (shared *translation) isWithinEntered(c change) bool {
	for declaration := range shared.entered {
		if declaration.Pos() <= c.at && c.at < declaration.End() {
			return true
		}
	}
	return false
}
