package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/bench/workload"
)

// dataFlags choose the tables.
type dataFlags struct {
	benchmark     workload.Benchmark
	parent, style string
	scale         float64
}

func (f *dataFlags) add(cmd *cobra.Command, scale float64) {
	f.benchmark = cmp.Or(f.benchmark, workload.TPCH)
	cmd.Flags().Float64Var(&f.scale, "sf", scale, "the scale factor, which beyond TPC is millions of rows")
	cmd.Flags().StringVar(&f.style, "files", "snappy", "the style of the files: snappy, zstd, gzip, lz4, delta, or one that rewrite.py has made")
	cmd.Flags().StringVar(&f.parent, "data", filepath.Join(os.TempDir(), "gqc-bench"), "where the data is made and kept")
}

// addBenchmark is for the commands that serve any benchmark.
func (f *dataFlags) addBenchmark(cmd *cobra.Command) {
	f.add(cmd, 1)
	cmd.Flags().StringVar((*string)(&f.benchmark), "benchmark", string(workload.TPCH), "tpch, tpcds, clicks, groups, events, nested or analyst")
}

// tables returns their folder, which it makes unless it is there.
// Each part has a process.
func (f *dataFlags) tables() (string, error) {
	scale := f.scale
	folder := filepath.Join(f.parent, fmt.Sprintf("%s-sf%g-%s", f.benchmark, scale, f.style))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	unfinished := folder + ".unfinished"
	parts := f.benchmark.Parts(scale)
	var makers errgroup.Group
	makers.SetLimit(runtime.GOMAXPROCS(0))
	for part := range parts {
		makers.Go(func() error {
			cmd := exec.Command(self, "part", unfinished, fmt.Sprint(scale), fmt.Sprint(part), fmt.Sprint(parts), f.style, string(f.benchmark))
			cmd.Stderr = os.Stderr
			return cmd.Run()
		})
	}
	if err := makers.Wait(); err != nil {
		return "", err
	}
	return folder, os.Rename(unfinished, folder)
}

func dataCommand() *cobra.Command {
	var data dataFlags
	cmd := &cobra.Command{
		Use: "data", Short: "Make the tables now, which the other commands would when they first need them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			folder, err := data.tables()
			if err == nil {
				fmt.Println(folder)
			}
			return err
		},
	}
	data.addBenchmark(cmd)
	return cmd
}

func partCommand() *cobra.Command {
	return &cobra.Command{
		Use: "part FOLDER SCALE PART PARTS STYLE BENCHMARK", Hidden: true, Args: cobra.ExactArgs(6),
		RunE: func(_ *cobra.Command, args []string) error {
			scale, badScale := strconv.ParseFloat(args[1], 64)
			part, badPart := strconv.Atoi(args[2])
			parts, badParts := strconv.Atoi(args[3])
			if err := errors.Join(badScale, badPart, badParts); err != nil {
				return err
			}
			return workload.Benchmark(args[5]).WritePart(args[0], scale, args[4], part, parts)
		},
	}
}
