package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime"
)

type clusterFlags struct {
	options runtime.Options
	format  choice
	workers int
	// networkInterface is the scheduler's.
	networkInterface string
	daskMemory       int64
	// environment gives the workers the flags that are theirs.
	environment []string
}

func clusterCommand(base runtime.Options) *cobra.Command {
	f := &clusterFlags{options: base, format: choice{"table", []string{"table", "json"}}}
	cmd := &cobra.Command{
		Use: "cluster", Short: "Start, list and stop a Dask cluster", Args: cobra.NoArgs,
		Long: "Start, list and stop a Dask cluster. The scheduler file is scheduler.json unless another is named.",
		Example: `  gqc cluster start --workers 2
  gqc run --scheduler-file scheduler.json --data tpch/ -f queries.sql
  gqc cluster stop`,
		RunE: func(*cobra.Command, []string) error {
			return usagef("give one of start, scheduler, worker, status, retire and stop")
		},
	}
	start := &cobra.Command{Use: "start", Short: "Start a scheduler and a worker for each GPU, on the loopback interface", Args: cobra.NoArgs, RunE: f.start}
	start.Flags().IntVar(&f.workers, "workers", 0, "start `N` workers, which take the GPUs in turn (default: one for each GPU, or one)")
	f.addWorkerFlags(start.Flags())
	scheduler := &cobra.Command{Use: "scheduler", Short: "Run a new cluster's scheduler, until it is stopped", Args: cobra.NoArgs, RunE: f.runScheduler}
	scheduler.Flags().StringVar(&f.networkInterface, "interface", "", "listen on the network interface `NAME`, such as eth0 (default: loopback)")
	worker := &cobra.Command{Use: "worker", Short: "Run one worker for the scheduler file's cluster, until it is stopped", Args: cobra.NoArgs, RunE: f.runWorker}
	f.addWorkerFlags(worker.Flags())
	status := &cobra.Command{Use: "status", Short: "List the workers", Args: cobra.NoArgs, RunE: f.status}
	status.Flags().Var(&f.format, "format", "how to print")
	cmd.AddCommand(start, scheduler, worker, status,
		&cobra.Command{Use: "retire WORKER...", Short: "Stop some workers, by name or address", Args: cobra.MinimumNArgs(1), RunE: f.retire},
		&cobra.Command{Use: "stop", Short: "Stop the scheduler and all workers", Args: cobra.NoArgs, RunE: f.stop})
	addOptionFlags(cmd.PersistentFlags(), f.options.Set, schedulerFlags)
	readEnvironment(cmd.PersistentFlags(), "connect-timeout")
	return cmd
}

func (f *clusterFlags) addWorkerFlags(flags *pflag.FlagSet) {
	addOptionFlags(flags, f.setForWorkers, engineFlags)
	const usage = "have Dask pause a worker whose own process nears `SIZE`, and so leave it out of queries (default: together, half of the machine's memory)"
	flags.Func("dask-memory-limit", usage, func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil || size < 1<<20 || size > math.MaxInt64 {
			return errors.New("give a size of at least 1MiB, such as 80GB")
		}
		f.daskMemory = int64(size)
		return nil
	})
}

func (f *clusterFlags) setForWorkers(name, value string) error {
	f.environment = append(f.environment, variableOf(name)+"="+value)
	return f.options.Set(name, value)
}

// config completes the options from the environment and the defaults, and returns how to reach the cluster.
func (f *clusterFlags) config() dask.Config {
	o := &f.options
	if o.SchedulerFile == "" && o.SchedulerAddress == "" {
		o.SchedulerAddress = os.Getenv("GQC_SCHEDULER_ADDRESS")
		if o.SchedulerAddress == "" {
			o.SchedulerFile = cmp.Or(os.Getenv("GQC_SCHEDULER_FILE"), "scheduler.json")
		}
	}
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, time.Minute)
	return dask.Config{SchedulerFile: o.SchedulerFile, SchedulerAddress: o.SchedulerAddress, ConnectTimeout: o.ConnectTimeout}
}

func (f *clusterFlags) withEngine(work func(*runtime.Engine) error) error {
	if c := f.config(); c.SchedulerFile != "" && f.options.WaitForWorkers == 0 {
		if _, err := os.Stat(c.SchedulerFile); err != nil {
			return fmt.Errorf("no cluster is running: %w", err)
		}
	}
	engine, err := openEngine(f.options)
	if err != nil {
		return err
	}
	err = work(engine)
	return errors.Join(err, engine.Close())
}

