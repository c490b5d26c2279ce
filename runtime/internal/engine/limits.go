package engine

import (
	"cmp"
	"math"

	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// Limits are the options that a cluster's client passes on, for the workers that were not given their own.
// Zero is not set.
type Limits struct {
	MemoryLimit, DeviceMemoryLimit, MaxRowsPerPartition, ChunkReadLimit, PassReadLimit int64
	Chunked, VerifyChecksums                                                           Switch
}

// Switch is a runtime.Null[bool].
type Switch struct{ V, Valid bool }

// limitsFor returns a run's limits: the user's, else a client's, and else the defaults on its device.
func (e *Engine) limitsFor(gpu *placement.GPU, client Limits) Limits {
	l, given := e.Config.Limits, e.Config.Given
	if gpu != nil {
		l.MemoryLimit = gpu.Sizes.MemoryLimit
		l.DeviceMemoryLimit = gpu.Sizes.DeviceMemoryLimit
		l.MaxRowsPerPartition = gpu.Sizes.MaxRowsPerPartition
	}
	if given.MemoryLimit == 0 && client.MemoryLimit > 0 {
		client.PassReadLimit = cmp.Or(client.PassReadLimit, max(min(l.PassReadLimit, client.MemoryLimit/4), 1))
	}
	return Limits{
		MemoryLimit:         cmp.Or(given.MemoryLimit, client.MemoryLimit, l.MemoryLimit),
		DeviceMemoryLimit:   cmp.Or(given.DeviceMemoryLimit, client.DeviceMemoryLimit, l.DeviceMemoryLimit),
		MaxRowsPerPartition: cmp.Or(given.MaxRowsPerPartition, client.MaxRowsPerPartition, l.MaxRowsPerPartition),
		ChunkReadLimit:      cmp.Or(given.ChunkReadLimit, client.ChunkReadLimit, l.ChunkReadLimit),
		PassReadLimit:       cmp.Or(given.PassReadLimit, client.PassReadLimit, l.PassReadLimit),
		Chunked:             cmp.Or(given.Chunked, client.Chunked, l.Chunked),
		VerifyChecksums:     cmp.Or(given.VerifyChecksums, client.VerifyChecksums, l.VerifyChecksums),
	}
}

// forReading returns the part that scans heed.
func (l Limits) forReading() exec.Limits {
	reading := exec.Limits{
		PieceRows: cmp.Or(l.MaxRowsPerPartition, math.MaxInt64), ChunkBytes: math.MaxInt64, PassBytes: math.MaxInt64,
		WholeFiles: !l.Chunked.V, VerifyChecksums: l.VerifyChecksums.V,
	}
	if l.Chunked.V {
		reading.ChunkBytes, reading.PassBytes = cmp.Or(l.ChunkReadLimit, math.MaxInt64), l.PassReadLimit
	}
	return reading
}
