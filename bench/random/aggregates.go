package random

import "math"

const mostRows = 1e7

// aggregate uses no outer column, since a call with only those belongs to the outer query.
func (g *generator) aggregate(columns []value, f family, over window) value {
	s, depth := scope{own: columns}, pick(g, 0, 0, 1)
	call := func(result value, name string, args ...value) value {
		distinct, filter := "", ""
		if len(args) == 1 && over.takesDistinct() && g.percent(25) {
			distinct = "DISTINCT "
		}
		if g.percent(15) {
			filter = " FILTER (" + pick(g, "", "WHERE ") + g.condition(s, 0) + ")"
		}
		return result.as("%s(%s%s)%s%s", name, distinct, spell(args), filter, over.sql)
	}
	if g.nestsNow(60) {
		if v, ok := g.nestedAggregate(s, f, over, call); ok {
			return v
		}
	}
	count, v := value{bound: mostRows, room: 9e18}, g.value(s, f, depth)
	anyFloat := value{family: float, bound: math.Inf(1)}
	switch n := g.IntN(10); {
	case (f == integer || f == float) && g.percent(12):
		return g.formulaAggregate(s, f, over, call)
	case g.percent(20):
		return g.rarerAggregate(s, v, over, call)
	case f == integer && n < 2:
		return count.as("count(*)%s", over.sql)
	case f == integer && n < 4:
		return call(count, "count", g.anyValue(s, depth))
	case f == float && n < 4: // an average's last digit may differ
		v = call(anyFloat, pick(g, "avg", "mean"), within(g.value(s, pick(g, integer, decimal), depth), 1e18))
		return v.as("(%s)::FLOAT", v.sql)
	case f == float && n < 8 && v.dyadic:
		return call(value{family: float, bound: v.bound}, pick(g, "sum", "avg"), v)
	case f < float && n < 8:
		v = within(v, 1e30/math.Pow10(v.scale))
		return call(value{family: f, bound: v.bound * mostRows, room: 1.7e38, scale: v.scale}, "sum", v)
	}
	return call(v, pick(g, "min", "max"), v)
}

// rarerAggregate returns one of v's family.
func (g *generator) rarerAggregate(s scope, v value, over window, call func(value, string, ...value) value) value {
	small := func() value {
		v := within(g.value(s, pick(g, integer, decimal), 0), 1e4)
		return v.as(pick(g, "%s::DECIMAL(9,2)", "%s::DECIMAL(18,2)", "%s::BIGINT", "%s::DECIMAL(9,2)::DOUBLE"), v.sql)
	}
	anyFloat, fraction := value{family: float, bound: math.Inf(1)}, value{sql: pick(g, "0", "0.25", "0.5", "0.75", "1", "-0.25")}
	switch n := g.IntN(10); {
	case v.family == boolean && n < 6:
		return call(v, pick(g, "bool_and", "bool_or"), v)
	case v.family == integer && n < 3:
		return call(value{bound: mostRows, room: 1.7e38}, "count_if", value{sql: g.condition(s, 0)})
	case v.family == text && n < 6 && over.takesDistinct():
		// The cast is for DuckDB, which refuses to order by a bare literal.
		return call(v, "string_agg", v.as("(%s)::VARCHAR, %s ORDER BY (%[1]s)::VARCHAR%[3]s", v.sql, pick(g, "''", "', '", "' and next to it '"), g.direction()))
	case v.family == float && n < 7:
		if n < 3 {
			v = call(anyFloat, pick(g, "stddev", "stddev_pop", "variance", "var_pop"), small())
		} else {
			v = call(anyFloat, pick(g, "corr", "covar_pop", "covar_samp", "regr_"+pick(g, "count", "avgx", "avgy", "sxx", "syy", "sxy", "slope", "intercept", "r2")), small(), small())
		}
		return v.as("(%s + 100.123)::FLOAT", v.sql) // which hides rounding, even of a zero
	case over.isPlain || n == 9:
		// Rows that tie have the same value.
		key := pick(g, s.own...)
		v = g.value(scope{own: []value{key}}, v.family, 1)
		return call(v, pick(g, "arg_min", "arg_max"), v, key)
	case hasOneText(v.family) && n == 8 && over.sql == "":
		return v.as("mode() WITHIN GROUP (ORDER BY %s%s)", v.sql, g.direction())
	case v.family == float:
		x := within(g.value(s, integer, 0), 1e15)
		return pick(g, call(anyFloat, "median", x), call(anyFloat, "quantile_cont", x, fraction))
	case v.family == decimal && n < 5:
		v = within(v, 1e4)
		v.scale = 2
		return call(v, "quantile_cont", v.as("%s::DECIMAL(%d,2)", v.sql, pick(g, 9, 30)), fraction)
	}
	if v.family.holds(vector) { // which DuckDB's quantiles garble
		return call(v, "min", v)
	}
	return call(v, "quantile_disc", v, pick(g, fraction, value{sql: "0.3"}, value{sql: "0.7::DOUBLE"}))
}
