package detect

import (
	"fmt"
	"math"
	"os"
)

// HostMemory returns the machine's memory, or its container's if that is less. Where neither
// can be read, it is practically unlimited.
func HostMemory() int64 {
	memory := int64(math.MaxInt64 / 8)
	for _, source := range []struct {
		path, format string
		unit         int64
	}{
		{"/proc/meminfo", "MemTotal: %d", 1 << 10},
		{"/sys/fs/cgroup/memory.max", "%d", 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", "%d", 1},
	} {
		text, _ := os.ReadFile(source.path)
		var n int64
		if _, err := fmt.Sscanf(string(text), source.format, &n); err == nil && n > 0 {
			memory = min(memory, n*source.unit)
		}
	}
	return memory
}
