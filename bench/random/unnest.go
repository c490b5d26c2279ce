package random

import (
	"fmt"
	"slices"
)

// usualLength is about how many rows an unnest makes of each.
const usualLength = 4

var place = value{bound: mostRows, room: 9e18}

// joinElements joins each row to the elements of a list.
func (g *generator) joinElements(left relation, outer []value) relation {
	s := scope{own: left.columns, outer: outer}
	f := g.someNested(s, family.isList)
	right := relation{sql: fmt.Sprintf("unnest(%s)", g.value(s, f, pick(g, 0, 0, 1)).sql), columns: []value{item(f - listed)}}
	if g.percent(30) {
		right.sql, right.columns = right.sql+" WITH ORDINALITY", append(right.columns, place)
	}
	right = g.aliased(right, true)
	joined := relation{columns: slices.Concat(left.columns, slices.Repeat(right.columns, 4)), rows: left.rows * usualLength}
	if g.percent(50) {
		joined.sql = fmt.Sprintf("%s CROSS JOIN %s", left.sql, right.sql)
		return joined
	}
	on := "true"
	if g.percent(40) {
		on = g.link(left.columns, right.columns)
	}
	joined.sql = fmt.Sprintf("%s %s JOIN %s%s ON %s", left.sql, pick(g, "LEFT", "LEFT", "INNER"), pick(g, "", "LATERAL "), right.sql, on)
	return joined
}

// unnested returns a query with unnest in its SELECT list.
func (g *generator) unnested(outer []value) relation {
	from := g.table(outer)
	s := scope{own: from.columns, outer: outer}
	r := relation{columns: []value{from.columns[0], portable(pick(g, s.own...))}, rows: from.rows * usualLength}
	items := slices.Clone(r.columns)
	if points := ofFamily(s.own, point); len(points) > 0 && g.percent(50) {
		items = append(items, value{}.as(pick(g, "unnest(%s)", "unnest(%s, recursive := true)"), pick(g, points...).sql))
		r.columns = append(r.columns, item(integer), item(text))
	}
	for range pick(g, 1, 1, 2) {
		f := g.someNested(s, family.isList)
		list, element := g.value(s, f, pick(g, 0, 0, 1)), item(f-listed)
		switch {
		case element.family == point && g.percent(40):
			items = append(items, list.as("unnest(%s, recursive := true)", list.sql))
			r.columns = append(r.columns, item(integer), item(text))
			continue
		case element.family.isList() && g.percent(40):
			element = item(element.family-listed).as("unnest(%s, max_depth := 2)", list.sql)
		case g.percent(15):
			element = place.as("generate_subscripts(%s, 1)", list.sql)
		default:
			element.sql = "unnest(" + list.sql + ")"
		}
		items, r.columns = append(items, element), append(r.columns, element)
	}
	r.sql = fmt.Sprintf("SELECT %s FROM %s%s", spell(items), from.sql, g.where(newScope(from.columns, outer)))
	return r
}
