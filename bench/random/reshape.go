package random

import "fmt"

// recursive returns a query that follows links from row to row of a table. It ends at a depth, or once no row is new.
func (g *generator) recursive(outer []value) relation {
	name, start, links := g.name("r"), g.aliased(g.storedTable(false), false), g.aliased(g.tables[2+g.IntN(4)], false)
	small, carried := value{bound: 100, room: 2e9}, pick(g, start.columns...)
	base := fmt.Sprintf("SELECT 0, %s, %s FROM %s%s", g.smallInteger(scope{own: start.columns}, 0, 8), carried.sql, start.sql, g.where(scope{own: start.columns, outer: outer}))
	union, depth := "UNION ALL", "depth + 1"
	if g.percent(40) {
		union, depth = "UNION", pick(g, depth, "depth")
	}
	next := g.smallInteger(scope{own: []value{links.columns[0], links.columns[1], small.as("%s.node", name)}}, 1, 8)
	step := fmt.Sprintf("SELECT %s, %s, %s.carried FROM %[3]s %s JOIN %s ON %s = %[3]s.node WHERE depth < %[7]d",
		depth, next, name, pick(g, "INNER", "INNER", "LEFT"), links.sql, links.columns[0].sql, g.IntN(5))
	sql := fmt.Sprintf("WITH RECURSIVE %s(depth, node, carried) AS (%s %s %s) FROM %[1]s", name, base, union, step)
	return relation{sql, []value{small, small, carried}, 16 * start.rows}
}

func (g *generator) pivoted() relation {
	from := g.aliased(g.tables[g.IntN(6)], false)
	key, v := pick(g, from.columns...), portable(g.anyValue(scope{own: from.columns}, g.IntN(2)))
	call, result := pick(g, "min", "max", "count"), v
	if call == "count" {
		result = value{bound: mostRows, room: 9e18}
	}
	rows := fmt.Sprintf("(SELECT %s AS g, %s AS k, %s AS v FROM %s)", key.sql, from.columns[1].sql, v.sql, from.sql)
	format := pick(g, "PIVOT %s ON k IN (0, 3, 1) USING %s(v) GROUP BY g", "FROM %s PIVOT (%s(v) FOR k IN (2, 7, 0))")
	return relation{fmt.Sprintf(format, rows, call), []value{key, result, result, result}, from.rows}
}

func (g *generator) unpivoted() relation {
	from := g.aliased(g.storedTable(false), false)
	key, first := pick(g, from.columns...), portable(pick(g, from.columns...))
	values := []value{first, portable(g.value(scope{own: from.columns}, first.family, g.IntN(2)))}
	common := unite(values)
	rows := fmt.Sprintf("(SELECT %s AS g, %s AS one, %s AS other FROM %s)", key.sql, values[0].sql, values[1].sql, from.sql)
	format := pick(g, "UNPIVOT %s ON one, other INTO NAME n VALUE v", "FROM %s UNPIVOT INCLUDE NULLS (v FOR n IN (other, one))")
	return relation{fmt.Sprintf(format, rows), []value{key, {family: text}, common}, 2 * from.rows}
}

// rowComparison compares two values with two others at once.
func (g *generator) rowComparison(s scope) string {
	var rows [3][]value
	for range 2 {
		field, _ := g.several(s, pick(g, integer, integer, text, date, boolean), len(rows), 0)
		for i := range rows {
			rows[i] = append(rows[i], field[i])
		}
	}
	if g.percent(40) {
		return fmt.Sprintf("((%s) %sIN ((%s), (%s)))", spell(rows[0]), g.not(), spell(rows[1]), spell(rows[2]))
	}
	return fmt.Sprintf("((%s) %s (%s))", spell(rows[0]), pick(g, pick(g, comparisons...), "IS "+g.not()+"DISTINCT FROM"), spell(rows[1]))
}
