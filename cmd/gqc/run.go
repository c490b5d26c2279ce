package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	goruntime "runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/xuri/excelize/v2"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/runtime"
	_ "github.com/gqc-dev/gqc/runtime/arrowio" // for -o x.arrow and --format arrow
)

type runFlags struct {
	scriptFlags
	connection connectFlags
	options    runtime.Options
	format     choice
	output     string
	dataSet    runtime.DataSet
	mode       choice
	// compression and rowGroupRows are empty and 0 unless they are given.
	compression  choice
	rowGroupRows int
	stats        bool
	maxRows      uint

	workbook       workbook
	toldOfFallback bool
}

func runCommand(base runtime.Options) *cobra.Command {
	f := &runFlags{options: base, format: choice{"table", []string{"table", "csv", "json", "arrow"}}}
	f.compression = choice{"", []string{string(runtime.Snappy), string(runtime.Zstd), string(runtime.Gzip), string(runtime.Uncompressed)}}
	f.mode = choice{"", []string{string(runtime.Replace), string(runtime.Append), string(runtime.Overwrite)}}
	cmd := &cobra.Command{
		Use: "run [SQL]", Short: "Run SQL over files and tables", Args: cobra.MaximumNArgs(1), RunE: f.run,
		Long: "Run SQL from the argument, a file or standard input. Several statements share one engine.\nWith no SQL, on a terminal, it prompts for some, and keeps the tables in memory.",
		Example: `  gqc run -t orders='data/orders/*.parquet' 'SELECT count(*) FROM orders'
  gqc run "SELECT * FROM 'x.parquet' LIMIT 5"
  gqc run --data data/
  gqc run --data tpch/ -f queries.sql --format csv
  gqc run -t orders=orders.parquet -o orders/ --partition-by day 'FROM orders'
  gqc run --connect grpc://127.0.0.1:7433 --token-file token 'FROM orders LIMIT 5'`,
	}
	f.add(cmd)
	cmd.Flags().Var(&f.format, "format", "how to print the result; arrow is an IPC stream")
	cmd.Flags().UintVar(&f.maxRows, "max-rows", 40, "on a terminal, cut a table to `N` rows and to the width; 0 cuts nothing")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the result to `PATH`: a .parquet, .csv, .jsonl, .arrow or .xlsx file, .csv.gz and .jsonl.zst too, or with --partition-by, --max-file-size or --mode a folder")
	cmd.Flags().StringSliceVar(&f.dataSet.PartitionBy, "partition-by", nil, "write a Parquet data set, with a folder for each value of these `COLUMNS`")
	cmd.Flags().Func("max-file-size", "write a Parquet data set, in files of at most `SIZE`", func(value string) (err error) {
		f.dataSet.MaxFileSize, err = parseSize(value)
		return err
	})
	cmd.Flags().Var(&f.mode, "mode", "write a Parquet data set: replace gqc's files in the result's partitions (the default), add files, or replace all data")
	cmd.Flags().Var(&f.compression, "compression", "how to compress Parquet (default snappy)")
	cmd.Flags().Func("row-group-size", "write Parquet in row groups of `N` rows (default 262144)", func(value string) (err error) {
		f.rowGroupRows, err = strconv.Atoi(value)
		if err != nil || f.rowGroupRows < 1 {
			return fmt.Errorf("%q is not a positive number of rows", value)
		}
		return nil
	})
	cmd.Flags().BoolVar(&f.stats, "stats", false, "print a line of JSON statistics for each statement, on stderr")
	readEnvironment(cmd.Flags(), "format", "max-rows", "stats", "partition-by", "max-file-size")
	f.connection.add(cmd.Flags())
	addOptionFlags(cmd.Flags(), f.options.Set, engineFlags, clientFlags)
	return cmd
}

// A process that lasts gains from a larger heap, whose pages it then uses again.
const (
	briefBallast   = 32 << 20
	lastingBallast = 512 << 20
)

