package random

import (
	"fmt"
	"strings"
)

var patterns = []string{"%", "a%", "%b", "%e%", "_", "__%", "%e%e%", "t%s", "twelve bytes_", "%é", "_é%", "%語%", "a_b", "a%a", "%long %", "", "%!%!_%", "%\\%"}

// The replacements suit each of these, which has a group.
var (
	regexps      = []string{`(a|ab)`, `(\w+) (\w+)`, `^(.)(.*)$`, `(e*)`, `\b(l|t)\w*`, `(\PL)+?`, `(?m)^(l)?`, `([^a-z ]{1,3})`, `(É|語)|s$`, `(.)\s`}
	replacements = []string{``, `-`, `<\0>`, `\1\1`, `\\é\1`}
	fragments    = []string{"", "a", "e", " ", "é", "te", "ab ", "long ", "語", "l😀"}
)

func (g *generator) text(s scope, depth int) value {
	v := g.value(s, text, depth)
	switch g.IntN(19) {
	case 16, 17, 18:
		return g.recoded(s, v, depth)
	case 15:
		return v.as(pick(g, "(%s::VARCHAR)[%s:%s]", "(%s::VARCHAR)[%s:][:%s]", "(%s::VARCHAR)[:%s][%s]"), v.sql, g.smallInteger(s, depth, 16), g.smallInteger(s, 0, 16))
	case 14:
		return v.as("string_split(%s, %s)[%s]", v.sql, g.fragment(s), g.smallInteger(s, 0, 4))
	case 0:
		return v.as("substr(%s, %s)", v.sql, g.smallInteger(s, depth, 14))
	case 1:
		return v.as("(%s || %s)", v.sql, g.value(s, text, depth).sql)
	case 2:
		return v.as("%s(%s, %s, %s)", pick(g, "concat", "concat_ws"), g.fragment(s), v.sql, g.value(s, pick(g, text, text, boolean), depth).sql)
	case 3:
		return v.as("%s(%s)", pick(g, "upper", "lower", "trim", "ltrim", "rtrim"), v.sql)
	case 4:
		return v.as(pick(g, "trim(%s, %s)", "ltrim(%s, %s)", "trim(TRAILING %[2]s FROM %[1]s)"), v.sql, g.fragment(s))
	case 5:
		return v.as("replace(%s, %s, %s)", v.sql, g.fragment(s), quote(pick(g, fragments...)))
	case 6:
		return v.as("split_part(%s, %s, %s)", v.sql, g.fragment(s), g.smallInteger(s, 0, 4))
	case 7:
		return v.as("%s(%s, %s)", pick(g, "left", "right"), v.sql, g.smallInteger(s, depth, 16))
	case 8:
		return v.as("%s(%s, %s, %s)", pick(g, "lpad", "rpad"), v.sql, g.smallInteger(s, 0, 20), quote(pick(g, fragments[1:]...)))
	case 9:
		return v.as(pick(g, "repeat(%s::VARCHAR, %s)", "(%s || chr(230 + %s))"), v.sql, g.smallInteger(s, 0, 4))
	case 10:
		return v.as("regexp_extract(%s, %s, %d%s)", v.sql, g.pattern(regexps), g.IntN(3), pick(g, "", "", ", 'i'", ", 's'", ", 'k'"))
	case 11:
		return v.as("regexp_replace(%s, %s, %s%s)", v.sql, g.pattern(regexps), quote(pick(g, replacements...)), pick(g, "", ", 'g'", ", 'gi'"))
	}
	return v.as(pick(g, "substring(%s, %s, %s)", "substring(%s FROM %s FOR %s)"), v.sql, g.smallInteger(s, depth, 8), g.smallInteger(s, 0, 16))
}

// pattern returns one as a constant or a parameter.
func (g *generator) pattern(choices []string) string {
	chosen := pick(g, choices...)
	if g.percent(25) {
		return g.parameter(chosen, quote(chosen))
	}
	return quote(chosen)
}

// fragment returns a text that others often contain.
func (g *generator) fragment(s scope) string {
	if g.percent(25) {
		return g.leaf(s, text).sql
	}
	return quote(pick(g, fragments...))
}

func (g *generator) textTest(s scope, depth int) string {
	v := g.value(s, text, depth).sql
	switch g.IntN(9) {
	case 8:
		return g.globTest(v)
	case 0:
		return fmt.Sprintf("%s(%s::VARCHAR, %s)", pick(g, "starts_with", "ends_with", "contains"), v, g.fragment(s))
	case 1:
		return fmt.Sprintf("(%s %s %s)", v, pick(g, "~", "!~", "~*", "SIMILAR TO", "NOT SIMILAR TO"), g.pattern(regexps))
	}
	pattern := g.pattern(patterns)
	if g.percent(20) {
		pattern = g.leaf(s, text).sql
	} else if strings.Contains(pattern, "!") || g.percent(10) {
		pattern += " ESCAPE '!'"
	}
	return fmt.Sprintf("(%s %s%s %s)", v, g.not(), pick(g, "LIKE", "LIKE", "LIKE", "ILIKE"), pattern)
}

// textMeasure returns an integer that is computed from text.
func (g *generator) textMeasure(s scope, depth int) value {
	v := g.value(s, text, depth).sql
	switch g.IntN(4) {
	case 0:
		return value{family: integer, bound: 2e6, room: 2e9}.as("%s(%s)", pick(g, "ascii", "unicode"), v)
	case 1:
		return value{family: integer, bound: 1e6, room: 9e18}.as("strpos(%s, %s)", v, g.fragment(s))
	}
	return value{family: integer, bound: 1e6, room: 9e18}.as("%s(%s)", pick(g, "length", "strlen"), v)
}
