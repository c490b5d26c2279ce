package sqlfunc

import (
	"errors"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// listSetFunctions compare the elements of lists. None takes more than n log n time.
func listSetFunctions() map[string]function {
	return map[string]function{
		"list_contains": {typing: typeSearch(ir.Boolean), general: lowerListContains, nullable: anyNullable, synonyms: []string{"list_has", "array_contains", "array_has"}},
		"list_position": {typing: typeSearch(ir.Integer), general: lowerListPosition, nullable: always, synonyms: []string{"list_indexof", "array_position", "array_indexof"}},
		"list_has_any":  {typing: typeTwoSets, strict: lowerHasAny, synonyms: []string{"array_has_any", "&&"}},
		"list_has_all":  {typing: typeTwoSets, strict: lowerHasAll, synonyms: []string{"array_has_all", "@>"}},
		"<@":            {expand: swapping("list_has_all")},
		"list_distinct": {typing: ofList(withoutNulls), strict: lowerDistinct, synonyms: []string{"array_distinct"}},
		"list_unique":   {expand: expandUnique, synonyms: []string{"array_unique"}},
		"list_intersect": {
			typing: typeIntersect, general: lowerIntersect, nullable: firstNullable, synonyms: []string{"array_intersect"},
		},
		"list_sort":         sorting{}.function("array_sort"),
		"list_reverse_sort": sorting{reverses: true}.function("array_reverse_sort"),
		"list_grade_up":     sorting{grades: true}.function("array_grade_up", "grade_up"),
	}
}

func typeSearch(result ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 2 {
			return nil, ir.Type{}, errNoMatch
		}
		list, err := asList(args[0])
		if err != nil {
			return nil, list, err
		}
		t, err := CommonType([]*ir.Expr{{Type: elementType(list)}, args[1]}, true)
		return []ir.Type{ir.ListType(t, list.Element().Nullable), t}, result.Type(), err
	}
}

// search returns the index of the first element that is not distinct from a value, or -1.
func (c *call) search(list elements, sought Value) *ir.Value {
	key := c.Canonical(sought)
	return c.foldIndices(list.count, []*ir.Value{c.Int(-1)}, func(index *ir.Value, none []*ir.Value, stop stopper) []*ir.Value {
		v, kept := list.at(index)
		same := c.Select(c.And(v.Valid, sought.Valid), c.Op(ir.OpEq, c.Canonical(v), key), c.Not(c.Or(v.Valid, sought.Valid)))
		stop(c.And(kept, same), index)
		return none
	})[0]
}

func lowerListContains(c *call) Value {
	list, sought := c.elementsOf(c.expr.Args[0]), c.Lower(c.expr.Args[1])
	return Value{c.expr.Type, c.Op(ir.OpGe, c.search(list, sought), c.Int(0)), c.And(list.valid, sought.Valid)}
}

func lowerListPosition(c *call) Value {
	index := c.search(c.stored(c.Lower(c.expr.Args[0])), c.Lower(c.expr.Args[1]))
	return Value{c.expr.Type, c.plus(index, 1), c.Op(ir.OpGe, index, c.Int(0))}
}

func typeTwoSets(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	t, err := commonList(args, true)
	return repeat(t, args), ir.Boolean.Type(), err
}

func swapping(name string) expansion {
	return func(x *expander, args []*ir.Expr) *ir.Expr {
		if len(args) != 2 {
			return nil
		}
		return x.call(name, args[1], args[0])
	}
}

func (c *call) firstsIn(lists ...Value) Value {
	return c.firstsOf(func(add func(Value)) {
		for _, list := range lists {
			c.eachKept(c.stored(list), add)
		}
	})
}

// membership returns the test of whether a set has the element of another list that has an index.
func (c *call) membership(set, list Value) func(index *ir.Value) *ir.Value {
	firsts, size := c.firstsIn(set, list), c.itemCount(set)
	return func(index *ir.Value) *ir.Value {
		return c.Op(ir.OpLt, c.element(firsts, c.Op(ir.OpAdd, size, index)).Data, size)
	}
}

// fewElements is how many a list may have for each to be sought in another, which needs no room.
const fewElements = 8

