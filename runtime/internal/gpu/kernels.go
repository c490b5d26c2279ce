package gpu

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/kernels"
	"github.com/gqc-dev/gqc/internal/prebuilt"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

type kernel struct {
	handle cuda.Kernel
	// resident is how many of its blocks the device runs at once.
	resident int64
}

// kernelCache holds the kernels of the runtime, and of the sources that queries have used lately.
type kernelCache struct {
	device cuda.Device
	info   cuda.DeviceInfo
	target prebuilt.Target
	cubins *cubinCache

	builtins memo[string, *library]

	mu     sync.Mutex
	recent []*library // the latest last
}

// keptSources bounds the memory of an engine that is given ever new SQL.
const keptSources = 256

// library is the kernels of one source. Each is compiled and loaded once, when it is first needed.
type library struct {
	*kernelCache
	source string
	users  int // guarded by kernelCache.mu

	images   memo[string, []byte] // by their defines, as modules are
	modules  memo[string, cuda.Module]
	kernels  sync.Map // kernelKey to *kernel
	prepared sync.Map // preparation to true
}

type kernelKey struct{ defines, name string }

// open returns a source's library, which stays loaded until it is closed.
func (c *kernelCache) open(source string) *library {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := &library{kernelCache: c, source: source}
	if i := slices.IndexFunc(c.recent, func(l *library) bool { return l.source == source }); i >= 0 {
		l = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	}
	l.users++
	c.recent = append(c.recent, l)
	return l
}

// close may unload the library that has been idle for longest. None of this one's kernels may be running.
func (l *library) close() {
	l.mu.Lock()
	l.users--
	var stale []cuda.Module
	if i := slices.IndexFunc(l.recent, func(l *library) bool { return l.users == 0 }); i >= 0 && len(l.recent) > keptSources {
		stale = l.recent[i].modules.values()
		l.recent = slices.Delete(l.recent, i, i+1)
	}
	l.mu.Unlock()
	for _, module := range stale {
		_ = l.device.Unload(module) // fails only after a fault, which queries report
	}
}

func (c *kernelCache) builtin(ctx context.Context, j *job.Job, file, name string) (*kernel, error) {
	l, _ := c.builtins.get(file, func() (*library, error) { return &library{kernelCache: c, source: kernels.Source(file)}, nil })
	return l.get(ctx, j, name, nil)
}

func (l *library) get(ctx context.Context, j *job.Job, name string, defines []string) (*kernel, error) {
	key := kernelKey{strings.Join(defines, " "), name}
	if k, ok := l.kernels.Load(key); ok {
		return k.(*kernel), nil
	}
	defer func(start time.Time) { j.Counters.CompileNanos.Add(int64(time.Since(start))) }(time.Now())
	image, err := abandonable(ctx, func() ([]byte, error) {
		return l.images.get(key.defines, func() ([]byte, error) {
			if image, err := j.Prebuilt.Image(l.source, defines, l.target); image != nil || err != nil {
				return image, err
			}
			return l.cubins.compile(cuda.Source{Text: l.source, Headers: kernels.Headers(), Defines: defines}, l.info.Arch)
		})
	})
	if err != nil {
		return nil, err
	}
	module, err := l.modules.get(key.defines, func() (cuda.Module, error) { return l.device.Load(image) })
	if err != nil {
		return nil, err
	}
	handle, err := l.device.Kernel(module, name)
	if err != nil {
		return nil, err
	}
	blocks, err := l.device.Occupancy(handle, blockThreads)
	if err != nil {
		return nil, err
	}
	k := &kernel{handle, int64(max(blocks, 1) * l.info.Multiprocessors)}
	l.kernels.Store(key, k)
	return k, nil
}
