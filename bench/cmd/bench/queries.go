package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/runtime"
)

type queryFlags struct {
	dataFlags
	names          []string
	only           string
	pipelines      bool
	chart          string
	runs, duckRuns int
	patience       time.Duration
	link           float64
	cli, generated string
	variants       []string
	together       int
	checker
}

func queriesCommand(benchmark workload.Benchmark, title string) *cobra.Command {
	f := &queryFlags{dataFlags: dataFlags{benchmark: benchmark}}
	cmd := &cobra.Command{
		Use: string(benchmark), Short: "Time " + title + ", streaming and resident", Args: cobra.NoArgs,
		Long: "Time " + title + ". gqc takes its options from the environment, as GQC_DEVICE=cpu.",
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	f.add(cmd, 1)
	flags.StringSliceVar(&f.names, "queries", []string{"Q"}, "which to run: Q for the standard ones, X for TPC-H's ten extra ones, or some such as Q1,X3")
	flags.StringVar(&f.only, "only", "", "measure one executor: streaming or in-memory")
	flags.BoolVar(&f.pipelines, "pipelines", false, "also print each pipeline's time")
	flags.StringVar(&f.chart, "chart", "", "draw the times in this SVG file")
	flags.IntVar(&f.runs, "runs", 5, "warm runs of each query by gqc, of which the median counts")
	flags.IntVar(&f.duckRuns, "duckdb-runs", 3, "likewise by DuckDB; with 0 it only reads Parquet, and the run that gives the answer is timed")
	flags.DurationVar(&f.patience, "duckdb-patience", time.Minute, "a query that first takes DuckDB longer than this is not run again, and that time counts")
	flags.Float64Var(&f.link, "link", 30, "the GB/s from the page cache to the GPU, for the floor")
	flags.StringVar(&f.cli, "gqc", "", "also check and time this gqc binary")
	flags.StringVar(&f.generated, "generated", "", "also check and time this binary, built from what `bench package` writes")
	flags.StringArrayVar(&f.variants, "variant", nil, "also run one of those binaries with these variables, as GQC_DEVICE_MEMORY_LIMIT=512MiB")
	flags.IntVar(&f.together, "together", 0, "also start so many copies of one of those binaries at once")
	return cmd
}

// measurement is one query's figures, for streaming and then for resident data.
type measurement struct {
	name, sql string
	want      answer.Answer
	// alsoRight are the answers that differ from DuckDB's only in how ties fell.
	alsoRight []answer.Answer
	// got has gqc's answers, until all queries are timed.
	got []answer.Answer

	duck, warm, first [2]time.Duration
	stats             [2]runtime.Stats
}

var executors = [2]runtime.Executor{runtime.Streaming, runtime.InMemory}

func (f *queryFlags) run(ctx context.Context) error {
	if f.runs < 1 || f.duckRuns < 0 || len(f.modes()) == 0 || f.duckRuns == 0 && f.chart != "" {
		return errors.New("it takes at least one run, of the executor streaming or in-memory, and a chart takes one of DuckDB's")
	}
	folder, err := f.tables()
	if err != nil {
		return err
	}
	f.folder, f.allowsTies = folder, f.benchmark == workload.Clicks
	all, err := f.measureDuckDB(folder)
	if err != nil {
		return err
	}
	machine, err := f.measureGQC(ctx, folder, all)
	if err != nil {
		return err
	}
	if err := f.report(machine, all); err != nil {
		return err
	}
	return f.checkPrograms(folder, all)
}

// modes are the indices of the executors to measure.
func (f *queryFlags) modes() []int {
	return slices.DeleteFunc([]int{0, 1}, func(mode int) bool { return f.only != "" && f.only != string(executors[mode]) })
}

func (f *queryFlags) measureDuckDB(folder string) (all []*measurement, err error) {
	modes := f.modes()
	if f.duckRuns == 0 {
		modes = []int{0}
	}
	for _, mode := range modes {
		kind := []string{"VIEW", "TABLE"}[mode]
		db, err := duck.Open()
		if err != nil {
			return nil, err
		}
		// DuckDB may keep footers between runs, as gqc does.
		err = errors.Join(db.Execf("SET parquet_metadata_cache = true"), workload.Attach(db, folder, kind))
		if all == nil && err == nil {
			all, err = chooseQueries(db, f.benchmark, f.names)
		}
		for i := 0; i < len(all) && err == nil; i++ {
			m, start := all[i], time.Now()
			m.want, err = db.Answer(m.sql) // which is also the warm-up
			m.duck[mode] = time.Since(start)
			if err == nil && f.duckRuns > 0 && m.duck[mode] <= f.patience {
				m.duck[mode], err = median(f.duckRuns, func() error { return db.Drain(m.sql) })
			}
		}
		if err = errors.Join(err, db.Close()); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func chooseQueries(db *duck.DB, benchmark workload.Benchmark, names []string) (all []*measurement, err error) {
	standard, err := benchmark.Queries(db)
	extra, noExtra := benchmark.ExtraQueries()
	err = errors.Join(err, noExtra)
	for i, queries := range [][]string{standard, extra} {
		for number, sql := range queries {
			if name := fmt.Sprint("QX"[i:i+1], number+1); slices.Contains(names, name) || slices.Contains(names, name[:1]) {
				all = append(all, &measurement{name: name, sql: sql})
			}
		}
	}
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("no query is named %q", names)
	}
	return all, err
}

func (f *queryFlags) measureGQC(ctx context.Context, folder string, all []*measurement) (machine runtime.Devices, err error) {
	db, err := gqc.Open(runtime.Options{})
	if err != nil {
		return machine, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for _, table := range workload.Tables(folder) {
		db.CreateTable(table, runtime.Parquet(filepath.Join(folder, table)))
	}
	if machine, err = db.Engine().Devices(); err != nil {
		return machine, err
	}
	for _, mode := range f.modes() {
		for _, m := range all {
			if err := f.measure(ctx, db, m, mode, machine.Device); err != nil {
				return machine, fmt.Errorf("%s, %s: %w", m.name, executors[mode], err)
			}
			fmt.Fprintf(os.Stderr, "%s, %s: %.2f ms, DuckDB %.0f\n", m.name, executors[mode], ms(m.warm[mode]), ms(m.duck[mode]))
		}
	}
	// Once for both executors, since a check of ties runs the query in DuckDB again.
	for _, m := range all {
		if err := f.check(m, m.got); err != nil {
			return machine, fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return machine, nil
}

// measure times from the SQL's text to the last row. The CSV is taken apart afterwards, since that can take longer than the query.
func (f *queryFlags) measure(ctx context.Context, db *gqc.Context, m *measurement, mode int, device runtime.Device) error {
	var text bytes.Buffer
	var texts []string
	var query *runtime.Query
	times := make([]time.Duration, 1+f.runs)
	for i := range times {
		var err error
		text.Reset()
		start := time.Now()
		if query, err = db.Query(ctx, m.sql, nil); err != nil {
			return err
		}
		err = query.Write(ctx, &text, runtime.FormatCSV, runtime.WithExecutor(executors[mode]), runtime.WithDevice(device), runtime.WithStats(&m.stats[mode]))
		if err != nil {
			return err
		}
		times[i] = time.Since(start)
		texts = append(texts, text.String())
	}
	m.first[mode], m.warm[mode] = times[0], middle(times[1:])
	for _, text := range slices.Compact(texts) {
		m.got = append(m.got, answer.OfCSV(query, text))
	}
	return nil
}
