package sqlfunc

import (
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// BindUser is Bind for a function that is not built in.
func BindUser(f *ir.UserFunction, pos ir.Pos, args ...*ir.Expr) (*ir.Expr, error) {
	// No built-in has a dot in its name, so no rewrite takes this call for one.
	e, err := bindCall(&ir.Expr{Kind: ir.Call, Name: "go." + f.Name, User: f, Pos: pos}, typeUser(f), args)
	if err != nil {
		return nil, err
	}
	e.Nullable = userFunction(f).nullable(e.Args)
	return e, nil
}

// definitionOf returns the row for a call of a scalar function.
func definitionOf(call *ir.Expr) function {
	if call.User != nil {
		return userFunction(call.User)
	}
	return functions[call.Name]
}

func userFunction(f *ir.UserFunction) function {
	return function{general: lowerUser, nullable: func(args []*ir.Expr) bool {
		nullable := f.Gives.Nullable
		for i, arg := range args {
			nullable = nullable || arg.Nullable && !f.Takes[i].Nullable
		}
		return nullable
	}}
}

func typeUser(f *ir.UserFunction) typingRule {
	return func(args []*ir.Expr) (params []ir.Type, result ir.Type, err error) {
		if len(args) != len(f.Takes) {
			return nil, result, fmt.Errorf("%s takes %d arguments, and is given %d", signatureOf(f), len(f.Takes), len(args))
		}
		for i, arg := range args {
			t := f.Takes[i].Type
			if !passes(arg, t) {
				return nil, result, fmt.Errorf("argument %d of %s is a %s; cast it, or change the function", i+1, signatureOf(f), arg.Type)
			}
			params = append(params, t)
		}
		return params, f.Gives.Type, nil
	}
}

func signatureOf(f *ir.UserFunction) string {
	var params []string
	for _, field := range f.Takes {
		params = append(params, field.Type.String())
	}
	return fmt.Sprintf("%s(%s)", f.Name, strings.Join(params, ", "))
}

// lowerUser runs the function only for the rows that it is called for, since it may fail or loop on any other.
func lowerUser(c *call) Value {
	f := c.expr.User
	var args []*ir.Value
	for i, arg := range c.expr.Args {
		v := c.Lower(arg)
		args = append(args, v.Data)
		if f.Takes[i].Nullable {
			args = append(args, v.Valid)
		} else {
			c.live = c.And(c.live, v.Valid)
		}
	}
	results := c.If(c.live, func() []*ir.Value { return c.InlineCall(&f.Function, args...) }, func() (zeros []*ir.Value) {
		for _, rep := range f.Results {
			zeros = append(zeros, c.Zero(rep))
		}
		return zeros
	})
	if f.Gives.Nullable {
		return Value{c.expr.Type, results[0], results[1]}
	}
	return Value{c.expr.Type, results[0], c.live}
}

// Pass casts an argument to its parameter's type, if it needs no written cast for that.
func Pass(arg *ir.Expr, t ir.Type, pos ir.Pos) (*ir.Expr, error) {
	if !passes(arg, t) {
		return nil, fmt.Errorf("a %s is given where a %s is taken; cast it", arg.Type, t)
	}
	return Cast(arg, t, pos)
}

// passes lets a struct have more fields than are taken, and anything nested be NULL until it is.
func passes(arg *ir.Expr, t ir.Type) bool {
	from := arg.Type
	if !from.IsNested() || !t.IsNested() {
		return converts(arg, t) || t.Kind == ir.Float && from.IsExact()
	}
	if checkNestedCast(from, t) != nil || from.HasElements() != t.HasElements() {
		return false
	}
	for i, source := range fieldSources(from, t) {
		if source < 0 {
			return false
		}
		item := &ir.Expr{Type: from.Fields()[source].Type}
		if !passes(item, t.Fields()[i].Type) {
			return false
		}
	}
	return true
}

// These let a Go function's translation take nested values apart, and make them.

// LengthOf is that of a list.
func (l *Lowerer) LengthOf(list Value) *ir.Value { return l.itemCount(list) }

// ElementOf takes an index that the list has.
func (l *Lowerer) ElementOf(list Value, index *ir.Value) Value { return l.element(list, index) }

// FieldOf takes the index of a struct's field.
func (l *Lowerer) FieldOf(of Value, index int) Value { return l.field(of, index) }

// Nest makes a value of a nested type.
func (l *Lowerer) Nest(t ir.Type, items ...Value) *ir.Value {
	return (&call{Lowerer: l}).nest(t, items...)
}
