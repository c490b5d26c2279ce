package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/tpch"
	"github.com/gqc-dev/gqc/internal/answer"
	"github.com/gqc-dev/gqc/runtime"
)

type tpchFlags struct {
	scale          float64
	parent         string
	numbers        []int
	runs, duckRuns int
	link           float64
	cli, generated string
}

func tpchCommand() *cobra.Command {
	f := &tpchFlags{}
	cmd := &cobra.Command{
		Use: "tpch", Short: "Time queries derived from TPC-H, streaming and resident", Args: cobra.NoArgs,
		Long: "Time queries derived from TPC-H. gqc takes its options from the environment, as GQC_DEVICE=cpu.",
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.Float64Var(&f.scale, "sf", 1, "the scale factor")
	flags.StringVar(&f.parent, "data", defaultDataFolder(), "where the data is made and kept")
	flags.IntSliceVar(&f.numbers, "queries", nil, "which queries to run (default: all)")
	flags.IntVar(&f.runs, "runs", 9, "warm runs of each query by gqc, of which the median counts")
	flags.IntVar(&f.duckRuns, "duckdb-runs", 9, "likewise by DuckDB")
	flags.Float64Var(&f.link, "link", 30, "the GB/s from the page cache to the GPU, for the floor")
	flags.StringVar(&f.cli, "gqc", "", "also check the answers of this gqc binary")
	flags.StringVar(&f.generated, "generated", "", "also check the answers of this binary, built from what `bench package` writes")
	return cmd
}

// measurement is one query's figures, for streaming and then for resident data.
type measurement struct {
	number int
	sql    string
	want   answer.Answer

	duck, warm, first [2]time.Duration
	bytesRead         int64
}

var executors = [2]runtime.Executor{runtime.Streaming, runtime.InMemory}

func (f *tpchFlags) run(ctx context.Context) error {
	if f.runs < 1 || f.duckRuns < 1 {
		return errors.New("it takes at least one run")
	}
	folder, err := tpchData(f.parent, f.scale)
	if err != nil {
		return err
	}
	all, err := f.measureDuckDB(folder)
	if err != nil {
		return err
	}
	machine, err := f.measureGQC(ctx, folder, all)
	if err != nil {
		return err
	}
	f.report(machine, all)
	return f.checkPrograms(folder, all)
}

// median times a run several times. What check does between runs is not timed.
func median(runs int, run, check func() error) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		err := run()
		if times[i] = time.Since(start); err == nil {
			err = check()
		}
		if err != nil {
			return 0, err
		}
	}
	slices.Sort(times)
	return times[runs/2], nil
}

func (f *tpchFlags) measureDuckDB(folder string) (all []*measurement, err error) {
	for mode, kind := range []string{"VIEW", "TABLE"} {
		db, err := duck.Open()
		if err != nil {
			return nil, err
		}
		// DuckDB may keep footers between runs, as gqc does.
		err = errors.Join(db.Execf("SET parquet_metadata_cache = true"), tpch.Attach(db, folder, kind))
		if all == nil && err == nil {
			all, err = f.chooseQueries(db)
		}
		for i := 0; i < len(all) && err == nil; i++ {
			m := all[i]
			if m.want, err = db.Answer(m.sql); err == nil { // which is also the warm-up
				m.duck[mode], err = median(f.duckRuns, func() error { return db.Drain(m.sql) }, func() error { return nil })
			}
		}
		if err = errors.Join(err, db.Close()); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (f *tpchFlags) chooseQueries(db *duck.DB) (all []*measurement, err error) {
	queries, err := tpch.Queries(db)
	if f.numbers == nil {
		for i := range queries {
			f.numbers = append(f.numbers, i+1)
		}
	}
	for _, number := range f.numbers {
		if number < 1 || number > len(queries) {
			return nil, errors.Join(err, fmt.Errorf("there is no query %d", number))
		}
		all = append(all, &measurement{number: number, sql: queries[number-1]})
	}
	return all, err
}

func (f *tpchFlags) measureGQC(ctx context.Context, folder string, all []*measurement) (machine runtime.Devices, err error) {
	db, err := gqc.Open(runtime.Options{})
	if err != nil {
		return machine, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for _, table := range tpch.Tables {
		db.CreateTable(table, runtime.Parquet(filepath.Join(folder, table)))
	}
	if machine, err = db.Engine().Devices(); err != nil {
		return machine, err
	}
	for mode := range executors {
		for _, m := range all {
			if err := f.measure(ctx, db, m, mode, machine.Device); err != nil {
				return machine, fmt.Errorf("query %d, %s: %w", m.number, executors[mode], err)
			}
		}
	}
	return machine, nil
}

// measure times from the SQL's text to the last row.
func (f *tpchFlags) measure(ctx context.Context, db *gqc.Context, m *measurement, mode int, device runtime.Device) (err error) {
	var got answer.Answer
	var stats runtime.Stats
	run := func() error {
		query, err := db.Query(ctx, m.sql, nil)
		if err == nil {
			got, err = answer.Of(ctx, query, runtime.WithExecutor(executors[mode]), runtime.WithDevice(device), runtime.WithStats(&stats))
		}
		return err
	}
	check := func() error { return got.Check(m.want) }
	if m.first[mode], err = median(1, run, check); err == nil {
		m.warm[mode], err = median(f.runs, run, check)
	}
	m.bytesRead = max(m.bytesRead, stats.BytesRead)
	return err
}

func (f *tpchFlags) report(machine runtime.Devices, all []*measurement) {
	fmt.Printf("SF%g, %d cores, gqc on the %s (%s). Milliseconds; every answer is DuckDB's.\n\n", f.scale, machine.Cores, machine.Device, machine.Reason)
	fmt.Println("| Query | DuckDB, Parquet | gqc, streaming | Speed-up | Floor | First run | DuckDB, tables | gqc, resident | Speed-up | First run |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	total := &measurement{}
	for _, m := range all {
		f.printRow(fmt.Sprintf("Q%d", m.number), m, machine.Device)
		for mode := range executors {
			total.duck[mode] += m.duck[mode]
			total.warm[mode] += m.warm[mode]
			total.first[mode] += m.first[mode]
		}
		total.bytesRead += m.bytesRead
	}
	f.printRow("Total", total, machine.Device)
}

func (f *tpchFlags) printRow(name string, m *measurement, device runtime.Device) {
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	floor := "-"
	if device == runtime.GPU {
		floor = fmt.Sprintf("%.1f", float64(m.bytesRead)/f.link/1e6)
	}
	fmt.Printf("| %s | %.1f | %.1f | %.1f | %s | %.0f | %.1f | %.2f | %.1f | %.0f |\n", name,
		ms(m.duck[0]), ms(m.warm[0]), ms(m.duck[0])/ms(m.warm[0]), floor, ms(m.first[0]),
		ms(m.duck[1]), ms(m.warm[1]), ms(m.duck[1])/ms(m.warm[1]), ms(m.first[1]))
}
