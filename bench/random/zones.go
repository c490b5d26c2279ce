package random

import (
	"fmt"
	"slices"
	"strings"
)

// zones have the same history in every build of the rules. Some change at midnight, or by half an hour.
var zones = []string{"America/New_York", "America/Sao_Paulo", "Europe/London", "Australia/Lord_Howe", "Asia/Kathmandu", "Asia/Tokyo", "UTC"}

// changes are instants at which one of their clocks moved.
var changes = []string{
	"2024-03-10 07:00", "2024-11-03 06:00", "2018-11-04 03:00", "2018-02-18 02:00", "2023-03-26 01:00", "2023-10-29 01:00",
	"2024-04-06 15:00", "2024-10-05 15:30", "1985-12-31 18:30",
}

// zone is a constant, a parameter, or one that depends on the row.
func (g *generator) zone(s scope) string {
	switch name := pick(g, zones...); g.IntN(3) {
	case 0:
		return g.parameter(name, quote(name)) + "::VARCHAR"
	case 1:
		return quote(name)
	}
	return fmt.Sprintf("(CASE WHEN %s THEN '%s' ELSE '%s' END)", g.condition(s.withoutSubqueries(), 0), pick(g, zones...), strings.ToLower(pick(g, zones...)))
}

// nearChange is a zoned timestamp that depends on the row, and on no session.
func (g *generator) nearChange(s scope) string {
	step := pick(g, "30 minutes", "30 minutes", "12 hours 30 minutes", "360 hours")
	return fmt.Sprintf("(TIMESTAMPTZ '%s:00+00' + %s * INTERVAL '%s')", pick(g, changes...), g.smallInteger(s, 0, 6), step)
}

// onClocks is a TIMESTAMP, as some zone has it.
func (g *generator) onClocks(s scope) value {
	wall := value{family: timestamp, bound: ordinaryBound}.as("timezone(%s, %s)", g.zone(s), g.nearChange(s))
	if g.percent(40) {
		return wall.as("((%s AT TIME ZONE %s) AT TIME ZONE %s)", wall.sql, g.zone(s), g.zone(s))
	}
	return wall
}

// inSession makes a query for a session that is not in UTC. Others are not run there, since their tables hold what DuckDB
// then spells without its seconds, or what gqc then refuses.
func (g *generator) inSession() Query {
	left, right := g.aliased(g.tables[g.IntN(6)], false), g.aliased(g.tables[g.IntN(6)], false)
	from := relation{columns: slices.Concat(left.columns, right.columns)}
	from.sql = fmt.Sprintf("%s FULL JOIN %s ON %s = %s", left.sql, right.sql, left.columns[1].sql, right.columns[1].sql)
	g.made.Joins = true
	s := scope{own: from.columns}
	var items []string
	for range 1 + g.IntN(3) {
		a, b, unit := g.nearChange(s), g.nearChange(s), pick(g, units[3:11]...)
		items = append(items, pick(g,
			fmt.Sprintf("date_trunc('%s', %s)", unit, a),
			fmt.Sprintf("%s(%s)", pick(g, append([]string{"timezone", "timezone_minute", "epoch", "last_day", "dayname"}, parts...)...), a),
			fmt.Sprintf("%s('%s', %s, %s)", pick(g, "date_diff", "date_sub"), unit, a, b),
			fmt.Sprintf(pick(g, "(%s - %s)", "age(%s, %s)", "(%s::DATE < %s)", "(%s::TIMESTAMP = %s)"), a, b),
			fmt.Sprintf("(%s %s %s * INTERVAL '%s')", a, pick(g, "+", "-"), g.smallInteger(s, 0, 9), pick(g, "1 day", "1 month", "2 days -3 hours", "1 month 1 day 1 hour")),
			fmt.Sprintf(pick(g, "%s::VARCHAR", "%s::DATE::TIMESTAMPTZ", "%s::TIMESTAMP::VARCHAR::TIMESTAMPTZ", "strftime(%s, '%%c%%z %%Z')", "to_json([%s])"), a),
			fmt.Sprintf("time_bucket(INTERVAL '%s', %s, %s)", pick(g, "5 hours", "1 day", "3 days", "2 months"), a, g.zone(s)),
			fmt.Sprintf("(%s::VARCHAR || ' ' || %s)::TIMESTAMPTZ", g.onClocks(s).sql, g.zone(s)),
		))
	}
	g.made.Zone = pick(g, zones[:len(zones)-1]...)
	g.made.SQL = fmt.Sprintf("SELECT %s FROM %s", strings.Join(items, ", "), from.sql)
	return g.made
}

// intervalMeasure passes intervals through what takes any value, and returns a number that equal ones share.
func (g *generator) intervalMeasure(s scope, depth int) string {
	a, b := g.interval(s, depth), g.interval(s, 0)
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("length(%s::VARCHAR::INTERVAL::VARCHAR)", a)
	case 1:
		return fmt.Sprintf("day(%s %s %s::DOUBLE)", a, pick(g, "*", "/"), pick(g, "1.5", "-0.33", "7"))
	case 2:
		return fmt.Sprintf("([%s] %s [%s])::BIGINT", a, pick(g, "=", "<"), b)
	case 3:
		return fmt.Sprintf("epoch_ms(nullif(%s, %s))", a, b)
	}
	return fmt.Sprintf("list_position([%s, INTERVAL 1 DAY, INTERVAL 1 MONTH], %s)::BIGINT", a, b)
}
