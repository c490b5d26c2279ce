package cluster

import (
	"context"
	"fmt"
	"io"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/output"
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

func (w *worker) handle(ctx context.Context, encoded []byte, inputs [][]byte) (_ []byte, outputs [][]byte) {
	var r reply
	err := exec.Guard(func() (err error) {
		var asked request
		if err = decode(encoded, &asked); err == nil {
			outputs, err = w.run(ctx, &asked, inputs, &r)
		}
		return err
	})
	if err != nil {
		r = reply{Failure: newRemoteError(err)}
	}
	encoded, _ = encode(r) // which holds nothing that gob refuses
	return encoded, outputs
}

// open places a request's query, and opens the files that its task scans.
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
	if s := asked.Task.Scan(queries[0]); s != nil {
		x.Job.Tables[s.Table], err = w.engine.Tables.OpenAssigned(ctx, asked.Folder, asked.Task.Files)
	}
	return x, err
}

func (w *worker) run(ctx context.Context, asked *request, encoded [][]byte, r *reply) (outputs [][]byte, err error) {
	x, err := w.open(ctx, asked)
	if err != nil {
		return nil, err
	}
	done, err := x.Start(ctx, asked.Limits)
	if err != nil {
		return nil, err
	}
	defer done()
	inputs := make([]spill.RowSet, len(encoded))
	for i := range inputs {
		if inputs[i], err = unpack(encoded[i], asked.Digests[i]); err != nil {
			return nil, err
		}
	}
	var sets []spill.RowSet
	if asked.Write == nil {
		sets, r.Report, err = x.Perform(ctx, &asked.Task, inputs)
	} else {
		var written *output.Written
		written, err = asked.Write.Write(ctx, x.Job.Host, w.engine.Config.LocalDirectory, x.Job.Query.Columns, func(ctx context.Context, write func(*column.Batch) error) (err error) {
			x.Job.Result.Emit = write
			sets, r.Report, err = x.Perform(ctx, &asked.Task, inputs)
			return err
		})
		r.Report.Written = written
	}
	r.Usage = x.Usage()
	if err != nil {
		return nil, err
	}
	outputs, r.Digests, err = spill.Pack(sets)
	return outputs, err
}

// unpack reads an output of a task. Dask makes a lost one again, and that may differ from the one that others have used.
func unpack(packed []byte, want spill.Digest) (spill.RowSet, error) {
	set, got, err := spill.Unpack(packed)
	if err == nil && !got.Matches(want) {
		return nil, exchange.ErrLost
	}
	return set, err
}
