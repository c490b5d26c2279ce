package gpu

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

type preparation struct {
	query    string
	inMemory bool
}

// Prepare compiles, side by side, the kernels that a job is sure or likely to need. Those for
// resident columns, and for columns with NULLs, depend on the data and are compiled on meeting it.
func (e *Executor) Prepare(ctx context.Context, j *job.Job, source string) error {
	programs := e.openPrograms(j, source)
	defer programs.close()
	return e.prepare(ctx, j, programs)
}

func (e *Executor) prepare(ctx context.Context, j *job.Job, programs *programs) error {
	key := preparation{j.Query.Name, j.InMemory}
	if _, done := programs.own.prepared.Load(key); done {
		return nil
	}
	var compilers errgroup.Group
	compilers.SetLimit(e.cores)
	for file, name := range builtinsFor(j) {
		compilers.Go(func() error {
			_, err := e.kernels.builtin(ctx, j, file, name)
			return err
		})
	}
	for _, p := range j.Query.Pipelines {
		var layouts []string
		if p.Scan != nil && j.InMemory {
			continue
		} else if p.Scan != nil {
			layouts = ptx.DecodedLayouts(p.Scan.Columns, false)
		}
		compilers.Go(func() error {
			_, err := programs.of(p).kernel(ctx, j, layouts)
			return err
		})
	}
	err := compilers.Wait()
	if err == nil {
		programs.own.prepared.Store(key, true)
	}
	return err
}

// builtinsFor names a kernel in each of the runtime's files that a job uses.
func builtinsFor(j *job.Job) map[string]string {
	kernels := map[string]string{}
	if slices.ContainsFunc(j.Query.Pipelines, func(p *ir.Pipeline) bool { return p.Scan != nil }) {
		if kernels["snappy.cu"], kernels["decode.cu"] = "decompress", "decode"; j.InMemory {
			kernels["resident.cu"] = "narrow"
		}
	}
	for _, s := range j.Query.States {
		switch {
		case len(s.Order) > 0:
			if kernels["sort.cu"] = "sort_tiles"; job.SummaryBytes(s) > 0 {
				kernels["summarise.cu"] = "merge_nodes"
			}
		case s.Kind == ir.Groups && len(s.Fields) > 0:
			kernels["rehash.cu"] = "rehash"
		case s.Kind == ir.Lookup:
			kernels["index.cu"] = "link_rows"
		}
	}
	return kernels
}
