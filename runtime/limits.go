package runtime

import "cmp"

// limits are the options that a cluster's client passes on, for the workers that were not given their own.
type limits struct {
	MemoryLimit, DeviceMemoryLimit, MaxRowsPerPartition, ChunkReadLimit, PassReadLimit int64
	Chunked, VerifyChecksums                                                           Null[bool]
}

func (o Options) limits() limits {
	return limits{o.MemoryLimit, o.DeviceMemoryLimit, o.MaxRowsPerPartition, o.ChunkReadLimit, o.PassReadLimit, o.Chunked, o.VerifyChecksums}
}

// deferring returns a worker's resolved options, with a client's limits in place of those that the worker was not given.
func (o Options) deferring(given Options, client limits) Options {
	if given.MemoryLimit == 0 && client.MemoryLimit > 0 {
		client.PassReadLimit = cmp.Or(client.PassReadLimit, max(min(o.PassReadLimit, client.MemoryLimit/4), 1))
	}
	o.MemoryLimit = cmp.Or(given.MemoryLimit, client.MemoryLimit, o.MemoryLimit)
	o.DeviceMemoryLimit = cmp.Or(given.DeviceMemoryLimit, client.DeviceMemoryLimit, o.DeviceMemoryLimit)
	o.MaxRowsPerPartition = cmp.Or(given.MaxRowsPerPartition, client.MaxRowsPerPartition, o.MaxRowsPerPartition)
	o.ChunkReadLimit = cmp.Or(given.ChunkReadLimit, client.ChunkReadLimit, o.ChunkReadLimit)
	o.PassReadLimit = cmp.Or(given.PassReadLimit, client.PassReadLimit, o.PassReadLimit)
	o.Chunked = cmp.Or(given.Chunked, client.Chunked, o.Chunked)
	o.VerifyChecksums = cmp.Or(given.VerifyChecksums, client.VerifyChecksums, o.VerifyChecksums)
	return o
}
