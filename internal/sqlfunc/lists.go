package sqlfunc

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
)

// listFunctions make lists, and take parts of them.
func listFunctions() map[string]function {
	const index = ir.BigInt
	return map[string]function{
		"list_value":  {typing: typeListValue, general: lowerItems, nullable: never, synonyms: []string{"list_pack"}},
		"array_value": {typing: typeArrayValue, general: lowerItems, nullable: never},
		"array_length": {
			typing:  overloads(ofList(gives(ir.BigInt.Type())), typeDimension),
			general: lowerListLength, nullable: anyNullable,
		},
		"list_extract": {typing: ofList(elementType, index), general: lowerExtract, nullable: always, synonyms: []string{"list_element", "array_extract"}},
		// "element" takes an index from 0 that the list is known to have.
		"element": {typing: ofList(elementType, index), general: lowerElement, nullable: elementNullable, internal: true},
		"list_slice": {
			typing: overloads(ofList(itself, index, index), ofList(itself, index, index, index)),
			strict: lowerSlice, synonyms: []string{"array_slice"},
		},
		"list_concat": {typing: typeListConcat, general: lowerListConcat, nullable: allBareNulls, synonyms: []string{"list_cat", "array_concat", "array_cat"}},
		"list ||":     {typing: typeListConcat, strict: lowerConcatenated, internal: true},
		"list_repeat": {typing: ofList(itself, index), strict: lowerListRepeat, internal: true},
		"flatten":     {typing: typeFlatten, strict: lowerFlatten},
		"list_resize": {typing: typeResize, general: lowerResize, nullable: firstNullable, synonyms: []string{"array_resize"}},
		"list_select": {typing: typeSelection(ir.BigInt), strict: lowerSelect, synonyms: []string{"array_select"}},
		"list_where":  {typing: typeSelection(ir.Boolean), strict: lowerWhere, synonyms: []string{"array_where"}},
		"list_zip":    {typing: typeZip, general: lowerZip, nullable: never, folds: true, synonyms: []string{"array_zip"}},
		// "series_list" takes what "series_count" does.
		"series_list": {typing: typeSeriesList, strict: lowerSeriesList, internal: true},

		"list_append":      {expand: appending(0, 1, false), synonyms: []string{"array_append", "array_push_back"}},
		"list_prepend":     {expand: appending(1, 0, true), synonyms: []string{"array_prepend"}},
		"array_push_front": {expand: appending(0, 1, true)},
		"array_pop_back":   {expand: slicing(1, -2, 1)},
		"array_pop_front":  {expand: slicing(2, -1, 1)},
		"list_reverse":     {expand: slicing(-1, 1, -1), synonyms: []string{"array_reverse"}},
	}
}

// listForms gives the function that a function of text becomes where an argument is a list.
var listForms = map[string]string{
	"length": "array_length", "concat": "list_concat", "||": "list ||", "repeat": "list_repeat", "contains": "list_contains",
}

func typeListValue(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.ListType(ir.Null.Type(), false), nil
	}
	t, err := CommonType(args, false)
	return repeat(t, args), ir.ListType(t, anyNullable(args)), err
}

func typeArrayValue(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, list, err := typeListValue(args)
	if len(args) == 0 {
		err = errNoMatch
	}
	return params, ir.ArrayType(elementType(list), anyNullable(args), len(args)), err
}

// lowerItems makes a nested value of its arguments.
func lowerItems(c *call) Value {
	return Value{c.expr.Type, c.nest(c.expr.Type, c.lowerArguments()...), c.Bool(true)}
}

func typeDimension(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, result, err := ofList(gives(ir.BigInt.Type()), ir.BigInt)(args)
	if err == nil && (args[1].Kind != ir.Literal || args[1].Value.Int() != 1) {
		err = errors.New("array_length of a dimension other than 1 is not supported")
	}
	return params, result, err
}

