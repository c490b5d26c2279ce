package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/ir"
)

// After its list, a function that takes a lambda has the lambda's variables, and then its body:
//
//	list_transform, list_filter, list_any   the element and its place from 1
//	list_reduce                             the value so far, the element and its place; after the body, perhaps a first value
//
// list_any is the OR of its body over the elements.
func lambdaFunctions() map[string]function {
	return map[string]function{
		"list_transform": {typing: typeTransform, general: lowerElements, nullable: firstNullable, synonyms: []string{"list_apply", "array_apply", "array_transform", "apply"}},
		"list_filter":    {typing: typeFilter, general: lowerElements, nullable: firstNullable, synonyms: []string{"array_filter", "filter"}},
		"list_reduce":    {typing: typeReduce, general: lowerReduce, nullable: always, synonyms: []string{"array_reduce", "reduce"}},
		"list_any":       {typing: typeAnyElement, general: lowerAnyElement, nullable: lastNullable, internal: true},
	}
}

// TakesLambda reports whether the function with this name does, as its second argument.
func TakesLambda(name string) bool {
	return name == "list_transform" || name == "list_filter" || name == "list_reduce"
}

// ElementOf describes those of the list that a lambda is for.
func ElementOf(list *ir.Expr) (ir.Field, error) {
	t, err := asList(list)
	if err != nil {
		return ir.Field{}, fmt.Errorf("this takes a list, and not a %s", list.Type)
	}
	return t.Element(), nil
}

func lambdaParams(args []*ir.Expr) []ir.Type {
	params := typesOf(args)
	params[0], _ = asList(args[0]) // ElementOf has tried it
	return params
}

func typeTransform(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return lambdaParams(args), listOf(fieldFor("", args[3])), nil
}

func typeFilter(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params := lambdaParams(args)
	params[3] = ir.Boolean.Type()
	return params, params[0], nil
}

func typeAnyElement(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeFilter(args)
	return params, ir.Boolean.Type(), err
}

func typeReduce(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, result := lambdaParams(args), args[1].Type
	for i := 4; i < len(params); i++ {
		params[i] = result
	}
	if len(args) > 5 {
		return params, result, nil
	}
	_, err := castCall(&ir.Expr{Type: elementType(params[0])}, result, ir.Pos{})
	return params, result, err
}

// elements is a list that need not be built: what a lambda makes of another is computed where it is used.
type elements struct {
	valid, count *ir.Value
	// at returns the element for an index below count, and whether a filter has kept it.
	at       func(index *ir.Value) (v Value, kept *ir.Value)
	filtered bool
}

func (c *call) stored(list Value) elements {
	return elements{valid: list.Valid, count: c.itemCount(list), at: func(index *ir.Value) (Value, *ir.Value) {
		return c.element(list, index), c.Bool(true)
	}}
}

func (c *call) elementsOf(list *ir.Expr) elements {
	for list.IsCall("cast") && list.Args[0].Type.IsList() {
		list = list.Args[0]
	}
	isFilter := list.IsCall("list_filter")
	if !isFilter && !list.IsCall("list_transform") {
		return c.stored(c.Lower(list))
	}
	source := c.lambdaSource(list)
	made := source
	made.filtered = source.filtered || isFilter
	made.at = func(index *ir.Value) (Value, *ir.Value) {
		element, kept := source.at(index)
		body := list.Args[3]
		results := c.If(kept, func() []*ir.Value {
			v := c.applied(body, list.Args[1:3], element, c.placeOf(index))
			return []*ir.Value{v.Data, v.Valid}
		}, func() []*ir.Value { return []*ir.Value{c.Zero(body.Type.Rep()), c.Bool(!body.Nullable && !isFilter)} })
		if isFilter {
			return element, c.And(results...)
		}
		return Value{body.Type, results[0], results[1]}, kept
	}
	return made
}

// lambdaSource returns the elements for a call whose arguments end in a lambda's place and body.
// It also computes the columns in that body, once for all of them.
func (c *call) lambdaSource(call *ir.Expr) elements {
	place, body := call.Args[2], call.Args[3]
	if call.IsCall("list_reduce") {
		place, body = call.Args[3], call.Args[4]
	}
	usesPlace := false
	body.Walk(func(e *ir.Expr) {
		usesPlace = usesPlace || e.Equal(place)
		if e.Kind == ir.ColumnRef {
			c.Column(e.Column)
		}
	})
	if usesPlace || call.IsCall("list_reduce") {
		return c.stored(c.Lower(call.Args[0]))
	}
	return c.elementsOf(call.Args[0])
}

