package gpu

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/compile"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/decode"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/pack"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// preparation is what a job's likely kernels mostly depend on.
type preparation struct {
	query    *ir.Query
	inMemory bool
}

// LikelyKernels returns those that a job is sure or likely to need on any GPU, the slowest to compile first.
// Those that scan resident columns depend on the data, and are compiled on meeting it. It reads a few pages' headers.
func LikelyKernels(ctx context.Context, j *exec.Job, code *compile.Code) (requests []compile.Request) {
	for _, file := range slices.Sorted(maps.Keys(builtinsFor(ctx, j))) {
		requests = append(requests, compile.BuiltinRequest(file, j.Prebuilt))
	}
	sizes := map[*ir.Pipeline]int{}
	for _, p := range j.Query.Pipelines {
		p.Body.Walk(func(v *ir.Value) { sizes[p] += 1 + len(v.Args) })
	}
	largestFirst := func(a, b *ir.Pipeline) int { return cmp.Compare(sizes[b], sizes[a]) }
	for _, p := range slices.SortedStableFunc(slices.Values(j.Query.Pipelines), largestFirst) {
		if p.Scan != nil && j.InMemory {
			continue
		}
		var layouts []string
		if p.Scan != nil {
			layouts = ptx.DecodedLayouts(p.Scan.Columns, slices.ContainsFunc(firstSplits(j, p.Scan), countsNulls))
		}
		requests = append(requests, compile.PipelineRequest(code.Module(j.Query, p, j.InMemory), layouts, j.Prebuilt))
	}
	return requests
}

// firstSplits returns those of the first few files of a scan's table. A task has only the table that it scans.
func firstSplits(j *exec.Job, scan *ir.TableScan) (all []table.Split) {
	const mostFiles = 16
	t := j.Tables[scan.Table]
	if t == nil {
		return nil
	}
	for _, file := range t.Files[:min(len(t.Files), mostFiles)] {
		splits, _ := file.Splits(scan.Columns) // the scan reports it
		all = append(all, splits...)
	}
	return all
}

// countsNulls reports whether a split's footer counts a NULL in any of its columns.
func countsNulls(split table.Split) bool {
	for i := range split.File.Columns {
		stats := split.Chunk(i).Stats
		if stats.Nulls > 0 || stats.AnyNull && !stats.AnyFilled {
			return true
		}
	}
	return false
}

// Missing returns those of a job's likely kernels that need compiling.
func (e *Executor) Missing(ctx context.Context, j *exec.Job, code *compile.Code) []compile.Request {
	key := preparation{j.Query, j.InMemory}
	if _, known := e.prepared.Get(key); known {
		return nil
	}
	missing := e.kernels.Missing(LikelyKernels(ctx, j, code))
	if len(missing) == 0 && ctx.Err() == nil {
		e.prepared.Add(key, struct{}{})
	}
	return missing
}

// Compile makes some kernels side by side. It may still be running when the executor is closed.
func (e *Executor) Compile(ctx context.Context, requests []compile.Request, priority compile.Priority) error {
	return e.kernels.Compile(ctx, requests, priority, new(atomic.Int64))
}

// runWhileCompiling starts on all of a job's likely kernels, and runs it meanwhile. It waits for each when it comes to it.
func (e *Executor) runWhileCompiling(ctx context.Context, j *exec.Job, p *permit, code *compile.Code, work func(exec.Machine) error) error {
	programs := e.kernels.Open(j.Query, code, compile.Options{
		Prebuilt:     j.Prebuilt,
		InMemory:     j.InMemory,
		CompileNanos: &j.Counters.CompileNanos,
		Emitted:      &j.Counters.KernelsReemitted,
	})
	defer programs.Close()
	requests := e.Missing(ctx, j, code)
	if len(requests) == 0 {
		return e.run(ctx, j, p, programs, work)
	}
	compiling, stop := context.WithCancel(ctx)
	defer stop()
	compiled := make(chan error, 1)
	go func() { compiled <- e.kernels.Compile(compiling, requests, compile.Urgent, &j.Counters.CompileNanos) }()
	if err := e.run(ctx, j, p, programs, work); err != nil {
		return err
	}
	// What it did not need must reach the disk too, or else each new process would start on that again.
	<-compiled
	return nil
}

// builtinsFor names a kernel in each file of package kernels that a job uses.
func builtinsFor(ctx context.Context, j *exec.Job) map[string]string {
	builtins := map[string]string{}
	for _, scan := range scansOf(j.Query.Pipelines) {
		maps.Copy(builtins, decode.BuiltinsFor(ctx, firstSplits(j, scan)))
		if t := j.Tables[scan.Table]; t != nil && t.HasDeletedRows() && len(scan.Columns) > 0 {
			builtins[decode.CompactorFile] = decode.CompactorKernel
		}
		if j.InMemory {
			builtins[pack.File] = pack.Kernel
		}
	}
	for _, s := range j.Query.States {
		maps.Copy(builtins, state.Builtins(s))
	}
	return builtins
}
