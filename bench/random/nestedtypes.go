package random

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The nested families, other than lists.
const (
	point family = families + iota
	record
	tally
	index
	atlas
	// vector is an array of three floats, none of them NULL, whose sums are exact.
	vector
	// listed is added to any family for that of its lists.
	listed
)

type field struct {
	name   string
	family family
}

var (
	structFields = map[family][]field{
		point:  {{"a", integer}, {"b", text}},
		record: {{"x", float}, {"tags", text + listed}, {"p", point}, {"m", decimal}},
	}
	mapFields = map[family][]field{
		tally: {{"key", text}, {"value", integer}},
		index: {{"key", integer}, {"value", float + listed}},
		atlas: {{"key", date}, {"value", point}},
	}
	commonNested = []family{
		integer + listed, integer + listed, text + listed, text + listed, float + listed, decimal + listed, integer + 2*listed,
		point, record, point + listed, record + listed, tally, index, atlas, vector,
	}
)

func (f family) isNested() bool { return f >= families }
func (f family) isList() bool   { return f >= listed }
func (f family) isMap() bool    { return mapFields[f] != nil }

// parts returns a struct's fields, a map's key and value, or a list's element.
func (f family) parts() []field {
	switch {
	case f.isList():
		return []field{{family: f - listed}}
	case f == vector:
		return []field{{family: float}}
	case f.isMap():
		return mapFields[f]
	}
	return structFields[f]
}

// holds reports whether f is one of some families, or has one at any depth.
func (f family) holds(any ...family) bool {
	return slices.Contains(any, f) || slices.ContainsFunc(f.parts(), func(p field) bool { return p.family.holds(any...) })
}

func (g *generator) nestedFamily() family {
	if g.percent(15) {
		return pick(g, boolean, date, timestamp, g.rareFamily(), g.rareFamily(), pick(g, commonNested...)) + listed
	}
	return pick(g, commonNested...)
}

// item returns what holds for whatever lies in a nested value, so that those need no facts of their own.
// What is put in one must be storable.
func item(f family) value {
	switch f {
	case integer:
		return value{bound: math.Ldexp(1, 127), room: math.MaxInt8, unsigned: true}
	case decimal:
		return value{family: f, bound: 1e24, scale: 12}
	}
	return value{family: f, bound: math.Inf(1)}
}

// nestedType is one type of a family.
type nestedType struct {
	sqlType
	parts []nestedType
}

// composed returns the type of f that has those of leaf in it.
func composed(f family, leaf func(family) sqlType) nestedType {
	if !f.isNested() {
		return nestedType{sqlType: leaf(f)}
	}
	t := nestedType{sqlType: sqlType{value: item(f)}}
	var declared []string
	for i, p := range f.parts() {
		t.parts = append(t.parts, composed(p.family, leaf))
		declared = append(declared, p.name+" "+t.parts[i].sql)
	}
	switch {
	case f.isList():
		t.sql = t.parts[0].sql + "[]"
	case f == vector:
		t.sql = t.parts[0].sql + "[3]"
	case f.isMap():
		t.sql = fmt.Sprintf("MAP(%s, %s)", t.parts[0].sql, t.parts[1].sql)
	default:
		t.sql = "STRUCT(" + strings.Join(declared, ", ") + ")"
	}
	return t
}

// someType returns one that Parquet has, and whose values are portable.
func (g *generator) someType(f family) nestedType {
	return composed(f, func(f family) sqlType {
		for {
			t := g.typeOf(f)
			if !f.isNumber() || f == float || t.bound <= 1e24 {
				return t
			}
		}
	})
}

// widest returns the type that holds all portable values of a family.
func (g *generator) widest(f family) string {
	return composed(f, func(f family) sqlType {
		if f.isNumber() {
			return sqlType{value: value{sql: []string{"HUGEINT", "DECIMAL(38,12)", "DOUBLE"}[f]}}
		}
		return g.typeOf(f)
	}).sql
}

// longList is past a byte of validity bits, and past the lists that are searched without sorting.
const longList = 18

// literal spells a value that is not NULL, with strings for its scalars, to be cast to t.
func (g *generator) literal(t nestedType, lengths ...int) string {
	inner := func(t nestedType) string {
		if g.percent(15) {
			return "NULL"
		}
		return g.literal(t, 0, 1, 2, 3)
	}
	var items []string
	switch f := t.family; {
	case f == blob: // which only a literal is cast to
		return quote(pick(g, t.ordinary...)) + "::BLOB"
	case f == float && g.percent(30):
		return pick(g, "'-0.0'", "'nan'")
	case !f.isNested():
		_, texts := g.sample(t.sqlType, 1, g.percent(25))
		return quoteWithNUL(texts[0])
	case f == vector:
		_, x := g.sample(t.parts[0].sqlType, 3, false)
		return "['" + strings.Join(x, "', '") + "']"
	case f.isList():
		for range pick(g, lengths...) {
			items = append(items, inner(t.parts[0]))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case f.isMap():
		for _, key := range g.keys(t.parts[0].sqlType, min(pick(g, lengths...), 5)) {
			items = append(items, key+": "+inner(t.parts[1]))
		}
		return "MAP {" + strings.Join(items, ", ") + "}"
	}
	for i, p := range t.family.parts() {
		items = append(items, quote(p.name)+": "+inner(t.parts[i]))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// keys returns strings that differ also as values of t.
func (g *generator) keys(t sqlType, count int) (keys []string) {
	for _, i := range g.Perm(len(t.ordinary))[:count] {
		keys = append(keys, quote(t.ordinary[i]))
	}
	return keys
}

func (g *generator) nestedConstant(f family) value {
	t := g.someType(f)
	switch {
	case g.percent(5):
		return t.as("NULL::%s", t.sql)
	case f == integer+listed && g.percent(10):
		written := pick(g, "[]", "[1]", "[3, 0, 1, 1]")
		return t.as("%s::%s", g.parameter(written, quote(written)), t.sql)
	}
	return t.as("(%s::%s)", g.literal(t, 0, 1, 1, 2, 3), t.sql)
}
