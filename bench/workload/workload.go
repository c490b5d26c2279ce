// Package workload has the benchmarks' tables and queries. DuckDB makes the tables: those derived from
// TPC-H and TPC-DS with its generators, and the others from the SQL beside this file.
package workload

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/bench/duck"
)

// Benchmark names some tables and their queries.
type Benchmark string

// The scale factor of those after the first two is their millions of rows.
const (
	TPCH    Benchmark = "tpch"
	TPCDS   Benchmark = "tpcds"
	Clicks  Benchmark = "clicks"
	Groups  Benchmark = "groups"
	Events  Benchmark = "events"
	Nested  Benchmark = "nested"
	Analyst Benchmark = "analyst"
)

//go:embed *.sql
var scripts embed.FS

// Queries returns the standard ones; the first is Q1.
func (b Benchmark) Queries(db *duck.DB) ([]string, error) {
	switch b {
	case TPCH, TPCDS:
		return db.Column(fmt.Sprintf("SELECT query FROM %s_queries() ORDER BY query_nr", b))
	case Clicks:
		return clickBenchQueries()
	}
	return paragraphsOf(string(b) + ".sql")
}

// ExtraQueries returns ten more over TPC-H's tables, with other joins, sparse and skewed keys and string groups.
func (b Benchmark) ExtraQueries() ([]string, error) {
	if b != TPCH {
		return nil, nil
	}
	return paragraphsOf("tpch_extra.sql")
}

func paragraphsOf(script string) ([]string, error) {
	text, err := scripts.ReadFile(script)
	return strings.Split(strings.TrimSpace(string(text)), "\n\n"), err
}

// clickBenchQueries looks in each folder above this one. Their licence keeps them out of this repository.
func clickBenchQueries() ([]string, error) {
	const name = "shared/data/clickbench/queries.sql"
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err == nil {
			return strings.Split(strings.TrimSpace(string(text)), "\n"), nil
		}
		if filepath.Dir(folder) == folder {
			return nil, fmt.Errorf("no folder above this one has %s, a copy of ClickBench's duckdb/queries.sql", name)
		}
		folder = filepath.Dir(folder)
	}
}
