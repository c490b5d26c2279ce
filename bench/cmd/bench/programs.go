package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/tpch"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// runProgram runs a program that prints CSV, and one line of statistics on stderr.
func runProgram(cmd *exec.Cmd) (rows []string, stats runtime.Stats, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(stderr.Bytes(), &stats)
	}
	if err != nil {
		return nil, stats, fmt.Errorf("%s: %w\n%s", cmd.Path, err, &stderr)
	}
	return answer.Rows(string(out)), stats, nil
}

// checkPrograms checks the answers of the command line and of a generated package, each in a new process.
func (f *tpchFlags) checkPrograms(folder string, all []*measurement) error {
	for _, program := range []struct {
		path string
		args func(*measurement) []string
	}{
		{f.cli, func(m *measurement) []string {
			return []string{"run", "--data", folder, "--format", "csv", "--stats", m.sql}
		}},
		{f.generated, func(m *measurement) []string { return []string{folder, fmt.Sprintf("Q%d", m.number)} }},
	} {
		for _, executor := range executors {
			if program.path == "" {
				continue
			}
			var last runtime.Stats
			for _, m := range all {
				cmd := exec.Command(program.path, program.args(m)...)
				cmd.Env = append(os.Environ(), "GQC_EXECUTOR="+string(executor))
				rows, stats, err := runProgram(cmd)
				if last = stats; err == nil {
					err = answer.Answer{Types: m.want.Types, Rows: rows}.Check(m.want)
				}
				if err == nil && (stats.KernelsReemitted > 0 || stats.Device == runtime.GPU && stats.HostDecodedBytes > 0) {
					err = errors.New("kernels were emitted again, or pages were decoded on the host")
				}
				if err != nil {
					return fmt.Errorf("%s, Q%d, %s: %w", program.path, m.number, executor, err)
				}
			}
			fmt.Printf("%s, %s on the %s: %d right answers\n", filepath.Base(program.path), last.Executor, last.Device, len(all))
		}
	}
	return nil
}

//go:embed runner.go.txt
var runnerSource []byte

func packageCommand() *cobra.Command {
	var scale float64
	var parent string
	cmd := &cobra.Command{
		Use: "package DIR", Short: "Write the schema, the queries and a main package, ready for go generate", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := tpchData(parent, scale)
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
			queries, badQueries := namedQueries()
			if err := errors.Join(err, badSchema, badQueries, engine.Close()); err != nil {
				return err
			}
			return compiler.Outputs{
				{Path: filepath.Join(args[0], "schema.sql"), Text: []byte(schema)},
				{Path: filepath.Join(args[0], "queries.sql"), Text: []byte(queries)},
				{Path: filepath.Join(args[0], "main.go"), Text: runnerSource},
			}.Write()
		},
	}
	cmd.Flags().Float64Var(&scale, "sf", 1, "the scale factor of the schema's statistics")
	cmd.Flags().StringVar(&parent, "data", defaultDataFolder(), "where the data is made and kept")
	return cmd
}

func namedQueries() (string, error) {
	db, err := duck.Open()
	if err != nil {
		return "", err
	}
	queries, err := tpch.Queries(db)
	if err = errors.Join(err, db.Close()); err != nil {
		return "", err
	}
	var out strings.Builder
	for i, query := range queries {
		fmt.Fprintf(&out, "-- name: Q%d :many\n%s\n", i+1, query)
	}
	return out.String(), nil
}
