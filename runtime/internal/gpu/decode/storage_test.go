package decode

import (
	"testing"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
)

// A page's storage is converted by its number.
func TestTheHostAndTheDeviceNumberStoragesAlike(t *testing.T) {
	pairs := map[parquet.Storage]abi.Storage{
		parquet.Interval:           abi.StorageInterval,
		parquet.Bits:               abi.StorageBits,
		parquet.Signed32:           abi.StorageSigned32,
		parquet.Unsigned32:         abi.StorageUnsigned32,
		parquet.Signed64:           abi.StorageSigned64,
		parquet.Unsigned64:         abi.StorageUnsigned64,
		parquet.Millis64:           abi.StorageMillis64,
		parquet.Float32:            abi.StorageFloat32,
		parquet.Float64:            abi.StorageFloat64,
		parquet.BigEndian:          abi.StorageBigEndianBytes,
		parquet.Bytes:              abi.StorageBytes,
		parquet.FixedBytes:         abi.StorageFixedBytes,
		parquet.Unsigned8:          abi.StorageUnsigned8,
		parquet.Unsigned16:         abi.StorageUnsigned16,
		parquet.Float16:            abi.StorageFloat16,
		parquet.Int96:              abi.StorageInt96,
		parquet.UUID:               abi.StorageUuid,
		parquet.ClockMillis:        abi.StorageClockMillis,
		parquet.ClockMicros:        abi.StorageClockMicros,
		parquet.ClockNanos:         abi.StorageClockNanos,
		parquet.ClockNanosAsMicros: abi.StorageClockNanosAsMicros,
	}
	for onHost, onDevice := range pairs {
		if abi.Storage(onHost) != onDevice {
			t.Errorf("the host's storage %d is the device's %d", onHost, onDevice)
		}
	}
}
