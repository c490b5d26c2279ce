package random

import (
	"fmt"
	"strings"
)

var patterns = []string{"%", "a%", "%b", "%e%", "_", "__%", "%e%e%", "t%s", "twelve bytes_", "%é", "_é%", "%語%", "a_b", "a%a", "%long %", "", "%!%!_%", "%\\%"}

func (g *generator) text(s scope, depth int) value {
	v := g.value(s, text, depth)
	if g.percent(30) {
		return v.as("substr(%s, %s)", v.sql, g.smallInteger(s, depth, 14))
	}
	return v.as(pick(g, "substring(%s, %s, %s)", "substring(%s FROM %s FOR %s)"), v.sql, g.smallInteger(s, depth, 8), g.smallInteger(s, 0, 16))
}

func (g *generator) textTest(s scope, depth int) string {
	pattern := quote(pick(g, patterns...))
	if g.percent(20) {
		pattern = g.leaf(s, text).sql
	} else if strings.Contains(pattern, "!") || g.percent(10) {
		pattern += " ESCAPE '!'"
	}
	return fmt.Sprintf("(%s %sLIKE %s)", g.value(s, text, depth).sql, g.not(), pattern)
}

// textMeasure returns an integer that is computed from text.
func (g *generator) textMeasure(s scope, depth int) value {
	return value{family: integer, bound: 1e6, room: 9e18}.as("length(%s)", g.value(s, text, depth).sql)
}
