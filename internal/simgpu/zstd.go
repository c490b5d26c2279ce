//go:build linux && amd64

package simgpu

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/parquet-go"

	"github.com/gqc-dev/gqc/internal/cuda"
)

// zstd stands in for nvCOMP.
type zstd struct{ *device }

func (d *device) Zstd() (cuda.Zstd, error) { return zstd{d}, nil }

func (zstd) Name() string { return "simulated" }

func (zstd) ScratchBytes(_, _, total int64) (int64, error) { return total, nil }

func (z zstd) Decompress(b cuda.ZstdBatch, s cuda.Stream) error {
	return z.enqueue(s, func() error {
		for i := range b.Pages {
			word := func(array cuda.Ptr) []byte { return bytesAt(array+cuda.Ptr(8*i), 8) }
			get := func(array cuda.Ptr) int64 { return int64(binary.LittleEndian.Uint64(word(array))) }
			if (get(b.Sources)|get(b.Targets))%cuda.ZstdAlignment != 0 {
				return fmt.Errorf("%w: a Zstd page is misaligned", cuda.ErrFault)
			}
			raw, err := parquet.Zstd.Decode(nil, bytesAt(cuda.Ptr(get(b.Sources)), get(b.SourceSizes)))
			written, status := copy(bytesAt(cuda.Ptr(get(b.Targets)), get(b.TargetSizes)), raw), uint32(0)
			if err != nil || written < len(raw) {
				status = 1
			}
			binary.LittleEndian.PutUint64(word(b.Written), uint64(written))
			binary.LittleEndian.PutUint32(bytesAt(b.Statuses+cuda.Ptr(4*i), 4), status)
		}
		return nil
	})
}
