package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Query returns the query of a seed.
func (d *DataSet) Query(seed uint64) Query {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), tables: d.tables, names: 100, nests: d.nests}
	g.made.Params, g.made.Constants, g.subqueries = map[string]any{}, map[string]string{}, pick(g, 0, 0, 1, 1, 2, 3)
	if g.percent(3) {
		return g.inSession()
	}
	with := ""
	if g.percent(12) {
		name, definition := g.namedQuery()
		with = fmt.Sprintf("WITH %s AS %s(%s) ", name, pick(g, "", "", "MATERIALIZED ", "NOT MATERIALIZED "), definition)
		g.tables = append(g.tables, slices.Repeat(g.tables[len(g.tables)-1:], 4)...) // so that it is used, often twice
	}
	from, joins := g.table(nil), pick(g, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3)
	first := from.sql
	from = g.from(from, nil, joins)
	if g.percent(3) {
		from, g.subqueries = g.largeJoin(), 0
	}
	g.made.Joins = from.sql != first
	g.made.SQL = with + g.outermost(from)
	for name := range g.made.Params {
		if !strings.Contains(g.made.SQL, "$"+name) {
			delete(g.made.Params, name)
		}
	}
	return g.made
}

func (g *generator) largeJoin() relation {
	left, right := g.aliased(g.storedTable(true), false), g.aliased(g.storedTable(g.percent(30)), false)
	switch g.IntN(6) {
	case 0:
		return g.rangeJoin()
	case 1:
		return g.asOfJoin(left)
	}
	if g.nestsNow(40) {
		return g.joinElements(left, nil)
	}
	on := fmt.Sprintf("%s = %s", pick(g, left.columns[0].sql, left.columns[0].sql+" // 3", left.columns[1].sql), right.columns[0].sql)
	sql := fmt.Sprintf("%s %s JOIN %s ON %s", left.sql, pick(g, "INNER", "INNER", "LEFT", "RIGHT", "FULL"), right.sql, on)
	return relation{sql, slices.Concat(left.columns, right.columns), 2 * largeRows}
}

func (g *generator) outermost(from relation) string {
	var wanted []family
	for range 1 + g.IntN(4) {
		wanted = append(wanted, pick(g, from.columns...).family)
	}
	if texts := ofFamily(from.columns, text); len(texts) > 0 && from.rows > manyRows && g.percent(30) {
		return g.byText(from, pick(g, texts...), wanted)
	}
	if g.percent(4) && from.rows < manyRows {
		s := scope{own: from.columns}
		return fmt.Sprintf("SELECT %s, %s FROM %s", g.anyValue(s, 0).sql, g.risky(s).sql, from.sql)
	}
	r, total := g.selectFrom(from, nil, wanted, pick(g, 1, 2, 2, 3))
	if g.percent(6) {
		r, total = g.setOperation(r, nil), true
	}
	g.made.Joins = g.made.Joins && !total
	g.made.Ordered = g.percent(30) || r.rows > manyRows && g.percent(90)
	if g.made.Ordered {
		order := g.orderBy(len(r.columns), r.rows > manyRows || g.percent(40))
		if r.sql[0] != '(' && g.percent(30) { // DuckDB takes no subquery there for a set operation
			order = strings.Replace(order, "LIMIT ", "LIMIT (SELECT max(id) % 3 FROM t4) + ", 1)
		}
		return r.sql + order
	}
	return r.sql
}

// byText aggregates the first table of a join, which can then be grouped before it.
func (g *generator) byText(from relation, key value, wanted []family) string {
	alias, _, _ := strings.Cut(from.columns[0].sql, ".")
	first := slices.DeleteFunc(slices.Clone(from.columns), func(c value) bool { return !strings.HasPrefix(c.sql, alias+".") })
	items := []value{key}
	for _, f := range wanted {
		items = append(items, g.aggregate(first, f, window{isPlain: true}))
	}
	return fmt.Sprintf("SELECT %s FROM %s GROUP BY 1", spell(items), from.sql)
}

// query returns a subquery with columns of these families, which are portable.
func (g *generator) query(outer []value, wanted []family) relation {
	r, _ := g.selectFrom(g.from(g.table(outer), outer, pick(g, 0, 0, 0, 1)), outer, wanted, g.IntN(2))
	if g.percent(12) {
		r = g.setOperation(r, outer)
	}
	if r.rows > 100 && g.percent(70) || g.percent(10) {
		r.sql, r.rows = r.sql+g.orderBy(len(wanted), true), min(r.rows, 50)
	}
	return r
}

// portable returns a value that can meet any other portable one of its family, in a type that holds both.
func portable(v value) value {
	if v.family == decimal {
		return within(v, 1e24)
	}
	return v
}

func (g *generator) setOperation(left relation, outer []value) relation {
	var wanted []family
	for _, c := range left.columns {
		wanted = append(wanted, c.family)
	}
	right, _ := g.selectFrom(g.table(outer), outer, wanted, g.IntN(2))
	r := relation{rows: left.rows + right.rows}
	r.sql = fmt.Sprintf("(%s) %s (%s)", left.sql, pick(g, "UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT", "EXCEPT ALL", "INTERSECT ALL"), right.sql)
	for i, c := range left.columns {
		r.columns = append(r.columns, unite([]value{c, right.columns[i]}))
	}
	return r
}

