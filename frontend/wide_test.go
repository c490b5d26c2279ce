package frontend_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/ir"
)

func numbered(count int, format string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ", ")
}

func TestWideTablesBind(t *testing.T) {
	const width = 10_001 // whose declaration has more tokens than a query may
	schema := schemaOf(t, "CREATE TABLE t ("+numbered(width, "c%d DECIMAL(12,2) NOT NULL")+")")
	names := numbered(width, "C%d")
	for _, sql := range []string{
		"SELECT DISTINCT * FROM t ORDER BY ALL",
		"SELECT " + names + " FROM t GROUP BY ALL ORDER BY " + names,
		"SELECT " + numbered(width, "c%[1]d AS d%[1]d") + " FROM t ORDER BY " + numbered(width, "d%d"),
		"SELECT * FROM t NATURAL FULL JOIN t u",
		"SELECT u.* EXCLUDE (c0), t.c0 FROM t JOIN t u USING (" + names + ")",
		"FROM t UNION ALL BY NAME FROM t",
		"FROM (SELECT " + strings.Repeat("1, ", width) + ")",
	} {
		plan := bindTo(t.Context(), t, schema, sql)
		if len(plan.Output) != width {
			t.Errorf("%.60s has %d columns, want %d", sql, len(plan.Output), width)
		}
	}
}

func TestAVeryLongGroupByIsRefusedBeforeItIsParsed(t *testing.T) {
	_, err := frontend.Parse(frontend.File{Name: "query", Text: "SELECT 1 FROM t GROUP BY " + numbered(1001, "f(c%d, 1)")})
	if err == nil || !strings.Contains(err.Error(), "GROUP BY lists more than 1000 keys") {
		t.Errorf("got %v", err)
	}
}

// The parser descends once for each lambda, and with enough of them would overflow its stack.
func TestOnlyATablesListOfColumnsMayPassTheLimitOnTokens(t *testing.T) {
	long := strings.Repeat("lambda x:", 34_000) + "1"
	for _, sql := range []string{
		"CREATE TABLE t AS SELECT " + long,
		"CREATE TABLE t AS SELECT " + strings.Repeat("(1,2)+lambda x:", 12_000) + "1",
		"CREATE TABLE t (a INT DEFAULT " + long + ", b INT)",
	} {
		_, err := frontend.Parse(frontend.File{Name: "query", Text: sql})
		if err == nil || !strings.Contains(err.Error(), "more than 100000 tokens") {
			t.Errorf("%.40s: got %.80v", sql, err)
		}
	}
}

func TestATypeInAStringHasTheLimitsOfAStatement(t *testing.T) {
	nested := func(depth int) string {
		return "INT DEFAULT " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth)
	}
	if parsed, err := frontend.ParseType(nested(2)); err != nil || parsed != ir.Integer.Type() {
		t.Errorf("got %v, %v", parsed, err)
	}
	if parsed, err := frontend.ParseType(nested(201)); err == nil {
		t.Errorf("got %v", parsed)
	}
}

// The query has a mistake, and so never gets to define a column, which would also notice.
func TestBindingAnExpressionHeedsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer func() {
		stopped, ok := recover().(ir.Cancelled)
		if !ok || !errors.Is(stopped.Cause, context.Canceled) {
			t.Errorf("binding ended with %v", stopped)
		}
	}()
	bindTo(ctx, t, &frontend.Schema{}, "FROM range(nothing)")
}
