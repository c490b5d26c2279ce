package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// listAggregates each have a function whose name is theirs after "list_".
var listAggregates = []string{
	"count", "sum", "avg", "min", "max", "bool_and", "bool_or", "var_pop", "var_samp", "stddev_pop", "stddev_samp",
	"first", "last", "any_value", "string_agg", "median", "mode", "histogram", "product", "bit_and", "bit_or", "bit_xor",
	"sem", "skewness", "kurtosis", "kurtosis_pop", "entropy", "mad",
}

// listAggregateFunctions compute an aggregate of each list's elements.
func listAggregateFunctions() map[string]function {
	all := map[string]function{
		"list_aggregate":  {expand: expandListAggregate, folds: true, synonyms: []string{"list_aggr", "array_aggregate", "array_aggr", "aggregate"}},
		"array_to_string": {expand: expandToString},
		"array_to_string_comma_default": {expand: func(x *expander, args []*ir.Expr) *ir.Expr {
			if len(args) == 1 {
				args = append(args, TextLiteral(","))
			}
			return expandToString(x, args)
		}},

		// "list_fold" takes a list, and the name of an aggregate that has parts.
		"list_fold": {typing: typeListFold, general: lowerListFold, nullable: foldNullable, internal: true},
		// "list_quantile" takes a list, the name of a quantile, and a fraction.
		"list_quantile": {typing: typeListQuantile, general: lowerListQuantile, nullable: always, internal: true},
		"list_joined":   {typing: ofList(gives(ir.Varchar.Type()), ir.Varchar, ir.Boolean), general: lowerListJoined, nullable: always, internal: true},
		"list_counts":   {typing: ofList(countsType), general: lowerListCounts, nullable: always, internal: true},
		// "list_passes" takes a list, and the name of an aggregate that goes over it twice.
		"list_passes":    {typing: typeListFold, general: lowerListPasses, nullable: always, internal: true},
		"list_surprise":  {typing: ofList(gives(ir.Double.Type())), general: lowerListEntropy, nullable: firstNullable, internal: true},
		"list_commonest": {typing: ofList(elementType), general: lowerCommonest, nullable: always, internal: true},
	}
	for _, name := range listAggregates {
		all["list_"+name] = function{expand: func(x *expander, args []*ir.Expr) *ir.Expr {
			if len(args) != 1 {
				return nil
			}
			return x.aggregateOfList(name, args[0])
		}}
	}
	return all
}

func expandListAggregate(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) < 2 {
		return nil
	}
	if args[1].Kind != ir.Literal || args[1].Type.Kind != ir.Varchar {
		return x.refuse(errors.New("the name of an aggregate must be a constant"))
	}
	name, _ := Resolve(args[1].Value.Str)
	return x.aggregateOfList(name, args[0], args[2:]...)
}

func (x *expander) aggregateOfList(name string, list *ir.Expr, others ...*ir.Expr) *ir.Expr {
	element, err := ElementOf(list)
	if err != nil {
		return x.refuse(err)
	}
	isQuantile := IsQuantile(name)
	if len(others) > 1 || len(others) == 1 && !isQuantile && name != "string_agg" {
		return x.refuse(fmt.Errorf("%s of a list takes fewer arguments", name))
	}
	each := ir.NewVariable(-1, element)
	firstOf := func(list *ir.Expr) *ir.Expr { return x.call("list_extract", list, ir.BigIntLiteral(1)) }
	switch {
	case name == "first":
		return firstOf(list)
	case name == "last":
		return x.call("list_extract", list, ir.BigIntLiteral(-1))
	case name == "any_value":
		return firstOf(x.call("list_filter", list, each, placeVariable, x.call("not", x.call("is_null", each))))
	case name == "min" && element.Type.IsNested():
		return firstOf(x.call("list_sort", list))
	case name == "max" && element.Type.IsNested():
		return firstOf(x.call("list_reverse_sort", list))
	case name == "list":
		return x.call("nullif", list, x.call("list_value"))
	case name == "string_agg":
		return x.joined(list, append(others, TextLiteral(","))[0], false)
	case name == "mode":
		return x.call("list_commonest", list)
	case name == "histogram":
		return x.call("list_counts", list)
	case name == "entropy":
		return x.call("list_surprise", list)
	case aggregates[name].passes != nil:
		return x.call("list_passes", list, TextLiteral(name))
	case isQuantile || name == "median":
		return x.call("list_quantile", append([]*ir.Expr{list, TextLiteral(name)}, others...)...)
	case slices.Contains(listAggregates, name) || name == "count_if" || name == "geomean":
		return x.call("list_fold", list, TextLiteral(name))
	}
	return x.refuse(fmt.Errorf("the aggregate %q is not supported for a list", name))
}

var placeVariable = ir.NewVariable(-2, ir.Field{Type: ir.BigInt.Type()})

func expandToString(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 2 {
		return nil
	}
	return x.joined(args[0], args[1], true)
}

