package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exec/detect"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// Device says where queries run.
type Device string

// Auto prefers a GPU, but lets the CPU work until that has started and has the query's kernels. The statistics
// say which ran, and why. GPU waits instead, and fails rather than fall back.
const (
	Auto Device = "auto"
	GPU  Device = "gpu"
	CPU  Device = "cpu"
)

// Executor says how a query gets its columns.
type Executor string

// Streaming works in bounded memory. InMemory keeps columns for later queries, on the device and then in
// host memory, and streams those that do not fit.
const (
	Streaming Executor = "streaming"
	InMemory  Executor = "in-memory"
)

// Scheduler says which processes run a query.
type Scheduler string

// Synchronous is this process alone, and Distributed the workers of a Dask cluster.
const (
	Synchronous Scheduler = "synchronous"
	Distributed Scheduler = "distributed"
)

// Driver is a way to call CUDA.
type Driver interface{ cuda.Driver }

// Options configure an Engine. A field left zero is taken from the environment, as GQC_DEVICE or
// GQC_PASS_READ_LIMIT, and else follows from the machine. Sizes are in bytes.
type Options struct {
	Device Device
	// GPUs picks among the visible GPUs, by index or UUID. A small query uses only the first.
	GPUs     []string
	Executor Executor

	// MaxRowsPerPartition is the most rows in one streamed piece.
	MaxRowsPerPartition int64
	// Chunked set to false reads each file whole, and the next two limits have no effect.
	Chunked Null[bool]
	// ChunkReadLimit bounds the decoded bytes of one piece.
	ChunkReadLimit int64
	// PassReadLimit bounds the bytes that a query holds for decompression, down to a page of each column.
	PassReadLimit int64
	// VerifyChecksums set to false reads even a page that does not match the checksum that its writer gave it.
	VerifyChecksums Null[bool]

	// Past DeviceMemoryLimit, which is for each GPU, joins, groups and sorts spill to host memory, and past
	// MemoryLimit to LocalDirectory. ErrMemoryLimit is for a limit too small even for that.
	MemoryLimit       int64
	DeviceMemoryLimit int64
	LocalDirectory    string
	// ManagedMemory gives the in-memory executor CUDA managed memory, where the GPU supports it.
	// That exceeds the GPU's free memory only if DeviceMemoryLimit is set above it.
	ManagedMemory Null[bool]
	// PoolSize is the device pool's first size, and PinnedPoolSize the cap on the pinned ring.
	PoolSize       int64
	PinnedPoolSize int64
	// GPUFraction is the share of the GPU that one query counts as. Those that do not fit wait.
	GPUFraction float64

	// Either SchedulerFile or SchedulerAddress implies Distributed.
	Scheduler        Scheduler
	SchedulerFile    string
	SchedulerAddress string
	// ConnectTimeout bounds the wait for the scheduler file, the scheduler, and WaitForWorkers workers.
	WaitForWorkers int64
	ConnectTimeout time.Duration
	// BroadcastLimit is the largest side of a join that each GPU or worker is given whole. A larger one is partitioned.
	BroadcastLimit int64

	// CacheDir holds compiled kernels. Processes may share it.
	CacheDir string
	// Timeout cancels a query that runs longer.
	Timeout time.Duration
	// TimeZone is the IANA name of the zone in which sessions start; by default UTC. A generated query has the one that it was compiled with.
	TimeZone string

	// Logger is warned of trouble that fails no query, informed once of a fallback to the CPU, and told of each
	// query at the debug level. By default it is slog.Default().
	Logger *slog.Logger
	// OnQuery, if set, is called as each query ends, on the goroutine that ran it.
	OnQuery func(Report)
	// Driver, if set, takes the place of the one that gqc loads. The package runtime/gorgonia makes one.
	Driver Driver

	testSettings //nolint:unused // testhook.Of reaches it
}

type testSettings = testhook.Carrier //nolint:unused // it gives the field a private name

