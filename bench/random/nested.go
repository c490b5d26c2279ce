package random

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// nested returns a list, a struct, a map or a vector.
func (g *generator) nested(s scope, f family, depth int) value {
	switch {
	case g.percent(12):
		return g.nestedCast(s, f, depth)
	case f.isList():
		return item(f).as("%s", g.list(s, f, depth))
	case f.isMap():
		return item(f).as("%s", g.mapping(s, f, depth))
	case f == vector:
		x := func() string { return fmt.Sprintf("coalesce(%s / 4, 'nan')::DOUBLE", g.smallInteger(s, depth, 9)) }
		return item(f).as("array_value(%s, %s, %s)", x(), x(), x())
	}
	return item(f).as("%s", g.structure(s, f, depth))
}

// stored returns an expression that can be put in a nested value.
func (g *generator) stored(s scope, f family, depth int) string {
	return storable(g.value(s, f, depth)).sql
}

// storable gives decimals one type, since DuckDB rounds two in nested values that would need more than 38 digits.
func storable(v value) value {
	if v.family == decimal {
		return item(decimal).as("%s::DECIMAL(38,12)", portable(v).sql)
	}
	return v
}

// someNested returns the family of a nested column that passes a test, or else any that does.
func (g *generator) someNested(s scope, passes func(family) bool) family {
	columns := slices.DeleteFunc(slices.Concat(s.own, s.outer), func(c value) bool { return !c.family.isNested() || !passes(c.family) })
	if len(columns) > 0 && g.percent(80) {
		return pick(g, columns...).family
	}
	for {
		if f := g.nestedFamily(); passes(f) {
			return f
		}
	}
}

// hasOneText is false where -0.0 and 0.0, or NaNs, might be told apart.
func hasOneText(f family) bool { return !f.holds(float) }

func (g *generator) nestedCast(s scope, f family, depth int) value {
	v, widest := g.value(s, f, depth), g.widest(f)
	switch n := g.IntN(14); {
	case n >= 12 && !f.holds(float, blob, jsonText, tally, index, atlas):
		return v.as("TRY_CAST(%s AS %s)", g.spoiled(s, v.sql+"::VARCHAR"), g.someType(f).sql)
	case n >= 10 && f.isList() && (f - listed).isNumber():
		from := g.value(s, pick(g, integer, decimal, float, boolean)+listed, depth)
		return v.as("TRY_CAST(%s AS %s)", from.sql, g.someType(f).sql)
	case n < 2 || f.holds(blob):
		return v.as("(%s::%s)", v.sql, widest)
	case n < 5 && !f.holds(tally, index, atlas, vector): // which take no NULL for a key or a float
		return v.as("TRY_CAST(%s AS %s)", v.sql, g.someType(f).sql)
	case n < 7:
		return v.as("TRY_CAST(to_json(%s) AS %s)", v.sql, widest)
	}
	return v.as("TRY_CAST(%s::%s::VARCHAR AS %[2]s)", v.sql, widest)
}

