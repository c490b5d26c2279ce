package gpu

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

func (e *Executor) pipelineKernel(j *job.Job, source string, p *ir.Pipeline, layouts []string) (*kernel, error) {
	return e.kernels.get(j, source, ptx.KernelName(j.Query, p), ptx.Defines(j.Query, p, layouts))
}

type preparation struct {
	source, query string
	inMemory      bool
}

// Prepare compiles, side by side, the kernels that a job is sure or likely to need. Those for
// resident columns, and for columns with NULLs, depend on the data and are compiled on meeting it.
func (e *Executor) Prepare(j *job.Job, source string) error {
	_, err := e.prepared.get(preparation{source, j.Query.Name, j.InMemory}, func() (bool, error) {
		var compilers errgroup.Group
		compilers.SetLimit(e.cores)
		builtin := func(file, name string) {
			compilers.Go(func() error {
				_, err := e.kernels.builtin(j, file, name)
				return err
			})
		}
		for _, p := range j.Query.Pipelines {
			var layouts []string
			if p.Scan != nil {
				builtin("snappy.cu", "decompress")
				builtin("decode.cu", "decode")
				if layouts = ptx.DecodedLayouts(p.Scan.Columns, false); j.InMemory {
					builtin("resident.cu", "narrow")
					continue
				}
			}
			compilers.Go(func() error {
				_, err := e.pipelineKernel(j, source, p, layouts)
				return err
			})
		}
		if slices.ContainsFunc(j.Query.States, func(s *ir.State) bool { return len(s.Order) > 0 }) {
			builtin("sort.cu", "sort_tiles")
		}
		if slices.ContainsFunc(j.Query.States, func(s *ir.State) bool { return s.Kind == ir.Groups && len(s.Fields) > 0 }) {
			builtin("rehash.cu", "rehash")
		}
		if slices.ContainsFunc(j.Query.States, func(s *ir.State) bool { return s.Kind == ir.Lookup }) {
			builtin("index.cu", "link_rows")
		}
		return true, compilers.Wait()
	})
	return err
}
