package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/runtime"
)

type runFlags struct {
	scriptFlags
	options runtime.Options
	format  choice
	output  string
	stats   bool
}

func runCommand(base runtime.Options) *cobra.Command {
	f := &runFlags{options: base, format: choice{"table", []string{"table", "csv", "json"}}}
	cmd := &cobra.Command{
		Use: "run [SQL]", Short: "Run SQL over Parquet files", Args: cobra.MaximumNArgs(1), RunE: f.run,
		Long: "Run SQL from the argument, a file or standard input. Several statements share one engine.",
		Example: `  gqc run -t orders='data/orders/*.parquet' 'SELECT count(*) FROM orders'
  gqc run "SELECT * FROM 'x.parquet' LIMIT 5"
  gqc run --data tpch/ -f queries.sql --format csv`,
	}
	f.add(cmd)
	cmd.Flags().Var(&f.format, "format", "how to print the result")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the result to a .parquet, .csv or .jsonl `FILE`")
	cmd.Flags().BoolVar(&f.stats, "stats", false, "print a line of JSON statistics for each statement, on stderr")
	readEnvironment(cmd.Flags(), "format", "stats")
	addEngineFlags(cmd.Flags(), &f.options)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.output != "" {
		format, err := runtime.FormatOf(f.output)
		if err != nil {
			return usageError{err}
		}
		if cmd.Flags().Changed("format") && string(format) != f.format.value {
			return usagef("%s would be %s, and --format says %s", f.output, format, f.format.value)
		}
	}
	engine, err := openEngine(f.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	statements, err := f.compile(cmd, args, engine)
	if err != nil {
		return err
	}
	if f.output != "" && len(statements) > 1 {
		return usagef("--output takes one statement, and there are %d: pick one with --name", len(statements))
	}
	queries := make([]*runtime.Query, len(statements))
	for i, s := range statements {
		start := time.Now()
		if queries[i] = engine.Query(s.Program(), s.Query.Name, s.tables, s.params); queries[i].Err() != nil {
			return queries[i].Err()
		}
		s.planned += time.Since(start)
	}
	for i, query := range queries {
		stats, err := f.write(cmd, query)
		if stats.FellBack && i == 0 && !f.stats && err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "gqc: running on the CPU:", stats.DeviceReason)
		}
		if err != nil {
			return err
		}
		if stats.Seconds += statements[i].planned.Seconds(); f.stats {
			if err := json.NewEncoder(cmd.ErrOrStderr()).Encode(stats); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *runFlags) write(cmd *cobra.Command, query *runtime.Query) (stats runtime.Stats, err error) {
	if f.output != "" {
		err = query.WriteFile(cmd.Context(), f.output, runtime.WithStats(&stats))
	} else {
		err = query.Write(cmd.Context(), cmd.OutOrStdout(), runtime.Format(f.format.value), runtime.WithStats(&stats))
	}
	return stats, err
}
