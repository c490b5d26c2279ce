package random

import (
	"fmt"
	"slices"
	"strings"
)

// relation is a table, a FROM clause or a query.
type relation struct {
	sql     string
	columns []value
	rows    float64 // at most
}

// manyRows is where a FROM clause takes no more tables, to keep queries quick.
const manyRows = 1000

// aliased gives a table, or a query in parentheses, a name.
func (g *generator) aliased(r relation, rename bool) relation {
	alias, names := g.name("a"), []value(nil)
	r.columns = slices.Clone(r.columns)
	for i, c := range r.columns {
		if rename {
			c = c.as("c%d", i)
		}
		names, r.columns[i] = append(names, c), c.as("%s.%s", alias, c.sql)
	}
	r.sql += " " + alias
	if rename {
		r.sql += "(" + spell(names) + ")"
	}
	return r
}

func (g *generator) storedTable(large bool) relation {
	for {
		t := pick(g, g.tables...)
		if large == (t.rows == largeRows) && (t.rows > 3 || g.percent(10)) {
			return t
		}
	}
}

func (g *generator) someFamilies() []family {
	chosen := []family{integer}
	for range 1 + g.IntN(3) {
		chosen = append(chosen, pick(g, integer, decimal, float, boolean, text, date, timestamp, g.rareFamily()))
	}
	if g.nestsNow(70) {
		chosen = append(chosen, g.nestedFamily())
	}
	return chosen
}

// namedQuery makes a CTE or a view, which later FROM clauses may use.
func (g *generator) namedQuery() (name, definition string) {
	r := g.query(nil, g.someFamilies())
	for i, c := range r.columns {
		r.columns[i] = c.as("c%d", i)
	}
	name = g.name("q")
	definition, r.sql = r.sql, name
	r.rows = min(r.rows, largeRows-1)
	g.tables = append(slices.Clip(g.tables), r)
	return name + "(" + spell(r.columns) + ")", definition
}

func (g *generator) table(outer []value) relation {
	var r relation
	switch {
	case g.mayNest(newScope(nil, g.tables[0].columns), 20):
		r = g.query(outer, g.someFamilies())
	case g.mayNest(newScope(nil, g.tables[0].columns), 20):
		r = g.windowed(outer)
	case g.nests && g.mayNest(newScope(nil, g.tables[0].columns), 15):
		r = g.unnested(outer)
	case g.mayNest(newScope(nil, g.tables[0].columns), 5):
		r = g.recursive(outer)
	case g.percent(2):
		r = pick(g, g.pivoted, g.unpivoted)()
	case g.percent(3):
		return g.aliased(g.series(outer), true)
	case g.percent(4):
		r = g.values()
	default:
		return g.aliased(g.storedTable(false), false)
	}
	r.sql = "(" + r.sql + ")"
	return g.aliased(r, true)
}

func (g *generator) series(outer []value) relation {
	end := func() string { return g.smallInteger(scope{outer: outer}, 0, 8) }
	sql := fmt.Sprintf("%s(%s, %s, %d)", pick(g, "range", "generate_series"), end(), end(), pick(g, 1, 1, 3, -2))
	return relation{sql, []value{{bound: 8, room: 9e18}}, 17}
}

func (g *generator) values() (r relation) {
	rows := make([][]value, pick(g, 1, 2, 3, 5, 10))
	for _, f := range g.someFamilies() {
		column := make([]value, len(rows))
		for i := range column {
			column[i] = g.constant(f)
		}
		r.columns = append(r.columns, unite(column))
		for i := range rows {
			rows[i] = append(rows[i], column[i])
		}
	}
	var spelled []string
	for _, row := range rows {
		spelled = append(spelled, "("+spell(row)+")")
	}
	r.sql, r.rows = "VALUES "+strings.Join(spelled, ", "), float64(len(rows))
	return r
}

// from joins up to that many tables to the first.
func (g *generator) from(left relation, outer []value, joins int) relation {
	if joins > 0 && g.percent(12) {
		left, joins = g.joinByName(left), joins-1
	}
	for ; joins > 0 && left.rows < manyRows; joins-- {
		if len(outer) == 0 && g.percent(6) { // DuckDB's ASOF joins go wrong in a correlated query
			left = g.asOfJoin(left)
		} else {
			left = g.join(left, outer)
		}
	}
	return left
}

// joinByName joins with USING or NATURAL, and adds the column that stands for both sides'.
func (g *generator) joinByName(left relation) relation {
	_, name, _ := strings.Cut(left.columns[min(1, len(left.columns)-1)].sql, ".")
	if name != "k" {
		return g.join(left, nil)
	}
	kind := pick(g, "INNER", "LEFT", "RIGHT", "FULL")
	right, format := g.aliased(g.tables[2+g.IntN(4)], false), "%s %s JOIN %s USING (k)"
	if g.percent(30) {
		alias := g.name("a")
		format, right.sql = "%s NATURAL %s JOIN %s", fmt.Sprintf("(SELECT k, id AS %s FROM %s) %[1]s", alias, right.sql)
		right.columns = []value{right.columns[0].as("%s.%[1]s", alias), right.columns[1].as("%s.k", alias)}
	}
	merged := unite([]value{left.columns[1], right.columns[1]})
	merged.room, merged.unsigned = ordinaryBound, true
	columns := []value{merged.as("k")}
	for range 5 {
		columns = append(columns, pick(g, slices.Concat(left.columns, right.columns)...))
	}
	joined := fmt.Sprintf(format, left.sql, kind, right.sql)
	return g.aliased(relation{fmt.Sprintf("(SELECT %s FROM %s)", spell(columns), joined), columns, (left.rows + 1) * right.rows}, true)
}

func (g *generator) join(left relation, outer []value) relation {
	if g.nestsNow(20) {
		return g.joinElements(left, outer)
	}
	if g.percent(4) {
		return g.nearestJoin(left)
	}
	kind := pick(g, "INNER", "INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "FULL", "SEMI", "ANTI", "CROSS")
	var right relation
	switch {
	case kind == "RIGHT" || kind == "FULL":
		right, outer = g.table(nil), nil
	case kind == "CROSS" || kind == "INNER" && g.percent(30):
		right = g.table(slices.Concat(left.columns, outer))
	case kind == "LEFT" && g.nestsNow(30):
		right = g.table(slices.Concat(left.columns, outer))
	default:
		right = g.table(outer)
	}
	if left.rows < 50 && right.rows < 50 && g.percent(10) {
		right = g.join(right, nil)
		right.sql = "(" + right.sql + ")"
	}
	joined := relation{columns: slices.Concat(left.columns, right.columns), rows: (left.rows + 1) * (right.rows + 1)}
	if kind == "CROSS" {
		joined.sql = left.sql + " CROSS JOIN " + right.sql
		return joined
	}
	s, on := newScope(joined.columns, outer), g.link(left.columns, right.columns)
	if kind != "INNER" {
		s = scope{own: joined.columns}
	}
	if kind != "INNER" && len(outer) == 0 {
		s.inherited = pick(g, left.columns, right.columns, joined.columns)
	}
	if g.percent(6) {
		on = g.band(left.columns, right.columns)
	}
	if g.percent(30) {
		on += pick(g, " AND ", " AND ", " OR ") + pick(g, g.link(left.columns, right.columns), g.condition(s, 1))
	}
	joined.sql = fmt.Sprintf("%s %s JOIN %s ON %s", left.sql, kind, right.sql, on)
	if kind == "SEMI" || kind == "ANTI" {
		joined.columns, joined.rows = left.columns, left.rows
	}
	return joined
}
