package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/runtime"
)

// writeCase is one way to write half of lineitem.
type writeCase struct {
	title, output string
	// orderBy and partitionBy may be empty.
	orderBy, partitionBy string
}

var writeCases = []writeCase{
	{title: "Parquet", output: "plain.parquet"},
	{title: "CSV", output: "plain.csv"},
	{title: "Sorted Parquet", output: "sorted.parquet", orderBy: "l_shipdate, l_orderkey"},
	{title: "Partitioned Parquet", output: "partitioned", partitionBy: "l_shipmode"},
}

func (c writeCase) sql() string {
	const half = "FROM lineitem WHERE l_quantity > 25"
	if c.orderBy == "" {
		return half
	}
	return half + " ORDER BY " + c.orderBy
}

type writeFlags struct {
	data dataFlags
	runs int
	out  string
}

func writeCommand() *cobra.Command {
	var f writeFlags
	cmd := &cobra.Command{
		Use: "write", Short: "Time writing half of lineitem as Parquet, as CSV, sorted and partitioned", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	f.data.add(cmd, 1)
	cmd.Flags().IntVar(&f.runs, "runs", 3, "how often each is timed, after a first run that is not")
	cmd.Flags().StringVar(&f.out, "out", "", "write to the folders gqc and duckdb in `DIR`, and keep them (default: a temporary folder)")
	return cmd
}

func (f *writeFlags) run(ctx context.Context) (err error) {
	if f.runs < 1 {
		return errNoRuns
	}
	tables, err := f.data.tables()
	if err != nil {
		return err
	}
	if f.out == "" {
		f.out, err = os.MkdirTemp(f.data.parent, "write")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(f.out)) }()
	}
	return withBoth(func(oracle *duck.DB, db *gqc.Context) error { return f.measureAll(ctx, db, oracle, tables) })
}

func (f *writeFlags) measureAll(ctx context.Context, db *gqc.Context, oracle *duck.DB, tables string) error {
	db.CreateTable("lineitem", runtime.Parquet(filepath.Join(tables, "lineitem")))
	if err := workload.Attach(oracle, tables, "VIEW"); err != nil {
		return err
	}

	fmt.Printf("SF%g, the median of %d runs. gqc's time includes syncing its files.\n", f.data.scale, f.runs)
	fmt.Println("| Case | Device | gqc, s | DuckDB, s | Ratio | DuckDB and a sync, s | gqc, MB | DuckDB, MB | Ratio |\n|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, c := range writeCases {
		if err := f.measure(ctx, db, oracle, c); err != nil {
			return fmt.Errorf("%s: %w", c.title, err)
		}
	}
	return nil
}

func (f *writeFlags) measure(ctx context.Context, db *gqc.Context, oracle *duck.DB, c writeCase) error {
	ours, theirs := filepath.Join(f.out, "gqc", c.output), filepath.Join(f.out, "duckdb", c.output)
	var stats runtime.Stats
	var theirBytes int64
	seconds, err := medianSeconds(f.runs,
		func() error { return errors.Join(makeRoomFor(ours), makeRoomFor(theirs)) },
		func() error { return c.writeWithGQC(ctx, db, ours, &stats) },
		func() error { return c.writeWithDuckDB(oracle, theirs) },
		// This also keeps the disk's work on DuckDB's files out of gqc's next run.
		func() (err error) { theirBytes, err = syncAndMeasure(theirs); return err },
	)
	if err != nil {
		return err
	}
	ourBytes, err := syncAndMeasure(ours)
	if err != nil {
		return err
	}
	if err := c.check(oracle, ours, theirs); err != nil {
		return err
	}
	ourTime, theirTime, syncing := seconds[1], seconds[2], seconds[3]
	fmt.Printf("| %s | %s | %.2f | %.2f | %.2f | %.2f | %.1f | %.1f | %.2f |\n", c.title, stats.Device, ourTime, theirTime, ourTime/theirTime,
		theirTime+syncing, float64(ourBytes)/1e6, float64(theirBytes)/1e6, float64(ourBytes)/float64(theirBytes))
	return nil
}

func makeRoomFor(path string) error {
	return errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o777))
}

func (c writeCase) writeWithGQC(ctx context.Context, db *gqc.Context, path string, stats *runtime.Stats) error {
	query, err := db.Query(ctx, c.sql(), nil)
	if err != nil {
		return err
	}
	if c.partitionBy == "" {
		return query.WriteFile(ctx, path, runtime.WithStats(stats))
	}
	return query.WriteDataSet(ctx, path, runtime.DataSet{PartitionBy: []string{c.partitionBy}}, runtime.WithStats(stats))
}

func (c writeCase) writeWithDuckDB(oracle *duck.DB, path string) error {
	options := ""
	if c.partitionBy != "" {
		options = fmt.Sprintf("(FORMAT parquet, PARTITION_BY (%s))", c.partitionBy)
	}
	return oracle.Execf("COPY (%s) TO %s %s", c.sql(), duck.Quote(path), options)
}

// syncAndMeasure returns the bytes of a file, or of a folder's files.
func syncAndMeasure(root string) (bytes int64, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		bytes += info.Size()
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
	return bytes, err
}

// check has DuckDB read both outputs. Their types and rows must be equal, and so must the order of the sorted one's keys.
func (c writeCase) check(oracle *duck.DB, ours, theirs string) error {
	digests := []string{
		"SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE FROM %s)",
		"SELECT concat_ws(' ', count(*), sum(hash(t))) FROM %s t",
	}
	if c.orderBy != "" {
		digests = append(digests, "SELECT sum(hash(t))::VARCHAR FROM (SELECT row_number() OVER (), "+c.orderBy+" FROM %s) t")
	}
	if c.partitionBy != "" {
		ours, theirs = filepath.Join(ours, "*", "*.parquet"), filepath.Join(theirs, "*", "*.parquet")
	}
	for _, digest := range digests {
		got, noGot := oracle.Column(fmt.Sprintf(digest, duck.Quote(filepath.ToSlash(ours))))
		want, noWant := oracle.Column(fmt.Sprintf(digest, duck.Quote(filepath.ToSlash(theirs))))
		if err := errors.Join(noGot, noWant); err != nil {
			return err
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("%s\ngives %s, and for DuckDB's output %s", fmt.Sprintf(digest, ours), got, want)
		}
	}
	return nil
}
