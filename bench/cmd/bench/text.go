package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
		return errNoRuns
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
	return withBoth(func(oracle *duck.DB, db *gqc.Context) error { return f.measureAll(ctx, db, oracle, tables, folder) })
}

// measureAll writes each text file into a folder, from the Parquet of the tables.
func (f *textFlags) measureAll(ctx context.Context, db *gqc.Context, oracle *duck.DB, tables, folder string) error {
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
	makeNew := func() error { return os.Chtimes(path, time.Time{}, time.Now()) }
	seconds, err := medianSeconds(f.runs, makeNew, func() error { return oracle.Drain(sql) }, ours, ours)
	if err != nil {
		return err
	}
	theirs, first, again := seconds[1], seconds[2], seconds[3]
	fmt.Printf("| %s | Q%d | %s | %.2f | %.2f | %.2f | %.1f |\n", filepath.Base(path), number, stats.Device, theirs, first, again,
		float64(stats.BytesRead)/1e9/again)
	return nil
}
