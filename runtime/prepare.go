package runtime

import (
	"context"
	"fmt"
)

// Prepare checks that the files of each of a program's queries fit their schema, and compiles the
// kernels that do not depend on what the files hold. On a cluster it checks the workers instead.
func (e *Engine) Prepare(ctx context.Context, program *Program, tables map[string]Source, options ...CallOption) error {
	parsed, err := program.queries()
	if err != nil {
		return err
	}
	for _, query := range parsed.Queries {
		q := &Query{engine: e, program: program, bound: bound{query: query}, tables: tables, preparing: true}
		if err := q.start(ctx, options, prepare); err != nil {
			return fmt.Errorf("%s: %w", query.Name, err)
		}
	}
	return nil
}

func prepare(ctx context.Context, x *execution, c *call) (err error) {
	defer func() { *c.stats = x.stats() }()
	for _, p := range x.Query.Pipelines {
		if p.Scan == nil {
			continue
		}
		for _, file := range x.Tables[p.Scan.Table].Files {
			if err := file.Fits(p.Scan.Columns); err != nil {
				return err
			}
		}
	}
	if len(x.gpus) > 0 {
		err = x.gpus[0].executor.Prepare(ctx, x.Job, x.program.kernels())
	} else if x.engine.options.Scheduler == Distributed {
		_, err = x.openCluster(ctx, c, nil)
	}
	return err
}
