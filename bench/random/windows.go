package random

import (
	"fmt"
	"slices"
	"strings"
)

// window is an OVER clause, or none.
type window struct {
	sql string
	// isPlain asks for aggregates of one pass.
	isPlain bool
	// isOpen is set for a frame that moves, and is UNBOUNDED at an end.
	isOpen bool
}

// moving returns the window of an order and a frame, which may be the default.
func moving(over string) window {
	return window{sql: " OVER (" + over + ")", isOpen: strings.Contains(over, "UNBOUNDED") || !strings.Contains(over, "PRECEDING AND")}
}

func (w window) takesDistinct() bool {
	return !w.isPlain && (!w.isOpen || !strings.Contains(w.sql, "EXCLUDE"))
}

// windowed returns a query with a few of a table's columns, and window functions of them. Those that
// depend on the order of ties share an order of all those columns, so that only equal rows tie.
func (g *generator) windowed(outer []value) relation {
	from := g.from(g.table(outer), outer, pick(g, 0, 0, 0, 1))
	var columns []value
	for range 2 + g.IntN(3) {
		columns = append(columns, portable(pick(g, from.columns...)))
	}
	inner := fmt.Sprintf("(SELECT %s FROM %s%s)", spell(columns), from.sql, g.where(newScope(from.columns, outer)))
	r := g.aliased(relation{inner, columns, from.rows}, true)
	s, partition := scope{own: r.columns}, g.partition(r.columns)
	total := g.windowOrder(r.columns, len(r.columns))
	if g.percent(10) {
		r.sql = fmt.Sprintf("SELECT DISTINCT ON (%s) * FROM %s %s", spell(r.columns[:1+g.IntN(2)]), r.sql, total)
		return r
	}
	if g.percent(15) {
		rank := pick(g, "row_number() OVER ("+partition+total, pick(g, "rank", "dense_rank")+"() OVER ("+partition+g.windowOrder(s.own, 1+g.IntN(2)))
		r.sql = fmt.Sprintf("SELECT * FROM %s QUALIFY %s) %s", r.sql, rank, pick(g, "= 1", "= 2", "< 2", "<= 3"))
		return r
	}
	for range 1 + g.IntN(3) {
		if g.percent(50) {
			r.columns = append(r.columns, portable(g.callByRow(s, partition+total)))
		} else {
			r.columns = append(r.columns, portable(g.callByPeers(s, pick(g, partition, g.partition(s.own)))))
		}
	}
	r.sql = fmt.Sprintf("SELECT %s FROM %s", spell(r.columns), r.sql)
	if g.percent(15) {
		r.sql += fmt.Sprintf(" QUALIFY row_number() OVER (%s%s) <= 3", partition, total)
	}
	return r
}

func (g *generator) partition(columns []value) string {
	if g.percent(30) {
		return ""
	}
	return "PARTITION BY " + spell([]value{pick(g, columns...), g.anyValue(scope{own: columns}, 1)}[:pick(g, 1, 1, 2)]) + " "
}

func (g *generator) direction() string {
	return pick(g, "", " ASC", " DESC") + pick(g, "", "", " NULLS FIRST", " NULLS LAST")
}

func (g *generator) windowOrder(columns []value, count int) string {
	var keys []string
	for _, i := range g.Perm(len(columns))[:count] {
		keys = append(keys, columns[i].sql+g.direction())
	}
	return "ORDER BY " + strings.Join(keys, ", ")
}

// frame has its ends in an order that the parser takes. It may be empty.
func (g *generator) frame(unit string, offsets bool) string {
	ends := []string{"UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING", "CURRENT ROW", "2 FOLLOWING", "UNBOUNDED FOLLOWING"}
	if !offsets {
		ends = slices.DeleteFunc(ends, func(end string) bool { return end[0] < 'A' })
	}
	start := g.IntN(len(ends) - 1)
	end := max(start+g.IntN(len(ends)-start), 1)
	if offsets && start == 2 && g.percent(20) {
		end = 1
	}
	return fmt.Sprintf(" %s BETWEEN %s AND %s", unit, ends[start], ends[end])
}

func (g *generator) exclusion() string {
	return pick(g, "", "", "", " EXCLUDE "+pick(g, "CURRENT ROW", "GROUP", "TIES", "NO OTHERS"))
}

