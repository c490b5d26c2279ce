package random

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// scope is what an expression can use.
type scope struct {
	own, outer []value
	// inherited is what its subqueries can use. If it is nil, there are none.
	inherited []value
}

func newScope(own, outer []value) scope { return scope{own, outer, slices.Concat(own, outer)} }

func (s scope) withoutSubqueries() scope { return scope{own: s.own, outer: s.outer} }

func (g *generator) mayNest(s scope, percent int) bool {
	may := s.inherited != nil && g.subqueries > 0 && g.percent(percent)
	if may {
		g.subqueries--
	}
	return may
}

// anyValue has the family of one of the scope's columns.
func (g *generator) anyValue(s scope, depth int) value {
	return g.value(s, pick(g, s.own...).family, depth)
}

func (g *generator) value(s scope, f family, depth int) value {
	switch {
	case depth <= 0 || g.percent(20):
		return g.leaf(s, f)
	case g.mayNest(s, 15):
		return g.scalarSubquery(s, f)
	case g.percent(22):
		return g.choice(s, f, depth-1)
	case g.nestsNow(20):
		return g.fromNested(s, f, depth-1)
	case f.isNested():
		return g.nested(s, f, depth-1)
	case f == jsonText && g.nests:
		return g.json(s, depth-1)
	}
	switch f {
	case integer:
		if g.percent(8) {
			return g.textMeasure(s, depth-1)
		}
		return g.integer(s, depth-1)
	case decimal:
		return g.decimal(s, depth-1)
	case float:
		return g.float(s, depth-1)
	case boolean:
		return value{sql: g.condition(s, depth-1), family: boolean}
	case text:
		return g.text(s, depth-1)
	case date:
		return g.date(s, depth-1)
	case timestamp:
		return g.timestamp(s, depth-1)
	case zoned, nanos, clock:
		return g.otherTime(s, f, depth-1)
	}
	return g.leaf(s, f)
}

func ofFamily(values []value, f family) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return v.family != f })
}

func (g *generator) leaf(s scope, f family) value {
	columns := ofFamily(s.own, f)
	if outer := ofFamily(s.outer, f); len(outer) > 0 && (len(columns) == 0 || g.percent(25)) {
		columns = outer
	}
	if wholes := holders(s.own, f); len(wholes) > 0 && (g.percent(15) || len(columns) == 0 && g.percent(50)) {
		return g.reach(s, pick(g, wholes...), f)
	}
	if len(columns) == 0 || g.percent(12) {
		return g.constant(f)
	}
	return pick(g, columns...)
}

func (g *generator) constant(f family) value {
	if f.isNested() {
		return g.nestedConstant(f)
	}
	t := g.typeOf(f)
	v, texts := g.sample(t, 1, g.percent(30))
	written := strings.ReplaceAll(texts[0], "\x00", "") // DuckDB's SQL ends at one
	switch n := g.IntN(100); {
	case n < 4:
		return v.as("NULL::%s", t.sql)
	case n < 5:
		return v.as("%s::%s", g.parameter(nil, "NULL"), t.sql)
	case n < 12 && f != decimal: // a parameter is not rounded
		return v.as("%s::%s", g.parameter(written, quote(written)), t.sql)
	case n < 40:
	case f == integer, f == decimal && strings.Contains(written, "."):
		return plainNumber(written)
	case f == text:
		return v.as("%s", quote(written))
	case f == boolean:
		return v.as("%s", written)
	}
	return v.as("%s::%s", quote(written), t.sql)
}

// plainNumber returns a literal with no cast. An integer takes the type of what is beside it.
func plainNumber(written string) value {
	n, _ := strconv.ParseFloat(written, 64)
	v := value{sql: written, bound: math.Abs(n), room: math.MaxInt8, unsigned: n >= 0}
	if _, fraction, ok := strings.Cut(written, "."); ok {
		v.family, v.scale = decimal, len(fraction)
	}
	if n < 0 {
		return v.as("(%s)", written)
	}
	return v
}

// narrower returns a family whose values become those of f without a cast.
func (g *generator) narrower(f family) family {
	switch {
	case f.isNumber() && g.percent(40):
		return family(g.IntN(int(f) + 1))
	case f == float+listed && g.percent(25):
		return integer + listed
	case f == timestamp && g.percent(25):
		return date
	case f == zoned && g.percent(25):
		return pick(g, date, timestamp)
	}
	return f
}

// unite changes values so that each fits their common type, and returns what holds for that.
func unite(values []value) value {
	common := values[0]
	for _, v := range values {
		common.family, common.scale = max(common.family, v.family), max(common.scale, v.scale)
	}
	for i, v := range values {
		if common.family == decimal {
			v = within(v, 1e37/math.Pow10(common.scale))
		}
		values[i] = v
		if i == 0 {
			common.bound = 0
		}
		common.bound, common.room = max(common.bound, v.bound), max(common.room, v.room)
		common.unsigned, common.dyadic = common.unsigned && v.unsigned, common.dyadic && v.dyadic
	}
	return common
}

// several returns values of which the first is of family f, and what holds for any of them.
func (g *generator) several(s scope, f family, count, depth int) ([]value, value) {
	values := []value{g.value(s, f, depth)}
	for len(values) < count {
		values = append(values, g.value(s, g.narrower(f), g.IntN(depth+1)))
	}
	return values, unite(values)
}

// choice returns an expression that gives one of several values.
func (g *generator) choice(s scope, f family, depth int) value {
	v, common := g.several(s, f, 3, depth)
	switch g.IntN(7) {
	case 0:
		return common.as("coalesce(%s%s)", pick(g, "", "", "NULL, "), spell(v))
	case 1:
		return v[0].as("nullif(%s)", spell(v[:2]))
	case 2:
		return unite(v[:2]).as("CASE WHEN %s THEN %s WHEN %s THEN %s END", g.condition(s, depth), v[1].sql, g.condition(s, 0), v[0].sql)
	case 3:
		return unite(v[:2]).as("if(%s, %s)", g.condition(s, depth), spell(v[:2]))
	case 4:
		return unite(v[:2]).as("ifnull(%s)", spell(v[:2]))
	case 5:
		tested, _ := g.several(s, pick(g, s.own...).family, 3, 0)
		return common.as("CASE %s WHEN %s THEN %s WHEN %s THEN %s ELSE %s END", tested[0].sql, tested[1].sql, v[0].sql, tested[2].sql, v[1].sql, v[2].sql)
	}
	return common.as("CASE WHEN %s THEN %s WHEN %s THEN %s ELSE %s END", g.condition(s, depth), v[0].sql, g.condition(s, 0), v[1].sql, v[2].sql)
}

// smallInteger returns a BIGINT of a magnitude below limit.
func (g *generator) smallInteger(s scope, depth, limit int) string {
	if g.percent(50) {
		return plainNumber(strconv.Itoa(g.IntN(limit*3/2) - limit/2)).sql
	}
	return value{}.as("(%s %% %d)::INTEGER", g.value(s, integer, depth).sql, limit).sql
}
