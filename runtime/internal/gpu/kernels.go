package gpu

import (
	"embed"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

//go:embed kernels
var builtinFiles embed.FS

// Sources holds the device library and the runtime's own kernels, by their file names.
var Sources = sync.OnceValue(func() map[string]string {
	sources := ptx.Headers()
	maps.Copy(sources, ptx.ReadSources(builtinFiles, "kernels"))
	return sources
})

type kernel struct {
	handle cuda.Kernel
	// resident is how many of its blocks the device runs at once.
	resident int64
}

// kernelCache compiles and loads each kernel once, when it is first needed.
type kernelCache struct {
	device cuda.Device
	info   cuda.DeviceInfo
	cubins *cubinCache

	modules memo[moduleKey, cuda.Module]
	kernels memo[kernelKey, *kernel]
}

type moduleKey struct{ source, defines string }

type kernelKey struct {
	moduleKey
	name string
}

func (c *kernelCache) builtin(j *job.Job, file, name string) (*kernel, error) {
	return c.get(j, `#include "`+file+`"`, name, nil)
}

func (c *kernelCache) get(j *job.Job, source, name string, defines []string) (*kernel, error) {
	key := moduleKey{source, strings.Join(defines, " ")}
	return c.kernels.get(kernelKey{key, name}, func() (*kernel, error) {
		module, err := c.modules.get(key, func() (cuda.Module, error) {
			defer func(start time.Time) { j.Counters.CompileNanos.Add(int64(time.Since(start))) }(time.Now())
			image, err := c.cubins.compile(cuda.Source{Text: source, Headers: Sources(), Defines: defines}, c.info.Arch)
			if err != nil {
				return 0, err
			}
			return c.device.Load(image)
		})
		if err != nil {
			return nil, err
		}
		handle, err := c.device.Kernel(module, name)
		if err != nil {
			return nil, err
		}
		blocks, err := c.device.Occupancy(handle, blockThreads)
		return &kernel{handle, int64(max(blocks, 1) * c.info.Multiprocessors)}, err
	})
}

// memo remembers successes. Callers that ask for the same key at once share one attempt.
type memo[K comparable, V any] struct {
	mu       sync.Mutex
	attempts map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	attempt := m.attempts[key]
	if attempt == nil {
		if m.attempts == nil {
			m.attempts = map[K]func() (V, error){}
		}
		attempt = sync.OnceValues(compute)
		m.attempts[key] = attempt
	}
	m.mu.Unlock()
	value, err := attempt()
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.attempts, key)
	}
	return value, err
}
