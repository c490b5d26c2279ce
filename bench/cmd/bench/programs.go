package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/tpch"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

// outcome is one statement's.
type outcome struct {
	rows  []string
	stats runtime.Stats
}

// runProgram runs a program that prints, for each statement, CSV and on stderr a line of statistics.
func runProgram(cmd *exec.Cmd) (outcomes []outcome, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	rows := answer.Rows("\n" + string(out))
	for lines := json.NewDecoder(bytes.NewReader(stderr.Bytes())); err == nil && lines.More(); {
		var o outcome
		if err = lines.Decode(&o.stats); int64(len(rows)) > o.stats.Rows {
			o.rows, rows = rows[1:1+o.stats.Rows], rows[1+o.stats.Rows:]
		}
		outcomes = append(outcomes, o)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd.Path, err, &stderr)
	}
	return outcomes, nil
}

// checkPrograms checks and times the command line and a generated package. Each runs every query
// several times over in one process.
func (f *tpchFlags) checkPrograms(folder string, all []*measurement) error {
	var names, statements []string
	all = slices.DeleteFunc(slices.Clone(all), func(m *measurement) bool { return m.name[0] != 'Q' })
	for _, m := range all {
		names, statements = append(names, slices.Repeat([]string{m.name}, 1+f.runs)...), append(statements, slices.Repeat([]string{m.sql}, 1+f.runs)...)
	}
	for _, mode := range f.modes() {
		for _, args := range [][]string{{f.cli, "run", "--data", folder, "--format", "csv", "--stats"}, append([]string{f.generated, folder}, names...)} {
			if args[0] == "" {
				continue
			}
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Env, cmd.Stdin = append(os.Environ(), "GQC_EXECUTOR="+string(executors[mode])), strings.NewReader(strings.Join(statements, "\n"))
			if err := f.checkProgram(cmd, all); err != nil {
				return fmt.Errorf("%s, %s: %w", args[0], executors[mode], err)
			}
		}
	}
	return nil
}

func (f *tpchFlags) checkProgram(cmd *exec.Cmd, all []*measurement) error {
	outcomes, err := runProgram(cmd)
	if err != nil || len(outcomes) != len(all)*(1+f.runs) {
		return cmp.Or(err, errors.New("it skipped some queries"))
	}
	var total float64
	for i, m := range all {
		var seconds []float64
		for _, o := range outcomes[i*(1+f.runs):][:1+f.runs] {
			if err := (answer.Answer{Types: m.want.Types, Rows: o.rows}).Check(m.want); err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
			if o.stats.KernelsReemitted > 0 || f.codec == "snappy" && o.stats.Device == runtime.GPU && o.stats.HostDecodedBytes > 0 {
				return fmt.Errorf("%s: kernels were emitted again, or pages were decoded on the host", m.name)
			}
			seconds = append(seconds, o.stats.Seconds)
		}
		total += slices.Sorted(slices.Values(seconds[1:]))[(f.runs-1)/2]
	}
	last := outcomes[len(outcomes)-1].stats
	fmt.Printf("%s, %s on the %s: %d right answers, %.1f ms\n", filepath.Base(cmd.Path), last.Executor, last.Device, len(all), 1000*total)
	return nil
}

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
	data.add(cmd, 1)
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
