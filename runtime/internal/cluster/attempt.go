package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
)

// remoteWorkers runs a query's tasks on Dask.
type remoteWorkers struct {
	scheduler *Scheduler
	client    *engine.Execution
	template  request
}

// attempt is those tasks at work. A goroutine for each fetches its answers, one ahead of their use.
type attempt struct {
	client *engine.Execution
	calls  dask.Calls
	tasks  []*remoteTask

	// ctx ends with the first failure, and fetching only with the attempt, since a stopped task still reports.
	ctx, fetching context.Context
	fail          context.CancelCauseFunc
	stopFetching  context.CancelFunc
	fetchers      sync.WaitGroup
}

type remoteTask struct {
	worker     dask.Worker
	deliveries chan exchange.Delivery
	bytesRead  atomic.Int64
	reply      atomic.Pointer[reply]
}

func (w *remoteWorkers) Start(ctx context.Context, divide func(workers int) []*exchange.Task) (exchange.Attempt, error) {
	connection, workers, err := w.scheduler.list(ctx, 1, func(c *dask.Connection) ([]dask.Worker, error) { return c.Enlist(ctx) })
	if err == nil {
		err = checkWorkers(workers)
	}
	if err != nil {
		return nil, err
	}
	requests := make([][]byte, len(workers))
	for i, t := range divide(len(workers)) {
		asked := w.template
		asked.Task = t
		requests[i], err = encode(asked)
		if err != nil {
			return nil, err
		}
	}
	a := &attempt{client: w.client, calls: connection.Submit(workers, requests)}
	a.ctx, a.fail = context.WithCancelCause(ctx)
	a.fetching, a.stopFetching = context.WithCancel(ctx)
	for i, worker := range workers {
		t := &remoteTask{worker: worker, deliveries: make(chan exchange.Delivery, 1)}
		a.tasks = append(a.tasks, t)
		w.client.Tasks.Follow(worker.Name, &t.bytesRead)
		a.fetchers.Go(func() {
			if err := guard.Run(func() error { return a.follow(i, t) }); err != nil {
				a.fail(asLost(err))
			}
		})
	}
	return a, nil
}

// follow fetches a task's answers up to the last. Once the attempt has been stopped, it drops their rows.
func (a *attempt) follow(index int, t *remoteTask) error {
	for {
		answer, isLast, err := a.calls.Fetch(a.fetching, index)
		if err != nil {
			return err
		}
		d, err := a.read(t, answer, isLast)
		if err != nil {
			return err
		}
		if len(d.Rows) > 0 || d.EndsTurn || isLast {
			select {
			case t.deliveries <- d:
			case <-a.ctx.Done():
			}
		}
		if isLast {
			return nil
		}
	}
}

func (a *attempt) read(t *remoteTask, answer []byte, isLast bool) (d exchange.Delivery, err error) {
	numbers, rest, err := cutNumbers(answer)
	if err != nil || len(numbers) != answerNumbers {
		return d, errDamaged
	}
	t.bytesRead.Store(numbers[answerBytesRead])
	if numbers[answerEvent] == madeExchange {
		a.client.Job.Testing.AfterExchange()
	}
	if isLast {
		r := new(reply)
		if err := decode(rest[:numbers[answerReplyBytes]], r); err != nil {
			return d, err
		}
		t.reply.Store(r)
		if r.Failure != nil {
			return d, r.Failure
		}
	}
	d = exchange.Delivery{EndsTurn: numbers[answerEvent] == endedTurn, IsLast: isLast}
	d.Rows, err = readBlocks(rest[numbers[answerReplyBytes]:], func(size spill.Size, packed []byte) (spill.Block, error) {
		return spill.HeldPacked(size, packed), nil
	})
	return d, err
}

func (a *attempt) Next(worker int) (exchange.Delivery, error) {
	select {
	case d := <-a.tasks[worker].deliveries:
		return d, context.Cause(a.ctx)
	case <-a.ctx.Done():
		return exchange.Delivery{}, context.Cause(a.ctx)
	}
}

// End waits only so long, since by then nothing but statistics depends on the reports.
func (a *attempt) End(waits bool) (reports []exchange.Report) {
	const patience = 10 * time.Second
	defer a.calls.Release()
	defer a.stopFetching()
	a.fail(nil)
	if !waits {
		a.stopFetching()
		a.fetchers.Wait()
		return nil
	}
	for i, t := range a.tasks {
		if t.reply.Load() == nil {
			a.calls.Stop(i)
		}
	}
	defer time.AfterFunc(patience, a.stopFetching).Stop()
	a.fetchers.Wait()
	for _, t := range a.tasks {
		// A task that was stopped before it had a device has nothing to add.
		if r := t.reply.Load(); r != nil && r.Usage.DeviceReason != "" {
			a.client.Tasks.Add(t.worker.Name, r.Report, r.Usage)
			reports = append(reports, r.Report)
		}
	}
	return reports
}
