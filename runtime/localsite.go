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

// devices returns those of this process that are to share a job. One that is small, or that only
// scans, gains nothing from passing its states through the host.
func (x *execution) devices() []placement {
	roster := x.engine.gpus
	isLarge := func(p *ir.Pipeline) bool {
		return p.Scan != nil && x.Tables[p.Scan.Table].Rows()/4 > x.Limits.PieceRows
	}
	if len(x.gpus) == 0 || !x.gpus[0].executor.Compiles() || len(roster.setups) == 1 || len(x.Query.States) == 1 || !slices.ContainsFunc(x.Pipelines, isLarge) {
		return slices.Repeat([]placement{x.placement}, max(x.Testing.Workers, 1))
	}
	all, _ := roster.usable(len(roster.setups), needsNVRTC)
	if len(all.gpus) < 2 {
		return []placement{x.placement}
	}
	var devices []placement
	for _, gpu := range all.gpus {
		devices = append(devices, placement{gpus: []*gpuSetup{gpu}, reason: gpu.title})
	}
	x.reason = all.reason
	return devices
}

// localSite runs a query's tasks on this process's devices. Their outputs are in the query's store.
type localSite struct {
	client  *execution
	devices []placement
	call    *call
	tally   *tally
}

func (s *localSite) Size() int { return len(s.devices) }

func (s *localSite) Run(ctx context.Context, worker int, t *exchange.Task, inputs []exchange.Parcel) (_ exchange.Report, parcels []exchange.Parcel, err error) {
	c := s.client
	x := &execution{c.engine.newJob(bound{c.Query, c.Params, c.Lists}, s.call.executor), s.devices[worker], c.engine, c.program}
	x.Store, x.Timeline = c.Store, c.Timeline
	defer x.open(limits{})()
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
	s.tally.add(fmt.Sprint("worker-", worker), t, report, x.stats())
	return report, parcels, err
}

func (s *localSite) Fetch(_ context.Context, p exchange.Parcel) (spill.Pile, error) {
	return p.Ref.(spill.Pile), nil
}

func (s *localSite) Release(parcels ...exchange.Parcel) {
	for _, p := range parcels {
		p.Ref.(spill.Pile).Free()
	}
}

func (x *execution) perform(ctx context.Context, t *exchange.Task, inputs []spill.Pile) ([]spill.Pile, exchange.Report, error) {
	return exchange.Perform(ctx, x.Job, t, inputs, func(work func(job.Machine) error) error { return x.onMachine(ctx, work) })
}