// paceCollector has Go collect its garbage early near the memory limit, and late while the heap is small. Left alone,
// it lets the heap double, from 4 MiB. The ballast counts as in use, and takes no memory since it is never touched.
func paceCollector(memoryLimit, mostBallast int64) (ballast []byte) {
	limit := min(memoryLimit, 1<<62)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit + limit/8 + 128<<20)
	}
	return make([]byte, min(limit/64, mostBallast))
}

func (f *runFlags) run(cmd *cobra.Command, args []string) (err error) {
	if err := cmp.Or(f.connection.check(cmd.Flags()), f.checkOutput(cmd), f.checkParquetFlags()); err != nil {
		return err
	}
	if f.connection.url != "" {
		return f.runConnected(cmd, args)
	}
	engine, err := openEngine(f.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	f.workbook = workbook{mostRows: excelize.TotalRows, temporaryFolder: engine.Options().LocalDirectory}
	defer goruntime.KeepAlive(paceCollector(engine.Options().MemoryLimit, briefBallast))
	if f.prompts(args) {
		return f.converse(cmd.Context(), &local{f, engine})
	}
	s, err := f.load(cmd, args, engine)
	if err != nil {
		return err
	}
	if err := f.checkResults(s.statements); err != nil {
		return err
	}
	for i, name := range f.dataSet.PartitionBy {
		f.dataSet.PartitionBy[i] = strings.TrimSpace(name)
	}
	return f.runScript(cmd.Context(), cmd.OutOrStdout(), s)
}

func (f *runFlags) runScript(ctx context.Context, out io.Writer, s *script) error {
	s.base.Stdout = out
	return s.each(ctx,
		func(queries []query) error { return f.runQueries(ctx, out, s.base.Engine, queries) },
		func(statement *frontend.Statement) error { return f.runOther(ctx, out, s, statement) })
}

func (f *runFlags) runQueries(ctx context.Context, out io.Writer, engine *runtime.Engine, queries []query) error {
	var bound []*runtime.Query
	for _, q := range queries {
		if err := q.Bound.Err(); err != nil {
			return err
		}
		bound = append(bound, q.Bound)
	}
	if len(bound) > 1 {
		engine.Expect(bound...)
	}
	for _, q := range queries {
		var stats runtime.Stats
		if err := f.write(ctx, out, q.Bound, runtime.WithStats(&stats)); err != nil {
			return err
		}
		stats.Seconds += q.planning.Seconds()
		if err := f.tell(stats); err != nil {
			return err
		}
	}
	return nil
}

// runOther prints nothing but a plan, as DuckDB's own command does.
func (f *runFlags) runOther(ctx context.Context, out io.Writer, s *script, statement *frontend.Statement) error {
	start := time.Now()
	bar := newProgressBar()
	outcome, err := s.execute(ctx, statement, bar.options()...)
	bar.erase()
	if err == nil && outcome.Stats != nil {
		outcome.Stats.Seconds = time.Since(start).Seconds()
		err = f.tell(*outcome.Stats)
	}
	if _, explains := outcome.Command.(*frontend.Explain); err != nil || !explains {
		return err
	}
	if f.output == "" && f.format.value == "table" {
		_, err = io.WriteString(out, escape.Text(outcome.Plan))
		return err
	}
	result, err := outcome.Result(ctx, s.base.Engine)
	if err != nil {
		return err
	}
	return f.write(ctx, out, result)
}

// tell says what the user asked to know of a run.
func (f *runFlags) tell(stats runtime.Stats) error {
	if f.stats {
		return json.NewEncoder(os.Stderr).Encode(stats)
	}
	if stats.FellBack && !f.toldOfFallback {
		f.toldOfFallback = true
		fmt.Fprintln(os.Stderr, "gqc: running on the CPU:", stats.DeviceReason)
	}
	return nil
}
