package random

import (
	"fmt"
	"slices"
	"strings"
)

// orderedPair returns a value of each side, of a family in which no cast can make two values one.
func (g *generator) orderedPair(left, right []value) (x, y value) {
	f := pick(g, integer, integer, integer, decimal, text, date, timestamp)
	usesOne := func(columns []value) value {
		if own := ofFamily(columns, f); len(own) > 0 {
			return portable(pick(g, own...))
		}
		return value{family: text}.as("(%s IS NULL)::VARCHAR", pick(g, columns...).sql)
	}
	if len(ofFamily(left, f)) == 0 || len(ofFamily(right, f)) == 0 {
		f = text
	}
	pair := []value{usesOne(left), usesOne(right)}
	unite(pair)
	return pair[0], pair[1]
}

func (g *generator) inequality() string { return pick(g, "<", "<=", ">", ">=") }

// band returns a condition that holds a value of one side between two of the other.
func (g *generator) band(left, right []value) string {
	if g.percent(50) {
		left, right = right, left
	}
	point, low := g.orderedPair(left, right)
	v := []value{point, low, portable(g.value(scope{own: right}, low.family, g.IntN(2)))}
	unite(v)
	if g.percent(50) {
		return fmt.Sprintf("(%s BETWEEN %s AND %s)", v[0].sql, v[1].sql, v[2].sql)
	}
	return fmt.Sprintf("(%s %s %s AND %s %s %[1]s)", v[0].sql, pick(g, ">", ">="), v[1].sql, v[2].sql, pick(g, ">", ">="))
}

// rangeJoin has sides that are large enough to be sorted.
func (g *generator) rangeJoin() relation {
	side := func() relation {
		r := g.storedTable(true)
		r.sql = fmt.Sprintf("(FROM %s WHERE id %% 7 <> %d AND id < 600)", r.sql, g.IntN(7))
		return g.aliased(r, false)
	}
	left, right := side(), side()
	points, ranges := left.columns, right.columns
	if g.percent(50) {
		points, ranges = ranges, points
	}
	on := fmt.Sprintf("%s %s %s - %s AND %[1]s %[5]s %[3]s + %[6]d", points[0].sql, pick(g, ">", ">="), ranges[0].sql, ranges[1].sql+"::INTEGER", pick(g, "<", "<="), g.IntN(4)-1)
	if g.percent(30) {
		on += " AND " + g.band(points, ranges)
	}
	kind := pick(g, "INNER", "INNER", "LEFT", "RIGHT", "SEMI", "ANTI")
	joined := relation{fmt.Sprintf("%s %s JOIN %s ON %s", left.sql, kind, right.sql, on), slices.Concat(left.columns, right.columns), largeRows}
	if kind == "SEMI" || kind == "ANTI" {
		joined.columns = left.columns
	}
	return joined
}

// asOfJoin has one right row for each key and time, since any of those that tie may match.
func (g *generator) asOfJoin(left relation) relation {
	from := g.table(nil)
	leftKey, rightKey := g.orderedPair(left.columns, from.columns)
	leftTime, rightTime := g.orderedPair(left.columns, from.columns)
	columns, unique := []value{rightTime, rightKey, portable(pick(g, from.columns...)), portable(pick(g, from.columns...))}, pick(g, "1", "1, 2")
	right := g.aliased(relation{fmt.Sprintf("(SELECT DISTINCT ON (%s) %s FROM %s ORDER BY 1, 2, 3, 4)", unique, spell(columns), from.sql), columns, from.rows}, true)
	conditions := []string{g.compare(leftTime, g.inequality(), right.columns[0])}
	if unique != "1" {
		conditions = append(conditions, g.compare(leftKey, pick(g, "=", "=", "IS NOT DISTINCT FROM"), right.columns[1]))
	}
	kind := pick(g, "", "", "LEFT", "LEFT", "LEFT", "SEMI", "ANTI") // on one thread, DuckDB may never end a RIGHT or a FULL one
	joined := relation{columns: slices.Concat(left.columns, right.columns), rows: left.rows + right.rows}
	joined.sql = fmt.Sprintf("%s ASOF %s JOIN %s ON %s", left.sql, kind, right.sql, strings.Join(conditions, " AND "))
	if kind == "SEMI" || kind == "ANTI" {
		joined.columns = left.columns
	}
	return joined
}

// nearestRow returns a query for one row that is tied to the outer columns by an inequality.
func (g *generator) nearestRow(outer []value, wanted []family) relation {
	from := g.table(nil)
	outerTime, time := g.orderedPair(outer, from.columns)
	conditions := []string{g.compare(outerTime, g.inequality(), time)}
	if g.percent(20) {
		conditions = append(conditions, g.compare(portable(g.value(scope{own: outer}, time.family, 0)), g.inequality(), time))
	}
	if g.percent(60) {
		conditions = append(conditions, g.link(from.columns, outer))
	}
	if g.percent(25) {
		conditions = append(conditions, g.condition(scope{own: pick(g, from.columns, outer)}, 0))
	}
	r, order := relation{rows: 1}, time.sql+g.direction()
	for i, f := range wanted {
		r.columns = append(r.columns, portable(g.value(scope{own: from.columns, outer: pick(g, nil, nil, nil, outer)}, f, g.IntN(2))))
		order += fmt.Sprint(", ", i+1, g.direction())
	}
	r.sql = fmt.Sprintf("(SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT 1)", spell(r.columns), from.sql, strings.Join(conditions, " AND "), order)
	return r
}

func (g *generator) nearestJoin(left relation) relation {
	right := g.aliased(g.nearestRow(left.columns, g.someFamilies()), true)
	sql := fmt.Sprintf("%s %s JOIN LATERAL %s ON true", left.sql, pick(g, "INNER", "LEFT", "LEFT"), right.sql)
	return relation{sql, slices.Concat(left.columns, right.columns), left.rows}
}
