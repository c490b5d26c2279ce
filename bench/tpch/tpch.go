// Package tpch makes data and queries derived from TPC-H, with DuckDB's generator.
package tpch

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/bench/duck"
)

// Tables are written as one folder each.
var Tables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

// Queries returns the 22 queries; the first is Q1.
func Queries(db *duck.DB) ([]string, error) {
	return db.Column("SELECT query FROM tpch_queries() ORDER BY query_nr")
}

//go:embed extra.sql
var extra string

// ExtraQueries returns ten more over the same tables, with other joins, sparse and skewed keys and string groups.
func ExtraQueries() []string { return strings.Split(strings.TrimSpace(extra), "\n\n") }

// WritePart writes one of several equal parts of every table, as DuckDB writes Parquet by default but for the codec.
func WritePart(folder string, scale float64, codec string, part, parts int) error {
	db, err := duck.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.Execf("SET threads = 1; CALL dbgen(sf = %g, children = %d, step = %d)", scale, parts, part); err != nil {
		return err
	}
	for _, table := range Tables {
		if err := os.MkdirAll(filepath.Join(folder, table), 0o777); err != nil {
			return err
		}
		counts, err := db.Column("SELECT count(*) FROM " + table)
		if err == nil && counts[0] != "0" {
			err = db.Execf("COPY %s TO %s (COMPRESSION %s)", table, duck.Quote(filepath.Join(folder, table, fmt.Sprintf("%03d.parquet", part))), duck.Quote(codec))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Attach gives DuckDB each table, as a "VIEW" of its files or a "TABLE" loaded from them.
func Attach(db *duck.DB, folder, kind string) error {
	for _, table := range Tables {
		if err := db.Execf("CREATE %s %s AS FROM %s", kind, table, duck.Quote(filepath.Join(folder, table, "*.parquet"))); err != nil {
			return err
		}
	}
	return nil
}
