package main

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

//go:embed runner.go.txt
var runnerSource []byte

func packageCommand() *cobra.Command {
	var data dataFlags
	cmd := &cobra.Command{
		Use: "package DIR", Short: "Write the schema, the queries and a main package, ready for go generate", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := data.tables()
			if err != nil {
				return err
			}
			engine, err := runtime.Open(runtime.Options{Device: runtime.CPU})
			if err != nil {
				return err
			}
			sources := compiler.Sources{}
			err = sources.AddFolder(folder)
			schema, badSchema := compiler.WriteSchema(cmd.Context(), engine, sources)
			queries, badQueries := namedQueries(data.benchmark)
			if err := errors.Join(err, badSchema, badQueries, engine.Close()); err != nil {
				return err
			}
			return compiler.Outputs{
				{Path: filepath.Join(args[0], "schema.sql"), Text: []byte(schema)},
				{Path: filepath.Join(args[0], "queries.sql"), Text: []byte(queries)},
				{Path: filepath.Join(args[0], "main.go"), Text: runnerSource},
			}.Write(cmd.Context())
		},
	}
	data.addBenchmark(cmd)
	return cmd
}

func namedQueries(benchmark workload.Benchmark) (string, error) {
	db, err := duck.Open()
	if err != nil {
		return "", err
	}
	queries, err := benchmark.Queries(db)
	if err = errors.Join(err, db.Close()); err != nil {
		return "", err
	}
	var out strings.Builder
	for i, query := range queries {
		fmt.Fprintf(&out, "-- name: Q%d :many\n%s\n", i+1, query)
	}
	return out.String(), nil
}
