package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// devices returns those of this process that are to run the job together.
func (x *Execution) devices() []placement.Placement {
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

// localWorkers runs a query's tasks on this process's devices. The rows that they exchange are in the query's store.
type localWorkers struct {
	client  *Execution
	devices []placement.Placement
}

// localAttempt is their tasks at work.
type localAttempt struct {
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	inboxes  []*exchange.Inbox
	outboxes []*exchange.Outbox
	reports  []exchange.Report
}

func (w *localWorkers) Start(ctx context.Context, divide func(workers int) []*exchange.Task) (exchange.Attempt, error) {
	a := &localAttempt{reports: make([]exchange.Report, len(w.devices))}
	a.ctx, a.stop = context.WithCancelCause(ctx)
	for range w.devices {
		a.inboxes = append(a.inboxes, exchange.NewInbox())
		a.outboxes = append(a.outboxes, exchange.NewOutbox(w.client.Job.Store))
	}
	for _, t := range divide(len(w.devices)) {
		a.running.Go(func() {
			if err := guard.Run(func() error { return w.perform(a, t) }); err != nil {
				a.stop(err)
				return
			}
			a.outboxes[t.Worker].Close()
		})
	}
	return a, nil
}

func (w *localWorkers) perform(a *localAttempt, t *exchange.Task) (err error) {
	whole := w.client.Job
	x := w.client.engine.NewExecution(w.client.program, whole.Statement, whole.InMemory)
	x.placement = w.devices[t.Worker]
	x.Job.Store = whole.Store
	x.Job.Timeline = whole.Timeline
	x.MemoryLimit = w.client.MemoryLimit
	giveBack := x.takeMemory(Limits{})
	defer giveBack()
	for name, opened := range whole.Tables {
		x.Job.Tables[name], err = opened.Only(t.Files[name])
		if err != nil {
			return err
		}
	}
	name := fmt.Sprint("worker-", t.Worker)
	w.client.Tasks.Follow(name, &x.Job.Counters.BytesRead)
	a.reports[t.Worker], err = x.Perform(a.ctx, t, localPeers{a.inboxes[t.Worker], a.inboxes, t.Worker}, a.outboxes[t.Worker])
	w.client.Tasks.Add(name, a.reports[t.Worker], x.Usage())
	return err
}

func (a *localAttempt) Next(worker int) (exchange.Delivery, error) {
	return a.outboxes[worker].Next(a.ctx, 0)
}

// End always waits, since the tasks use the query's memory.
func (a *localAttempt) End(bool) []exchange.Report {
	a.stop(nil)
	a.running.Wait()
	return a.reports
}

// localPeers passes rows on with no copy.
type localPeers struct {
	*exchange.Inbox
	all  []*exchange.Inbox
	self int
}

func (p localPeers) Send(_ context.Context, to []int, m exchange.Message) error {
	for i, rows := range m.Rows.Share(len(to)) {
		p.all[to[i]].Put(p.self, exchange.Message{Numbers: m.Numbers, Rows: rows})
	}
	return nil
}