func lowerListLength(c *call) Value {
	list := c.elementsOf(c.expr.Args[0])
	count := list.count
	if list.filtered {
		count = c.foldKept(list, []*ir.Value{c.Int(0)}, func(_ Value, kept *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
			return []*ir.Value{c.Op(ir.OpAdd, carried[0], c.Convert(kept, ir.I64))}
		})[0]
	}
	return Value{c.expr.Type, count, list.valid}
}

func lowerExtract(c *call) Value {
	if split := c.expr.Args[0]; split.IsCall("string_split") {
		return c.splitElement(c.Lower(split.Args[0]), c.Lower(split.Args[1]), c.Lower(c.expr.Args[1]))
	}
	return c.elementAtPlace(c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1]))
}

// elementAtPlace counts from 1, or from -1 at the end. An element that is not there is NULL.
func (c *call) elementAtPlace(list, place Value) Value {
	index := c.Op(ir.OpAdd, place.Data, c.Select(c.Op(ir.OpLt, place.Data, c.Int(0)), c.itemCount(list), c.Int(-1)))
	v := c.elementOrNull(list, index)
	v.Valid = c.And(place.Valid, v.Valid)
	return v
}

func (c *call) elementOrNull(list Value, index *ir.Value) Value {
	v := c.element(list, index)
	v.Valid = c.And(c.Op(ir.OpGe, index, c.Int(0)), c.Op(ir.OpLt, index, c.itemCount(list)), v.Valid)
	return v
}

func elementNullable(args []*ir.Expr) bool { return args[0].Type.Element().Nullable }

func lowerElement(c *call) Value {
	return c.element(c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1]).Data)
}

// lowerSlice takes the elements from one place to another. With a negative step the first place is the later one.
func lowerSlice(c *call, args []Value) *ir.Value {
	list, first, last, step := args[0], args[1].Data, args[2].Data, c.Int(1)
	if len(args) > 3 {
		step = args[3].Data
	}
	c.fail(c.Op(ir.OpEq, step, c.Int(0)), "the step of a slice cannot be zero")
	count, falls := c.itemCount(list), c.Op(ir.OpLt, step, c.Int(0))
	fromStart := func(place *ir.Value) *ir.Value {
		return c.Select(c.Op(ir.OpLt, place, c.Int(0)), c.plus(c.Op(ir.OpAdd, place, count), 1), place)
	}
	from := c.plus(c.atLeast(fromStart(c.Select(falls, last, first)), 1), -1)
	to := c.atLeast(c.atMost(fromStart(c.Select(falls, first, last)), count), 0)
	span := c.minus(to, from)
	stride := c.Select(falls, c.minus(c.Int(0), c.Distance(step)), c.Distance(step))
	taken := c.Select(c.And(c.live, c.Op(ir.OpGt, span, c.Int(0))), c.plus(c.Op(ir.OpDiv, c.plus(span, -1), stride), 1), c.Int(0))
	start := c.Select(falls, c.plus(to, -1), from)
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachIndex(taken, func(i *ir.Value) { add(c.element(list, c.Op(ir.OpAdd, start, c.Op(ir.OpMul, i, step)))) })
	})
}

func slicing(first, last, step int64) expansion {
	return func(x *expander, args []*ir.Expr) *ir.Expr {
		if len(args) != 1 {
			return nil
		}
		return x.call("list_slice", args[0], ir.BigIntLiteral(first), ir.BigIntLiteral(last), ir.BigIntLiteral(step))
	}
}

func typeListConcat(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, err := commonList(args, false)
	return repeat(t, args), t, err
}

// allBareNulls tells NULLs of no type, which concatenate to NULL, from lists that are NULL, which count as empty.
func allBareNulls(args []*ir.Expr) bool {
	return !slices.ContainsFunc(args, func(e *ir.Expr) bool {
		return e.Kind != ir.Literal || !e.Value.Null || elementType(e.Type).Kind != ir.Null
	})
}

func lowerListConcat(c *call) Value {
	return Value{c.expr.Type, lowerConcatenated(c, c.lowerArguments()), c.Bool(!allBareNulls(c.expr.Args))}
}

