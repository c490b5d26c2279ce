package main

import (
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

type textFlags struct {
	data dataFlags
	runs int
}

func textCommand() *cobra.Command {
	var f textFlags
	cmd := &cobra.Command{
		Use: "text", Short: "Time Q1 and Q6 on lineitem as one CSV file, and as JSON Lines", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	f.data.add(cmd, 1)
	cmd.Flags().IntVar(&f.runs, "runs", 3, "how often each is timed, after a first run that is not")
	return cmd
}

func (f *textFlags) run(ctx context.Context) (err error) {
	if f.runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	tables, err := f.data.tables()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(f.data.parent, "text")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	oracle, err := duck.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, oracle.Close()) }()
	db, err := gqc.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	queries, err := workload.TPCH.Queries(oracle)
	if err != nil {
		return err
	}

	fmt.Printf("SF%g, the median of %d runs. A new file is one that gqc has yet to survey.\n", f.data.scale, f.runs)
	fmt.Println("| File | Query | Device | DuckDB, s | gqc, a new file, s | gqc, again, s | GB/s |\n|---|---|---|--:|--:|--:|--:|")
	for _, name := range []string{"lineitem.csv", "lineitem.jsonl"} {
		path := filepath.Join(folder, name)
		err := oracle.Execf("COPY (FROM %s) TO %s; CREATE OR REPLACE VIEW lineitem AS FROM %[2]s", duck.Quote(filepath.Join(tables, "lineitem", "*.parquet")), duck.Quote(path))
		db.CreateTable("lineitem", runtime.Files(path))
		for _, number := range []int{1, 6} {
			if err == nil {
				err = f.measure(ctx, db, oracle, path, number, queries[number-1])
			}
		}
		if err := errors.Join(err, os.Remove(path)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// measure lets the two take turns, so that what else the machine does meets both.
func (f *textFlags) measure(ctx context.Context, db *gqc.Context, oracle *duck.DB, path string, number int, sql string) error {
	want, err := oracle.Answer(sql)
	if err != nil {
		return err
	}
	var stats runtime.Stats
	ours := func() error {
		query, err := db.Query(ctx, sql, nil)
		if err != nil {
			return err
		}
		got, err := answer.Of(ctx, query, runtime.WithStats(&stats))
		if err != nil {
			return err
		}
		return got.Check(want)
	}
	steps := []func() error{func() error { return oracle.Drain(sql) }, ours, ours}
	times := make([][]float64, len(steps))
	for range 1 + f.runs {
		if err := os.Chtimes(path, time.Time{}, time.Now()); err != nil { // which makes it new
			return err
		}
		for i, step := range steps {
			start := time.Now()
			if err := step(); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start).Seconds())
		}
	}
	median := func(step int) float64 { return slices.Sorted(slices.Values(times[step][1:]))[(f.runs-1)/2] }
	fmt.Printf("| %s | Q%d | %s | %.2f | %.2f | %.2f | %.1f |\n", filepath.Base(path), number, stats.Device, median(0), median(1), median(2),
		float64(stats.BytesRead)/1e9/median(2))
	return nil
}
