// Package golden holds the tests that are driven by files.
//
// testdata/compile has SQL and every stage that it compiles to, or its diagnostics; "make golden"
// rewrites those. testdata/rows has SQL and DuckDB's answers over testdata/tables; "make answers"
// records those.
package golden
