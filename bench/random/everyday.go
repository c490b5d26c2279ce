package random

import (
	"fmt"
	"math"
)

var globs = []string{"*", "a*", "*[a-e]", "?", "[!t]*s", "*e*e*", "t[]w]*", `*\*`, "*é", "[a"}

// recoded returns a text that is another in a new form, or is made of numbers.
func (g *generator) recoded(s scope, v value, depth int) value {
	whole := func() string { return within(g.value(s, integer, depth), 1e18).sql + "::BIGINT" }
	switch g.IntN(8) {
	case 0:
		return v.as("%s(%s::VARCHAR)", pick(g, "md5", "sha1", "sha256", "hex", "reverse"), v.sql)
	case 1:
		return v.as(pick(g, "to_base64(encode(%s))", "decode(from_base64(to_base64(encode(%s))))", "decode(unhex(hex(%s::VARCHAR)))"), v.sql)
	case 2:
		return v.as("translate(%s, %s, %s)", v.sql, g.fragment(s), g.fragment(s))
	case 3:
		return v.as("overlay(%s PLACING %s FROM %s FOR %s)", v.sql, g.fragment(s), g.smallInteger(s, 0, 16), g.smallInteger(s, 0, 4))
	case 4:
		return v.as("%s(%s)", pick(g, "hex", "bin", "format_bytes", "formatReadableDecimalSize"), whole())
	case 5:
		return v.as(pick(g, "printf('%%-7.3s|%%,d', %s, %s)", "printf('%%s %%#08x', %s, %s)", "format('{1:+06} {0:.^9}', %s, %s)"), v.sql+"::VARCHAR", whole())
	case 6:
		call := pick(g, "printf('%.2f'", "printf('%+12.3e'", "printf('%g'", "format('{:,.1f}'", "format('{}'")
		return v.as("%s, %s / 64)", call, whole())
	}
	return v.as("reverse(%s)", v.sql)
}

func (g *generator) globTest(v string) string {
	return fmt.Sprintf("(%s GLOB %s)", v, g.pattern(globs))
}

// everydayInteger returns a distance, a divisor, a hash or a measure of time in a unit that varies.
func (g *generator) everydayInteger(s scope, depth int) value {
	result := value{family: integer, bound: 1e18, room: 9e18}
	texts := func() string { return g.value(s, text, depth).sql + ", " + g.value(s, text, 0).sql }
	small := func() string { return within(g.value(s, integer, depth), 1e9).sql + "::BIGINT" }
	switch g.IntN(7) {
	case 0:
		return result.as("%s(%s)", pick(g, "levenshtein", "damerau_levenshtein"), texts())
	case 1:
		return result.as("floor(%s(%s) * 1009.1)::BIGINT", pick(g, "jaro_similarity", "jaro_winkler_similarity"), texts())
	case 2:
		return result.as("%s(%s, %s)", pick(g, "gcd", "lcm"), small(), small())
	case 3:
		return result.as("(hash(%s, %s::VARCHAR) %% 1000003)::BIGINT", small(), g.value(s, text, 0).sql)
	case 4:
		return result.as("epoch_ms(age(%s::TIMESTAMP, %s::TIMESTAMP))", g.modern(s, timestamp, depth), g.modern(s, date, 0))
	case 5:
		return result.as("date_diff(%s, %s, date_trunc(%s, %s))", g.varyingUnit(s), g.modern(s, date, depth), g.varyingUnit(s), g.modern(s, timestamp, 0))
	}
	return result.as("date_part(%s, %s)::BIGINT", g.varyingUnit(s), g.finiteTime(s, depth).sql)
}

func (g *generator) varyingUnit(s scope) string {
	unit := pick(g, units...)
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE '%ss' END", g.condition(s, 0), g.parameter(unit, quote(unit)), pick(g, units[2:]...))
}

// formulaAggregate returns an aggregate that is made of others, of the family of integers or of floats.
func (g *generator) formulaAggregate(s scope, f family, over window, call func(value, string, ...value) value) value {
	if f == integer {
		v := within(g.value(s, integer, 0), 1e18)
		v.bound = 2 * (v.bound + 1)
		return call(v, pick(g, "bit_and", "bit_or", "bit_xor"), v)
	}
	v := within(g.value(s, integer, 0), 100)
	names := []string{"sem", "product", "geomean"}
	if !over.isPlain && !over.isOpen {
		names = append(names, "skewness", "kurtosis", "kurtosis_pop", "entropy", "mad", "fsum", "favg")
	}
	name := pick(g, names...)
	if name == "product" || name == "geomean" { // factors near 1 do not overflow
		v = v.as("(1 + %s / 4096)", v.sql)
	}
	v = call(value{family: float, bound: math.Inf(1)}, name, v)
	return v.as("(%s + 100.123)::FLOAT", v.sql) // which hides rounding, even of a zero
}