// resolve fills in what the user left unset, but for what depends on the GPU.
func (o *Options) resolve() error {
	o.Device = cmp.Or(o.Device, Auto)
	o.Executor = cmp.Or(o.Executor, Streaming)
	o.Chunked = cmp.Or(o.Chunked, NotNull(true))
	o.VerifyChecksums = cmp.Or(o.VerifyChecksums, NotNull(true))
	o.MemoryLimit = cmp.Or(o.MemoryLimit, detect.HostMemory()/5*4)
	o.PassReadLimit = cmp.Or(o.PassReadLimit, max(min(16<<30, o.MemoryLimit/4), 1))
	o.PinnedPoolSize = cmp.Or(o.PinnedPoolSize, max(min(2<<30, o.MemoryLimit/4), 1))
	o.GPUFraction = cmp.Or(o.GPUFraction, 0.1)
	o.LocalDirectory = cmp.Or(o.LocalDirectory, os.TempDir())
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, time.Minute)
	o.BroadcastLimit = cmp.Or(o.BroadcastLimit, 64<<20)
	if o.CacheDir == "" {
		base, err := os.UserCacheDir()
		if err == nil {
			o.CacheDir = filepath.Join(base, "gqc")
		}
	}
	o.Logger = cmp.Or(o.Logger, slog.Default())
	least := min(o.MaxRowsPerPartition, o.ChunkReadLimit, o.PassReadLimit, o.MemoryLimit, o.DeviceMemoryLimit, o.PoolSize, o.PinnedPoolSize,
		o.WaitForWorkers, o.BroadcastLimit, int64(o.ConnectTimeout), int64(o.Timeout))
	if least < 0 || !(0 < o.GPUFraction && o.GPUFraction <= 1) {
		return errors.New("sizes, counts and the timeout cannot be negative, and GPUFraction is at most 1")
	}
	return cmp.Or(o.resolveTimeZone(), o.resolveScheduler(), checkPlacement(o.Device, o.Executor))
}

func (o *Options) resolveTimeZone() (err error) {
	if o.TimeZone != zone.UTC {
		o.TimeZone, err = zone.Canonical(o.TimeZone)
	}
	return err
}

func (o *Options) hasCluster() bool { return o.SchedulerFile != "" || o.SchedulerAddress != "" }

func (o *Options) resolveScheduler() error {
	switch {
	case o.SchedulerFile != "" && o.SchedulerAddress != "":
		return errors.New("give --scheduler-file or --scheduler-address, not both")
	case o.Scheduler == Synchronous || o.Scheduler == "" && !o.hasCluster():
		o.Scheduler = Synchronous
	case o.Scheduler != "" && o.Scheduler != Distributed:
		return fmt.Errorf("there is no scheduler %q", o.Scheduler)
	case !o.hasCluster():
		return errors.New("the distributed scheduler needs --scheduler-file or --scheduler-address")
	default:
		o.Scheduler = Distributed
	}
	return nil
}

func checkPlacement(device Device, executor Executor) error {
	if !slices.Contains([]Device{Auto, GPU, CPU}, device) || executor != Streaming && executor != InMemory {
		return fmt.Errorf("there is no device %q with an executor %q", device, executor)
	}
	return nil
}

func (o Options) limits() engine.Limits {
	return engine.Limits{
		MemoryLimit: o.MemoryLimit, DeviceMemoryLimit: o.DeviceMemoryLimit, MaxRowsPerPartition: o.MaxRowsPerPartition,
		ChunkReadLimit: o.ChunkReadLimit, PassReadLimit: o.PassReadLimit,
		Chunked: engine.Switch(o.Chunked), VerifyChecksums: engine.Switch(o.VerifyChecksums),
	}
}

// forEngine takes the options as they were before they were resolved.
func (o Options) forEngine(given Options) engine.Config {
	sizes := placement.Sizes{MemoryLimit: o.MemoryLimit, DeviceMemoryLimit: o.DeviceMemoryLimit, PoolSize: o.PoolSize, MaxRowsPerPartition: o.MaxRowsPerPartition}
	return engine.Config{
		Device: placement.Choice(o.Device), Limits: o.limits(), Given: given.limits(), LocalDirectory: o.LocalDirectory, BroadcastLimit: o.BroadcastLimit,
		GPUs: placement.Config{
			GPUs: o.GPUs, Driver: o.Driver, Sizes: sizes, PinnedPoolSize: o.PinnedPoolSize, ManagedMemory: o.ManagedMemory.V,
			GPUFraction: o.GPUFraction, CacheDir: o.CacheDir, Logger: o.Logger, Testing: *testhook.Of(&o),
		},
	}
}

func (o Options) forDask() dask.Config {
	return dask.Config{SchedulerFile: o.SchedulerFile, SchedulerAddress: o.SchedulerAddress, WaitForWorkers: int(o.WaitForWorkers), ConnectTimeout: o.ConnectTimeout}
}