func (c *call) placeOf(index *ir.Value) Value {
	return Value{ir.BigInt.Type(), c.plus(index, 1), c.Bool(true)}
}

// applied lowers a lambda's body for some values of its variables.
func (l *Lowerer) applied(body *ir.Expr, variables []*ir.Expr, values ...Value) Value {
	outer := len(l.bindings)
	for i, variable := range variables {
		l.bindings = append(l.bindings, binding{variable.Value.Int(), values[i]})
	}
	defer func() { l.bindings = l.bindings[:outer] }()
	return l.Lower(body)
}

// binding is the value of a variable.
type binding struct {
	number int64
	value  Value
}

// variable finds the innermost binding. Only Fold meets a variable that has none, and cannot fold the input that it is given.
func (l *Lowerer) variable(e *ir.Expr) Value {
	for i := len(l.bindings) - 1; i >= 0; i-- {
		if l.bindings[i].number == e.Value.Int() {
			return l.bindings[i].value
		}
	}
	return Value{e.Type, l.Input(ir.OpField, e.Type.Rep(), 0), l.Input(ir.OpField, ir.Bool, 1)}
}

// eachKept runs body for the elements that no filter has dropped.
func (c *call) eachKept(list elements, body func(Value)) {
	c.eachIndex(list.count, func(index *ir.Value) {
		element, kept := list.at(index)
		c.When(kept, func() { body(element) })
	})
}

// foldKept is eachKept for a body that carries values. It gets a dropped element as a NULL.
func (c *call) foldKept(list elements, initial []*ir.Value, body func(element Value, kept *ir.Value, carried []*ir.Value, stop stopper) []*ir.Value) []*ir.Value {
	return c.foldIndices(list.count, initial, func(index *ir.Value, carried []*ir.Value, stop stopper) []*ir.Value {
		element, kept := list.at(index)
		element.Valid = c.And(kept, element.Valid)
		return body(element, kept, carried, stop)
	})
}

func lowerElements(c *call) Value {
	list := c.elementsOf(c.expr)
	return Value{c.expr.Type, c.collect(c.expr.Type, func(add func(Value)) { c.eachKept(list, add) }), list.valid}
}

func lowerAnyElement(c *call) Value {
	list, args := c.lambdaSource(c.expr), c.expr.Args
	found := c.foldIndices(list.count, []*ir.Value{c.Bool(false), c.Bool(true)}, func(index *ir.Value, carried []*ir.Value, stop stopper) []*ir.Value {
		element, kept := list.at(index)
		v := c.choose(kept, func() Value { return c.applied(args[3], args[1:3], element, c.placeOf(index)) },
			func() Value { return Value{c.expr.Type, c.Bool(false), c.Bool(true)} })
		stop(c.And(v.Valid, v.Data), c.Bool(true), c.Bool(true))
		return []*ir.Value{carried[0], c.And(carried[1], v.Valid)}
	})
	return Value{c.expr.Type, found[0], found[1]}
}

func lowerReduce(c *call) Value {
	list, args, t := c.lambdaSource(c.expr), c.expr.Args, c.expr.Type
	c.live = list.valid
	var start Value
	skipped := int64(0)
	if len(args) > 5 {
		start = c.Lower(args[5])
	} else {
		c.fail(c.Op(ir.OpEq, list.count, c.Int(0)), "list_reduce is given an empty list, and no first value")
		first, _ := list.at(c.Int(0))
		first.Valid = c.And(first.Valid, c.Op(ir.OpGt, list.count, c.Int(0)))
		start, skipped = c.castItem(first, ir.Field{Type: t, Nullable: true}, nil), 1
	}
	result := c.foldIndices(c.plus(list.count, -skipped), []*ir.Value{start.Data, start.Valid}, func(turn *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
		index := c.plus(turn, skipped)
		element, _ := list.at(index)
		v := c.applied(args[4], args[1:4], Value{t, carried[0], carried[1]}, element, c.placeOf(index))
		return []*ir.Value{v.Data, v.Valid}
	})
	return Value{t, result[0], c.And(list.valid, result[1])}
}
