package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/job"
	"github.com/gqc-dev/gqc/runtime/internal/spill"
)

// suitsSeveralGPUs reports whether a job is worth passing its states through the host.
// One that only scans is bound by the host whatever runs it.
func suitsSeveralGPUs(j *job.Job, pieceRows int64) bool {
	return len(j.Query.States) > 1 && slices.ContainsFunc(j.Pipelines, func(p *ir.Pipeline) bool {
		return p.Scan != nil && j.Tables[p.Scan.Table].Rows()/4 > pieceRows
	})
}

// gpuSite runs a query's tasks on this process's GPUs. Their outputs are in the query's store.
type gpuSite struct {
	client *execution
	call   *call
	tally  *tally
}

func (s *gpuSite) Size() int { return len(s.client.gpus) }

func (s *gpuSite) Run(ctx context.Context, worker int, t *exchange.Task, inputs []exchange.Parcel) (_ exchange.Report, parcels []exchange.Parcel, err error) {
	c, gpu := s.client, s.client.gpus[worker]
	x := &execution{c.engine.newJob(bound{c.Query, c.Params, c.Lists}, s.call.executor), placement{gpus: []*gpuSetup{gpu}, reason: gpu.title}, c.engine, c.program}
	x.Store = c.Store
	defer x.open(Options{})()
	if scan := t.Scan(c.Query); scan != nil {
		if x.Tables[scan.Table], err = c.Tables[scan.Table].Only(t.Files); err != nil {
			return exchange.Report{}, nil, err
		}
	}
	piles := make([]spill.Pile, len(inputs))
	for i, input := range inputs {
		piles[i] = input.Ref.(spill.Pile)
	}
	outputs, report, err := x.perform(ctx, t, piles)
	for i, output := range outputs {
		parcels = append(parcels, exchange.Parcel{Size: report.Outputs[i], Worker: worker, Ref: output})
	}
	s.tally.add(fmt.Sprint("GPU ", gpu.ordinal), t, report, x.stats())
	return report, parcels, err
}

func (s *gpuSite) Fetch(_ context.Context, p exchange.Parcel) (spill.Pile, error) {
	return p.Ref.(spill.Pile), nil
}

func (s *gpuSite) Release(parcels ...exchange.Parcel) {
	for _, p := range parcels {
		p.Ref.(spill.Pile).Free()
	}
}

func (x *execution) perform(ctx context.Context, t *exchange.Task, inputs []spill.Pile) ([]spill.Pile, exchange.Report, error) {
	return exchange.Perform(ctx, x.Job, t, inputs, func(work func(job.Machine) error) error { return x.onMachine(ctx, work) })
}
