package compile

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// Options are what one run of a query brings to compiling.
type Options struct {
	// Prebuilt may be nil.
	Prebuilt *prebuilt.Archive
	InMemory bool
	// CompileNanos counts the time spent on compiling and loading, and Emitted the pipelines that were derived at run time.
	CompileNanos, Emitted *atomic.Int64
}

// Programs finds the kernels for one run of a query. Any number of goroutines may use it at once.
type Programs struct {
	cache   *Cache
	options Options
	query   *ir.Query
	code    *Code

	mu        sync.Mutex
	modules   map[*ir.Pipeline]*ptx.Module
	libraries map[string]*library // those that it has opened, by source
}

// Program is the code of one pipeline, which makes a kernel for each set of layouts.
type Program struct {
	Module   *ptx.Module
	programs *Programs
}

// Open returns the programs of one of the code's queries.
func (c *Cache) Open(query *ir.Query, code *Code, options Options) *Programs {
	return &Programs{
		cache:     c,
		options:   options,
		query:     query,
		code:      code,
		modules:   map[*ir.Pipeline]*ptx.Module{},
		libraries: map[string]*library{},
	}
}

// Close lets the kernels be unloaded. None may be running.
func (ps *Programs) Close() {
	for _, l := range ps.libraries {
		ps.cache.release(l)
	}
}

// Builtin returns a kernel of package kernels.
func (ps *Programs) Builtin(ctx context.Context, file, name string) (*device.Kernel, error) {
	return ps.kernel(ctx, BuiltinRequest(file, ps.options.Prebuilt), name)
}

// Of returns the program of one of the query's pipelines, or of one that was derived from them.
func (ps *Programs) Of(p *ir.Pipeline) Program {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	switch {
	case ps.modules[p] != nil:
	case slices.Contains(ps.query.Pipelines, p):
		ps.modules[p] = ps.code.Module(ps.query, p, ps.options.InMemory)
	default:
		ps.modules[p] = ptx.NewModule(ps.query, p, ps.options.InMemory)
		ps.options.Emitted.Add(1)
	}
	return Program{Module: ps.modules[p], programs: ps}
}

// Kernel returns the pipeline's kernel for the layouts of the columns that it scans.
func (p Program) Kernel(ctx context.Context, layouts []string) (*device.Kernel, error) {
	request := PipelineRequest(p.Module, layouts, p.programs.options.Prebuilt)
	return p.programs.kernel(ctx, request, ptx.KernelName(p.Module.Query, p.Module.Pipeline))
}

// IsLoaded reports whether Kernel would return at once.
func (p Program) IsLoaded(layouts []string) bool {
	request := PipelineRequest(p.Module, layouts, p.programs.options.Prebuilt)
	return p.programs.libraryOf(request).loaded(request, ptx.KernelName(p.Module.Query, p.Module.Pipeline)) != nil
}

func (ps *Programs) kernel(ctx context.Context, r Request, name string) (*device.Kernel, error) {
	return ps.libraryOf(r).kernel(ctx, r, name, ps.options.CompileNanos)
}

func (ps *Programs) libraryOf(r Request) *library {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	l := ps.libraries[r.source]
	if l == nil {
		l = ps.cache.open(r.source)
		ps.libraries[r.source] = l
	}
	return l
}