// spoiled changes a little of the text of a nested value or of JSON.
func (g *generator) spoiled(s scope, spelled string) string {
	marks := []string{"", " ", ",", ", ", "'", `"`, `\`, "[", "]", "{", "}", ":", "1", "a", "NULL", "null"}
	if g.percent(30) {
		return fmt.Sprintf("(left(%s, %s) || %s || substr(%[1]s, %[2]s + 2))", spelled, g.smallInteger(s, 0, 16), quote(pick(g, marks...)))
	}
	return fmt.Sprintf("replace(%s, %s, %s)", spelled, quote(pick(g, marks...)), quote(pick(g, marks...)))
}

func (g *generator) structure(s scope, f family, depth int) string {
	if g.percent(15) {
		changed := pick(g, f.parts()...)
		return fmt.Sprintf("struct_update(%s, %s := %s)", g.value(s, f, depth).sql, changed.name, g.stored(s, changed.family, depth))
	}
	var quoted, named, plain []string
	for _, p := range f.parts() {
		v := g.stored(s, p.family, g.IntN(depth+1))
		quoted, named, plain = append(quoted, quote(p.name)+": "+v), append(named, p.name+" := "+v), append(plain, v)
	}
	list := func(items []string) string { return strings.Join(items, ", ") }
	switch g.IntN(9) {
	case 0:
		return fmt.Sprintf("(row(%s)::%s)", list(plain), g.widest(f))
	case 1:
		slices.Reverse(quoted)
		return fmt.Sprintf("({%s, 'dropped': 1}::%s)", list(quoted), g.widest(f))
	case 2:
		return fmt.Sprintf("struct_insert({%s}, %s)", quoted[0], list(named[1:]))
	case 3:
		return fmt.Sprintf("struct_concat({%s}, {%s})", quoted[0], list(quoted[1:]))
	case 4:
		return "struct_pack(" + list(named) + ")"
	}
	return "({" + list(quoted) + "})"
}

func (g *generator) mapping(s scope, f family, depth int) string {
	key, of := f.parts()[0].family, f.parts()[1].family
	switch n := g.IntN(10); {
	case n < 2: // DuckDB takes only maps of one type
		return fmt.Sprintf("map_concat(%s::%s, %s::%[2]s)", g.value(s, f, depth).sql, g.widest(f), g.value(s, f, 0).sql)
	case n < 4:
		entry := g.name("e")
		inner := g.lambdaScope(s, item(key).as("%s.key", entry), item(of).as("%s.value", entry))
		return fmt.Sprintf("map_from_entries(list_filter(map_entries(%s), lambda %s: %s))", g.value(s, f, depth).sql, entry, g.condition(inner, 0))
	case n < 6:
		x := item(key).as("%s", g.name("x"))
		keys := fmt.Sprintf("list_sort(list_distinct(%s))", g.value(s, key+listed, depth).sql)
		format := pick(g, "map(%[1]s, list_transform(%[1]s, lambda %s: %s))", "map_from_entries(list_transform(%s, lambda %s: (%[2]s, %s)))")
		return fmt.Sprintf(format, keys, x.sql, g.stored(g.lambdaScope(s, x), of, depth))
	case n < 7 && f == tally:
		return fmt.Sprintf("list_histogram(%s)", g.value(s, key+listed, depth).sql)
	}
	t := g.typeOf(key)
	var entries []string
	for _, k := range g.keys(t, 1+g.IntN(3)) {
		entries = append(entries, fmt.Sprintf("%s::%s: %s", k, t.sql, g.stored(s, of, g.IntN(depth+1))))
	}
	return "(MAP {" + strings.Join(entries, ", ") + "})"
}

// part returns the field, the element or the map's value that has a family.
func (g *generator) part(s scope, of value, p field) value {
	switch f := of.family; {
	case f.isList() || f == vector:
		return item(p.family).as(pick(g, "(%s)[%s]", "(%s)[%s]", "list_extract(%s, %s)"), of.sql, pick(g, "1", "1", "2", "-1", g.smallInteger(s.withoutSubqueries(), 0, 4)))
	case f.isMap() && p.name == "key":
		return item(p.family).as("map_keys(%s)[%s]", of.sql, pick(g, "1", "2", "-1"))
	case f.isMap():
		key := g.leaf(s, f.parts()[0].family)
		return item(p.family).as(pick(g, "(%s)[%s]", "(%s)[%s]", "map_extract_value(%s, %s)", "map_extract(%s, %s)[1]"), of.sql, key.sql)
	case !strings.ContainsAny(of.sql, " :()[") && g.percent(60):
		return item(p.family).as("%s.%s", of.sql, p.name)
	}
	return g.typed(item(p.family).as(pick(g, "(%s).%s", "(%s)['%s']", "struct_extract(%s, '%s')"), of.sql, p.name), of.sql)
}

var (
	columnOrVariable = regexp.MustCompile(`\b[a-z]\d+\b`)
	nullOrCast       = regexp.MustCompile(`NULL|::|nullif`)
)

// typed casts a call to which DuckDB gives no type if it finds that an operand is always NULL.
func (g *generator) typed(call value, operand string) value {
	if columnOrVariable.MatchString(operand) && !nullOrCast.MatchString(operand) {
		return call
	}
	return call.as("(%s::%s)", call.sql, g.widest(call.family))
}

// holders returns the nested values that have a family somewhere within.
func holders(values []value, f family) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return v.family == f || !v.family.holds(f) })
}

// reach takes parts of a value until it comes to a family that it holds.
func (g *generator) reach(s scope, v value, f family) value {
	for v.family != f {
		ways := slices.DeleteFunc(slices.Clone(v.family.parts()), func(p field) bool { return !p.family.holds(f) })
		v = g.part(s, v, pick(g, ways...))
	}
	return v
}

// fromNested returns a value of any family that is computed from a nested one, or from JSON.
func (g *generator) fromNested(s scope, f family, depth int) value {
	switch n := g.IntN(10); {
	case n < 2 && !f.holds(blob, vector):
		return g.fromJSON(s, f, depth)
	case n < 6 && f == integer:
		return g.nestedMeasure(s, depth)
	case n < 6 && f == float:
		return item(f).as("%s", g.floatOfLists(s, depth))
	case n < 6 && f == text:
		return item(f).as("%s", g.nestedText(s, depth))
	case n < 8 && f < 2*listed:
		return item(f).as("%s", g.chosenElement(s, f, depth))
	}
	whole := f + listed
	if columns := holders(s.own, f); len(columns) > 0 && g.percent(70) {
		whole = pick(g, columns...).family
	} else if other := g.nestedFamily(); other.holds(f) {
		whole = other
	}
	return g.reach(s, g.value(s, whole, depth), f)
}

func (g *generator) nestedText(s scope, depth int) string {
	if g.percent(50) {
		return "(" + g.value(s, g.someNested(s, func(f family) bool { return !f.holds(float, blob) }), depth).sql + "::VARCHAR)"
	}
	format := pick(g, "array_to_string(%s, %s)", "list_aggregate(%s, 'string_agg', %s)")
	return fmt.Sprintf(format, g.value(s, pick(g, text, text, integer, date)+listed, depth).sql, pick(g, "''", "', '"))
}

// nestedTest returns a condition on a list, a map, a tuple or JSON.
func (g *generator) nestedTest(s scope, depth int) string {
	f := g.someNested(s, family.isList)
	list, x := g.value(s, f, depth).sql, g.stored(s, f-listed, 0)
	switch g.IntN(11) {
	case 10:
		a, b := pick(g, s.own...), pick(g, s.own...)
		return fmt.Sprintf("((%s, %s) %s (%s, %s))", storable(a).sql, storable(b).sql, pick(g, comparisons...), g.stored(s, a.family, 0), g.stored(s, b.family, 0))
	case 0, 1:
		return g.jsonTest(s, depth)
	case 2:
		f = g.someNested(s, family.isMap)
		format := pick(g, "map_contains(%[1]s, %[2]s)", "map_contains_value(%[1]s, %[3]s)", "map_contains_entry(%s, %s, %s)")
		return fmt.Sprintf(format, g.value(s, f, depth).sql, g.leaf(s, f.parts()[0].family).sql, g.leaf(s, f.parts()[1].family).sql)
	case 3, 4:
		format := pick(g, "list_has_any(%s, %s)", "list_has_all(%s, %s)", "(%s && %s)", "(%s <@ %s)")
		return fmt.Sprintf(format, list, g.value(s, f, 0).sql)
	case 5, 6:
		if s.inherited != nil { // to DuckDB it is a subquery
			return fmt.Sprintf("(%s %s %s(%s))", x, pick(g, "=", pick(g, comparisons...)), pick(g, "ANY", "ANY", "ALL"), list)
		}
	case 7:
		return fmt.Sprintf("list_bool_%s(%s)", pick(g, "and", "or"), g.transformed(s, boolean, depth))
	}
	return fmt.Sprintf("list_contains(%s, %s)", list, x)
}

// nestedAggregate returns a list or a map of some rows' values, or reports that f has no such aggregate.
func (g *generator) nestedAggregate(s scope, f family, over window, call func(value, string, ...value) value) (_ value, ok bool) {
	if f == tally && over.sql == "" {
		return item(f).as("histogram(%s)%s", g.value(s, text, 1).sql, pick(g, "", " FILTER ("+g.condition(s, 0)+")")), true
	}
	if v := pick(g, s.own...); f == text && over.sql == "" && v.family.isNested() && !v.family.holds(float, blob) {
		return call(item(f), "string_agg", v.as("%s ORDER BY %[1]s%s", v.sql, g.direction())), true
	}
	if !f.isList() {
		return value{}, false
	}
	v, name := storable(g.value(s, f-listed, pick(g, 0, 0, 1))), pick(g, "list", "array_agg")
	switch {
	case over.sql != "":
		return item(f).as("list_sort(%s)", call(item(f), name, v).sql), true
	case v.family == float && g.percent(20):
		return call(item(f), "quantile_cont", within(g.value(s, integer, 0), 1e15), value{sql: "[0.25, 1, 0.5]"}), true
	case g.percent(15) && !v.family.isNested():
		return call(item(f), "quantile_disc", v, value{sql: pick(g, "[0.5]", "[0, 0.25, 1]", "[0.75, 0.3]")}), true
	case slices.Contains(s.own, v) && g.percent(70):
		return call(item(f), name, v.as("%s ORDER BY %[1]s%s", v.sql, g.direction())), true
	}
	// Rows that tie have the same value. It is in a tuple, since DuckDB refuses to order by a bare literal.
	first := v.as("%s ORDER BY %s%s", v.sql, pick(g, s.own...).sql, g.direction())
	return call(item(f), name, first, v.as("row(%s)%s", v.sql, g.direction())), true
}
