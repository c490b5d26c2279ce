package random

import (
	"fmt"
	"math"
)

// within returns v, or if it can pass the limit, a remainder of it.
func within(v value, limit float64) value {
	if v.bound > limit {
		v.bound = 97
		return v.as("(%s %% 97)", v.sql)
	}
	return v
}

// holding returns an integer in a signed type that has room for a result.
func holding(v value, result float64) value {
	v.unsigned, v.room = false, 9e18
	if max(result, v.bound) < v.room {
		return v.as("%s::BIGINT", v.sql)
	}
	v.room = 1.7e38
	return v.as("%s::HUGEINT", v.sql)
}

// divided guards a division, in one of the ways that people do.
func (g *generator) divided(result, x value, operator string, y value) value {
	if g.percent(50) {
		return result.as("(%s %s nullif(%s, 0))", x.sql, operator, y.sql)
	}
	return result.as("CASE WHEN %[3]s <> 0 THEN %[1]s %[2]s %[3]s END", x.sql, operator, y.sql)
}

func (g *generator) integer(s scope, depth int) value {
	switch n := g.IntN(30); {
	case n >= 27:
		return g.everydayInteger(s, depth)
	case n >= 25:
		return g.bits(s, depth)
	case n >= 24:
		return value{bound: 1, room: math.MaxInt8}.as("sign(%s)", g.number(s, depth).sql)
	case n >= 20:
		return g.numberFunction(s, integer, depth)
	case n < 5:
		return g.datePart(s, depth)
	case n < 8:
		return g.cast(s, g.typeOf(integer), depth)
	case n < 10:
		v := within(g.value(s, integer, depth), 1e38)
		if v.unsigned || v.bound > v.room {
			v = holding(v, v.bound)
		}
		return v.as(pick(g, "(-%s)", "abs(%s)", "(+%s)"), v.sql)
	}
	operator := pick(g, "+", "-", "*", "//", "%")
	x, y := within(g.value(s, integer, depth), 1e37), within(g.value(s, integer, depth), 1e37)
	bound := x.bound + y.bound
	if operator == "*" {
		y = within(y, max(1e38/x.bound, 97))
		x = within(x, 1e38/y.bound)
		bound = x.bound * y.bound
	}
	if bound > max(x.room, y.room) || operator == "-" && x.unsigned && y.unsigned {
		x = holding(x, bound)
	}
	result := unite([]value{x, y})
	result.bound = bound
	if operator == "//" || operator == "%" {
		return g.divided(result, x, operator, y)
	}
	return result.as("(%s %s %s)", x.sql, operator, y.sql)
}

func (g *generator) bits(s scope, depth int) value {
	x, y := within(g.value(s, integer, depth), 1e37), within(g.value(s, integer, depth), 1e37)
	result := unite([]value{x, y})
	result.bound = 2 * (result.bound + 1)
	switch g.IntN(5) {
	case 0:
		return result.as("(%s >> %s)", x.sql, y.sql)
	case 1:
		return value{bound: 97 << 40, room: 9e18}.as("(abs((%s %% 97)::BIGINT) << %d)", x.sql, g.IntN(41))
	case 2:
		x = holding(x, result.bound)
		x.bound++
		return x.as("(~%s)", x.sql)
	}
	return result.as(pick(g, "(%s & %s)", "(%s | %s)", "xor(%s, %s)"), x.sql, y.sql)
}

func (g *generator) decimal(s scope, depth int) value {
	if g.percent(20) {
		return g.numberFunction(s, decimal, depth)
	}
	if g.percent(25) {
		return g.cast(s, g.typeOf(decimal), depth)
	}
	v, result := g.several(s, decimal, 2, depth)
	x, y := v[0], v[1]
	switch n := g.IntN(10); {
	case n < 1:
		return x.as(pick(g, "(-%s)", "abs(%s)"), x.sql)
	case n < 3: // a remainder of wider types is a DOUBLE
		x, y = within(x, 1e9), within(y, 1e9)
		return g.divided(value{family: decimal, bound: 1e9, scale: 6}, x.as("%s::DECIMAL(18,6)", x.sql), "%", y.as("%s::DECIMAL(%s)", y.sql, pick(g, "12,2", "24,3")))
	case n < 6 && x.scale+y.scale <= 12:
		x, y = within(x, 1e12), within(y, 1e12)
		result.scale, result.bound = x.scale+y.scale, x.bound*y.bound
		if result.bound*math.Pow10(result.scale) >= 1e18 { // a product of narrow decimals has 18 digits
			x = x.as("%s::DECIMAL(25,%d)", x.sql, x.scale)
		}
		return result.as("(%s * %s)", x.sql, y.sql)
	}
	result.bound = x.bound + y.bound
	return result.as("(%s %s %s)", x.sql, pick(g, "+", "-"), y.sql)
}