func lowerConcatenated(c *call, lists []Value) *ir.Value {
	return c.collect(c.expr.Type, func(add func(Value)) {
		for _, list := range lists {
			c.eachKept(c.stored(list), add)
		}
	})
}

// appending takes the places of the two arguments, and whether the element goes before the list.
func appending(list, element int, before bool) expansion {
	return func(x *expander, args []*ir.Expr) *ir.Expr {
		if len(args) != 2 {
			return nil
		}
		if before {
			return x.call("list_concat", x.call("list_value", args[element]), args[list])
		}
		return x.call("list_concat", args[list], x.call("list_value", args[element]))
	}
}

// withinCount fails for more parts of some size than a list can hold, before a loop takes minutes to find that out.
func (c *call) withinCount(count, leastBytes *ir.Value) *ir.Value {
	isTooMany := c.And(c.live, c.Op(ir.OpGt, count, c.Op(ir.OpDiv, c.Int(nested.MaxSize), c.atLeast(leastBytes, 1))))
	c.RefuseIf(isTooMany, tooLarge)
	return c.Select(c.And(c.live, c.Not(isTooMany)), count, c.Int(0))
}

// elementBytes is the least that an element of the result takes.
func (c *call) elementBytes() *ir.Value {
	return c.Int(int64(cmp.Or(c.expr.Type.Layout(), nested.PlaceBytes)))
}

func lowerListRepeat(c *call, args []Value) *ir.Value {
	count := c.itemCount(args[0])
	times := c.Select(c.Op(ir.OpGt, count, c.Int(0)), c.atLeast(args[1].Data, 0), c.Int(0))
	all := c.Op(ir.OpMul, count, c.withinCount(times, c.plus(c.Op(ir.OpSize, args[0].Data), -nested.PlaceBytes)))
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachIndex(all, func(i *ir.Value) { add(c.element(args[0], c.Op(ir.OpRem, i, count))) })
	})
}

func typeFlatten(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := ofList(itself)(args)
	if err != nil {
		return nil, ir.Type{}, err
	}
	outer := params[0].Element()
	inner, err := asList(&ir.Expr{Type: outer.Type})
	return []ir.Type{ir.ListType(inner, outer.Nullable)}, inner, err
}

func lowerFlatten(c *call, args []Value) *ir.Value {
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachElement(args[0], func(inner Value, _ *ir.Value) { c.eachKept(c.stored(inner), add) })
	})
}

func typeResize(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) < 2 || len(args) > 3 {
		return nil, ir.Type{}, errNoMatch
	}
	list, err := asList(args[0])
	if err != nil {
		return nil, list, err
	}
	element := list.Element()
	padding := WithNulls(element.Type, true)
	if padding.Kind == ir.Null && len(args) == 3 {
		padding = args[2].Type
	}
	params := []ir.Type{ir.ListType(padding, element.Nullable), ir.BigInt.Type(), padding}
	return params[:len(args)], ir.ListType(padding, element.Nullable || len(args) == 2 || args[2].Nullable), nil
}

func lowerResize(c *call) Value {
	list, size := c.Lower(c.expr.Args[0]), c.OrZero(c.Lower(c.expr.Args[1]))
	padding := c.null(elementType(c.expr.Type))
	if len(c.expr.Args) > 2 {
		padding = c.Lower(c.expr.Args[2])
	}
	c.live = list.Valid
	c.fail(c.Op(ir.OpLt, size, c.Int(0)), "the size of a list cannot be negative")
	count, size := c.itemCount(list), c.withinCount(size, c.elementBytes())
	return Value{c.expr.Type, c.collect(c.expr.Type, func(add func(Value)) {
		c.eachIndex(size, func(i *ir.Value) {
			v, isOwn := c.element(list, i), c.Op(ir.OpLt, i, count)
			add(Value{v.Type, c.Select(isOwn, v.Data, padding.Data), c.Select(isOwn, v.Valid, padding.Valid)})
		})
	}), list.Valid}
}