// node is for the commands that start processes.
func (f *clusterFlags) node() (dask.Node, error) {
	c := f.config()
	if c.SchedulerFile == "" || c.SchedulerAddress != "" {
		return dask.Node{}, usagef("give a scheduler file, not an address: the file holds the cluster's credentials")
	}
	directory := cmp.Or(f.options.LocalDirectory, os.Getenv("GQC_LOCAL_DIRECTORY"))
	return dask.Node{SchedulerFile: c.SchedulerFile, Directory: directory, DaskMemory: f.daskMemory, Timeout: c.ConnectTimeout}, nil
}

// workerEnvironment has a Dask worker start this very program, with the flags that are its own.
func (f *clusterFlags) workerEnvironment() ([]string, error) {
	self, err := os.Executable()
	return append(slices.Clone(f.environment), "GQC_WORKER="+cmp.Or(os.Getenv("GQC_WORKER"), self)), err
}

func (f *clusterFlags) start(cmd *cobra.Command, _ []string) error {
	if f.workers < 0 {
		return usagef("start takes a positive number of workers")
	}
	node, err := f.node()
	if err != nil {
		return err
	}
	gpus, err := f.gpus()
	if err != nil {
		return err
	}
	common, err := f.workerEnvironment()
	if err != nil {
		return err
	}
	var workers [][]string
	for i := range cmp.Or(f.workers, len(gpus), 1) {
		environment := append(slices.Clone(common), "GQC_GPUS=")
		if len(gpus) > 0 {
			environment = append(environment, "CUDA_VISIBLE_DEVICES="+gpus[i%len(gpus)])
		}
		workers = append(workers, environment)
	}
	f.options.WaitForWorkers = int64(len(workers))
	return node.Start(cmd.Context(), workers, func(ctx context.Context) error { return f.list(ctx, cmd.OutOrStdout()) })
}

func (f *clusterFlags) runScheduler(cmd *cobra.Command, _ []string) error {
	node, err := f.node()
	if err != nil {
		return err
	}
	return node.RunScheduler(cmd.Context(), f.networkInterface)
}

func (f *clusterFlags) runWorker(cmd *cobra.Command, _ []string) error {
	node, err := f.node()
	if err != nil {
		return err
	}
	environment, err := f.workerEnvironment()
	if err != nil {
		return err
	}
	return node.RunWorker(cmd.Context(), environment)
}

// gpus returns the UUIDs of those that the workers are to take.
func (f *clusterFlags) gpus() (uuids []string, err error) {
	options := f.options
	options.Scheduler = runtime.Synchronous
	engine, err := openEngine(options)
	if err != nil {
		return nil, err
	}
	devices, err := engine.Devices()
	for _, g := range devices.GPUs {
		if g.Chosen && devices.Device == runtime.GPU {
			uuids = append(uuids, g.UUID)
		}
	}
	return uuids, errors.Join(err, engine.Close())
}

func (f *clusterFlags) status(cmd *cobra.Command, _ []string) error {
	return f.list(cmd.Context(), cmd.OutOrStdout())
}

// list fails if a worker cannot run queries.
func (f *clusterFlags) list(ctx context.Context, out io.Writer) error {
	return f.withEngine(func(engine *runtime.Engine) error {
		workers, err := engine.Workers(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, w := range workers {
			if w.Problem != "" {
				err = errors.Join(err, fmt.Errorf("worker %s: %s", w.Name, w.Problem))
			}
			fmt.Fprintln(table, strings.Join([]string{w.Name, w.Address, string(w.Device), w.DeviceReason}, "\t"))
		}
		if f.format.value == "json" {
			return errors.Join(err, json.NewEncoder(out).Encode(append([]runtime.Worker{}, workers...)))
		}
		return errors.Join(err, table.Flush())
	})
}

func (f *clusterFlags) retire(cmd *cobra.Command, names []string) error {
	return f.withEngine(func(engine *runtime.Engine) error { return engine.RetireWorkers(cmd.Context(), names...) })
}

func (f *clusterFlags) stop(cmd *cobra.Command, _ []string) error {
	return dask.Stop(cmd.Context(), f.config())
}