// joined strings the elements together, but for NULLs. An empty list gives NULL, or else the empty string.
func (x *expander) joined(list, separator *ir.Expr, keepsEmpty bool) *ir.Expr {
	texts := x.cast(list, AsStrictAs(ir.ListType(ir.Varchar.Type(), true), list.Type))
	return x.call("list_joined", texts, x.call("coalesce", separator, TextLiteral(",")), ir.BooleanLiteral(keepsEmpty))
}

func lowerListJoined(c *call) Value {
	list, separator := c.elementsOf(c.expr.Args[0]), c.Lower(c.expr.Args[1]).Data
	// Whether a separator has come first cannot leave the collect but as a byte of the text.
	marked := c.writeText(func(w textWriter) {
		c.foldKept(list, []*ir.Value{c.Bool(false)}, func(v Value, _ *ir.Value, started []*ir.Value, _ stopper) []*ir.Value {
			w.putIf(v.Valid, c.Select(started[0], separator, c.text(" ")))
			w.putIf(v.Valid, v.Data)
			return []*ir.Value{c.Or(started[0], v.Valid)}
		})
	})
	size := c.Op(ir.OpSize, marked)
	valid := c.Op(ir.OpGt, size, c.Int(0))
	if c.expr.Args[2].Value.Bool() {
		length := lowerListLength(c)
		valid = c.Or(valid, c.And(length.Valid, c.Op(ir.OpEq, length.Data, c.Int(0))))
	}
	return Value{c.expr.Type, c.Op(ir.OpBetween, marked, c.Int(1), size), valid}
}

// foldOps are the aggregates that a loop over a list computes with one op.
var foldOps = map[string]ir.Op{"product": ir.OpMul, "bit_and": ir.OpBitAnd, "bit_or": ir.OpBitOr, "bit_xor": ir.OpBitXor}

// aggregateOfElement binds the aggregate that a call names for a variable that stands for an element.
func aggregateOfElement(args []*ir.Expr) (list ir.Type, each, aggregate *ir.Expr, err error) {
	list, _ = asList(args[0]) // ElementOf has tried it
	each = ir.NewVariable(-1, ir.Field{Type: elementType(list), Nullable: true})
	name := args[1].Value.Str
	op, isOwn := foldOps[name]
	if !isOwn {
		aggregate, err = BindAggregate(name, ir.Pos{}, false, append([]*ir.Expr{each}, args[2:]...)...)
		return list, each, aggregate, err
	}
	t := each.Type
	if op == ir.OpMul {
		t = ir.Double.Type()
	} else if t.Kind == ir.Null {
		t = ir.BigInt.Type()
	}
	if !converts(each, t) || op != ir.OpMul && !t.IsInteger() {
		return list, each, nil, mismatch(name, []*ir.Expr{each})
	}
	aggregate, err = Cast(each, t, ir.Pos{})
	return list, each, aggregate, err
}

func typeListFold(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	list, _, aggregate, err := aggregateOfElement(args)
	if err != nil {
		return nil, list, err
	}
	return []ir.Type{list, args[1].Type}, aggregate.Type, nil
}

func foldNullable(args []*ir.Expr) bool { return args[0].Nullable || args[1].Value.Str != "count" }

func lowerListFold(c *call) Value {
	_, each, aggregate, _ := aggregateOfElement(c.expr.Args) // typing has tried it
	list := c.elementsOf(c.expr.Args[0])
	if op, isOwn := foldOps[c.expr.Args[1].Value.Str]; isOwn {
		none := []*ir.Value{c.Zero(aggregate.Type.Rep()), c.Bool(false)}
		result := c.foldKept(list, none, func(element Value, _ *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
			v := c.applied(aggregate, []*ir.Expr{each}, element)
			return []*ir.Value{c.Select(v.Valid, c.Select(carried[1], c.Op(op, carried[0], v.Data), v.Data), carried[0]), c.Or(carried[1], v.Valid)}
		})
		return Value{c.expr.Type, result[0], result[1]}
	}
	if NeedsCentring(aggregate) {
		mean := ir.NewVariable(-2, ir.Field{Type: ir.Double.Type()})
		c.bindings = append(c.bindings, binding{mean.Value.Int(), c.accumulated(list, each, Must("avg", aggregate.Args[0]))})
		defer func() { c.bindings = c.bindings[:len(c.bindings)-1] }()
		aggregate = aggregate.MapArgs(func(x *ir.Expr) *ir.Expr { return Must("-", x, mean) })
	}
	v := c.accumulated(list, each, aggregate)
	v.Valid = c.And(list.valid, v.Valid)
	return v
}

