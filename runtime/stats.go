package runtime

import "github.com/gqc-dev/gqc/runtime/internal/engine"

// Stats describes one run of a query.
type Stats struct {
	Device       Device `json:"device"`
	DeviceReason string `json:"device_reason"`
	// FellBack is set if the query ran on the CPU for want of a GPU, and not because the CPU was sooner.
	FellBack bool     `json:"fell_back"`
	Executor Executor `json:"executor"`
	Seconds  float64  `json:"seconds"`
	// CompileSeconds is spent compiling and loading kernels, summed over those compiled side by side.
	CompileSeconds float64 `json:"compile_seconds"`
	Rows           int64   `json:"rows"`

	// BytesRead counts the bytes of pages, as stored.
	BytesRead        int64 `json:"bytes_read"`
	FilesOpened      int64 `json:"files_opened"`
	RowGroupsRead    int64 `json:"row_groups_read"`
	RowGroupsSkipped int64 `json:"row_groups_skipped"`
	// RowsSkipped counts the rows of the scanned files that were not read: those of the row groups that were
	// skipped, and those that a page index, a limit or a late fetch left out of the others.
	RowsSkipped int64 `json:"rows_skipped"`
	// IndexBytesRead counts the Bloom filters, dictionaries and page indexes that were read to find what to skip.
	IndexBytesRead int64 `json:"index_bytes_read"`
	// Pieces is how many runs of rows were decoded.
	Pieces int64 `json:"pieces"`
	// HostDecodedBytes counts the pages that the CPU decompressed. On a GPU those are the ones in
	// a codec that has no kernel, or whose values the host converts.
	HostDecodedBytes int64 `json:"host_decoded_bytes"`
	// DeviceCacheBytes and HostCacheBytes count the resident columns that scans found in the GPU's memory and
	// in the host's, as they are kept there. What came from the files is in BytesRead.
	DeviceCacheBytes int64 `json:"device_cache_bytes"`
	HostCacheBytes   int64 `json:"host_cache_bytes"`

	KernelLaunches int64 `json:"kernel_launches"`
	// KernelsReemitted counts kernels made from the IR: for an exchange, or because the generated CUDA was for another ABI.
	KernelsReemitted int64 `json:"kernels_reemitted"`
	// The peaks are the query's own, plus the engine's resident columns and pinned ring. Of several workers, they are the highest.
	PeakDeviceBytes int64 `json:"peak_device_bytes"`
	PeakHostBytes   int64 `json:"peak_host_bytes"`
	// SpilledBytes counts the rows that left a device for want of room, and DiskBytes what was written to the local directory.
	SpilledBytes int64 `json:"spilled_bytes"`
	DiskBytes    int64 `json:"disk_bytes"`

	// Workers counts the GPUs, or a cluster's workers, that took part. The next four are set if the query ran as tasks.
	Workers int           `json:"workers"`
	Shares  []WorkerStats `json:"shares,omitempty"`
	// ExchangedBytes counts all that went between workers, or between them and the client, before it was encoded.
	ExchangedBytes   int64 `json:"exchanged_bytes"`
	BroadcastJoins   int   `json:"broadcast_joins"`
	PartitionedJoins int   `json:"partitioned_joins"`

	// Pipelines are in the order that gqc explain shows them.
	Pipelines []PipelineStats `json:"pipelines"`
}

// PipelineStats describes one pipeline's part in a run.
type PipelineStats struct {
	// RowsIn counts the rows of its source, and RowsOut those of its state once all that fill it have run.
	RowsIn  int64   `json:"rows_in"`
	RowsOut int64   `json:"rows_out"`
	Seconds float64 `json:"seconds"`
}

// WorkerStats describes one GPU's or worker's part in a run.
type WorkerStats struct {
	Name         string `json:"name"`
	Device       Device `json:"device"`
	DeviceReason string `json:"device_reason"`
	// Tasks counts the stages of pipelines that it had rows for.
	Tasks       int   `json:"tasks"`
	RowsScanned int64 `json:"rows_scanned"`
	BytesRead   int64 `json:"bytes_read"`
	// LargestTableRows is the most of one side of a join that it held.
	LargestTableRows int64 `json:"largest_table_rows"`
}

func statsOf(u engine.Usage, executor Executor) Stats {
	w := u.Work
	s := Stats{
		Device: deviceOf(u.OnGPU), DeviceReason: u.DeviceReason, FellBack: u.FellBack, Executor: executor, Workers: 1,
		CompileSeconds: w.CompileTime.Seconds(), Rows: u.Rows, FilesOpened: u.FilesOpened,
		BytesRead: w.BytesRead, RowGroupsRead: w.RowGroupsRead, RowGroupsSkipped: w.RowGroupsSkipped, Pieces: w.Pieces,
		RowsSkipped: w.RowsSkipped, IndexBytesRead: w.IndexBytesRead,
		HostDecodedBytes: w.HostDecodedBytes, KernelLaunches: w.KernelLaunches, KernelsReemitted: w.KernelsReemitted,
		DeviceCacheBytes: w.DeviceCacheBytes, HostCacheBytes: w.HostCacheBytes,
		PeakDeviceBytes: w.PeakDeviceBytes, PeakHostBytes: w.PeakHostBytes, SpilledBytes: w.SpilledBytes, DiskBytes: w.DiskBytes,
	}
	for _, p := range u.Pipelines {
		s.Pipelines = append(s.Pipelines, PipelineStats{RowsIn: p.RowsIn, RowsOut: p.RowsOut, Seconds: p.Time.Seconds()})
	}
	if u.Spread != nil {
		s.Workers, s.ExchangedBytes = len(u.Workers), u.Spread.ExchangedBytes
		s.BroadcastJoins, s.PartitionedJoins = u.Spread.BroadcastJoins, u.Spread.PartitionedJoins
	}
	for _, worker := range u.Workers {
		s.Shares = append(s.Shares, WorkerStats{
			Name: worker.Name, Device: deviceOf(worker.OnGPU), DeviceReason: worker.DeviceReason, Tasks: worker.Tasks,
			RowsScanned: worker.RowsScanned, BytesRead: worker.BytesRead, LargestTableRows: worker.LargestTableRows,
		})
	}
	return s
}

func deviceOf(onGPU bool) Device {
	if onGPU {
		return GPU
	}
	return CPU
}
