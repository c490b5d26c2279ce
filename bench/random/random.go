// Package random makes tables, and queries over them, from seeds.
//
// Each query has one right answer. Whether an overflow is met may depend on the plan, so the
// generator tracks how large every value can be, and lets only the outermost SELECT list fail.
// A LIMIT follows an order of all columns, floats are summed only where that is exact, and
// nothing depends on which of 0.0 and -0.0 stands for a group.
package random

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Query is a SELECT statement.
type Query struct {
	SQL string
	// Params holds each parameter as the command line takes it, and Constants as SQL spells it.
	Params    map[string]any
	Constants map[string]string
	// Zone is the session's, or empty for UTC.
	Zone string
	// Ordered is set if the order of the rows is defined.
	Ordered bool
	// Joins is set if the outermost FROM is a join, and the result has rows only where that has some.
	Joins bool
}

// WithConstants returns the SQL with each parameter's value in its place.
func (q Query) WithConstants() string {
	var pairs []string
	for name, constant := range q.Constants {
		pairs = append(pairs, "$"+name, constant)
	}
	return strings.NewReplacer(pairs...).Replace(q.SQL)
}

type generator struct {
	*rand.Rand
	made Query
	// tables holds the stored tables, the views and the CTEs.
	tables []relation
	names  int
	// subqueries is how many more may be made.
	subqueries int
	// nests is set if there are to be lists, structs, maps and functions of JSON.
	nests bool
}

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

// nestsNow is percent for what only a generator that nests makes.
func (g *generator) nestsNow(percent int) bool { return g.nests && g.percent(percent) }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// parameter returns a reference to a new parameter, or the constant where there can be none.
func (g *generator) parameter(given any, constant string) string {
	if g.made.Params == nil {
		return constant
	}
	name := g.name("p") + "_" // so that no name starts with another
	g.made.Params[name], g.made.Constants[name] = given, constant
	return "$" + name
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// quoteWithNUL also takes a string with the character at which DuckDB's SQL ends.
func quoteWithNUL(s string) string { return strings.ReplaceAll(quote(s), "\x00", "' || chr(0) || '") }

func spell(values []value) string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = v.sql
	}
	return strings.Join(spelled, ", ")
}