// typeSelection is for a list, and another that says which of its elements to take.
func typeSelection(by ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 2 {
			return nil, ir.Type{}, errNoMatch
		}
		list, err := asList(args[0])
		selector, otherErr := asList(args[1])
		if err != nil || otherErr != nil || !converts(&ir.Expr{Type: elementType(selector)}, by.Type()) {
			return nil, list, errNoMatch
		}
		return []ir.Type{list, ir.ListType(by.Type(), selector.Element().Nullable)}, ir.ListType(elementType(list), true), nil
	}
}

func (c *call) selected(selectors Value, take func(selector Value, index *ir.Value, add func(Value))) *ir.Value {
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachElement(selectors, func(selector Value, index *ir.Value) {
			c.fail(c.Not(selector.Valid), "the second list of "+c.expr.Name+" holds a NULL")
			take(selector, index, add)
		})
	})
}

func lowerSelect(c *call, args []Value) *ir.Value {
	return c.selected(args[1], func(place Value, _ *ir.Value, add func(Value)) {
		add(c.elementOrNull(args[0], c.plus(c.atLeast(place.Data, 0), -1)))
	})
}

func lowerWhere(c *call, args []Value) *ir.Value {
	return c.selected(args[1], func(wanted Value, index *ir.Value, add func(Value)) {
		c.When(wanted.Data, func() { add(c.elementOrNull(args[0], index)) })
	})
}

// typeZip takes lists, and then perhaps whether to stop at the end of the shortest.
func typeZip(args []*ir.Expr) (params []ir.Type, result ir.Type, err error) {
	var fields []ir.Field
	for i, arg := range args {
		if i > 0 && i == len(args)-1 && arg.Type.Kind == ir.Boolean {
			params = append(params, arg.Type)
			break
		}
		list, err := asList(arg)
		if err != nil {
			return nil, result, err
		}
		params, fields = append(params, list), append(fields, ir.Field{Type: elementType(list), Nullable: true})
	}
	if len(fields) == 0 {
		return nil, result, errNoMatch
	}
	return params, ir.ListType(ir.StructType(fields...), false), nil
}

func lowerZip(c *call) Value {
	tuple, truncates := elementType(c.expr.Type), c.Bool(false)
	width := len(tuple.Fields())
	if len(c.expr.Args) > width {
		truncates = c.IsTrue(c.expr.Args[width])
	}
	var lists []Value
	var count *ir.Value
	for i, arg := range c.expr.Args[:width] {
		lists = append(lists, c.Lower(arg))
		own := c.itemCount(lists[i])
		if i > 0 {
			own = c.Select(c.Op(ir.OpEq, c.Op(ir.OpLt, own, count), truncates), own, count)
		}
		count = own
	}
	return Value{c.expr.Type, c.collect(c.expr.Type, func(add func(Value)) {
		c.eachIndex(count, func(index *ir.Value) {
			var items []Value
			for _, list := range lists {
				items = append(items, c.elementOrNull(list, index))
			}
			add(Value{tuple, c.nest(tuple, items...), c.Bool(true)})
		})
	}), c.Bool(true)}
}

func typeSeriesList(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := typeSeriesValue(args)
	return params, ir.ListType(t, false), err
}

// lowerSeriesList differs from a series of rows in that a step of zero gives nothing.
func lowerSeriesList(c *call, args []Value) *ir.Value {
	isNonzero := func(v Value) *ir.Value { return c.Op(ir.OpNe, v.Data, c.Int(0)) }
	moving := c.on(Value{Valid: c.And(c.live, c.Or(isNonzero(args[2]), isNonzero(args[3]), isNonzero(args[4])))})
	count := moving.withinCount(lowerSeriesCount(moving, args), c.elementBytes())
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachIndex(count, func(number *ir.Value) {
			add(Value{args[0].Type, lowerSeriesValue(c, append(args[:5:5], Value{Data: number})), c.Bool(true)})
		})
	})
}
