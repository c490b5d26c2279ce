// Package answer compares results with DuckDB's, for tests and benchmarks.
package answer

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/runtime"
)

// Answer is a result's types, and its rows as lines of CSV.
type Answer struct {
	Types []string
	Rows  []string
}

// Tolerance is the relative error allowed in a DOUBLE, whose sums depend on their order.
const Tolerance = 1e-9

// Of runs a query.
func Of(ctx context.Context, query *runtime.Query, options ...runtime.CallOption) (Answer, error) {
	var text strings.Builder
	if err := query.Write(ctx, &text, runtime.FormatCSV, options...); err != nil {
		return Answer{}, err
	}
	return OfCSV(query, text.String()), nil
}

// OfCSV takes what a query has written.
func OfCSV(query *runtime.Query, csv string) Answer {
	a := Answer{Rows: Rows(csv)}
	for _, c := range query.Columns() {
		a.Types = append(a.Types, TypeName(c.Type))
	}
	return a
}

// Rows splits CSV into its rows, without the header.
func Rows(csv string) []string {
	rows := split(csv, '\n')
	rows = rows[min(1, len(rows)-1) : len(rows)-1]
	for i, row := range rows {
		if strings.Contains(row, `"`) {
			rows[i] = withoutFormulaQuotes(row)
		}
	}
	return rows
}

var quotedFormula = regexp.MustCompile(`^"[-=+@][^",#\r\n]*"$`)

// withoutFormulaQuotes drops the quotes that gqc gives text like a formula, and DuckDB does not.
func withoutFormulaQuotes(row string) string {
	values := split(row, ',')
	for i, value := range values {
		if quotedFormula.MatchString(value) {
			values[i] = value[1 : len(value)-1]
		}
	}
	return strings.Join(values, ",")
}

// split keeps quotes, which tell the empty string from NULL.
func split(s string, separator byte) (parts []string) {
	quoted, start := false, 0
	for i := range len(s) {
		quoted = quoted != (s[i] == '"')
		if s[i] == separator && !quoted {
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

var (
	ordering    = regexp.MustCompile(`(?i)order by[^)]*(\([^)]*\)[^)]*)*$`)
	disordering = regexp.MustCompile(`(?i)group by|select distinct|join|union|exists| over |\(select`)
)

// Normalized sorts the rows, unless the SQL defines their order: by ORDER BY, or as that of the files.
func (a Answer) Normalized(sql string) Answer {
	if !ordering.MatchString(sql) && disordering.MatchString(sql) {
		a.Rows = slices.Sorted(slices.Values(a.Rows))
	}
	return a
}

// Abridged replaces many rows by their hash.
func (a Answer) Abridged() Answer {
	if len(a.Rows) > 40 {
		a.Rows = []string{fmt.Sprintf("%d rows that hash to %.12x", len(a.Rows), sha256.Sum256([]byte(strings.Join(a.Rows, "\n"))))}
	}
	return a
}

// Check returns the first difference from the right answer.
func (a Answer) Check(want Answer) error {
	if !slices.Equal(a.Types, want.Types) {
		return fmt.Errorf("the types are\n  %v, want\n  %v", a.Types, want.Types)
	}
	for i := range min(len(a.Rows), len(want.Rows)) {
		if a.Rows[i] == want.Rows[i] {
			continue
		}
		got, wanted := split(a.Rows[i], ','), split(want.Rows[i], ',')
		for j := range got {
			if len(got) != len(wanted) || got[j] != wanted[j] && !isClose(a.Types[j], got[j], wanted[j]) {
				return fmt.Errorf("row %d differs in column %d:\n  %s, want\n  %s", i+1, j+1, a.Rows[i], want.Rows[i])
			}
		}
	}
	if len(a.Rows) != len(want.Rows) {
		return fmt.Errorf("%d rows, want %d", len(a.Rows), len(want.Rows))
	}
	return nil
}

// isClose ignores the sign of a NaN, which depends on the hardware.
func isClose(sqlType, a, b string) bool {
	if sqlType != "DOUBLE" && sqlType != "FLOAT" {
		return isCloseNested(sqlType, a, b)
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(strings.Replace(b, "-nan", "nan", 1), 64)
	near := sqlType == "DOUBLE" && !math.IsInf(y, 0) && math.Abs(x-y) <= Tolerance*math.Abs(y) ||
		sqlType == "FLOAT" && math.Float32bits(float32(x)) == math.Float32bits(float32(y)) // DuckDB sometimes spells it longer
	return errX == nil && errY == nil && (near || math.IsNaN(x) && math.IsNaN(y))
}
