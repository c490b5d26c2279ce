package random

import (
	"fmt"
	"slices"
	"strings"
)

// list returns one of the family f.
func (g *generator) list(s scope, f family, depth int) string {
	element := f - listed
	if special := g.listOfItsOwn(s, element, depth); special != "" {
		return special
	}
	list := func() string { return g.value(s, f, depth).sql }
	place := func() string { return g.smallInteger(s, 0, 5) }
	switch g.IntN(20) {
	case 0, 1, 2:
		return g.transformed(s, element, depth)
	case 3, 4:
		variables, inner := g.lambda(s, element)
		return fmt.Sprintf("list_filter(%s, lambda %s: %s)", list(), variables, g.condition(inner, depth))
	case 5:
		from := g.someNested(s, family.isList)
		x := item(from-listed).as("%s", g.name("x"))
		inner := g.lambdaScope(s, x)
		return fmt.Sprintf("([%s FOR %s IN %s IF %s])", g.stored(inner, element, depth), x.sql, g.value(s, from, depth).sql, g.condition(inner, 0))
	case 6, 7:
		format := pick(g, "(%s)[%s:%s]", "(%s)[%s:][:%s]", "list_slice(%s, %s, %s)", "(%s)[%s:%s:2]", "list_slice(%s, %s, %s, -1)")
		return fmt.Sprintf(format, list(), place(), place())
	case 8, 9:
		return fmt.Sprintf(pick(g, "list_concat(%s, %s)", "(%s || %s)"), list(), g.value(s, g.narrower(f), 0).sql)
	case 10:
		return fmt.Sprintf(pick(g, "list_append(%s, %s)", "list_prepend(%[2]s, %[1]s)"), list(), g.stored(s, element, depth))
	case 11:
		return fmt.Sprintf("%s(%s)", pick(g, "list_reverse", "array_pop_back", "array_pop_front"), list())
	case 12:
		return fmt.Sprintf(pick(g, "list_sort(%s)", "list_reverse_sort(%s)", "list_sort(%s, 'DESC', 'NULLS FIRST')", "list_sort(%s, 'ASC', 'NULLS FIRST')"), list())
	case 13: // whose order is not defined
		return pick(g, "list_sort(list_distinct("+list()+"))", "list_sort(list_intersect("+list()+", "+g.value(s, f, 0).sql+"))")
	case 14:
		return fmt.Sprintf("flatten(%s)", g.value(s, f+listed, depth).sql)
	case 15:
		if f.holds(point) { // DuckDB pads with structs whose fields are not NULL
			return fmt.Sprintf("repeat(%s, %s)", list(), place())
		}
		return fmt.Sprintf(pick(g, "list_resize(%s, abs(%s))", "repeat(%s, %s)", "list_select(%s, [1, coalesce(%s, 0), 2])", "list_where(%s, [true, %s IS NULL, true])"), list(), place())
	case 16:
		other, pair := g.someNested(s, family.isList), g.name("z")
		inner := g.lambdaScope(s, item(element).as("%s[1]", pair), item(other-listed).as("%s[2]", pair))
		truncates := g.percent(50) || f.holds(point) || other.holds(point) // list_zip pads likewise
		zipped := fmt.Sprintf("list_zip(%s, %s, %t)", list(), g.value(s, other, 0).sql, truncates)
		return fmt.Sprintf("list_transform(%s, lambda %s: %s)", zipped, pair, g.stored(inner, element, depth))
	}
	items, _ := g.several(s, element, 1+g.IntN(3), depth)
	for i, v := range items {
		items[i] = storable(v)
	}
	return fmt.Sprintf(pick(g, "([%s])", "([%s])", "([%s, NULL])", "list_value(%s)"), spell(items))
}

// listOfItsOwn sometimes returns a list that only some family of elements has, and else nothing.
func (g *generator) listOfItsOwn(s scope, element family, depth int) string {
	some := pick(g, tally, index, atlas)
	switch n := g.IntN(100); {
	case n < 25 && some.parts()[0].family == element:
		return fmt.Sprintf("map_keys(%s)", g.value(s, some, depth).sql)
	case n < 25 && some.parts()[1].family == element:
		return fmt.Sprintf("map_values(%s)", g.value(s, some, depth).sql)
	case n < 85:
	case element == integer && n < 92:
		return fmt.Sprintf("%s(%s, %s, %d)", pick(g, "range", "generate_series"), g.smallInteger(s, 0, 6), g.smallInteger(s, depth, 12), pick(g, 1, 1, 3, -2))
	case element == integer:
		return fmt.Sprintf("list_grade_up(list_sort(list_distinct(%s)), 'DESC')", g.value(s, g.someNested(s, family.isList), depth).sql)
	case element == float:
		return fmt.Sprintf(pick(g, "(%s::DOUBLE[])", "(%s)[2:]", "list_sort(%s)", "list_filter(%s, lambda x: x > 0)"), g.value(s, vector, depth).sql)
	case element == text && n < 92:
		return fmt.Sprintf("string_split(%s, %s)", g.value(s, text, depth).sql, g.fragment(s))
	case element == text:
		format := pick(g, "regexp_extract_all(%s, %s)", "regexp_extract_all(%s, %s, 1)", "regexp_split_to_array(%s, %s)")
		return fmt.Sprintf(format, g.value(s, text, depth).sql, quote(pick(g, `(a|ab)`, `(\w+) (\w+)`, `(e+)`, `(É|語)|s`, `(.)\s`)))
	}
	return ""
}

