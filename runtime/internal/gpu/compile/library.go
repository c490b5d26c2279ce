package compile

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/memo"
)

// library is the kernels of one source. Each is compiled and loaded once.
type library struct {
	cache  *Cache
	source string
	// These two are guarded by cache.mu.
	users   int
	lastUse int64

	// These are keyed by the defines that the source is compiled with.
	mu        sync.Mutex
	images    map[string][]byte
	compiling map[string]*compilation
	modules   memo.Map[string, cuda.Module]

	kernels sync.Map // kernelKey to *device.Kernel
}

type kernelKey struct{ defines, name string }

func (r Request) key() string { return strings.Join(r.defines, " ") }

// compilation is the making of one image, which cannot be stopped.
type compilation struct {
	priority Priority
	done     chan struct{}
	image    []byte
	err      error
}

func (c *compilation) wait(ctx context.Context) ([]byte, error) {
	select {
	case <-c.done:
		return c.image, c.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func newLibrary(cache *Cache, source string) *library {
	return &library{cache: cache, source: source, images: map[string][]byte{}, compiling: map[string]*compilation{}}
}

// loaded returns nil unless the kernel is on the device.
func (l *library) loaded(r Request, name string) *device.Kernel {
	known, _ := l.kernels.Load(kernelKey{r.key(), name})
	k, _ := known.(*device.Kernel)
	return k
}

// kernel adds the time of compiling and loading to spent.
func (l *library) kernel(ctx context.Context, r Request, name string, spent *atomic.Int64) (*device.Kernel, error) {
	if k := l.loaded(r, name); k != nil {
		return k, nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	work, _ := l.start(r, Urgent, spent)
	image, err := work.wait(ctx)
	if err != nil {
		return nil, err
	}
	defer addTimeSince(spent, time.Now())
	key := kernelKey{r.key(), name}
	k, err := l.load(key, image)
	if err != nil {
		return nil, err
	}
	l.kernels.Store(key, k)
	return k, nil
}

func addTimeSince(spent *atomic.Int64, start time.Time) { spent.Add(int64(time.Since(start))) }

// find returns an image that needs no compiling, or nil.
func (l *library) find(r Request) ([]byte, error) {
	l.mu.Lock()
	image := l.images[r.key()]
	l.mu.Unlock()
	if image != nil {
		return image, nil
	}
	image, err := r.archive.Image(r.source, r.defines, l.cache.target)
	if err != nil {
		return nil, err
	}
	if image == nil {
		image = l.cache.cubins.load(r.own())
	}
	if image != nil {
		l.keep(r, image)
	}
	return image, nil
}

func (l *library) keep(r Request, image []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.images[r.key()] = image
}

// start joins a compilation that is under way, unless that has a lower priority and so may be starved.
func (l *library) start(r Request, priority Priority, spent *atomic.Int64) (_ *compilation, isNew bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	work := l.compiling[r.key()]
	if work != nil && work.priority >= priority {
		return work, false
	}
	work = &compilation{priority: priority, done: make(chan struct{})}
	l.compiling[r.key()] = work
	go func() {
		defer close(work.done)
		defer addTimeSince(spent, time.Now())
		work.err = guard.Run(func() (err error) {
			work.image, err = l.findOrCompile(r, priority)
			return err
		})
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.compiling[r.key()] == work {
			delete(l.compiling, r.key())
		}
	}()
	return work, true
}

func (l *library) findOrCompile(r Request, priority Priority) ([]byte, error) {
	image, err := l.find(r)
	if image != nil || err != nil {
		return image, err
	}
	source := r.own()
	if priority == Background {
		demoteThread()
	}
	image, err = l.cache.cubins.compile(source)
	if err != nil {
		return nil, err
	}
	l.cache.unlessClosed(func() { l.cache.cubins.store(source, image) })
	l.keep(r, image)
	return image, nil
}

func (l *library) load(key kernelKey, image []byte) (*device.Kernel, error) {
	gpu := l.cache.device
	module, err := l.modules.Get(key.defines, func() (cuda.Module, error) { return gpu.Load(image) })
	if err != nil {
		return nil, err
	}
	handle, err := gpu.Kernel(module, key.name)
	if err != nil {
		return nil, err
	}
	blocksEach, err := gpu.Occupancy(handle, abi.Block)
	if err != nil {
		return nil, err
	}
	return &device.Kernel{Handle: handle, MaxBlocks: int64(max(blocksEach, 1) * l.cache.info.Multiprocessors)}, nil
}
