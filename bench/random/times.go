package random

import (
	"fmt"
	"math"
)

var (
	units = []string{"millennium", "century", "decade", "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"}
	parts = append([]string{"isoyear", "weekofyear", "dayofmonth", "dayofweek", "isodow", "dayofyear", "weekday", "yearweek", "era"}, units...)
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

// modern makes NULL of the times for which a zone, or four digits of a year, would matter.
func (g *generator) modern(s scope, f family, depth int) string {
	return fmt.Sprintf("CASE WHEN %[1]s BETWEEN DATE '1000-01-01' AND DATE '9999-01-01' THEN %[1]s END", g.value(s, f, depth).sql)
}

func (g *generator) interval(s scope, depth int) string {
	switch g.IntN(6) {
	case 0, 1:
		return fmt.Sprintf("(%s - %s)", g.modern(s, timestamp, depth)+"::TIMESTAMP", g.modern(s, pick(g, date, timestamp), 0))
	case 2:
		return fmt.Sprintf("(%s * INTERVAL '%s')", g.smallInteger(s, depth, 30), pick(g, "1 mon -2d", "90 minutes", "1 week ago", "-25:30:00.5"))
	case 3:
		return fmt.Sprintf("(to_months(%s) %s %s)", g.smallInteger(s, depth, 30), pick(g, "+", "-"), g.interval(s, 0))
	}
	return fmt.Sprintf("INTERVAL (%s) %s", g.smallInteger(s, depth, 30), pick(g, units[3:]...))
}

// timeMeasure returns a count of time between moments or since 1970, or a number that a moment's text gives.
func (g *generator) timeMeasure(s scope, depth int) value {
	result := value{bound: 1e18, room: 9e18}
	switch n := g.IntN(12); {
	case n >= 10:
		return result.as("%s", g.intervalMeasure(s, depth))
	case n < 3:
		return result.as("%s('%s', %s, %s)", pick(g, "date_diff", "date_sub"), pick(g, units...), g.finiteTime(s, depth).sql, g.finiteTime(s, 0).sql)
	case n < 5: // DuckDB's date_sub of zoned timestamps loses their microseconds
		format := pick(g, "date_diff('%s', %s, %s)", "date_sub('%s', date_trunc('ms', %s), date_trunc('ms', %s))")
		return result.as(format, pick(g, units...), g.modern(s, zoned, depth), g.modern(s, pick(g, zoned, date), 0))
	case n < 6:
		return result.as("%s(%s)", pick(g, "epoch_ms", "epoch_us", "nanosecond", "days_in_month"), g.finiteTime(s, depth).sql)
	case n < 7:
		return result.as("%s(%s)", pick(g, "year", "quarter", "month", "day", "hour", "minute", "second", "microsecond", "epoch_ms"), g.interval(s, depth))
	case n < 8:
		return result.as("(%s %s %s)::BIGINT", g.interval(s, depth), pick(g, "<", "=", ">="), g.interval(s, 0))
	case n < 9:
		return result.as("length(%s::VARCHAR)", g.value(s, pick(g, date, timestamp, zoned, nanos, clock, nanoClock), depth).sql)
	}
	return result.as("strftime(%s, '%s')::BIGINT", g.finiteTime(s, depth).sql, pick(g, "%Y%m%d", "%G%V%u", "%y%j%U%W%w", "%-I%H%M%S%f", "%-d%-m%g"))
}

func (g *generator) datePart(s scope, depth int) value {
	if g.percent(35) {
		return g.timeMeasure(s, depth)
	}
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

func (g *generator) bucketed(v value) value {
	return v.as("time_bucket(INTERVAL '%s', %s)", pick(g, "7 minutes", "5 hours", "1 day 1 hour", "2 weeks", "5 months", "1 year"), v.sql)
}

func (g *generator) date(s scope, depth int) value {
	switch result := (value{family: date, bound: ordinaryBound}); g.IntN(14) {
	case 0:
		return result.as("last_day(%s)", g.finiteTime(s, depth).sql)
	case 1:
		return g.bucketed(finite(g.value(s, date, depth)))
	case 2:
		return result.as("make_date(2000 + %s, 1 + abs(%s), 1 + abs(%s))", g.smallInteger(s, depth, 200), g.smallInteger(s, 0, 12), g.smallInteger(s, 0, 28))
	case 3:
		result.bound = math.Inf(1)
		return result.as("%s::VARCHAR::DATE", g.value(s, pick(g, date, timestamp, zoned), depth).sql)
	}
	if g.percent(40) {
		v := g.value(s, pick(g, timestamp, timestamp, nanos, zoned), depth)
		v.family = date
		return v.as("%s::DATE", v.sql)
	}
	v := finite(g.value(s, date, depth))
	return v.as(pick(g, "(%s + %s)", "(%s - %s)", "(%[2]s + %[1]s)"), v.sql, g.smallInteger(s, depth, 400))
}

func (g *generator) timestamp(s scope, depth int) value {
	switch result := (value{family: timestamp, bound: ordinaryBound}); g.IntN(16) {
	case 0:
		return g.bucketed(result.as("%s::TIMESTAMP", g.finiteTime(s, depth).sql))
	case 1:
		return result.as("(%s + %s)", finite(g.value(s, date, depth)).sql, g.value(s, clock, 0).sql)
	case 2:
		return result.as("(%s %s %s)", g.finiteTime(s, 0).sql, pick(g, "+", "-"), g.interval(s, depth))
	case 3:
		return result.as("%s(%s::BIGINT)", pick(g, "epoch_ms", "make_timestamp"), within(g.value(s, integer, depth), 1e13).sql)
	case 4:
		format := pick(g, "%c.%f", "%d/%m/%y %I:%M %p", "%a %-d %B %Y", "%Y%m%d%H")
		return result.as("try_strptime(strftime(%s, '%s'), '%[2]s')", g.finiteTime(s, depth).sql, format)
	case 5:
		result.bound = math.Inf(1)
		return result.as("TRY_CAST(%s::VARCHAR AS TIMESTAMP)", g.value(s, pick(g, date, timestamp, zoned, nanos), depth).sql)
	case 6, 7:
		return g.onClocks(s)
	}
	if g.percent(15) {
		v := g.value(s, pick(g, date, date, nanos, zoned), depth)
		v.family = timestamp
		return v.as("%s::TIMESTAMP", v.sql)
	}
	v := g.finiteTime(s, depth)
	switch v.family = timestamp; g.IntN(4) {
	case 0, 1:
		return v.as("%s('%s', %s)", pick(g, "date_trunc", "datetrunc"), pick(g, append([]string{"isoyear", "doy"}, units...)...), v.sql)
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