// lambdaScope is that of a body, which mostly uses its variables.
func (g *generator) lambdaScope(s scope, variables ...value) scope {
	inner := scope{own: slices.Repeat(variables, 3), outer: s.outer}
	for range min(len(s.own), 3) {
		inner.own = append(inner.own, pick(g, s.own...))
	}
	return inner
}

// lambda spells the variables for an element and perhaps its place.
func (g *generator) lambda(s scope, element family) (string, scope) {
	variables := []value{item(element).as("%s", g.name("x"))}
	if g.percent(25) {
		variables = append(variables, value{sql: g.name("i"), bound: mostRows, room: 9e18})
	}
	return spell(variables), g.lambdaScope(s, variables...)
}

// transformed returns a list of a family's values, each of which is computed from an element of another.
func (g *generator) transformed(s scope, element family, depth int) string {
	from := pick(g, element+listed, g.someNested(s, family.isList))
	variables, inner := g.lambda(s, from-listed)
	return fmt.Sprintf("list_transform(%s, lambda %s: %s)", g.value(s, from, depth).sql, variables, g.stored(inner, element, depth+g.IntN(2)))
}

// chosenElement returns an aggregate of a list that has the family of its elements.
func (g *generator) chosenElement(s scope, f family, depth int) string {
	list := g.value(s, f+listed, depth).sql
	switch n := g.IntN(10); {
	case n < 3:
		so, x, widest := item(f).as("%s", g.name("s")), item(f).as("%s", g.name("x")), g.widest(f)
		test := g.condition(g.lambdaScope(s, so, x), 0)
		return fmt.Sprintf("list_reduce(%s::%s[], lambda %s, %s: if(%s, %[3]s, %[4]s), %[6]s::%[2]s)", list, widest, so.sql, x.sql, test, g.stored(s, f, 0))
	case n < 4 && hasOneText(f):
		return fmt.Sprintf("list_mode(%s)", list)
	case n < 5:
		return fmt.Sprintf("list_aggregate(%s, 'quantile_disc', %s)", list, pick(g, "0", "0.5", "0.75"))
	}
	return fmt.Sprintf("list_%s(%s)", pick(g, "min", "max", "min", "max", "first", "last", "any_value"), list)
}

// smallIntegers returns a list whose sum fits any type.
func (g *generator) smallIntegers(s scope, depth int) string {
	return fmt.Sprintf("list_transform(%s, lambda %s: (%[2]s %% 97)::INTEGER)", g.value(s, integer+listed, depth).sql, g.name("x"))
}

// nestedMeasure returns an integer that is computed from a list or a map.
func (g *generator) nestedMeasure(s scope, depth int) value {
	count, f := value{bound: mostRows, room: 2e9, unsigned: true}, g.someNested(s, family.isList)
	switch g.IntN(9) {
	case 0:
		return count.as("cardinality(%s)", g.value(s, g.someNested(s, family.isMap), depth).sql)
	case 1, 2:
		return count.as("list_position(%s, %s)", g.value(s, f, depth).sql, g.stored(s, f-listed, 0))
	case 3:
		return value{bound: 97 * mostRows, room: 2e9}.as("list_%s(%s)", pick(g, "sum", "sum", "bit_and", "bit_or", "bit_xor"), g.smallIntegers(s, depth))
	case 4:
		format := "list_reduce(list_append(%s, 1), lambda %s, %s, %s: ((%[2]s * 3 + %[3]s - %[4]s) %% 97)::INTEGER)"
		return value{bound: 97, room: 2e9}.as(format, g.smallIntegers(s, depth), g.name("s"), g.name("x"), g.name("i"))
	}
	return count.as("%s(%s)", pick(g, "len", "array_length", "list_count", "list_unique"), g.value(s, f, depth).sql)
}

func (g *generator) floatOfLists(s scope, depth int) string {
	switch g.IntN(6) {
	case 0: // adding hides rounding
		return fmt.Sprintf("(list_%s(%s) + 100.123)::FLOAT", pick(g, "avg", "median", "var_pop", "stddev_samp"), g.smallIntegers(s, depth))
	case 1:
		return fmt.Sprintf("list_%s(%s)", pick(g, "sum", "product"), g.value(s, float+listed, depth).sql)
	}
	name := pick(g, "distance", "inner_product", "negative_inner_product", "cosine_similarity", "cosine_distance")
	format := pick(g, "list_%s(%s, %s)", "array_%s(%s::DOUBLE[3], %s::DOUBLE[3])")
	if strings.HasPrefix(name, "cosine") { // DuckDB rounds each step to a FLOAT
		format = strings.Replace(format, "(%s, ", "(%s::DOUBLE[], ", 1)
	}
	return fmt.Sprintf(format, name, g.value(s, vector, depth).sql, g.value(s, vector, 0).sql)
}
