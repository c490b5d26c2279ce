package random

import (
	"fmt"
	"slices"
	"strings"
)

var comparisons = []string{"=", "<>", "<>", "<", "<=", ">", ">="}

func (g *generator) not() string { return pick(g, "", "NOT ") }

// condition returns a boolean expression, in parentheses.
func (g *generator) condition(s scope, depth int) string {
	switch {
	case g.mayNest(s, 35):
		return g.subqueryTest(s)
	case depth > 0 && g.percent(40):
		format := pick(g, "(%s OR %s)", "(%s OR %s)", "(%s AND %s)", "(NOT (%s AND %s))", "(NOT (%s OR %s))", "(%[1]s AND %[2]s OR NOT %[2]s AND %[1]s)")
		return fmt.Sprintf(format, g.condition(s, depth-1), g.condition(s, depth-1))
	case g.nestsNow(20):
		return g.nestedTest(s, depth)
	}
	f := pick(g, s.own...).family
	switch n := g.IntN(20); {
	case g.percent(4):
		return g.rowComparison(s)
	case n < 2:
		return fmt.Sprintf("(%s IS %sNULL)", g.value(s, f, depth).sql, pick(g, "", "NOT ", "NOT "))
	case n < 4:
		v, _ := g.several(s, f, 3, depth)
		return fmt.Sprintf("(%s %sBETWEEN %s AND %s)", v[0].sql, g.not(), v[1].sql, v[2].sql)
	case n < 7:
		return g.inList(s, f, depth)
	case n < 9:
		return g.textTest(s, depth)
	case n < 10:
		return fmt.Sprintf("(%s%s::BOOLEAN)", g.not(), g.value(s, pick(g, boolean, boolean, integer, decimal, float), depth).sql)
	case n < 14:
		return g.compare(g.value(s, f, depth), pick(g, comparisons...), g.constant(g.narrower(f)))
	}
	operator := pick(g, pick(g, comparisons...), pick(g, comparisons...), "IS "+g.not()+"DISTINCT FROM")
	return g.compare(g.value(s, f, depth), operator, g.value(s, g.narrower(f), depth))
}

func (g *generator) compare(x value, operator string, y value) string {
	v := []value{x, y}
	unite(v)
	first := g.IntN(2)
	return fmt.Sprintf("(%s %s %s)", v[first].sql, operator, v[1-first].sql)
}

func (g *generator) inList(s scope, f family, depth int) string {
	v := []value{g.value(s, f, depth)}
	if f == integer && g.percent(20) {
		list := pick(g, "1", "0,2,100", "3,1,1,7,2")
		return fmt.Sprintf("(%s %sIN %s)", v[0].sql, g.not(), g.parameter("["+list+"]", "("+list+")"))
	}
	for range pick(g, 1, 2, 3, 12) {
		v = append(v, g.constant(f))
	}
	if g.percent(20) {
		v = append(v, g.leaf(s, f))
	}
	unite(v)
	return fmt.Sprintf("(%s %sIN (%s))", v[0].sql, g.not(), spell(v[1:]))
}

// link returns a comparison of a column of each side, which is mostly an equality that many pairs meet.
func (g *generator) link(left, right []value) string {
	isKey := func(v value) bool { return strings.HasSuffix(v.sql, ".k") || strings.HasSuffix(v.sql, ".id") }
	x, y, keys := pick(g, left...), pick(g, right...), g.percent(65)
	for tries := 0; tries < 300 && (x.family != y.family && (!x.family.isNumber() || !y.family.isNumber() || tries%8 > 0) || keys && tries < 200 && (!isKey(x) || !isKey(y))); tries++ {
		x, y = pick(g, left...), pick(g, right...)
	}
	if x.family != y.family && (!x.family.isNumber() || !y.family.isNumber()) {
		return fmt.Sprintf("((%s IS NULL) = (%s IS NULL))", x.sql, y.sql)
	}
	if g.percent(10) {
		y = g.value(scope{own: []value{y}}, y.family, 1)
	}
	return g.compare(x, pick(g, "=", "=", "=", "=", "=", "IS NOT DISTINCT FROM", pick(g, comparisons...)), y)
}

func (g *generator) subqueryTest(s scope) string {
	f := pick(g, integer, pick(g, s.own...).family)
	if g.percent(30) {
		return fmt.Sprintf("(%sEXISTS (%s))", g.not(), g.query(s.inherited, []family{f}).sql)
	}
	operator := pick(g, "IN", "NOT IN", pick(g, comparisons...)+pick(g, " ANY", " ALL"))
	x, rows := g.searched(s.inherited, g.value(s, f, g.IntN(2)))
	return fmt.Sprintf("(%s %s (%s))", x, operator, rows)
}

// searched returns values, and a subquery to compare them with. Decimals get one type, since where
// two need more than 38 digits DuckDB rounds them here, though not for a plain comparison.
func (g *generator) searched(outer []value, values ...value) (operands, subquery string) {
	var wanted []family
	var names, columns []value
	for i, v := range values {
		name := v.as("c%d", i)
		wanted, names, columns = append(wanted, v.family), append(names, name), append(columns, name)
		if v.family == decimal {
			values[i], columns[i] = v.as("%s::DECIMAL(38,12)", portable(v).sql), v.as("c%d::DECIMAL(38,12)", i)
		}
	}
	subquery = g.query(outer, wanted).sql
	if slices.Contains(wanted, decimal) {
		subquery = fmt.Sprintf("SELECT %s FROM (%s) %s(%s)", spell(columns), subquery, g.name("a"), spell(names))
	}
	return spell(values), subquery
}

// rowTest returns an IN of several columns. DuckDB takes none that is correlated.
func (g *generator) rowTest(s scope) string {
	operands, rows := g.searched(nil, pick(g, s.own...), pick(g, s.own...))
	return fmt.Sprintf("((%s) %sIN (%s))", operands, g.not(), rows)
}