// anyIs reports whether a list has an element, other than NULL, that is in a set, or one that is not.
func (c *call) anyIs(list, set Value, member bool) *ir.Value {
	count := c.itemCount(list)
	find := func(isMember func(v Value, index *ir.Value) *ir.Value) []*ir.Value {
		return c.foldIndices(count, []*ir.Value{c.Bool(false)}, func(index *ir.Value, none []*ir.Value, stop stopper) []*ir.Value {
			v := c.element(list, index)
			stop(c.And(v.Valid, c.Op(ir.OpEq, isMember(v, index), c.Bool(member))), c.Bool(true))
			return none
		})
	}
	return c.If(c.Op(ir.OpLe, c.atMost(count, c.itemCount(set)), c.Int(fewElements)), func() []*ir.Value {
		return find(func(v Value, _ *ir.Value) *ir.Value { return c.Op(ir.OpGe, c.search(c.stored(set), v), c.Int(0)) })
	}, func() []*ir.Value {
		has := c.membership(set, list)
		return find(func(_ Value, index *ir.Value) *ir.Value { return has(index) })
	})[0]
}

func lowerHasAny(c *call, args []Value) *ir.Value { return c.anyIs(args[1], args[0], true) }
func lowerHasAll(c *call, args []Value) *ir.Value { return c.Not(c.anyIs(args[1], args[0], false)) }

func withoutNulls(list ir.Type) ir.Type { return ir.ListType(elementType(list), false) }

// distinctWhere collects the first of each value in a list, other than NULL, that passes a test of its index.
func (c *call) distinctWhere(list Value, passes func(index *ir.Value) *ir.Value) *ir.Value {
	firsts := c.firstsIn(list)
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachElement(list, func(v Value, index *ir.Value) {
			c.When(c.And(v.Valid, c.Op(ir.OpEq, c.element(firsts, index).Data, index), passes(index)), func() { add(v) })
		})
	})
}

func lowerDistinct(c *call, args []Value) *ir.Value {
	return c.distinctWhere(args[0], func(*ir.Value) *ir.Value { return c.Bool(true) })
}

func expandUnique(x *expander, args []*ir.Expr) *ir.Expr {
	return x.cast(x.call("array_length", x.call("list_distinct", args...)), ir.UBigInt.Type())
}

func typeIntersect(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeTwoSets(args)
	if err != nil {
		return nil, ir.Type{}, err
	}
	return params, withoutNulls(params[0]), nil
}

// lowerIntersect keeps the order of the longer list, as DuckDB does.
func lowerIntersect(c *call) Value {
	a, b := c.Lower(c.expr.Args[0]), c.Lower(c.expr.Args[1])
	isLonger := c.Op(ir.OpGt, c.itemCount(a), c.itemCount(b))
	either := func(x, y Value) Value {
		return Value{x.Type, c.Select(isLonger, x.Data, y.Data), c.Select(isLonger, x.Valid, y.Valid)}
	}
	longer := either(a, b)
	return Value{c.expr.Type, c.distinctWhere(longer, c.membership(either(b, a), longer)), a.Valid}
}

// sorting is a function that takes a list, and then constants that say how to sort it.
type sorting struct{ reverses, grades bool }

func (s sorting) function(synonyms ...string) function {
	return function{typing: s.typing, strict: s.lower, folds: true, synonyms: synonyms}
}

func (s sorting) typing(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	result := itself
	if s.grades {
		result = gives(ir.ListType(ir.BigInt.Type(), false))
	}
	params, t, err := overloads(ofList(result), ofList(result, ir.Varchar), ofList(result, ir.Varchar, ir.Varchar))(args)
	if err == nil {
		_, _, err = s.order(args[1:])
	}
	return params, t, err
}

func (s sorting) order(options []*ir.Expr) (descending, nullsFirst bool, err error) {
	words := []string{"ASC", "NULLS LAST"}
	first := 0
	if s.reverses {
		words[0], first = "DESC", 1
	}
	for i, option := range options {
		if option.Kind != ir.Literal || first+i >= len(words) {
			return false, false, errSortOptions
		}
		words[first+i] = strings.ToUpper(option.Value.Str)
	}
	descending, nullsFirst = words[0] == "DESC", words[1] == "NULLS FIRST"
	if !descending && words[0] != "ASC" || !nullsFirst && words[1] != "NULLS LAST" {
		err = errSortOptions
	}
	return descending, nullsFirst, err
}

var errSortOptions = errors.New("a list is sorted by the constants 'ASC' or 'DESC', and then 'NULLS FIRST' or 'NULLS LAST'; list_reverse_sort takes only the second")

func (s sorting) lower(c *call, args []Value) *ir.Value {
	descending, nullsFirst, _ := s.order(c.expr.Args[1:]) // typing has checked them
	order := c.orderOf(args[0], descending, nullsFirst)
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.eachElement(order, func(index Value, _ *ir.Value) {
			if s.grades {
				add(c.placeOf(index.Data))
			} else {
				add(c.element(args[0], index.Data))
			}
		})
	})
}
