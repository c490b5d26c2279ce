package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
)

// Serve runs the tasks that a Dask worker sends, until in ends.
func Serve(ctx context.Context, e *engine.Engine, in io.Reader, out io.Writer) error {
	where, err := e.GPUs.Place(e.Config.Device, nil, nil)
	if err != nil {
		return err
	}
	self := dask.Worker{Device: string(placement.OnlyCPU), DeviceReason: where.Reason}
	if where.GPU != nil {
		self.Device = string(placement.OnlyGPU)
	}
	w := &worker{engine: e}
	w.programs, _ = lru.New[string, *engine.Program](256) // fails only for a size below 1
	return dask.Serve(ctx, in, out, protocol, self, w.handle)
}

type worker struct {
	engine   *engine.Engine
	programs *lru.Cache[string, *engine.Program] // by their IR
}

// handle returns a task's last answer.
func (w *worker) handle(ctx context.Context, call *dask.Call) []byte {
	t := &task{call: call}
	err := guard.Run(func() (err error) {
		if err := decode(call.Request, &t.request); err != nil {
			return err
		}
		t.execution, err = w.open(ctx, &t.request)
		if err != nil {
			return err
		}
		return t.run(ctx, w.engine.Config.LocalDirectory)
	})
	if err != nil {
		t.reply.Failure = newRemoteError(cmp.Or(context.Cause(ctx), err))
	}
	encoded, _ := encode(t.reply) // which holds nothing that gob refuses
	return slices.Concat(appendNumbers(nil, t.lastEvent, t.reply.Usage.Work.BytesRead, int64(len(encoded))), encoded, t.lastRows)
}

// open places a request's query, and opens the files that its task has.
func (w *worker) open(ctx context.Context, asked *request) (*engine.Execution, error) {
	program, ok := w.programs.Get(asked.IR)
	if !ok {
		program = engine.NewProgram(asked.IR, "")
		w.programs.Add(asked.IR, program)
	}
	queries, err := program.Queries()
	if err != nil {
		return nil, err
	}
	device, own := asked.Device, w.engine.Config.Device
	if device == placement.PreferGPU {
		device = own
	} else if device == placement.OnlyGPU && own == placement.OnlyCPU {
		return nil, fmt.Errorf("%w: a worker was started with --device cpu", placement.ErrNoGPU)
	}
	x := w.engine.NewExecution(program, exec.Statement{Query: queries[0], Params: asked.Params, Lists: asked.Lists}, asked.InMemory)
	if err := x.Place(device); err != nil {
		return nil, err
	}
	for _, name := range x.ScannedTables() {
		x.Job.Tables[name], err = w.engine.Tables.OpenAssigned(ctx, asked.Folder, asked.Task.Files[name])
		if err != nil {
			return nil, err
		}
	}
	return x, nil
}

// task is one that a worker is running.
type task struct {
	call      *dask.Call
	request   request
	execution *engine.Execution

	// These go into its last answer.
	reply     reply
	lastEvent int64
	lastRows  []byte
}

// run returns once the client has fetched all but the last answer.
func (t *task) run(ctx context.Context, temporary string) error {
	x := t.execution
	done, err := x.Start(ctx, t.request.Limits)
	if err != nil {
		return err
	}
	defer done()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	peers, results := newRemotePeers(t.call, x.Job.Store), exchange.NewOutbox(x.Job.Store)
	t.call.Listen(func(from int, packet []byte) {
		if err := peers.take(from, packet); err != nil {
			fail(err)
		}
	})
	defer t.call.Listen(func(int, []byte) {})
	if t.request.ReportsExchanges {
		x.Job.Testing.AfterExchange = func() { _ = t.call.Answer(ctx, t.numbers(madeExchange)) } // the task meets the error too
	}
	var answering sync.WaitGroup
	answering.Go(func() {
		if err := guard.Run(func() error { return t.answer(ctx, results) }); err != nil {
			fail(err)
		}
	})
	if err := guard.Run(func() error { return t.perform(ctx, peers, results, temporary) }); err != nil {
		fail(err)
	}
	t.reply.Usage = x.Usage()
	results.Close()
	answering.Wait()
	return context.Cause(ctx)
}

func (t *task) perform(ctx context.Context, peers exchange.Peers, results *exchange.Outbox, temporary string) error {
	x := t.execution
	perform := func(ctx context.Context, write func(*column.Batch) error) (err error) {
		x.Job.Result.Emit = write
		t.reply.Report, err = x.Perform(ctx, t.request.Task, peers, results)
		return err
	}
	if t.request.Write == nil {
		return perform(ctx, nil)
	}
	written, err := t.request.Write.Write(ctx, x.Job.Host, temporary, x.Job.Query.Columns, perform)
	t.reply.Report.Written = written
	return err
}

func (t *task) numbers(event int64) []byte {
	return appendNumbers(nil, event, t.execution.Job.Counters.BytesRead.Load(), 0)
}

// answer gives the client the result as it comes, and the task's progress when there has been nothing else for a while.
// It lingers, so that the few rows of most results go with the last answer.
func (t *task) answer(ctx context.Context, results *exchange.Outbox) error {
	const linger, quiet = 5 * time.Millisecond, 500 * time.Millisecond
	for ctx.Err() == nil {
		waiting, cancel := context.WithTimeout(ctx, quiet)
		d, _ := results.Next(waiting, linger) // without rows it is progress
		cancel()
		var event int64
		if d.EndsTurn {
			event = endedTurn
		}
		rows, err := appendBlocks(nil, d.Rows)
		d.Rows.Free()
		if err != nil || d.IsLast {
			t.lastEvent, t.lastRows = event, rows
			return err
		}
		if err := t.call.Answer(ctx, append(t.numbers(event), rows...)); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
