package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/workload"
	"github.com/gqc-dev/gqc/internal/testkit/answer"
	"github.com/gqc-dev/gqc/internal/testkit/tabletest"
	"github.com/gqc-dev/gqc/runtime"
)

type deletesFlags struct {
	dataFlags
	names         []string
	percent, runs int
}

func deletesCommand() *cobra.Command {
	f := &deletesFlags{}
	cmd := &cobra.Command{
		Use: "deletes", Short: "Time TPC-H's queries with lineitem as a Delta table that has deleted rows, beside its plain files", Args: cobra.NoArgs,
		Long: "Time TPC-H's queries on a Delta table with deletion vectors. gqc takes its options from the environment, as GQC_DEVICE=cpu.",
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	f.add(cmd, 1)
	cmd.Flags().StringSliceVar(&f.names, "queries", []string{"Q1", "Q3", "Q6"}, "which to run: Q for all, or some such as Q1,Q6")
	cmd.Flags().IntVar(&f.percent, "percent", 1, "how many in a hundred rows are deleted, at random")
	cmd.Flags().IntVar(&f.runs, "runs", 9, "warm runs of each query, of which the median counts")
	return cmd
}

// isDeleted is DuckDB's test of a row.
func (f *deletesFlags) isDeleted() string {
	return fmt.Sprint("hash(file_row_number) % 100 < ", f.percent)
}

// deletesSide is the plain files, or the Delta table.
type deletesSide struct {
	db   *gqc.Context
	want map[string]answer.Answer // by the query's name
}

func (f *deletesFlags) run(ctx context.Context) (err error) {
	if f.runs < 1 {
		return errNoRuns
	}
	folder, err := f.tables()
	if err != nil {
		return err
	}
	deltaFolder, err := os.MkdirTemp("", "gqc-bench-delta")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(deltaFolder)) }()
	oracle, err := duck.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, oracle.Close()) }()
	if err := errors.Join(workload.Attach(oracle, folder, "VIEW"), f.writeLog(oracle, filepath.Join(folder, "lineitem"), deltaFolder)); err != nil {
		return err
	}
	queries, err := chooseQueries(oracle, workload.TPCH, f.names)
	if err != nil {
		return err
	}
	var sides [2]*deletesSide
	for i, lineitem := range []string{filepath.Join(folder, "lineitem"), deltaFolder} {
		sides[i], err = newDeletesSide(oracle, queries, folder, lineitem)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, sides[i].db.Close()) }()
		// DuckDB's next answers are those of the rows that are left.
		const left = "CREATE OR REPLACE VIEW lineitem AS SELECT * EXCLUDE file_row_number FROM read_parquet(%s, file_row_number = true) WHERE NOT %s"
		if err := oracle.Execf(left, duck.Quote(filepath.ToSlash(folder)+"/lineitem/*.parquet"), f.isDeleted()); err != nil {
			return err
		}
	}
	fmt.Println("| Query | Device | Executor | Plain files, ms | Delta, ms | Ratio |\n|---|---|---|--:|--:|--:|")
	for _, executor := range executors {
		for _, query := range queries {
			if err := f.compare(ctx, sides, query, executor); err != nil {
				return fmt.Errorf("%s, %s: %w", query.name, executor, err)
			}
		}
	}
	return nil
}

var sparkTypes = map[string]string{"BIGINT": "long", "INTEGER": "integer", "VARCHAR": "string", "DATE": "date", "DECIMAL(15,2)": "decimal(15,2)"}

// writeLog makes a Delta table of the files in a folder, which stay where they are.
func (f *deletesFlags) writeLog(oracle *duck.DB, files, folder string) error {
	names, noNames := oracle.Column("SELECT column_name FROM (DESCRIBE lineitem)")
	types, noTypes := oracle.Column("SELECT column_type FROM (DESCRIBE lineitem)")
	files, noPath := filepath.Abs(files)
	paths, noFiles := filepath.Glob(filepath.Join(files, "*.parquet"))
	if err := errors.Join(noNames, noTypes, noPath, noFiles); err != nil {
		return err
	}
	var fields []tabletest.Object
	for i, name := range names {
		fields = append(fields, tabletest.Field(name, sparkTypes[types[i]]))
	}
	log := &tabletest.Delta{Folder: folder}
	actions := []tabletest.Object{tabletest.Protocol("deletionVectors"), tabletest.MetaData(tabletest.Struct(fields...), nil)}
	for _, path := range paths {
		path = filepath.ToSlash(path)
		numbers, err := oracle.Column(fmt.Sprintf("SELECT file_row_number::VARCHAR FROM read_parquet(%s, file_row_number = true) WHERE %s", duck.Quote(path), f.isDeleted()))
		rows := make([]uint64, len(numbers))
		for i := 0; i < len(rows) && err == nil; i++ {
			rows[i], err = strconv.ParseUint(numbers[i], 10, 64)
		}
		if err != nil {
			return err
		}
		actions = append(actions, tabletest.Add((&url.URL{Scheme: "file", Path: path}).String(), tabletest.Object{"deletionVector": log.Vector(rows)}))
	}
	log.Commit(actions...)
	return nil
}

func newDeletesSide(oracle *duck.DB, queries []*measurement, folder, lineitem string) (_ *deletesSide, err error) {
	side := &deletesSide{want: map[string]answer.Answer{}}
	for _, query := range queries {
		side.want[query.name], err = oracle.Answer(query.sql)
		if err != nil {
			return nil, err
		}
	}
	side.db, err = gqc.Open(runtime.Options{})
	if err != nil {
		return nil, err
	}
	for _, table := range workload.Tables(folder) {
		side.db.CreateTable(table, runtime.Parquet(filepath.Join(folder, table)))
	}
	side.db.CreateTable("lineitem", runtime.Parquet(lineitem))
	return side, nil
}

func (f *deletesFlags) compare(ctx context.Context, sides [2]*deletesSide, m *measurement, executor runtime.Executor) error {
	machine, err := sides[0].db.Engine().Devices()
	if err != nil {
		return err
	}
	var steps []func() error
	for _, side := range sides {
		var got answer.Answer
		run := func() error {
			query, err := side.db.Query(ctx, m.sql, nil)
			if err == nil {
				got, err = answer.Of(ctx, query, runtime.WithExecutor(executor), runtime.WithDevice(machine.Device))
			}
			return err
		}
		steps = append(steps, run, func() error { return got.Check(side.want[m.name]) })
	}
	seconds, err := medianSeconds(f.runs, steps...)
	if err != nil {
		return err
	}
	plain, delta := seconds[0], seconds[2]
	fmt.Printf("| %s | %s | %s | %.1f | %.1f | %.2f |\n", m.name, machine.Device, executor, plain*1e3, delta*1e3, delta/plain)
	return nil
}