// orderBy sorts by every column, so that only equal rows tie.
func (g *generator) orderBy(columns int, limited bool) string {
	keys := []string{"ALL" + g.direction()}
	if g.percent(70) {
		keys = nil
		for _, i := range g.Perm(columns) {
			keys = append(keys, fmt.Sprint(i+1, g.direction()))
		}
	}
	sql := " ORDER BY " + strings.Join(keys, ", ")
	if limited {
		sql += fmt.Sprint(" LIMIT ", pick(g, 1, 2, 5, 5, 20, 50, g.IntN(50)), pick(g, "", "", "", " OFFSET 1", " OFFSET 3"))
	}
	return sql
}

func (g *generator) where(s scope) string {
	var conditions []string
	if len(s.outer) > 0 && g.percent(65) {
		conditions = append(conditions, g.link(s.own, s.outer))
	}
	if len(s.outer) == 0 && g.mayNest(s, 5) {
		conditions = append(conditions, g.rowTest(s))
	} else if g.percent(32) {
		conditions = append(conditions, g.condition(s, g.IntN(3)))
	}
	if g.percent(4) { // which may ask for an outer join's padding
		conditions = append(conditions, pick(g, s.own...).sql+" IS NULL")
	}
	if conditions == nil {
		return ""
	}
	return " WHERE " + strings.Join(conditions, pick(g, " AND ", " AND ", " AND ", " OR "))
}

// selectFrom also reports whether the query has a row even for no input.
func (g *generator) selectFrom(from relation, outer []value, wanted []family, depth int) (r relation, total bool) {
	s := newScope(from.columns, outer)
	clauses, after := "FROM "+from.sql+g.where(s), ""
	r.rows = from.rows
	if g.percent(30) {
		var keys []value
		s, keys = g.grouped(s, wanted)
		total = len(keys) == 0
		if total {
			r.rows = 1
		} else {
			after = " GROUP BY " + spell(keys)
		}
		if !total && g.percent(15) && !slices.ContainsFunc(keys, isComputedStruct) {
			after, total, r.rows = " GROUP BY "+g.groupingSets(keys), len(outer) == 0 && g.percent(25), 8*r.rows+2
			if !total { // DuckDB loses the total of no rows in a correlated query
				after += " HAVING count(*) > 0"
			}
			s.own = append(s.own, value{bound: 8, room: 9e18}.as("grouping(%s)", spell(keys[g.IntN(len(keys)):])))
		} else if total && g.percent(85) {
			after = " HAVING count(*) >= 0" // which makes it an aggregate, whatever is selected
		} else if total || g.percent(20) {
			after += " HAVING count(*) > 1 OR " + g.condition(s, 1)
		}
		depth = g.IntN(depth + 1)
	}
	for _, f := range wanted {
		r.columns = append(r.columns, portable(g.value(s, f, depth)))
	}
	list := "SELECT " + pick(g, "", "", "", "", "", "", "", "DISTINCT ") + spell(r.columns)
	r.sql = list + " " + clauses + after
	if g.percent(3) {
		r.sql = "FROM " + from.sql + " " + list + clauses[len("FROM "+from.sql):] + after
	}
	return r, total
}

// isComputedStruct tells a key whose fields may be refused under grouping sets.
func isComputedStruct(v value) bool {
	return structFields[v.family] != nil && strings.Contains(v.sql, "(")
}

func (g *generator) groupingSets(keys []value) string {
	part := func() string { return "(" + spell(keys[g.IntN(len(keys)+1):]) + ")" }
	sets := fmt.Sprintf("GROUPING SETS (%s, (%s), %s)", part(), keys[0].sql, pick(g, "("+spell(keys)+")", "ROLLUP ("+spell(keys)+")"))
	return pick(g, "ROLLUP ("+spell(keys)+")", "CUBE ("+spell(keys)+")", sets)
}

// grouped returns some keys, and the scope of what follows grouping by them.
func (g *generator) grouped(s scope, wanted []family) (after scope, keys []value) {
	after = scope{outer: s.outer, inherited: append([]value{}, s.outer...)}
	for range pick(g, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3) {
		key := pick(g, s.own...)
		if computed := g.value(scope{own: []value{key}}, key.family, 1); g.percent(25) && strings.Contains(computed.sql, key.sql) {
			key = computed
		} else {
			after.inherited = append(after.inherited, key)
		}
		keys = append(keys, key)
	}
	after.own = slices.Clone(keys)
	for _, f := range wanted {
		after.own = append(after.own, g.aggregate(s.own, f, window{}))
	}
	return after, keys
}

func (g *generator) scalarSubquery(s scope, f family) value {
	if len(s.inherited) > 0 && g.percent(20) {
		r := g.nearestRow(s.inherited, []family{f})
		return r.columns[0].as("%s", r.sql)
	}
	from := g.from(g.table(s.inherited), s.inherited, pick(g, 0, 0, 0, 1))
	if f.isList() && g.percent(30) {
		r, _ := g.selectFrom(from, s.inherited, []family{f - listed}, 0)
		return item(f).as("list_sort(ARRAY(SELECT %s FROM (%s) %s(c0)))", storable(r.columns[0].as("c0")).sql, r.sql, g.name("a"))
	}
	if g.percent(30) {
		r, _ := g.selectFrom(from, s.inherited, []family{f}, g.IntN(2))
		return r.columns[0].as("(%s ORDER BY 1%s LIMIT 1)", r.sql, pick(g, "", " DESC"))
	}
	v := g.aggregate(from.columns, f, window{})
	return v.as("(SELECT %s FROM %s%s)", v.sql, from.sql, g.where(newScope(from.columns, s.inherited)))
}
