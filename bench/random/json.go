package random

import (
	"fmt"
	"strings"
)

var (
	documents = []string{
		`[]`, `{}`, `true`, `-2.50`, `"12"`, `"2020-01-31"`, ` [1, null, "3", 4.5, [6], {"a": 7}] `, `[[1, 2], [], null, [300]]`,
		`{"a": 1, "b": "x"}`, `{"a": null, "b": {"a": {"b": [true, false]}}}`, `[{"a": -7, "b": "a"}, {"b": "\u00e9\n\"\\"}, null]`,
		`{"x": 1e2, "tags": ["a", null, ""], "p": {"a": 18446744073709551615, "b": 2}, "m": 1.25}`, `{"b c": 0.1, "": [], "1": [0.5], "é": "😀"}`,
	}
	paths = []string{
		`a`, `b`, `tags`, `$`, `$.a`, `$.b`, `$[0]`, `$[1]`, `$[#-1]`, `$.a[1]`, `$.b.a.b[0]`, `$[0].a`, `$.p.a`, `$.tags[-1]`, `$."b c"`, `/a/0`, `/1/b`, `/b`,
	}
	wildPaths = []string{`$[*]`, `$.*`, `$[*].a`, `$.a[*]`, `$[*][*]`, `$..a`, `$.*.*`}
)

func (g *generator) path(s scope) string {
	if g.percent(15) {
		return fmt.Sprintf("if(%s, %s, %s)", g.condition(s, 0), quote(pick(g, paths...)), quote(pick(g, paths...)))
	}
	return quote(pick(g, paths...))
}

// spelledAsJSON returns a value that JSON can be made of.
func (g *generator) spelledAsJSON(s scope, depth int) string {
	f := integer
	if len(s.own) > 0 {
		f = pick(g, s.own...).family
	}
	switch {
	case f == float: // adding 0 turns -0.0 into 0.0
		return "(" + g.value(s, f, depth).sql + " + 0)"
	case f.holds(float, blob):
		f = text
	}
	return g.value(s, f, depth).sql
}

func (g *generator) json(s scope, depth int) value {
	v := g.value(s, jsonText, depth)
	switch g.IntN(12) {
	case 0, 1:
		return v.as("to_json(%s)", g.spelledAsJSON(s, depth))
	case 2:
		return v.as(pick(g, "json_object('a', %s, 'b', %s)", "json_array(%s, %s)"), g.spelledAsJSON(s, depth), v.sql)
	case 3:
		return v.as("json_merge_patch(%s, %s)", v.sql, g.value(s, jsonText, 0).sql)
	case 4:
		return v.as("%s(%s)", pick(g, "json", "json_strip_nulls"), v.sql)
	case 5:
		return v.as("TRY_CAST(%s::VARCHAR AS JSON)", pick(g, g.value(s, text, depth).sql, g.spoiled(s, v.sql+"::VARCHAR")))
	case 6:
		return v.as(pick(g, "(%s -> %s)", "json_extract(%s, %s)"), v.sql, g.smallInteger(s, 0, 4))
	case 7:
		return v.as("(%s)%s", v.sql, pick(g, ".a", ".b", "['a']", "[0]", "[1]"))
	}
	return v.as(pick(g, "(%s -> %s)", "json_extract(%s, %s)"), v.sql, g.path(s))
}

// fromJSON reads a value of a family, or NULL, from a document.
func (g *generator) fromJSON(s scope, f family, depth int) value {
	doc := g.value(s, jsonText, depth).sql
	several := pick(g, quote(pick(g, wildPaths...)), fmt.Sprintf("[%s, %s]", quote(pick(g, paths...)), quote(pick(g, paths...))))
	switch own := g.percent(70); {
	case own && f == text && g.percent(20):
		return item(f).as("CASE WHEN json_valid(%s) THEN (%[1]s ->> %s) END", g.spoiled(s, doc+"::VARCHAR"), g.path(s))
	case own && f == text:
		format := pick(g, "(%s ->> %s)", "(%s ->> %s)", "json_extract_string(%s, %s)", "json_type(%s, %s)", "json_value(%s, %s)", "(json_extract(%s, %s)::VARCHAR)")
		return item(f).as(format, doc, g.path(s))
	case own && f == text+listed:
		return pick(g, item(f).as("json_keys(%s)", doc), g.typed(item(f).as("%s(%s, %s)", pick(g, "json_extract_string", "json_type"), doc, several), doc))
	case own && f == jsonText+listed:
		return g.typed(item(f).as("json_extract(%s, %s)", doc, several), doc)
	case own && f == integer && g.percent(40):
		return value{bound: mostRows, room: 9e18, unsigned: true}.as("json_array_length(%s%s)", doc, pick(g, "", ", "+g.path(s)))
	case own:
		doc = fmt.Sprintf("(%s -> %s)", doc, g.path(s))
	}
	t := g.someType(f)
	if f == jsonText || g.percent(50) && !f.holds(tally, index, atlas) { // a key that does not suit fails even TRY_CAST
		return t.as("TRY_CAST(%s AS %s)", doc, t.sql)
	}
	return g.typed(item(f).as("from_json(%s, %s)", doc, quote(t.structure())), doc)
}

// structure spells a type as from_json takes it.
func (t nestedType) structure() string {
	switch {
	case t.family.isList():
		return "[" + t.parts[0].structure() + "]"
	case structFields[t.family] == nil:
		return `"` + t.sql + `"`
	}
	var members []string
	for i, p := range t.family.parts() {
		members = append(members, fmt.Sprintf("%q: %s", p.name, t.parts[i].structure()))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (g *generator) jsonTest(s scope, depth int) string {
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("json_valid(%s)", g.value(s, text, depth).sql)
	case 1:
		return fmt.Sprintf("json_contains(%s, %s)", g.value(s, jsonText, depth).sql, quote(pick(g, "1", "[1]", "null", `"a"`, `{"a": 1}`, pick(g, documents...))))
	}
	return fmt.Sprintf("json_exists(%s, %s)", g.value(s, jsonText, depth).sql, g.path(s))
}
