package runtime

import "time"

// Stats describes one run of a query.
type Stats struct {
	Device       Device `json:"device"`
	DeviceReason string `json:"device_reason"`
	// FellBack is set if the query ran on the CPU for want of a GPU.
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
	// Pieces is how many runs of rows were decoded.
	Pieces int64 `json:"pieces"`
	// HostDecodedBytes counts the pages that the CPU decompressed. On a GPU those are the ones in
	// a codec or an encoding that has no kernel.
	HostDecodedBytes int64 `json:"host_decoded_bytes"`

	KernelLaunches int64 `json:"kernel_launches"`
	// KernelsReemitted counts kernels made from the IR because the generated CUDA was for another ABI.
	KernelsReemitted int64 `json:"kernels_reemitted"`
	// The peaks are the query's own, plus the engine's resident columns and pinned ring.
	PeakDeviceBytes int64 `json:"peak_device_bytes"`
	PeakHostBytes   int64 `json:"peak_host_bytes"`
	// A query runs in one process and does not spill, so these are 0 and 1.
	SpilledBytes int64 `json:"spilled_bytes"`
	Workers      int   `json:"workers"`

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

func (s *Stats) collect(e *Engine, x execution) {
	c := &x.Counters
	s.Rows, s.Pieces, s.BytesRead, s.HostDecodedBytes = c.Rows.Load(), c.Pieces.Load(), c.BytesRead.Load(), c.HostDecodedBytes.Load()
	s.RowGroupsRead, s.RowGroupsSkipped = c.RowGroupsRead.Load(), c.RowGroupsSkipped.Load()
	s.KernelLaunches, s.KernelsReemitted = c.KernelLaunches.Load(), c.KernelsReemitted.Load()
	s.CompileSeconds = time.Duration(c.CompileNanos.Load()).Seconds()
	for i, p := range x.Profile.Pipelines {
		s.Pipelines = append(s.Pipelines, PipelineStats{RowsIn: p.Rows, Seconds: p.Time.Seconds()})
		if sink := x.Query.Pipelines[i].Sink(); sink != nil {
			s.Pipelines[i].RowsOut = x.Profile.StateRows[sink.ID]
		}
	}
	for _, table := range x.Tables {
		s.FilesOpened += int64(len(table.Files))
	}
	s.Device, s.PeakHostBytes = CPU, x.Host.Peak()+e.cpu.Held()
	if x.gpu != nil {
		resident, pinned := x.gpu.executor.Held()
		s.Device, s.PeakDeviceBytes, s.PeakHostBytes = GPU, x.Device.Peak()+resident, x.Host.Peak()+pinned
	}
}
