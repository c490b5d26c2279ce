package random

import "math"

var (
	units = []string{"millennium", "century", "decade", "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"}
	parts = append([]string{"isoyear", "weekofyear", "dayofmonth", "dayofweek", "isodow", "dayofyear"}, units...)
)

// finite makes NULL of the times that take no arithmetic.
func finite(v value) value {
	if math.IsInf(v.bound, 1) {
		v.bound = ordinaryBound
		if v.family == nanos {
			return v.as("CASE WHEN %[1]s BETWEEN '1700-01-01' AND '2200-01-01' THEN %[1]s END", v.sql)
		}
		return v.as("CASE WHEN %[1]s BETWEEN DATE '0100-01-01 (BC)' AND DATE '9999-12-31' THEN %[1]s END", v.sql)
	}
	return v
}

func (g *generator) finiteTime(s scope, depth int) value {
	return finite(g.value(s, pick(g, date, date, timestamp, timestamp, nanos), depth))
}

func (g *generator) datePart(s scope, depth int) value {
	result := value{bound: 1e8, room: 9e18}
	if g.percent(15) {
		return result.as("(%s - %s)", finite(g.value(s, date, depth)).sql, finite(g.value(s, date, 0)).sql)
	}
	if g.percent(15) { // years of a zoned timestamp are refused before 1 AD
		return result.as("%s(%s)", pick(g, units[8:]...), finite(g.value(s, pick(g, zoned, clock, zonedClock, nanoClock), depth)).sql)
	}
	// DuckDB's date_part of a constant NULL is a DOUBLE.
	format := pick(g, "%s(%s)", "date_part('%s', %s)::BIGINT", "datepart('%s', %s)::BIGINT", "EXTRACT(%s FROM %s)::BIGINT")
	return result.as(format, pick(g, parts...), g.finiteTime(s, depth).sql)
}

func (g *generator) date(s scope, depth int) value {
	if g.percent(40) {
		v := g.value(s, pick(g, timestamp, timestamp, nanos, zoned), depth)
		v.family = date
		return v.as("%s::DATE", v.sql)
	}
	v := finite(g.value(s, date, depth))
	return v.as(pick(g, "(%s + %s)", "(%s - %s)", "(%[2]s + %[1]s)"), v.sql, g.smallInteger(s, depth, 400))
}

func (g *generator) timestamp(s scope, depth int) value {
	if g.percent(15) {
		v := g.value(s, pick(g, date, date, nanos, zoned), depth)
		v.family = timestamp
		return v.as("%s::TIMESTAMP", v.sql)
	}
	v := g.finiteTime(s, depth)
	switch v.family = timestamp; g.IntN(4) {
	case 0, 1:
		return v.as("%s('%s', %s)", pick(g, "date_trunc", "datetrunc"), pick(g, units...), v.sql)
	case 2:
		return v.as("(%s %s INTERVAL '%s')", v.sql, pick(g, "+", "-"), pick(g, "1 month", "1 year 2 days 03:04:05", "-13 months 1 day", "36 hours"))
	}
	return v.as("(%s %s INTERVAL (%s) %s)", v.sql, pick(g, "+", "-"), g.smallInteger(s, depth, 30), pick(g, units[1:]...))
}

// otherTime returns a zoned timestamp, one in nanoseconds, or a time of day.
func (g *generator) otherTime(s scope, f family, depth int) value {
	v := finite(g.value(s, f, depth))
	switch n := g.IntN(3); {
	case f == nanos:
		from := g.value(s, timestamp, depth)
		return v.as("CASE WHEN %[1]s BETWEEN '1700-01-01' AND '2200-01-01' THEN %[1]s::TIMESTAMP_NS END", from.sql)
	case n == 0:
		return v.as("%s::%s", finite(g.value(s, timestamp, depth)).sql, g.typeOf(f).sql)
	case n == 1 && f == zoned:
		return v.as("date_trunc('%s', %s)", pick(g, units[4:]...), v.sql)
	}
	return v.as("(%s %s INTERVAL (%s) %s)", v.sql, pick(g, "+", "-"), g.smallInteger(s, depth, 30), pick(g, units[3:]...))
}
