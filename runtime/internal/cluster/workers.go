package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/dask"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/engine"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec/placement"
	"github.com/gqc-dev/gqc/runtime/internal/output"
)

// remoteWorkers runs a query's tasks on Dask. Their outputs stay on the workers.
type remoteWorkers struct {
	connection *dask.Connection
	workers    []dask.Worker
	query      *ir.Query
	template   request
	write      *output.Delegation
	log        *engine.TaskLog
}

// remoteOutput is an output's Ref.
type remoteOutput struct {
	name   string
	digest spill.Digest
}

// Run runs a query that has been started, on the workers' devices. Given a data set, they write their own
// files of it where they can, and Run returns those.
func (s *Scheduler) Run(ctx context.Context, x *engine.Execution, device placement.Choice, set *output.DataSet) ([]output.Written, error) {
	j := x.Job
	w, err := s.open(ctx, x)
	if err != nil {
		return nil, err
	}
	w.template.Device = device
	if set != nil && j.ResultState().Window == nil { // else only the client knows which rows are wanted
		w.write, err = set.Delegate()
		if err != nil {
			return nil, err
		}
	}
	outcome, err := x.Spread(ctx, w)
	for _, table := range j.Tables {
		if err == nil && !table.IsRemote() { // whose workers see each version's tag
			err = table.CheckUnseenChanges(ctx)
		}
	}
	return outcome.Written, err
}

// Check refuses a query that any worker could not take part in.
func (s *Scheduler) Check(ctx context.Context, x *engine.Execution) error {
	_, err := s.open(ctx, x)
	return err
}

func (s *Scheduler) open(ctx context.Context, x *engine.Execution) (*remoteWorkers, error) {
	j := x.Job
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var paths []string
	for name, table := range j.Tables {
		if !table.IsLocal() {
			return nil, fmt.Errorf("table %s: a cluster's workers cannot read a source that is in this process; give them Parquet files on shared storage", name)
		}
		if table.HasSecrets() {
			return nil, fmt.Errorf("table %s: a URL with a user or a query may hold credentials, which gqc sends to no worker; "+
				"use an s3:// URL, for which each worker has its own, or run without a cluster", name)
		}
		if len(table.Files) > 0 && !table.IsRemote() {
			path, _ := filepath.Abs(table.Files[0].Path()) // fails only where Getwd does
			paths = append(paths, path)
		}
	}
	connection, workers, err := s.connect(ctx, 1, paths...)
	if err != nil {
		return nil, err
	}
	if len(workers) == 0 {
		return nil, errors.New("the cluster has no workers")
	}
	for _, worker := range workers {
		if worker.Problem != "" {
			return nil, fmt.Errorf("worker %s: %s", worker.Name, worker.Problem)
		}
	}
	template := request{
		IR: (&ir.Program{Queries: []*ir.Query{j.Query}}).String(), Params: j.Params, Lists: j.Lists,
		InMemory: j.InMemory, Limits: s.limits, Folder: folder,
	}
	return &remoteWorkers{connection: connection, workers: workers, query: j.Query, template: template, log: &x.Tasks}, nil
}

func (w *remoteWorkers) Count() int { return len(w.workers) }

func (w *remoteWorkers) Run(ctx context.Context, worker int, t *exchange.Task, inputs []exchange.Output) (_ exchange.Report, outputs []exchange.Output, err error) {
	asked, call := w.template, dask.Call{Prefers: w.workers[worker].Address, Outputs: t.Outputs(w.query)}
	if asked.Task = *t; t.GivesResult(w.query) {
		asked.Write = w.write
	}
	for _, input := range inputs {
		ref := input.Ref.(remoteOutput)
		call.Inputs, asked.Digests = append(call.Inputs, ref.name), append(asked.Digests, ref.digest.Wanted(input.InOrder))
	}
	if call.Request, err = encode(asked); err != nil {
		return exchange.Report{}, nil, err
	}
	encoded, names, address, err := w.connection.Call(ctx, call)
	if err != nil {
		return exchange.Report{}, nil, err
	}
	var r reply
	if err = decode(encoded, &r); err != nil || r.Failure != nil {
		w.connection.Release(names...)
		return exchange.Report{}, nil, cmp.Or[error](err, r.Failure)
	}
	name := address // of a worker that joined during the query
	if i := slices.IndexFunc(w.workers, func(known dask.Worker) bool { return known.Address == address }); i >= 0 {
		worker, name = i, w.workers[i].Name
	}
	for i, size := range r.Report.Outputs {
		outputs = append(outputs, exchange.Output{Size: size, Worker: worker, Ref: remoteOutput{names[i], r.Digests[i]}})
	}
	w.log.Add(name, t, r.Report, r.Usage)
	return r.Report, outputs, nil
}

func (w *remoteWorkers) Fetch(ctx context.Context, p exchange.Output) (spill.RowSet, error) {
	ref := p.Ref.(remoteOutput)
	packed, err := w.connection.Fetch(ctx, ref.name)
	if err != nil {
		return nil, err
	}
	return unpack(packed, ref.digest.Wanted(false))
}

func (w *remoteWorkers) Release(outputs ...exchange.Output) {
	var names []string
	for _, p := range outputs {
		names = append(names, p.Ref.(remoteOutput).name)
	}
	w.connection.Release(names...)
}