// accumulated computes an aggregate call in one loop, which carries each of its parts and whether that has had a value.
func (c *call) accumulated(list elements, each, aggregate *ir.Expr) Value {
	var parts []Part
	var initial []*ir.Value
	for _, part := range Parts(aggregate) {
		if !slices.ContainsFunc(parts, part.Equal) {
			parts, initial = append(parts, part), append(initial, c.Zero(part.Accumulator.Rep), c.Bool(false))
		}
	}
	totals := c.foldKept(list, initial, func(element Value, _ *ir.Value, carried []*ir.Value, _ stopper) (next []*ir.Value) {
		c.bindings = append(c.bindings, binding{each.Value.Int(), element})
		defer func() { c.bindings = c.bindings[:len(c.bindings)-1] }()
		for i, part := range parts {
			total, started := carried[2*i], carried[2*i+1]
			v, gives := part.given(c.Lowerer)
			if part.Accumulator.Merge == ir.Sum {
				next = append(next, c.Op(ir.OpAdd, total, c.Convert(c.OrZero(Value{Data: v, Valid: gives}), total.Rep)), started)
				continue
			}
			beats := ir.OpLt
			if part.Accumulator.Merge == ir.Greatest {
				beats = ir.OpGt
			}
			next = append(next, c.Select(c.And(gives, c.Or(c.Not(started), c.Op(beats, v, total))), v, total), c.Or(started, gives))
		}
		return next
	})
	aggregate.Pos = c.expr.Pos
	return c.Finalize(aggregate, func(part Part) *ir.Value { return totals[2*slices.IndexFunc(parts, part.Equal)] })
}

func typeListQuantile(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	list, _, quantile, err := aggregateOfElement(args)
	if err != nil {
		return nil, list, err
	}
	return append([]ir.Type{list}, typesOf(args[1:])...), quantile.Type, nil
}

func lowerListQuantile(c *call) Value {
	_, each, quantile, _ := aggregateOfElement(c.expr.Args) // typing has tried it
	list := c.Lower(c.expr.Args[0])
	order := c.orderOf(list, CountsFromGreatest(quantile.Args[1]), false)
	count := c.accumulated(c.stored(list), each, Must("count", each))
	counted := ir.NewVariable(-2, ir.Field{Type: count.Type})
	var picked []Value
	for _, row := range QuantileRows(quantile, counted) {
		index := c.element(order, c.plus(c.applied(row, []*ir.Expr{counted}, count).Data, -1))
		element := c.element(list, index.Data)
		element.Valid = c.Op(ir.OpGt, count.Data, c.Int(0))
		picked = append(picked, c.applied(quantile.Args[0], []*ir.Expr{each}, element))
	}
	if len(picked) == 1 {
		return picked[0]
	}
	c.live = picked[0].Valid
	return Value{c.expr.Type, lowerInterpolate(c, append(picked, count, c.Lower(quantile.Args[1]))), c.live}
}

// foldRuns sorts a list. For each of its values but NULL, run gets the index where that first occurs, and how often it does.
// It is called for every element, and ends says whether it is the last of its value.
func (c *call) foldRuns(list Value, initial []*ir.Value, run func(first, times, ends *ir.Value, carried []*ir.Value) []*ir.Value) []*ir.Value {
	order, firsts, count := c.orderOf(list, false, false), c.firstsIn(list), c.itemCount(list)
	firstAt := func(place *ir.Value) *ir.Value { return c.element(firsts, c.element(order, place).Data).Data }
	return c.foldIndices(count, append([]*ir.Value{c.Int(0)}, initial...), func(place *ir.Value, carried []*ir.Value, stop stopper) []*ir.Value {
		first, next := firstAt(place), c.plus(place, 1)
		stop(c.Not(c.element(list, first).Valid), carried...)
		ends := c.Or(c.Op(ir.OpEq, next, count), c.Op(ir.OpNe, firstAt(next), first))
		return append([]*ir.Value{c.Select(ends, next, carried[0])}, run(first, c.minus(next, carried[0]), ends, carried[1:])...)
	})[1:]
}

func countsType(list ir.Type) ir.Type { return ir.MapType(elementType(list), ir.UBigInt.Type(), false) }

func lowerListCounts(c *call) Value {
	list := c.Lower(c.expr.Args[0])
	counts := c.collect(c.expr.Type, func(add func(Value)) {
		c.foldRuns(list, nil, func(first, times, ends *ir.Value, _ []*ir.Value) []*ir.Value {
			c.When(ends, func() {
				add(c.entry(c.expr.Type, c.element(list, first), Value{ir.UBigInt.Type(), c.Convert(times, ir.I128), c.Bool(true)}))
			})
			return nil
		})
	})
	return Value{c.expr.Type, counts, c.Op(ir.OpGt, c.Op(ir.OpSize, counts), c.Int(0))}
}

// lowerCommonest takes the value that comes first, of those that occur most often.
func lowerCommonest(c *call) Value {
	list := c.Lower(c.expr.Args[0])
	best := c.foldRuns(list, []*ir.Value{c.Int(-1), c.Int(0)}, func(first, times, _ *ir.Value, carried []*ir.Value) []*ir.Value {
		wins := c.Or(c.Op(ir.OpGt, times, carried[1]), c.And(c.Op(ir.OpEq, times, carried[1]), c.Op(ir.OpLt, first, carried[0])))
		return []*ir.Value{c.Select(wins, first, carried[0]), c.Select(wins, times, carried[1])}
	})
	return c.elementOrNull(list, best[0])
}
