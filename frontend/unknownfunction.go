package frontend

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// duckDBFunctions has the names of the scalar, aggregate, window and macro functions in DuckDB 2.0's duckdb_functions().
//
//go:embed duckdb_functions.txt
var duckDBFunctions string

// keywordFunctions are those that DuckDB's binder handles itself, and so does not list.
var keywordFunctions = []string{"grouping", "grouping_id"}

// unknownFunction tells a function that DuckDB has from a misspelling of one of ours.
func (b *binder) unknownFunction(at ast.Node, kind, name string, ours []string) *ir.Expr {
	if b.isFull() {
		return invalid
	}
	lower := strings.ToLower(name)
	if slices.Contains(strings.Fields(duckDBFunctions), lower) || slices.Contains(keywordFunctions, lower) {
		return b.errorf(at, "the %s %q is not supported", kind, name)
	}
	return b.errorf(at, "the %s %q is unknown%s", kind, name, suggest(name, ours))
}
