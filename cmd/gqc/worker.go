package main

import (
	"errors"
	"os"
	goruntime "runtime"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime"
)

func workerCommand(options runtime.Options) *cobra.Command {
	return &cobra.Command{
		Use: "worker", Short: "Run a Dask worker's tasks (Dask starts it by itself)", Args: cobra.NoArgs,
		Long: "Run a Dask worker's tasks, which come on standard input, until that ends. Options are taken from the environment.",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			options.Scheduler = runtime.Synchronous
			engine, err := openEngine(options)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, engine.Close()) }()
			defer goruntime.KeepAlive(paceCollector(engine.Options().MemoryLimit, lastingBallast))
			return dask.Work(cmd.Context(), engine, cmd.InOrStdin(), os.Stdout)
		},
	}
}
