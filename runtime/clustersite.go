package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gqc-dev/gqc/internal/cluster"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange"
	"github.com/gqc-dev/gqc/runtime/internal/output"
	"github.com/gqc-dev/gqc/runtime/internal/spill"
)

// clusterSite runs a query's tasks on Dask. Their outputs stay on the workers.
type clusterSite struct {
	connection *cluster.Connection
	workers    []cluster.Worker
	query      *ir.Query
	template   request
	write      *output.Delegation
	tally      *tally
}

// remoteParcel is a parcel's Ref.
type remoteParcel struct {
	name   string
	digest spill.Digest
}

// openCluster refuses a query that any worker could not take part in.
func (x *execution) openCluster(ctx context.Context, c *call, tasks *tally) (*clusterSite, error) {
	folder, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var paths []string
	for name, table := range x.Tables {
		if !table.IsLocal() {
			return nil, fmt.Errorf("table %s: a cluster's workers cannot read a source that is in this process; give them Parquet files on shared storage", name)
		} else if len(table.Files) > 0 {
			path, _ := filepath.Abs(table.Files[0].Path) // fails only where Getwd does
			paths = append(paths, path)
		}
	}
	s := &clusterSite{query: x.Query, tally: tasks}
	if s.connection, s.workers, err = x.engine.scheduler.workers(ctx, 1, paths...); err != nil {
		return nil, err
	} else if len(s.workers) == 0 {
		return nil, errors.New("the cluster has no workers")
	}
	for _, w := range s.workers {
		if w.Problem != "" {
			return nil, fmt.Errorf("worker %s: %s", w.Name, w.Problem)
		}
	}
	s.template = request{
		IR: (&ir.Program{Queries: []*ir.Query{x.Query}}).String(), Params: x.Params, Lists: x.Lists,
		Device: c.device, Executor: c.executor, Limits: x.engine.given.limits(), Folder: folder,
	}
	if c.dataSet != nil && x.Result().Window == nil { // else only the client knows which rows are wanted
		s.write, err = c.dataSet.Delegate()
	}
	return s, err
}

func (s *clusterSite) Size() int { return len(s.workers) }

func (s *clusterSite) Run(ctx context.Context, worker int, t *exchange.Task, inputs []exchange.Parcel) (_ exchange.Report, parcels []exchange.Parcel, err error) {
	asked, call := s.template, cluster.Call{Prefers: s.workers[worker].Address, Outputs: t.Outputs(s.query)}
	if asked.Task = *t; t.GivesResult(s.query) {
		asked.Write = s.write
	}
	for _, input := range inputs {
		ref := input.Ref.(remoteParcel)
		call.Inputs, asked.Digests = append(call.Inputs, ref.name), append(asked.Digests, ref.digest.Wanted(input.InOrder))
	}
	if call.Request, err = encode(asked); err != nil {
		return exchange.Report{}, nil, err
	}
	encoded, names, address, err := s.connection.Call(ctx, call)
	if err != nil {
		return exchange.Report{}, nil, err
	}
	var r reply
	if err = decode(encoded, &r); err != nil || r.Failure != nil {
		s.connection.Release(names...)
		return exchange.Report{}, nil, cmp.Or[error](err, r.Failure)
	}
	name := address // of a worker that joined during the query
	if i := slices.IndexFunc(s.workers, func(w cluster.Worker) bool { return w.Address == address }); i >= 0 {
		worker, name = i, s.workers[i].Name
	}
	for i, size := range r.Report.Outputs {
		parcels = append(parcels, exchange.Parcel{Size: size, Worker: worker, Ref: remoteParcel{names[i], r.Digests[i]}})
	}
	s.tally.add(name, t, r.Report, r.Stats)
	return r.Report, parcels, nil
}

func (s *clusterSite) Fetch(ctx context.Context, p exchange.Parcel) (spill.Pile, error) {
	ref := p.Ref.(remoteParcel)
	packed, err := s.connection.Fetch(ctx, ref.name)
	if err != nil {
		return nil, err
	}
	return unpack(packed, ref.digest.Wanted(false))
}

func (s *clusterSite) Release(parcels ...exchange.Parcel) {
	var names []string
	for _, p := range parcels {
		names = append(names, p.Ref.(remoteParcel).name)
	}
	s.connection.Release(names...)
}
