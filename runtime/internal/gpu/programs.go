package gpu

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// programs finds the kernels of a job's pipelines: in its source, or for those that the exchange
// has derived, in a source that is emitted for each.
type programs struct {
	job     *job.Job
	own     *library
	derived map[*ir.Pipeline]program
}

// program is a pipeline, and the query and the library that name its kernels.
type program struct {
	*library
	query    *ir.Query
	pipeline *ir.Pipeline
}

func (e *Executor) openPrograms(j *job.Job, source string) *programs {
	return &programs{j, e.kernels.open(source), map[*ir.Pipeline]program{}}
}

func (ps *programs) close() {
	ps.own.close()
	for _, p := range ps.derived {
		p.close()
	}
}

func (ps *programs) of(p *ir.Pipeline) program {
	q := ps.job.Query
	if slices.Contains(q.Pipelines, p) {
		return program{ps.own, q, p}
	}
	if _, ok := ps.derived[p]; !ok {
		q = &ir.Query{Name: "exchange", Params: q.Params, Lists: q.Lists, States: p.States(), Pipelines: []*ir.Pipeline{p}}
		ps.derived[p] = program{ps.own.open(ptx.WithoutComments(ptx.Emit([]ptx.Unit{{Query: q}}))), q, p}
		ps.job.Counters.KernelsReemitted.Add(1)
	}
	return ps.derived[p]
}

func (p program) kernel(ctx context.Context, j *job.Job, layouts []string) (*kernel, error) {
	return p.get(ctx, j, ptx.KernelName(p.query, p.pipeline), ptx.Defines(p.query, p.pipeline, layouts))
}
