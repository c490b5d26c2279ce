package frontend

import (
	"context"
	"fmt"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
	"github.com/sqlc-dev/darkwing/parser"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// summarize binds a query that is written here, over the subject's columns as c0, c1 and so on. The columns of one
// type are stacked, and grouped by their numbers, so that a wide table takes no more pipelines than a narrow one.
func (b *binder) summarize(at ast.Node, subject relation) relation {
	var described [][]*ir.Expr
	var types []ir.Type
	numbers := map[ir.Type][]int{}
	numbered := relation{node: subject.node}
	for i, c := range subject.columns {
		if c.column == nil {
			b.errorf(at, "SUMMARIZE of the %s column %q is not supported; leave it out with SELECT * EXCLUDE", c.unsupported, c.name)
			return brokenRelation
		}
		described = append(described, []*ir.Expr{ir.BigIntLiteral(int64(i)), sqlfunc.TextLiteral(c.name), c.spelledType()})
		numbered.columns = append(numbered.columns, namedColumn{name: fmt.Sprint("c", i), column: c.column})
		t := c.column.Type
		if numbers[t] == nil {
			types = append(types, t)
		}
		numbers[t] = append(numbers[t], i)
	}
	var parts []string
	for _, t := range types {
		parts = append(parts, summarizeColumns(t, numbers[t]))
	}
	env := environment{binder: b}.withTable("subject", numbered).withTable("described", b.textTable(at, []string{"number", "name", "type"}, described))
	return env.ownQuery(at, `
		SELECT name AS column_name, type AS column_type, "min", "max", coalesce(approx_unique, 0) AS approx_unique, "avg", std, q25, q50, q75,
			coalesce(total, 0) AS "count", (100 * (total - filled) / nullif(total, 0))::DECIMAL(9, 2) AS null_percentage
		FROM described LEFT JOIN (`+strings.Join(parts, " UNION ALL ")+`) USING (number) ORDER BY number`)
}

// summarizeColumns returns a query with a row for each of some columns of one type.
func summarizeColumns(t ir.Type, numbers []int) string {
	number := fmt.Sprint(numbers[0])
	from := fmt.Sprintf("(SELECT c%s AS v FROM subject)", number)
	if len(numbers) > 1 {
		number = "number"
		list := strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ")
		from = fmt.Sprintf("(SELECT number, %s AS v FROM (SELECT *, unnest(%s) AS number FROM subject)) GROUP BY number", columnByNumber(numbers), list)
	}
	bounded := "v"
	if t.Has(func(part ir.Type) bool { return part.Kind == ir.Blob }) { // which has no cast to text
		bounded = "NULL"
	}
	mean, deviation, quantile := "NULL", "NULL", "quantile_disc"
	switch {
	case t.IsNumeric():
		mean, deviation = "avg(v)", "stddev(v)"
	case t.IsTemporal() && t.IsZoned(): // of the instants, and not of what the session's clocks showed
		mean = fmt.Sprintf("timezone('UTC', make_timestamp(%s))", meanMicros("CASE WHEN isfinite(v) THEN v::TIMESTAMPTZ END"))
	case t.IsTemporal():
		mean = fmt.Sprintf("make_timestamp(%s)", meanMicros("CASE WHEN isfinite(v) THEN v::TIMESTAMP END"))
	case t.IsTime():
		mean = fmt.Sprintf("make_timestamp(%s)::TIME::%s", meanMicros("v::TIME"), t)
	}
	if t.IsNumeric() && !t.IsInteger() {
		quantile = "quantile_cont"
	}
	var quartiles string
	for _, percent := range []int{25, 50, 75} {
		value := "NULL"
		if mean != "NULL" {
			value = fmt.Sprintf("%s(v, 0.%d)", quantile, percent)
		}
		quartiles += fmt.Sprintf("%s::VARCHAR AS q%d, ", value, percent)
	}
	return fmt.Sprintf(`SELECT %s AS number, min(%s)::VARCHAR AS "min", max(%[2]s)::VARCHAR AS "max", approx_count_distinct(v) AS approx_unique,
		%s::VARCHAR AS "avg", %s::VARCHAR AS std, %s count(*) AS total, count(v) AS filled FROM %s`,
		number, bounded, mean, deviation, quartiles, from)
}

// meanMicros is exact, where an average would be a DOUBLE.
func meanMicros(moment string) string {
	return fmt.Sprintf("(sum(epoch_us(%s)) // nullif(count(%[1]s), 0))::BIGINT", moment)
}

// columnByNumber halves the columns at each test.
func columnByNumber(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint("c", numbers[0])
	}
	half := len(numbers) / 2
	return fmt.Sprintf("CASE WHEN number < %d THEN %s ELSE %s END", numbers[half], columnByNumber(numbers[:half]), columnByNumber(numbers[half:]))
}

// withTable names a relation, as a CTE would.
func (env environment) withTable(name string, r relation) environment {
	env.cte = &namedQuery{environment: env, name: name, first: r, reuse: env.plan.Share(r.node, r.supportedColumns(), false)}
	return env
}

// ownQuery binds SQL that the binder has written, which holds no text of the user's and sees none of their macros.
func (env environment) ownQuery(at ast.Node, sql string) relation {
	tree, err := parser.ParseStatement(context.Background(), sql)
	if err != nil {
		panic(err)
	}
	previous := env.enter(&Statement{SQL: sql}, at)
	defer env.returnTo(previous)
	env.expansion = &expansion{macro: &Macro{}, form: &ast.MacroFunction{}}
	return env.query(tree.(*ast.SelectStatement).Node)
}
