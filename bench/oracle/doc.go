// Package oracle holds the tests that ask DuckDB itself.
package oracle