func (g *generator) float(s scope, depth int) value {
	result := value{family: float, bound: math.Inf(1)}
	switch n := g.IntN(28); {
	case n >= 24:
		return g.transcendental(s, depth)
	case n >= 20:
		return g.numberFunction(s, float, depth)
	case n < 4:
		return g.cast(s, g.typeOf(float), depth)
	case n < 5:
		return result.as("epoch(%s)", pick(g, g.finiteTime(s, depth).sql, g.interval(s, 0)))
	case n < 7:
		return result.as(pick(g, "(-%s)", "abs(%s)"), g.value(s, float, depth).sql)
	case n < 11: // adding 0 turns -0.0 into 0.0
		return result.as("(%s / (%s + 0))", g.number(s, depth).sql, within(g.value(s, pick(g, integer, decimal), 0), 1e20).sql)
	case n < 12:
		return result.as("(%s / (%s + 0))", g.number(s, depth).sql, g.value(s, float, depth).sql)
	case n < 13:
		return g.divided(result, g.value(s, float, depth), "//", g.value(s, float, 0))
	}
	v, _ := g.several(s, float, 2, depth)
	return result.as("(%s %s %s)", v[0].sql, pick(g, "+", "-", "*", "%"), v[1].sql)
}

// numberFunction returns a call whose result is exact.
func (g *generator) numberFunction(s scope, f family, depth int) value {
	switch n := g.IntN(10); {
	case n < 2:
		v, common := g.several(s, f, 3, depth)
		return common.as("%s(%s)", pick(g, "greatest", "least"), spell(v))
	case n < 5:
		return g.tryCast(s, g.typeOf(f), depth)
	}
	v := g.value(s, f, depth)
	if f != float {
		v = within(v, 1e30)
	}
	if f == integer {
		v = holding(v, v.bound+100)
	}
	digits := fmt.Sprint(g.IntN(7) - 2)
	if f == decimal { // DuckDB gives 0 for a NULL that is rounded to fewer digits than it has before the point
		digits = fmt.Sprint(g.IntN(5))
	} else if f == float && g.percent(30) {
		digits = g.smallInteger(s, 0, 12)
	}
	v.bound, v.dyadic = v.bound+100, false
	if f == integer || g.percent(60) {
		return v.as("%s(%s, %s)", pick(g, "round", "round_even", "trunc"), v.sql, digits)
	}
	return v.as("%s(%s)", pick(g, "round", "trunc", "floor", "ceil"), v.sql)
}

// tryCast converts a number, perhaps by way of its text.
func (g *generator) tryCast(s scope, to sqlType, depth int) value {
	if g.percent(50) {
		return to.as("TRY_CAST(%s AS %s)", g.number(s, depth).sql, to.sql)
	}
	from := g.value(s, pick(g, integer, decimal), depth)
	if to.family == float && g.percent(50) {
		from = from.as("(%s::DOUBLE + 0)", g.value(s, float, depth).sql)
	}
	return to.as("TRY_CAST(%s::VARCHAR AS %s)", from.sql, to.sql)
}

// transcendental drops the digits in which libraries differ. Adding 0 turns -0.0 into 0.0.
func (g *generator) transcendental(s scope, depth int) value {
	v := g.number(s, depth)
	if v.family != float { // DuckDB can round a wide number to the wrong DOUBLE, which a sine makes much of
		v = within(v, 1e15)
	}
	x := fmt.Sprintf("%s::DOUBLE + 0", v.sql)
	name := pick(g, "sqrt", "cbrt", "exp", "ln", "log", "log2", "log10", "sin", "cos", "tan", "cot", "asin", "acos", "atan", "sinh", "cosh", "tanh", "degrees", "radians")
	if g.percent(25) {
		name, x = pick(g, "pow", "log", "atan2"), fmt.Sprintf("%s, %s::DOUBLE + 0", x, g.number(s, 0).sql)
	}
	return value{family: float, bound: math.Inf(1)}.as("TRY_CAST(%s(%s) AS FLOAT)", name, x)
}

func (g *generator) number(s scope, depth int) value {
	return g.value(s, pick(g, integer, decimal, float), depth)
}

// cast converts a number or a boolean, in a CASE if it may not fit.
func (g *generator) cast(s scope, to sqlType, depth int) value {
	result, limit := to.value, min(to.bound*0.9, 1e27)
	if g.percent(10) {
		result.bound = min(result.bound, 1)
		return result.as("%s::%s", g.value(s, boolean, depth).sql, to.sql)
	}
	v := g.number(s, depth)
	if to.family != float {
		result.bound = min(v.bound, limit) + 1
	}
	if v.bound < limit && v.family != float && !to.unsigned || to.sql == "DOUBLE" {
		return result.as(pick(g, "%s::%s", "CAST(%s AS %s)"), v.sql, to.sql)
	}
	least := -limit
	if to.unsigned {
		least = 0
	}
	return result.as("CASE WHEN %[1]s BETWEEN %[2]e AND %[3]e THEN %[1]s::%[4]s END", v.sql, least, limit, to.sql)
}

// risky returns one operation on numbers that may fail.
func (g *generator) risky(s scope) value {
	x := g.number(s, 0)
	switch g.IntN(5) {
	case 4:
		x = x.as("round(coalesce(%s, 0), %d)", x.sql, -g.IntN(40))
	case 0:
		to := g.typeOf(pick(g, integer, decimal, float))
		x = x.as("%s::%s", x.sql, to.sql)
	case 1:
		x = x.as(pick(g, "(-%s)", "abs(%s)"), x.sql)
	default:
		x = x.as("(%s %s %s)", x.sql, pick(g, "+", "-", "*", "//", "%"), g.number(s, 0).sql)
	}
	if g.percent(30) {
		return x.as("CASE WHEN %s THEN %s END", g.condition(s, 0), x.sql)
	}
	return x
}