// callInOwnOrder orders a call by all columns, so that only equal rows tie. A rank needs only some.
func (g *generator) callInOwnOrder(s scope, over, frame string) value {
	v, count := g.anyValue(s, 1), value{bound: mostRows, room: 9e18}
	total, partial := g.windowOrder(s.own, len(s.own)), g.windowOrder(s.own, 1)
	switch g.IntN(7) {
	case 0:
		return count.as("%s OVER (%s)", pick(g, "row_number("+total+")", "ntile(3 "+total+")", "rank("+partial+")"), over+frame)
	case 1:
		return value{family: float, bound: mostRows}.as("%s(%s) OVER (%s)", pick(g, "percent_rank", "cume_dist"), partial, over+frame)
	case 2:
		return v.as("%s(%s%s %s) OVER (%s)", pick(g, "lag", "lead"), v.sql, pick(g, "", ", 2", ", -1", ", 3, "+v.sql), total, over+frame)
	}
	if frame != "" {
		frame += g.exclusion()
	}
	if g.percent(25) {
		v = g.value(s, text, 1)
		return v.as("string_agg(%s, ', ' %s) OVER (%s)", v.sql, total, over+frame)
	}
	call := pick(g, "first_value("+v.sql, "last_value("+v.sql, "nth_value("+v.sql+", 2")
	return v.as("%s %s%s) OVER (%s)", call, total, pick(g, "", "", " IGNORE NULLS"), over+frame)
}

func (g *generator) callByRow(s scope, over string) value {
	v, count := g.anyValue(s, 1), value{bound: mostRows, room: 9e18}
	if g.percent(20) {
		return g.callInOwnOrder(s, over, pick(g, "", g.frame("ROWS", true), g.frame("GROUPS", true)))
	}
	nulls, framed := pick(g, "", "", " IGNORE NULLS"), over+pick(g, "", g.frame(pick(g, "ROWS", "ROWS", "GROUPS"), true)+g.exclusion())
	if g.nestsNow(15) {
		return item(v.family+listed).as("list(%s) OVER (%s)", storable(v).sql, framed)
	}
	switch g.IntN(9) {
	case 8:
		v = g.value(s, text, 1)
		return v.as("string_agg(%s%s) OVER (%s)", v.sql, pick(g, "", ", ''", ", ' | '"), framed)
	case 0:
		return count.as("%s OVER (%s)", pick(g, "row_number()", "ntile(3)", "ntile(50)"), over)
	case 1, 2:
		return v.as("%s(%s%s%s) OVER (%s)", pick(g, "lag", "lead"), v.sql, pick(g, "", ", 2", ", 0", ", -1", ", 3, "+v.sql), nulls, over)
	case 3:
		return v.as("%s(%s%s) OVER (%s)", pick(g, "first_value", "last_value"), v.sql, nulls, framed)
	case 4:
		return v.as("nth_value(%s, %d%s) OVER (%s)", v.sql, 1+g.IntN(3), nulls, framed)
	}
	return g.aggregate(s.own, pick(g, v.family, float), moving(framed))
}

func (g *generator) callByPeers(s scope, partition string) value {
	f, ordered := pick(g, pick(g, s.own...).family, float), partition+g.windowOrder(s.own, 1+g.IntN(2))
	switch g.IntN(8) {
	case 0, 1:
		return value{bound: mostRows, room: 9e18}.as("%s() OVER (%s)", pick(g, "rank", "dense_rank"), ordered)
	case 2:
		return value{family: float, bound: 1}.as("%s() OVER (%s)", pick(g, "percent_rank", "cume_dist"), ordered)
	case 3, 4:
		return g.aggregate(s.own, f, window{sql: " OVER (" + partition + ")"})
	case 5:
		key := within(g.value(s, pick(g, integer, decimal), 0), 1e15)
		ordered = fmt.Sprintf("%sORDER BY %s::%s%s%s", partition, key.sql, pick(g, "BIGINT", "DECIMAL(25,2)", "DOUBLE"), g.direction(), g.frame("RANGE", true)+g.exclusion())
	default:
		ordered += pick(g, "", g.frame("RANGE", false)+g.exclusion(), g.frame("GROUPS", true)+g.exclusion())
	}
	return g.aggregate(s.own, f, moving(ordered))
}
