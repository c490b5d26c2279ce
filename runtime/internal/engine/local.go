package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// devices returns those of this process that are to run the job together.
func (x *Execution) devices() []placement.Placement {
	if len(x.Job.Query.Repeats) > 0 { // whose turns are not made into tasks
		return []placement.Placement{x.placement}
	}
	if !x.gainsFromSeveralGPUs() {
		return slices.Repeat([]placement.Placement{x.placement}, max(x.Job.Testing.Workers, 1))
	}
	all, reason := x.engine.GPUs.All()
	if len(all) < 2 {
		return []placement.Placement{x.placement}
	}
	x.placement.Reason = reason
	return all
}

// gainsFromSeveralGPUs is false for a job that is small or only scans, since their states would pass through the host.
func (x *Execution) gainsFromSeveralGPUs() bool {
	j, gpu := x.Job, x.placement.GPU
	if gpu == nil || !gpu.Executor.Compiles() || len(x.engine.GPUs.Chosen()) == 1 || len(j.Query.States) == 1 {
		return false
	}
	return slices.ContainsFunc(j.Pipelines, func(p *ir.Pipeline) bool {
		return p.Scan != nil && j.Tables[p.Scan.Table].Rows()/4 > j.Limits.PieceRows
	})
}

// localWorkers runs a query's tasks on this process's devices. Their outputs are in the query's store.
type localWorkers struct {
	client  *Execution
	devices []placement.Placement
}

func (w *localWorkers) Count() int { return len(w.devices) }

func (w *localWorkers) Run(ctx context.Context, worker int, t *exchange.Task, inputs []exchange.Output) (_ exchange.Report, outputs []exchange.Output, err error) {
	whole := w.client.Job
	x := w.client.engine.NewExecution(w.client.program, whole.Statement, whole.InMemory)
	x.placement, x.Job.Store, x.Job.Timeline = w.devices[worker], whole.Store, whole.Timeline
	x.MemoryLimit = w.client.MemoryLimit
	defer x.takeMemory(Limits{})()
	if scan := t.Scan(whole.Query); scan != nil {
		x.Job.Tables[scan.Table], err = whole.Tables[scan.Table].Only(t.Files)
		if err != nil {
			return exchange.Report{}, nil, err
		}
	}
	given := make([]spill.RowSet, len(inputs))
	for i, input := range inputs {
		given[i] = input.Ref.(spill.RowSet)
	}
	made, report, err := x.Perform(ctx, t, given)
	for i, rows := range made {
		outputs = append(outputs, exchange.Output{Size: report.Outputs[i], Worker: worker, Ref: rows})
	}
	w.client.Tasks.Add(fmt.Sprint("worker-", worker), t, report, x.Usage())
	return report, outputs, err
}

func (w *localWorkers) Fetch(_ context.Context, output exchange.Output) (spill.RowSet, error) {
	return output.Ref.(spill.RowSet), nil
}

func (w *localWorkers) Release(outputs ...exchange.Output) {
	for _, output := range outputs {
		output.Ref.(spill.RowSet).Free()
	}
}
