// Package tpc makes data and queries derived from TPC-H and TPC-DS, with DuckDB's generators.
package tpc

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/bench/duck"
)

// Benchmark is named as DuckDB's extension for it is.
type Benchmark string

// The benchmarks.
const (
	H  Benchmark = "tpch"
	DS Benchmark = "tpcds"
)

// Queries returns the 22 or the 99; the first is Q1.
func (b Benchmark) Queries(db *duck.DB) ([]string, error) {
	return db.Column(fmt.Sprintf("SELECT query FROM %s_queries() ORDER BY query_nr", b))
}

//go:embed extra.sql
var extra string

// ExtraQueries returns ten more over TPC-H's tables, with other joins, sparse and skewed keys and string groups.
func (b Benchmark) ExtraQueries() []string {
	if b != H {
		return nil
	}
	return strings.Split(strings.TrimSpace(extra), "\n\n")
}

// Parts returns in how many parts to make the data. TPC-H's generator uses one core, and TPC-DS's makes all of it.
func (b Benchmark) Parts(scale float64) int {
	if b != H {
		return 1
	}
	return int(math.Ceil(scale/64)) * int(min(math.Ceil(2*scale), 16))
}

// WritePart writes one of several equal parts of every table into that table's folder, as DuckDB
// writes Parquet by default but for the codec.
func (b Benchmark) WritePart(folder string, scale float64, codec string, part, parts int) error {
	db, err := duck.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	generate := fmt.Sprintf("CALL dsdgen(sf = %g)", scale)
	if b == H {
		generate = fmt.Sprintf("SET threads = 1; CALL dbgen(sf = %g, children = %d, step = %d)", scale, parts, part)
	}
	if _, err := db.Exec(generate); err != nil {
		return err
	}
	tables, err := db.Column("SELECT table_name FROM duckdb_tables() WHERE estimated_size > 0")
	for i := 0; i < len(tables) && err == nil; i++ {
		if err = os.MkdirAll(filepath.Join(folder, tables[i]), 0o777); err == nil {
			err = db.Execf("COPY %s TO %s (COMPRESSION %s)", tables[i], duck.Quote(filepath.Join(folder, tables[i], fmt.Sprintf("%03d.parquet", part))), duck.Quote(codec))
		}
	}
	return err
}

// Tables lists those that were written into a folder.
func Tables(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // a query reports the table that it misses
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Attach gives DuckDB each table, as a "VIEW" of its files or a "TABLE" loaded from them.
func Attach(db *duck.DB, folder, kind string) error {
	for _, table := range Tables(folder) {
		if err := db.Execf("CREATE %s %s AS FROM %s", kind, table, duck.Quote(filepath.Join(folder, table, "*.parquet"))); err != nil {
			return err
		}
	}
	return nil
}
