package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/bench/duck"
	"github.com/gqc-dev/gqc/bench/tpc"
)

func startCommand() *cobra.Command {
	var data dataFlags
	var names []string
	cmd := &cobra.Command{
		Use: "start GQC", Short: "Time a new gqc process for each query, with an empty cubin cache and a warm one", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder, err := data.tables()
			if err != nil {
				return err
			}
			db, err := duck.Open()
			if err != nil {
				return err
			}
			all, err := chooseQueries(db, tpc.H, names)
			fmt.Println("| Query | Empty cache, ms | Warm cache, ms |\n|---|--:|--:|")
			for i := 0; i < len(all) && err == nil; i++ {
				err = timeStart(args[0], folder, all[i])
			}
			return errors.Join(err, db.Close())
		},
	}
	data.add(cmd, 10)
	cmd.Flags().StringSliceVar(&names, "queries", []string{"Q"}, "as for tpch")
	return cmd
}

// timeStart times from the start of the process to its exit.
func timeStart(program, folder string, m *measurement) error {
	cache, err := os.MkdirTemp("", "cubins")
	if err != nil {
		return err
	}
	defer os.RemoveAll(cache)
	var times [2]time.Duration
	for i := range times {
		run := exec.Command(program, "run", "--stats", "--format", "csv", "--cache-dir", cache, "--data", folder, m.sql)
		run.Env = append(os.Environ(), "CUDA_CACHE_DISABLE=1") // NVRTC has a cache of its own
		start := time.Now()
		if _, err := runProgram(run); err != nil {
			return err
		}
		times[i] = time.Since(start)
	}
	fmt.Printf("| %s | %.0f | %.0f |\n", m.name, ms(times[0]), ms(times[1]))
	return nil
}
